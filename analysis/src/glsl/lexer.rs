//! Splits source into tokens. Joined again, they are the source, byte for byte.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Blanks, or a backslash with the line break that it hides.
    Space,
    Newline,
    Comment,
    Word,
    Number,
    Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn is_blank(&self) -> bool {
        matches!(self.kind, TokenKind::Space | TokenKind::Newline | TokenKind::Comment)
    }
}

const LONG_SYMBOLS: [&str; 21] = [
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=",
];

pub fn tokens(mut source: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let (kind, length) = next_token(source)?;
        let text;
        (text, source) = source.split_at(length);
        Some(Token { kind, text })
    })
}

/// The length of the line break that `text` starts with, or 0.
fn line_break(text: &str) -> usize {
    if text.starts_with("\r\n") { 2 } else { usize::from(text.starts_with(['\r', '\n'])) }
}

/// The byte offset at which a line of a text starts, counted from 1.
pub fn line_start(text: &str, line: u32) -> Option<usize> {
    lines(text).nth((line as usize).checked_sub(1)?).map(|found| found.as_ptr().addr() - text.as_ptr().addr())
}

/// The lines of a text, as GLSL counts them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = text.find(['\r', '\n']);
        rest = end.map(|end| &text[end + line_break(&text[end..])..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

fn next_token(text: &str) -> Option<(TokenKind, usize)> {
    let first = text.chars().next()?;
    let run = |belongs: fn(char) -> bool| text.find(|c| !belongs(c)).unwrap_or(text.len());
    let after = &text[first.len_utf8()..];
    Some(match first {
        '\r' | '\n' => (TokenKind::Newline, line_break(text)),
        '\\' if line_break(after) > 0 => (TokenKind::Space, 1 + line_break(after)),
        '/' if after.starts_with('/') => (TokenKind::Comment, line_comment_length(text)),
        '/' if after.starts_with('*') => (TokenKind::Comment, text[2..].find("*/").map_or(text.len(), |end| end + 4)),
        '0'..='9' => (TokenKind::Number, number_length(text)),
        '.' if after.starts_with(|c: char| c.is_ascii_digit()) => (TokenKind::Number, number_length(text)),
        'a'..='z' | 'A'..='Z' | '_' => (TokenKind::Word, run(|c| c.is_ascii_alphanumeric() || c == '_')),
        _ if first.is_whitespace() => (TokenKind::Space, run(|c| c.is_whitespace() && !matches!(c, '\r' | '\n'))),
        _ => {
            let long = LONG_SYMBOLS.iter().find(|symbol| text.starts_with(**symbol));
            (TokenKind::Symbol, long.map_or(first.len_utf8(), |symbol| symbol.len()))
        }
    })
}

/// A backslash at the end of the line carries the comment on.
fn line_comment_length(text: &str) -> usize {
    let mut start = 0;
    while let Some(end) = text[start..].find(['\r', '\n']).map(|offset| start + offset) {
        if !text[..end].ends_with('\\') {
            return end;
        }
        start = end + line_break(&text[end..]);
    }
    text.len()
}

fn number_length(text: &str) -> usize {
    let (bytes, is_hex) = (text.as_bytes(), text.starts_with("0x") || text.starts_with("0X"));
    let belongs = |index: usize| match bytes[index] {
        b'+' | b'-' => !is_hex && bytes[index - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    (1..bytes.len()).find(|&index| !belongs(index)).unwrap_or(bytes.len())
}
