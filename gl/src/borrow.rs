//! Using someone else's context, and leaving it as it was.

use std::{cell::RefCell, ops::Deref};

use afterimage_format::{
    ObjectKind, Op,
    api::{
        GlEnum,
        state::{INDEXED_SETTERS, SETTERS},
    },
    constants::*,
};
use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;
use web_sys::{WebGlBuffer, WebGlRenderbuffer, WebGlTexture};

use crate::{Fault, Gl, Result, Step, js, state::switch, step};

/// Everything changed through a `Borrow` is changed back, last first, when it drops. Borrows nest.
pub struct Borrow<'a> {
    gl: &'a Gl,
    undo_depth: u32,
    /// State whose old value is already in the undo list, by its setter and selector.
    saved: RefCell<Vec<(Op, u32)>>,
}

impl Gl {
    pub fn borrow(&self) -> Borrow<'_> {
        Borrow { gl: self, undo_depth: self.undo.length(), saved: RefCell::default() }
    }
}

impl Deref for Borrow<'_> {
    type Target = Gl;

    fn deref(&self) -> &Gl {
        self.gl
    }
}

impl Drop for Borrow<'_> {
    fn drop(&mut self) {
        while self.undo.length() > self.undo_depth {
            // One step that fails must not keep the rest from running.
            let _ = self.undo.pop().unchecked_into::<Function>().call0(&JsValue::UNDEFINED);
        }
        if self.saved.borrow().contains(&SHIELDED) {
            self.take_errors();
        }
    }
}

const SHIELDED: (Op, u32) = (Op::getError, 0);

