//! What the rules ask of a program's source. Where a shader cannot be read, each answer is the one that alarms least.

mod zeros;

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    rc::Rc,
};

use afterimage_format::api::glsl::Scalar;

pub use self::zeros::Harm;
use super::At;
use crate::glsl::{
    Shader, Stage,
    tree::{Block, Expr, ExprKind, Kind, Statement, Storage},
    types,
};

/// Each program's shaders, read when a rule first asks.
#[derive(Default)]
pub struct Shaders(RefCell<HashMap<Option<usize>, Rc<Sources>>>);

impl Shaders {
    /// Those of the program in use.
    pub fn of(&self, At { state, .. }: &At) -> Rc<Sources> {
        let executable = state.program().and_then(|program| program.executable.as_ref());
        let read = |wanted| {
            let stage = executable?.stages.iter().find(|it| Stage::of(it.shader.stage.0) == wanted)?;
            Shader::parse(wanted, &stage.source.value, &state.context.extensions).ok().map(Source::new)
        };
        let sources = || Rc::new(Sources { vertex: read(Stage::Vertex), fragment: read(Stage::Fragment) });
        self.0.borrow_mut().entry(executable.map(|it| it.link)).or_insert_with(sources).clone()
    }
}

pub struct Sources {
    pub vertex: Option<Source>,
    pub fragment: Option<Source>,
}

impl Sources {
    pub fn stages(&self) -> impl Iterator<Item = &Source> {
        self.vertex.iter().chain(&self.fragment)
    }

    pub fn may_read(&self, uniform: &str) -> bool {
        self.stages().any(|stage| stage.uses(uniform))
    }

    /// Whether some use of it lies outside every branch.
    pub fn always_reads(&self, uniform: &str) -> bool {
        self.stages().any(|stage| stage.always.contains(last_name(uniform)))
    }

    /// What it does to the draw that this uniform is zero, if that is certain.
    pub fn harm_of_zero(&self, uniform: &str) -> Option<Harm> {
        zeros::harm(&self.vertex.as_ref()?.shader, &self.fragment.as_ref()?.shader, uniform)
    }

    /// The type of the fragment shader's output at a location, which may have none.
    pub fn output(&self, location: u32) -> Option<Option<Scalar>> {
        let source = self.fragment.as_ref()?;
        if !source.shader.is_version_3 {
            let has_several = source.shader.directives.iter().any(|line| line.contains("GL_EXT_draw_buffers"));
            let is_written = location == 0 && (source.uses("gl_FragColor") || source.uses("gl_FragData"));
            return (!has_several).then_some(is_written.then_some(Scalar::Float));
        }
        let variables = source.shader.symbols.variables.iter();
        let mut outputs = variables.filter(|it| it.storage == Storage::Output && !it.name.starts_with("gl_"));
        let found = outputs.find(|output| {
            let words = source.declaration(&output.name);
            let first = words.windows(3).find(|it| it[0] == "location").and_then(|it| it[2].parse().ok()).unwrap_or(0);
            let count = if let types::Type::Array(_, length) = output.ty { length.unwrap_or(usize::MAX) } else { 1 };
            location.checked_sub(first).is_some_and(|nth| (nth as usize) < count)
        });
        Some(found.and_then(|output| output.ty.leaves(1).pop()).map(|leaf| match leaf.basic.scalar {
            types::Scalar::Int => Scalar::Int,
            types::Scalar::Uint => Scalar::Uint,
            _ => Scalar::Float,
        }))
    }
}

/// `color`, of `lights[2].color[0]`.
fn last_name(uniform: &str) -> &str {
    let member = uniform.rsplit('.').next().unwrap_or(uniform);
    member.split('[').next().unwrap_or(member)
}

pub struct Source {
    pub shader: Shader,
    /// The global variables and the fields that `main` can reach, and those that it reaches outside every branch.
    used: HashSet<String>,
    always: HashSet<String>,
}

