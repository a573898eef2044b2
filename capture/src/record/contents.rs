//! Decides when to save what buffers and images held at the start: as late as possible, and never if the frame does not read it.

use afterimage_format::{
    ObjectId, Op,
    api::{Effect, texel::Format},
    constants::*,
};
use afterimage_gl::{Image, Result};

use super::{Recording, objects::is_volume};
use crate::{
    context::Context,
    host,
    live::{Key, Live, NULL, Range},
    track::{ImageKey, Images, written_buffer, written_image},
};

pub const DRAWING_BUFFER: Key = NULL;

/// One aspect of one layer of an image, or a whole buffer.
#[derive(Clone, Copy, PartialEq)]
pub struct Part {
    /// For a buffer, the target to upload through and 0.
    pub image: ImageKey,
    pub layer: u32,
    pub aspect: u32,
    pub content: Content,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Bytes(u64),
    Texels { format: Format, size: [u32; 2], multisampled: bool },
}

/// The parts of a resource that still hold what they held at the start, and are not in the setup.
pub struct Unsaved {
    id: Option<ObjectId>,
    pub parts: Vec<Part>,
    /// The count of reads when a draw could first reach it other than as a target.
    exposed_at: Option<u64>,
}

impl Recording {
    pub(super) fn expect_buffer(&mut self, key: Key, id: ObjectId, target: u32, size: u64) {
        let parts =
            (size > 0).then_some(Part { image: (target, 0), layer: 0, aspect: COLOR, content: Content::Bytes(size) });
        self.unsaved
            .insert(key, Unsaved { id: Some(id), parts: parts.into_iter().collect(), exposed_at: Some(self.reads) });
    }

    pub(super) fn expect_images(&mut self, key: Key, id: ObjectId, images: &Images) {
        let mut parts = Vec::new();
        for (&image, definition) in images.definitions.iter().filter(|(_, definition)| !definition.size.contains(&0)) {
            let (Some(format), [width, height, layers]) = (definition.texel_format(), definition.size) else {
                continue;
            };
            let content = Content::Texels { format, size: [width, height], multisampled: definition.samples > 0 };
            parts.extend(
                (0..layers).flat_map(|layer| {
                    format.aspects().iter().map(move |&aspect| Part { image, layer, aspect, content })
                }),
            );
        }
        self.unsaved.insert(key, Unsaved { id: Some(id), parts, exposed_at: None });
    }

