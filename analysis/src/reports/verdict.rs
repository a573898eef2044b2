//! The replay's verdict and its caveats, as sentences.

use crate::{
    protocol::{Opened, Verdict},
    text::{Line, Span, counted},
};

/// Of readbacks and states that differ, the first few say enough.
const MOST_LISTED: usize = 5;

/// Nothing, if the replay is exact and so was its setup.
pub fn differences(verdict: &Verdict) -> Vec<Line> {
    let frames = (1..).zip(&verdict.frames).filter_map(|(frame, difference)| match difference {
        None => Some(format!("Frame {frame}: the file holds no picture to compare with.")),
        Some(difference) => difference.first.map(|[x, y]| {
            let (differing, largest) = (counted(difference.differing as usize, "pixel"), difference.largest);
            format!("Frame {frame}: {differing} off by up to {largest} of 255, first at {x}, {y}.")
        }),
    });
    let at = |command| Line::new().with(Span::Command(command));
    let readbacks = verdict.differing_readbacks.iter().map(|&command| at(command).plain(" read back other bytes."));
    let states = verdict
        .differing_states
        .iter()
        .map(|it| at(it.command).plain(format!(" {} is {}, and the file says {}.", it.name, it.replayed, it.recorded)));
    let setup =
        verdict.setup_errors.iter().map(|(call, error)| format!("Recreating the start, {call} raised {error}."));
    frames
        .chain(setup.take(MOST_LISTED))
        .map(|text| Line::new().plain(text))
        .chain(readbacks.take(MOST_LISTED))
        .chain(states.take(MOST_LISTED))
        .collect()
}

/// What this browser lacks, and what the capture could not record.
pub fn caveats(opened: &Opened) -> Vec<Line> {
    let notes = opened.notes.iter().map(|note| match note.object {
        Some(object) => Line::new().dim("Note: ").object(Some(object)).plain(format!(": {}", note.message)),
        None => Line::new().dim("Note: ").plain(&note.message),
    });
    opened.shortfalls.iter().map(|shortfall| Line::new().plain(shortfall)).chain(notes).collect()
}
