//! Buffers' sizes, and the contents of those that cannot be read.

use afterimage_format::constants::*;
use afterimage_gl::{Gl, js};
use js_sys::Uint8Array;
use web_sys::WebGlBuffer;

use super::Tracker;
use crate::{
    host,
    live::{Key, Live, Range},
};

/// Pages resize small buffers in every frame, and those do not run out of memory.
const LARGE_BYTES: u64 = 16 << 20;

pub struct Buffer {
    pub size: u64,
    pub usage: u32,
    pub shadow: Option<Shadow>,
}

/// Our own copy of a buffer.
pub enum Shadow {
    /// In WebGL 1, which has no `getBufferSubData`.
    Cpu(Uint8Array),
    /// Of a deleted buffer that a vertex array may still hold.
    Gpu(WebGlBuffer),
}

pub fn written_buffer(gl: &Gl, call: &Live) -> Key {
    host::key_of(&gl.bound_buffer(call.constant("target")))
}

/// The size that a `bufferData` asks for, with its data if it has any.
fn requested(gl: &Gl, call: &Live) -> Option<(u64, Option<Uint8Array>)> {
    match (call.number("size"), call.range(gl)) {
        (Some(size), _) => (size >= 0.0).then_some((size as u64, None)),
        (None, Range::Bytes(_, bytes)) => Some((bytes.length().into(), Some(bytes))),
        (None, _) => None,
    }
}

impl Tracker {
    pub(super) fn may_fail_to_allocate(&self, gl: &Gl, call: &Live) -> bool {
        let changes = |size| self.buffers.get(&written_buffer(gl, call)).is_none_or(|buffer| buffer.size != size);
        let bound_for_feedback = || gl.is_webgl2() && !gl.indexed_buffer_steps(TRANSFORM_FEEDBACK_BUFFER).is_empty();
        requested(gl, call).is_some_and(|(size, _)| {
            changes(size) && (size >= LARGE_BYTES || !self.feedback.is_empty() || bound_for_feedback())
        })
    }

    pub(super) fn fill_buffer(&mut self, gl: &Gl, call: &Live) {
        let (key, usage) = (written_buffer(gl, call), call.constant("usage"));
        let usage_exists = matches!(usage, STREAM_DRAW | STATIC_DRAW | DYNAMIC_DRAW)
            || gl.is_webgl2()
                && matches!(usage, STREAM_READ | STATIC_READ | DYNAMIC_READ | STREAM_COPY | STATIC_COPY | DYNAMIC_COPY);
        let Some((size, data)) = requested(gl, call).filter(|_| usage_exists && self.objects.contains_key(&key)) else {
            return;
        };
        let copy = match self.buffers.remove(&key) {
            _ if gl.is_webgl2() => None,
            Some(Buffer { size: old_size, shadow: Some(Shadow::Cpu(copy)), .. })
                if old_size == size && data.is_some() =>
            {
                Some(copy)
            }
            _ => js::allocate(size).ok(),
        };
        if let Some((copy, data)) = copy.as_ref().zip(data) {
            copy.set(&data, 0);
        }
        self.buffers.insert(key, Buffer { size, usage, shadow: copy.map(Shadow::Cpu) });
    }

    pub(super) fn patch_buffer(&mut self, gl: &Gl, call: &Live) {
        if !gl.is_webgl2()
            && let Some(Buffer { size, shadow: Some(Shadow::Cpu(copy)), .. }) =
                self.buffers.get(&written_buffer(gl, call))
            && let (Some(offset), Range::Bytes(_, bytes)) = (call.uint("offset"), call.range(gl))
            && u64::from(offset) + u64::from(bytes.length()) <= *size
        {
            copy.set(&bytes, offset);
        }
    }
}
