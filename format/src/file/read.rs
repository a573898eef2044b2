//! Reads an untrusted file. Blobs stay packed, as ranges of the file's own bytes.

use std::{
    collections::BTreeMap,
    io::{self, Read},
};

use bytes::Bytes;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

use super::{FORMAT, VERSION, read_calls::CallReader};
use crate::{
    Capture,
    blob::{Blob, BlobError, CHUNK_BYTES, Hash},
    call::Calls,
    limits,
    model::{Context, DrawState, Frame, Link, Note, ObjectInfo, Picture},
    stack::Site,
};

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("the file is empty. Capture or download it again")]
    Empty,
    #[error("the file is cut off. Copy or download it again")]
    CutOff,
    #[error("the file's gzip data is corrupt or cut off ({0}). Copy or download it again")]
    Gzip(std::io::Error),
    #[error("the file is saved as UTF-16. Save it as UTF-8")]
    Utf16,
    #[error("the file is not valid JSON ({0}). Check that it is a capture, and undo any edit there")]
    Json(serde_json::Error),
    #[error("this is a Spector.js capture, which lacks the data to replay. Capture the page with Afterimage")]
    Spector,
    #[error("this is not an Afterimage capture: it lacks \"format\": \"afterimage\"")]
    OtherFormat,
    #[error("the file has format version {0}, and this Afterimage reads version {VERSION}. Use a newer Afterimage")]
    Version(u64),
    #[error("the capture is corrupt: {0}. Undo any edit there, or capture again")]
    Invalid(String),
    #[error("the capture is past a limit: {what} may be at most {most}. Capture fewer frames or a smaller scene")]
    Limit { what: &'static str, most: u64 },
    #[error("there is not enough memory for this file. Close other programs, or capture a smaller scene")]
    Memory,
    #[error(transparent)]
    Blob(#[from] BlobError),
}

/// A frame of WebGL, recorded by Afterimage.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct File<'a> {
    #[cfg_attr(feature = "schema", schemars(extend("const" = FORMAT)))]
    format: String,
    #[cfg_attr(feature = "schema", schemars(extend("const" = VERSION)))]
    version: u64,
    context: Context,
    notes: Vec<Note>,
    objects: Vec<ObjectInfo>,
    links: Vec<Link>,
    /// Calls that recreate the state and resources at the start of the first frame.
    #[serde(borrow)]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<super::schema::Command>"))]
    setup: &'a RawValue,
    frames: Vec<FileFrame<'a>>,
    states: Vec<DrawState>,
    sites: Vec<Site>,
    /// Call stacks, as indices into `sites`, innermost first.
    stacks: Vec<Vec<usize>>,
    /// Binary data, by the hash of its unpacked bytes.
    blobs: BTreeMap<Hash, FileBlob<'a>>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Frame"))]
struct FileFrame<'a> {
    /// Null if the context was lost before the frame ended.
    picture: Option<Picture>,
    #[serde(borrow)]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<super::schema::Command>"))]
    commands: &'a RawValue,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Blob"))]
struct FileBlob<'a> {
    /// Bytes, unpacked.
    size: u64,
    /// Base64 of raw deflate. Each but the last unpacks to 4 MiB.
    #[serde(borrow)]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    chunks: Vec<&'a RawValue>,
}

/// Reads a capture from the bytes of its file, which may be gzipped.
pub fn read(file: impl Into<Bytes>) -> Result<Capture, ReadError> {
    let bytes = unzip(file.into())?;
    check_size(bytes.len() as u64)?;
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let file: File = serde_json::from_slice(json).map_err(|error| diagnose(json, error))?;
    check_identity(&file.format, file.version)?;

    let mut reader = CallReader::new(file.context.webgl);
    let (mut setup, mut calls, mut frames) = (Calls::default(), Calls::default(), Vec::new());
    reader.read(file.setup, &mut setup, "setup call")?;
    reader.restart_numbering();
    for frame in &file.frames {
        let start = calls.len();
        reader.read(frame.commands, &mut calls, "command")?;
        frames.push(Frame { calls: start..calls.len(), picture: frame.picture });
    }

    let mut capture = Capture::new(file.context, setup, calls, reader.into_operands(), frames);
    (capture.notes, capture.objects, capture.links) = (file.notes, file.objects, file.links);
    (capture.states, capture.sites, capture.stacks) = (file.states, file.sites, file.stacks);
    capture.objects.sort_by_key(|object| object.id);
    for (hash, blob) in file.blobs {
        let chunks = blob.chunks.iter().map(|chunk| bytes.slice_ref(chunk.get().as_bytes())).collect();
        capture.blobs.insert(hash, Blob { size: blob.size, chunks });
    }
    check_context(&capture)?;
    check_blobs(&capture)?;
    Ok(capture)
}

