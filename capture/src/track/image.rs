//! The sizes and formats of textures and renderbuffers, and the contents of compressed textures.

use std::collections::BTreeMap;

use afterimage_format::{
    Op,
    api::{
        state::{image_targets, texture_target},
        texel::{self, Block, Format},
    },
    constants::*,
};
use afterimage_gl::{Gl, js};
use js_sys::Uint8Array;
use rustc_hash::FxHashMap;

use super::Tracker;
use crate::{
    host,
    live::{Key, Live, Range},
};

/// An image target (a face, for cube maps; `RENDERBUFFER`, for those) and a level.
pub type ImageKey = (u32, u32);

/// How an image was allocated.
#[derive(Clone, Copy, PartialEq)]
pub struct Definition {
    pub internal: u32,
    pub format: u32,
    pub data_type: u32,
    pub size: [u32; 3],
    pub samples: u32,
}

impl Definition {
    fn allocated(internal: u32, size: [u32; 3]) -> Self {
        let (format, data_type) = Format::allocated(internal).map_or((0, 0), |known| (known.format, known.data_type));
        Self { internal, format, data_type, size, samples: 0 }
    }

    /// `None` if it is compressed.
    pub fn texel_format(&self) -> Option<Format> {
        Format::of(self.internal, self.data_type)
    }

    pub fn bytes(&self) -> u64 {
        texel::image_bytes(self.internal, self.data_type, self.size) * u64::from(self.samples.max(1))
    }
}

#[derive(Default)]
pub struct Images {
    pub definitions: BTreeMap<ImageKey, Definition>,
    pub immutable: bool,
    /// Compressed images cannot be read, so their uploads are copied.
    pub blocks: FxHashMap<ImageKey, Uint8Array>,
}

impl Images {
    /// Whether there is any way to read the image now. If not, the page cannot sample it either.
    pub fn is_readable(&self, gl: &Gl, (image_target, level): ImageKey) -> bool {
        let target = texture_target(image_target);
        if gl.is_webgl2() || level == 0 { self.is_complete(target, level, 1) } else { self.has_full_chain(target) }
    }

    fn has_full_chain(&self, target: u32) -> bool {
        let first = self.definitions.get(&(*image_targets(target).start(), 0));
        first.is_some_and(|first| self.is_complete(target, 0, texel::mip_count(target, first.size)))
    }

    fn is_complete(&self, target: u32, base: u32, levels: u32) -> bool {
        let Some(first) = self.definitions.get(&(*image_targets(target).start(), base)) else { return false };
        chain(target, *first, base, 0..levels).all(|(key, wanted)| {
            self.definitions
                .get(&key)
                .is_some_and(|found| (found.texel_format(), found.size) == (wanted.texel_format(), wanted.size))
        })
    }

    /// A compressed texture cannot be attached, so deleting it is the end of it.
    pub(super) fn drop_copies(&mut self) {
        self.blocks.clear();
    }
}

/// The images `steps` levels below a `first` one at level `base`, on every face.
fn chain(
    target: u32,
    first: Definition,
    base: u32,
    steps: std::ops::Range<u32>,
) -> impl Iterator<Item = (ImageKey, Definition)> {
    steps.flat_map(move |step| {
        let definition = Definition { size: texel::mip_size(target, first.size, step), ..first };
        image_targets(target).map(move |face| ((face, base + step), definition))
    })
}

pub struct Allocation {
    key: Key,
    definitions: Vec<(ImageKey, Definition)>,
}

/// The texture or renderbuffer that an upload or a copy goes to.
pub fn written_image(gl: &Gl, call: &Live) -> Key {
    let target = call.constant("target");
    host::key_of(&if target == RENDERBUFFER { gl.parameter(RENDERBUFFER_BINDING) } else { gl.bound_texture(target) })
}

fn is_compressed_upload(op: Op) -> bool {
    matches!(
        op.family(),
        Op::compressedTexImage2D | Op::compressedTexImage3D | Op::compressedTexSubImage2D | Op::compressedTexSubImage3D
    )
}

