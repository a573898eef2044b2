//! The packed extension, driven through its popup.

mod capturing;
mod rig;
