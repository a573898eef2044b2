//! Writes a shader out again, with code added to it. Every token stays on its line, so logs still make sense.

use std::collections::HashMap;

use super::{DISCARDED, PAGE_MAIN};
use crate::glsl::{
    Shader,
    tree::{Block, Definition, Expr, Kind, Statement, Tokens},
};

/// The code to add. None of it has a line break.
#[derive(Default)]
pub struct Plan {
    /// By block, and the number of statements before the place.
    gaps: HashMap<(usize, usize), String>,
    /// By a statement's first token.
    decided: HashMap<usize, String>,
    /// What opens a parenthesis around an expression.
    wraps: HashMap<Tokens, String>,
    /// Functions that the added code calls.
    pub(super) helpers: String,
}

impl Plan {
    /// Runs `code` before a block's statement number `gap`, or at its end, after what was added there before.
    pub(super) fn at_gap(&mut self, block: &Block, gap: usize, code: &str) {
        self.gaps.entry((block.id, gap)).or_default().push_str(code);
    }

    /// Runs `code` just before an `if`, a `switch` or a jump acts. Any value that it acts on is in [`Self::decision`].
    pub(super) fn when_decided(&mut self, statement: &Statement, code: &str) {
        self.decided.entry(statement.tokens.start).or_default().push_str(code);
    }

    pub(super) fn decision(statement: &Statement) -> String {
        format!("afterimage_value{}", statement.tokens.start)
    }

    /// Writes `opening`, the expression and `)`. A later wrap goes around an earlier one.
    pub(super) fn wrap(&mut self, expr: &Expr, opening: &str) {
        self.wraps.entry(expr.tokens.clone()).or_default().insert_str(0, opening);
    }

    pub(super) fn print(&self, shader: &Shader, line: u32) -> String {
        let can_discard = shader.words.iter().any(|word| word.text == "discard");
        let mut printer = Printer { shader, plan: self, can_discard, out: String::new(), line };
        let mut next = 0;
        for (index, definition) in shader.definitions.iter().enumerate() {
            printer.words(next..definition.head.start);
            printer.definition(definition, index == shader.main);
            next = definition.end;
        }
        printer.words(next..shader.words.len());
        printer.out
    }
}

struct Printer<'a> {
    shader: &'a Shader,
    plan: &'a Plan,
    can_discard: bool,
    out: String,
    line: u32,
}

impl Printer<'_> {
    fn words(&mut self, tokens: Tokens) {
        for word in &self.shader.words[tokens] {
            self.out.extend((self.line..word.span.line).map(|_| '\n'));
            self.line = self.line.max(word.span.line);
            self.out.extend([&word.text, " "]);
        }
    }

    /// Tokens among which these expressions lie.
    fn around(&mut self, tokens: &Tokens, exprs: &[Expr]) {
        let mut next = tokens.start;
        for expr in exprs.iter().filter(|expr| tokens.contains(&expr.tokens.start)) {
            let opening = self.plan.wraps.get(&expr.tokens).map_or("", String::as_str);
            self.words(next..expr.tokens.start);
            self.out += opening;
            self.around(&expr.tokens, &expr.operands);
            self.out.extend(opening.matches('(').map(|_| ')'));
            next = expr.tokens.end;
        }
        self.words(next..tokens.end);
    }

    fn definition(&mut self, definition: &Definition, is_main: bool) {
        match is_main {
            true => self.out += &format!("void {PAGE_MAIN}() "),
            false => self.words(definition.head.clone()),
        }
        self.block(&definition.body, definition, false);
    }

    fn block(&mut self, block: &Block, within: &Definition, is_loop: bool) {
        self.out += "{ ";
        // The run goes on after a `discard`, which may have been a loop's only way out.
        if is_loop && self.can_discard {
            self.out += &format!("if ({DISCARDED}) break; ");
        }
        for gap in 0..=block.statements.len() {
            self.out.extend(self.plan.gaps.get(&(block.id, gap)).map(String::as_str));
            if let Some(statement) = block.statements.get(gap) {
                self.statement(statement, within);
            }
        }
        self.out += "} ";
    }

    fn statement(&mut self, statement: &Statement, within: &Definition) {
        let Statement { kind, head, tail, exprs, blocks, .. } = statement;
        let added = self.plan.decided.get(&head.start).map_or("", String::as_str);
        let value = exprs.first().filter(|value| *kind == Kind::Return || value.ty.basic().is_some());
        match value.filter(|_| !added.is_empty()) {
            Some(value) => {
                match value.ty.basic().filter(|_| *kind != Kind::Return) {
                    Some(basic) => self.out += &basic.declared(),
                    None => self.words(within.returns.clone()),
                }
                let name = Plan::decision(statement);
                self.out += &format!(" {name} = (");
                self.around(&value.tokens, exprs);
                self.out += &format!("); {added}");
                self.words(head.start..value.tokens.start);
                self.out += &name;
                self.words(value.tokens.end..head.end);
            }
            None if *kind == Kind::Discard => self.out += &format!("{added} afterimage_discard(); "),
            None => {
                self.out += added;
                self.around(head, exprs);
            }
        }
        for (nth, block) in blocks.iter().enumerate() {
            self.out += if nth == 0 { "" } else { "else " };
            self.block(block, within, *kind == Kind::Loop);
        }
        self.around(tail, exprs);
    }
}
