//! What a capture holds. Doc comments here are also the JSON Schema's descriptions.

use std::{collections::BTreeMap, ops::Range};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::{
    Call, ObjectId,
    api::{GlEnum, Owner},
    blob::{Blobs, Hash},
    call::{Calls, Operands, Outcome},
    stack::Site,
};

#[derive(Clone, Debug)]
pub struct Capture<Chunk = Bytes> {
    pub context: Context,
    pub notes: Vec<Note>,
    pub objects: Vec<ObjectInfo>,
    pub links: Vec<Link>,
    /// Recreates the state and resources at the start of the first frame.
    pub setup: Calls,
    /// The calls of all frames.
    pub calls: Calls,
    pub operands: Operands,
    pub frames: Vec<Frame>,
    pub states: Vec<DrawState>,
    pub sites: Vec<Site>,
    /// Indices into `sites`, innermost first.
    pub stacks: Vec<Vec<usize>>,
    pub blobs: Blobs<Chunk>,
    /// The position in `calls` of each numbered command.
    positions: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// Positions in the capture's `calls`.
    pub calls: Range<usize>,
    /// Absent if the context was lost before the frame ended.
    pub picture: Option<Picture>,
}

impl<Chunk> Capture<Chunk> {
    pub fn new(context: Context, setup: Calls, calls: Calls, operands: Operands, frames: Vec<Frame>) -> Self {
        let positions =
            (0..).zip(calls.ops()).filter(|(_, op)| !op.is_pseudo()).map(|(position, _)| position).collect();
        Self {
            context,
            notes: Vec::new(),
            objects: Vec::new(),
            links: Vec::new(),
            setup,
            calls,
            operands,
            frames,
            states: Vec::new(),
            sites: Vec::new(),
            stacks: Vec::new(),
            blobs: Blobs::new(),
            positions,
        }
    }

    pub fn command_count(&self) -> usize {
        self.positions.len()
    }

    pub fn draw_count(&self) -> usize {
        self.calls.ops().iter().filter(|op| op.is_draw()).count()
    }

    /// The position in `calls` of a numbered command.
    pub fn position(&self, command: usize) -> Option<usize> {
        self.positions.get(command).map(|&position| position as usize)
    }

    /// How many numbered commands come before `position`. For a numbered command, that is its number.
    pub fn commands_before(&self, position: usize) -> usize {
        self.positions.partition_point(|&known| (known as usize) < position)
    }

    pub fn command(&self, command: usize) -> Option<Call<'_>> {
        self.call(self.position(command)?)
    }

    pub fn call(&self, position: usize) -> Option<Call<'_>> {
        self.calls.get(position, &self.operands)
    }

    /// The numbered commands of a frame.
    pub fn commands_of(&self, frame: &Frame) -> Range<usize> {
        self.commands_before(frame.calls.start)..self.commands_before(frame.calls.end)
    }

    /// The reflection that a `linkProgram` call's result points to.
    pub fn link(&self, result: Option<&Outcome>) -> Option<&Link> {
        if let Outcome::Link(index) = result? { self.links.get(*index) } else { None }
    }

    pub fn object(&self, id: ObjectId) -> Option<&ObjectInfo> {
        self.objects.get(self.objects.binary_search_by_key(&id, |object| object.id).ok()?)
    }

    pub fn stack(&self, stack: usize) -> impl Iterator<Item = &Site> {
        self.stacks.get(stack).into_iter().flatten().filter_map(|&site| self.sites.get(site))
    }
}

macro_rules! file_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

