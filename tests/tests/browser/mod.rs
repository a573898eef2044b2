//! The browser driver and the file server.

mod driving;
mod server;
