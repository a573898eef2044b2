//! `afterimage trace`

use std::collections::BTreeMap;

use afterimage_analysis::{
    debugger::{Candidate, Debugging, Invocation, LineCost, StepKind, Traced},
    protocol::Question,
};
use afterimage_browser::Engine;
use afterimage_format::ObjectId;
use anyhow::Result;
use serde::Serialize;

use crate::{
    options::BrowserOptions,
    terminal::{print_json, print_lines},
    watch::{RunArgs, report_notes},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    run: RunArgs,
    /// Print only the first statement that gives NaN or infinity
    #[arg(long)]
    nan: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    browser: BrowserOptions,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    shader: ObjectId,
    pub first_nan: Nan,
    pub steps: Vec<Step>,
    /// By line.
    cost: BTreeMap<u32, LineCost>,
    cut: bool,
    pub primitives: Vec<Candidate>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Nan {
    /// Null if no statement gives one.
    line: Option<u32>,
    pub message: String,
}

#[derive(Serialize)]
pub struct Step {
    kind: StepKind,
    line: u32,
    function: String,
    /// What it wrote or came to.
    values: BTreeMap<String, Vec<serde_json::Value>>,
    #[serde(skip)]
    pub text: String,
}

pub fn trace(engine: &Engine, at: usize, invocation: Invocation) -> Result<Run> {
    let Traced { shader, trace, candidates, notes, .. } =
        engine.ask(&Question::Debug(Debugging::Trace { at, invocation }))?;
    let steps = trace.steps.iter().enumerate().filter(|(_, step)| step.kind != StepKind::Call).map(|(index, step)| {
        let (kind, line, function) = (step.kind, step.span.line, trace.functions[step.function].clone());
        let outcome = trace.outcome(step);
        let reads = step.lookups.iter().map(|lookup| lookup.describe().to_string());
        let parts = reads.chain(outcome.iter().map(|(name, value)| format!("{name} = {value}")));
        let parts: Vec<_> = parts.chain((kind == StepKind::Discard).then(|| "discard".into())).collect();
        let text = format!("{}{function}:{line}  {}", "  ".repeat(trace.stack(index).count() - 1), parts.join(", "));
        let values = outcome.into_iter().map(|(name, value)| (name, value.json().collect())).collect();
        Step { kind, line, function, values, text: text.trim_end().into() }
    });
    let found = trace.first_nan();
    let line = found.map(|step| trace.steps[trace.maker(step)].span.line);
    let (steps, first_nan) = (steps.collect(), Nan { line, message: trace.describe_nan(found) });
    Ok(Run { shader, first_nan, steps, cost: trace.costs(), cut: trace.is_cut(), primitives: candidates, notes })
}

pub fn run(args: &Args) -> Result<()> {
    let run = args.run.ask(&args.browser, |engine, invocation| trace(engine, args.run.at, invocation))?;
    if !args.json {
        report_notes(&run.notes, &run.primitives);
    }
    match (args.json, args.nan) {
        (true, true) => print_json(&run.first_nan),
        (true, false) => print_json(&run),
        (false, true) => print_lines([&run.first_nan.message]),
        (false, false) => print_lines(run.steps.iter().map(|step| &step.text)),
    }
}