file_types! {
    /// The context as it was when the capture began.
    pub struct Context {
        /// The WebGL version: 1 or 2.
        pub webgl: u8,
        /// The drawing buffer's width.
        pub width: u32,
        /// The drawing buffer's height.
        pub height: u32,
        pub attributes: Attributes,
        pub color_space: String,
        /// The extensions that the page had enabled. Later ones are `getExtension` commands.
        pub extensions: Vec<String>,
        pub limits: BTreeMap<GlEnum, u64>,
        pub renderer: String,
        pub user_agent: String,
        /// The page's address, without credentials, query or fragment.
        pub url: String,
    }

    /// The attributes that the context really got.
    #[derive(Copy, Default)]
    pub struct Attributes {
        pub alpha: bool,
        pub depth: bool,
        pub stencil: bool,
        pub antialias: bool,
        pub premultiplied_alpha: bool,
        pub preserve_drawing_buffer: bool,
    }

    /// Something that the capture could not record exactly, and why.
    pub struct Note {
        /// Absent if the note is about the drawing buffer or the whole context.
        #[serde(default, skip_serializing_if = "is_default")]
        pub object: Option<ObjectId>,
        pub message: String,
    }

    /// The drawing buffer as the page left it: RGBA bytes as `readPixels` gives them, bottom row first.
    #[derive(Copy)]
    pub struct Picture {
        pub width: u32,
        pub height: u32,
        pub blob: Hash,
    }

    /// An object that was alive when the capture ended, or that the capture uses.
    pub struct ObjectInfo {
        pub id: ObjectId,
        #[serde(default, skip_serializing_if = "is_default")]
        pub label: Option<String>,
        /// Where it was created: an index into `stacks`.
        #[serde(default, skip_serializing_if = "is_default")]
        pub stack: Option<usize>,
        #[serde(default, skip_serializing_if = "is_default")]
        pub deleted: bool,
        /// What a buffer or texture was first bound to, or a shader's type.
        #[serde(default, skip_serializing_if = "is_default")]
        pub target: Option<GlEnum>,
        #[serde(default, skip_serializing_if = "is_default")]
        pub format: Option<GlEnum>,
        /// Width, height and depth of a renderbuffer, or of a texture's largest level.
        #[serde(default, skip_serializing_if = "is_default")]
        pub size: Option<[u32; 3]>,
        #[serde(default, skip_serializing_if = "is_default")]
        pub levels: u32,
        #[serde(default, skip_serializing_if = "is_default")]
        pub samples: u32,
        /// Its memory, if the GPU adds no padding.
        #[serde(default, skip_serializing_if = "is_default")]
        pub bytes: u64,
    }

    /// The result of one `linkProgram`.
    pub struct Link {
        pub program: ObjectId,
        pub linked: bool,
        pub log: String,
        pub shaders: Vec<LinkedShader>,
        pub attributes: Vec<Attribute>,
        pub uniforms: Vec<Uniform>,
        /// In the order of the capturing GPU's block indices.
        pub blocks: Vec<UniformBlock>,
        /// The outputs that transform feedback records.
        pub varyings: Vec<Variable>,
        /// Uniforms, attributes and blocks that the page looked up in vain.
        pub missed: Vec<String>,
        /// Active uniforms that the page had not set by the capture's end, or by the next link.
        pub never_set: Vec<String>,
    }

    /// A shader as it was at the link. Its source is that of its last `compileShader` before the link.
    pub struct LinkedShader {
        pub shader: ObjectId,
        pub stage: GlEnum,
        pub compiled: bool,
        pub log: String,
    }

    pub struct Variable {
        /// An array's name ends in `[0]`.
        pub name: String,
        #[serde(rename = "type")]
        pub glsl_type: GlEnum,
        /// The number of array elements, or 1.
        pub size: u32,
    }

    pub struct Attribute {
        pub variable: Variable,
        /// -1 for built-in inputs.
        pub location: i32,
    }

    pub struct Uniform {
        pub variable: Variable,
        /// Absent outside uniform blocks.
        #[serde(default, skip_serializing_if = "is_default")]
        pub layout: Option<BlockLayout>,
    }

    /// Where a uniform lies in its block, in bytes.
    #[derive(Copy)]
    pub struct BlockLayout {
        /// An index into the link's `blocks`.
        pub block: u32,
        pub offset: u32,
        pub array_stride: u32,
        pub matrix_stride: u32,
        pub row_major: bool,
    }

    pub struct UniformBlock {
        pub name: String,
        pub bytes: u32,
    }

    /// The state at a draw, as changes from the draw before. A name that no longer applies is null.
    pub struct DrawState {
        pub command: usize,
        pub changes: BTreeMap<String, serde_json::Value>,
    }
}

impl Context {
    pub fn has(&self, owner: Owner) -> bool {
        match owner {
            Owner::WebGl1 | Owner::Afterimage => true,
            Owner::WebGl2 => self.webgl == 2,
            Owner::Extension(name) => self.extensions.iter().any(|enabled| enabled.eq_ignore_ascii_case(name)),
        }
    }

    pub fn is_swiftshader(&self) -> bool {
        self.renderer.contains("SwiftShader")
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.object {
            Some(object) => write!(f, "{object}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}
