#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod edit;
mod geometry;
mod glsl;
mod nonsense;
mod outline;
mod picture;
mod reports;
mod state;
mod support;
mod texels;
mod usage;
