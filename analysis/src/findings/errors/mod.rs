//! `gl-error`: the condition that a rejected call broke.
//!
//! This is no validator. WebGL has already refused the call, and these functions only look for the reason.

mod arguments;
mod buffers;
mod draws;

mod targets;
mod textures;
mod uniforms;

use std::collections::HashMap;

use afterimage_format::{
    Capture, ObjectId, Op,
    api::{Effect, GlEnum, Group, constants::*},
};

use super::{
    At, Drawing, Rule, Severity, attributes,
    bytes::Bytes,
    collector::{Collector, Detail},
    framebuffers,
    shaders::Shaders,
};
use crate::{state::Origin, text::Line};

/// The condition that was broken, as a clause.
type Why = Option<Detail>;

fn because(clause: impl Into<String>, fix: impl Into<String>, cause: Origin) -> Why {
    Some(Detail::new(clause, fix).caused_by(cause))
}

/// For a call whose own arguments are to blame.
fn wrong(clause: impl Into<String>, fix: impl Into<String>) -> Why {
    Some(Detail::new(clause, fix))
}

impl At<'_> {
    fn limit(&self, pname: u32) -> Option<u64> {
        self.state.context.limits.get(&GlEnum(pname)).copied()
    }

    /// The buffer, texture or renderbuffer that the call's `target` holds.
    fn bound_object(&self) -> Option<ObjectId> {
        let target = self.call.uint("target")?;
        let renderbuffer = self.state.renderbuffer_binding.value.filter(|_| target == RENDERBUFFER);
        self.state.bound_buffer(target).value.or(self.state.bound_texture(target).value).or(renderbuffer)
    }
}

pub struct Errors {
    deleted: HashMap<ObjectId, Origin>,
}

impl Errors {
    pub fn new(capture: &Capture) -> Self {
        let setup = (0..capture.setup.len()).filter_map(|position| capture.setup.get(position, &capture.operands));
        let deleted = setup.filter(|call| call.op.effect() == Effect::Delete).flat_map(|call| call.objects());
        Self { deleted: deleted.map(|id| (id, Origin::Setup)).collect() }
    }

    /// Takes each call that took effect.
    pub fn see(&mut self, at @ At { call, command, .. }: &At, out: &mut Collector) {
        // The replay leaves queries out, and this is the one mistake in them that needs no replay.
        if let (Op::getParameter, Some(0)) = (call.op, call.uint("pname")) {
            out.add(at.fault(Rule::GlError, Severity::Warning), || {
                let message = "getParameter raised INVALID_ENUM: pname is 0, which is what a constant that is undefined turns into.";
                Detail::new(message, "Check the constant's spelling. An extension's constants are on the extension's object.")
            });
        }
        if call.op.effect() == Effect::Delete {
            self.deleted.extend(call.objects().map(|id| (id, Origin::Command(*command as u32))));
        }
    }

    /// Reports under a more specific rule where one explains the error.
    pub fn report(&self, at: &At, error: u32, bytes: &mut Bytes, shaders: &Shaders, out: &mut Collector) {
        if error == INVALID_FRAMEBUFFER_OPERATION {
            return framebuffers::report_incomplete(at, out);
        }
        if error == INVALID_OPERATION && framebuffers::report_loop(at, out) {
            return;
        }
        let (op, drawing) = (at.call.op, Drawing::of(*at));
        let why = self.unusable_object(at).or_else(|| arguments::explain(at, error)).or_else(|| match &drawing {
            Some(drawing) => draws::explain(drawing, shaders),
            None if op.effect() == Effect::Uniform => uniforms::explain(at),
            None => textures::explain(at).or_else(|| buffers::explain(at)).or_else(|| targets::explain(at)),
        });
        // Some browsers refuse a draw that reads past a buffer.
        if why.is_none() && drawing.is_some_and(|drawing| attributes::check_range(&drawing, bytes, out)) {
            return;
        }
        let why = why.unwrap_or_else(|| arguments::in_general(at, error));
        let program = at.state.current_program.value.filter(|_| op.is_draw());
        let indices = at.state.bound_buffer(ELEMENT_ARRAY_BUFFER).value.filter(|_| op.is_draw());
        let fault = at.fault(Rule::GlError, Severity::Error).about(at.bound_object().or(indices));
        out.add(fault.grouped_by((op, error, &why.fix, program, at.call.location())), || {
            let error = Group::Error.name(error).unwrap_or("an error".into());
            why.within(|clause| format!("{} raised {error} and did nothing: {clause}.", op.name()))
        });
    }

    fn unusable_object(&self, at: &At) -> Why {
        at.call.objects().find_map(|id| match self.deleted.get(&id) {
            _ if id.is_foreign() => wrong(
                format!("its {} belongs to another context, or to this one before it was lost", id.kind.name()),
                "Create objects with the context that uses them, and again after webglcontextrestored.",
            ),
            // Shaders and programs outlive their deletion for as long as they are attached or in use.
            Some(_) if at.call.op.effect() == Effect::Build => None,
            Some(&origin) => {
                let when = if let Origin::Command(command) = origin {
                    format!("by #{command}")
                } else {
                    "before the capture".into()
                };
                because(
                    format!("{id} was deleted {when}"),
                    "Delete it only after its last use, or create a new one.",
                    origin,
                )
            }
            None => None,
        })
    }
}

fn spelt(at: &At) -> String {
    super::wording::quoted(&Line::call(at.call).to_string())
}
