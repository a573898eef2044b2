//! Turns the records of a traced shader into steps.

use std::collections::BTreeMap;

use super::{Lookup, Step, StepKind, Trace, Value, Variable, Write};
use crate::glsl::{
    instrument::{
        slots::{Reader, Slot},
        trace::{Role, Site, Tracer, closing},
    },
    tree::{Expr, ExprKind, Statement, Storage},
    types::{Basic, Scalar, Type},
};

/// `is_whole` unless the run wrote more slots than these.
pub fn decode(tracer: &Tracer, slots: &[Slot], is_whole: bool) -> Trace {
    let (shader, mut reader) = (tracer.shader, Reader::new(slots, tracer.shader.is_version_3));
    let (steps, values, reading) = Default::default();
    let mut decoder = Decoder { tracer, steps, frames: vec![Frame::default()], values, reading };
    while reader.site().and_then(|site| decoder.record(tracer.sites.get(site)?, &mut reader)).is_some() {}
    if is_whole && decoder.steps.last().is_some_and(|last| last.kind != StepKind::Discard) {
        let is_output = |write: &&Write| shader.symbols.variables[write.variable].storage == Storage::Output;
        let outputs = decoder.values.values().filter(is_output).cloned().collect();
        decoder.step(
            &closing(shader, &shader.definitions[shader.main], StepKind::End),
            StepKind::End,
            outputs,
            Vec::new(),
        );
    }
    let variables = shader.symbols.variables.iter().enumerate().map(|(index, variable)| Variable {
        name: variable.name.clone(),
        type_name: variable.ty.to_string(),
        storage: variable.storage,
        previous: variable.previous,
        is_used: variable.storage == Storage::Local || tracer.used.contains(&index),
        leaves: variable.ty.leaf_count(),
    });
    let functions = shader.symbols.functions.iter().map(|function| function.name.clone()).collect();
    Trace { variables: variables.collect(), functions, steps: decoder.steps }
}

#[derive(Default)]
struct Frame<'a> {
    caller: Option<usize>,
    last_step: Option<usize>,
    /// The statement that is making calls, and the functions that it has entered.
    calling: Option<&'a Statement>,
    entered: Vec<usize>,
    /// The uniform that each parameter with samplers stands for.
    samplers: BTreeMap<usize, String>,
    /// For the step that is still to come.
    lookups: Vec<Lookup>,
}

struct Decoder<'a> {
    tracer: &'a Tracer<'a>,
    steps: Vec<Step>,
    frames: Vec<Frame<'a>>,
    /// By variable and leaf.
    values: BTreeMap<(usize, usize), Write>,
    /// The coordinate and level of each texture read that has begun.
    reading: Vec<(Value, Option<Value>)>,
}

impl<'a> Decoder<'a> {
    /// `None` if the record is not whole, or is out of place.
    fn record(&mut self, site: &Site<'a>, reader: &mut Reader) -> Option<()> {
        let result = site.result.iter().map(|leaf| Some((leaf.path.clone(), reader.value(leaf.basic)?)));
        let (mut result, writes) = (result.collect::<Option<Vec<_>>>()?, writes(site, reader)?);
        self.values.extend(writes.iter().map(|write| ((write.variable, write.leaf), write.clone())));
        match site.role {
            Role::Coordinate => self.reading.push((result.pop()?.1, None)),
            Role::Level => self.reading.last_mut()?.1 = Some(result.pop()?.1),
            Role::Texel(expr) => {
                let ExprKind::Builtin(function) = expr.kind.clone() else { return None };
                let ((coordinate, level), sampler) = (self.reading.pop()?, self.uniform(expr.operands.first()?));
                let offset =
                    expr.operands.last().filter(|_| function.ends_with("Offset")).map(|it| it.constant.clone());
                let (line, result, offset) = (site.span.line, result.pop()?.1, offset.unwrap_or_default());
                let lookup = Lookup { function, line, sampler, coordinate, level, offset, result, texel: None };
                self.frames.last_mut()?.lookups.push(lookup);
            }
            Role::AfterLoop => self.steps.last_mut()?.writes.extend(writes),
            Role::Step(kind) => {
                if kind == StepKind::Enter {
                    self.enter(site.function)?;
                }
                self.step(site, kind, writes, result)?;
                if matches!(kind, StepKind::Return | StepKind::Leave) && self.frames.len() > 1 {
                    self.frames.pop();
                }
            }
        }
        Some(())
    }

