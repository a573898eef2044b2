//! What each call does to the state.

use std::rc::Rc;

use afterimage_format::{
    Call, Capture, ObjectId, ObjectKind, Op,
    api::{Effect, constants::*},
    call::Outcome,
};

use super::{BufferRange, Origin, State};

const FLOAT_TARGETS: [&str; 2] = ["WEBGL_color_buffer_float", "EXT_color_buffer_half_float"];

impl State {
    /// Returns whether the call is redundant: it only sets state, and to what that already was.
    pub(crate) fn apply(&mut self, capture: &Capture, call: Call, result: Option<&Outcome>, origin: Origin) -> bool {
        let changed = match call.op.effect() {
            Effect::Query | Effect::Marker | Effect::Create | Effect::Clear => None,
            Effect::Uniform => self.set_uniform(call, origin),
            Effect::Bind => self.bind(call, origin),
            Effect::State => self.set(call, result, origin),
            _ => self.perform(capture, call, result, origin).and(None),
        };
        changed == Some(false)
    }

    fn bind(&mut self, call: Call, origin: Origin) -> Option<bool> {
        let object = || call.objects().next();
        Some(match call.op.family() {
            Op::bindBuffer => self.bind_buffer(call.uint("target")?, object(), origin),
            Op::bindBufferBase | Op::bindBufferRange => self.bind_buffer_range(call, origin)?,
            Op::bindTexture => self.bind_texture(call, origin)?,
            Op::bindSampler => self.sampler_bindings.bind(call.uint("unit")?, object(), origin),
            Op::bindRenderbuffer => self.renderbuffer_binding.assign(object(), origin),
            Op::bindFramebuffer => self.bind_framebuffer(call, origin)?,
            Op::bindVertexArray => self.vertex_array_binding.assign(object(), origin),
            Op::bindTransformFeedback => self.feedback_binding.assign(object(), origin),
            Op::useProgram => self.current_program.assign(object(), origin),
            _ => self.attach(call, origin)?,
        })
    }

    fn set(&mut self, call: Call, result: Option<&Outcome>, origin: Origin) -> Option<bool> {
        Some(match call.op.family() {
            Op::getExtension => return self.enable_extension(call.text("name")?, result),
            Op::activeTexture => self.active_unit.assign(call.uint("unit")?.checked_sub(TEXTURE0)?, origin),
            Op::texParameterf | Op::texParameteri | Op::samplerParameterf | Op::samplerParameteri => {
                self.set_texture_parameter(call, origin)?
            }
            Op::enableVertexAttribArray => self.edit_attribute(call)?.enabled.assign(true, origin),
            Op::disableVertexAttribArray => self.edit_attribute(call)?.enabled.assign(false, origin),
            Op::vertexAttribDivisor => self.edit_attribute(call)?.divisor.assign(call.uint("divisor")?, origin),
            Op::vertexAttribPointer | Op::vertexAttribIPointer => self.set_pointer(call, origin)?,
            Op::drawBuffers => self.set_draw_buffers(call, origin)?,
            Op::readBuffer => {
                self.framebuffers.edit(self.read_framebuffer.value).read_buffer.assign(call.uint("src")?, origin)
            }
            Op::uniformBlockBinding => self.bind_block(call, origin)?,
            Op::beginTransformFeedback | Op::resumeTransformFeedback => self.set_feedback(true, false, origin),
            Op::pauseTransformFeedback => self.set_feedback(true, true, origin),
            Op::endTransformFeedback => self.set_feedback(false, false, origin),
            op => {
                self.settings.float_targets = self.has_any_extension(&FLOAT_TARGETS);
                self.settings.apply(op, call.words, origin).or_else(|| self.set_constant(call, origin))?
            }
        })
    }

    fn perform(&mut self, capture: &Capture, call: Call, result: Option<&Outcome>, origin: Origin) -> Option<()> {
        match call.op.family() {
            _ if call.op.is_draw() => {
                self.feedback_ranges().into_iter().for_each(|range| self.gpu_writes(range, origin));
            }
            _ if call.op.effect() == Effect::Delete => self.delete(call.objects().next()?, origin),
            Op::bufferData | Op::bufferSubData => self.write_buffer(capture, call, origin)?,
            Op::copyBufferSubData => self.copy_buffer(call, origin)?,
            Op::readPixels => {
                let (buffer, offset) = (self.bound_buffer(PIXEL_PACK_BUFFER).value, call.number("offset")? as u64);
                self.gpu_writes(BufferRange { buffer, offset, size: 0 }, origin);
            }
            Op::texImage2D | Op::texImage3D | Op::compressedTexImage2D | Op::compressedTexImage3D => {
                self.define_texture(call, origin)?;
            }
            Op::copyTexImage2D | Op::texStorage2D | Op::texStorage3D | Op::generateMipmap => {
                self.define_texture(call, origin)?;
            }
            Op::renderbufferStorage => self.define_renderbuffer(call, origin)?,
            Op::shaderSource | Op::compileShader => self.build_shader(call, origin)?,
            Op::linkProgram => self.link(capture, call.object(ObjectKind::Program)?, result, origin),
            Op::beginQuery | Op::endQuery => {
                self.query_bindings.bind(call.uint("target")?, call.object(ObjectKind::Query), origin);
            }
            Op::resize | Op::drawingBufferStorage => {
                let context = Rc::make_mut(&mut self.context);
                [context.width, context.height, _] = call.size()?;
            }
            _ => {}
        }
        Some(())
    }

    fn enable_extension(&mut self, name: &str, result: Option<&Outcome>) -> Option<bool> {
        let is_known = self.context.extensions.iter().any(|enabled| enabled.eq_ignore_ascii_case(name));
        if !is_known && result != Some(&Outcome::Value(serde_json::Value::Null)) {
            Rc::make_mut(&mut self.context).extensions.push(name.into());
        }
        None
    }

    fn set_feedback(&mut self, active: bool, paused: bool, origin: Origin) -> bool {
        let feedback = self.feedbacks.edit(self.feedback_binding.value);
        let started_or_ended = feedback.active.value != active && feedback.active.assign(active, origin);
        feedback.paused.assign(paused, origin) || started_or_ended
    }

    /// A program stays in use, and containers that are not bound keep what is attached to them.
    fn delete(&mut self, object: ObjectId, origin: Origin) {
        match object.kind {
            ObjectKind::Buffer => self.release_buffer(object, origin),
            ObjectKind::Texture | ObjectKind::Renderbuffer => {
                self.texture_bindings.release(object, origin);
                self.renderbuffer_binding.release(object, origin);
                self.detach(object, origin);
            }
            ObjectKind::Framebuffer => {
                self.draw_framebuffer.release(object, origin);
                self.read_framebuffer.release(object, origin);
            }
            ObjectKind::VertexArray => self.vertex_array_binding.release(object, origin),
            ObjectKind::Sampler => self.sampler_bindings.release(object, origin),
            ObjectKind::Query => self.query_bindings.release(object, origin),
            ObjectKind::TransformFeedback => self.feedback_binding.release(object, origin),
            ObjectKind::Shader | ObjectKind::Program | ObjectKind::Sync => {}
        }
    }
}
