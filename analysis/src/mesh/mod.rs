//! A draw's vertices in the order that it sends them: what the vertex shader gets, and what it gives.

mod assemble;
mod draw;
mod gltf;
mod raster;
mod scene;
pub mod shader;

use std::ops::Range;

use afterimage_format::api::{Group, constants::*};
use serde::{Deserialize, Serialize};

pub use assemble::{assemble, buffers_read};
pub use draw::{Draw, Part, corners, primitive, primitive_count};
pub use scene::{Camera, Look, Scene, Space};

use crate::{
    buffers::{Element, Field},
    sheet::{Cell, Heading, Sheet},
    text::counted,
};

pub const CLIP_POSITION: &str = "gl_Position";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MeshPick {
    /// `None` for every instance.
    pub instance: Option<u32>,
    /// Whether to run the vertex shader.
    pub with_outputs: bool,
}

/// What comes with a mesh's bytes, in which every field has 32-bit elements and one row for each vertex sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    pub mode: u32,
    pub is_indexed: bool,
    pub parts: usize,
    /// Of the draw, however many are picked.
    pub instances: u32,
    pub rows: usize,
    /// Runs of rows that primitives do not reach across: an instance, a part, or a strip up to its restart.
    pub runs: Vec<Range<u32>>,
    /// In the order of their locations.
    pub inputs: Vec<Field>,
    /// The index of the input that most likely places the vertices.
    pub position: Option<usize>,
    /// `gl_Position` comes first.
    pub outputs: Vec<Field>,
    /// The viewport's width and height.
    pub viewport: [f64; 2],
    pub notes: Vec<String>,
}

/// The components of [`Mesh::ids`].
pub const VERTEX: usize = 0;
pub const INSTANCE: usize = 1;
pub const PART: usize = 2;
/// Which of its part's vertices or indices a row is.
pub const PLACE: usize = 3;

impl Mesh {
    /// The field that the bytes start with, which says what each row is.
    pub fn ids() -> Field {
        Field::new("ids", Element::U32, 4)
    }

    /// The rows of each primitive's corners. Points and lines repeat their last.
    pub fn primitives(&self) -> impl Iterator<Item = [u32; 3]> {
        self.runs.iter().flat_map(move |run| {
            let vertices = run.len() as u32;
            let all = 0..draw::primitive_count(self.mode, vertices);
            all.map(move |nth| draw::primitive(self.mode, nth, vertices).map(move |corner| run.start + corner))
        })
    }

    pub fn describe(&self) -> String {
        let noun = ["point", "line", "triangle"][draw::corners(self.mode) - 1];
        let primitives = counted(self.primitives().count(), noun);
        let is_list = matches!(self.mode, POINTS | LINES | TRIANGLES);
        let mode = Group::Primitive.name(self.mode).filter(|_| !is_list);
        mode.map_or(primitives.clone(), |mode| format!("{primitives} as {mode}"))
    }

    /// How many rows' `gl_Position` is NaN or infinite, and how many others lie outside the clip volume.
    pub fn strays(&self, bytes: &[u8]) -> [usize; 2] {
        let positions =
            || self.outputs.iter().take(1).flat_map(|clip| (0..self.rows).map(|row| clip.vector(bytes, row)));
        let is_finite = |position: &[f32; 4]| position.iter().all(|it| it.is_finite());
        let is_outside = |&[x, y, z, w]: &[f32; 4]| x.abs().max(y.abs()).max(z.abs()) > w;
        [positions().filter(|it| !is_finite(it)).count(), positions().filter(is_finite).filter(is_outside).count()]
    }

    /// The input with this name, or else the likeliest position.
    pub fn position_field(&self, name: Option<&str>) -> Option<&Field> {
        self.inputs.iter().find(|input| Some(&*input.name) == name).or_else(|| self.inputs.get(self.position?))
    }

    /// A table of some of its fields.
    pub fn sheet(&self, fields: Vec<Field>, bytes: Vec<u8>) -> Sheet {
        let ids = [
            (PART, "draw", self.parts > 1),
            (INSTANCE, "instance", self.instances > 1),
            (PLACE, "row", true),
            (VERTEX, if self.is_indexed { "index" } else { "vertex" }, true),
        ];
        let ids: Vec<_> = ids.into_iter().filter(|&(.., matters)| matters).collect();
        let own = ids.iter().map(|(_, title, _)| Heading::numbers(title, self.rows.to_string().len()));
        Sheet::new(own.chain(fields.iter().flat_map(Field::headings)).collect(), self.rows, move |row| {
            let own = ids.iter().map(|&(id, ..)| Cell::dim(Self::ids().value(&bytes, row, id).unwrap_or_default()));
            own.chain(fields.iter().flat_map(|field| field.cells(&bytes, row))).collect()
        })
    }
}
