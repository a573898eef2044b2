//! Keeps, at all times, the little that a context cannot be asked later. It grows with the page's objects, never with its calls.

mod buffer;
mod graveyard;
mod image;
mod program;

use afterimage_format::{
    ObjectId, ObjectKind, Op,
    api::{Effect, Returns, Watch},
    constants::*,
};
use afterimage_gl::Gl;
use js_sys::WeakRef;
use rustc_hash::FxHashMap;
use wasm_bindgen::JsValue;

pub use self::{
    buffer::{Buffer, Shadow, written_buffer},
    image::{Definition, ImageKey, Images, written_image},
    program::{Link, LinkedSource, Program, Varyings},
};
use crate::{
    host,
    live::{Key, Live},
};

pub struct Object {
    pub id: ObjectId,
    weak: WeakRef,
    /// The text of the stack that created it.
    pub stack: JsValue,
    pub deleted: bool,
    /// What it was first bound to, or a shader's type. Binding an object for the first time is visible to the page.
    pub target: Option<u32>,
}

impl Object {
    pub fn get(&self) -> JsValue {
        WeakRef::deref(&self.weak).map_or(JsValue::NULL, JsValue::from)
    }
}

/// Transform feedback that has begun and not ended.
#[derive(Clone, Copy)]
pub struct Feedback {
    pub mode: u32,
    pub program: Key,
}

#[derive(Default)]
pub struct Tracker {
    pub objects: FxHashMap<Key, Object>,
    created: [u32; ObjectKind::ALL.len()],
    pub buffers: FxHashMap<Key, Buffer>,
    /// Of textures and renderbuffers.
    pub images: FxHashMap<Key, Images>,
    /// Each shader's source at its last compile.
    pub compiled: FxHashMap<Key, JsValue>,
    pub programs: FxHashMap<Key, Program>,
    pub locations: FxHashMap<Key, program::Location>,
    /// By feedback object; the default one is `NULL`.
    pub feedback: FxHashMap<Key, Feedback>,
    /// A bit for each draw buffer that blends, once the page has switched them separately.
    pub blending: Option<u32>,
    graveyard: graveyard::Graveyard,
    /// What the call in progress allocates, if WebGL accepts it.
    allocation: Option<image::Allocation>,
}

impl Tracker {
    /// Returns whether the call must be checked for errors. That waits for the GPU, so it is asked for rarely.
    pub fn before(&mut self, gl: &Gl, call: &Live) -> bool {
        self.allocation = None;
        match (call.op.effect(), call.op.family()) {
            (_, Op::deleteBuffer) => self.bury(gl, call.key("buffer")),
            (_, Op::bufferData) => return self.may_fail_to_allocate(gl, call),
            (_, Op::enableiOES | Op::disableiOES) if self.blending.is_none() => {
                self.blending = Some(if gl.is_enabled(BLEND) { u32::MAX } else { 0 });
                host::watch_blending();
            }
            (Effect::Upload | Effect::Copy, _) => self.allocation = self.allocation_by(gl, call),
            _ => {}
        }
        self.allocation.is_some()
    }

    /// Not called if a check found that WebGL rejected the call.
    pub fn after(&mut self, gl: &Gl, call: &Live, result: &JsValue, stack: &JsValue) {
        match (call.op.effect(), call.op.family()) {
            (Effect::Uniform, _) => self.set_uniform(gl, call),
            (Effect::Bind, _) => self.bind(gl, call),
            (Effect::Create, _) => self.create(call, result, stack),
            (Effect::Delete, _) => self.delete(gl, call),
            (Effect::Build, _) => self.build(gl, call),
            (_, Op::getUniformLocation | Op::getAttribLocation | Op::getUniformBlockIndex) => {
                self.look_up(call, result)
            }
            (_, Op::bufferData) => self.fill_buffer(gl, call),
            (_, Op::bufferSubData) => self.patch_buffer(gl, call),
            (Effect::Upload | Effect::Copy, _) => self.allocate(gl, call),
            (_, Op::enable | Op::disable | Op::enableiOES | Op::disableiOES) => self.switch_blending(gl, call),
            (_, Op::beginTransformFeedback | Op::endTransformFeedback) => self.switch_feedback(gl, call),
            (_, Op::beginQuery) => gl.restart_query(&call.value("query")),
            (_, Op::getExtension) if result.is_object() && !gl.has_extension(&call.string("name")) => {
                let name = call.string("name");
                gl.add_extension(&name, &host::hook_extension(&name, result));
            }
            _ => {}
        }
    }

