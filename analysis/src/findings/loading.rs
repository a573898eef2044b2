//! What was seen in a page as it loaded, which its capture may have missed.

use afterimage_format::{
    Op,
    api::{Effect, Group, Kind},
    stack::Site,
};
use serde::{Deserialize, Serialize};

use super::{Finding, Rule, Severity, hints::CANVAS_READ_FIX, wording::quoted};
use crate::{state::Tracker, text::counted};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Loading {
    pub first_error: Option<LoadError>,
    /// The number of calls after which the recorder stopped looking, if it found no error in them.
    pub unchecked_after: Option<usize>,
    pub blank_read: Option<BlankRead>,
}

/// `toDataURL` or its like, on a canvas that was blank and has no `preserveDrawingBuffer`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlankRead {
    pub name: String,
    pub stack: Vec<Site>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoadError {
    pub name: String,
    /// Numbers as they are written, and objects by their class.
    pub args: Vec<String>,
    pub error: u32,
    pub stack: Vec<Site>,
    /// What the browser's console said.
    pub reason: Option<String>,
}

impl Loading {
    pub(super) fn findings(&self, tracker: &Tracker) -> impl Iterator<Item = Finding> {
        let read = self.blank_read.as_ref().map(|BlankRead { name, stack }| {
            let message =
                format!("{} read a blank canvas. The browser clears a canvas once it has presented it.", quoted(name));
            finding(Rule::CanvasRead, Severity::Hint, message, CANVAS_READ_FIX, stack)
        });
        self.first_error.as_ref().and_then(|error| error.finding(tracker)).into_iter().chain(read)
    }

    pub(super) fn note(&self) -> Option<String> {
        Some(format!(
            "While the page loaded, only its first {} were checked for errors.",
            counted(self.unchecked_after?, "call")
        ))
    }
}

fn finding(rule: Rule, severity: Severity, message: String, fix: &str, stack: &[Site]) -> Finding {
    let (commands, objects, source) = Default::default();
    Finding {
        rule,
        severity,
        command: None,
        message,
        fix: fix.into(),
        cause: None,
        count: 1,
        commands,
        objects,
        source,
        stack: stack.into(),
    }
}

impl LoadError {
    /// `None` if the same call fails in the capture too, where more is known of it.
    fn finding(&self, tracker: &Tracker) -> Option<Finding> {
        let capture = tracker.capture();
        let is_repeat = |(&position, &error): (&usize, &u32)| {
            let place = capture.calls.stack(position).and_then(|stack| capture.stack(stack).next());
            let is_alike =
                capture.call(position).is_some_and(|call| call.op.name() == self.name) && error == self.error;
            is_alike && place.is_none_or(|place| Some(place) == self.stack.first())
        };
        if tracker.rejections().iter().any(is_repeat) {
            return None;
        }
        let overloads = Op::ALL.iter().filter(|op| op.name() == self.name);
        let op = overloads.min_by_key(|op| op.stored_params().len().abs_diff(self.args.len()));
        let args = self.args.iter().enumerate().map(|(nth, arg)| {
            let group = match op.and_then(|op| op.params().get(nth)).map(|param| param.kind) {
                Some(Kind::Enum(group)) => Some(group),
                Some(Kind::IntSetting | Kind::FloatSetting) => {
                    self.args[nth - 1].parse().ok().and_then(Group::of_setting)
                }
                _ => None,
            };
            group.and_then(|group| group.name(arg.parse().ok()?)).map_or(arg.clone(), Into::into)
        });
        let call = quoted(&format!("{}({})", self.name, args.collect::<Vec<_>>().join(", ")));
        let error = Group::Error.name(self.error).unwrap_or("an error".into());
        let reason = self.reason.as_deref().map(|reason| format!(" The browser says: {}", quoted(reason)));
        let message = format!("While the page loaded, {call} raised {error}.{}", reason.unwrap_or_default());
        // A page may ask for what it does not get, to learn what the browser has.
        let severity =
            if op.is_some_and(|op| op.effect() == Effect::Query) { Severity::Warning } else { Severity::Error };
        let fix = "Correct this call first, since later faults may follow from it.";
        Some(finding(Rule::GlError, severity, message, fix, &self.stack))
    }
}
