//! What each pass and each draw costs.

mod batching;
pub mod timing;

use std::ops::Range;

use afterimage_format::{Capture, ObjectId, Op, api::Effect};
use serde::{Deserialize, Serialize};

pub use batching::{Batcher, Reason, Reasons};
pub use timing::Timing;

use crate::{
    mesh::Draw,
    outline::Outline,
    sheet::{Cell, Heading, Sheet},
    state::{Step, Tracker},
    text::{self, Line},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub calls: u64,
    /// Those that took effect, as for all that follow.
    pub draws: u64,
    pub primitives: u64,
    /// Calls that allocate or fill a buffer, a texture or a renderbuffer.
    pub uploads: u64,
    pub uploaded_bytes: u64,
    /// Calls that changed a setting, a binding or a uniform.
    pub changes: u64,
    /// Calls that set one of those to what it was.
    pub redundant: u64,
}

impl Counts {
    fn add(&mut self, capture: &Capture, step: &Step, primitives: u64) {
        self.calls += 1;
        self.primitives = self.primitives.saturating_add(primitives);
        match step.call.op.effect() {
            _ if !step.took_effect || step.call.op == Op::getExtension => {}
            Effect::Draw => self.draws += 1,
            Effect::Upload => {
                let blob = step.call.data().and_then(|data| capture.blob(data.blob()?).ok());
                self.uploads += 1;
                self.uploaded_bytes += blob.map_or(0, |blob| blob.size);
            }
            Effect::State | Effect::Bind | Effect::Uniform if step.redundant => self.redundant += 1,
            Effect::State | Effect::Bind | Effect::Uniform => self.changes += 1,
            _ => {}
        }
    }
}

/// A draw's command, program, primitives and what kept it from the draw before. A tuple keeps 50,000 of them small.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrawCost(pub usize, pub Option<ObjectId>, pub u64, pub Reasons);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Statistics {
    pub total: Counts,
    /// For each of the outline's passes.
    pub passes: Vec<Counts>,
    pub draws: Vec<DrawCost>,
}

impl Statistics {
    pub fn new(tracker: &mut Tracker, outline: &Outline) -> Self {
        let (capture, mut batcher) = (tracker.capture().clone(), batching::Batcher::default());
        let mut all = Self { passes: vec![Counts::default(); outline.passes.len()], ..Self::default() };
        tracker.walk(|step| {
            if capture.frames.binary_search_by_key(&step.position, |frame| frame.calls.start).is_ok() {
                batcher = batching::Batcher::default();
            }
            if step.call.op.is_pseudo() {
                return;
            }
            let reasons = step.took_effect.then(|| batcher.see(&capture, &step)).flatten();
            let primitives = reasons.and_then(|_| Draw::of(step.call)).map_or(0, |draw| draw.primitives());
            all.draws
                .extend(reasons.map(|it| DrawCost(step.command, step.state.current_program.value, primitives, it)));
            let pass = outline.pass_of(step.command).map(|pass| &mut all.passes[pass]);
            pass.into_iter().chain([&mut all.total]).for_each(|counts| counts.add(&capture, &step, primitives));
        });
        all
    }

