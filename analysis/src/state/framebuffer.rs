//! Framebuffers and what is attached to them.

use std::collections::BTreeMap;

use afterimage_format::{Call, ObjectId, ObjectKind, api::constants::*};
use serde::{Deserialize, Serialize};

use super::{Image, Origin, Set, State};

/// A two-dimensional image: a renderbuffer, one layer of one level of a texture, or the drawing buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Surface {
    /// `None` for the drawing buffer.
    pub object: Option<ObjectId>,
    /// A texture's image target, which for a cube map is a face; otherwise 0.
    pub target: u32,
    pub level: u32,
    pub layer: u32,
}

#[derive(Clone, Debug)]
pub struct Framebuffer {
    /// By attachment point. In WebGL 2, `DEPTH_STENCIL_ATTACHMENT` stands for the depth and the stencil point.
    pub attachments: BTreeMap<u32, Set<Option<Surface>>>,
    /// Those past the end are `NONE`.
    pub draw_buffers: Set<Vec<u32>>,
    pub read_buffer: Set<u32>,
}

impl Default for Framebuffer {
    fn default() -> Self {
        Self::starting_on(COLOR_ATTACHMENT0)
    }
}

impl Framebuffer {
    pub(super) fn drawing_buffer() -> Self {
        Self::starting_on(BACK)
    }

    fn starting_on(buffer: u32) -> Self {
        Self {
            attachments: BTreeMap::new(),
            draw_buffers: Set::initial(vec![buffer]),
            read_buffer: Set::initial(buffer),
        }
    }
}

impl State {
    /// The format and size of a surface, if it has storage. The drawing buffer's is that of its colour.
    pub fn image(&self, surface: Surface) -> Option<Image> {
        let image = match surface.object {
            Some(id) if id.kind == ObjectKind::Renderbuffer => self.renderbuffers.get(id)?.as_ref()?,
            Some(id) => self.textures.get(id)?.images.get(&(surface.target, surface.level))?,
            None => {
                let internal = if self.context.attributes.alpha { RGBA8 } else { RGB8 };
                let size = [self.context.width, self.context.height, 1];
                return Some(Image { internal, data_type: UNSIGNED_BYTE, size, samples: 0 });
            }
        };
        Some(image.value)
    }

    pub(super) fn bind_framebuffer(&mut self, call: Call, origin: Origin) -> Option<bool> {
        let (target, framebuffer) = (call.uint("target")?, call.object(ObjectKind::Framebuffer));
        if self.framebuffers.get(framebuffer).is_none() {
            self.framebuffers.edit(framebuffer);
        }
        let draw_changed = target != READ_FRAMEBUFFER && self.draw_framebuffer.assign(framebuffer, origin);
        let read_changed = target != DRAW_FRAMEBUFFER && self.read_framebuffer.assign(framebuffer, origin);
        Some(draw_changed || read_changed)
    }

    pub(super) fn attach(&mut self, call: Call, origin: Origin) -> Option<bool> {
        let surface = call.objects().next().map(|object| Surface {
            object: Some(object),
            target: call.uint("textarget").or_else(|| Some(self.textures.get(object)?.target)).unwrap_or(0),
            level: call.uint("level").unwrap_or(0),
            layer: call.uint("layer").unwrap_or(0),
        });
        let points = match call.uint("attachment")? {
            DEPTH_STENCIL_ATTACHMENT if self.context.webgl == 2 => vec![DEPTH_ATTACHMENT, STENCIL_ATTACHMENT],
            point => vec![point],
        };
        let framebuffer = self.framebuffers.edit(self.bound_framebuffer(call.uint("target")?).value?);
        let mut changed = false;
        for point in points {
            changed |= framebuffer.attachments.entry(point).or_default().assign(surface, origin);
        }
        Some(changed)
    }

    pub(super) fn set_draw_buffers(&mut self, call: Call, origin: Origin) -> Option<bool> {
        let mut buffers: Vec<_> = call.list("buffers")?.iter().map(|&buffer| buffer as u32).collect();
        buffers.truncate(buffers.iter().rposition(|&buffer| buffer != NONE).map_or(0, |last| last + 1));
        Some(self.framebuffers.edit(self.draw_framebuffer.value).draw_buffers.assign(buffers, origin))
    }

    /// Deleting an image detaches it from the bound framebuffers only.
    pub(super) fn detach(&mut self, object: ObjectId, origin: Origin) {
        for bound in [self.draw_framebuffer.value, self.read_framebuffer.value] {
            for attachment in self.framebuffers.edit(bound).attachments.values_mut() {
                if attachment.value.is_some_and(|surface| surface.object == Some(object)) {
                    attachment.assign(None, origin);
                }
            }
        }
    }
}
