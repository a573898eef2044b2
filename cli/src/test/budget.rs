//! The most that a case's capture may cost.

use std::rc::Rc;

use afterimage_analysis::{
    findings::{Grade, Severity},
    outline::Outline,
    state::Tracker,
    statistics::Statistics,
    text::{bytes, grouped},
};
use anyhow::{Context, Result, anyhow};
use bytesize::ByteSize;
use serde::Deserialize;

use crate::{check, files::CaptureFile, replayer::Replayer};

const FINDINGS_SHOWN: usize = 5;

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    draws: Option<u64>,
    uploads: Option<u64>,
    upload_bytes: Option<ByteSize>,
    memory: Option<ByteSize>,
    errors: Option<usize>,
    warnings: Option<usize>,
    hints: Option<usize>,
    /// As `check --rule` takes them.
    rules: Option<Vec<String>>,
}

impl Budget {
    pub fn or(self, defaults: Self) -> Self {
        super::suite::or_else!(self, defaults; draws, uploads, upload_bytes, memory, errors, warnings, hints, rules)
    }

    pub fn grades(&self) -> Result<Vec<Grade>> {
        self.rules
            .iter()
            .flatten()
            .map(|rule| rule.parse().map_err(|error| anyhow!("in `rules`, {rule:?}: {error}")))
            .collect()
    }

    /// A sentence for each limit that is passed, with lines under it that say by what.
    pub fn breaches(&self, file: &CaptureFile, replayer: &mut Replayer) -> Result<Vec<String>> {
        let mut tracker = Tracker::new(Rc::new(file.capture.clone()), Rc::default(), Rc::default());
        let outline = Outline::new(&mut tracker);
        let total = Statistics::new(&mut tracker, &outline).total;
        let live = file.capture.objects.iter().filter(|object| !object.deleted);
        let memory = live.map(|object| object.bytes).fold(0, u64::saturating_add);
        let size = |it| format!("{} ({})", bytes(it), grouped(it));
        let costs: [(_, _, _, &dyn Fn(u64) -> String); 4] = [
            ("draws", total.draws, self.draws, &grouped),
            ("uploads", total.uploads, self.uploads, &grouped),
            ("upload_bytes", total.uploaded_bytes, self.upload_bytes.map(|it| it.as_u64()), &size),
            ("memory", memory, self.memory.map(|it| it.as_u64()), &size),
        ];
        let over = costs.into_iter().filter_map(|(name, cost, limit, text)| {
            let limit = limit.filter(|&limit| cost > limit)?;
            Some(format!("Over budget: `{name}` is {}, and may be {}.", text(cost), text(limit)))
        });
        Ok(over.chain(self.findings(file, replayer).context("cannot check the capture for findings")?).collect())
    }

    fn findings(&self, file: &CaptureFile, replayer: &mut Replayer) -> Result<Vec<String>> {
        let limits = [
            ("errors", Severity::Error, self.errors),
            ("warnings", Severity::Warning, self.warnings),
            ("hints", Severity::Hint, self.hints),
        ];
        let mut lines = Vec::new();
        if limits.iter().all(|(.., limit)| limit.is_none()) {
            return Ok(lines);
        }
        let engine = replayer.engine_for(&file.capture)?;
        engine.open(file.bytes.clone())?;
        let findings = check::check(engine, &self.grades()?)?;
        for (name, severity, limit) in limits {
            let count = findings.count(severity);
            if let Some(limit) = limit.filter(|&limit| count > limit) {
                lines.push(format!("Over budget: `{name}` is {count}, and may be {limit}."));
                let shown = findings.findings.iter().filter(|it| it.severity == severity).take(FINDINGS_SHOWN);
                lines.extend(shown.map(|finding| format!("  {}: {}", finding.rule.id(), finding.message)));
            }
        }
        Ok(lines)
    }
}
