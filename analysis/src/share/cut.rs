//! Cuts a capture down to what one draw needs.
//!
//! Going back from the draw, a call stays if it wrote contents that a later one reads, set state that a later one acts
//! on, or made an object that one names.

use std::{collections::BTreeSet, rc::Rc};

use afterimage_format::{
    Call, Capture, ObjectId, ObjectKind, Op,
    api::Effect,
    call::{Calls, Data, Outcome},
    constants::*,
};

use super::premises::premises;
use crate::{
    rewrite::{Rewriter, copy_call},
    state::{Origin, Step, Tracker},
    usage::{Flows, Resource, Role, Touch},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// Without the earlier draws to its target.
    Alone,
    /// All that makes its target look as it does after the draw.
    Needed,
    /// Every call up to the draw.
    Everything,
}

/// What one call depends on and changes.
#[derive(Default)]
struct Line {
    /// Positions.
    premises: Vec<u32>,
    /// Of a call that pauses, resumes or ends transform feedback: the position of the one before it.
    follows: Option<usize>,
    touch: Option<Touch>,
    /// The resources that keep nothing of what they held.
    replaces: Vec<Resource>,
}

/// `tracker` must know the rejected calls. The result's frames have no pictures.
pub fn cut(tracker: &Tracker, command: usize, extent: Extent) -> Result<Capture, String> {
    let capture = tracker.capture();
    let position = capture.position(command).filter(|&position| capture.calls.ops()[position].is_draw());
    let position = position.ok_or_else(|| format!("command {command} is no draw: `afterimage commands` lists them"))?;

    // With the setup among the commands, the state tells which of its calls set what.
    let (start, end) = (capture.setup.len(), capture.setup.len() + position);
    let mut calls = capture.setup.clone();
    (0..=position).for_each(|it| copy_call(&capture.calls, it, &capture.operands, &mut calls));
    let mut flat = Capture::new(capture.context.clone(), Calls::default(), calls, capture.operands.clone(), Vec::new());
    (flat.links, flat.blobs) = (capture.links.clone(), capture.blobs.clone());
    let flat = Rc::new(flat);
    // The draw itself counts as made, so that what makes WebGL reject it stays.
    let rejected = tracker.rejections().range(..position).map(|(position, &error)| (start + position, error));
    let lines = lines(&mut Tracker::new(flat.clone(), Rc::new(rejected.collect()), Rc::default()));

    let mut slice = Slice { flat: &flat, kept: vec![extent == Extent::Everything; end + 1], named: BTreeSet::new() };
    let last_draw = capture.calls.ops()[..position].iter().rposition(|op| op.is_draw()).map_or(0, |it| it + 1);
    let refused = tracker.rejections().range(last_draw..position).map(|(position, _)| start + position);
    refused.chain([end]).for_each(|position| slice.kept[position] = true);
    while slice.widen(&lines, extent) {}
    Ok(slice.assemble(capture))
}

fn lines(tracker: &mut Tracker) -> Vec<Line> {
    let (capture, mut flows, mut lines) = (tracker.capture().clone(), Flows::default(), Vec::new());
    let mut tested = DEPTH_BUFFER_BIT | COLOR_BUFFER_BIT;
    tracker.walk(|step| tested |= if step.state.settings.is_enabled(STENCIL_TEST) { STENCIL_BUFFER_BIT } else { 0 });
    let mut last_feedback_call = None;
    tracker.walk(|step| {
        let position = |origin| if let Origin::Command(it) = origin { capture.position(it as usize) } else { None };
        let mut premises: Vec<_> = premises(&capture, step.state, step.call).into_iter().filter_map(position).collect();
        let steers_feedback =
            step.call.op.effect() == Effect::State && step.call.op.name().ends_with("TransformFeedback");
        let follows = steers_feedback.then(|| last_feedback_call.replace(step.position)).flatten();
        let follows = follows.filter(|_| step.call.op != Op::beginTransformFeedback);
        premises.extend(follows);
        premises.sort_unstable();
        premises.dedup();
        let touch = flows.see(&capture, &step).cloned();
        let written = touch.iter().flat_map(|touch| &touch.writes).map(|&(resource, _)| resource);
        let replaces = written.filter(|&resource| replaces(&step, resource, tested)).collect();
        lines.push(Line { premises: premises.into_iter().map(|it| it as u32).collect(), follows, touch, replaces });
    });
    lines
}

