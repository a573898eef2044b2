//! Replays two captures side by side, to find the first stride with two results.

use std::{collections::BTreeSet, ops::Range, rc::Rc};

use afterimage_format::constants::COLOR;

use super::{
    Both, Changes, Diff, Place, Plane, Replays, Side, Subject, growth,
    plan::{Plan, Stride},
    plane::Gap,
    suspects::Inquiry,
    writes::Writes,
};
use crate::{
    picture::{Leeway, Pixels},
    state::Tracker,
};

/// A pass with more strides is searched in two rounds. That takes another replay, and saves most of the reading.
const FEW_STRIDES: usize = 48;
/// How many changed draws are looked at one by one, when the final pictures are equal.
const MOST_HIDDEN: usize = 32;

/// A stride with two results.
pub(super) struct Parting {
    pub stride: usize,
    pub spots: Vec<Both<Place>>,
    pub results: Vec<Both<Option<Plane>>>,
    /// The texels that still differ when the pass ends.
    pub mask: Vec<bool>,
}

struct Search<'a, R> {
    plan: &'a Plan<'a>,
    writes: &'a Both<Writes>,
    replays: &'a mut R,
    leeway: &'a Leeway,
    pictures_differ: bool,
}

/// Differences that `leeway` allows on the canvas are passed over.
pub fn compare(subjects: &Both<Subject>, leeway: &Leeway, replays: &mut impl Replays) -> Diff {
    let captures = subjects.each(|subject| &*subject.capture);
    let mut trackers = subjects.each(|it| Tracker::new(it.capture.clone(), it.rejections.clone(), Rc::default()));
    let writes = Both::from_fn(|side| Writes::new(&mut trackers[side]));
    let plan = Plan::new(writes.each(|writes| &writes.list[..]), captures.each(|capture| capture.calls.len()));
    let mut diff = Diff { draws: changes(&plan), growth: growth(captures), ..Diff::default() };
    diff.picture = leeway.difference(&subjects.a.picture, &subjects.b.picture);

    let pictures_differ = diff.picture.differing > 0;
    if let Some(parting) = (Search { plan: &plan, writes: &writes, replays, leeway, pictures_differ }).run() {
        diff.first = Inquiry { plan: &plan, writes: &writes, trackers: &mut trackers, replays }.explain(&parting);
    }
    let is_unlike = compare_the_rest(subjects, leeway, &mut diff);
    diff.pixels = diff.picture.differing;
    diff.same = diff.pixels == 0 && diff.first.is_none() && !is_unlike;
    diff
}

/// Notes what a replay does not show. Returns whether that makes the captures differ.
fn compare_the_rest(subjects: &Both<Subject>, leeway: &Leeway, diff: &mut Diff) -> bool {
    let contexts = subjects.each(|subject| &subject.capture.context);
    let facts = [
        ("The number of frames", subjects.each(|subject| subject.capture.frames.len().to_string())),
        ("premultipliedAlpha", contexts.each(|context| context.attributes.premultiplied_alpha.to_string())),
        ("drawingBufferColorSpace", contexts.each(|context| context.color_space.clone())),
    ];
    let unlike = facts.iter().filter(|(_, values)| values.differ());
    diff.notes.extend(unlike.map(|(name, Both { a, b })| format!("{name} was {a} and is now {b}.")));
    let is_unlike = !diff.notes.is_empty();

    let renderers = contexts.each(|context| &context.renderer);
    if renderers.differ() {
        diff.notes
            .push(format!("A was captured on {}, and B on {}. Both were replayed on one.", renderers.a, renderers.b));
    }
    let recorded = subjects.each(|subject| Pixels::last_of(&subject.capture).ok()).transpose();
    let recorded = recorded.map(|pictures| leeway.difference(&pictures.a, &pictures.b));
    if let Some(recorded) = recorded.filter(|it| it.differing > 0 && diff.picture.differing == 0) {
        diff.notes.push(format!(
            "The replays are equal, but in the pages' own pictures {recorded}. The cause lies outside the calls: in the \
             browser, in the driver, or in something that was not captured exactly."
        ));
        diff.picture = if renderers.differ() { diff.picture } else { recorded };
    }
    is_unlike
}

fn changes(plan: &Plan) -> Changes {
    let in_order: BTreeSet<_> = plan.alignment.in_order().into_iter().collect();
    let total = plan.writes.each(|writes| writes.iter().filter(|write| write.op.is_draw()).count());
    let mut changes = Changes { total, ..Changes::default() };
    for pair in plan.pairs(&plan.writes.each(|writes| 0..writes.len())) {
        let draws = plan.writes_of(pair).each(|write| write.filter(|it| it.op.is_draw()).map(|it| it.command));
        if let Some((commands, indices)) = draws.transpose().zip(pair.transpose()) {
            changes.reordered.extend((!in_order.contains(&(indices.a, indices.b))).then_some(commands));
            changes.changed.extend(plan.has_changed(pair).then_some(commands));
        } else {
            changes.removed.extend(draws.a);
            changes.inserted.extend(draws.b);
        }
    }
    changes
}

