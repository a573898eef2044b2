//! Phrases that several rules use, and the links in a message.

use afterimage_format::{
    ObjectId,
    api::{GlEnum, Group, constants::*},
};

use super::Named;
use crate::{
    probe::Real,
    state::{Image, Origin, State},
    text::{self, Line, Span},
};

/// A message with its objects, commands and constants marked. Text between backticks is the page's, and stays text.
pub fn linked(message: &str) -> Line {
    let mut spans = Vec::new();
    for (nth, part) in message.split('`').enumerate() {
        if nth % 2 == 1 {
            spans.push(Span::Quote(part.into()));
            continue;
        }
        let is_inside = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '#';
        let mut rest = part;
        while let Some(first) = rest.chars().next() {
            let word;
            (word, rest) = rest.split_at(rest.find(|c| is_inside(c) != is_inside(first)).unwrap_or(rest.len()));
            match (span(word), spans.last_mut()) {
                (Span::Plain(text), Some(Span::Plain(before))) => before.push_str(&text),
                (span, _) => spans.push(span),
            }
        }
    }
    Line(spans)
}

fn span(word: &str) -> Span {
    let command = word.strip_prefix('#').and_then(|number| number.parse().ok()).map(Span::Command);
    let object = || word.parse().ok().map(Span::Object);
    let constant = || word.parse::<GlEnum>().ok().map(|_| Span::Constant(word.into()));
    command.or_else(object).or_else(constant).unwrap_or_else(|| Span::Plain(word.into()))
}

/// The message with each object's label after its id.
pub fn labelled(message: &str, label: impl Fn(ObjectId) -> Option<String>) -> String {
    let spell = |span: &Span| match span {
        Span::Quote(text) => format!("`{text}`"),
        &Span::Object(id) => Named { id, label: label(id) }.to_string(),
        other => other.to_string(),
    };
    linked(message).0.iter().map(spell).collect()
}

impl std::fmt::Display for Named {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.id.fmt(f)?;
        self.label.iter().try_for_each(|label| write!(f, " \"{label}\""))
    }
}

/// Text from the page.
pub fn quoted(text: &str) -> String {
    format!("`{}`", text.replace('`', "'"))
}

/// Where a value came from, as an aside.
pub fn since(origin: Origin) -> String {
    match origin {
        Origin::Default => "(the default)".into(),
        Origin::Setup => "(set before the capture)".into(),
        Origin::Command(command) => format!("(set by #{command})"),
    }
}

pub fn name(object: Option<ObjectId>) -> String {
    object.map_or("no object".into(), |object| object.to_string())
}

pub fn framebuffer_name(framebuffer: Option<ObjectId>) -> String {
    framebuffer.map_or("the canvas".into(), |object| object.to_string())
}

pub fn primitive_name(mode: u32) -> String {
    Group::Primitive.name(mode).map_or_else(|| GlEnum(mode).to_string(), Into::into)
}

/// `64×64 RGBA8`. A format without a size gets its type, unless that is bytes.
pub fn storage(image: Image) -> String {
    let is_unsized = image.format().is_some_and(|format| format.format == image.internal);
    let data_type = (is_unsized && image.data_type != UNSIGNED_BYTE).then(|| format!("/{}", GlEnum(image.data_type)));
    format!("{} {}{}", text::extent(image.size), GlEnum(image.internal), data_type.unwrap_or_default())
}

pub fn number(value: f64) -> String {
    if value.is_nan() { "NaN".into() } else { text::rounded(&text::float(value as f32)) }
}

/// `1`, or `(1, 2, 3)`.
pub fn vector(values: &[f64]) -> String {
    let text = values.iter().map(|&value| number(value)).collect::<Vec<_>>().join(", ");
    if values.len() == 1 { text } else { format!("({text})") }
}

pub fn reals(values: &[Real]) -> String {
    vector(&values.iter().map(|value| value.0.into()).collect::<Vec<_>>())
}

pub fn extent2([width, height]: [u32; 2]) -> String {
    text::extent([width, height, 1])
}

/// `64×64 at (0, 16)`.
pub fn rectangle([x, y, width, height]: [i32; 4]) -> String {
    format!("{width}×{height} at ({x}, {y})")
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        only => only.unwrap_or_default(),
    }
}

/// A setting's first number as an enum or a mask, and what set it.
pub fn setting(state: &State, pname: u32, default: u32) -> (u32, Origin) {
    let set = state.settings.get(pname);
    let value = set.and_then(|set| set.value.first().map(|&value| value as u32)).unwrap_or(default);
    (value, set.map(|set| set.origin).unwrap_or_default())
}
