//! Where a line finishes: the places at which the run goes on to another line, or jumps.

use crate::glsl::{
    Shader,
    tree::{Block, Kind, Scope, Statement},
};

#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// Before a block's statement with this number, or at its end.
    Gap(&'a Block, usize),
    Jump(&'a Statement),
}

impl Place<'_> {
    pub fn scope(self) -> Scope {
        match self {
            Self::Gap(block, gap) => block.scope_at(gap),
            Self::Jump(statement) => statement.scope_after,
        }
    }
}

/// Ways to read "`line` finishes", the plainest first. Later ones lie deeper inside the line, where more is in scope.
pub fn readings(shader: &Shader, line: u32) -> Vec<Vec<Place<'_>>> {
    let bodies: Vec<_> = shader.definitions.iter().map(|it| &it.body).filter(|body| body.span.touches(line)).collect();
    // Returning to a caller on the same line does not finish it, and callers come after what they call.
    let inner = bodies.iter().rev().flat_map(|body| body.all().into_iter().skip(1));
    let inner = inner.filter(|block| block.span.last_line == line && block.span.line == line);
    let places = |block| {
        let mut finder = Finder { shader, line, places: Vec::new() };
        finder.block(block, false);
        finder.places
    };
    bodies.iter().rev().copied().chain(inner).map(places).filter(|places| !places.is_empty()).collect()
}

/// Where the innermost statement that holds a byte of the source finishes.
pub fn after_statement(shader: &Shader, offset: usize) -> Option<Vec<Place<'_>>> {
    let blocks = shader.definitions.iter().flat_map(|definition| definition.body.all());
    let mut statements = blocks.flat_map(|block| block.statements.iter().enumerate().map(move |it| (block, it)));
    let holds = |statement: &Statement| {
        let span = shader.span(&statement.head);
        statement.acts() && (span.start..span.end).contains(&offset)
    };
    let (block, (index, statement)) = statements.rfind(|(_, (_, statement))| holds(statement))?;
    Some(match statement.kind {
        Kind::Simple => vec![Place::Gap(block, index + 1)],
        Kind::Switch => vec![Place::Gap(block, index)],
        Kind::If | Kind::Loop => statement.blocks.iter().map(|block| Place::Gap(block, 0)).collect(),
        _ => vec![Place::Jump(statement)],
    })
}

struct Finder<'a> {
    shader: &'a Shader,
    line: u32,
    places: Vec<Place<'a>>,
}

impl<'a> Finder<'a> {
    /// `goes_on` if what runs after the block is on the line too.
    fn block(&mut self, block: &'a Block, goes_on: bool) {
        let (shader, line) = (self.shader, self.line);
        let started = block.statements.partition_point(|it| shader.words[it.tokens.start].span.line <= line);
        let mut ends_here = true;
        for (index, statement) in block.statements[..started].iter().enumerate() {
            let (span, is_last) = (shader.span(&statement.tokens), index + 1 == started);
            if span.last_line < line {
                continue;
            }
            if statement.blocks.is_empty() || span.line == span.last_line {
                self.jumps(statement, false, false);
                continue;
            }
            ends_here &= !is_last;
            let closes = goes_on && index + 1 == block.statements.len();
            let goes_on = span.last_line == line && (!is_last || closes) && statement.kind != Kind::Loop;
            let head_touches = !statement.head.is_empty() && shader.span(&statement.head).touches(line);
            for inner in &statement.blocks {
                let is_before_cases = || inner.statements.iter().all(|it| shader.span(&it.tokens).line > line);
                match statement.kind {
                    Kind::Switch if is_before_cases() => self.places.push(Place::Gap(block, index)),
                    Kind::Loop if line > inner.span.last_line => {
                        self.places.push(Place::Gap(inner, inner.statements.len()));
                    }
                    _ if inner.span.touches(line) => self.block(inner, goes_on),
                    // The condition was false, and the `else` is elsewhere or not written.
                    _ if head_touches => self.places.push(Place::Gap(inner, 0)),
                    _ => {}
                }
            }
        }
        if ends_here && !(goes_on && started == block.statements.len()) {
            self.places.push(Place::Gap(block, started));
        }
    }

    /// Finds the jumps out of a statement that is all on the line.
    fn jumps(&mut self, statement: &'a Statement, in_loop: bool, in_switch: bool) {
        match statement.kind {
            Kind::Break if in_loop || in_switch => {}
            Kind::Continue if in_loop => {}
            Kind::Return | Kind::Discard | Kind::Break | Kind::Continue => self.places.push(Place::Jump(statement)),
            kind => {
                for inner in statement.blocks.iter().flat_map(|block| &block.statements) {
                    self.jumps(inner, in_loop || kind == Kind::Loop, in_switch || kind == Kind::Switch);
                }
            }
        }
    }
}