impl Tracker {
    /// What would change if WebGL accepted the call. Uploading a video frame into the same space changes nothing.
    pub(super) fn allocation_by(&self, gl: &Gl, call: &Live) -> Option<Allocation> {
        if call.number("internalformat").is_none() && call.op != Op::generateMipmap && !is_compressed_upload(call.op) {
            return None;
        }
        let key = Some(written_image(gl, call)).filter(|key| self.objects.contains_key(key))?;
        let (target, existing) = (call.constant("target"), self.images.get(&key));
        let definitions: Vec<_> = match call.op.family() {
            Op::generateMipmap => generated(gl, target, existing?)?,
            Op::compressedTexSubImage2D | Op::compressedTexSubImage3D => Vec::new(),
            // No texture has more levels than this, whatever the page asks for.
            Op::texStorage2D | Op::texStorage3D => {
                chain(target, requested(call)?, 0, 0..call.uint("levels")?.min(32)).collect()
            }
            _ => vec![((target, call.constant("level")), requested(call)?)],
        };
        let is_new = |(image, definition): &(_, _)| {
            existing.and_then(|images| images.definitions.get(image)) != Some(definition)
        };
        let changes =
            is_compressed_upload(call.op) || call.number("levels").is_some() || definitions.iter().any(is_new);
        changes.then_some(Allocation { key, definitions })
    }

    pub(super) fn allocate(&mut self, gl: &Gl, call: &Live) {
        let Some(Allocation { key, definitions }) = self.allocation.take() else { return };
        let images = self.images.entry(key).or_default();
        if call.number("levels").is_some() {
            *images = Images { immutable: true, ..Images::default() };
        }
        for (image, definition) in definitions {
            images.definitions.insert(image, definition);
            images.blocks.remove(&image);
            if let Some(zeros) = Block::of(definition.internal).and_then(|_| js::allocate(definition.bytes()).ok()) {
                images.blocks.insert(image, zeros);
            }
        }
        let image = (call.constant("target"), call.constant("level"));
        if is_compressed_upload(call.op) && copy_blocks(gl, call, images, image).is_none() {
            images.blocks.remove(&image);
        }
    }
}

fn requested(call: &Live) -> Option<Definition> {
    let allocated = Definition {
        samples: call.constant("samples"),
        ..Definition::allocated(call.uint("internalformat")?, call.extent()?)
    };
    Some(match call.uint("format").zip(call.uint("type")) {
        Some((format, data_type)) => Definition { format, data_type, ..allocated },
        None => allocated,
    })
}

fn generated(gl: &Gl, target: u32, images: &Images) -> Option<Vec<(ImageKey, Definition)>> {
    // Asking for the base level waits for the GPU, and these are the textures that get new mipmaps in every frame.
    if images.immutable || images.has_full_chain(target) || texture_target(target) != target {
        return None;
    }
    let level = |pname, default| if gl.is_webgl2() { js::uint(&gl.get_tex_parameter(target, pname)) } else { default };
    let base = level(TEXTURE_BASE_LEVEL, 0);
    let first = *images.definitions.get(&(*image_targets(target).start(), base))?;
    let levels = texel::mip_count(target, first.size).min(level(TEXTURE_MAX_LEVEL, 1000).checked_sub(base)? + 1);
    Some(chain(target, first, base, 1..levels).collect())
}

/// Applies an upload that WebGL has accepted, so it is known to fit.
fn copy_blocks(gl: &Gl, call: &Live, images: &Images, image: ImageKey) -> Option<()> {
    let (definition, copy) = (images.definitions.get(&image)?, images.blocks.get(&image)?);
    let (block, size, [x, y, z]) = (Block::of(definition.internal)?, call.size()?, call.origin());
    let source = match call.range(gl) {
        Range::Bytes(_, bytes) => bytes,
        _ => gl
            .read_buffer_bytes(
                &js::object(gl.bound_buffer(PIXEL_UNPACK_BUFFER))?,
                call.number("offset")? as u64,
                block.image_bytes(size),
            )
            .ok()?,
    };
    if size == definition.size {
        copy.set(&source, 0);
        return Some(());
    }
    let (row_bytes, rows) = (block.row_bytes(size[0]) as u32, block.rows(size[1]));
    let (whole_row_bytes, whole_rows) = (block.row_bytes(definition.size[0]) as u32, block.rows(definition.size[1]));
    for row in 0..rows * size[2] {
        let whole_row = (z + row / rows) * whole_rows + y / block.height + row % rows;
        let offset = whole_row * whole_row_bytes + x / block.width * block.bytes;
        (offset + row_bytes <= copy.length())
            .then(|| copy.set(&source.subarray(row * row_bytes, (row + 1) * row_bytes), offset))?;
    }
    Some(())
}
