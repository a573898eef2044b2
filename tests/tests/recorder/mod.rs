//! The recorder and the replay together: exact, and unnoticed by the page.

mod cases;
mod hooks;
mod idle;
mod live;
mod random;
mod scenes;

use afterimage_analysis::protocol::{Question, Verdict};
use afterimage_tests::{Engine, Result};
use anyhow::ensure;

/// Opens a capture, and fails unless its replay is exact and it has no notes.
fn assert_exact(engine: &Engine, file: Vec<u8>) -> Result<Verdict> {
    let notes = engine.open(file)?.notes;
    let verdict: Verdict = engine.ask(&Question::Verify)?;
    ensure!(verdict.is_exact() && verdict.setup_errors.is_empty() && notes.is_empty(), "{verdict:?} {notes:?}");
    Ok(verdict)
}

/// Checks every item, so that one run names all that fail.
pub fn check_each<T: std::fmt::Debug>(items: impl IntoIterator<Item = T>, mut check: impl FnMut(&T) -> Result<()>) {
    let outcomes: Vec<_> =
        items.into_iter().map(|item| check(&item).map_err(|error| format!("{item:?}: {error:#}"))).collect();
    assert!(!outcomes.is_empty(), "there was nothing to check");
    let failures: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
