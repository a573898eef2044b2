//! The questions about textures, buffers, meshes, resources and statistics.

use afterimage_format::ObjectId;
use serde::{Deserialize, Serialize};

use crate::{
    mesh::MeshPick,
    protocol::Lane,
    texels::{Display, ImagePick},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Inspection {
    /// Answer: [`ImageList`](crate::texels::ImageList).
    Images { at: usize },
    /// Answer: [`TexelInfo`](crate::texels::TexelInfo), and the texels as bytes.
    Texels { at: usize, pick: ImagePick },
    /// Answer: [`BufferInfo`](crate::buffers::BufferInfo), and the buffer's bytes. Without a buffer, the first that the
    /// command uses.
    Buffer { at: usize, buffer: Option<ObjectId> },
    /// Answer: [`BufferList`](crate::buffers::BufferList).
    Buffers { at: usize },
    /// Answer: [`Mesh`](crate::mesh::Mesh), and its values as bytes.
    Mesh { at: usize, pick: MeshPick },
    /// Answer: [`Saved`], and the file as bytes.
    Save { at: usize, file: File },
    /// Answer: [`Inventory`](crate::usage::Inventory).
    Inventory,
    /// Answer: [`ObjectReport`](crate::usage::ObjectReport).
    Object { object: ObjectId },
    /// Answer: a [`PassNode`](crate::usage::PassNode) for each pass.
    PassGraph,
    /// Answer: [`Statistics`](crate::statistics::Statistics).
    Statistics,
    /// Takes the next step in timing the capture: ask until the answer is done. A timer query answers only between
    /// questions. `fenced` does without timer queries. Answer: [`Timing`](crate::statistics::Timing).
    Time { restart: bool, fenced: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum File {
    /// Without a display, colours are as stored, and depth, stencil and integers are stretched to be seen.
    Png {
        pick: ImagePick,
        display: Option<Display>,
    },
    Exr {
        pick: ImagePick,
    },
    Bytes {
        buffer: ObjectId,
    },
    /// `layout` is as for [`BufferInfo::layout`](crate::buffers::BufferInfo::layout).
    BufferCsv {
        buffer: ObjectId,
        layout: String,
    },
    MeshCsv {
        pick: MeshPick,
    },
    /// `position` names the attribute that places the vertices.
    Gltf {
        pick: MeshPick,
        position: Option<String>,
    },
}

/// What a saved file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub description: String,
    /// Each way in which it is less than exact or complete, as a sentence.
    pub notes: Vec<String>,
}

impl Inspection {
    pub fn lane(&self) -> Lane {
        match self {
            Self::Time { .. } => Lane::Background,
            Self::Texels { .. } | Self::Save { .. } => Lane::Replay,
            Self::Mesh { pick, .. } if pick.with_outputs => Lane::Replay,
            _ => Lane::Reader,
        }
    }
}
