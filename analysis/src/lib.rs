//! Pure functions of a capture and of what its replay found.

pub mod buffers;
pub mod debugger;
pub mod diff;
pub mod edit;
pub mod findings;
pub mod glsl;
pub mod inspection;
pub mod mesh;
pub mod outline;
pub mod picture;
pub mod probe;
pub mod protocol;
pub mod reports;
mod rewrite;
pub mod share;
pub mod sheet;
pub mod source_maps;
pub mod state;
pub mod statistics;
pub mod texels;
pub mod text;
pub mod usage;
