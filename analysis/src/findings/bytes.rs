//! What the page's uploads left in buffers, without unpacking a buffer again for each draw.

use std::{collections::HashMap, hash::Hash, ops::Range, rc::Rc};

use afterimage_format::{
    ObjectId, Op,
    api::{Effect, constants::*},
};

use super::{At, collector::hash};

/// A worker's memory must hold these beside the capture.
const MOST_BYTES: u64 = 256 << 20;

/// What holds until the buffer is next written.
#[derive(Default)]
struct Known {
    was_read: bool,
    /// Kept from the second read on, since a buffer that streams is written again after one.
    whole: Option<Option<Rc<[u8]>>>,
    answers: HashMap<u64, Option<[u64; 2]>>,
}

#[derive(Default)]
pub struct Bytes {
    buffers: HashMap<ObjectId, Known>,
    kept: u64,
}

impl Bytes {
    /// Takes each call that took effect.
    pub fn see(&mut self, At { state, call, .. }: &At) {
        let written = match (call.op.effect(), call.op.family()) {
            (Effect::Draw, _) => state.feedback_ranges().iter().filter_map(|range| range.buffer).collect(),
            (_, Op::bufferData | Op::bufferSubData | Op::copyBufferSubData) => {
                Vec::from_iter(call.uint("target").and_then(|target| state.bound_buffer(target).value))
            }
            (_, Op::readPixels) => Vec::from_iter(state.bound_buffer(PIXEL_PACK_BUFFER).value),
            _ => return,
        };
        for known in written.iter().filter_map(|buffer| self.buffers.remove(buffer)) {
            self.kept -= known.whole.flatten().map_or(0, |whole| whole.len() as u64);
        }
    }

    /// What `search` finds in a range of a buffer. It is not asked again for the same `question` and the same bytes,
    /// nor at all if the GPU wrote any of them.
    pub fn search(
        &mut self,
        at: &At,
        (id, range): (ObjectId, Range<u64>),
        question: impl Hash,
        search: impl FnOnce(&[u8]) -> Option<[u64; 2]>,
    ) -> Option<[u64; 2]> {
        let (known, key) = (self.buffers.entry(id).or_default(), hash((&range, question)));
        if let Some(&answer) = known.answers.get(&key) {
            return answer;
        }
        let buffer = at.state.buffers.get(id)?;
        let size = buffer.size.value;
        let range = range.start.min(size)..range.end.max(range.start).min(size);
        let read = |range: Range<u64>| {
            let contents = (range.end - range.start <= MOST_BYTES).then(|| buffer.contents(at.capture, range))?.ok()?;
            contents.writes.iter().all(|&(.., by_gpu)| !by_gpu).then_some(contents.bytes)
        };
        if std::mem::replace(&mut known.was_read, true)
            && known.whole.is_none()
            && self.kept.saturating_add(size) <= MOST_BYTES
        {
            let whole = known.whole.insert(read(0..size).map(Rc::from));
            self.kept += whole.as_ref().map_or(0, |whole| whole.len() as u64);
        }
        let answer = match known.whole.as_ref().and_then(Option::as_ref) {
            Some(whole) => whole.get(range.start as usize..range.end as usize).and_then(search),
            None => read(range).and_then(|bytes| search(&bytes)),
        };
        known.answers.insert(key, answer);
        answer
    }
}
