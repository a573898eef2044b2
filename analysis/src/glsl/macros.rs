//! Macro expansion.

use std::collections::HashMap;

use super::{Fault, Span};

#[derive(Clone, Debug)]
pub struct Macro<'a> {
    /// `None` for a macro that takes no parentheses.
    pub parameters: Option<Vec<&'a str>>,
    pub body: Vec<&'a str>,
}

pub type Macros<'a> = HashMap<&'a str, Macro<'a>>;

/// A hostile shader can nest or multiply macros without end.
const MOST_DEPTH: usize = 100;

/// A token. One that a macro made has the span of the whole invocation.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub span: Span,
    /// It named a macro inside that macro's own expansion, and so is never expanded.
    is_spent: bool,
}

impl<'a> Piece<'a> {
    pub fn new(text: &'a str, span: Span) -> Self {
        Self { text, span, is_spent: false }
    }
}

/// What is left to read, last first. `None` marks the end of the innermost expansion.
type Input<'a> = Vec<Option<Piece<'a>>>;

pub struct Expander<'a, 'm> {
    macros: &'m Macros<'a>,
    /// Whether `defined` is an operator.
    in_condition: bool,
    active: Vec<&'a str>,
    /// How many more tokens macros may make.
    budget: &'m mut usize,
}

impl<'a, 'm> Expander<'a, 'm> {
    pub fn new(macros: &'m Macros<'a>, in_condition: bool, budget: &'m mut usize) -> Self {
        Self { macros, in_condition, active: Vec::new(), budget }
    }

    pub fn expand(&mut self, pieces: Vec<Piece<'a>>, depth: usize) -> Result<Vec<Piece<'a>>, Fault> {
        let (mut input, mut out): (Input, _) = (pieces.into_iter().rev().map(Some).collect(), Vec::new());
        while let Some(piece) = self.next(&mut input) {
            let is_called = || input.iter().rev().flatten().next().is_some_and(|next| next.text == "(");
            match self.macros.get(piece.text).filter(|it| !piece.is_spent && (it.parameters.is_none() || is_called())) {
                _ if self.in_condition && piece.text == "defined" => {
                    let is_defined = self.operand(&mut input).map(|name| self.macros.contains_key(name));
                    let is_defined = is_defined.ok_or_else(|| Fault::new(piece.span.line, "defined needs a name"))?;
                    out.push(Piece::new(if is_defined { "1" } else { "0" }, piece.span));
                }
                Some(known) => {
                    let body = self.substitute(piece, known, &mut input, depth)?;
                    self.active.push(piece.text);
                    input.push(None);
                    input.extend(body.into_iter().rev().map(Some));
                }
                None => out.push(piece),
            }
        }
        Ok(out)
    }

    fn next(&mut self, input: &mut Input<'a>) -> Option<Piece<'a>> {
        loop {
            match input.pop()? {
                Some(piece) => {
                    return Some(Piece { is_spent: piece.is_spent || self.active.contains(&piece.text), ..piece });
                }
                None => drop(self.active.pop()),
            }
        }
    }

    fn operand(&mut self, input: &mut Input<'a>) -> Option<&'a str> {
        match self.next(input)?.text {
            "(" => self.next(input).map(|name| name.text).filter(|_| self.next(input).is_some_and(|it| it.text == ")")),
            name => Some(name),
        }
    }

    /// A macro's body, with the arguments that it takes from `input` in place of its parameters.
    fn substitute(
        &mut self,
        name: Piece<'a>,
        known: &Macro<'a>,
        input: &mut Input<'a>,
        depth: usize,
    ) -> Result<Vec<Piece<'a>>, Fault> {
        let fault = |what: &str| Fault::new(name.span.line, format!("the macro {} {what}", name.text));
        if depth + self.active.len() > MOST_DEPTH {
            return Err(fault("is nested too deeply"));
        }
        let (arguments, end) = match known.parameters {
            Some(_) => self.arguments(input).ok_or_else(|| fault("has no closing parenthesis"))?,
            None => (Vec::new(), name.span),
        };
        // Nested calls read their arguments once for each level.
        let cost = 1 + arguments.iter().map(Vec::len).sum::<usize>();
        *self.budget = self.budget.checked_sub(cost).ok_or_else(|| fault("expands to too much"))?;
        let arguments: Vec<_> = arguments.into_iter().map(|it| self.expand(it, depth + 1)).collect::<Result<_, _>>()?;
        let (span, mut body) = (name.span.join(end), Vec::new());
        for word in &known.body {
            let own = [Piece::new(word, span)];
            let pieces = match known.parameters.iter().flatten().position(|parameter| parameter == word) {
                Some(index) => &arguments.get(index).ok_or_else(|| fault("has too few arguments"))?[..],
                None => &own,
            };
            let cost = pieces.iter().map(|piece| 1 + piece.text.len() / 16).sum::<usize>()
                + 1
                + known.parameters.as_ref().map_or(0, Vec::len) / 16;
            *self.budget = self.budget.checked_sub(cost).ok_or_else(|| fault("expands to too much"))?;
            body.extend(pieces.iter().map(|&piece| Piece { span, ..piece }));
        }
        Ok(body)
    }

    /// Also gives the span of the closing parenthesis.
    fn arguments(&mut self, input: &mut Input<'a>) -> Option<(Vec<Vec<Piece<'a>>>, Span)> {
        self.next(input)?;
        let (mut arguments, mut open) = (vec![Vec::new()], 0);
        loop {
            let piece = self.next(input)?;
            match piece.text {
                ")" if open == 0 => return Some((arguments, piece.span)),
                "," if open == 0 => arguments.push(Vec::new()),
                text => {
                    open += i32::from(text == "(") - i32::from(text == ")");
                    arguments.last_mut()?.push(piece);
                }
            }
        }
    }
}