impl Source {
    fn new(shader: Shader) -> Self {
        let reached = shader.reached().into_iter().flat_map(|definition| definition.body.all_statements());
        let used = reached.flat_map(Statement::all_exprs).filter_map(|expr| name_in(&shader, expr)).collect();
        let (mut always, mut called) = (HashSet::new(), HashSet::new());
        let mut waiting = vec![&shader.definitions[shader.main].body];
        while let Some(block) = waiting.pop() {
            for expr in unguarded(&shader, block) {
                always.extend(name_in(&shader, expr));
                let callee = expr.callee().filter(|&function| called.insert(function));
                waiting.extend(shader.definitions.iter().filter(|it| Some(it.function) == callee).map(|it| &it.body));
            }
        }
        Self { shader, used, always }
    }

    pub fn uses(&self, name: &str) -> bool {
        self.used.contains(last_name(name))
    }

    /// The words from the start of a global's declaration up to its name.
    fn declaration(&self, name: &str) -> Vec<&str> {
        let (words, mut depth) = (self.shader.words.iter().map(|word| word.text.as_str()), 0);
        let mut statement = Vec::new();
        for word in words {
            depth += i32::from(word == "(") - i32::from(word == ")");
            match word {
                ";" | "}" => statement.clear(),
                _ if word == name && depth == 0 => break,
                _ => statement.push(word),
            }
        }
        statement
    }

    /// The last `precision` statement's word for a type.
    pub fn default_precision(&self, glsl: &str) -> Option<&str> {
        let mut statements = self.shader.words.windows(3).filter(|it| it[0].text == "precision" && it[2].text == glsl);
        statements.next_back().map(|it| it[1].text.as_str())
    }

    /// That of a uniform, whose type takes its default from `glsl`.
    pub fn precision(&self, uniform: &str, glsl: &str) -> Option<&str> {
        let own =
            self.declaration(last_name(uniform)).into_iter().rfind(|it| matches!(*it, "highp" | "mediump" | "lowp"));
        own.or_else(|| self.default_precision(glsl))
    }

    /// The first line that `main` can reach with a word for which `is_wanted` holds, and that word.
    pub fn find_word(&self, is_wanted: impl Fn(&str) -> bool) -> Option<(u32, &str)> {
        let statements = self.shader.reached().into_iter().flat_map(|definition| &definition.body.statements);
        let mut words = statements.flat_map(|statement| &self.shader.words[statement.tokens.clone()]);
        words.find(|word| is_wanted(&word.text)).map(|word| (word.span.line, word.text.as_str()))
    }
}

fn name_in(shader: &Shader, expr: &Expr) -> Option<String> {
    match &expr.kind {
        ExprKind::Field(name) => Some(name.clone()),
        &ExprKind::Variable(index) => {
            Some(&shader.symbols.variables[index]).filter(|it| it.storage != Storage::Local).map(|it| it.name.clone())
        }
        _ => None,
    }
}

/// Whether a statement's blocks may skip what follows it. Discarding does not count, since it leaves no pixel.
fn may_leave(statement: &Statement) -> bool {
    let mut inner = statement.blocks.iter().flat_map(Block::all_statements);
    inner.any(|it| {
        it.kind == Kind::Return || statement.kind != Kind::Loop && matches!(it.kind, Kind::Break | Kind::Continue)
    })
}

/// The expressions that run whenever the block does.
fn unguarded<'a>(shader: &Shader, block: &'a Block) -> Vec<&'a Expr> {
    let mut found = Vec::new();
    for statement in &block.statements {
        let mut waiting: Vec<_> = statement.exprs.iter().collect();
        while let Some(expr) = waiting.pop() {
            let branches = matches!(&expr.kind, ExprKind::Operator(it) if it == "&&" || it == "||");
            let count = if branches || expr.kind == ExprKind::Conditional { 1 } else { usize::MAX };
            waiting.extend(expr.operands.iter().take(count));
            found.push(expr);
        }
        let is_fixed = |expr: &Expr| {
            expr.variable()
                .is_none_or(|it| statement.declared.contains(&it) || !shader.symbols.variables[it].constant.is_empty())
        };
        if statement.kind == Kind::Block || statement.kind == Kind::Loop && statement.all_exprs().all(is_fixed) {
            found.extend(statement.blocks.iter().flat_map(|block| unguarded(shader, block)));
        }
        if may_leave(statement) {
            break;
        }
    }
    found
}
