//! What became of each draw: the stage that lost it, and any NaN on the way.

use serde::{Deserialize, Serialize};

use super::{Real, Vertex};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fates {
    /// In order, and only those with something to tell. Draws that WebGL rejected, that send no vertex, or that run under
    /// `RASTERIZER_DISCARD` are not probed.
    pub draws: Vec<Fate>,
    pub unprobed: Vec<Unprobed>,
}

/// Draws of which nothing is known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unprobed {
    pub commands: Vec<usize>,
    /// A phrase.
    pub cause: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fate {
    pub command: usize,
    pub lost: Option<Loss>,
    /// Also where the draw's other primitives show.
    pub nan_vertex: Option<NanVertex>,
    pub nan_output: Option<NanOutput>,
}

/// The stage that took the last of a draw. Earlier stages may have taken a part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Loss {
    /// The vertices are too few for one primitive.
    NoPrimitive,
    /// Every primitive has a corner that is NaN.
    NanVertices,
    /// No primitive has any area or length. `example` is the first corner's `gl_Position`.
    Degenerate { is_one_point: bool, example: [Real; 4] },
    /// `side` is set if every vertex lies beyond the same one. `least` and `greatest` bound `gl_Position`.
    Clipped { side: Option<Side>, least: [Real; 4], greatest: [Real; 4] },
    /// `triangles` counts those in view. `is_clockwise` is how the first of them winds on the target.
    Culled { triangles: usize, is_clockwise: bool },
    /// The viewport is empty, or puts the primitives outside the target.
    OffTarget { viewport: [i32; 4], size: [u32; 2] },
    /// Both are x, y, width and height from the bottom left, as `scissor` takes them.
    Scissored { scissor: [i32; 4], covered: [i32; 4] },
    /// What is in view is too small or thin to cover a sample.
    BetweenSamples,
    /// `pixels` were covered.
    Discarded { pixels: usize },
    /// Alpha to coverage, or `sampleCoverage`, left no sample.
    NoCoverage { pixels: usize },
    /// `changes_stencil`: the operation on failure writes, so the draw has an effect after all.
    StencilFailed { pixels: usize, example: Option<StencilExample>, changes_stencil: bool },
    /// `equal_pixels` of the `pixels` lie at exactly the stored depth.
    DepthFailed { pixels: usize, equal_pixels: usize, example: Option<DepthExample>, changes_stencil: bool },
    /// Fragments pass, and the framebuffer has colour, but `colorMask` or `drawBuffers` lets none be written.
    ColorMasked { writes_depth: bool, writes_stencil: bool },
    /// No fragment passed, and there were too many such draws to find each one's stage.
    Unexplained,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Side {
    /// `w` is zero or less.
    Behind,
    Left,
    Right,
    Below,
    Above,
    Near,
    Far,
}

/// One fragment that failed. Pixels count from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DepthExample {
    pub pixel: [u32; 2],
    pub function: u32,
    pub fragment: f32,
    pub stored: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StencilExample {
    pub pixel: [u32; 2],
    pub function: u32,
    pub reference: u8,
    pub mask: u8,
    pub stored: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NanVertex {
    /// How many of the `total` vertices that were looked at have a NaN in `gl_Position`.
    pub count: usize,
    pub total: usize,
    pub first: Vertex,
    pub position: [Real; 4],
    /// An attribute that is NaN at that vertex, with its value. Without one, uniforms or arithmetic made the NaN.
    pub attribute: Option<(String, Vec<Real>)>,
}

/// NaN in fragments that pass every test, in a channel that is written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NanOutput {
    pub pixels: usize,
    /// One of them, from the top left, and what the shader gave there.
    pub pixel: [u32; 2],
    pub value: Option<[Real; 4]>,
    /// The draw buffer.
    pub location: u32,
}
