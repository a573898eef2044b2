//! The earlier calls whose state a call acts on.

use afterimage_format::{
    Call, Capture, Op,
    api::{
        Effect,
        state::{BUFFER_BINDINGS, CAPABILITIES, SETTERS, TEXTURE_PARAMETERS},
    },
    constants::*,
};

use crate::state::{Origin, Parameters, State};

struct Premises<'a> {
    state: &'a State,
    found: Vec<Origin>,
}

pub fn premises(capture: &Capture, state: &State, call: Call) -> Vec<Origin> {
    let mut all = Premises { state, found: Vec::new() };
    let target = call.uint("target").unwrap_or_default();
    match (call.op.effect(), call.op.family()) {
        _ if call.op.is_pseudo() => {}
        (Effect::Draw, _) => all.draw(capture),
        (Effect::Clear, _) | (_, Op::blitFramebuffer | Op::readPixels) => {
            all.framebuffers();
            all.settings(|_| true);
            all.buffer(PIXEL_PACK_BUFFER);
        }
        (Effect::Uniform, _) => all.found.push(state.current_program.origin),
        (_, Op::bindTexture) => all.found.push(state.active_unit.origin),
        (_, Op::bindBuffer) if target != ELEMENT_ARRAY_BUFFER => {}
        (_, Op::bindBuffer | Op::enableVertexAttribArray | Op::disableVertexAttribArray | Op::vertexAttribDivisor) => {
            all.found.push(state.vertex_array_binding.origin);
        }
        (_, Op::vertexAttribPointer | Op::vertexAttribIPointer) => {
            all.found.extend([state.vertex_array_binding.origin, state.bound_buffer(ARRAY_BUFFER).origin]);
        }
        (_, Op::bindBufferBase | Op::bindBufferRange) => all.found.push(state.feedback_binding.origin),
        (_, Op::beginTransformFeedback | Op::resumeTransformFeedback) => all.feedback(),
        (_, Op::pauseTransformFeedback | Op::endTransformFeedback) => all.found.push(state.feedback_binding.origin),
        (_, Op::bufferData | Op::bufferSubData | Op::copyBufferSubData) => {
            all.found.push(state.feedback_binding.origin);
            all.found.extend(state.feedback().into_iter().flat_map(|it| it.buffers.values()).map(|it| it.origin));
            [target].into_iter().chain(call.uint("readTarget")).for_each(|target| all.buffer(target));
        }
        (_, Op::renderbufferStorage) => all.found.push(state.renderbuffer_binding.origin),
        (_, Op::texParameterf | Op::texParameteri) => all.texture(target),
        (_, Op::invalidateFramebuffer | Op::invalidateSubFramebuffer) => all.framebuffers(),
        (Effect::Upload | Effect::Copy, op) => {
            all.texture(target);
            all.settings(|setter| matches!(setter, Op::pixelStorei | Op::hint));
            all.buffer(PIXEL_UNPACK_BUFFER);
            if op == Op::generateMipmap {
                all.parameters(
                    state.bound_texture(target).value.and_then(|id| Some(&state.textures.get(id)?.parameters)),
                );
            } else if op.effect() == Effect::Copy {
                all.framebuffers();
            }
        }
        (_, op) if matches!(op, Op::drawBuffers | Op::readBuffer) || call.number("attachment").is_some() => {
            all.found.extend([state.draw_framebuffer.origin, state.read_framebuffer.origin]);
        }
        _ => {}
    }
    all.found
}

impl Premises<'_> {
    fn buffer(&mut self, target: u32) {
        self.found.push(self.state.bound_buffer(target).origin);
        self.found.extend((target == ELEMENT_ARRAY_BUFFER).then_some(self.state.vertex_array_binding.origin));
    }

    fn texture(&mut self, target: u32) {
        self.found.extend([self.state.active_unit.origin, self.state.bound_texture(target).origin]);
    }

    fn parameters(&mut self, parameters: Option<&Parameters>) {
        let sets = parameters.into_iter().flat_map(|all| TEXTURE_PARAMETERS.iter().map(|it| all.get(it.pname)));
        self.found.extend(sets.map(|set| set.origin));
    }

    /// A capability counts as set by `enable`.
    fn settings(&mut self, is_wanted: impl Fn(Op) -> bool) {
        let settings = &self.state.settings;
        let set = SETTERS.iter().filter(|setter| is_wanted(setter.op)).flat_map(|setter| setter.pnames).copied();
        let switched = CAPABILITIES.iter().filter(|_| is_wanted(Op::enable)).map(|&(pname, _)| pname);
        // The last draw buffer has no value of its own, and so stands for the call that set them all.
        let names = set.chain(switched).map(|pname| (pname, u32::MAX)).chain(settings.indexed_names());
        self.found.extend(names.filter_map(|(pname, index)| Some(settings.for_draw_buffer(pname, index)?.origin)));
    }

    fn framebuffers(&mut self) {
        for binding in [self.state.draw_framebuffer, self.state.read_framebuffer] {
            self.found.push(binding.origin);
            if let Some(framebuffer) = self.state.framebuffers.get(binding.value) {
                self.found.extend([framebuffer.draw_buffers.origin, framebuffer.read_buffer.origin]);
                self.found.extend(framebuffer.attachments.values().map(|attachment| attachment.origin));
            }
        }
    }

    fn feedback(&mut self) {
        self.found.extend([self.state.current_program.origin, self.state.feedback_binding.origin]);
        if let Some(feedback) = self.state.feedback() {
            self.found.extend([feedback.active.origin, feedback.paused.origin]);
            self.found.extend(feedback.buffers.values().map(|range| range.origin));
            // A buffer that records may be bound nowhere else, so the calls that unbound it count too.
            if feedback.active.value {
                self.found.extend(BUFFER_BINDINGS.iter().map(|it| self.state.bound_buffer(it.target).origin));
                self.found.extend(self.state.uniform_buffers.values().map(|range| range.origin));
            }
        }
    }

    fn draw(&mut self, capture: &Capture) {
        let state = self.state;
        self.framebuffers();
        self.feedback();
        self.settings(|setter| !matches!(setter, Op::pixelStorei | Op::clearColor | Op::clearDepth | Op::clearStencil));
        self.buffer(ELEMENT_ARRAY_BUFFER);
        for attribute in state.vertex_array().into_iter().flat_map(|array| array.attributes.values()) {
            self.found.extend([attribute.enabled.origin, attribute.divisor.origin]);
            self.found.extend(attribute.enabled.value.then_some(attribute.pointer.origin));
        }
        let constants = state.vertex_inputs(capture).into_iter().filter(|input| !input.attribute.enabled.value);
        self.found.extend(constants.map(|input| input.constant.origin));
        for (index, slot) in state.program().map_or(&[][..], |program| program.uniforms()).iter().enumerate() {
            self.found
                .extend((0..slot.elements).filter_map(|element| Some(state.program()?.uniform(index, element).origin)));
        }
        self.found.extend(state.bound_blocks(capture).iter().flat_map(|it| [it.binding.origin, it.range.origin]));
        for sampled in state.sampled() {
            self.found.extend([sampled.texture.origin, sampled.sampler.origin]);
            self.parameters(sampled.texture.value.and_then(|id| Some(&state.textures.get(id)?.parameters)));
            self.parameters(sampled.sampler.value.and_then(|id| state.samplers.get(id)));
        }
    }
}
