//! The most that a file may ask for. Real pages stay far below these.

/// After unzipping. It must fit one allocation in wasm.
pub const FILE_BYTES: usize = 2_000_000_000;
/// Setup and frames together.
pub const CALLS: usize = 20_000_000;
/// One blob, unpacked.
pub const BLOB_BYTES: u64 = (1 << 31) - 1;
/// All blobs together, unpacked.
pub const UNPACKED_BYTES: u64 = 16 << 30;
/// The width or height of a drawing buffer.
pub const PICTURE_EXTENT: u32 = 32_768;
