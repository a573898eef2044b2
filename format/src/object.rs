//! Names for WebGL objects.

use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ObjectKind {
    Buffer,
    Texture,
    Renderbuffer,
    Framebuffer,
    Shader,
    Program,
    VertexArray,
    Sampler,
    Query,
    Sync,
    TransformFeedback,
}

impl ObjectKind {
    pub const ALL: [Self; 11] = [
        Self::Buffer,
        Self::Texture,
        Self::Renderbuffer,
        Self::Framebuffer,
        Self::Shader,
        Self::Program,
        Self::VertexArray,
        Self::Sampler,
        Self::Query,
        Self::Sync,
        Self::TransformFeedback,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Buffer => "buffer",
            Self::Texture => "texture",
            Self::Renderbuffer => "renderbuffer",
            Self::Framebuffer => "framebuffer",
            Self::Shader => "shader",
            Self::Program => "program",
            Self::VertexArray => "vertexArray",
            Self::Sampler => "sampler",
            Self::Query => "query",
            Self::Sync => "sync",
            Self::TransformFeedback => "transformFeedback",
        }
    }
}

/// `texture3` is the third texture that its context made. Number 0 stands for any object that the context does not
/// accept: one from another context, or from before the context was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId {
    pub kind: ObjectKind,
    pub number: u32,
}

impl ObjectId {
    pub const fn new(kind: ObjectKind, number: u32) -> Self {
        Self { kind, number }
    }

    pub const fn foreign(kind: ObjectKind) -> Self {
        Self::new(kind, 0)
    }

    pub fn is_foreign(self) -> bool {
        self.number == 0
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.kind.name(), self.number)
    }
}

impl FromStr for ObjectId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (name, number) = text.split_at(text.find(|c: char| c.is_ascii_digit()).ok_or(())?);
        let kind = ObjectKind::ALL.into_iter().find(|kind| kind.name() == name).ok_or(())?;
        Ok(Self::new(kind, number.parse().map_err(|_| ())?))
    }
}

crate::json_as_text!(ObjectId, "an object's kind and number, such as texture3");

/// A uniform location, written `program2:lights[0].color`. One that a relink outdated belongs to `program0`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub program: ObjectId,
    pub name: String,
}

/// Splits `weights[2]` into `weights` and 2. A name with no final index is element 0.
pub fn split_element(name: &str) -> (&str, u32) {
    let indexed = name.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
    indexed.and_then(|(base, index)| Some((base, index.parse().ok()?))).unwrap_or((name, 0))
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.program, self.name)
    }
}

impl FromStr for Location {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (program, name) = text.split_once(':').ok_or(())?;
        let program: ObjectId = program.parse()?;
        (program.kind == ObjectKind::Program).then(|| Self { program, name: name.into() }).ok_or(())
    }
}
