//! Buffers, with a record of where each of their bytes came from.

use std::{collections::BTreeMap, ops::Range};

use afterimage_format::{
    Call, Capture, ObjectId, ObjectKind, Op,
    api::constants::*,
    blob::{BlobError, Hash},
};

use super::{Origin, Set, State};

#[derive(Clone, Debug, Default)]
pub struct Buffer {
    pub size: Set<u64>,
    pub usage: u32,
    /// By first byte. They do not overlap, and bytes outside them are zero.
    extents: BTreeMap<u64, Extent>,
}

#[derive(Clone, Copy, Debug)]
struct Extent {
    end: u64,
    source: Source,
    origin: Origin,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Zero,
    /// A blob, and the offset in it of the extent's first byte.
    Blob(Hash, u64),
    Gpu,
}

/// A range of a buffer as the page's uploads left it.
pub struct Contents {
    pub bytes: Vec<u8>,
    /// Ranges of `bytes`, each with its writer and whether that was the GPU, whose bytes only a replay can tell.
    pub writes: Vec<(Range<usize>, Origin, bool)>,
}

impl Buffer {
    /// The extents that overlap `range`, cut to it.
    fn within(&self, range: Range<u64>) -> impl Iterator<Item = (u64, Extent)> {
        let first = self.extents.range(..=range.start).next_back().map_or(range.start, |(&start, _)| start);
        self.extents.range(first..range.end.max(first)).filter_map(move |(&start, extent)| {
            let (from, end) = (start.max(range.start), extent.end.min(range.end));
            let source = match extent.source {
                Source::Blob(hash, offset) => Source::Blob(hash, offset + (from - start)),
                other => other,
            };
            (from < end).then_some((from, Extent { end, source, ..*extent }))
        })
    }

    fn write(&mut self, start: u64, length: u64, source: Source, origin: Origin) {
        let end = start.saturating_add(length).min(self.size.value);
        if start >= end {
            return;
        }
        let last_touched = self.extents.range(..end).next_back().map_or(end, |(_, extent)| extent.end);
        let tail = self.within(end..last_touched).next();
        self.extents.extract_if(start..end, |_, _| true).for_each(drop);
        if let Some((_, head)) = self.extents.range_mut(..start).next_back() {
            head.end = head.end.min(start);
        }
        self.extents.extend(tail);
        self.extents.insert(start, Extent { end, source, origin });
    }

    /// The call that last wrote a byte.
    pub fn writer(&self, offset: u64) -> Origin {
        self.within(offset..offset.saturating_add(1)).next().map_or(self.size.origin, |(_, extent)| extent.origin)
    }

    /// Reads as much of `range` as lies inside the buffer.
    pub fn contents(&self, capture: &Capture, range: Range<u64>) -> Result<Contents, BlobError> {
        let range = range.start..range.end.min(self.size.value);
        let mut contents = Contents { bytes: vec![0; range.end.saturating_sub(range.start) as usize], writes: vec![] };
        for (start, Extent { end, source, origin }) in self.within(range.clone()) {
            let place = (start - range.start) as usize..(end - range.start) as usize;
            if let Source::Blob(hash, skip) = source {
                let (skip, out) = (skip as usize, &mut contents.bytes[place.clone()]);
                capture.unpack_chunks(hash, |offset, chunk| {
                    let (from, to) = (offset.max(skip), (offset + chunk.len()).min(skip + out.len()));
                    if from < to {
                        out[from - skip..to - skip].copy_from_slice(&chunk[from - offset..to - offset]);
                    }
                })?;
            }
            contents.writes.push((place, origin, matches!(source, Source::Gpu)));
        }
        Ok(contents)
    }
}

/// What an indexed binding point holds. Both numbers are 0 for a whole buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BufferRange {
    pub buffer: Option<ObjectId>,
    pub offset: u64,
    pub size: u64,
}

