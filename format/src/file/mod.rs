//! The JSON file.

mod read;
mod read_calls;
#[cfg(feature = "schema")]
mod schema;
mod write;

pub use read::{ReadError, read, room_for};
pub use read_calls::encode_call;
#[cfg(feature = "schema")]
pub use schema::schema;
pub use write::{Args, Sink, write};

pub const FORMAT: &str = "afterimage";
pub const VERSION: u32 = 1;
