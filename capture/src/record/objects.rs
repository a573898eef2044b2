//! Writes an object into the setup, as it is before the frame first uses it. Contents follow later.

use afterimage_format::{
    ObjectId, ObjectKind, Op,
    api::{texel::Block, transfer::ViewType},
    call::object_word,
    constants::*,
};
use afterimage_gl::{Gl, Result, Step, state::Attached, step};
use wasm_bindgen::JsValue;

use super::Recording;
use crate::{
    context::Context,
    host,
    live::Key,
    track::{Definition, ImageKey, Images, Object},
};

impl Recording {
    pub(super) fn snapshot(&mut self, cx: &Context, key: Key, object: &Object) -> Result<()> {
        let (id, handle) = (object.id, object.get());
        if object.deleted {
            self.setup.deleted.push(id);
        }
        match id.kind {
            ObjectKind::Shader => {
                self.snapshot_shader(cx, key, object);
                return Ok(());
            }
            ObjectKind::Sync => self.setup.create(id, &[SYNC_GPU_COMMANDS_COMPLETE.into(), 0.0]),
            _ => self.setup.create(id, &[]),
        }
        let steps = match (id.kind, object.target) {
            (ObjectKind::Program, _) => return self.snapshot_program(cx, key, object),
            (ObjectKind::Buffer, Some(target)) => return self.snapshot_buffer(cx, key, id, target),
            (ObjectKind::Texture | ObjectKind::Renderbuffer, Some(target)) => {
                return self.snapshot_images(cx, key, object, target);
            }
            _ if object.deleted => Vec::new(),
            (ObjectKind::Sampler, _) => cx.gl.sampler_parameter_steps(&handle),
            (ObjectKind::VertexArray, Some(_)) => within(&cx.gl, step!(bindVertexArray(&handle)), |gl| {
                gl.vertex_array_steps(gl.uint(MAX_VERTEX_ATTRIBS))
            })?,
            (ObjectKind::Framebuffer, Some(_)) => {
                within(&cx.gl, step!(bindFramebuffer(FRAMEBUFFER, &handle)), |_| framebuffer_steps(cx))?
            }
            (ObjectKind::TransformFeedback, Some(_)) => {
                self.snapshot_active_feedback(cx, key, &handle)?;
                let borrow = cx.gl.borrow();
                borrow.pause_feedback()?;
                within(&cx.gl, step!(bindTransformFeedback(TRANSFORM_FEEDBACK, &handle)), |gl| {
                    gl.indexed_buffer_steps(TRANSFORM_FEEDBACK_BUFFER)
                })?
            }
            _ => Vec::new(),
        };
        self.add_to_setup(cx, steps)
    }

    fn add_to_setup(&mut self, cx: &Context, steps: Vec<Step>) -> Result<()> {
        let calls = self.encode_steps(cx, steps)?;
        self.setup.objects.append(&calls);
        Ok(())
    }

    fn snapshot_buffer(&mut self, cx: &Context, key: Key, id: ObjectId, first_target: u32) -> Result<()> {
        let target = upload_target(first_target);
        self.bind_in_setup(target, Some(id));
        if let Some(buffer) = cx.tracker.buffers.get(&key) {
            self.setup.objects.push(Op::bufferData_size, &[target.into(), buffer.size as f64, buffer.usage.into()]);
            self.expect_buffer(key, id, target, buffer.size);
        }
        self.unbind_in_setup(target);
        Ok(())
    }

    pub(super) fn bind_in_setup(&mut self, target: u32, id: Option<ObjectId>) {
        let op = match target {
            ARRAY_BUFFER | ELEMENT_ARRAY_BUFFER => Op::bindBuffer,
            RENDERBUFFER => Op::bindRenderbuffer,
            _ => Op::bindTexture,
        };
        self.setup.objects.push(op, &[target.into(), object_word(id)]);
    }

    /// The end of the setup sets the other binding points, even to null. Of these it sets only the ones that hold something.
    pub(super) fn unbind_in_setup(&mut self, target: u32) {
        if !matches!(target, ARRAY_BUFFER | RENDERBUFFER) {
            self.bind_in_setup(target, None);
        }
    }

    fn snapshot_images(&mut self, cx: &Context, key: Key, object: &Object, target: u32) -> Result<()> {
        self.bind_in_setup(target, Some(object.id));
        if let Some(images) = cx.tracker.images.get(&key) {
            self.allocate_in_setup(object, target, images)?;
            self.expect_images(key, object.id, images);
        }
        if target != RENDERBUFFER && !object.deleted {
            let borrow = cx.gl.borrow();
            borrow.set(step!(bindTexture(target, object.get())))?;
            self.add_to_setup(cx, cx.gl.texture_parameter_steps(target))?;
        }
        self.unbind_in_setup(target);
        Ok(())
    }

