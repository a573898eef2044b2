//! Watching, tracing and editing shaders: the questions, and what their answers hold.

mod bake;
pub mod choice;
mod decode;
pub mod heat;
mod lookup;
pub mod revision;
mod trace;
mod value;

use afterimage_format::ObjectId;
use serde::{Deserialize, Serialize};

pub use bake::bake;
pub use decode::decode;
pub use lookup::{Lookup, Texel};
pub use trace::{LineCost, Move, Step, StepKind, Trace, Variable, Write};
pub use value::Value;

use self::revision::ShaderEdit;
use crate::{
    glsl::Stage,
    mesh::{self, Mesh},
    protocol::Lane,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Debugging {
    /// Answer: [`Watched`].
    Watch { at: usize, invocation: Invocation, watch: Watch },
    /// Answer: [`Traced`].
    Trace { at: usize, invocation: Invocation },
    /// A watch over the whole draw, or without one the statements and texture reads of each fragment.
    /// Answer: [`Heat`](heat::Heat), and its values as bytes.
    Heat { at: usize, watch: Option<Watch> },
    /// Compiles and links the capture's shaders with these edits. Answer: [`Revision`](revision::Revision), with no presets.
    Build { edits: Vec<ShaderEdit> },
    /// Answer: null, and as bytes the capture's file with every edit in it.
    Export,
}

impl Debugging {
    pub fn lane(&self) -> Lane {
        match self {
            Self::Export => Lane::Background,
            Self::Build { .. } => Lane::Reader,
            _ => Lane::Replay,
        }
    }
}

/// One run of a draw's shader. What is left out is that of the visible fragment, or of the first such vertex.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Invocation {
    pub subject: Subject,
    pub instance: Option<u32>,
    /// Of a multi-draw.
    pub part: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Subject {
    /// From the target's top left, and which of the primitives there.
    Pixel([u32; 2], Option<u32>),
    /// As `gl_VertexID` counts.
    Vertex(u32),
}

impl From<Subject> for Invocation {
    fn from(subject: Subject) -> Self {
        Self { subject, instance: None, part: None }
    }
}

impl Invocation {
    /// The run for a row of a mesh with these bytes.
    pub fn of_row(bytes: &[u8], row: usize) -> Option<Self> {
        let id = |component| Mesh::ids().value(bytes, row, component).map(|id| id as u32);
        Some(Self { subject: Subject::Vertex(id(mesh::VERTEX)?), instance: id(mesh::INSTANCE), part: id(mesh::PART) })
    }

    pub fn stage(&self) -> Stage {
        if matches!(self.subject, Subject::Pixel(..)) { Stage::Fragment } else { Stage::Vertex }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    /// From 1, in the source as the page gave it.
    pub line: u32,
    /// Picks the one statement that holds this character, counted from 1.
    pub column: Option<u32>,
    pub expression: String,
}

/// A primitive that covers the pixel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Candidate {
    pub primitive: u32,
    pub instance: u32,
    pub part: u32,
    /// The test that its fragment failed.
    pub failed: Option<String>,
    pub chosen: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Watched {
    #[serde(rename = "type")]
    pub type_name: String,
    /// What picks each leaf of a struct or an array.
    pub paths: Vec<String>,
    /// The leaves, for each time that the line finished.
    pub values: Vec<Vec<Value>>,
    /// Whether it finished more often than could be read.
    pub is_cut: bool,
    pub candidates: Vec<Candidate>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Traced {
    pub shader: ObjectId,
    pub source: String,
    pub extensions: Vec<String>,
    pub trace: Trace,
    pub candidates: Vec<Candidate>,
    pub notes: Vec<String>,
}

impl Watched {
    /// The value at the `nth` time that the line finished.
    pub fn text(&self, nth: usize) -> String {
        let leaves = self.paths.iter().zip(self.values.get(nth).into_iter().flatten());
        let leaf = |(path, value): (&String, &Value)| {
            if path.is_empty() { value.to_string() } else { format!("{path} = {value}") }
        };
        leaves.map(leaf).collect::<Vec<_>>().join(", ")
    }
}

impl Candidate {
    pub fn invocation(&self, pixel: [u32; 2]) -> Invocation {
        let subject = Subject::Pixel(pixel, Some(self.primitive));
        Invocation { subject, instance: Some(self.instance), part: Some(self.part) }
    }
}

impl std::fmt::Display for Candidate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "primitive {}", self.primitive)?;
        for (name, number) in [("instance", self.instance), ("draw", self.part)].into_iter().filter(|it| it.1 > 0) {
            write!(f, ", {name} {number}")?;
        }
        self.failed.iter().try_for_each(|test| write!(f, " ({test})"))
    }
}
