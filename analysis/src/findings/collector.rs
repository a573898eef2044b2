//! Grades what the rules report, and groups the repeats.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
};

use afterimage_format::{Capture, ObjectId};

use super::{At, Finding, Findings, Grade, LogLine, Named, Rule, Severity};
use crate::{state::Origin, text::counted};

const MOST_PER_RULE: usize = 50;
const MOST_COMMANDS: usize = 100;

/// The words of a finding. Text from the page goes between backticks; see [`linked`](super::linked).
#[derive(Clone, Debug, Default)]
pub struct Detail {
    pub message: String,
    pub fix: String,
    pub cause: Origin,
    pub source: Vec<LogLine>,
}

impl Detail {
    pub fn new(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { message: message.into(), fix: fix.into(), ..Self::default() }
    }

    pub fn caused_by(self, cause: Origin) -> Self {
        Self { cause, ..self }
    }

    /// Puts the message inside a longer one.
    pub fn within(self, sentence: impl FnOnce(&str) -> String) -> Self {
        Self { message: sentence(&self.message), ..self }
    }
}

/// One occurrence of a fault.
pub struct Fault {
    rule: Rule,
    severity: Severity,
    command: usize,
    objects: Vec<ObjectId>,
    /// Occurrences of a rule with the same key are one finding.
    key: u64,
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Fault {
    pub fn new(rule: Rule, severity: Severity, command: usize) -> Self {
        Self { rule, severity, command, objects: Vec::new(), key: 0 }
    }

    /// Names the objects that it is mainly about.
    pub fn about(mut self, objects: impl IntoIterator<Item = ObjectId>) -> Self {
        self.objects.splice(..0, objects);
        self
    }

    pub fn grouped_by(self, key: impl Hash) -> Self {
        Self { key: hash(key), ..self }
    }
}

impl At<'_> {
    /// A fault of this call. A draw involves its program, vertex array and framebuffer.
    pub(super) fn fault(&self, rule: Rule, severity: Severity) -> Fault {
        let (state, fault) = (self.state, Fault::new(rule, severity, self.command));
        let bound = [state.current_program, state.vertex_array_binding, state.draw_framebuffer];
        match self.call.op.is_draw() {
            true => fault.about(bound.into_iter().filter_map(|binding| binding.value)),
            false => fault.about(self.call.objects().chain(self.call.location().map(|location| location.program))),
        }
    }
}

/// The severity under the user's grades, or `None` if they silence it.
fn graded(grades: &[Grade], rule: Rule, own: Severity, objects: impl Fn() -> Vec<Named>) -> Option<Severity> {
    let involves =
        |name: &String| objects().iter().any(|it| it.label.as_ref() == Some(name) || name.parse() == Ok(it.id));
    let applying =
        grades.iter().filter(|it| it.rule.is_none_or(|it| it == rule) && it.object.as_ref().is_none_or(involves));
    applying
        .max_by_key(|grade| (grade.object.is_some(), grade.rule.is_some()))
        .map_or(Some(own), |grade| grade.severity)
}

pub struct Collector<'a> {
    capture: &'a Capture,
    grades: &'a [Grade],
    findings: Vec<Finding>,
    /// Each group's place in `findings` and its latest command. `None` for those past the limit.
    groups: HashMap<(Rule, Severity, u64), Option<(usize, usize)>>,
    groups_of: BTreeMap<Rule, usize>,
    silenced: HashSet<(Rule, Severity, u64)>,
}

impl<'a> Collector<'a> {
    pub fn new(capture: &'a Capture, grades: &'a [Grade]) -> Self {
        let (findings, groups, groups_of, silenced) = Default::default();
        Self { capture, grades, findings, groups, groups_of, silenced }
    }

    /// `describe` runs only for the first of a group.
    pub fn add(&mut self, fault: Fault, describe: impl FnOnce() -> Detail) {
        let (&Fault { rule, command, key, .. }, capture) = (&fault, self.capture);
        let named = || {
            let mut seen = HashSet::new();
            let ids = fault.objects.iter().copied().filter(|&id| !id.is_foreign() && seen.insert(id));
            ids.map(|id| Named { id, label: capture.object(id).and_then(|it| it.label.clone()) }).collect()
        };
        let Some(severity) = graded(self.grades, rule, fault.severity, named) else {
            self.silenced.insert((rule, fault.severity, key));
            return;
        };
        let group = self.groups.entry((rule, severity, hash((key, fault.severity)))).or_insert_with(|| {
            let groups = self.groups_of.entry(rule).or_default();
            *groups += 1;
            // The first of each severity always shows, so that the limit cannot hide an error.
            if *groups > MOST_PER_RULE && self.findings.iter().any(|it| it.rule == rule && it.severity == severity) {
                return None;
            }
            let Detail { message, fix, cause, source } = describe();
            let stack = capture.position(command).and_then(|position| capture.calls.stack(position));
            self.findings.push(Finding {
                rule,
                severity,
                command: Some(command),
                message,
                fix,
                cause: cause.command().filter(|&cause| cause != command),
                count: 0,
                commands: Vec::new(),
                objects: named(),
                source,
                stack: stack.into_iter().flat_map(|stack| capture.stack(stack)).cloned().collect(),
            });
            Some((self.findings.len() - 1, usize::MAX))
        });
        if let Some((place, latest)) = group
            && std::mem::replace(latest, command) != command
        {
            let finding = &mut self.findings[*place];
            finding.count += 1;
            finding.commands.extend((finding.count <= MOST_COMMANDS).then_some(command));
        }
    }

    /// Adds a finding from outside the capture.
    pub fn add_whole(&mut self, finding: Finding) {
        match graded(self.grades, finding.rule, finding.severity, Vec::new) {
            Some(severity) => {
                *self.groups_of.entry(finding.rule).or_default() += 1;
                self.findings.push(Finding { severity, ..finding });
            }
            None => drop(self.silenced.insert((finding.rule, finding.severity, hash(finding.message)))),
        }
    }

    pub fn finish(mut self) -> Findings {
        self.findings.sort_by_key(|finding| (Reverse(finding.severity), finding.rule, finding.command));
        let left_out = self.groups_of.iter().filter_map(|(&rule, &groups)| {
            let more = groups - self.findings.iter().filter(|finding| finding.rule == rule).count();
            (more > 0).then(|| format!("The list leaves out {} of {}.", counted(more, "more finding"), rule.id()))
        });
        Findings { notes: left_out.collect(), findings: self.findings, silenced: self.silenced.len() }
    }
}
