//! Keeps the contents of deleted buffers for as long as a vertex array may draw from them.
//!
//! Knowing at all times what each vertex array holds would slow down the hottest calls. So a deleted buffer is kept at
//! first, and the vertex arrays are searched only once enough has piled up to pay for the search.

use afterimage_format::{ObjectKind, constants::*};
use afterimage_gl::{Gl, Result, step};
use rustc_hash::FxHashMap;
use wasm_bindgen::{JsCast, JsValue};

use super::{Shadow, Tracker};
use crate::{
    host,
    live::{Key, NULL},
};

const UNSWEPT_BYTES: u64 = 8 << 20;
/// What a small buffer counts as, so that many of them bring a sweep too.
const LEAST_BYTES: u64 = 8 << 10;

#[derive(Default)]
pub struct Graveyard {
    /// Each kept buffer, with a vertex array that held it at the last sweep.
    holders: FxHashMap<Key, Option<Key>>,
    unswept_bytes: u64,
}

impl Tracker {
    /// Call this before the buffer is deleted.
    pub(super) fn bury(&mut self, gl: &Gl, key: Key) {
        let Some(object) = self.objects.get(&key).filter(|object| !object.deleted) else { return };
        let (buffer, holds_indices) = (object.get(), object.target == Some(ELEMENT_ARRAY_BUFFER));
        let Some(tracked) = self.buffers.get_mut(&key) else { return };
        // Deleting detaches a buffer from the bound vertex array, so the default one alone cannot keep it.
        if self.created[ObjectKind::VertexArray as usize] == 0 || tracked.size == 0 {
            tracked.shadow = None;
            return;
        }
        let size = tracked.size;
        self.graveyard.holders.insert(key, None);
        self.sweep_if_due(gl, size);
        if gl.is_webgl2() && self.feedback.is_empty() && self.graveyard.holders.contains_key(&key) {
            let copy = gl.duplicate_buffer(buffer.unchecked_ref(), size, holds_indices).ok();
            self.buffers.entry(key).and_modify(|tracked| tracked.shadow = copy.map(Shadow::Gpu));
        }
    }

    /// Call this after a vertex array is deleted.
    pub(super) fn release_held_buffers(&mut self, gl: &Gl, vertex_array: Key) {
        let held = self.graveyard.holders.iter().filter(|&(_, &holder)| holder == Some(vertex_array));
        if let Some(bytes) = held.filter_map(|(key, _)| Some(self.buffers.get(key)?.size)).reduce(u64::saturating_add) {
            self.sweep_if_due(gl, bytes);
        }
    }

    fn sweep_if_due(&mut self, gl: &Gl, more_bytes: u64) {
        self.graveyard.unswept_bytes += more_bytes.max(LEAST_BYTES);
        if self.graveyard.unswept_bytes < UNSWEPT_BYTES {
            return;
        }
        let Ok(holders) = self.find_holders(gl) else { return };
        for key in self.graveyard.holders.keys().filter(|key| !holders.contains_key(key)) {
            if let Some(Shadow::Gpu(copy)) = self.buffers.get_mut(key).and_then(|buffer| buffer.shadow.take()) {
                gl.delete_buffer(Some(&copy));
            }
        }
        self.graveyard = Graveyard { holders, unswept_bytes: 0 };
    }

    fn find_holders(&self, gl: &Gl) -> Result<FxHashMap<Key, Option<Key>>> {
        let used = self.objects.iter().filter(|(_, object)| {
            object.id.kind == ObjectKind::VertexArray && object.target.is_some() && !object.deleted
        });
        let (borrow, attributes, mut holders) = (gl.borrow(), gl.uint(MAX_VERTEX_ATTRIBS), FxHashMap::default());
        for (holder, vertex_array) in used.map(|(&key, object)| (key, object.get())).chain([(NULL, JsValue::NULL)]) {
            borrow.set(step!(bindVertexArray(vertex_array)))?;
            let sources = (0..attributes).map(|index| gl.attribute(index, VERTEX_ATTRIB_ARRAY_BUFFER_BINDING));
            let held = sources.chain([gl.bound_buffer(ELEMENT_ARRAY_BUFFER)]).map(|buffer| host::key_of(&buffer));
            holders.extend(held.filter(|key| self.graveyard.holders.contains_key(key)).map(|key| (key, Some(holder))));
        }
        Ok(holders)
    }
}
