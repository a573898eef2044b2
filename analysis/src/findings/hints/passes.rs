//! `unused-pass`

use afterimage_format::{Capture, ObjectId, ObjectKind, api::constants::*};

use crate::{
    findings::{
        Rule, Severity,
        collector::{Collector, Detail, Fault},
        wording::{framebuffer_name, listed},
    },
    outline::{Outline, Pass},
    probe::Raster,
    state::{Origin, Tracker},
    text::counted,
    usage::{Role, Usage, Use},
};

struct Passes<'a> {
    capture: &'a Capture,
    outline: Outline,
    usage: Usage,
}

pub fn check(tracker: &mut Tracker, out: &mut Collector) {
    let capture = tracker.capture().clone();
    let passes = Passes { capture: &capture, outline: Outline::new(tracker), usage: Usage::new(tracker) };
    for pass in &passes.outline.passes {
        let (name, fault) = (framebuffer_name(pass.framebuffer), |at| Fault::new(Rule::UnusedPass, Severity::Hint, at));
        let mut images: Vec<_> = pass.targets.iter().filter_map(|(surface, _)| surface.object).collect();
        images.dedup();
        images.retain(|&id| within(passes.usage.of(id), pass).iter().any(|it| it.role == Role::DrawnTo));
        let about = pass.framebuffer.into_iter().chain(images.clone());

        if !images.is_empty() && images.iter().all(|&id| passes.is_never_read(pass, id)) {
            out.add(fault(pass.last_write).about(about).grouped_by((pass.framebuffer, "unread")), || {
                let (draws, images) = (counted(pass.draws, "draw"), listed(images.iter().map(ToString::to_string)));
                let message =
                    format!("A pass of {draws} into {name} writes {images}, which nothing in the capture reads.");
                Detail::new(
                    message,
                    "Unless a later frame needs it, skip the pass, or bind its result where it is meant to be sampled.",
                )
            });
        } else if let Some([draw, clear]) = passes.wipe_in(pass, tracker) {
            out.add(fault(draw).about(about).grouped_by((pass.framebuffer, "wiped")), || {
                let message = format!("#{clear} clears {name} before anything reads what was drawn there.");
                Detail::new(message, "Clear before drawing, or skip the draws.")
                    .caused_by(Origin::Command(clear as u32))
            });
        }
    }
}

fn within<'a>(uses: &'a [Use], pass: &Pass) -> &'a [Use] {
    let [start, end] =
        [pass.commands.start, pass.commands.end].map(|edge| uses.partition_point(|it| it.command < edge));
    &uses[start..end]
}

impl Passes<'_> {
    fn pass_of(&self, command: usize) -> Option<&Pass> {
        self.outline.passes.get(self.outline.pass_of(command)?)
    }

    /// A draw, and the clear in this pass that wipes its colours with no use in between.
    fn wipe_in(&self, pass: &Pass, tracker: &mut Tracker) -> Option<[usize; 2]> {
        // With a second texture attached, the draw may be for that one.
        let [(colour, COLOR), others @ ..] = &pass.targets[..] else { return None };
        if others
            .iter()
            .any(|(other, aspect)| *aspect == COLOR || other.object.is_some_and(|id| id.kind == ObjectKind::Texture))
        {
            return None;
        }
        let uses = self.usage.of(colour.object);
        let frame_of = |command| {
            self.capture.frames.partition_point(|frame| Some(frame.calls.end) <= self.capture.position(command))
        };
        within(uses, pass).iter().filter(|it| it.role == Role::Cleared).find_map(|clear| {
            let draw = uses[..uses.partition_point(|it| it.command < clear.command)]
                .last()
                .filter(|it| it.role == Role::DrawnTo)?;
            let call = self.capture.command(clear.command)?;
            let clears_colour =
                call.uint("mask").map_or(call.uint("buffer") == Some(COLOR), |mask| mask & COLOR_BUFFER_BIT != 0);
            let is_same_image = self.pass_of(draw.command)?.targets == pass.targets
                && frame_of(draw.command) == frame_of(clear.command);
            let drawing = Raster::of(tracker.after(Some(draw.command).filter(|_| clears_colour && is_same_image)?)?);
            let clearing = Raster::of(tracker.after(clear.command)?);
            let is_wiped =
                drawing.outputs[0].mask.contains(&true) && !clearing.scissors && clearing.outputs[0].mask == [true; 4];
            is_wiped.then_some([draw.command, clear.command])
        })
    }

    fn is_never_read(&self, pass: &Pass, id: ObjectId) -> bool {
        let is_elsewhere = |it: &Use| self.pass_of(it.command).is_some_and(|other| other.targets != pass.targets);
        let is_depth = pass.targets.iter().any(|&(surface, aspect)| surface.object == Some(id) && aspect != COLOR);
        let is_use = |it: &Use| match it.role {
            Role::Tested | Role::DrawnTo => is_depth && is_elsewhere(it),
            role => role.reads(),
        };
        // Two alike textures that take turns, as a simulation's do: the next frame reads this one.
        let look = |id| self.capture.object(id).map(|it| (it.format, it.size));
        let is_twin = |&(role, other): &(Role, ObjectId)| {
            role == Role::Sampled
                && look(other) == look(id)
                && self.usage.of(other).first().is_some_and(|it| it.role == Role::Sampled)
        };
        !self.usage.of(id).iter().any(is_use) && !self.usage.at(pass.last_write).iter().any(is_twin)
    }
}
