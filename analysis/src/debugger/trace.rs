//! One run of a shader, step by step, and what a debugger asks of it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Lookup, Value};
use crate::{
    glsl::{
        Span, lexer,
        tree::{Scope, Storage},
    },
    text::{Line, counted},
};

/// How many values show beside one line.
const MOST_BESIDE: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    pub variables: Vec<Variable>,
    pub functions: Vec<String>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Variable {
    pub name: String,
    pub type_name: String,
    pub storage: Storage,
    pub previous: Scope,
    /// Whether the code that runs names it. Others have no values.
    pub is_used: bool,
    pub leaves: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StepKind {
    /// Writes the inputs.
    Start,
    /// Writes the parameters.
    Enter,
    /// A loop's body starts. Writes what its header changed.
    Iteration,
    /// A statement is about to call functions. Its own step follows theirs.
    Call,
    Statement,
    Return,
    /// A function's closing brace.
    Leave,
    Discard,
    /// Writes the outputs once more.
    End,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
    pub function: usize,
    pub scope: Scope,
    /// The step that called its function.
    pub caller: Option<usize>,
    /// It finishes the statement of an earlier [`StepKind::Call`].
    pub resumes: bool,
    pub unset: Vec<usize>,
    pub writes: Vec<Write>,
    /// What its condition or `return` came to, by leaf.
    pub result: Vec<(String, Value)>,
    pub lookups: Vec<Lookup>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Write {
    pub variable: usize,
    /// Which leaf of the variable, by number and by path.
    pub leaf: usize,
    pub path: String,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move<'a> {
    In,
    Over,
    Out,
    /// To the next of these lines, or else to the end.
    Until(&'a BTreeSet<u32>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LineCost {
    pub statements: usize,
    pub texture_reads: usize,
}

impl Step {
    /// Whether its writes have happened when the run stops at it. A statement's are yet to come.
    fn has_arrived(&self) -> bool {
        matches!(self.kind, StepKind::Start | StepKind::Enter | StepKind::Iteration | StepKind::End)
    }

    fn values(&self) -> impl Iterator<Item = &Value> {
        let results = self.result.iter().map(|(_, value)| value).chain(self.lookups.iter().map(|it| &it.result));
        self.writes.iter().map(|write| &write.value).chain(results)
    }
}

impl Trace {
    /// Whether the run went on after the last step.
    pub fn is_cut(&self) -> bool {
        self.steps.last().is_none_or(|last| !matches!(last.kind, StepKind::End | StepKind::Discard))
    }

    pub fn describe_cut(&self) -> Option<String> {
        let place =
            self.steps.last().map(|it| format!(", at line {} in {}", it.span.line, self.functions[it.function]));
        let (steps, place) = (counted(self.steps.len(), "step"), place.unwrap_or_default());
        self.is_cut().then(|| {
            format!("The run is too long to trace whole: it is cut after {steps}{place}. A watch reaches later lines.")
        })
    }

    /// The step and those that it was called from, innermost first.
    pub fn stack(&self, step: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(step).filter(|&it| it < self.steps.len()), |&it| self.steps[it].caller)
    }

    /// The step that a move from `from` stops at.
    pub fn moved(&self, from: usize, how: Move, forward: bool) -> usize {
        let depth = self.stack(from).count();
        let stops = |&index: &usize| {
            let (step, its_depth) = (&self.steps[index], self.stack(index).count());
            match how {
                Move::In => true,
                Move::Over => its_depth < depth || its_depth == depth && !step.resumes,
                Move::Out => its_depth < depth,
                Move::Until(lines) => {
                    !step.resumes && lines.range(step.span.line..=step.span.last_line).next().is_some()
                }
            }
        };
        match forward {
            true => (from + 1..self.steps.len()).find(stops).unwrap_or(self.steps.len().saturating_sub(1)),
            false => (0..from.min(self.steps.len())).rfind(stops).unwrap_or(0),
        }
    }

    /// The variables in `scope` when the run stops at `step`, innermost first, each with the leaves that have a value.
    pub fn variables_at(&self, step: usize, scope: Scope) -> Vec<(&Variable, Vec<&Write>)> {
        let mut values = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (_, past) in
            self.steps.iter().enumerate().take(step + 1).filter(|(it, past)| *it < step || past.has_arrived())
        {
            past.unset.iter().for_each(|variable| drop(values.remove(variable)));
            for write in &past.writes {
                values.entry(write.variable).or_default().insert(write.leaf, write);
            }
        }
        let mut names = BTreeSet::new();
        let visible = std::iter::successors(scope, |&it| self.variables[it].previous);
        let visible = visible.filter(|&it| names.insert(&self.variables[it].name) && self.variables[it].is_used);
        visible
            .map(|it| (&self.variables[it], values.remove(&it).unwrap_or_default().into_values().collect()))
            .collect()
    }

    /// For each line, what it gave the last time that it ran, up to and with `step`.
    pub fn beside_lines(&self, step: usize) -> BTreeMap<u32, Line> {
        let mut lines = BTreeMap::<_, Vec<&Step>>::new();
        for past in self.steps.iter().take(step + 1).filter(|it| !matches!(it.kind, StepKind::Start | StepKind::Call)) {
            let shown = lines.entry(past.span.last_line).or_default();
            shown.retain(|earlier| earlier.span.start < past.span.start);
            shown.push(past);
        }
        let text = |steps: Vec<&Step>| {
            let values: Vec<_> = steps.into_iter().flat_map(|step| self.outcome(step)).collect();
            let hidden = values.len().saturating_sub(MOST_BESIDE);
            let named =
                values[hidden..].iter().map(|(name, value)| Line::new().dim(format!("{name} = ")).then(value.brief()));
            (hidden > 0)
                .then(|| Line::new().dim("…"))
                .into_iter()
                .chain(named)
                .reduce(|all, next| all.plain("  ").then(next))
        };
        lines.into_iter().filter_map(|(line, steps)| Some((line, text(steps)?))).collect()
    }

    /// The line at which to watch a step, and its column if other statements run on that line.
    pub fn place_of(&self, step: usize, source: &str) -> Option<(u32, Option<u32>)> {
        let is_statement =
            |it: &&Step| !matches!(it.kind, StepKind::Start | StepKind::Enter | StepKind::Leave | StepKind::End);
        let Span { line, start, .. } = self.steps.get(step)?.span;
        let is_shared = self.steps.iter().filter(is_statement).any(|it| it.span.line == line && it.span.start != start);
        let column = source.get(lexer::line_start(source, line)?..start)?.chars().count() as u32 + 1;
        Some((line, Some(column).filter(|_| is_shared && is_statement(&&self.steps[step]))))
    }

    pub fn name_of(&self, write: &Write) -> String {
        format!("{}{}", self.variables[write.variable].name, write.path)
    }

    /// What a step wrote or came to, each with its name.
    pub fn outcome<'a>(&self, step: &'a Step) -> Vec<(String, &'a Value)> {
        let what = if step.kind == StepKind::Return { "return" } else { "condition" };
        let results = step.result.iter().map(|(path, value)| (format!("{what}{path}"), value));
        results.chain(step.writes.iter().map(|write| (self.name_of(write), &write.value))).collect()
    }

    pub fn costs(&self) -> BTreeMap<u32, LineCost> {
        let mut lines = BTreeMap::<_, LineCost>::new();
        for step in &self.steps {
            if matches!(step.kind, StepKind::Statement | StepKind::Iteration | StepKind::Return | StepKind::Discard) {
                lines.entry(step.span.line).or_default().statements += 1;
            }
            step.lookups.iter().for_each(|lookup| lines.entry(lookup.line).or_default().texture_reads += 1);
        }
        lines
    }

    /// The first step whose values are NaN or infinite. The inputs do not count.
    pub fn first_nan(&self) -> Option<usize> {
        let is_work = |step: &Step| !matches!(step.kind, StepKind::Start | StepKind::End);
        (0..self.steps.len()).find(|&it| is_work(&self.steps[it]) && !self.steps[it].values().all(Value::is_finite))
    }

    /// The statement that made a step's values: a parameter is made by its call.
    pub fn maker(&self, step: usize) -> usize {
        self.steps.get(step).filter(|it| it.kind == StepKind::Enter).and_then(|it| it.caller).unwrap_or(step)
    }

    /// The inputs that are NaN or infinite before the shader starts.
    pub fn nan_inputs(&self) -> Vec<&Write> {
        self.steps.iter().take(1).flat_map(|start| &start.writes).filter(|write| !write.value.is_finite()).collect()
    }

    /// A sentence on the values of a step that [`Self::first_nan`] found, or on there being none.
    pub fn describe_nan(&self, found: Option<usize>) -> String {
        let listed = |values: Vec<(String, &Value)>| {
            let bad = values.iter().filter(|(_, value)| !value.is_finite()).take(4);
            bad.map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
        };
        let inputs = listed(self.nan_inputs().into_iter().map(|it| (self.name_of(it), &it.value)).collect());
        let inputs = if inputs.is_empty() { inputs } else { format!(" The shader is given {inputs}.") };
        let Some(found) = found else {
            let extent = if self.is_cut() { " before the trace is cut" } else { "" };
            return format!("No statement gives NaN or infinity{extent}.{inputs}");
        };
        let (step, line) = (&self.steps[found], self.steps[self.maker(found)].span.line);
        let reads = step.lookups.iter().map(|lookup| (format!("{}(…)", lookup.function), &lookup.result));
        let values = listed(reads.chain(self.outcome(step)).collect());
        match step.kind {
            StepKind::Enter => format!("Line {line} calls {} with {values}.{inputs}", self.functions[step.function]),
            _ => format!("Line {line} gives {values}.{inputs}"),
        }
    }
}
