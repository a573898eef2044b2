//! Names one 2D image of any resource, and puts it behind a framebuffer.

use afterimage_format::{
    Op,
    api::{state::texture_target, texel::Format},
    constants::*,
};
use js_sys::Array;
use wasm_bindgen::JsValue;
use web_sys::{WebGlFramebuffer, WebGlRenderbuffer, WebGlTexture};

use crate::{Borrow, Gl, Result, js, step};

#[derive(Clone, Debug)]
pub enum Surface {
    /// `target` is a face for cube maps.
    Texture {
        texture: WebGlTexture,
        target: u32,
        level: u32,
        layer: u32,
    },
    Renderbuffer(WebGlRenderbuffer),
    /// Whatever a framebuffer has at this point. This reaches objects that are deleted but still attached.
    Attached {
        framebuffer: WebGlFramebuffer,
        point: u32,
    },
    DrawingBuffer,
}

#[derive(Clone, Debug)]
pub struct Image {
    pub surface: Surface,
    pub format: Format,
    pub size: [u32; 2],
    pub multisampled: bool,
}

/// In GL's coordinates, from the bottom left.
#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub origin: [u32; 2],
    pub size: [u32; 2],
}

impl Rect {
    pub fn area(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }
}

impl Image {
    pub fn whole(&self) -> Rect {
        Rect { origin: [0, 0], size: self.size }
    }
}

impl Gl {
    /// The drawing buffer's `COLOR`, `DEPTH` or `STENCIL`, if it has that.
    pub fn drawing_buffer(&self, aspect: u32) -> Option<Image> {
        let attributes = self.attributes();
        let internal = match (aspect, js::uint(&js::get(self.context(), "drawingBufferFormat"))) {
            (COLOR, 0) => {
                if attributes.alpha {
                    RGBA8
                } else {
                    RGB8
                }
            }
            (COLOR, stated) => stated,
            (DEPTH, _) if attributes.depth => DEPTH24_STENCIL8,
            (STENCIL, _) if attributes.stencil => DEPTH24_STENCIL8,
            _ => return None,
        };
        let (format, size) = (Format::allocated(internal)?, self.drawing_buffer_size());
        Some(Image { surface: Surface::DrawingBuffer, format, size, multisampled: attributes.antialias })
    }

    pub fn is_complete(&self, target: u32) -> bool {
        self.check_framebuffer_status(self.framebuffer_target(target)) == FRAMEBUFFER_COMPLETE
    }
}

fn attachment_point(format: &Format) -> u32 {
    match (format.has_depth(), format.has_stencil()) {
        (true, true) => DEPTH_STENCIL_ATTACHMENT,
        (true, false) => DEPTH_ATTACHMENT,
        (false, true) => STENCIL_ATTACHMENT,
        (false, false) => COLOR_ATTACHMENT0,
    }
}

