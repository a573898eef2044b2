//! Mouse and keyboard events, named once for both protocols.

use crate::{Error, Result};

pub enum Input {
    /// `held` is whether the left button is down after the event.
    Move {
        at: (f64, f64),
        held: bool,
    },
    /// `clicks` is 2 for the second press of a double click.
    Button {
        at: (f64, f64),
        down: bool,
        clicks: u32,
    },
    Wheel {
        at: (f64, f64),
        delta: (f64, f64),
    },
    /// `modifiers` are the bits of the modifier keys that are down.
    Key {
        key: Key,
        down: bool,
        modifiers: u32,
    },
}

#[derive(Clone)]
pub struct Key {
    /// `KeyboardEvent.key`.
    pub name: String,
    /// `KeyboardEvent.code`.
    pub code: String,
    /// `KeyboardEvent.keyCode`, which Chromium's editing commands need.
    pub key_code: u32,
    /// The character that stands for the key in WebDriver.
    pub webdriver: char,
}

pub const SHIFT: u32 = 8;

const NAMED: [(&str, u32, char); 17] = [
    ("Backspace", 8, '\u{e003}'),
    ("Tab", 9, '\u{e004}'),
    ("Enter", 13, '\u{e006}'),
    ("Shift", 16, '\u{e008}'),
    ("Control", 17, '\u{e009}'),
    ("Alt", 18, '\u{e00a}'),
    ("Escape", 27, '\u{e00c}'),
    ("PageUp", 33, '\u{e00e}'),
    ("PageDown", 34, '\u{e00f}'),
    ("End", 35, '\u{e010}'),
    ("Home", 36, '\u{e011}'),
    ("ArrowLeft", 37, '\u{e012}'),
    ("ArrowUp", 38, '\u{e013}'),
    ("ArrowRight", 39, '\u{e014}'),
    ("ArrowDown", 40, '\u{e015}'),
    ("Delete", 46, '\u{e017}'),
    ("Meta", 91, '\u{e03d}'),
];

impl Key {
    /// `name` is a single character or a `KeyboardEvent.key` name.
    pub fn named(name: &str) -> Result<Self> {
        if let Ok(character) = name.parse() {
            return Ok(Self::typing(character));
        }
        let found = NAMED.iter().find(|(known, ..)| *known == name);
        let &(_, key_code, webdriver) = found.ok_or_else(|| Error::UnknownKey(name.into()))?;
        let mut key = Self { name: name.into(), code: name.into(), key_code, webdriver };
        if key.modifier() != 0 {
            key.code += "Left";
        }
        Ok(key)
    }

    pub fn typing(character: char) -> Self {
        let upper = character.to_ascii_uppercase();
        let (code, key_code) = match upper {
            'A'..='Z' => (format!("Key{upper}"), upper.into()),
            '0'..='9' => (format!("Digit{upper}"), upper.into()),
            ' ' => ("Space".into(), upper.into()),
            _ => (String::new(), 0),
        };
        Self { name: character.into(), code, key_code, webdriver: character }
    }

    /// This key's bit in CDP's modifier mask, or 0.
    pub fn modifier(&self) -> u32 {
        match self.name.as_str() {
            "Alt" => 1,
            "Control" => 2,
            "Meta" => 4,
            "Shift" => SHIFT,
            _ => 0,
        }
    }

    /// What pressing the key types.
    pub fn text(&self) -> &str {
        match self.name.as_str() {
            "Enter" => "\r",
            name if name.chars().count() == 1 => name,
            _ => "",
        }
    }
}

/// The events of a chord such as `Control+Shift+k`.
pub fn chord(chord: &str) -> Result<Vec<Input>> {
    let (held, last) = match chord.strip_suffix('+') {
        Some(held) => (held, "+"),
        None => chord.rsplit_once('+').unwrap_or(("", chord)),
    };
    let keys = held.split_terminator('+').chain([last]).map(Key::named).collect::<Result<Vec<_>>>()?;
    let mut modifiers = 0;
    let presses = keys.iter().map(|key| (key, true)).chain(keys.iter().rev().map(|key| (key, false)));
    let events = presses.map(|(key, down)| {
        modifiers ^= key.modifier();
        Input::Key { key: key.clone(), down, modifiers }
    });
    Ok(events.collect())
}