    pub(super) fn expect_drawing_buffer<'a>(&mut self, aspects: impl Iterator<Item = &'a (u32, Image)>) {
        let part = |&(aspect, Image { format, size, multisampled, .. }): &_| Part {
            image: (BACK, 0),
            layer: 0,
            aspect,
            content: Content::Texels { format, size, multisampled },
        };
        self.unsaved.insert(DRAWING_BUFFER, Unsaved { id: None, parts: aspects.map(part).collect(), exposed_at: None });
    }

    /// A texture has been bound to a unit.
    pub(super) fn expose(&mut self, key: Key) {
        if let Some(unsaved) = self.unsaved.get_mut(&key).filter(|_| key != DRAWING_BUFFER) {
            unsaved.exposed_at.get_or_insert(self.reads);
        }
    }

    fn may_have_been_read(&self, key: Key) -> bool {
        self.unsaved.get(&key).and_then(|unsaved| unsaved.exposed_at).is_some_and(|reads| reads < self.reads)
    }

    pub(super) fn unsaved_parts(&self, key: Key) -> Vec<Part> {
        self.unsaved.get(&key).map(|unsaved| unsaved.parts.clone()).unwrap_or_default()
    }

    /// Saves whatever the call is about to change.
    pub(super) fn protect_contents(&mut self, cx: &Context, call: &Live) -> Result<()> {
        let gl = &cx.gl;
        self.protect_targets(cx, call)?;
        match (call.op.effect(), call.op.family()) {
            (_, Op::bindTexture) => self.expose(call.key("texture")),
            (_, Op::bufferData | Op::bufferSubData) => {
                self.before_buffer_write(cx, written_buffer(gl, call), Some(call))?
            }
            (_, Op::copyBufferSubData) => self.before_buffer_write(cx, written_buffer(gl, call), None)?,
            (_, Op::readPixels) => {
                self.before_buffer_write(cx, host::key_of(&gl.bound_buffer(PIXEL_PACK_BUFFER)), None)?
            }
            (_, Op::beginTransformFeedback) => {
                for binding in gl.indexed_buffer_steps(TRANSFORM_FEEDBACK_BUFFER) {
                    self.before_buffer_write(cx, host::key_of(&binding.args[2]), None)?;
                }
            }
            (Effect::Delete, _) if self.may_have_been_read(call.words[0] as Key) => {
                self.save_all(cx, call.words[0] as Key)?
            }
            (
                _,
                Op::blitFramebuffer
                | Op::invalidateFramebuffer
                | Op::invalidateSubFramebuffer
                | Op::drawingBufferStorage,
            ) => {}
            (Effect::Upload | Effect::Copy, _) => self.before_image_write(cx, call)?,
            _ => {}
        }
        let unpacks_buffer =
            || call.op.effect() == Effect::Upload && call.number("level").and(call.number("offset")).is_some();
        self.reads += u64::from(
            call.op.is_draw() || matches!(call.op, Op::copyBufferSubData | Op::getBufferSubData) || unpacks_buffer(),
        );
        Ok(())
    }

    fn before_buffer_write(&mut self, cx: &Context, key: Key, upload: Option<&Live>) -> Result<()> {
        let &[part @ Part { content: Content::Bytes(size), .. }] = &self.unsaved_parts(key)[..] else { return Ok(()) };
        let covers = |call: &Live| {
            call.op.family() == Op::bufferData
                || matches!(call.range(&cx.gl), Range::Bytes(_, bytes) if u64::from(bytes.length()) == size)
        };
        if self.will_overwrite(key, part, upload.is_some_and(covers)) { Ok(()) } else { self.save_buffers(cx, &[key]) }
    }

    fn before_image_write(&mut self, cx: &Context, call: &Live) -> Result<()> {
        let key = written_image(&cx.gl, call);
        let (written, redefines) =
            ((call.constant("target"), call.constant("level")), call.number("internalformat").is_some());
        let replaces_all = call.number("levels").is_some();
        for part in self.unsaved_parts(key).into_iter().filter(|_| key != NULL) {
            let Content::Texels { size: [width, height], .. } = part.content else { continue };
            let readable = is_readable(cx, key, part);
            if part.image == written || replaces_all {
                let covers = redefines
                    || !is_volume(written.0)
                        && call.origin() == [0; 3]
                        && call.op.effect() == Effect::Upload
                        && call.extent() == Some([width, height, 1]);
                if covers && !readable {
                    self.overwriting.push((key, part));
                } else if !self.will_overwrite(key, part, covers) {
                    self.save_image(cx, key, part, None)?;
                }
            } else if readable && (call.op == Op::generateMipmap || redefines && self.may_have_been_read(key)) {
                // A new size or format for one image can leave the others unreadable.
                self.save_image(cx, key, part, None)?;
            }
        }
        Ok(())
    }

    /// If the call replaces a part that nothing can have read, there is no need to save it.
    pub(super) fn will_overwrite(&mut self, key: Key, part: Part, covers: bool) -> bool {
        let overwrites = covers && !self.may_have_been_read(key);
        self.overwriting.extend(overwrites.then_some((key, part)));
        overwrites
    }

    pub(super) fn forget_overwritten(&mut self) {
        while let Some((key, part)) = self.overwriting.pop() {
            self.take_part(key, part);
        }
    }

    /// Returns the owner's name if the part was still unsaved.
    pub(super) fn take_part(&mut self, key: Key, part: Part) -> Option<Option<ObjectId>> {
        let unsaved = self.unsaved.get_mut(&key)?;
        unsaved.parts.remove(unsaved.parts.iter().position(|known| *known == part)?);
        self.targets = None;
        Some(unsaved.id)
    }

    pub(super) fn save_remaining(&mut self, cx: &Context) -> Result<()> {
        let read = self.unsaved.iter().filter(|&(&key, _)| self.may_have_been_read(key));
        let (buffers, images): (Vec<_>, Vec<_>) =
            read.map(|(&key, _)| key).partition(|key| cx.tracker.buffers.contains_key(key));
        self.save_buffers(cx, &buffers)?;
        images.into_iter().try_for_each(|key| self.save_all(cx, key))
    }

    /// An image that cannot be read cannot have been sampled either.
    fn save_all(&mut self, cx: &Context, key: Key) -> Result<()> {
        if cx.tracker.buffers.contains_key(&key) {
            return self.save_buffers(cx, &[key]);
        }
        if cx.tracker.objects.get(&key).is_none_or(|object| object.deleted) {
            return Ok(());
        }
        let readable = self.unsaved_parts(key).into_iter().filter(|&part| is_readable(cx, key, part));
        readable.into_iter().try_for_each(|part| self.save_image(cx, key, part, None))
    }
}

pub fn is_readable(cx: &Context, key: Key, part: Part) -> bool {
    cx.tracker.images.get(&key).is_some_and(|images| images.is_readable(&cx.gl, part.image))
}
