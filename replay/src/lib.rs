//! The engine: replays a capture in a worker, and answers questions about it.

pub mod engine;
pub mod player;
