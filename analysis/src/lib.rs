//! Pure functions of a capture and of what its replay found.

pub mod edit;
pub mod glsl;
pub mod outline;
pub mod picture;
pub mod protocol;
pub mod reports;
pub mod source_maps;
pub mod state;
pub mod text;
