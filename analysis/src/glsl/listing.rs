//! A shader as the inspector shows it: coloured lines, with each message of its log on its line.

use std::ops::Range;

use afterimage_format::api::glsl::GlslType;

use super::{
    lexer::{self, Token, TokenKind},
    preprocessor::line_statuses,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    Plain,
    Comment,
    Directive,
    Keyword,
    Type,
    Builtin,
    Function,
    Number,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourceLine {
    /// Without the line break.
    pub text: String,
    /// They cover `text`, each up to a byte offset.
    pub styles: Vec<(Style, usize)>,
    pub active: bool,
    pub messages: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub lines: Vec<SourceLine>,
    /// What the log says about no line.
    pub messages: Vec<String>,
}

/// One row of the listing on screen. Lines are counted from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ListingRow {
    Line(usize),
    /// A line, and which of its messages.
    Message(usize, usize),
    Folded(Range<usize>),
}

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "attribute", "break", "case", "centroid", "const", "continue", "default", "discard", "do", "else", "false", "flat",
    "for", "highp", "if", "in", "inout", "invariant", "layout", "lowp", "mediump", "out", "precision", "return",
    "smooth", "struct", "switch", "true", "uniform", "varying", "while",
];

fn style(token: &Token, previous: Option<&Token>, next: Option<&Token>) -> Style {
    let is_type = |word| matches!(word, "void" | "mat2x2" | "mat3x3" | "mat4x4") || GlslType::named(word).is_some();
    match (token.kind, token.text) {
        (TokenKind::Comment, _) => Style::Comment,
        (TokenKind::Number, _) => Style::Number,
        (_, "#") => Style::Directive,
        (TokenKind::Word, _) if previous.is_some_and(|token| token.text == "#") => Style::Directive,
        (TokenKind::Word, word) if KEYWORDS.contains(&word) => Style::Keyword,
        (TokenKind::Word, word) if is_type(word) => Style::Type,
        (TokenKind::Word, word) if word.starts_with("gl_") => Style::Builtin,
        (TokenKind::Word, _) if next.is_some_and(|token| token.text == "(") => Style::Function,
        _ => Style::Plain,
    }
}

impl SourceLine {
    fn push(&mut self, text: &str, style: Style) {
        self.text.push_str(text);
        self.styles.pop_if(|(last, _)| *last == style);
        self.styles.push((style, self.text.len()));
    }

    /// Where `query` occurs, in any case.
    pub fn matches(&self, query: &str) -> Vec<Range<usize>> {
        let (text, query) = (self.text.to_ascii_lowercase(), query.to_ascii_lowercase());
        let found = text.match_indices(&query).take_while(|_| !query.is_empty());
        found.map(|(start, found)| start..start + found.len()).collect()
    }

    /// The line in pieces of one style, each with whether it is part of a match of `query`.
    pub fn pieces(&self, query: &str) -> Vec<(&str, Style, bool)> {
        self.marking(&self.matches(query))
    }

    /// The same, for ranges of the line that are in order.
    pub fn marking(&self, matches: &[Range<usize>]) -> Vec<(&str, Style, bool)> {
        let mut ends: Vec<_> = self.styles.iter().map(|&(_, end)| end).collect();
        ends.extend(matches.iter().flat_map(|found| [found.start, found.end]).chain([0]));
        ends.sort_unstable();
        ends.dedup();
        let piece = |pair: &[usize]| {
            let (style, _) = self.styles[self.styles.partition_point(|&(_, end)| end <= pair[0])];
            let found = matches.get(matches.partition_point(|found| found.end <= pair[0]));
            (&self.text[pair[0]..pair[1]], style, found.is_some_and(|found| found.contains(&pair[0])))
        };
        ends.windows(2).map(piece).collect()
    }
}

impl Listing {
    pub fn new(source: &str, log: &str, extensions: &[String]) -> Self {
        let statuses = line_statuses(source, extensions);
        let mut lines: Vec<_> =
            statuses.iter().map(|it| SourceLine { active: it.active, ..SourceLine::default() }).collect();
        let (tokens, mut number, mut previous) = (lexer::tokens(source).collect::<Vec<_>>(), 0, None);
        for (index, token) in tokens.iter().enumerate() {
            let next = tokens[index + 1..].iter().find(|token| token.kind != TokenKind::Space);
            let style = style(token, previous, next);
            for (nth, text) in lexer::lines(token.text).enumerate() {
                number += usize::from(nth > 0);
                lines[number].push(text, style);
            }
            previous = if token.kind == TokenKind::Space { previous } else { Some(token) };
        }

        let mut messages = Vec::new();
        for message in log.lines().map(|line| line.trim_matches(['\0', ' '])).filter(|line| !line.is_empty()) {
            // `#line` can give several lines one number; a message quotes a word of its own line.
            let reported = reported_line(message);
            let candidates = (0..lines.len()).filter(|&line| Some(statuses[line].reported) == reported);
            let quoted = message.split('\'').nth(1).unwrap_or_default();
            match candidates.min_by_key(|&line| (!lines[line].active, !lines[line].text.contains(quoted))) {
                Some(line) => lines[line].messages.push(message.into()),
                None => messages.push(message.into()),
            }
        }
        Self { lines, messages }
    }

    /// Each message with its line, counted from 1.
    pub fn all_messages(&self) -> Vec<(Option<usize>, String)> {
        let placed =
            (1..).zip(&self.lines).flat_map(|(number, line)| line.messages.iter().map(move |it| (Some(number), it)));
        placed.chain(self.messages.iter().map(|it| (None, it))).map(|(line, message)| (line, message.clone())).collect()
    }

    /// Each run of inactive lines is one row, if `is_folded` says so.
    pub fn rows(&self, is_folded: impl Fn(&Range<usize>) -> bool) -> Vec<ListingRow> {
        let (mut rows, mut start) = (Vec::new(), 0);
        for run in self.lines.chunk_by(|a, b| a.active == b.active) {
            let lines = start..start + run.len();
            start = lines.end;
            if !run[0].active && run.len() > 1 && run.iter().all(|it| it.messages.is_empty()) && is_folded(&lines) {
                rows.push(ListingRow::Folded(lines));
                continue;
            }
            for line in lines {
                rows.push(ListingRow::Line(line));
                rows.extend((0..self.lines[line].messages.len()).map(|nth| ListingRow::Message(line, nth)));
            }
        }
        rows
    }
}

/// The line of a message such as `ERROR: 0:12: …`.
fn reported_line(message: &str) -> Option<i64> {
    message.split(':').nth(2)?.trim().parse().ok()
}
