//! What shows when no capture does.

pub mod home;
pub mod support;
