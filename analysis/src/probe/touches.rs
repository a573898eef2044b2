//! The calls that may have touched a pixel, as far as the state tells.

use std::collections::BTreeSet;

use afterimage_format::{Call, ObjectId, Op, api::Effect, constants::*};

use super::{
    Area, Raster, Targets,
    history::{Kind, Source},
};
use crate::{
    mesh::corners,
    state::{Sampled, State, Step, Surface, Tracker},
    texels::Chosen,
    usage::{Role, accesses},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Touch {
    pub command: usize,
    pub position: usize,
    pub kind: Kind,
    /// Whether it is aimed at the image itself, and not only at the depth or stencil beside it.
    pub is_aimed: bool,
    /// Whether it gives the image new storage, so that nothing came before.
    pub allocates: bool,
    /// For a draw, each is yet to be placed.
    pub sources: Vec<Source>,
}

#[derive(Debug, Default)]
pub struct Touches {
    pub all: Vec<Touch>,
    /// The commands that were aimed at the image and that WebGL rejected.
    pub rejected: Vec<usize>,
}

struct Finder<'a> {
    image: &'a Chosen,
    /// From the bottom left.
    pixel: [u32; 2],
    /// The objects that the GPU has written so far.
    rendered: BTreeSet<ObjectId>,
}

impl Touches {
    /// Among the calls before position `end`, since the image was last allocated or presented.
    pub fn find(tracker: &mut Tracker, image: &Chosen, pixel: [u32; 2], end: usize) -> Self {
        let (capture, rejections) = (tracker.capture().clone(), tracker.rejections().clone());
        let (mut found, mut finder) = (Self::default(), Finder { image, pixel, rendered: BTreeSet::new() });
        tracker.walk(|step| match step.call.op {
            _ if step.position >= end => {}
            Op::present | Op::resize | Op::drawingBufferStorage if image.surface.object.is_none() => {
                found = Self::default()
            }
            op if op.is_pseudo() => {}
            op if !step.took_effect => {
                let is_aimed = op.writes_targets() && Targets::of(step.state).holds(image.surface, image.aspect);
                found.rejected.extend((is_aimed && rejections.contains_key(&step.position)).then_some(step.command));
            }
            op => {
                if let Some(touch) = finder.touch(&step) {
                    found = if touch.allocates { Self::default() } else { std::mem::take(&mut found) };
                    found.all.push(touch);
                }
                if op.writes_targets() || op.name().starts_with("copyTex") {
                    let is_written = |role| matches!(role, Role::DrawnTo | Role::Cleared | Role::CopiedTo);
                    finder.rendered.extend(
                        accesses(&capture, &step).into_iter().filter(|it| is_written(it.1)).filter_map(|it| it.0),
                    );
                }
            }
        });
        found
    }
}

fn bit(aspect: u32) -> u32 {
    match aspect {
        DEPTH => DEPTH_BUFFER_BIT,
        STENCIL => STENCIL_BUFFER_BIT,
        _ => COLOR_BUFFER_BIT,
    }
}

/// The image that a blit or a copy reads, at a place from the bottom left.
fn read_from(state: &State, aspect: u32, [x, y]: [f64; 2]) -> Option<Source> {
    let framebuffer = state.read_framebuffer.value;
    let point = match aspect {
        DEPTH => DEPTH_ATTACHMENT,
        STENCIL => STENCIL_ATTACHMENT,
        _ => state.framebuffers.get(framebuffer)?.read_buffer.value,
    };
    let surface = state.attachments(framebuffer).into_iter().find(|target| target.point == point)?.surface;
    let image = Chosen::of(state, surface, aspect)?;
    let [width, height, _] = image.image.size;
    let is_inside = (0.0..width.into()).contains(&x) && (0.0..height.into()).contains(&y);
    is_inside.then(|| Source { sampler: None, image, pixel: [x as u32, height - 1 - y as u32], is_exact: true })
}

