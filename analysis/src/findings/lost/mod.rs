//! The `all-…` rules and `color-masked`: how much it matters that a draw has no effect.
//!
//! Healthy frames lose draws all the time. So a loss is a hint unless the state shows a mistake, or the frame is so small
//! that chance is a poor explanation.

mod fragments;
mod primitives;

use std::collections::{HashMap, HashSet};

use afterimage_format::{
    ObjectKind, Op,
    api::{Effect, constants::*},
};

use super::{
    At, Drawing, Rule, Severity,
    census::Census,
    collector::{Collector, Detail},
    shaders::Shaders,
    wording::{setting, since},
};
use crate::{
    probe::{Fate, Loss, Raster, Targets},
    state::{Origin, Surface},
};

/// Draws a frame. Up to these, a loss is a warning: an unusual one, or any of a program that shows nowhere; and an unusual
/// one of such a program.
const FEW_DRAWS: usize = 12;
const SOME_DRAWS: usize = 48;

#[derive(Clone, Copy, PartialEq, Hash)]
enum Odds {
    /// Part of a known technique.
    Meant,
    /// Off to one side, or behind something.
    Everyday,
    Unusual,
    /// The state could hardly let anything show.
    Mistake,
}

struct Case {
    rule: Rule,
    odds: Odds,
    detail: Detail,
}

impl Case {
    fn new(rule: Rule, odds: Odds, message: String, fix: impl Into<String>, cause: Origin) -> Self {
        Self { rule, odds, detail: Detail::new(message, fix).caused_by(cause) }
    }
}

/// The last clear of a depth or stencil image.
#[derive(Clone, Copy)]
struct Clear {
    command: usize,
    /// The write mask that kept it from having any effect.
    masked: Option<Origin>,
    is_drawn_over: bool,
}

pub struct Judge<'a> {
    census: &'a Census,
    shaders: &'a Shaders,
    clears: HashMap<(Surface, u32), Clear>,
    /// Meshes, each with its target, that have been drawn for depth alone.
    masked: HashSet<[u64; 2]>,
}

impl<'a> Judge<'a> {
    pub fn new(census: &'a Census, shaders: &'a Shaders) -> Self {
        Self { census, shaders, clears: HashMap::new(), masked: HashSet::new() }
    }

    /// Takes each call that took effect.
    pub fn see(&mut self, &At { call, state, command, .. }: &At) {
        if call.op.effect() != Effect::Clear || call.op == Op::present {
            return;
        }
        let (targets, raster, buffer) = (Targets::of(state), Raster::of(state), call.uint("buffer"));
        let aspects = [
            (DEPTH, DEPTH_BUFFER_BIT, targets.depth, DEPTH_WRITEMASK, raster.writes_depth),
            (STENCIL, STENCIL_BUFFER_BIT, targets.stencil, STENCIL_WRITEMASK, raster.stencil[0].write_mask & 0xff != 0),
        ];
        for (aspect, bit, image, mask, is_writable) in aspects {
            let is_named = call.uint("mask").is_some_and(|bits| bits & bit != 0)
                || buffer == Some(aspect)
                || buffer == Some(DEPTH_STENCIL);
            let clear =
                Clear { command, masked: (!is_writable).then(|| setting(state, mask, 0).1), is_drawn_over: false };
            self.clears.extend(image.filter(|_| is_named).map(|image| ((image.surface, aspect), clear)));
        }
    }

    pub fn check(&mut self, it: &Drawing, fate: Option<&Fate>, out: &mut Collector) {
        let loss = fate.and_then(|fate| fate.lost.as_ref());
        if let Some(case) = self.case(it, loss).filter(|_| !has_another_purpose(it)) {
            let severity = self.severity(it, case.odds);
            let is_own = severity > Severity::Hint && case.odds != Odds::Everyday && self.census.target_shows(it);
            let group = (loss.map(std::mem::discriminant), is_own.then(|| it.program()));
            out.add(it.fault(case.rule, severity).grouped_by(group), || case.detail);
        }
        if loss.is_none_or(|loss| matches!(loss, Loss::ColorMasked { .. })) {
            let written = [
                (DEPTH, it.targets.depth, it.raster.tests_depth && it.raster.writes_depth),
                (STENCIL, it.targets.stencil, (0..3).any(|operation| it.raster.changes_stencil(operation))),
            ];
            for (aspect, image, _) in written.into_iter().filter(|&(.., is_written)| is_written) {
                image
                    .and_then(|image| self.clears.get_mut(&(image.surface, aspect)))
                    .into_iter()
                    .for_each(|it| it.is_drawn_over = true);
            }
        }
    }

