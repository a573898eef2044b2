//! Reads an image back, and writes the calls that put it there again.

use afterimage_format::{
    ObjectId, ObjectKind, Op,
    api::{state::texture_target, texel::Format, transfer::ViewType},
    call::object_word,
    constants::*,
};
use afterimage_gl::{Fault, Image, Result, Surface};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;

use super::{
    Recording,
    contents::{Content, Part, is_readable},
    objects::{axes, is_volume},
    store::first_unlike,
};
use crate::{context::Context, live::Key};

impl Recording {
    /// `through` is how to reach the image if it is deleted.
    pub(super) fn save_image(&mut self, cx: &Context, key: Key, part: Part, through: Option<Surface>) -> Result<()> {
        let (Content::Texels { format, size, multisampled }, Some(id)) = (part.content, self.take_part(key, part))
        else {
            return Ok(());
        };
        let Part { image: (target, level), layer, aspect, .. } = part;
        let surface = match cx.tracker.objects.get(&key) {
            None => Some(Surface::DrawingBuffer),
            Some(object) if object.deleted => through,
            Some(object) if target == RENDERBUFFER => Some(Surface::Renderbuffer(object.get().unchecked_into())),
            Some(object) => is_readable(cx, key, part).then(|| Surface::Texture {
                texture: object.get().unchecked_into(),
                target,
                level,
                layer,
            }),
        };
        let surface = surface.ok_or(Fault::from("the texture was incomplete, and such images cannot be read"));
        let what = describe(part, id.is_none());
        match surface.and_then(|surface| cx.gl.read(&Image { surface, format, size, multisampled }, aspect)) {
            Ok(bytes) => {
                let blank = match aspect {
                    DEPTH => 1_f32.to_le_bytes().to_vec(),
                    STENCIL => vec![0],
                    _ => vec![0; format.texel_bytes() as usize],
                };
                if multisampled && first_unlike(&bytes, &bytes.subarray(0, blank.len() as u32).to_vec()).is_some() {
                    self.note(id, format!("{what} is approximate at edges: it is multisampled, the frame does not clear it first, and WebGL cannot read single samples"));
                }
                if first_unlike(&bytes, &blank).is_some() {
                    self.restore_in_setup(id, part, format, size, &bytes)?;
                }
            }
            Err(fault) => self.note(id, format!("{what} at the start is missing: {fault}")),
        }
        Ok(())
    }

    fn restore_in_setup(
        &mut self,
        id: Option<ObjectId>,
        part: Part,
        format: Format,
        [width, height]: [u32; 2],
        bytes: &Uint8Array,
    ) -> Result<()> {
        let Part { image: (target, level), layer, aspect, .. } = part;
        let view = match aspect {
            DEPTH => Some(ViewType::Float32Array),
            COLOR => ViewType::for_pixels(format.data_type),
            _ => None,
        };
        let data = Some(self.data_word(view.unwrap_or(ViewType::Uint8Array), bytes)?);
        let (object, layout) = (object_word(id) as u32, [aspect, format.internal, width, height]);
        match id.map(|id| id.kind) {
            None => self.push_numbers(Op::restoreDrawingBuffer, &[&layout], data),
            Some(ObjectKind::Renderbuffer) => self.push_numbers(Op::restoreRenderbuffer, &[&[object], &layout], data),
            _ if aspect != COLOR => {
                self.push_numbers(Op::restoreTexture, &[&[object, target, level, layer], &layout], data)
            }
            _ => {
                let op = if is_volume(target) { Op::texSubImage3D } else { Op::texSubImage2D };
                self.bind_in_setup(texture_target(target), id);
                self.push_numbers(
                    op,
                    &[
                        &[target, level],
                        axes(target, &[0, 0, layer]),
                        axes(target, &[width, height, 1]),
                        &[format.format, format.data_type],
                    ],
                    data,
                );
                self.unbind_in_setup(texture_target(target));
            }
        }
        Ok(())
    }
}

fn describe(part: Part, is_drawing_buffer: bool) -> String {
    let aspect = match part.aspect {
        DEPTH => "depth",
        STENCIL => "stencil",
        _ => "colour",
    };
    match part.image {
        _ if is_drawing_buffer => format!("the drawing buffer's {aspect}"),
        (RENDERBUFFER, _) => format!("its {aspect}"),
        (_, level) => format!("the {aspect} of level {level}"),
    }
}
