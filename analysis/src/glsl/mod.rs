//! GLSL ES 1.00 and 3.00: tokens, the preprocessor, a typed tree, rewriting, and a listing for people.
//!
//! The front end is no validator. It reads shaders that a browser has compiled, and leaves the verdict to the browser.

mod builtins;
mod condition;
mod constants;
pub mod instrument;
pub mod lexer;
pub mod listing;
mod macros;
mod parser;
pub mod preprocessor;
pub mod tree;
pub mod types;

use serde::{Deserialize, Serialize};

pub use tree::{Shader, Stage};

/// A stretch of the source as the page gave it. Lines count from 1, whatever `#line` says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Span {
    pub line: u32,
    pub last_line: u32,
    /// Byte offsets.
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn join(self, other: Self) -> Self {
        Self {
            line: self.line.min(other.line),
            last_line: self.last_line.max(other.last_line),
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }

    pub fn touches(self, line: u32) -> bool {
        (self.line..=self.last_line).contains(&line)
    }
}

/// Why a shader cannot be read or rewritten.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub line: u32,
    pub reason: String,
}

impl Fault {
    fn new(line: u32, reason: impl Into<String>) -> Self {
        Self { line, reason: reason.into() }
    }

    /// The first error in a compiler's log.
    pub fn in_log(log: &str) -> Option<Self> {
        log.lines().find_map(|message| {
            let (_, rest) = message.split_once("ERROR: ")?.1.split_once(':')?;
            let (line, reason) = rest.split_once(':')?;
            Some(Self::new(line.parse().ok()?, reason.trim()))
        })
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "line {}: {}", self.line, self.reason)
    }
}

impl std::error::Error for Fault {}
