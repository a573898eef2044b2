//! Macro expansion and the integer expressions of `#if` and `#line`.

use std::collections::HashMap;

use super::lexer::TokenKind;

#[derive(Clone, Debug)]
pub struct Macro<'a> {
    /// `None` for a macro that takes no parentheses.
    pub parameters: Option<Vec<&'a str>>,
    pub body: Vec<&'a str>,
}

pub type Macros<'a> = HashMap<&'a str, Macro<'a>>;

/// A hostile shader can nest or multiply macros without end.
const MOST_DEPTH: usize = 64;
const MOST_STEPS: usize = 10_000;

/// The value of an expression, or `None` if it is not valid.
pub fn evaluate(words: &[&str], macros: &Macros) -> Option<i32> {
    let expanded = Expander { macros, active: Vec::new(), steps: 0 }.expand(words, 0)?;
    let mut rest = &expanded[..];
    binary(&mut rest, 0, 0)?.filter(|_| rest.is_empty())
}

struct Expander<'a, 'm> {
    macros: &'m Macros<'a>,
    /// A macro is not expanded inside itself.
    active: Vec<&'a str>,
    steps: usize,
}

impl<'a> Expander<'a, '_> {
    fn expand(&mut self, mut words: &[&'a str], depth: usize) -> Option<Vec<&'a str>> {
        let mut out = Vec::new();
        while let Some(&word) = words.split_off_first() {
            self.steps += 1;
            if self.steps > MOST_STEPS || depth > MOST_DEPTH {
                return None;
            }
            match (word, words, self.macros.get(word).filter(|_| !self.active.contains(&word))) {
                ("defined", ["(", name, ")", rest @ ..] | [name, rest @ ..], _) => {
                    out.push(if self.macros.contains_key(name) { "1" } else { "0" });
                    words = rest;
                }
                (_, _, Some(known)) => {
                    let body = self.substitute(known, &mut words, depth)?;
                    self.active.push(word);
                    out.extend(self.expand(&body, depth + 1)?);
                    self.active.pop();
                }
                _ => out.push(word),
            }
        }
        Some(out)
    }

    /// A macro's body, with the arguments that it takes from `words` in place of its parameters.
    fn substitute(&mut self, known: &Macro<'a>, words: &mut &[&'a str], depth: usize) -> Option<Vec<&'a str>> {
        let Some(parameters) = &known.parameters else { return Some(known.body.clone()) };
        let arguments: Vec<_> = arguments(words)?.iter().map(|it| self.expand(it, depth + 1)).collect::<Option<_>>()?;
        let mut body = Vec::new();
        for word in &known.body {
            match parameters.iter().position(|parameter| parameter == word) {
                Some(index) => body.extend(arguments.get(index)?),
                None => body.push(*word),
            }
            if body.len() > MOST_STEPS {
                return None;
            }
        }
        Some(body)
    }
}

fn arguments<'a>(words: &mut &[&'a str]) -> Option<Vec<Vec<&'a str>>> {
    words.split_off_first().filter(|&&word| word == "(")?;
    let (mut arguments, mut open) = (vec![Vec::new()], 0);
    loop {
        match *words.split_off_first()? {
            ")" if open == 0 => return Some(arguments),
            "," if open == 0 => arguments.push(Vec::new()),
            word => {
                open += i32::from(word == "(") - i32::from(word == ")");
                arguments.last_mut()?.push(word);
            }
        }
    }
}

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// The outer `None` is a syntax error. The inner one is a value that does not exist, which is no fault on the side of
/// `&&` or `||` that is not evaluated.
type Parsed = Option<Option<i32>>;

fn binary(words: &mut &[&str], least: usize, depth: usize) -> Parsed {
    let mut left = unary(words, depth)?;
    let level = |word: &&str| OPERATORS.iter().position(|level| level.contains(word));
    while let Some(level) = words.first().and_then(level).filter(|&level| level >= least) {
        let operator = *words.split_off_first()?;
        let right = binary(words, level + 1, depth)?;
        left = match (operator, left) {
            ("&&", Some(0)) => Some(0),
            ("||", Some(value)) if value != 0 => Some(1),
            _ => left.zip(right).and_then(|(left, right)| operate(operator, left, right)),
        };
    }
    Some(left)
}

fn operate(operator: &str, a: i32, b: i32) -> Option<i32> {
    Some(match operator {
        "||" | "&&" => (b != 0).into(),
        "|" => a | b,
        "^" => a ^ b,
        "&" => a & b,
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        ">" => (a > b).into(),
        "<=" => (a <= b).into(),
        ">=" => (a >= b).into(),
        "<<" => a.checked_shl(b.try_into().ok()?)?,
        ">>" => a.checked_shr(b.try_into().ok()?)?,
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        _ => a.checked_rem(b)?,
    })
}

fn unary(words: &mut &[&str], depth: usize) -> Parsed {
    let word = *words.split_off_first().filter(|_| depth < MOST_DEPTH)?;
    Some(match word {
        "+" => unary(words, depth + 1)?,
        "-" => unary(words, depth + 1)?.map(i32::wrapping_neg),
        "~" => unary(words, depth + 1)?.map(|value| !value),
        "!" => unary(words, depth + 1)?.map(|value| (value == 0).into()),
        "(" => binary(words, 0, depth + 1).filter(|_| words.split_off_first() == Some(&")"))?,
        _ if super::lexer::tokens(word).next()?.kind == TokenKind::Word => None,
        _ => Some(integer(word)?),
    })
}

fn integer(word: &str) -> Option<i32> {
    let digits = word.trim_end_matches(['u', 'U']);
    let (digits, radix) = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => (hex, 16),
        None => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    u32::from_str_radix(digits, radix).ok().map(u32::cast_signed)
}
