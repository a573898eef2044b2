//! Records every statement that runs, with what it writes.

use std::collections::BTreeSet;

use super::{
    MOST_ADDED, Plan, Target,
    slots::{Use, Writer, record_size},
};
use crate::{
    debugger::StepKind,
    glsl::{
        Fault, Shader, Span, Stage, builtins,
        tree::{Block, Definition, Expr, ExprKind, Kind, Scope, Statement, Storage},
        types::{Basic, Leaf, Scalar, Type},
    },
};

/// How much of one variable a record holds.
pub const MOST_COMPONENTS: usize = 512;

/// A place in the shader that writes records. Each holds the result's leaves, then for each target its indices and leaves.
#[derive(Clone)]
pub struct Site<'a> {
    pub role: Role<'a>,
    pub span: Span,
    pub function: usize,
    pub scope: Scope,
    /// What a condition, a `return` or a part of a texture read comes to.
    pub result: Vec<Leaf>,
    pub targets: Vec<(Target, Vec<Leaf>)>,
    /// The variables that it declares without a value.
    pub unset: Vec<usize>,
    pub statement: Option<&'a Statement>,
}

#[derive(Clone, Copy)]
pub enum Role<'a> {
    Step(StepKind),
    /// What a loop's header wrote as it ended.
    AfterLoop,
    /// The parts of a texture read, in the order that they come.
    Coordinate,
    Level,
    Texel(&'a Expr),
}

pub struct Tracer<'a> {
    pub shader: &'a Shader,
    pub sites: Vec<Site<'a>>,
    /// The variables that the running code names.
    pub used: BTreeSet<usize>,
    writer: Writer,
    plan: Plan,
    start: String,
    /// The bytes of code added so far, and the line at which they became too many.
    added: usize,
    overflow: Option<u32>,
}

impl<'a> Tracer<'a> {
    pub fn new(shader: &'a Shader) -> Result<Self, Fault> {
        let reached = shader.reached();
        let statements = reached.iter().flat_map(|definition| definition.body.all_statements());
        let mut used: BTreeSet<_> = statements.flat_map(Statement::all_exprs).filter_map(Expr::variable).collect();
        let variables = &shader.symbols.variables;
        used.extend(variables.iter().position(|it| it.name == "gl_FragCoord" && shader.stage == Stage::Fragment));
        // Naming an input that the page's shader does not would change what the program must link with.
        let is_given = |&&it: &&usize| match variables[it].storage {
            Storage::Uniform | Storage::Input => true,
            storage => storage == Storage::Global && variables[it].is_initialised,
        };
        let given: Vec<_> = used.iter().filter(is_given).map(|&variable| Target::whole(shader, variable)).collect();

        let writer = Writer { is_version_3: shader.is_version_3 };
        let (sites, plan, start, added, overflow) = Default::default();
        let mut tracer = Self { shader, sites, used, writer, plan, start, added, overflow };
        let main = &shader.definitions[shader.main];
        let site = site(main, Role::Step(StepKind::Start), shader.span(&main.head), main.body.scope);
        tracer.start = tracer.record(site, None, given);
        reached.into_iter().for_each(|definition| tracer.definition(definition));
        match tracer.overflow {
            Some(line) => Err(Fault::new(line, "the shader is too large to trace. Use a watch")),
            None => Ok(tracer),
        }
    }

    pub fn source(&self, usage: Use) -> String {
        self.writer.harness(self.shader, self.start.clone(), usage).around(self.shader, &self.plan)
    }

    fn has_room(&mut self, whole: &str, leaves: &[Leaf], span: Span) -> bool {
        self.added = self.added.saturating_add(record_size(whole, leaves));
        self.overflow = self.overflow.or((self.added > MOST_ADDED).then_some(span.line));
        self.overflow.is_none()
    }

    /// Adds a site, and gives the code that writes its record.
    fn record(&mut self, mut site: Site<'a>, result: Option<(String, &Type)>, targets: Vec<Target>) -> String {
        let parts = |whole: &str, leaves: &[Leaf]| {
            leaves.iter().map(|leaf| (format!("{whole}{}", leaf.path), leaf.basic)).collect::<Vec<_>>()
        };
        let mut values = Vec::new();
        if self.overflow.is_some() {
            return String::new();
        }
        if let Some((text, ty)) = result {
            site.result = ty.leaves(MOST_COMPONENTS);
            if !self.has_room(&text, &site.result, site.span) {
                return String::new();
            }
            values = parts(&text, &site.result);
        }
        for target in targets {
            let leaves = target.ty.leaves(MOST_COMPONENTS);
            values.extend(target.indices.iter().map(|it| (format!("int({})", it.text), Basic::vector(Scalar::Int, 1))));
            let text = target.text(self.shader);
            if !self.has_room(&text, &leaves, site.span) {
                return String::new();
            }
            values.extend(parts(&text, &leaves));
            site.targets.push((target, leaves));
        }
        self.sites.push(site);
        self.writer.record(self.sites.len() - 1, values)
    }

    /// Those that have a value, and the others.
    fn declared(&self, variables: impl Iterator<Item = usize>) -> (Vec<Target>, Vec<usize>) {
        let (set, unset): (Vec<_>, _) = variables.partition(|&it| self.shader.symbols.variables[it].is_initialised);
        (set.into_iter().map(|variable| Target::whole(self.shader, variable)).collect(), unset)
    }

