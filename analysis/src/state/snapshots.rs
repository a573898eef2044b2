//! Each draw's state, as a file holds it: changes from the draw before.

use std::collections::BTreeSet;

use afterimage_format::model::DrawState;
use serde_json::Value;

use super::Tracker;
use crate::protocol::{StateDifference, StateValues};

pub fn record(tracker: &mut Tracker) -> Vec<DrawState> {
    let capture = tracker.capture().clone();
    let (mut states, mut before) = (Vec::new(), StateValues::new());
    tracker.walk(|step| {
        if step.call.op.is_draw() {
            let now = step.state.facts(&capture).values();
            let changes = differences(&before, &now).map(|(name, _, value)| (name.clone(), value.clone())).collect();
            states.push(DrawState { command: step.command, changes });
            before = now;
        }
    });
    states
}

/// Where the states in the file differ from those that its commands lead to. A difference that lasts is listed once.
pub fn compare(tracker: &mut Tracker) -> Vec<StateDifference> {
    let capture = tracker.capture().clone();
    let (mut found, mut recorded, mut lasting) = (Vec::new(), StateValues::new(), Vec::new());
    for DrawState { command, changes } in &capture.states {
        recorded.extend(changes.clone());
        recorded.retain(|_, value| !value.is_null());
        let replayed = tracker.after(*command).map(|state| state.facts(&capture).values()).unwrap_or_default();
        let now: Vec<_> =
            differences(&recorded, &replayed).map(|(n, a, b)| (n.clone(), a.clone(), b.clone())).collect();
        let fresh = now.iter().filter(|difference| !lasting.contains(*difference)).cloned();
        found.extend(fresh.map(|(name, recorded, replayed)| StateDifference {
            command: *command,
            name,
            recorded,
            replayed,
        }));
        lasting = now;
    }
    found
}

/// Each name with its two values. An absent name counts as null.
fn differences<'a>(a: &'a StateValues, b: &'a StateValues) -> impl Iterator<Item = (&'a String, &'a Value, &'a Value)> {
    let value = |values: &'a StateValues, name| values.get(name).unwrap_or(&Value::Null);
    let names: BTreeSet<_> = a.keys().chain(b.keys()).collect();
    names.into_iter().map(move |name| (name, value(a, name), value(b, name))).filter(|(_, a, b)| !same(a, b))
}

/// JSON tools may write 1.0 as 1, and a float's last digit as they like.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64().map(|a| a as f32) == b.as_f64().map(|b| b as f32)
        }
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        _ => a == b,
    }
}