/// `used` are the bits of the aspects that matter.
fn replaces(&Step { call, state, .. }: &Step, resource: Resource, used: u32) -> bool {
    if call.op != Op::clear {
        return call.op.family() == Op::bufferData;
    }
    let settings = &state.settings;
    let is_open =
        |pname| settings.get(pname).is_none_or(|mask| mask.value.iter().all(|&it| it == 1.0 || it as u8 == 255));
    let masks = [
        (COLOR_WRITEMASK, COLOR_BUFFER_BIT),
        (DEPTH_WRITEMASK, DEPTH_BUFFER_BIT),
        (STENCIL_WRITEMASK, STENCIL_BUFFER_BIT),
    ];
    let cleared = masks.iter().filter(|(pname, _)| is_open(*pname)).map(|(_, bit)| bit).sum::<u32>()
        & call.uint("mask").unwrap_or(0);
    let own = state.attachments(state.draw_framebuffer.value).into_iter().filter(|it| it.surface.object == resource);
    let held = own.fold(0, |bits, target| bits | crate::usage::bits(&target));
    let texture = resource.and_then(|id| state.textures.get(id));
    let is_one_image = texture.is_none_or(|it| it.target == TEXTURE_2D && it.images.len() == 1);
    let is_confined = settings.is_enabled(SCISSOR_TEST) || settings.is_enabled(RASTERIZER_DISCARD);
    is_one_image && !is_confined && settings.indexed_names().next().is_none() && held & used & !cleared == 0
}

struct Slice<'a> {
    flat: &'a Capture,
    kept: Vec<bool>,
    /// The objects that the kept calls name.
    named: BTreeSet<ObjectId>,
}

impl Slice<'_> {
    /// Goes back through the calls once. Returns whether that kept more, which may need calls that it has passed.
    fn widen(&mut self, lines: &[Line], extent: Extent) -> bool {
        let (known, mut wanted) = (self.size(), BTreeSet::new());
        let targets = lines.last().and_then(|line| line.touch.as_ref()).map_or(&[][..], |touch| &touch.writes);
        for (position, line) in lines.iter().enumerate().rev() {
            let Some(call) = self.flat.call(position) else { continue };
            let writes = line.touch.as_ref().map_or(&[][..], |touch| &touch.writes);
            let is_neighbour = |write: &(Resource, Role)| {
                extent == Extent::Alone && write.1 == Role::DrawnTo && targets.contains(write)
            };
            let is_read =
                writes.iter().any(|(resource, _)| wanted.contains(resource)) && !writes.iter().any(is_neighbour);
            let is_due = self.kept[position] || line.follows.is_some_and(|earlier| self.kept[earlier]);
            if !(is_due || is_read || self.is_groundwork(call, position, writes, &wanted)) {
                continue;
            }
            self.kept[position] = true;
            self.named.extend(call.objects());
            line.premises.iter().for_each(|&premise| self.kept[premise as usize] = true);
            wanted
                .retain(|resource| !(line.replaces.contains(resource) || resource.is_none() && call.op == Op::present));
            wanted.extend(line.touch.iter().flat_map(|touch| &touch.reads));
        }
        self.size() > known
    }

    fn size(&self) -> usize {
        self.named.len() + self.kept.iter().filter(|&&is_kept| is_kept).count()
    }

    /// Whether the call makes, builds or sizes something that is needed.
    fn is_groundwork(
        &self,
        call: Call,
        position: usize,
        writes: &[(Resource, Role)],
        wanted: &BTreeSet<Resource>,
    ) -> bool {
        let is_named = |object: Option<ObjectId>| object.is_some_and(|object| self.named.contains(&object));
        match (call.op.effect(), call.op) {
            (_, Op::getExtension | Op::resize | Op::drawingBufferStorage) => true,
            (_, Op::present) => wanted.contains(&None),
            (Effect::Upload, op) if op.is_pseudo() => wanted.contains(&call.objects().next()),
            (Effect::Create, _) => {
                matches!(self.flat.calls.result(position), Some(&Outcome::Object(id)) if is_named(Some(id)))
            }
            (Effect::Build | Effect::Delete, op) => op != Op::validateProgram && is_named(call.objects().next()),
            _ => {
                let sizes = call.number("internalformat").is_some() || call.op == Op::generateMipmap;
                sizes && writes.iter().any(|&(it, _)| is_named(it.filter(|id| id.kind != ObjectKind::Buffer)))
            }
        }
    }

    fn assemble(&self, capture: &Capture) -> Capture {
        let (mut setup, mut rewriter, start) = (Calls::default(), Rewriter::new(capture), capture.setup.len());
        let (mut blobs, mut links) = (BTreeSet::new(), Vec::new());
        for (position, &is_kept) in self.kept.iter().enumerate() {
            let Some(call) = self.flat.call(position) else { continue };
            blobs.extend(call.data().and_then(Data::blob).filter(|_| is_kept));
            let calls = if position < start { &mut setup } else { rewriter.calls() };
            match self.flat.link(self.flat.calls.result(position)) {
                _ if !is_kept => {}
                Some(link) => {
                    let copy = calls.push(call.op, call.words);
                    calls.set_result(copy, Outcome::Link(links.len()));
                    links.push(link.clone());
                }
                None => copy_call(&self.flat.calls, position, &capture.operands, calls),
            }
            position.checked_sub(start).into_iter().for_each(|position| rewriter.pass(position));
        }
        let mut cut = rewriter.finish(setup);
        cut.links = links;
        cut.blobs.retain(|hash, _| blobs.contains(hash));
        cut.objects.retain(|object| self.named.contains(&object.id));
        cut.notes.retain(|note| note.object.is_none_or(|object| self.named.contains(&object)));
        cut
    }
}