    fn definition(&mut self, definition: &'a Definition) {
        let (shader, body) = (self.shader, &definition.body);
        let is_main = definition.function == shader.definitions[shader.main].function;
        if !is_main {
            let (passed, unset) = self.declared(definition.parameters.iter().flatten().copied());
            let enter = site(definition, Role::Step(StepKind::Enter), shader.span(&definition.head), body.scope);
            let code = self.record(Site { unset, ..enter }, None, passed);
            self.plan.at_gap(body, 0, &code);
        }
        for block in body.all() {
            for (index, _) in block.statements.iter().enumerate().filter(|(_, statement)| statement.acts()) {
                self.statement(definition, block, index);
            }
        }
        if !is_main && body.statements.last().is_none_or(|last| last.kind != Kind::Return) {
            let code = self.record(closing(shader, definition, StepKind::Leave), None, Vec::new());
            self.plan.at_gap(body, body.statements.len(), &code);
        }
    }

    fn statement(&mut self, definition: &'a Definition, block: &'a Block, index: usize) {
        let (shader, statement) = (self.shader, &block.statements[index]);
        let span = shader.span(if statement.tail.is_empty() { &statement.head } else { &statement.tail });
        let here = |kind| Site {
            statement: Some(statement),
            ..site(definition, Role::Step(kind), span, block.scope_at(index))
        };
        for expr in statement.all_exprs() {
            self.lookup(definition, expr);
        }
        if statement.all_exprs().any(|expr| expr.callee().is_some()) {
            let code = self.record(here(StepKind::Call), None, Vec::new());
            self.plan.at_gap(block, index, &code);
        }
        let mut written = Target::all(shader, &statement.exprs, &statement.declared);
        let (mut targets, unset) = self.declared(statement.declared.iter().copied());
        // As in `float whole, part = modf(x, whole);`, it may write what it declares without a value.
        targets.extend(written.iter().filter(|it| it.is_outside(statement) || unset.contains(&it.variable)).cloned());
        written.retain(|target| target.is_outside(statement));
        match statement.kind {
            Kind::Simple => {
                let code = self.record(Site { unset, ..here(StepKind::Statement) }, None, targets);
                self.plan.at_gap(block, index + 1, &code);
            }
            // GLSL ES 1.00 lets nothing be added to a loop's header.
            Kind::Loop => {
                let body = &statement.blocks[0];
                targets.extend(unset.into_iter().map(|variable| Target::whole(shader, variable)));
                let span = shader.span(&statement.head);
                let code = self.record(Site { scope: body.scope, span, ..here(StepKind::Iteration) }, None, targets);
                self.plan.at_gap(body, 0, &code);
                if !written.is_empty() {
                    let code = self.record(Site { role: Role::AfterLoop, ..here(StepKind::Iteration) }, None, written);
                    self.plan.at_gap(block, index + 1, &code);
                }
            }
            kind => {
                let (step, returns) = match kind {
                    Kind::Return => (StepKind::Return, Some(&shader.symbols.functions[definition.function].returns)),
                    Kind::Discard => (StepKind::Discard, None),
                    _ => (StepKind::Statement, None),
                };
                let result =
                    statement.exprs.first().map(|value| (Plan::decision(statement), returns.unwrap_or(&value.ty)));
                let code = self.record(here(step), result, targets);
                self.plan.when_decided(statement, &code);
            }
        }
    }

    /// Passes the coordinate, the level and the result of a texture read through functions that record them.
    fn lookup(&mut self, definition: &'a Definition, expr: &'a Expr) {
        let (ExprKind::Builtin(name), [_, coordinate, rest @ ..]) = (&expr.kind, &expr.operands[..]) else { return };
        if !builtins::reads_texture(name) || coordinate.ty.basic().is_none() || expr.ty.basic().is_none() {
            return;
        }
        let level = rest.first().filter(|_| name.contains("Lod") || name.contains("Fetch"));
        let parts = [(Role::Coordinate, Some(coordinate)), (Role::Level, level), (Role::Texel(expr), Some(expr))];
        for (role, part) in parts {
            let Some((part, basic)) = part.and_then(|part| Some((part, part.ty.basic()?))) else { continue };
            let (name, ty) = (format!("afterimage_pass{}", self.sites.len()), basic.declared());
            let site = site(definition, role, self.shader.span(&expr.tokens), None);
            let code = self.record(site, Some(("value".into(), &part.ty)), Vec::new());
            self.plan.helpers += &format!("{ty} {name}({ty} value) {{ {code}return value; }} ");
            self.plan.wrap(part, &format!("{name}("));
        }
    }
}

fn site<'a>(definition: &Definition, role: Role<'a>, span: Span, scope: Scope) -> Site<'a> {
    let (result, targets, unset) = Default::default();
    Site { role, span, function: definition.function, scope, result, targets, unset, statement: None }
}

/// A site on a function's closing brace.
pub fn closing<'a>(shader: &Shader, definition: &Definition, kind: StepKind) -> Site<'a> {
    let scope = definition.body.scope_at(definition.body.statements.len());
    site(definition, Role::Step(kind), shader.words[definition.end - 1].span, scope)
}
