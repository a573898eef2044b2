//! Every rule finds its faults, and healthy frames raise no alarm.

mod pane;
mod planted;
mod scenes;

use afterimage_analysis::{
    findings::{Findings, Request, Severity},
    protocol::Question,
};
use afterimage_tests::{Engine, Result};
use anyhow::ensure;

fn check(engine: &Engine, file: Vec<u8>) -> Result<Findings> {
    engine.open(file)?;
    let request = Request { fates: engine.ask(&Question::Fates)?, ..Request::default() };
    Ok(engine.ask(&Question::Check(request.into()))?)
}

fn ensure_only_hints(found: &Findings) -> Result<()> {
    ensure!(found.count(Severity::Hint) == found.findings.len(), "a false alarm:\n{}", found.lines().join("\n"));
    Ok(())
}
