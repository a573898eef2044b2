//! Text with meaning attached, which the inspector shows with links and colours and copies as plain text.

use std::fmt;

use afterimage_format::{
    Arg, Call, ObjectId,
    api::{GlEnum, Group, Kind},
    call::{Data, special_float_name},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Span {
    Plain(String),
    /// Punctuation and asides.
    Dim(String),
    Function(String),
    Constant(String),
    Number(String),
    /// Text from the page.
    Quote(String),
    Warning(String),
    Object(ObjectId),
    Command(usize),
    /// Row by row.
    Matrix(Vec<Vec<String>>),
    /// A colour sample, which has no text.
    Swatch([u8; 3]),
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(text) | Self::Dim(text) | Self::Function(text) | Self::Constant(text) => f.write_str(text),
            Self::Number(text) | Self::Quote(text) | Self::Warning(text) => f.write_str(text),
            Self::Object(object) => object.fmt(f),
            Self::Command(command) => write!(f, "#{command}"),
            Self::Matrix(rows) => rows.iter().try_for_each(|row| write!(f, "[{}]", row.join(", "))),
            Self::Swatch(_) => Ok(()),
        }
    }
}

/// Spans in a row. Each method adds to the end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line(pub Vec<Span>);

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|span| span.fmt(f))
    }
}

/// How much of a long list or text a one-line summary of a call shows.
const BRIEF_ELEMENTS: usize = 16;
const BRIEF_CHARACTERS: usize = 60;

impl Line {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with(mut self, span: Span) -> Self {
        self.0.push(span);
        self
    }

    pub fn then(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }

    pub fn plain(self, text: impl ToString) -> Self {
        self.with(Span::Plain(text.to_string()))
    }

    pub fn dim(self, text: impl ToString) -> Self {
        self.with(Span::Dim(text.to_string()))
    }

    pub fn number(self, number: impl ToString) -> Self {
        self.with(Span::Number(number.to_string()))
    }

    pub fn warning(self, text: impl ToString) -> Self {
        self.with(Span::Warning(text.to_string()))
    }

    pub fn constant(self, value: u32) -> Self {
        self.with(Span::Constant(GlEnum(value).to_string()))
    }

    pub fn object(self, object: Option<ObjectId>) -> Self {
        self.with(object.map_or_else(|| Span::Dim("null".into()), Span::Object))
    }

    /// Values with commas between them.
    pub fn values<'a>(mut self, values: impl IntoIterator<Item = &'a Arg<'a>>) -> Self {
        for (index, value) in values.into_iter().enumerate() {
            self = if index == 0 { self } else { self.dim(", ") }.arg(value, true);
        }
        self
    }

    /// `name(arguments)`, with long arguments cut short.
    pub fn call(call: Call) -> Self {
        let mut line = Self::new().with(Span::Function(call.op.name().into())).dim("(");
        for (index, (_, arg)) in call.args().enumerate() {
            line = if index == 0 { line } else { line.dim(", ") }.arg(&arg, false);
        }
        line.dim(")")
    }

    pub fn arg(self, arg: &Arg, in_full: bool) -> Self {
        match *arg {
            Arg::Null => self.object(None),
            Arg::Bool(value) => self.with(Span::Constant(value.to_string())),
            Arg::Int(value) => self.number(value),
            Arg::Float(value) if value.is_finite() => self.number(float(value)),
            Arg::Float(value) => self.warning(float(value)),
            Arg::Enum(value, group) => self.with(Span::Constant(enum_name(value, group))),
            Arg::Text(text) => self.with(Span::Quote(quote(text, in_full))),
            Arg::Object(object) => self.object(Some(object)),
            Arg::Location(location) if in_full => self.object(Some(location.program)).dim(":").plain(&location.name),
            Arg::Location(location) => self.plain(&location.name),
            Arg::List(kind, words) => self.list(kind, words, if in_full { words.len() } else { BRIEF_ELEMENTS }),
            Arg::Texts(ref texts) => self.with(Span::Quote(format!("{texts:?}"))),
            Arg::Data(Data::View { view, .. }) => self.plain(view.class()),
            Arg::Data(Data::Image(image)) => self.plain(&image.source).dim(format!(" {}", extent(image.size))),
        }
    }

    fn list(self, kind: Kind, words: &[f64], most: usize) -> Self {
        let element = |&word: &f64| match kind {
            Kind::Floats => float(word as f32),
            Kind::Enums => enum_name(word as u32, Group::Any),
            _ => word.to_string(),
        };
        let text = words.iter().take(most).map(element).collect::<Vec<_>>().join(", ");
        let span = if kind == Kind::Enums { Span::Constant(text) } else { Span::Number(text) };
        let end = if words.len() > most { format!(", … {} in all]", words.len()) } else { "]".into() };
        self.dim("[").with(span).dim(end)
    }
}

fn enum_name(value: u32, group: Group) -> String {
    group.name(value).map_or_else(|| format!("{value:#06x}"), Into::into)
}

fn quote(text: &str, in_full: bool) -> String {
    match text.char_indices().nth(BRIEF_CHARACTERS).filter(|_| !in_full) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None if in_full => text.into(),
        None => format!("{text:?}"),
    }
}

/// The shortest text that reads back as the same float.
pub fn float(value: f32) -> String {
    match special_float_name(value.into()) {
        Some(name) => name.into(),
        None if value != 0.0 && !(1e-5..1e9).contains(&value.abs()) => format!("{value:e}"),
        None => value.to_string(),
    }
}

/// A float's text, with at most five significant digits, for a narrow cell.
pub fn rounded(text: &str) -> String {
    text.parse().and_then(|value: f32| format!("{value:.4e}").parse()).map_or(text.into(), float)
}

/// `640×480`, with a depth only where it is not 1.
pub fn extent([width, height, depth]: [u32; 3]) -> String {
    if depth == 1 { format!("{width}×{height}") } else { format!("{width}×{height}×{depth}") }
}

pub fn bytes(count: u64) -> String {
    match count.checked_ilog(1024).unwrap_or(0).min(3) {
        0 => format!("{count} B"),
        power => {
            format!("{:.1} {}", count as f64 / 1024f64.powi(power as i32), ["KiB", "MiB", "GiB"][power as usize - 1])
        }
    }
}

/// `12,000`.
pub fn grouped(count: u64) -> String {
    count.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

/// `1 draw`, `12,000 draws`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 {
        ""
    } else if noun.ends_with("ss") {
        "es"
    } else {
        "s"
    };
    format!("{} {noun}{ending}", grouped(count as u64))
}