impl Borrow<'_> {
    /// Makes a call when the borrow ends.
    pub fn later(&self, step: &Step) -> Result<()> {
        let function = self.function(step.op)?;
        let bind: Function = js::get(&function, "bind").unchecked_into();
        let args: Array = [JsValue::UNDEFINED].iter().chain(&step.args).collect();
        self.undo.push(&bind.apply(&function, &args)?);
        Ok(())
    }

    /// True the first time that it is asked about this piece of state.
    pub(crate) fn is_first(&self, op: Op, selector: u32) -> bool {
        let mut saved = self.saved.borrow_mut();
        let first = !saved.contains(&(op, selector));
        saved.extend(first.then_some((op, selector)));
        first
    }

    /// Sets the owner's errors aside, and discards ours at the end. It costs two round trips to the GPU process, so work
    /// that cannot fail goes without.
    pub fn shield_errors(&self) {
        if self.is_first(SHIELDED.0, SHIELDED.1) {
            self.keep_errors();
        }
    }

    /// Fails if a call since the last check did. Errors must be shielded.
    pub fn check(&self) -> Result<()> {
        match self.take_errors().first() {
            None => Ok(()),
            Some(&CONTEXT_LOST_WEBGL) => Err("the context was lost".into()),
            Some(&error) => Err(Fault(format!("WebGL answered {}", GlEnum(error)))),
        }
    }

    /// Changes a binding, a capability or a setting of the context.
    pub fn set(&self, step: Step) -> Result<()> {
        let selector = step.args.first().map_or(0, js::uint);
        let key = match step.op {
            Op::enable | Op::disable => (Op::enable, selector),
            Op::bindBuffer | Op::bindTexture | Op::pixelStorei => (step.op, selector),
            op => (op, 0),
        };
        if self.is_first(key.0, key.1) {
            for old in self.old_state(key.0, key.1) {
                self.later(&self.on_first_draw_buffer(old))?;
            }
        }
        self.run(&self.on_first_draw_buffer(step)).map(drop)
    }

    pub(crate) fn old_state(&self, op: Op, selector: u32) -> Vec<Step> {
        let framebuffer =
            |target| step!(bindFramebuffer(self.framebuffer_target(target), self.bound_framebuffer(target)));
        vec![match op {
            Op::enable => switch(selector, self.is_enabled(selector)),
            Op::activeTexture => step!(activeTexture(self.parameter(ACTIVE_TEXTURE))),
            Op::bindBuffer => step!(bindBuffer(selector, self.bound_buffer(selector))),
            Op::bindTexture => step!(bindTexture(selector, self.bound_texture(selector))),
            Op::bindSampler => {
                step!(bindSampler(self.uint(ACTIVE_TEXTURE) - TEXTURE0, self.parameter(SAMPLER_BINDING)))
            }
            Op::bindRenderbuffer => step!(bindRenderbuffer(RENDERBUFFER, self.parameter(RENDERBUFFER_BINDING))),
            Op::bindVertexArray => step!(bindVertexArray(self.bound_vertex_array())),
            Op::bindTransformFeedback => {
                step!(bindTransformFeedback(TRANSFORM_FEEDBACK, self.parameter(TRANSFORM_FEEDBACK_BINDING)))
            }
            Op::useProgram => step!(useProgram(self.parameter(CURRENT_PROGRAM))),
            Op::bindFramebuffer => return vec![framebuffer(DRAW_FRAMEBUFFER), framebuffer(READ_FRAMEBUFFER)],
            _ => {
                let setters = SETTERS
                    .iter()
                    .filter(|setter| setter.op == op && (op != Op::pixelStorei || setter.selector == Some(selector)));
                return setters.map(|setter| self.current_setting(setter)).collect();
            }
        }]
    }

    /// We draw to one buffer only. Where the owner can set the others apart, they must be left alone.
    fn on_first_draw_buffer(&self, step: Step) -> Step {
        if !self.can(Op::enableiOES) {
            return step;
        }
        match (step.op, INDEXED_SETTERS.iter().find(|&&(_, shared)| shared == step.op)) {
            (Op::enable, _) if step.args == [BLEND] => step!(enableiOES(BLEND, 0)),
            (Op::disable, _) if step.args == [BLEND] => step!(disableiOES(BLEND, 0)),
            (_, Some(&(indexed, _))) => Step { op: indexed, args: [vec![0.into()], step.args].concat() },
            _ => step,
        }
    }

    /// Changes a parameter of a texture, which it binds to the active unit.
    pub(crate) fn set_texture_parameter(
        &self,
        target: u32,
        texture: &WebGlTexture,
        pname: u32,
        value: u32,
    ) -> Result<()> {
        self.set(step!(bindTexture(target, texture)))?;
        let old = self.get_tex_parameter(target, pname);
        if old != value {
            self.later(&step!(texParameterf(target, pname, old)))?;
            self.later(&step!(bindTexture(target, texture)))?;
            self.tex_parameteri(target, pname, value as i32);
        }
        Ok(())
    }

    /// Makes pixel transfers tightly packed, unconverted, and to or from our own memory.
    pub fn plain_transfers(&self) -> Result<()> {
        if !self.is_first(Op::pixelStorei, 0) {
            return Ok(());
        }
        for setter in SETTERS.iter().filter(|setter| setter.op == Op::pixelStorei && self.has_setting(setter)) {
            let pname = setter.pnames[0];
            self.set(step!(pixelStorei(pname, u32::from(matches!(pname, PACK_ALIGNMENT | UNPACK_ALIGNMENT)))))?;
        }
        if self.is_webgl2() {
            self.set(step!(bindBuffer(PIXEL_PACK_BUFFER, JsValue::NULL)))?;
            self.set(step!(bindBuffer(PIXEL_UNPACK_BUFFER, JsValue::NULL)))?;
        }
        Ok(())
    }

    /// While transform feedback runs, neither the program nor the feedback object can be changed.
    pub fn pause_feedback(&self) -> Result<()> {
        let flag = |pname| self.parameter(pname).is_truthy();
        if self.is_webgl2()
            && self.is_first(Op::pauseTransformFeedback, 0)
            && flag(TRANSFORM_FEEDBACK_ACTIVE)
            && !flag(TRANSFORM_FEEDBACK_PAUSED)
        {
            self.pause_transform_feedback();
            self.later(&step!(resumeTransformFeedback()))?;
        }
        Ok(())
    }

    /// A new object that is deleted when the borrow ends.
    pub fn scratch<T: JsCast>(&self, kind: ObjectKind) -> Result<T> {
        let (create, delete) = Op::creating(kind).zip(Op::deleting(kind)).ok_or("no function makes such an object")?;
        let object: JsValue = js::object(self.call(create, &Array::new())?).ok_or("the context was lost")?;
        self.later(&Step::new(delete, std::slice::from_ref(&object)))?;
        Ok(object.unchecked_into())
    }

    /// Binds a new, empty framebuffer.
    pub fn scratch_framebuffer(&self, target: u32) -> Result<()> {
        self.set(step!(bindFramebuffer(
            self.framebuffer_target(target),
            self.scratch::<JsValue>(ObjectKind::Framebuffer)?
        )))
    }

    pub(crate) fn scratch_renderbuffer(&self, format: u32, [width, height]: [u32; 2]) -> Result<WebGlRenderbuffer> {
        let renderbuffer = self.scratch(ObjectKind::Renderbuffer)?;
        self.set(step!(bindRenderbuffer(RENDERBUFFER, &renderbuffer)))?;
        self.renderbuffer_storage(RENDERBUFFER, format, width as i32, height as i32);
        Ok(renderbuffer)
    }

    /// Binds a new 2D texture that samples texel by texel.
    pub(crate) fn scratch_texture(&self) -> Result<WebGlTexture> {
        let texture = self.scratch(ObjectKind::Texture)?;
        self.set(step!(bindTexture(TEXTURE_2D, &texture)))?;
        for (pname, value) in TEXEL_BY_TEXEL {
            self.tex_parameteri(TEXTURE_2D, pname, value as i32);
        }
        Ok(texture)
    }

    pub(crate) fn scratch_buffer(&self, target: u32) -> Result<WebGlBuffer> {
        let buffer = self.scratch(ObjectKind::Buffer)?;
        self.set(step!(bindBuffer(target, &buffer)))?;
        Ok(buffer)
    }
}

/// Parameters under which any texture with a first level is complete and unfiltered.
pub(crate) const TEXEL_BY_TEXEL: [(u32, u32); 4] = [
    (TEXTURE_MIN_FILTER, NEAREST),
    (TEXTURE_MAG_FILTER, NEAREST),
    (TEXTURE_WRAP_S, CLAMP_TO_EDGE),
    (TEXTURE_WRAP_T, CLAMP_TO_EDGE),
];
