#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod diff;
mod edit;
mod findings;
mod geometry;
mod glsl;
mod glsl_fuzz;
mod nonsense;
mod outline;
mod picture;
mod probe;
mod reports;
mod revision;
mod state;
mod support;
mod texels;
mod usage;
