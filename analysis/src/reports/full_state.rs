//! Every piece of state, under WebGL's own names.

use super::{Entry, Report, Section};
use crate::{edit::can_override, state::Tracker, text::Line};

/// `None` if the capture has no such command.
pub fn full_state(tracker: &mut Tracker, command: usize) -> Option<Report> {
    let capture = tracker.capture().clone();
    Report::with_changes(tracker, command, |state, _| {
        let entries = state.facts(&capture).0.into_iter().map(|(name, fact)| {
            let entry = Entry::new(&name, Line::new().values(&fact.value)).set_by(fact.origin);
            if can_override(&name) { entry.editable(name, &fact.value) } else { entry }
        });
        Report(vec![Section::new("State", entries)])
    })
}
