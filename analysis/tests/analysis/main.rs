#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod edit;
mod state;
mod support;
