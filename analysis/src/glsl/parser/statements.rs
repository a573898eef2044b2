//! Statements.

use super::{Parser, Result, declarations::Declared};
use crate::glsl::{
    Span,
    tree::{Block, Kind, Statement},
};

impl Parser<'_> {
    fn empty_block(&mut self) -> Block {
        self.blocks += 1;
        Block { id: self.blocks, span: Span::default(), scope: self.scope, statements: Vec::new() }
    }

    /// Statements in braces, or one without. Token `start` introduces them.
    pub(super) fn block(&mut self, start: usize) -> Result<Block> {
        let mut block = self.empty_block();
        self.scoped(|parser| {
            let is_braced = parser.eat("{");
            while if is_braced { !parser.eat("}") } else { block.statements.is_empty() } {
                block.statements.push(parser.nested(Self::statement)?);
            }
            Ok(())
        })?;
        Ok(Block { span: self.span_from(start), ..block })
    }

    fn statement(&mut self) -> Result<Statement> {
        let start = self.at;
        let kind = match self.peek() {
            "{" => Kind::Block,
            "if" => Kind::If,
            "for" | "while" | "do" => Kind::Loop,
            "switch" if self.is_version_3 => Kind::Switch,
            "case" | "default" if self.is_version_3 => Kind::Label,
            "return" => Kind::Return,
            "discard" => Kind::Discard,
            "break" => Kind::Break,
            "continue" => Kind::Continue,
            _ => Kind::Simple,
        };
        let (mut head, mut blocks, mut found) = (start..start, Vec::new(), Declared::default());
        let mut tail_start = None;
        if matches!(kind, Kind::Block | Kind::If | Kind::Loop | Kind::Switch) {
            self.scoped(|parser| {
                let is_do = parser.peek() == "do";
                parser.header(&mut found)?;
                head.end = parser.at;
                blocks.push(parser.block(start)?);
                if kind == Kind::If {
                    blocks.push(if parser.eat("else") { parser.block(parser.at - 1)? } else { parser.empty_block() });
                }
                tail_start = is_do.then_some(parser.at);
                if is_do { parser.footer(&mut found) } else { Ok(()) }
            })?;
        } else {
            found = self.simple(kind)?;
            head.end = self.at;
        }
        let (tokens, tail) = (start..self.at, tail_start.unwrap_or(self.at)..self.at);
        let Declared { variables: declared, exprs } = found;
        Ok(Statement { kind, tokens, head, tail, exprs, declared, blocks, scope_after: self.scope })
    }

    /// A statement with no blocks.
    fn simple(&mut self, kind: Kind) -> Result<Declared> {
        if kind == Kind::Simple && self.is_at_declaration() {
            return self.declaration(false);
        }
        self.at += usize::from(kind != Kind::Simple);
        let end = if kind == Kind::Label { ":" } else { ";" };
        let exprs = if self.peek() == end { Vec::new() } else { vec![self.expression()?] };
        self.expect(end)?;
        Ok(Declared { exprs, variables: Vec::new() })
    }

    /// What comes before a statement's first block.
    fn header(&mut self, found: &mut Declared) -> Result<()> {
        if self.peek() == "{" || self.eat("do") {
            return Ok(());
        }
        let keyword = self.identifier()?;
        self.expect("(")?;
        match keyword {
            "for" => {
                *found = self.simple(Kind::Simple)?;
                if self.peek() != ";" {
                    self.condition(found)?;
                }
                self.expect(";")?;
                if self.peek() != ")" {
                    found.exprs.push(self.expression()?);
                }
            }
            "while" => self.condition(found)?,
            _ => found.exprs.push(self.expression()?),
        }
        self.expect(")")
    }

    fn footer(&mut self, found: &mut Declared) -> Result<()> {
        self.expect("while")?;
        self.expect("(")?;
        found.exprs.push(self.expression()?);
        self.expect(")")?;
        self.expect(";")
    }
}
