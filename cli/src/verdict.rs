//! How a replay compares with the page, in sentences and as JSON.

use afterimage_analysis::{
    protocol::{Opened, Question, Verdict},
    reports,
};
use afterimage_browser::Engine;
use anyhow::Result;
use serde::Serialize;

use crate::terminal::{progress, report};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub exact: bool,
    captured_on: String,
    #[serde(flatten)]
    opened: Opened,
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
    fn differences(&self) -> Vec<String> {
        let mut lines: Vec<_> = reports::differences(&self.verdict).iter().map(ToString::to_string).collect();
        if !self.exact && self.captured_on != self.opened.renderer {
            lines.push(format!("Captured on {}, replayed on {}.", self.captured_on, self.opened.renderer));
        }
        lines
    }

    /// The caveats, then the differences.
    pub fn details(&self) -> Vec<String> {
        reports::caveats(&self.opened).iter().map(ToString::to_string).chain(self.differences()).collect()
    }

    /// Warns on standard error if the replay differs.
    pub fn warn(&self) {
        if !self.exact {
            report("warning", format!("the replay differs from the page\n{}", self.differences().join("\n")));
        }
    }
}

/// Names what stands in the way of an exact replay, before it starts.
pub fn warn_of_caveats(opened: &Opened) {
    reports::caveats(opened).iter().for_each(|caveat| report("warning", caveat));
}