    pub fn pass_sheet(&self, outline: &Outline, timing: Option<&Timing>) -> Sheet {
        let numbers = [
            ("calls", 6),
            ("draws", 5),
            ("primitives", 9),
            ("uploads", 4),
            ("uploaded", 9),
            ("changes", 6),
            ("redundant", 6),
        ];
        let mut headings = vec![Heading::text("pass", 18)];
        headings.extend(timing.map(|_| Heading::numbers("GPU ms", 7)));
        headings.extend(numbers.map(|(title, width)| Heading::numbers(title, width)));
        let times = TimeColumn::new(timing, outline.passes.iter().map(|pass| pass.commands.clone()));
        let (passes, targets): (_, Vec<_>) =
            (self.passes.clone(), outline.passes.iter().map(|it| it.framebuffer).collect());
        let most = passes.iter().map(|counts| counts.primitives).max().unwrap_or(0) as f64;
        Sheet::new(headings, passes.len().min(targets.len()), move |index| {
            let (counts, name) = (passes[index], Line::new().plain(index + 1).dim(" → "));
            let name = if targets[index].is_some() { name.object(targets[index]) } else { name.plain("canvas") };
            let numbers = [
                Cell::count(counts.calls),
                Cell::count(counts.draws),
                Cell::count(counts.primitives).with_bar(counts.primitives as f64, most),
                Cell::count(counts.uploads),
                if counts.uploaded_bytes > 0 {
                    Cell::plain(text::bytes(counts.uploaded_bytes))
                } else {
                    Cell::count(0)
                },
                Cell::count(counts.changes),
                Cell::count(counts.redundant),
            ];
            [name.into()].into_iter().chain(times.cell(index)).chain(numbers).collect()
        })
    }

    pub fn draw_sheet(draws: Vec<DrawCost>, timing: Option<&Timing>) -> Sheet {
        let mut headings = vec![Heading::numbers("draw", 7)];
        headings.extend(timing.map(|_| Heading::numbers("GPU ms", 7)));
        headings.extend([
            Heading::numbers("primitives", 9),
            Heading::text("program", 12),
            Heading::text("kept from the draw before by", 46),
        ]);
        let times = TimeColumn::new(timing, draws.iter().map(|draw| draw.0..draw.0 + 1));
        let most = draws.iter().map(|draw| draw.2).max().unwrap_or(0) as f64;
        Sheet::new(headings, draws.len(), move |index| {
            let DrawCost(command, program, primitives, reasons) = draws[index];
            let why = match reasons.names()[..] {
                [] => Line::new().number("nothing: they could be one draw").into(),
                ref names => Cell::plain(names.join(", ")),
            };
            let rest =
                [Cell::count(primitives).with_bar(primitives as f64, most), Line::new().object(program).into(), why];
            [Cell::command(command)].into_iter().chain(times.cell(index)).chain(rest).collect()
        })
    }

    /// For each reason that occurs, the commonest first: how many draws it splits, and how many it alone splits.
    pub fn batching_sheet(&self) -> Sheet {
        let count = |holds: &dyn Fn(Reasons) -> bool| self.draws.iter().filter(|draw| holds(draw.3)).count() as u64;
        let tally = |(reason, name)| (name, count(&|it| it.has(reason)), count(&|it| it.is_only(reason)));
        let free = count(&|reasons| reasons == Reasons::default());
        let mut rows: Vec<_> =
            Reason::ALL.map(tally).into_iter().chain([("nothing: could be merged", free, free)]).collect();
        rows.retain(|row| row.1 > 0);
        rows.sort_by_key(|row| std::cmp::Reverse(row.1));
        let all = self.draws.len() as f64;
        let headings = vec![
            Heading::text("kept from the draw before by", 28),
            Heading::numbers("draws", 20),
            Heading::numbers("by this alone", 20),
        ];
        let bar = move |draws: u64| Cell::count(draws).with_bar(draws as f64, all);
        Sheet::of(headings, rows, move |&(name, draws, alone)| vec![Cell::plain(name), bar(draws), bar(alone)])
    }
}

/// Empty without a timing.
struct TimeColumn {
    times: Vec<f64>,
    longest: f64,
}

impl TimeColumn {
    fn new(timing: Option<&Timing>, rows: impl Iterator<Item = Range<usize>>) -> Self {
        let times: Vec<_> = rows.map_while(|commands| Some(timing?.of(commands))).collect();
        Self { longest: times.iter().copied().fold(0.0, f64::max), times }
    }

    fn cell(&self, row: usize) -> Option<Cell> {
        self.times.get(row).map(|&time| Cell::plain(format!("{time:.3}")).with_bar(time, self.longest))
    }
}
