//! What the inspector knows, apart from how it looks.

mod app;
mod bench;
mod checker;
mod demo;
mod document;
mod recent;
mod route;
mod sender;
mod shader_edits;
mod sources;

pub use app::{App, Dialog, Notice};
pub use bench::{Bench, Step};
pub use checker::Checker;
pub use demo::{Demo, Demos};
pub use document::{Document, Status};
pub use recent::Recent;
pub use route::{Route, Router};