impl BufferRange {
    /// The bytes that it reaches, to be cut to the buffer's size.
    pub fn bytes(&self) -> Range<u64> {
        self.offset..if self.size == 0 { u64::MAX } else { self.offset.saturating_add(self.size) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Feedback {
    pub buffers: BTreeMap<u32, Set<BufferRange>>,
    pub active: Set<bool>,
    pub paused: Set<bool>,
}

impl State {
    pub(super) fn bind_buffer(&mut self, target: u32, buffer: Option<ObjectId>, origin: Origin) -> bool {
        match target {
            ELEMENT_ARRAY_BUFFER => self.edit_vertex_array().elements.assign(buffer, origin),
            _ => self.buffer_bindings.bind(target, buffer, origin),
        }
    }

    pub(super) fn bind_buffer_range(&mut self, call: Call, origin: Origin) -> Option<bool> {
        let (target, buffer) = (call.uint("target")?, call.object(ObjectKind::Buffer));
        let number = |name| call.number(name).filter(|_| buffer.is_some()).unwrap_or(0.0) as u64;
        let range = BufferRange { buffer, offset: number("offset"), size: number("size") };
        let ranges = match target {
            UNIFORM_BUFFER => &mut self.uniform_buffers,
            _ => &mut self.feedbacks.edit(self.feedback_binding.value).buffers,
        };
        let changed = ranges.entry(call.uint("index")?).or_default().assign(range, origin);
        Some(changed | self.bind_buffer(target, buffer, origin))
    }

    pub(super) fn write_buffer(&mut self, capture: &Capture, call: Call, origin: Origin) -> Option<()> {
        let blob = call.data().and_then(|data| data.blob());
        let length = match blob {
            Some(hash) => capture.blob(hash).ok()?.size,
            None => call.number("size")? as u64,
        };
        let buffer = self.buffers.edit(self.bound_buffer(call.uint("target")?).value?);
        if call.op.family() == Op::bufferData {
            *buffer = Buffer { size: Set { value: length, origin }, usage: call.uint("usage")?, ..Buffer::default() };
        }
        let source = blob.map_or(Source::Zero, |hash| Source::Blob(hash, 0));
        buffer.write(call.number("offset").unwrap_or(0.0) as u64, length, source, origin);
        Some(())
    }

    pub(super) fn copy_buffer(&mut self, call: Call, origin: Origin) -> Option<()> {
        let [from, to, size] = ["readOffset", "offset", "size"].map(|name| call.number(name).unwrap_or(0.0) as u64);
        let read = self.buffers.get(self.bound_buffer(call.uint("readTarget")?).value?)?;
        let extents: Vec<_> = read.within(from..from.saturating_add(size)).collect();
        let written = self.buffers.edit(self.bound_buffer(call.uint("target")?).value?);
        for (start, extent) in extents {
            written.write(to.saturating_add(start - from), extent.end - start, extent.source, origin);
        }
        Some(())
    }

    /// The GPU may have written anywhere in `range`.
    pub(super) fn gpu_writes(&mut self, range: BufferRange, origin: Origin) {
        if let Some(buffer) = range.buffer {
            let bytes = range.bytes();
            self.buffers.edit(buffer).write(bytes.start, bytes.end - bytes.start, Source::Gpu, origin);
        }
    }

    /// The ranges that a draw would record into now.
    pub fn feedback_ranges(&self) -> Vec<BufferRange> {
        let recording = self.feedback().filter(|feedback| feedback.active.value && !feedback.paused.value);
        let ranges = recording.into_iter().flat_map(|feedback| feedback.buffers.values());
        ranges.map(|range| range.value).filter(|range| range.buffer.is_some()).collect()
    }

    pub(super) fn release_buffer(&mut self, buffer: ObjectId, origin: Origin) {
        self.buffer_bindings.release(buffer, origin);
        self.edit_vertex_array().release(buffer, origin);
        let feedback = self.feedbacks.edit(self.feedback_binding.value);
        for range in self.uniform_buffers.values_mut().chain(feedback.buffers.values_mut()) {
            if range.value.buffer == Some(buffer) {
                range.assign(BufferRange::default(), origin);
            }
        }
    }
}
