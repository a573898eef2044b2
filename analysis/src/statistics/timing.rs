//! Which commands to time together, and their times over several replays.

use std::ops::Range;

use afterimage_format::{
    Capture, Op,
    api::{Effect, constants::TIME_ELAPSED_EXT},
};
use serde::{Deserialize, Serialize};

use crate::outline::Outline;

/// Measuring has a cost of its own, so a capture with more GPU commands than this is timed in runs of several.
const MOST_SPANS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Method {
    TimerQueries,
    /// The CPU's clock, between waits for the GPU.
    Fenced,
}

impl Method {
    pub fn title(self) -> &'static str {
        if self == Self::Fenced { "GPU, estimated" } else { "GPU" }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub method: Method,
    pub renderer: String,
    /// How many replays the times are the median of.
    pub replays: usize,
    pub is_done: bool,
    /// The most commands that share one measurement evenly.
    pub run_length: usize,
    /// Each draw, clear and copy in order, with its milliseconds.
    pub commands: Vec<(usize, f64)>,
}

impl Timing {
    /// `samples` holds, for each replay, the milliseconds of each span.
    pub fn medians(spans: &[Vec<usize>], samples: &[Vec<f64>]) -> Vec<(usize, f64)> {
        let shared = spans.iter().enumerate().filter_map(|(index, span)| {
            let mut times: Vec<_> = samples.iter().filter_map(|replay| replay.get(index).copied()).collect();
            times.sort_by(f64::total_cmp);
            let each = times.get(times.len() / 2)? / span.len() as f64;
            Some(span.iter().map(move |&command| (command, each)))
        });
        shared.flatten().collect()
    }

    /// Milliseconds.
    pub fn of(&self, commands: Range<usize>) -> f64 {
        let [start, end] = [commands.start, commands.end].map(|edge| self.commands.partition_point(|it| it.0 < edge));
        self.commands[start..end].iter().fold(0.0, |sum, (_, time)| sum + time)
    }

    /// How the times were taken, as a sentence.
    pub fn describe(&self) -> String {
        let how = match self.method {
            Method::TimerQueries => "Timer queries",
            Method::Fenced => "An estimate, by the CPU's clock between waits for the GPU",
        };
        let shared =
            (self.run_length > 1).then(|| format!(" Runs of {} commands share their time evenly.", self.run_length));
        let replays = crate::text::counted(self.replays, "replay");
        format!("{how}: median of {replays} on {}.{}", self.renderer, shared.unwrap_or_default())
    }
}

/// The commands that make the GPU work, in runs to be timed as one. No run crosses from one pass into another.
pub fn spans(capture: &Capture, outline: &Outline) -> Vec<Vec<usize>> {
    let works = |op: Op| matches!(op.effect(), Effect::Draw | Effect::Clear | Effect::Copy);
    let commands: Vec<_> =
        (0..capture.command_count()).filter(|&it| capture.command(it).is_some_and(|it| works(it.op))).collect();
    let by_pass = commands.chunk_by(|&a, &b| outline.pass_of(a) == outline.pass_of(b));
    by_pass.flat_map(|pass| pass.chunks(commands.len().div_ceil(MOST_SPANS))).map(Vec::from).collect()
}

/// The positions of the page's own timer queries, inside which ours could not begin.
pub fn own_timers(capture: &Capture) -> impl Iterator<Item = usize> {
    (0..capture.calls.len()).filter(|&position| {
        let call = capture.call(position).filter(|call| matches!(call.op.family(), Op::beginQuery | Op::endQuery));
        call.is_some_and(|call| call.uint("target") == Some(TIME_ELAPSED_EXT))
    })
}
