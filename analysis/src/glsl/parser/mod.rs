//! Reads preprocessed tokens into the tree, resolving names and types on the way.

mod declarations;
mod expressions;
mod statements;

use std::{collections::HashMap, rc::Rc};

use super::{
    Fault, Span, builtins,
    preprocessor::{Preprocessed, Word, preprocess},
    tree::{Definition, Expr, Scope, Shader, Stage, Symbols, Variable},
    types::{Struct, Type},
};

/// Browsers refuse much deeper nesting too.
const MOST_DEPTH: usize = 160;
const MOST_FUNCTIONS: usize = 4096;
/// WebGL allows no longer token.
const MOST_CHARACTERS: usize = 1024;

type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone)]
enum Meaning {
    Variable(usize),
    Struct(Rc<Struct>),
}

struct Parser<'a> {
    words: &'a [Word],
    at: usize,
    depth: usize,
    stage: Stage,
    is_version_3: bool,
    symbols: Symbols,
    /// Innermost last.
    meanings: HashMap<String, Vec<Meaning>>,
    /// The names in scope, in the order of their declarations.
    names: Vec<String>,
    scope: Scope,
    blocks: usize,
    definitions: Vec<Definition>,
}

impl Shader {
    /// `extensions` are the WebGL extensions that are enabled.
    pub fn parse(stage: Stage, source: &str, extensions: &[String]) -> Result<Self> {
        let Preprocessed { words, is_version_3, directives } = preprocess(source, extensions)?;
        if let Some(long) = words.iter().find(|word| word.text.len() > MOST_CHARACTERS) {
            return Err(Fault::new(long.span.line, "a name or a number is too long"));
        }
        let mut parser = Parser::new(&words, stage, is_version_3, Symbols::default());
        for (name, ty, storage) in builtins::variables(stage) {
            let (name, constant) = (name.into(), Vec::new());
            parser.declare(Variable { name, ty, storage, previous: None, is_initialised: false, constant });
        }
        while parser.at < words.len() {
            parser.declaration(true)?;
            if parser.symbols.functions.len().max(parser.definitions.len()) > MOST_FUNCTIONS {
                return Err(parser.fault("the shader has too many functions"));
            }
        }
        let main = parser.definitions.iter().position(|it| parser.symbols.functions[it.function].name == "main");
        let main = main.ok_or_else(|| parser.fault("the shader has no main function"))?;
        let Parser { symbols, definitions, scope: globals, .. } = parser;
        let (source, extensions) = (source.into(), extensions.to_vec());
        Ok(Self { stage, source, extensions, is_version_3, directives, words, symbols, definitions, main, globals })
    }

    /// Reads `words` as one expression that stands where `scope` holds.
    pub fn parse_expression(&self, words: &[Word], scope: Scope) -> Result<Expr> {
        let mut parser = Parser::new(words, self.stage, self.is_version_3, self.symbols.clone());
        for known in &self.symbols.structs {
            parser.name(&known.name, Meaning::Struct(known.clone()));
        }
        for variable in self.symbols.in_scope(scope).collect::<Vec<_>>().into_iter().rev() {
            parser.name(&self.symbols.variables[variable].name, Meaning::Variable(variable));
        }
        let expr = parser.expression()?;
        if parser.at < words.len() { Err(parser.unexpected("the end of the expression")) } else { Ok(expr) }
    }
}

impl<'a> Parser<'a> {
    fn new(words: &'a [Word], stage: Stage, is_version_3: bool, symbols: Symbols) -> Self {
        let (meanings, names, definitions) = Default::default();
        let (at, depth, blocks) = (0, 0, 0);
        Self { words, at, depth, stage, is_version_3, symbols, meanings, names, scope: None, blocks, definitions }
    }

    /// A token after the next, or "" past the end.
    fn ahead(&self, count: usize) -> &'a str {
        self.words.get(self.at + count).map_or("", |word| &word.text)
    }

    fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn is_at_identifier(&self) -> bool {
        self.peek().starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }

    fn identifier(&mut self) -> Result<&'a str> {
        let name = self.is_at_identifier().then(|| self.peek()).ok_or_else(|| self.unexpected("a name"))?;
        self.at += 1;
        Ok(name)
    }

    /// Moves past the next `text`.
    fn skip_past(&mut self, text: &str) -> Result<()> {
        while !self.peek().is_empty() && self.peek() != text {
            self.at += 1;
        }
        self.expect(text)
    }

    fn fault(&self, reason: impl Into<String>) -> Fault {
        Fault::new(self.words.get(self.at).or(self.words.last()).map_or(1, |word| word.span.line), reason)
    }

    fn unexpected(&self, wanted: &str) -> Fault {
        match self.peek() {
            "" => self.fault(format!("expected {wanted}, but nothing follows")),
            found => self.fault(format!("expected {wanted}, but found `{found}`")),
        }
    }

    /// From a token that has been read to the last one read.
    fn span_from(&self, start: usize) -> Span {
        self.words[start].span.join(self.words[self.at - 1].span)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MOST_DEPTH {
            return Err(self.fault("the code is nested too deeply"));
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }

    /// What `read` declares goes out of scope afterwards.
    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (scope, names) = (self.scope, self.names.len());
        let outcome = read(self);
        for name in self.names.split_off(names) {
            self.meanings.get_mut(&name).map(Vec::pop);
        }
        self.scope = scope;
        outcome
    }

    fn name(&mut self, name: &str, meaning: Meaning) {
        self.meanings.entry(name.into()).or_default().push(meaning);
        self.names.push(name.into());
    }

    fn declare(&mut self, variable: Variable) -> usize {
        let index = self.symbols.variables.len();
        self.name(&variable.name, Meaning::Variable(index));
        self.symbols.variables.push(Variable { previous: self.scope.replace(index), ..variable });
        index
    }

    fn meaning(&self, name: &str) -> Option<&Meaning> {
        self.meanings.get(name)?.last()
    }

    /// The shader's own names come first: GLSL ES 1.00 may use the type names that 3.00 adds.
    fn type_named(&self, name: &str) -> Option<Type> {
        match self.meaning(name) {
            Some(Meaning::Struct(known)) => Some(Type::Struct(known.clone())),
            Some(Meaning::Variable(_)) => None,
            None => Type::named(name),
        }
    }
}