    fn step(
        &mut self,
        site: &Site<'a>,
        kind: StepKind,
        writes: Vec<Write>,
        result: Vec<(String, Value)>,
    ) -> Option<()> {
        let frame = self.frames.last_mut()?;
        let is_calling = frame.calling.zip(site.statement).is_some_and(|(calling, it)| std::ptr::eq(calling, it));
        let resumes = is_calling && !matches!(kind, StepKind::Call | StepKind::Iteration);
        (frame.calling, frame.last_step) = (site.statement.filter(|_| kind == StepKind::Call), Some(self.steps.len()));
        frame.entered.clear();
        let (caller, lookups) = (frame.caller, std::mem::take(&mut frame.lookups));
        let (&Site { span, function, scope, .. }, unset) = (site, site.unset.clone());
        self.steps.push(Step { kind, span, function, scope, caller, resumes, unset, writes, result, lookups });
        Some(())
    }

    fn enter(&mut self, function: usize) -> Option<()> {
        let frame = self.frames.last()?;
        let exprs: Vec<_> = frame.calling.into_iter().flat_map(Statement::all_exprs).collect();
        let mut calls: Vec<_> = exprs.iter().filter(|expr| expr.callee() == Some(function)).collect();
        // Calls come in the order of the source, unless the statement can skip some.
        let skips = |expr: &&Expr| match &expr.kind {
            ExprKind::Operator(operator) => operator == "&&" || operator == "||",
            kind => *kind == ExprKind::Conditional,
        };
        if !exprs.iter().any(skips) {
            calls =
                calls.into_iter().skip(frame.entered.iter().filter(|&&it| it == function).count()).take(1).collect();
        }
        let definition = self.tracer.shader.definitions.iter().find(|it| it.function == function)?;
        let samplers = definition.parameters.iter().enumerate().filter_map(|(index, &parameter)| {
            let mut names = calls.iter().map(|call| self.uniform(call.operands.get(index)?));
            let first = names.next()??;
            names.all(|name| name.as_ref() == Some(&first)).then_some((parameter?, first))
        });
        let new = Frame { caller: frame.last_step, samplers: samplers.collect(), ..Frame::default() };
        self.frames.last_mut()?.entered.push(function);
        self.frames.push(new);
        Some(())
    }

    /// The name of the uniform, or of the part of one, that an expression stands for.
    fn uniform(&self, expr: &Expr) -> Option<String> {
        match (&expr.kind, &expr.operands[..]) {
            _ if matches!(expr.ty, Type::Basic(_)) => None,
            (&ExprKind::Variable(index), _) => {
                let variable = &self.tracer.shader.symbols.variables[index];
                let passed = || self.frames.last()?.samplers.get(&index).cloned();
                if variable.storage == Storage::Uniform { Some(variable.name.clone()) } else { passed() }
            }
            (ExprKind::Field(name), [whole]) => Some(format!("{}.{name}", self.uniform(whole)?)),
            (ExprKind::Index, [whole, index]) => {
                let counter = || self.values.get(&(index.variable()?, 0))?.value.numbers().next();
                Some(format!("{}[{}]", self.uniform(whole)?, index.constant.first().copied().or_else(counter)?))
            }
            _ => None,
        }
    }
}

fn writes(site: &Site, reader: &mut Reader) -> Option<Vec<Write>> {
    let mut writes = Vec::new();
    for (target, leaves) in &site.targets {
        let (mut first, mut indices) = (target.first_leaf, Vec::new());
        for index in &target.indices {
            // WebGL clamps an index that is out of range.
            let given = reader.value(Basic::vector(Scalar::Int, 1))?.numbers().next()?;
            let clamped = (given as usize).min(index.length.saturating_sub(1));
            first = first.saturating_add(clamped.saturating_mul(index.stride));
            indices.push(clamped.to_string());
        }
        let path = target.path_with(indices);
        for (nth, leaf) in leaves.iter().enumerate() {
            let (path, value) = (format!("{path}{}", leaf.path), reader.value(leaf.basic)?);
            writes.push(Write { variable: target.variable, leaf: first.saturating_add(nth), path, value });
        }
    }
    Some(writes)
}
