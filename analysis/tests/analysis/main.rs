#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod edit;
mod glsl;
mod nonsense;
mod outline;
mod picture;
mod reports;
mod state;
mod support;
