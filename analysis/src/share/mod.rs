//! Captures made fit to hand on: cut down to one draw, or written as a page that needs nothing of ours.

mod cut;
mod page;
mod premises;
mod script;

pub use cut::{Extent, cut};
pub use page::page;