    fn allocate_in_setup(&mut self, object: &Object, target: u32, images: &Images) -> Result<()> {
        let is_volume = is_volume(target);
        if let Some(first) = images.definitions.values().next().filter(|_| images.immutable) {
            let levels = images.definitions.keys().map(|&(_, level)| level + 1).max().unwrap_or(1);
            let op = if is_volume { Op::texStorage3D } else { Op::texStorage2D };
            self.push_numbers(op, &[&[target, levels, first.internal], axes(target, &first.size)], None);
        }
        for (&(face, level), definition) in &images.definitions {
            let &Definition { internal, format, data_type, ref size, samples } = definition;
            let size = axes(target, size);
            match () {
                _ if target == RENDERBUFFER && samples > 0 => {
                    self.push_numbers(Op::renderbufferStorageMultisample, &[&[target, samples, internal], size], None)
                }
                _ if target == RENDERBUFFER => {
                    self.push_numbers(Op::renderbufferStorage, &[&[target, internal], size], None)
                }
                _ if Block::of(internal).is_some() => self.upload_blocks(object, images, (face, level), definition)?,
                _ if images.immutable => {}
                _ => {
                    let op = if is_volume { Op::texImage3D } else { Op::texImage2D };
                    self.push_numbers(op, &[&[face, level, internal], size, &[0, format, data_type]], Some(0.0));
                }
            }
        }
        Ok(())
    }

    fn upload_blocks(
        &mut self,
        object: &Object,
        images: &Images,
        (face, level): ImageKey,
        definition: &Definition,
    ) -> Result<()> {
        let Some(blocks) = images.blocks.get(&(face, level)) else {
            if !object.deleted {
                self.note(
                    Some(object.id),
                    format!("level {level} is missing: its compressed upload could not be copied"),
                );
            }
            return Ok(());
        };
        let (data, size) = (Some(self.data_word(ViewType::Uint8Array, blocks)?), axes(face, &definition.size));
        if images.immutable {
            let op = if is_volume(face) { Op::compressedTexSubImage3D } else { Op::compressedTexSubImage2D };
            self.push_numbers(op, &[&[face, level], axes(face, &[0; 3]), size, &[definition.internal]], data);
        } else {
            let op = if is_volume(face) { Op::compressedTexImage3D } else { Op::compressedTexImage2D };
            self.push_numbers(op, &[&[face, level, definition.internal], size, &[0]], data);
        }
        Ok(())
    }

    /// Adds a call to the setup, from runs of whole numbers and then its data, if it takes any.
    pub(super) fn push_numbers(&mut self, op: Op, runs: &[&[u32]], data: Option<f64>) {
        let words: Vec<_> = runs.concat().into_iter().map(f64::from).chain(data).collect();
        self.setup.objects.push(op, &words);
    }
}

pub fn is_volume(target: u32) -> bool {
    matches!(target, TEXTURE_3D | TEXTURE_2D_ARRAY)
}

/// The two or three numbers of a size or an offset that calls on this target take.
pub fn axes(target: u32, all: &[u32; 3]) -> &[u32] {
    &all[..if is_volume(target) { 3 } else { 2 }]
}

/// A buffer's first bind decides for good whether it holds indices.
fn upload_target(first_target: u32) -> u32 {
    if first_target == ELEMENT_ARRAY_BUFFER { ELEMENT_ARRAY_BUFFER } else { ARRAY_BUFFER }
}

/// The steps that describe a container, between the ones that bind and unbind it.
fn within(gl: &Gl, bind: Step, describe: impl FnOnce(&Gl) -> Vec<Step>) -> Result<Vec<Step>> {
    let borrow = gl.borrow();
    borrow.set(bind.clone())?;
    let mut unbind = bind.clone();
    unbind.args.pop();
    unbind.args.push(JsValue::NULL);
    Ok([vec![bind], describe(gl), vec![unbind]].concat())
}

fn framebuffer_steps(cx: &Context) -> Vec<Step> {
    let attach = |attached: Attached| {
        let target = cx.tracker.objects.get(&host::key_of(&attached.object)).and_then(|object| object.target);
        cx.gl.attaching(attached, target.unwrap_or(TEXTURE_2D))
    };
    cx.gl.attachments(FRAMEBUFFER).into_iter().map(attach).chain(cx.gl.buffer_choice_steps()).collect()
}