    fn case(&mut self, it: &Drawing, loss: Option<&Loss>) -> Option<Case> {
        if it.raster.discards_all {
            let origin = setting(it.state, RASTERIZER_DISCARD, 0).1;
            let message =
                format!("RASTERIZER_DISCARD is on {}, and no transform feedback records the draw.", since(origin));
            return Some(Case::new(
                Rule::AllDiscarded,
                Odds::Mistake,
                message,
                "Disable it after the transform feedback pass.",
                origin,
            ));
        }
        match loss.or((it.draw.primitives() == 0).then_some(&Loss::NoPrimitive))? {
            &Loss::ColorMasked { writes_depth, writes_stencil } => self.masked(it, writes_depth, writes_stencil),
            loss => self.primitives(it, loss).or_else(|| self.fragments(it, loss)),
        }
    }

    fn severity(&self, it: &Drawing, odds: Odds) -> Severity {
        let (draws, is_alone) = (self.census.draws_per_frame(), !self.census.program_shows(it));
        let is_blank = it.targets.framebuffer.is_none() && !self.census.target_shows(it);
        let is_suspect = match odds {
            Odds::Mistake => true,
            Odds::Meant => false,
            _ if is_blank => true,
            _ if self.census.shows_in_another_view(it) && (odds == Odds::Everyday || draws > FEW_DRAWS) => false,
            Odds::Everyday => is_alone && draws <= FEW_DRAWS,
            Odds::Unusual => draws <= if is_alone { SOME_DRAWS } else { FEW_DRAWS },
        };
        if is_suspect { Severity::Warning } else { Severity::Hint }
    }

    /// `None` for a depth prepass, a shadow map or a stencil mask.
    fn masked(&mut self, it: &Drawing, writes_depth: bool, writes_stencil: bool) -> Option<Case> {
        let is_used = |image: Option<crate::state::Target>, aspect| {
            image.is_some_and(|image| {
                let is_texture = image.surface.object.is_some_and(|id| id.kind == ObjectKind::Texture);
                is_texture || self.census.is_tested_after(it.command, image.surface, aspect)
            })
        };
        let is_repeat = !self.masked.insert([it.mesh(), it.target()]) && self.census.draws_per_frame() <= FEW_DRAWS;
        let is_for_depth = writes_depth && is_used(it.targets.depth, DEPTH);
        let is_shadow = is_for_depth && it.targets.framebuffer.is_some();
        if writes_stencil && is_used(it.targets.stencil, STENCIL)
            || is_shadow
            || is_for_depth && self.census.mesh_shows(it)
        {
            return None;
        }
        let (odds, effect) = match (writes_depth, writes_stencil) {
            _ if is_for_depth && !is_repeat => (Odds::Meant, "It only hides what is drawn behind it later."),
            _ if is_for_depth => {
                (Odds::Unusual, "Its mesh was already drawn for depth alone, and is never drawn in colour.")
            }
            (false, false) => (Odds::Mistake, "It writes neither depth nor stencil either."),
            (true, _) => (Odds::Unusual, "Nothing is tested against the depth that it writes."),
            (false, true) => (Odds::Unusual, "Nothing is tested against the stencil that it writes."),
        };
        let (clause, fix, origin) = match it.targets.colors.is_empty() {
            true => {
                let origin = it.state.framebuffers.get(it.targets.framebuffer)?.draw_buffers.origin;
                ("drawBuffers names no attachment", "Name the colour attachments in drawBuffers again.", origin)
            }
            false => {
                let fix = "Call colorMask(true, true, true, true) after the draws that are for depth or stencil alone.";
                ("colorMask is false for every channel", fix, setting(it.state, COLOR_WRITEMASK, 0).1)
            }
        };
        let message = format!("The draw writes no colour, because {clause} {}. {effect}", since(origin));
        Some(Case::new(Rule::ColorMasked, odds, message, fix, origin))
    }
}

/// A draw that feeds transform feedback or an occlusion query need not show.
fn has_another_purpose(it: &Drawing) -> bool {
    let mut queries = [ANY_SAMPLES_PASSED, ANY_SAMPLES_PASSED_CONSERVATIVE].into_iter();
    !it.state.feedback_ranges().is_empty() || queries.any(|target| it.state.query_bindings.get(target).value.is_some())
}