    pub fn forget(&mut self, key: Key) {
        self.objects.remove(&key);
        self.buffers.remove(&key);
        self.images.remove(&key);
        self.compiled.remove(&key);
        self.feedback.remove(&key);
        self.forget_locations(key);
        self.programs.remove(&key);
    }

    fn create(&mut self, call: &Live, created: &JsValue, stack: &JsValue) {
        let (Returns::Object(kind), true) = (call.op.function().returns, created.is_object()) else { return };
        let key = host::new_key();
        host::stamp(created, key, true);
        self.created[kind as usize] += 1;
        let id = ObjectId::new(kind, self.created[kind as usize]);
        let (weak, stack) = (host::hold_weakly(created), host::stack_text(stack));
        self.objects.insert(key, Object { id, weak, stack, deleted: false, target: call.uint("type") });
    }

    fn delete(&mut self, gl: &Gl, call: &Live) {
        let key = call.words[0] as Key;
        // Feedback objects cannot be deleted while they are active.
        let Some(object) = self.objects.get_mut(&key).filter(|_| !self.feedback.contains_key(&key)) else { return };
        object.deleted = true;
        match object.id.kind {
            ObjectKind::Query => gl.forget_query(&host::argument(0)),
            ObjectKind::VertexArray => self.release_held_buffers(gl, key),
            ObjectKind::Texture => self.images.get_mut(&key).into_iter().for_each(Images::drop_copies),
            _ => {}
        }
    }

    fn bind(&mut self, gl: &Gl, call: &Live) {
        let Watch::FirstUse(index) = call.op.watch() else { return };
        let Some(object) = self.objects.get_mut(&(call.words[index] as Key)).filter(|object| object.target.is_none())
        else {
            return;
        };
        let target = call.constant("target");
        let bound = match object.id.kind {
            ObjectKind::Buffer => gl.bound_buffer(target),
            ObjectKind::Texture => gl.bound_texture(target),
            ObjectKind::Framebuffer => gl.bound_framebuffer(target),
            ObjectKind::Renderbuffer => gl.parameter(RENDERBUFFER_BINDING),
            ObjectKind::TransformFeedback => gl.parameter(TRANSFORM_FEEDBACK_BINDING),
            _ => gl.bound_vertex_array(),
        };
        if bound == host::argument(index) {
            object.target = Some(target);
            host::settle(&bound);
        }
    }

    fn switch_blending(&mut self, gl: &Gl, call: &Live) {
        let Some(blending) = self.blending.as_mut().filter(|_| call.constant("cap") == BLEND) else { return };
        let buffers = match call.uint("index") {
            None => u32::MAX,
            Some(index) if index < gl.uint(MAX_DRAW_BUFFERS) => 1 << index,
            Some(_) => 0,
        };
        *blending =
            if matches!(call.op, Op::enable | Op::enableiOES) { *blending | buffers } else { *blending & !buffers };
    }

    fn switch_feedback(&mut self, gl: &Gl, call: &Live) {
        let key = host::key_of(&gl.parameter(TRANSFORM_FEEDBACK_BINDING));
        if gl.parameter(TRANSFORM_FEEDBACK_ACTIVE).is_truthy() {
            let program = host::key_of(&gl.parameter(CURRENT_PROGRAM));
            self.feedback.entry(key).or_insert(Feedback { mode: call.constant("mode"), program });
        } else {
            self.feedback.remove(&key);
        }
    }
}
