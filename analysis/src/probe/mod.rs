//! The parts of probing a draw that need no GPU: its primitives, its fixed-function state, its rewritten shaders, and
//! the results.

mod fate;
pub mod geometry;
pub mod history;
mod needs;
pub mod overlay;
mod raster;
mod screening;
pub mod shader;
mod targets;
mod topology;
mod touches;

use afterimage_format::Arg;
use serde::{Deserialize, Serialize};

pub use fate::{DepthExample, Fate, Fates, Loss, NanOutput, NanVertex, Side, StencilExample, Unprobed};
pub use needs::{Need, needless};
pub use raster::{DRAW_BUFFERS, Output, Raster, Stencil};
pub use screening::{Screened, most_telling};
pub use targets::{Area, Targets};
pub use topology::{Piece, Topology};
pub use touches::{Touch, Touches};

/// A float whose NaN and infinities survive JSON, as text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Real(pub f32);

impl PartialEq for Real {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.0.is_nan() && other.0.is_nan()
    }
}

impl Serialize for Real {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            finite if finite.is_finite() => serializer.serialize_f32(finite),
            other => Arg::Float(if other.is_nan() { f32::NAN } else { other }).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
        number.map(|number| Self(number as f32)).ok_or_else(|| serde::de::Error::custom("expected a float"))
    }
}

impl std::fmt::Display for Real {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&crate::text::float(if self.0.is_nan() { f32::NAN } else { self.0 }))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Primitive {
    /// Which draw of a multi-draw.
    pub part: u32,
    pub instance: u32,
    /// Counted from 0 in each instance.
    pub index: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vertex {
    pub part: u32,
    pub instance: u32,
    /// Its `gl_VertexID`.
    pub index: u32,
}

/// What can stop a fragment, in the pipeline's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Test {
    #[serde(rename = "culled")]
    Cull,
    #[serde(rename = "scissor test")]
    Scissor,
    #[serde(rename = "discarded")]
    Discard,
    /// Alpha to coverage, or `sampleCoverage`.
    #[serde(rename = "coverage mask")]
    Coverage,
    #[serde(rename = "stencil test")]
    Stencil,
    #[serde(rename = "depth test")]
    Depth,
    /// It passed, and may not write the image that is looked at.
    #[serde(rename = "write mask")]
    Mask,
}

impl std::fmt::Display for Test {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// One primitive on one pixel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fragment {
    pub primitive: Primitive,
    /// The `gl_VertexID` of each corner.
    pub vertices: Vec<u32>,
    pub is_front: bool,
    /// The share of the pixel's samples that it covers, and the share that passed every test.
    pub covered: f32,
    pub passed: f32,
    pub failed: Option<Test>,
}

impl Fragment {
    /// The last that passed; failing that, the last of those that got furthest.
    pub fn visible(fragments: &[Self]) -> Option<&Self> {
        fragments.iter().max_by_key(|fragment| (fragment.failed.is_none(), fragment.failed))
    }
}

/// What a substituted fragment shader emitted all over a target.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueImage {
    pub size: [u32; 2],
    /// Top row first. `None` where the draw left no fragment.
    pub values: Vec<Option<[u32; 4]>>,
}