fn unzip(bytes: Bytes) -> Result<Bytes, ReadError> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes);
    }
    let decoder = || flate2::bufread::MultiGzDecoder::new(&bytes[..]).take(limits::FILE_BYTES as u64 + 1);
    // Measuring first refuses a bomb without holding it.
    let mut unzipped = room_for(io::copy(&mut decoder(), &mut io::sink()).map_err(ReadError::Gzip)?)?;
    decoder().read_to_end(&mut unzipped).map_err(ReadError::Gzip)?;
    Ok(unzipped.into())
}

/// An empty buffer that can take a file of this size, if such a file is allowed.
pub fn room_for(file_bytes: u64) -> Result<Vec<u8>, ReadError> {
    check_size(file_bytes)?;
    let mut room = Vec::new();
    room.try_reserve_exact(file_bytes as usize).map_err(|_| ReadError::Memory)?;
    Ok(room)
}

fn check_size(file_bytes: u64) -> Result<(), ReadError> {
    within("the file's size in bytes", file_bytes, limits::FILE_BYTES as u64)
}

/// Finds out whether a file that failed to parse is a capture of this version at all.
fn diagnose(json: &[u8], error: serde_json::Error) -> ReadError {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Identity {
        #[serde(default)]
        format: String,
        version: Option<serde_json::Value>,
        init_state: Option<IgnoredAny>,
    }

    match serde_json::from_slice::<Identity>(json) {
        Ok(Identity { init_state: Some(_), .. }) => ReadError::Spector,
        Ok(Identity { format, version, .. }) => {
            let version = version.and_then(|version| version.as_u64()).unwrap_or(VERSION.into());
            check_identity(&format, version).err().unwrap_or_else(|| ReadError::Invalid(error.to_string()))
        }
        Err(_) if json.trim_ascii().is_empty() => ReadError::Empty,
        Err(_) if json.iter().take(4).any(|&byte| byte == 0) && json.iter().take(4).any(|&byte| byte == b'{') => {
            ReadError::Utf16
        }
        Err(error) if error.is_eof() => ReadError::CutOff,
        Err(error) if error.is_data() => ReadError::OtherFormat,
        Err(error) => ReadError::Json(error),
    }
}

fn check_identity(format: &str, version: u64) -> Result<(), ReadError> {
    match format {
        FORMAT if version == u64::from(VERSION) => Ok(()),
        FORMAT => Err(ReadError::Version(version)),
        _ => Err(ReadError::OtherFormat),
    }
}

fn check_context(capture: &Capture) -> Result<(), ReadError> {
    let Context { webgl, width, height, .. } = capture.context;
    if !matches!(webgl, 1 | 2) {
        return Err(ReadError::Invalid(format!("there is no WebGL {webgl}")));
    }
    if capture.frames.is_empty() {
        return Err(ReadError::Invalid("it has no frames".into()));
    }
    within("the drawing buffer's width or height", width.max(height).into(), limits::PICTURE_EXTENT.into())
}

fn check_blobs(capture: &Capture) -> Result<(), ReadError> {
    for (&hash, blob) in &capture.blobs {
        within("a blob's size in bytes", blob.size, limits::BLOB_BYTES)?;
        if blob.chunks.len() as u64 != blob.size.div_ceil(CHUNK_BYTES as u64) {
            return Err(BlobError { hash, fault: "has the wrong number of chunks for its size" }.into());
        }
    }
    within(
        "the size of all blobs in bytes",
        capture.blobs.values().map(|blob| blob.size).sum(),
        limits::UNPACKED_BYTES,
    )?;
    for hash in capture.operands.data().iter().filter_map(|data| data.blob()) {
        capture.blob(hash)?;
    }
    for picture in capture.frames.iter().filter_map(|frame| frame.picture) {
        if u128::from(capture.blob(picture.blob)?.size) != u128::from(picture.width) * u128::from(picture.height) * 4 {
            return Err(BlobError { hash: picture.blob, fault: "does not have its picture's size" }.into());
        }
    }
    Ok(())
}

pub(super) fn within(what: &'static str, value: u64, most: u64) -> Result<(), ReadError> {
    if value <= most { Ok(()) } else { Err(ReadError::Limit { what, most }) }
}
