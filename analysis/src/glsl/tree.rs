//! A shader as a typed tree. Its nodes name their tokens, so that a rewrite keeps all that it does not change.

use std::{collections::BTreeSet, ops::Range, rc::Rc};

use afterimage_format::constants::{FRAGMENT_SHADER, VERTEX_SHADER};
use serde::{Deserialize, Serialize};

use super::{
    Span,
    preprocessor::Word,
    types::{Struct, Type},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    Vertex,
    Fragment,
}

impl Stage {
    pub fn of(gl_enum: u32) -> Self {
        if gl_enum == VERTEX_SHADER { Self::Vertex } else { Self::Fragment }
    }

    pub fn gl_enum(self) -> u32 {
        if self == Self::Vertex { VERTEX_SHADER } else { FRAGMENT_SHADER }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Vertex { "vertex" } else { "fragment" }
    }
}

/// Indices into a shader's `words`.
pub type Tokens = Range<usize>;

/// The variables in scope: the one declared last, which leads to the others through [`Variable::previous`].
pub type Scope = Option<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Storage {
    /// Parameters too.
    Local,
    /// Constants too.
    Global,
    Uniform,
    Input,
    Output,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub storage: Storage,
    pub previous: Scope,
    /// It is declared with a value, or is a parameter that is passed one.
    pub is_initialised: bool,
    pub constant: Vec<f64>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub returns: Type,
    /// Each with whether it is `out` or `inout`.
    pub parameters: Vec<(Type, bool)>,
}

/// All that a shader declares. The tree refers to variables and functions by their index here.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub structs: Vec<Rc<Struct>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// A literal, or a built-in name that is not among the variables.
    Atom,
    Variable(usize),
    Field(String),
    Index,
    Length,
    Call(usize),
    Builtin(String),
    Construct,
    /// Any unary or binary operator that changes nothing, and the comma.
    Operator(String),
    /// An assignment, increment or decrement of the first operand.
    Assign,
    Conditional,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub operands: Vec<Expr>,
    pub ty: Type,
    /// With any parentheses around it.
    pub tokens: Tokens,
    /// Its components, if it is a constant that is known.
    pub constant: Vec<f64>,
    pub(super) height: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An expression or a declaration.
    Simple,
    Label,
    Block,
    If,
    Loop,
    Switch,
    Return,
    Discard,
    Break,
    Continue,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: Kind,
    pub tokens: Tokens,
    /// The tokens before its blocks, and after them: only `do` has any after.
    pub head: Tokens,
    pub tail: Tokens,
    /// The outermost expressions of both, in order.
    pub exprs: Vec<Expr>,
    pub declared: Vec<usize>,
    /// An `if` always has two.
    pub blocks: Vec<Block>,
    pub scope_after: Scope,
}

/// A branch or a body, whether or not it has braces.
#[derive(Clone, Debug)]
pub struct Block {
    pub id: usize,
    /// From the start of what introduces it, such as `if` or `else`. An `else` that is not written touches no line.
    pub span: Span,
    pub scope: Scope,
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub function: usize,
    /// The variable of each parameter that has a name.
    pub parameters: Vec<Option<usize>>,
    /// The return type as it is written. The head starts with it.
    pub returns: Tokens,
    pub head: Tokens,
    pub end: usize,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Shader {
    pub stage: Stage,
    pub source: Rc<str>,
    pub extensions: Vec<String>,
    pub is_version_3: bool,
    /// The `#extension` and `#pragma` lines that apply.
    pub directives: Vec<String>,
    pub words: Vec<Word>,
    pub symbols: Symbols,
    pub definitions: Vec<Definition>,
    /// The index of `main` among them.
    pub main: usize,
    pub globals: Scope,
}

impl Symbols {
    /// Innermost first, hidden ones included.
    pub fn in_scope(&self, scope: Scope) -> impl Iterator<Item = usize> {
        std::iter::successors(scope, |&variable| self.variables[variable].previous)
    }
}

impl Expr {
    /// Itself and all inside it, operands first, as they are evaluated.
    pub fn all(&self) -> Vec<&Self> {
        let (mut found, mut waiting) = (Vec::new(), vec![self]);
        while let Some(expr) = waiting.pop() {
            found.push(expr);
            waiting.extend(&expr.operands);
        }
        found.reverse();
        found
    }

    pub fn variable(&self) -> Option<usize> {
        if let ExprKind::Variable(variable) = self.kind { Some(variable) } else { None }
    }

    pub fn callee(&self) -> Option<usize> {
        if let ExprKind::Call(function) = self.kind { Some(function) } else { None }
    }
}

impl Statement {
    /// Every expression outside its blocks.
    pub fn all_exprs(&self) -> impl Iterator<Item = &Expr> {
        self.exprs.iter().flat_map(Expr::all)
    }

    /// Whether there is anything to it but its blocks, a label, a type or a semicolon.
    pub fn acts(&self) -> bool {
        match self.kind {
            Kind::Simple => !(self.exprs.is_empty() && self.declared.is_empty()),
            kind => !matches!(kind, Kind::Block | Kind::Label),
        }
    }
}

impl Block {
    /// Itself and all inside it, outer ones first.
    pub fn all(&self) -> Vec<&Self> {
        let (mut found, mut next) = (vec![self], 0);
        while let Some(&block) = found.get(next) {
            found.extend(block.statements.iter().flat_map(|statement| &statement.blocks));
            next += 1;
        }
        found
    }

    pub fn all_statements(&self) -> impl Iterator<Item = &Statement> {
        self.all().into_iter().flat_map(|block| &block.statements)
    }

    /// The scope before the statement at `gap`, or at the end.
    pub fn scope_at(&self, gap: usize) -> Scope {
        gap.checked_sub(1).map_or(self.scope, |before| self.statements[before].scope_after)
    }
}

impl Shader {
    pub fn span(&self, tokens: &Tokens) -> Span {
        self.words[tokens.clone()].iter().map(|word| word.span).reduce(Span::join).unwrap_or_default()
    }

    /// The functions that a call of `function` may run, itself included, in the order of the source.
    pub fn reached_from(&self, function: usize) -> Vec<&Definition> {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![function]);
        while let Some(function) = waiting.pop() {
            let definition = self.definitions.iter().find(|it| it.function == function);
            let statements =
                definition.filter(|_| reached.insert(function)).into_iter().flat_map(|it| it.body.all_statements());
            waiting.extend(statements.flat_map(Statement::all_exprs).filter_map(Expr::callee));
        }
        self.definitions.iter().filter(|definition| reached.contains(&definition.function)).collect()
    }

    /// The functions that `main` may run.
    pub fn reached(&self) -> Vec<&Definition> {
        self.reached_from(self.definitions[self.main].function)
    }
}
