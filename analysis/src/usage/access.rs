//! What one call reads and writes.

use afterimage_format::{
    Capture, ObjectId, Op,
    api::{Effect, constants::*},
    call::Outcome,
};
use serde::{Deserialize, Serialize};

use crate::state::{State, Step, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    Sampled,
    Vertices,
    Indices,
    Uniforms,
    Tested,
    CopiedFrom,
    ReadBack,
    DrawnTo,
    Cleared,
    Uploaded,
    CopiedTo,
    Recorded,
    Discarded,
    Created,
    Built,
    InUse,
    Deleted,
}

impl Role {
    pub fn reads(self) -> bool {
        self <= Self::ReadBack
    }

    pub fn writes(self) -> bool {
        (Self::DrawnTo..=Self::Discarded).contains(&self)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Sampled => "sampled",
            Self::Vertices => "read as vertices",
            Self::Indices => "read as indices",
            Self::Uniforms => "read as uniforms",
            Self::Tested => "tested against",
            Self::CopiedFrom => "copied from",
            Self::ReadBack => "read back",
            Self::DrawnTo => "drawn to",
            Self::Cleared => "cleared",
            Self::Uploaded => "uploaded or allocated",
            Self::CopiedTo => "copied to",
            Self::Recorded => "written by feedback",
            Self::Discarded => "invalidated",
            Self::Created => "created",
            Self::Built => "built",
            Self::InUse => "in use",
            Self::Deleted => "deleted",
        }
    }
}

/// An object, or `None` for the canvas, and what a call does with it.
pub type Access = (Option<ObjectId>, Role);

struct Accesses<'a> {
    state: &'a State,
    found: Vec<Access>,
}

/// Each access once. Binding an object, or setting its parameters, is none.
pub fn accesses(capture: &Capture, step: &Step) -> Vec<Access> {
    let (call, state) = (step.call, step.state);
    let mut all = Accesses { state, found: Vec::new() };
    let target = || call.uint("target").unwrap_or_default();
    match (call.op.effect(), call.op.family()) {
        _ if !step.took_effect || call.op.is_pseudo() => {}
        (Effect::Draw, _) => all.draw(capture, call.number("type").is_some()),
        (Effect::Clear, _) => all.clear(step),
        (Effect::Create, _) if let Some(&Outcome::Object(id)) = capture.calls.result(step.position) => {
            all.add([id], Role::Created);
        }
        (Effect::Delete, _) => all.add(call.objects(), Role::Deleted),
        (Effect::Build, _) => all.add(call.objects(), Role::Built),
        (Effect::Sync, _) => all.add(call.objects(), Role::InUse),
        (_, Op::bufferData | Op::bufferSubData) => all.buffer(target(), Role::Uploaded),
        (_, Op::getBufferSubData) => all.buffer(target(), Role::ReadBack),
        (_, Op::copyBufferSubData) => {
            all.buffer(call.uint("readTarget").unwrap_or_default(), Role::CopiedFrom);
            all.buffer(target(), Role::CopiedTo);
        }
        (_, Op::readPixels) => {
            all.read_framebuffer(COLOR_BUFFER_BIT, Role::ReadBack);
            all.buffer(PIXEL_PACK_BUFFER, Role::CopiedTo);
        }
        (_, Op::blitFramebuffer) => {
            let mask = call.uint("mask").unwrap_or_default();
            all.read_framebuffer(mask, Role::CopiedFrom);
            all.draw_framebuffer(Role::CopiedTo, |target| mask & bits(target) != 0);
        }
        (_, Op::invalidateFramebuffer | Op::invalidateSubFramebuffer) => {
            let points = call.list("attachments").unwrap_or_default();
            let is_named = |it: &Target| {
                let combined = if it.aspect() == COLOR { it.point } else { DEPTH_STENCIL_ATTACHMENT };
                [it.point, it.aspect(), combined].iter().any(|&name| points.contains(&name.into()))
            };
            all.surfaces(state.attachments(state.bound_framebuffer(target()).value), Role::Discarded, is_named);
        }
        (_, Op::renderbufferStorage) => all.add(state.renderbuffer_binding.value, Role::Uploaded),
        (_, Op::generateMipmap) => {
            [Role::CopiedFrom, Role::CopiedTo]
                .into_iter()
                .for_each(|it| all.add(state.bound_texture(target()).value, it));
        }
        (Effect::Copy, _) => {
            all.read_framebuffer(COLOR_BUFFER_BIT, Role::CopiedFrom);
            all.add(state.bound_texture(target()).value, Role::CopiedTo);
        }
        (Effect::Upload, _) => {
            all.add(call.number("offset").and(state.bound_buffer(PIXEL_UNPACK_BUFFER).value), Role::CopiedFrom);
            all.add(state.bound_texture(target()).value, Role::Uploaded);
        }
        _ => {}
    }
    all.found
}

/// The bits of a clear's or a blit's mask that reach a target.
pub fn bits(target: &Target) -> u32 {
    match target.point {
        DEPTH_STENCIL_ATTACHMENT => DEPTH_BUFFER_BIT | STENCIL_BUFFER_BIT,
        DEPTH_ATTACHMENT => DEPTH_BUFFER_BIT,
        STENCIL_ATTACHMENT => STENCIL_BUFFER_BIT,
        _ => COLOR_BUFFER_BIT,
    }
}

