//! Writes a capture with one item a line, so that people can read and diff it.

use std::io::{self, Write};

use bytes::Bytes;
use serde::Serialize;

use super::{FORMAT, VERSION};
use crate::{
    Call, Capture,
    call::{Calls, Operands},
};

/// Where a file goes. Chunks arrive apart from the text, so that a sink can take them without copying.
pub trait Sink<Chunk>: Write {
    fn write_chunk(&mut self, chunk: &Chunk) -> io::Result<()>;
}

impl<W: Write> Sink<Bytes> for W {
    fn write_chunk(&mut self, chunk: &Bytes) -> io::Result<()> {
        self.write_all(chunk)
    }
}

/// Makes many small writes, so give it a buffered sink.
pub fn write<Chunk>(capture: &Capture<Chunk>, out: &mut impl Sink<Chunk>) -> io::Result<()> {
    write!(out, "{{\"format\": \"{FORMAT}\", \"version\": {VERSION},\n\"context\": ")?;
    json(out, &capture.context)?;
    section(out, "notes", &capture.notes)?;
    section(out, "objects", &capture.objects)?;
    section(out, "links", &capture.links)?;
    out.write_all(b",\n\"setup\": ")?;
    calls(out, &capture.setup, 0..capture.setup.len(), &capture.operands)?;
    out.write_all(b",\n\"frames\": ")?;
    lines(out, *b"[]", &capture.frames, |out, frame| {
        out.write_all(b"{\"picture\": ")?;
        json(out, &frame.picture)?;
        out.write_all(b", \"commands\": ")?;
        calls(out, &capture.calls, frame.calls.clone(), &capture.operands)?;
        out.write_all(b"}")
    })?;
    section(out, "states", &capture.states)?;
    section(out, "sites", &capture.sites)?;
    section(out, "stacks", &capture.stacks)?;
    out.write_all(b",\n\"blobs\": ")?;
    lines(out, *b"{}", &capture.blobs, |out, (hash, blob)| {
        write!(out, "\"{hash}\": {{\"size\": {}, \"chunks\": ", blob.size)?;
        lines(out, *b"[]", &blob.chunks, Sink::write_chunk)?;
        out.write_all(b"}")
    })?;
    out.write_all(b"}\n")
}

/// A call's arguments, which serialise as the file writes them.
pub struct Args<'a>(pub Call<'a>);

impl Serialize for Args<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.args().map(|(_, arg)| arg))
    }
}

fn calls(
    out: &mut impl Write,
    calls: &Calls,
    positions: std::ops::Range<usize>,
    operands: &Operands,
) -> io::Result<()> {
    let listed = positions.filter_map(|position| Some((position, calls.get(position, operands)?)));
    lines(out, *b"[]", listed, |out, (position, call)| {
        out.write_all(b"{\"name\":\"")?;
        out.write_all(call.op.name().as_bytes())?;
        out.write_all(b"\",\"args\":")?;
        json(out, &Args(call))?;
        if let Some(result) = calls.result(position) {
            out.write_all(b",\"result\":")?;
            json(out, result)?;
        }
        if let Some(stack) = calls.stack(position) {
            write!(out, ",\"stack\":{stack}")?;
        }
        out.write_all(b"}")
    })
}

fn section(out: &mut impl Write, key: &str, items: &[impl Serialize]) -> io::Result<()> {
    write!(out, ",\n\"{key}\": ")?;
    lines(out, *b"[]", items, json)
}

fn lines<W: Write, T>(
    out: &mut W,
    [open, close]: [u8; 2],
    items: impl IntoIterator<Item = T>,
    mut write_item: impl FnMut(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(&[open])?;
    let mut any = false;
    for item in items {
        out.write_all(if any { b",\n" } else { b"\n" })?;
        write_item(out, item)?;
        any = true;
    }
    out.write_all(&[b'\n', close][usize::from(!any)..])
}

fn json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(serde_json::to_writer(out, value)?)
}
