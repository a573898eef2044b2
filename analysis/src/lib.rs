//! Pure functions of a capture and of what its replay found.

pub mod edit;
pub mod picture;
pub mod protocol;
pub mod state;