impl Accesses<'_> {
    fn push(&mut self, access: Access) {
        if !self.found.contains(&access) {
            self.found.push(access);
        }
    }

    fn add(&mut self, objects: impl IntoIterator<Item = ObjectId>, role: Role) {
        objects.into_iter().for_each(|object| self.push((Some(object), role)));
    }

    fn buffer(&mut self, target: u32, role: Role) {
        self.add(self.state.bound_buffer(target).value, role);
    }

    fn surfaces(&mut self, targets: Vec<Target>, role: Role, is_reached: impl Fn(&Target) -> bool) {
        targets.into_iter().filter(is_reached).for_each(|target| self.push((target.surface.object, role)));
    }

    fn draw_framebuffer(&mut self, role: Role, is_reached: impl Fn(&Target) -> bool) {
        self.add(self.state.draw_framebuffer.value, Role::InUse);
        self.surfaces(self.state.draw_targets(), role, is_reached);
    }

    fn read_framebuffer(&mut self, mask: u32, role: Role) {
        let framebuffer = self.state.read_framebuffer.value;
        let colour = self.state.framebuffers.get(framebuffer).map(|known| known.read_buffer.value);
        let is_read = |it: &Target| mask & bits(it) != 0 && (it.aspect() != COLOR || Some(it.point) == colour);
        self.add(framebuffer, Role::InUse);
        self.surfaces(self.state.attachments(framebuffer), role, is_read);
    }

    fn clear(&mut self, Step { call, state, .. }: &Step) {
        let mask = call.uint("mask").unwrap_or_else(|| match call.uint("buffer").unwrap_or_default() {
            DEPTH => DEPTH_BUFFER_BIT,
            STENCIL => STENCIL_BUFFER_BIT,
            DEPTH_STENCIL => DEPTH_BUFFER_BIT | STENCIL_BUFFER_BIT,
            _ => COLOR_BUFFER_BIT,
        });
        let drawn = state.framebuffers.get(state.draw_framebuffer.value).map(|known| &known.draw_buffers.value);
        let only = call.uint("drawbuffer").map(|index| drawn.and_then(|drawn| drawn.get(index as usize)));
        let is_picked = |it: &Target| it.aspect() != COLOR || only.is_none_or(|only| only == Some(&it.point));
        self.draw_framebuffer(Role::Cleared, |target| mask & bits(target) != 0 && is_picked(target));
    }

    fn draw(&mut self, capture: &Capture, is_indexed: bool) {
        let (state, settings) = (self.state, &self.state.settings);
        let attributes = state.vertex_inputs(capture).into_iter().map(|input| input.attribute);
        self.add(attributes.filter(|it| it.enabled.value).filter_map(|it| it.pointer.value.buffer), Role::Vertices);
        self.add(state.bound_buffer(ELEMENT_ARRAY_BUFFER).value.filter(|_| is_indexed), Role::Indices);
        self.add(state.bound_blocks(capture).iter().filter_map(|block| block.range.value.buffer), Role::Uniforms);
        self.add(state.feedback_ranges().iter().filter_map(|range| range.buffer), Role::Recorded);
        for sampled in state.sampled() {
            self.add(sampled.texture.value, Role::Sampled);
            self.add(sampled.sampler.value, Role::InUse);
        }
        let feedback = state.feedback_binding.value.filter(|_| state.feedback().is_some_and(|it| it.active.value));
        self.add(
            [state.current_program.value, state.vertex_array_binding.value, feedback].into_iter().flatten(),
            Role::InUse,
        );
        if settings.is_enabled(RASTERIZER_DISCARD) {
            return;
        }
        let is_unmasked = |pname| settings.get(pname).is_none_or(|mask| mask.value.iter().any(|&it| it != 0.0));
        let bit_if = |holds: bool, bit: u32| if holds { bit } else { 0 };
        let (depth, stencil) = (settings.is_enabled(DEPTH_TEST), settings.is_enabled(STENCIL_TEST));
        let tested = bit_if(depth, DEPTH_BUFFER_BIT) | bit_if(stencil, STENCIL_BUFFER_BIT);
        let written =
            bit_if(is_unmasked(COLOR_WRITEMASK) || settings.indexed_names().next().is_some(), COLOR_BUFFER_BIT)
                | bit_if(depth && is_unmasked(DEPTH_WRITEMASK), DEPTH_BUFFER_BIT)
                | bit_if(
                    stencil && (is_unmasked(STENCIL_WRITEMASK) || is_unmasked(STENCIL_BACK_WRITEMASK)),
                    STENCIL_BUFFER_BIT,
                );
        self.add(state.draw_framebuffer.value, Role::InUse);
        for target in state.draw_targets().iter().filter(|target| (written | tested) & bits(target) != 0) {
            self.push((target.surface.object, if written & bits(target) != 0 { Role::DrawnTo } else { Role::Tested }));
        }
    }
}