impl Finder<'_> {
    fn touch(&self, step: &Step) -> Option<Touch> {
        let &Step { command, position, call, state, .. } = step;
        let touch = |kind| Touch { command, position, kind, is_aimed: true, allocates: false, sources: Vec::new() };
        if !call.op.writes_targets() {
            return self.transfer(call, state, touch(Kind::Upload));
        }
        let (targets, Chosen { surface, aspect, .. }) = (Targets::of(state), self.image);
        if !targets.holds(*surface, *aspect) || !targets.whole().contains(self.pixel) {
            return None;
        }
        let raster = Raster::of(state);
        if call.op.is_draw() {
            let is_in_view = corners(call.uint("mode")?) < 3 || raster.viewport.contains(self.pixel);
            return (is_in_view && !raster.discards_all)
                .then(|| Touch { sources: self.sampled(state), ..touch(Kind::Draw) });
        }
        let is_blit = call.op == Op::blitFramebuffer;
        let mask = call.uint("mask").unwrap_or_else(|| match call.uint("buffer").unwrap_or_default() {
            DEPTH_STENCIL => DEPTH_BUFFER_BIT | STENCIL_BUFFER_BIT,
            COLOR if call.uint("drawbuffer").map(|it| it as usize) != targets.location_of(*surface) => 0,
            buffer => bit(buffer),
        });
        let beside = [(DEPTH, targets.depth), (STENCIL, targets.stencil)].into_iter().filter(|it| it.1.is_some());
        let reached = beside.map(|it| it.0).chain([*aspect]).rfind(|&aspect| mask & bit(aspect) != 0)?;
        if raster.scissored(Area::pixel(self.pixel)).is_empty() || raster.discards_all && !is_blit {
            return None;
        }
        let is_aimed = reached == *aspect;
        Some(match is_blit {
            true => {
                Touch { is_aimed, sources: vec![read_from(state, reached, self.blitted(call)?)?], ..touch(Kind::Blit) }
            }
            false => Touch { is_aimed, ..touch(Kind::Clear) },
        })
    }

    /// Where a blit takes the pixel's centre from.
    fn blitted(&self, call: Call) -> Option<[f64; 2]> {
        let along = |names: [&str; 4], pixel: u32| {
            let [from, to, start, end] = names.map(|name| call.number(name).unwrap_or_default());
            let share = (f64::from(pixel) + 0.5 - start) / (end - start);
            (0.0..=1.0).contains(&share).then_some(from + share * (to - from))
        };
        let x = along(["srcX0", "srcX1", "dstX0", "dstX1"], self.pixel[0])?;
        Some([x, along(["srcY0", "srcY1", "dstY0", "dstY1"], self.pixel[1])?])
    }

    /// The earlier targets that a draw samples, each at the same share of its width and height.
    fn sampled(&self, state: &State) -> Vec<Source> {
        let sources = state.sampled().into_iter().filter(|it| it.target != TEXTURE_CUBE_MAP).filter_map(|sampled| {
            let (surface, image) =
                state.base_surface(sampled.texture.value.filter(|id| self.rendered.contains(id))?)?;
            let image = Chosen::of(state, surface, image.format()?.aspects()[0])?;
            let share = [0, 1].map(|axis| (self.pixel[axis] as f32 + 0.5) / self.image.image.size[axis] as f32);
            let mut source = Source { sampler: Some(sampled.name), image, pixel: [0; 2], is_exact: false };
            source.place(share, [CLAMP_TO_EDGE; 2]);
            Some(source)
        });
        sources.collect()
    }

    /// An upload, a copy or an allocation.
    fn transfer(&self, call: Call, state: &State, upload: Touch) -> Option<Touch> {
        let Surface { object, target, level, layer } = self.image.surface;
        if call.op.family() == Op::renderbufferStorage {
            return (object.is_some() && state.renderbuffer_binding.value == object)
                .then_some(Touch { allocates: true, ..upload });
        }
        let named = call.uint("target").filter(|_| matches!(call.op.effect(), Effect::Upload | Effect::Copy))?;
        let texture = state.textures.get(object.filter(|_| state.bound_texture(named).value == object)?)?;
        if call.op == Op::generateMipmap {
            return (level > texture.base_level()).then_some(Touch { kind: Kind::Copy, ..upload });
        }
        if call.number("levels").is_some() {
            return Some(Touch { allocates: true, ..upload });
        }
        let (origin, size, place) = (call.origin(), call.size()?, [self.pixel[0], self.pixel[1], layer]);
        let is_inside =
            (0..3).all(|axis| place[axis].checked_sub(origin[axis]).is_some_and(|offset| offset < size[axis]));
        if (named, call.uint("level")) != (target, Some(level)) || !is_inside {
            return None;
        }
        let upload = Touch { allocates: call.number("internalformat").is_some(), ..upload };
        let Some((x, y)) = call.number("x").zip(call.number("y")) else { return Some(upload) };
        let from = [x + f64::from(place[0] - origin[0]), y + f64::from(place[1] - origin[1])];
        Some(Touch { kind: Kind::Copy, sources: read_from(state, COLOR, from).into_iter().collect(), ..upload })
    }
}

impl Source {
    /// Moves it to a lookup that a shader made: two coordinates, the layer, and 2 if they are a texel's number.
    pub fn follow(&mut self, [x, y, z, kind]: [f32; 4], state: &State, sampled: &Sampled) {
        let [width, height, layers] = self.image.image.size.map(|extent| extent as f32);
        let wraps = [TEXTURE_WRAP_S, TEXTURE_WRAP_T].map(|it| state.parameters_for(sampled, it).get(it).value as u32);
        let is_texel = kind == 2.0;
        self.place(if is_texel { [(x + 0.5) / width, (y + 0.5) / height] } else { [x, y] }, wraps);
        let layer = if sampled.target == TEXTURE_3D && !is_texel { z * layers } else { z + 0.5 };
        (self.image.surface.layer, self.is_exact) = (layer.min(layers - 1.0) as u32, true);
    }

    /// Moves it to the texel at a texture coordinate.
    fn place(&mut self, coordinate: [f32; 2], wraps: [u32; 2]) {
        let size = self.image.image.size;
        let [x, y] = [0, 1].map(|axis| {
            let share = match wraps[axis] {
                REPEAT => coordinate[axis].rem_euclid(1.0),
                MIRRORED_REPEAT => 1.0 - (coordinate[axis].rem_euclid(2.0) - 1.0).abs(),
                _ => coordinate[axis],
            };
            ((share * size[axis] as f32) as u32).min(size[axis].saturating_sub(1))
        });
        self.pixel = [x, size[1].saturating_sub(y + 1)];
    }
}
