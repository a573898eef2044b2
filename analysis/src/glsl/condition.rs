//! The integer expressions of `#if` and `#line`.

use super::{
    Span,
    lexer::TokenKind,
    macros::{Expander, Macros, Piece},
};

const MOST_DEPTH: usize = 64;

/// The value of an expression on the line that logs call `line`, or `None` if it is not valid.
pub fn evaluate(words: &[&str], macros: &Macros, line: i64, budget: &mut usize) -> Option<i32> {
    let (pieces, line) = (words.iter().map(|word| Piece::new(word, Span::default())), line.to_string());
    let expanded = Expander::new(macros, true, budget).expand(pieces.collect(), 0).ok()?;
    let words: Vec<_> =
        expanded.iter().map(|piece| if piece.text == "__LINE__" { &line } else { piece.text }).collect();
    let mut rest = &words[..];
    binary(&mut rest, 0, 0)?.filter(|_| rest.is_empty())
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

pub fn operate(operator: &str, a: i32, b: i32) -> Option<i32> {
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

pub fn integer(word: &str) -> Option<i32> {
    let digits = word.trim_end_matches(['u', 'U']);
    let (digits, radix) = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => (hex, 16),
        None => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    u32::from_str_radix(digits, radix).ok().map(u32::cast_signed)
}
