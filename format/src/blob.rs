//! Binary data, stored once by content, in chunks that are deflated and base64-encoded one by one.

use std::{collections::BTreeMap, fmt, io::Read, str::FromStr};

use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use flate2::{Compress, Compression, FlushCompress, bufread::DeflateDecoder};
use xxhash_rust::xxh3;

/// Every chunk but a blob's last unpacks to this many bytes.
pub const CHUNK_BYTES: usize = 4 << 20;

/// The 64-bit XXH3 of some bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hash(pub u64);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(xxh3::xxh3_64(bytes))
    }
}

/// Gives the same hash as [`Hash::of`], for data that arrives in pieces.
#[derive(Default)]
pub struct Hasher(xxh3::Xxh3Default);

impl Hasher {
    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn finish(&self) -> Hash {
        Hash(self.0.digest())
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for Hash {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text, 16).map(Self)
    }
}

crate::json_as_text!(Hash, "a 64-bit XXH3 hash, as 16 hexadecimal digits");

/// `Chunk` is a JSON string, quotes included. The recorder keeps its chunks outside wasm memory, hence the parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Blob<Chunk = Bytes> {
    pub size: u64,
    pub chunks: Vec<Chunk>,
}

pub type Blobs<Chunk = Bytes> = BTreeMap<Hash, Blob<Chunk>>;

/// Turns chunks into JSON strings. It is worth keeping, because setting up a compressor costs more than a small chunk.
pub struct Packer(Compress);

impl Default for Packer {
    fn default() -> Self {
        Self(Compress::new(Compression::fast(), false))
    }
}

impl Packer {
    pub fn pack_chunk(&mut self, bytes: &[u8]) -> Result<String, flate2::CompressError> {
        // The fastest level spends up to nine bits on a byte.
        let mut deflated = Vec::with_capacity(bytes.len() + bytes.len() / 7 + 64);
        self.0.reset();
        self.0.compress_vec(bytes, &mut deflated, FlushCompress::Finish)?;
        let mut text = String::with_capacity(deflated.len() / 3 * 4 + 6);
        text.push('"');
        BASE64_STANDARD.encode_string(deflated, &mut text);
        text.push('"');
        Ok(text)
    }

    pub fn add(&mut self, blobs: &mut Blobs, bytes: &[u8]) -> Result<Hash, flate2::CompressError> {
        let chunks = bytes.chunks(CHUNK_BYTES).map(|chunk| self.pack_chunk(chunk).map(Bytes::from));
        let hash = Hash::of(bytes);
        blobs.insert(hash, Blob { size: bytes.len() as u64, chunks: chunks.collect::<Result<_, _>>()? });
        Ok(hash)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the file is corrupt: blob {hash} {fault}. Get a fresh copy of it, or capture again")]
pub struct BlobError {
    pub hash: Hash,
    pub fault: &'static str,
}

impl crate::Capture {
    pub fn blob(&self, hash: Hash) -> Result<&Blob, BlobError> {
        self.blobs.get(&hash).ok_or(BlobError { hash, fault: "is missing" })
    }

    /// Hands each chunk of a blob to `take` with its offset. The hash is checked after the last.
    pub fn unpack_chunks(&self, hash: Hash, mut take: impl FnMut(usize, &[u8])) -> Result<(), BlobError> {
        let fail = |fault| BlobError { hash, fault };
        let blob = self.blob(hash)?;
        let (mut hasher, mut offset, mut bytes) = (Hasher::default(), 0, Vec::new());
        for chunk in &blob.chunks {
            let deflated = decode(chunk).ok_or_else(|| fail("is not base64"))?;
            let expected = (blob.size - offset as u64).min(CHUNK_BYTES as u64);
            bytes.clear();
            bytes.reserve(expected as usize + 1);
            let mut inflater = DeflateDecoder::new(&deflated[..]).take(expected + 1);
            if inflater.read_to_end(&mut bytes).map_err(|_| fail("does not inflate"))? as u64 != expected {
                return Err(fail("does not have the size that it states"));
            }
            hasher.update(&bytes);
            take(offset, &bytes);
            offset += bytes.len();
        }
        if hasher.finish() == hash { Ok(()) } else { Err(fail("does not match its hash")) }
    }

    pub fn unpack(&self, hash: Hash) -> Result<Vec<u8>, BlobError> {
        let mut bytes = Vec::new();
        self.unpack_chunks(hash, |_, chunk| bytes.extend_from_slice(chunk))?;
        Ok(bytes)
    }
}

fn decode(json: &[u8]) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(serde_json::from_slice::<String>(json).ok()?).ok()
}
