//! How a replay compares with the page, in sentences and as JSON.

use afterimage_analysis::{
    picture::Difference,
    protocol::{Opened, Question, Verdict},
};
use afterimage_browser::Engine;
use anyhow::Result;
use serde::Serialize;

use crate::terminal::{count, progress, report};

const EXAMPLES: usize = 5;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub exact: bool,
    captured_on: String,
    #[serde(flatten)]
    pub opened: Opened,
    #[serde(flatten)]
    verdict: Verdict,
}

impl Comparison {
    pub fn make(engine: &Engine, opened: Opened, captured_on: String) -> Result<Self> {
        let _progress = progress("Replaying");
        let verdict: Verdict = engine.ask(&Question::Verify)?;
        Ok(Self { exact: verdict.is_exact(), captured_on, opened, verdict })
    }

    /// One sentence for each way in which the replay differs; none if it is exact.
    pub fn differences(&self) -> Vec<String> {
        let Verdict { frames, readbacks, differing_readbacks, differing_states, .. } = &self.verdict;
        let mut lines: Vec<_> = frames.iter().enumerate().filter_map(describe_frame).collect();
        if let Some(first) = differing_readbacks.first() {
            let differing = differing_readbacks.len();
            lines.push(format!("{differing} of {} differ, first at command {first}", count(*readbacks, "readback")));
        }
        lines.extend(differing_states.iter().take(EXAMPLES).map(|state| {
            format!("at command {}, {} was {} and is now {}", state.command, state.name, state.recorded, state.replayed)
        }));
        if differing_states.len() > EXAMPLES {
            lines.push(format!("and {}", count(differing_states.len() - EXAMPLES, "more state difference")));
        }
        if !self.exact && self.captured_on != self.opened.renderer {
            lines.push(format!("captured on {}, replayed on {}", self.captured_on, self.opened.renderer));
        }
        lines
    }

    /// Warns on standard error if the replay differs.
    pub fn warn(&self) {
        if !self.exact {
            report("warning", format!("the replay differs from the page\n{}", self.differences().join("\n")));
        }
    }
}

fn describe_frame((frame, difference): (usize, &Option<Difference>)) -> Option<String> {
    let Some(Difference { differing, total, largest, first }) = difference else {
        return Some(format!("frame {frame}: the file holds no picture to compare with"));
    };
    first.map(|[x, y]| {
        format!("frame {frame}: {differing} of {total} pixels differ, by up to {largest} of 255, first at {x},{y}")
    })
}

/// What stands in the way of an exact replay, known before it starts.
pub fn caveats(opened: &Opened) -> impl Iterator<Item = String> {
    opened.shortfalls.iter().cloned().chain(opened.notes.iter().map(|note| format!("not captured exactly: {note}")))
}

pub fn warn_of_caveats(opened: &Opened) {
    caveats(opened).for_each(|caveat| report("warning", caveat));
}
