//! Packs bulk data and writes the file. Both pass through wasm memory a piece at a time, and stay outside it.

use std::io::{self, Write};

use afterimage_format::{
    Capture,
    api::transfer::ViewType,
    blob::{Blob, Blobs, CHUNK_BYTES, Hash, Hasher, Packer},
    call::Data,
    file::{self, Sink},
    limits,
};
use afterimage_gl::{Fault, Result, js};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;

/// Pieces this large go into a Blob at once, which the browser can move out of the page's process.
const LARGE_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Store {
    pub blobs: Blobs<JsValue>,
    packer: Packer,
}

fn pieces(bytes: &Uint8Array, piece_bytes: usize) -> impl Iterator<Item = Vec<u8>> {
    (0..bytes.length())
        .step_by(piece_bytes)
        .map(move |start| bytes.subarray(start, start.saturating_add(piece_bytes as u32)).to_vec())
}

pub fn hash(bytes: &Uint8Array) -> Hash {
    let mut hasher = Hasher::default();
    pieces(bytes, LARGE_BYTES).for_each(|piece| hasher.update(&piece));
    hasher.finish()
}

/// The index of the first element of `bytes` that is not `element`.
pub fn first_unlike(bytes: &Uint8Array, element: &[u8]) -> Option<usize> {
    const PIECE_ELEMENTS: usize = 16 << 10;
    let alike = element.repeat(PIECE_ELEMENTS);
    let (index, piece) = pieces(bytes, alike.len()).enumerate().find(|(_, piece)| !alike.starts_with(piece))?;
    Some(index * PIECE_ELEMENTS + piece.chunks(element.len()).position(|found| found != element)?)
}

fn part(bytes: &[u8]) -> Result<JsValue> {
    let copy = js::allocate(bytes.len() as u64)?;
    copy.copy_from(bytes);
    Ok(if bytes.len() < LARGE_BYTES {
        copy.into()
    } else {
        web_sys::Blob::new_with_u8_array_sequence(&Array::of1(&copy))?.into()
    })
}

impl Store {
    pub fn add(&mut self, bytes: &Uint8Array) -> Result<Hash> {
        if u64::from(bytes.length()) > limits::BLOB_BYTES {
            return Err(Fault(format!(
                "a resource has more than the {} bytes that a capture can hold in one piece",
                limits::BLOB_BYTES
            )));
        }
        let hash = hash(bytes);
        if !self.blobs.contains_key(&hash) {
            let pack = |piece: Vec<u8>| {
                part(self.packer.pack_chunk(&piece).map_err(|_| "data could not be compressed")?.as_bytes())
            };
            let chunks = pieces(bytes, CHUNK_BYTES).map(pack).collect::<Result<_>>()?;
            self.blobs.insert(hash, Blob { size: bytes.length().into(), chunks });
        }
        Ok(hash)
    }

    pub fn add_view(&mut self, view: ViewType, bytes: &Uint8Array) -> Result<Data> {
        Ok(Data::View { view, blob: self.add(bytes)? })
    }
}

#[derive(Default)]
struct Parts {
    done: Array,
    text: Vec<u8>,
}

impl Write for Parts {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.text.extend_from_slice(bytes);
        if self.text.len() < CHUNK_BYTES { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.done.push(&part(&self.text).map_err(io::Error::other)?);
        self.text.clear();
        Ok(())
    }
}

impl Sink<JsValue> for Parts {
    fn write_chunk(&mut self, chunk: &JsValue) -> io::Result<()> {
        self.flush()?;
        self.done.push(chunk);
        Ok(())
    }
}

/// The file, as a Blob.
pub fn write_file(capture: &Capture<JsValue>) -> Result<JsValue> {
    let mut parts = Parts::default();
    file::write(capture, &mut parts).and_then(|()| parts.flush()).map_err(|error| Fault(error.to_string()))?;
    let options = web_sys::BlobPropertyBag::new();
    options.set_type("application/json");
    let file = web_sys::Blob::new_with_blob_sequence_and_options(&parts.done, &options)?;
    if file.size() > limits::FILE_BYTES as f64 || capture.setup.len() + capture.calls.len() > limits::CALLS {
        return Err("the capture is larger than Afterimage can open. Capture fewer frames".into());
    }
    Ok(file.into())
}
