//! Gathers the suspects of a stride, tries them, and reports.

use afterimage_format::{Call, Capture, Op, api::Group};

use super::{Scene, Suspect, View, blocks, calls, geometry, settings, shaders, targets, textures};
use crate::{
    diff::{
        Both, Cause, First, Replays, Side,
        plan::{Pair, Plan},
        plane::Gap,
        rank::rank,
        remedy,
        search::{Parting, gap},
        writes::{Write, Writes},
    },
    state::{State, Tracker},
    text::Line,
};

/// How many writes are examined: of a reordered run, and of the clears and blits before it.
const MOST_WRITES: usize = 6;

pub struct Inquiry<'a, R> {
    pub plan: &'a Plan<'a>,
    pub writes: &'a Both<Writes>,
    pub trackers: &'a mut Both<Tracker>,
    pub replays: &'a mut R,
}

impl<R: Replays> Inquiry<'_, R> {
    pub fn explain(&mut self, parting: &Parting) -> Option<First> {
        let (plan, whole) = (self.plan, gap(&parting.results, &parting.mask));
        let pairs = plan.pairs(&plan.strides[parting.stride].writes);
        let suspects = self.gather(parting, &pairs);
        let causes = rank(suspects, whole, |suspects| self.trial(parting, suspects));

        let is_draw = |pair: &Pair| {
            [Side::A, Side::B].iter().any(|&it| plan.writes_of(*pair)[it].is_some_and(|it| it.op.is_draw()))
        };
        let is_blamed = |pair: &Pair| causes.iter().any(|(suspect, _)| suspect.pair == *pair);
        let draws = || pairs.iter().copied().filter(is_draw);
        let pair = draws().find(is_blamed).or(draws().next()).or(causes.first().map(|(suspect, _)| suspect.pair));
        let pair = pair
            .filter(|pair| *pair != Pair::default())
            .or_else(|| plan.strides[..parting.stride].last().and_then(|stride| plan.pairs(&stride.writes).pop()))?;
        let causes = causes.into_iter().map(|(it, gap)| Cause { remaining: gap.map(|gap| gap.texels), ..it.cause });
        Some(First { causes: causes.collect(), texels: whole.texels, ..self.describe(pair)? })
    }

    fn gather(&mut self, parting: &Parting, pairs: &[Pair]) -> Vec<Suspect> {
        let plan = self.plan;
        // Clears and blits are not compared by themselves, but by what a draw makes of their results.
        let earlier = plan.strides[..parting.stride].iter().rev().filter(|stride| !stride.has_draw);
        let earlier = earlier.flat_map(|stride| plan.pairs(&stride.writes)).filter(|&pair| plan.has_changed(pair));
        let own = pairs.iter().copied().filter(|&pair| pairs.len() == 1 || plan.has_changed(pair));
        let examined: Vec<_> = own.take(MOST_WRITES).chain(earlier.take(MOST_WRITES)).collect();
        let mut suspects = Vec::new();
        for pair in examined {
            let found = self.examine(pair, (pairs == [pair]).then_some(parting));
            suspects.extend(found.into_iter().map(|suspect| Suspect { pair, ..suspect }));
        }
        suspects.extend(calls::reordering(plan, pairs));
        suspects.extend(calls::contexts(self.trackers, plan.strides[parting.stride].ends));
        suspects
    }

    /// With a parting, the pair is all of its stride.
    fn examine(&mut self, pair: Pair, parting: Option<&Parting>) -> Vec<Suspect> {
        let captures = self.trackers.each(|tracker| tracker.capture().clone());
        let writes = self.plan.writes_of(pair);
        let views = Both::from_fn(|side| {
            let (write, capture) = (writes[side]?, &*captures[side]);
            let (call, state) = (capture.call(write.position)?, state_at(&mut self.trackers[side], write));
            Some(View { side, capture, flows: &self.writes[side].flows, write, call, state })
        });
        let views = match views {
            Both { a: Some(a), b: Some(b) } => Both { a, b },
            Both { a, b } => return a.or(b).iter().map(calls::lone).collect(),
        };
        let mut scene = Scene { views, replays: self.replays };
        let mut found = calls::arguments(&scene.views);
        if scene.views.b.call.op.is_draw() {
            found.extend(shaders::lines(&scene.views));
            found.extend(settings::uniforms(&scene.views));
            found.extend(blocks::members(&mut scene));
            found.extend(settings::settings(&scene.views));
            found.extend(geometry::attributes(&mut scene));
            found.extend(textures::samplers(&mut scene));
            found.extend(targets::attachments(&mut scene));
        } else {
            found.extend(settings::settings(&scene.views));
            let View { call, write, .. } = &scene.views.b;
            let context = format!("in the earlier {} (#{}), ", call.op.name(), write.command);
            found.iter_mut().for_each(|suspect| suspect.cause.message.insert_str(0, &context));
        }
        found.extend(targets::draw_buffers(&scene.views));
        found.extend(parting.into_iter().flat_map(|parting| targets::contents(&mut scene, parting)));
        found
    }

    fn trial(&mut self, parting: &Parting, suspects: &[&Suspect]) -> Option<Gap> {
        let mut results = parting.results.clone();
        for side in [Side::A, Side::B] {
            let remedies: Vec<_> = suspects.iter().flat_map(|it| &it.remedy).filter(|it| it.side == side).collect();
            if remedies.is_empty() {
                continue;
            }
            let end = self.plan.strides[parting.stride].ends[side];
            let (capture, end) = remedy::apply(self.trackers[side].capture(), &remedies, end).ok()?;
            let places: Vec<_> = parting.spots.iter().map(|spot| spot[side]).collect();
            for (result, plane) in results.iter_mut().zip(self.replays.read_in(capture, end, &places)) {
                // A result that can no longer be read must not pass for an equal one.
                result[side] = if result[side].is_some() { Some(plane?) } else { None };
            }
        }
        Some(gap(&results, &parting.mask))
    }

    fn describe(&mut self, pair: Pair) -> Option<First> {
        let writes = self.plan.writes_of(pair);
        let side = if pair.b.is_some() { Side::B } else { Side::A };
        let (write, capture) = (writes[side]?, self.trackers[side].capture().clone());
        let errors = Both::from_fn(|side| {
            Some(Group::Error.name(*self.trackers[side].rejections().get(&writes[side]?.position)?)?.into())
        });
        let sources = write.targets.iter().map(|(_, place)| place.resource()).collect();
        let route = self.writes[side].flows.route_to_canvas(&sources, write.position + 1).unwrap_or_default();
        let stack = capture.calls.stack(write.position).into_iter().flat_map(|stack| capture.stack(stack));
        Some(First {
            a: writes.a.map(|write| write.command),
            b: writes.b.map(|write| write.command),
            call: Line::call(capture.call(write.position)?).to_string(),
            label: label(&capture, &state_at(&mut self.trackers[side], write), write.position),
            stack: stack.cloned().collect(),
            errors,
            route: route.into_iter().map(|(object, position)| (object, capture.commands_before(position))).collect(),
            ..First::default()
        })
    }
}

/// With the program that the page meant to draw with.
fn state_at(tracker: &mut Tracker, write: &Write) -> State {
    let mut state = tracker.seek(write.position).clone();
    state.current_program.value = write.program;
    state
}

/// A label of the draw's objects, its innermost group, or the name that an engine gave its shader.
fn label(capture: &Capture, state: &State, position: usize) -> Option<String> {
    let objects = [state.vertex_array_binding.value, state.current_program.value].into_iter().flatten();
    let labelled = objects.filter_map(|id| capture.object(id)?.label.as_deref()).next();
    let mut groups = Vec::new();
    for (position, op) in capture.calls.ops()[..position].iter().enumerate() {
        match op {
            Op::pushGroup => groups.extend(capture.call(position).and_then(|call: Call| call.text("name"))),
            Op::popGroup => drop(groups.pop()),
            _ => {}
        }
    }
    let stages = state.program().and_then(|program| program.executable.as_ref()).into_iter().flat_map(|it| &it.stages);
    let mut lines = stages.flat_map(|stage| stage.source.value.lines());
    let named = || lines.find_map(|line| line.trim().strip_prefix("#define SHADER_NAME ")).map(str::trim);
    labelled.or(groups.pop()).or_else(named).map(Into::into)
}
