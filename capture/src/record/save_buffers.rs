//! Reads buffers back, and writes the calls that fill them again.

use afterimage_format::{ObjectId, Op, api::transfer::ViewType, constants::*};
use afterimage_gl::{Gl, Result, js};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use web_sys::WebGlBuffer;

use super::{Recording, contents::Content, store::first_unlike};
use crate::{context::Context, live::Key, track::Shadow};

/// Each read waits for the GPU, so buffers are read together, up to this many bytes at a time.
const BATCH_BYTES: u64 = 32 << 20;

/// A buffer in a batch.
#[derive(Clone)]
struct Reading {
    id: ObjectId,
    target: u32,
    buffer: WebGlBuffer,
    size: u64,
    /// Where it ends in the batch.
    end: u64,
}

impl Recording {
    pub(super) fn save_buffers(&mut self, cx: &Context, keys: &[Key]) -> Result<()> {
        let mut batches: Vec<Vec<Reading>> = Vec::new();
        for (&key, part) in
            keys.iter().flat_map(|key| self.unsaved_parts(*key).pop().map(|part| (key, part))).collect::<Vec<_>>()
        {
            let (Content::Bytes(size), Some(Some(id))) = (part.content, self.take_part(key, part)) else { continue };
            let (target, object) = (part.image.0, cx.tracker.objects.get(&key).filter(|object| !object.deleted));
            let buffer = match (cx.tracker.buffers.get(&key).and_then(|buffer| buffer.shadow.as_ref()), object) {
                (Some(Shadow::Cpu(bytes)), _) => {
                    self.fill_in_setup(id, target, bytes)?;
                    continue;
                }
                (Some(Shadow::Gpu(copy)), _) => copy.clone(),
                (None, Some(object)) => object.get().unchecked_into(),
                // No vertex array holds it, so no draw can read it.
                (None, None) => continue,
            };
            let fits = |batch: &&mut Vec<Reading>| {
                batch[0].target == target && batch[batch.len() - 1].end + size <= BATCH_BYTES
            };
            match batches.iter_mut().rfind(fits) {
                Some(batch) => batch.push(Reading { id, target, buffer, size, end: batch[batch.len() - 1].end + size }),
                None => batches.push(vec![Reading { id, target, buffer, size, end: size }]),
            }
        }
        batches.iter().try_for_each(|batch| self.save_batch(&cx.gl, batch))
    }

    fn save_batch(&mut self, gl: &Gl, batch: &[Reading]) -> Result<()> {
        let sources: Vec<_> = batch.iter().map(|reading| (&reading.buffer, reading.size)).collect();
        match (gl.read_buffers(&sources, batch[0].target == ELEMENT_ARRAY_BUFFER), batch) {
            (Ok(bytes), _) => batch.iter().try_for_each(|&Reading { id, target, size, end, .. }| {
                self.fill_in_setup(id, target, &js::bytes_of(&bytes.buffer(), end - size, size)?)
            }),
            (Err(fault), [only]) => {
                self.note(Some(only.id), format!("its contents at the start are missing: {fault}"));
                Ok(())
            }
            (Err(_), _) => batch
                .iter()
                .try_for_each(|reading| self.save_batch(gl, &[Reading { end: reading.size, ..reading.clone() }])),
        }
    }

    fn fill_in_setup(&mut self, id: ObjectId, target: u32, bytes: &Uint8Array) -> Result<()> {
        if first_unlike(bytes, &[0]).is_some() {
            let data = self.data_word(ViewType::Uint8Array, bytes)?;
            self.bind_in_setup(target, Some(id));
            self.push_numbers(Op::bufferSubData, &[&[target, 0]], Some(data));
            self.unbind_in_setup(target);
        }
        Ok(())
    }
}