impl Borrow<'_> {
    /// Binds a framebuffer through which the image is read or drawn to. Returns false if there can be none.
    pub(crate) fn bind_image(&self, target: u32, image: &Image) -> Result<bool> {
        let target = self.framebuffer_target(target);
        let point = attachment_point(&image.format);
        match &image.surface {
            Surface::DrawingBuffer => self.bind_owners(target, &JsValue::NULL, BACK)?,
            Surface::Attached { framebuffer, point: own } => {
                self.bind_owners(target, framebuffer, if point == COLOR_ATTACHMENT0 { *own } else { NONE })?;
            }
            Surface::Renderbuffer(renderbuffer) => {
                self.scratch_framebuffer(target)?;
                self.framebuffer_renderbuffer(target, point, RENDERBUFFER, Some(renderbuffer));
            }
            Surface::Texture { level: 1.., .. }
                if !self.is_webgl2() && !self.has_extension("OES_fbo_render_mipmap") =>
            {
                return Ok(false);
            }
            &Surface::Texture { ref texture, target: image_target, level, layer } => {
                self.scratch_framebuffer(target)?;
                if matches!(image_target, TEXTURE_3D | TEXTURE_2D_ARRAY) {
                    self.framebuffer_texture_layer(target, point, Some(texture), level as i32, layer as i32);
                } else {
                    self.framebuffer_texture_2d(target, point, image_target, Some(texture), level as i32);
                }
                if self.is_webgl2() && !self.is_complete(target) {
                    self.isolate_level(texture_target(image_target), texture, level)?;
                }
            }
        }
        // WebGL 1 promises no framebuffer without colour.
        if point != COLOR_ATTACHMENT0 && !self.is_webgl2() && self.is_ours(image) {
            self.attach_scratch_color(RGBA, image.size)?;
        }
        Ok(self.is_complete(target))
    }

    pub(crate) fn is_ours(&self, image: &Image) -> bool {
        matches!(image.surface, Surface::Texture { .. } | Surface::Renderbuffer(_))
    }

    fn bind_owners(&self, target: u32, framebuffer: &JsValue, color: u32) -> Result<()> {
        let rebind = step!(bindFramebuffer(target, framebuffer));
        self.set(rebind.clone())?;
        if target == READ_FRAMEBUFFER && self.uint(READ_BUFFER) != color {
            self.later(&step!(readBuffer(self.uint(READ_BUFFER))))?;
            self.read_buffer(color);
        }
        if target != READ_FRAMEBUFFER
            && color == BACK
            && self.can(Op::drawBuffers)
            && self.current_draw_buffers() == [NONE]
        {
            self.later(&step!(drawBuffers(Array::of1(&NONE.into()))))?;
            self.draw_buffers(&Array::of1(&BACK.into()));
        }
        self.later(&rebind)
    }

    /// Makes one level the texture's only one, so that it is complete whatever the others hold.
    pub(crate) fn isolate_level(&self, target: u32, texture: &WebGlTexture, level: u32) -> Result<()> {
        self.set_texture_parameter(target, texture, TEXTURE_BASE_LEVEL, level)?;
        self.set_texture_parameter(target, texture, TEXTURE_MAX_LEVEL, level)
    }

    /// Gives the bound framebuffer, which is ours, a new colour texture: `RGBA` or `RGBA32UI`.
    pub(crate) fn attach_scratch_color(&self, internal: u32, size: [u32; 2]) -> Result<()> {
        let texture =
            self.scratch_image(&Format::allocated(internal).ok_or("unknown format")?, size, &JsValue::NULL)?;
        self.framebuffer_texture_2d(
            self.framebuffer_target(DRAW_FRAMEBUFFER),
            COLOR_ATTACHMENT0,
            TEXTURE_2D,
            Some(&texture),
            0,
        );
        Ok(())
    }

    /// Binds a new 2D texture of any format that a renderbuffer or a texture can have.
    pub(crate) fn scratch_image(
        &self,
        format: &Format,
        [width, height]: [u32; 2],
        texels: &JsValue,
    ) -> Result<WebGlTexture> {
        let (internal, layout, data_type) = match (self.is_webgl2(), format.internal, format.data_type) {
            (true, DEPTH_STENCIL, _) => (DEPTH24_STENCIL8, format.format, format.data_type),
            (true, ..) => (format.internal, format.format, format.data_type),
            (false, SRGB8_ALPHA8, _) => (SRGB_ALPHA_EXT, SRGB_ALPHA_EXT, UNSIGNED_BYTE),
            (false, _, HALF_FLOAT) => (format.format, format.format, HALF_FLOAT_OES),
            (false, ..) => (format.format, format.format, format.data_type),
        };
        self.plain_transfers()?;
        let texture = self.scratch_texture()?;
        self.run(&step!(texImage2D(TEXTURE_2D, 0, internal, width, height, 0, layout, data_type, texels)))?;
        Ok(texture)
    }

    /// WebGL 2: copies one aspect of any image into a single-sampled one of our own, which can be attached and sampled.
    pub(crate) fn resolve(&self, image: &Image, aspect: u32) -> Result<Image> {
        if !matches!(image.surface, Surface::DrawingBuffer) || aspect == COLOR {
            return self.blit_to_scratch(image, image.format, aspect);
        }
        // A blit needs equal formats, and the browser does not say which its drawing buffer has.
        let candidates = [
            DEPTH24_STENCIL8,
            DEPTH_COMPONENT24,
            DEPTH_COMPONENT16,
            DEPTH32F_STENCIL8,
            DEPTH_COMPONENT32F,
            STENCIL_INDEX8,
        ];
        let mut formats =
            candidates.into_iter().filter_map(Format::allocated).filter(|format| format.aspects().contains(&aspect));
        formats
            .find_map(|format| self.blit_to_scratch(image, format, aspect).ok())
            .ok_or_else(|| "the browser does not let it be copied".into())
    }

    fn blit_to_scratch(&self, image: &Image, format: Format, aspect: u32) -> Result<Image> {
        let surface = match format.internal {
            STENCIL_INDEX8 => Surface::Renderbuffer(self.scratch_renderbuffer(STENCIL_INDEX8, image.size)?),
            _ => Surface::Texture {
                texture: self.scratch_image(&format, image.size, &JsValue::NULL)?,
                target: TEXTURE_2D,
                level: 0,
                layer: 0,
            },
        };
        let copy = Image { surface, format, size: image.size, multisampled: false };
        self.blit(image, &copy, aspect).map(|()| copy)
    }

    pub(crate) fn blit(&self, from: &Image, to: &Image, aspect: u32) -> Result<()> {
        if !(self.bind_image(DRAW_FRAMEBUFFER, to)? && self.bind_image(READ_FRAMEBUFFER, from)?) {
            return Err("no complete framebuffer can hold it".into());
        }
        self.plain_raster()?;
        let [width, height] = from.size.map(|extent| extent as i32);
        self.blit_framebuffer(0, 0, width, height, 0, 0, width, height, aspect_bit(aspect), NEAREST);
        self.check()
    }
}

pub(crate) fn aspect_bit(aspect: u32) -> u32 {
    match aspect {
        DEPTH => DEPTH_BUFFER_BIT,
        STENCIL => STENCIL_BUFFER_BIT,
        _ => COLOR_BUFFER_BIT,
    }
}