pub(super) fn gap(results: &[Both<Option<Plane>>], mask: &[bool]) -> Gap {
    let mut gap = Gap::default();
    let planes = results.iter().filter_map(|planes| planes.each(Option::as_ref).transpose());
    planes.for_each(|planes| gap.add(&planes.a.errors(planes.b), mask));
    gap
}

impl<R: Replays> Search<'_, R> {
    /// Prefers a difference that reaches the canvas.
    fn run(&mut self) -> Option<Parting> {
        let mut aside = None;
        for pass in self.passes() {
            let Some(parting) = self.lasting_difference(pass.end - 1) else { continue };
            if !self.pictures_differ || self.reaches_canvas(&parting) {
                return Some(self.narrow(pass, parting));
            }
            aside = aside.or(Some((pass, parting)));
        }
        aside.map(|(pass, parting)| self.narrow(pass, parting))
    }

    /// With equal pictures, a changed draw may be hidden by a later one, so it ends a pass. Where draws come or go,
    /// one may have been split in two, and only the ends of passes can be compared.
    fn passes(&self) -> Vec<Range<usize>> {
        let (plan, passes) = (self.plan, self.plan.passes());
        let partners = &plan.alignment.partners;
        if self.pictures_differ || partners.a.contains(&None) || partners.b.contains(&None) {
            return passes;
        }
        let has_changed =
            |&index: &usize| plan.pairs(&plan.strides[index].writes).iter().any(|&it| plan.has_changed(it));
        let changed = passes.iter().cloned().flatten().filter(has_changed).take(MOST_HIDDEN);
        let ends: BTreeSet<_> = changed.chain(passes.iter().map(|pass| pass.end - 1)).collect();
        let pieces = passes.iter().flat_map(|pass| {
            ends.range(pass.clone()).scan(pass.start, |start, &last| Some(std::mem::replace(start, last + 1)..last + 1))
        });
        pieces.collect()
    }

    fn read(&mut self, stride: usize, mask: &[bool]) -> Parting {
        let Stride { spots, ends, .. } = &self.plan.strides[stride];
        let matters = |spot: &&Both<Place>| {
            let is_tested = [&self.writes.a, &self.writes.b].iter().any(|it| it.tested.contains(&spot.b.aspect()));
            let can_show = self.pictures_differ || spot.b.resource().is_some();
            spot.b.aspect() == COLOR || is_tested && can_show
        };
        let spots: Vec<_> = spots.iter().filter(matters).copied().collect();
        let mut read = |spot: &Both<Place>| Both::from_fn(|side| self.replays.read(side, ends[side], spot[side]));
        Parting { stride, results: spots.iter().map(&mut read).collect(), spots, mask: mask.into() }
    }

    /// The mask comes from the first place that differs, and colours come first.
    fn lasting_difference(&mut self, stride: usize) -> Option<Parting> {
        let parting = self.read(stride, &[]);
        let mask = parting.spots.iter().zip(&parting.results).find_map(|(spot, planes)| {
            let planes = planes.each(Option::as_ref).transpose()?;
            let errors = planes.a.errors(planes.b);
            let width = planes.b.size[0].max(1) as usize;
            let counts = |(index, &error): (usize, &f32)| {
                let at = [(index % width) as u32, (index / width) as u32];
                let slack = if spot.b == Place::CANVAS { f32::from(self.leeway.tolerance) / 255.0 } else { 0.0 };
                error > slack * 1.001 && !(spot.b.resource().is_none() && self.leeway.hides(at))
            };
            Some(errors.iter().enumerate().map(counts).collect::<Vec<_>>()).filter(|mask| mask.contains(&true))
        })?;
        Some(Parting { mask, ..parting })
    }

    fn reaches_canvas(&self, parting: &Parting) -> bool {
        [Side::A, Side::B].into_iter().any(|side| {
            let sources = parting.spots.iter().map(|spot| spot[side].resource()).collect();
            self.writes[side].flows.route_to_canvas(&sources, self.plan.strides[parting.stride].ends[side]).is_some()
        })
    }

    /// The first stride of a pass after which some of the texels differ that still do at its end.
    fn narrow(&mut self, mut pass: Range<usize>, mut found: Parting) -> Parting {
        let leap = if pass.len() > FEW_STRIDES { pass.len().isqrt() } else { 1 };
        for leap in [leap, 1] {
            for stride in (pass.start..found.stride).step_by(leap) {
                let parting = self.read(stride, &found.mask);
                if gap(&parting.results, &parting.mask).texels > 0 {
                    found = parting;
                    break;
                }
                pass.start = stride + 1;
            }
        }
        found
    }
}
