//! Pure functions of a capture and of what its replay found.

pub mod picture;
pub mod protocol;
