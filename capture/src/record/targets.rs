//! Saves a framebuffer's images before a call draws to them or reads them.

use afterimage_format::{Op, api::Effect, constants::*};
use afterimage_gl::{Gl, Result, Surface, js};
use wasm_bindgen::{JsCast, JsValue};

use super::{
    Recording,
    contents::{Content, DRAWING_BUFFER, Part},
};
use crate::{
    context::Context,
    host,
    live::{Key, Live},
};

/// What a framebuffer binding leads to.
pub struct Bound {
    /// Null for the drawing buffer.
    framebuffer: JsValue,
    binding: u32,
    unsaved: Vec<Target>,
}

#[derive(Clone, Copy)]
struct Target {
    key: Key,
    part: Part,
    /// An attachment point, or `BACK`.
    point: u32,
}

impl Recording {
    pub(super) fn protect_targets(&mut self, cx: &Context, call: &Live) -> Result<()> {
        let gl = &cx.gl;
        match (call.op.effect(), call.op.family()) {
            (Effect::Draw, _) => self.before_writing(cx, |target| match target.part.aspect {
                DEPTH => gl.is_enabled(DEPTH_TEST).then_some(false),
                STENCIL => gl.is_enabled(STENCIL_TEST).then_some(false),
                _ => Some(false),
            }),
            (Effect::Clear, _) => self.before_writing(cx, |target| clear_covers(gl, call, target)),
            (_, Op::blitFramebuffer) => {
                let mask = call.constant("mask");
                self.before_using(cx, READ_FRAMEBUFFER, mask)?;
                self.before_writing(cx, |target| {
                    (mask & mask_of(target.part.aspect) != 0).then(|| blit_covers(cx, call, target))
                })
            }
            (_, Op::readPixels | Op::copyTexImage2D | Op::copyTexSubImage2D | Op::copyTexSubImage3D) => {
                self.before_using(cx, READ_FRAMEBUFFER, COLOR_BUFFER_BIT)
            }
            (_, Op::invalidateFramebuffer | Op::invalidateSubFramebuffer) => {
                let target =
                    if call.constant("target") == READ_FRAMEBUFFER { READ_FRAMEBUFFER } else { DRAW_FRAMEBUFFER };
                let named = call
                    .list("attachments")
                    .unwrap_or_default()
                    .iter()
                    .fold(0, |mask, &point| mask | mask_of(point as u32));
                self.before_using(cx, target, named)
            }
            (Effect::Delete, _)
            | (_, Op::bindFramebuffer | Op::framebufferRenderbuffer | Op::framebufferTexture2D)
            | (_, Op::framebufferTextureLayer | Op::framebufferTextureMultiviewOVR) => {
                self.targets = None;
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// `covers` says whether the call replaces all of a target, or `None` if it leaves the target alone.
    fn before_writing(&mut self, cx: &Context, covers: impl Fn(Target) -> Option<bool>) -> Result<()> {
        let is_canvas = match &self.targets {
            Some(bound) => bound.framebuffer.is_null(),
            None => cx.gl.bound_framebuffer(DRAW_FRAMEBUFFER).is_null(),
        };
        if is_canvas {
            self.before_drawing_to_canvas(cx)?;
        }
        let bound = self.targets.take().unwrap_or_else(|| self.find_targets(&cx.gl, DRAW_FRAMEBUFFER));
        let mut saved_any = false;
        for &target in &bound.unsaved {
            if covers(target).is_some_and(|covers| !self.will_overwrite(target.key, target.part, covers)) {
                self.save_target(cx, &bound, target)?;
                saved_any = true;
            }
        }
        self.targets = (!saved_any).then_some(bound);
        Ok(())
    }

    /// Saves the aspects in `mask` of a framebuffer that is about to be read or invalidated.
    fn before_using(&mut self, cx: &Context, binding: u32, mask: u32) -> Result<()> {
        if cx.gl.bound_framebuffer(binding).is_null() {
            self.observe_canvas(cx)?;
        }
        let bound = self.find_targets(&cx.gl, binding);
        let mut used = bound.unsaved.iter().filter(|target| mask & mask_of(target.part.aspect) != 0);
        used.try_for_each(|&target| self.save_target(cx, &bound, target))
    }

    fn save_target(&mut self, cx: &Context, bound: &Bound, Target { key, part, point }: Target) -> Result<()> {
        // The call will fail, and the image may be readable by the time one works.
        if !cx.gl.is_complete(bound.binding) {
            return Ok(());
        }
        let through = Surface::Attached { framebuffer: bound.framebuffer.clone().unchecked_into(), point };
        self.save_image(cx, key, part, Some(through))
    }

    fn find_targets(&self, gl: &Gl, binding: u32) -> Bound {
        let framebuffer = gl.bound_framebuffer(binding);
        if framebuffer.is_null() {
            let parts = self.unsaved_parts(DRAWING_BUFFER).into_iter();
            return Bound {
                framebuffer,
                binding,
                unsaved: parts.map(|part| Target { key: DRAWING_BUFFER, part, point: BACK }).collect(),
            };
        }
        let mut unsaved = Vec::new();
        for attached in gl.attachments(binding) {
            let (key, point) = (host::key_of(&attached.object), attached.point);
            let mut parts = self.unsaved_parts(key);
            parts.retain(|part| mask_of(point) & mask_of(part.aspect) != 0);
            // Asking which image is attached waits for the GPU.
            if attached.is_texture && !parts.is_empty() {
                let Some(image) = gl.attached_image(binding, point) else { continue };
                let layers = image.layer..image.layer + image.views.max(1);
                parts.retain(|part| {
                    part.image.1 == image.level
                        && [0, part.image.0].contains(&image.face)
                        && layers.contains(&part.layer)
                });
            }
            unsaved.extend(parts.into_iter().map(|part| Target { key, part, point }));
        }
        Bound { framebuffer, binding, unsaved }
    }
}

/// The mask bits of an aspect or an attachment point.
fn mask_of(point: u32) -> u32 {
    match point {
        DEPTH | DEPTH_ATTACHMENT => DEPTH_BUFFER_BIT,
        STENCIL | STENCIL_ATTACHMENT => STENCIL_BUFFER_BIT,
        DEPTH_STENCIL | DEPTH_STENCIL_ATTACHMENT => DEPTH_BUFFER_BIT | STENCIL_BUFFER_BIT,
        _ => COLOR_BUFFER_BIT,
    }
}

/// Whether a rectangle, given by two corners, holds all of a part.
fn holds([left, bottom, right, top]: [f64; 4], part: Part) -> bool {
    matches!(part.content, Content::Texels { size: [width, height], .. } if left <= 0.0 && bottom <= 0.0 && right >= width.into() && top >= height.into())
}

/// Whether fragments reach every pixel of the target, and its draw buffer is on.
fn reaches_all(gl: &Gl, target: Target) -> bool {
    let scissor_holds = || match js::spread(gl.parameter(SCISSOR_BOX)).iter().map(js::number).collect::<Vec<_>>()[..] {
        [x, y, width, height] => holds([x, y, x + width, y + height], target.part),
        _ => false,
    };
    (!gl.is_enabled(SCISSOR_TEST) || scissor_holds())
        && !(gl.is_webgl2() && gl.is_enabled(RASTERIZER_DISCARD))
        && (target.part.aspect != COLOR || gl.current_draw_buffers().contains(&target.point))
}

fn clear_covers(gl: &Gl, call: &Live, target: Target) -> Option<bool> {
    let draw_buffer = if target.point == BACK { 0 } else { target.point.wrapping_sub(COLOR_ATTACHMENT0) };
    let mask = match call.uint("buffer") {
        Some(COLOR) if call.uint("drawbuffer") != Some(draw_buffer) => 0,
        Some(buffer) => mask_of(buffer),
        None => call.constant("mask"),
    };
    let writes_all = || match target.part.aspect {
        DEPTH => gl.parameter(DEPTH_WRITEMASK).is_truthy(),
        STENCIL => js::number(&gl.parameter(STENCIL_WRITEMASK)) as i64 & 0xff == 0xff,
        _ => {
            (draw_buffer == 0 || !gl.can(Op::colorMaskiOES))
                && js::spread(gl.parameter(COLOR_WRITEMASK)).iter().all(JsValue::is_truthy)
        }
    };
    (mask & mask_of(target.part.aspect) != 0).then(|| writes_all() && reaches_all(gl, target))
}

/// Recognises a resolve: the same rectangle from a renderbuffer of the same size.
fn blit_covers(cx: &Context, call: &Live, target: Target) -> bool {
    let gl = &cx.gl;
    let (&[source, destination, ..], Content::Texels { size: [width, height], .. }) =
        (call.words.as_chunks::<4>().0, target.part.content)
    else {
        return false;
    };
    if source != destination || !holds(destination, target.part) || gl.bound_framebuffer(READ_FRAMEBUFFER).is_null() {
        return false;
    }
    let point = if target.part.aspect == COLOR { gl.uint(READ_BUFFER) } else { target.point };
    let attached = gl.attachments(READ_FRAMEBUFFER).into_iter().find(|attached| attached.point == point);
    let images = attached.and_then(|attached| cx.tracker.images.get(&host::key_of(&attached.object)));
    let size = images.and_then(|images| images.definitions.get(&(RENDERBUFFER, 0))).map(|definition| definition.size);
    size == Some([width, height, 1]) && reaches_all(gl, target)
}
