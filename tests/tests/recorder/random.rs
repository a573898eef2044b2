//! Seeded random call sequences, captured from a random point. Set `AFTERIMAGE_SEEDS` to try more.

use std::{cell::Cell, env};

use afterimage_analysis::protocol::{Question, StateValues, Verdict};
use afterimage_tests::{Result, Session};
use anyhow::ensure;

use super::check_each;

#[test]
fn replayed_state_and_pixels_equal_the_live_ones() -> Result<()> {
    let seeds: u32 = env::var("AFTERIMAGE_SEEDS").map_or(Ok(60), |seeds| seeds.parse())?;
    let session = Session::new()?;
    let (plain, recorded) = (session.open("recorder/random.html")?, session.open_recorded("recorder/random.html")?);
    let (engine, excused) = (session.engine()?, Cell::new(0));
    check_each(1..=seeds, |seed| {
        let play = format!("play({seed})");
        ensure!(plain.eval::<Vec<String>>(&play)? == recorded.eval::<Vec<String>>(&play)?, "the page saw the recorder");
        let notes = engine.open(recorded.blob_bytes("capture.blob()")?)?.notes;
        let verdict: Verdict = engine.ask(&Question::Verify)?;
        let state: StateValues = engine.ask(&Question::State { at: recorded.eval("capture.commands - 1")? })?;
        let (compared, differing): (usize, Vec<String>) =
            recorded.eval(&format!("compareState({})", serde_json::to_string(&state)?))?;
        ensure!(compared > 50 && verdict.readbacks > 0 && verdict.setup_errors.is_empty(), "{verdict:?}");
        if !(verdict.is_exact() && differing.is_empty()) {
            ensure!(!notes.is_empty(), "differs with no note: {verdict:?} {differing:?}");
            excused.set(excused.get() + 1);
        }
        Ok(())
    });
    assert!(excused.get() * 20 <= seeds, "{} of {seeds} captures were inexact, though they said so", excused.get());
    Ok(())
}
