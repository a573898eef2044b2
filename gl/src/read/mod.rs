//! Reads any image or buffer back, exactly.

mod buffer;
mod depth_stencil;
mod pack;
pub(crate) mod sample;

use afterimage_format::{
    api::{
        texel::{Format, Numeric},
        transfer::ViewType,
    },
    constants::*,
};
use js_sys::Uint8Array;

use self::pack::Raw;
use crate::{Borrow, Gl, Image, Rect, Result, Surface, js, step};

/// Conversions go through wasm memory this many texels at a time.
const BAND_TEXELS: u32 = 1 << 20;

/// RGBA bytes.
const PICTURE: Format = Format { internal: RGBA8, format: RGBA, data_type: UNSIGNED_BYTE, numeric: Numeric::Unorm };
/// One 32-bit float a texel.
const DEPTH_FLOATS: Format = Format { internal: R32F, format: RED, data_type: FLOAT, numeric: Numeric::Float };

impl Gl {
    /// One aspect of an image, bottom row first: `COLOR` in its format's transfer layout, `DEPTH` as 32-bit floats,
    /// `STENCIL` as bytes. Multisampled images are resolved.
    pub fn read(&self, image: &Image, aspect: u32) -> Result<Uint8Array> {
        match aspect {
            DEPTH => self.reading(|borrow| borrow.read_depth(image)),
            STENCIL => self.reading(|borrow| borrow.read_stencil(image)),
            _ => self.read_color(image, image.whole(), &image.format),
        }
    }

    /// Part of a colour image, converted to the transfer layout of `wanted`.
    pub fn read_color(&self, image: &Image, rect: Rect, wanted: &Format) -> Result<Uint8Array> {
        self.reading(|borrow| borrow.read_converted(image, rect, wanted))
    }

    /// Part of a colour image as RGBA bytes. Floats and integers are clamped.
    pub fn read_picture(&self, image: &Image, rect: Rect) -> Result<Uint8Array> {
        let numeric = if image.format.numeric == Numeric::Srgb { Numeric::Srgb } else { Numeric::Unorm };
        self.read_color(image, rect, &Format { numeric, ..PICTURE })
    }

    fn reading(&self, read: impl FnOnce(&Borrow) -> Result<Uint8Array>) -> Result<Uint8Array> {
        let borrow = self.borrow();
        borrow.shield_errors();
        borrow.plain_transfers()?;
        let bytes = read(&borrow)?;
        borrow.check()?;
        if self.is_context_lost() { Err("the context was lost".into()) } else { Ok(bytes) }
    }
}

impl Borrow<'_> {
    fn read_converted(&self, image: &Image, rect: Rect, wanted: &Format) -> Result<Uint8Array> {
        // `readPixels` resolves the drawing buffer by itself.
        if image.multisampled && !matches!(image.surface, Surface::DrawingBuffer) {
            return self.read_converted(&self.resolve(image, COLOR)?, rect, wanted);
        }
        if let Some(raw) = Raw::read_directly(&image.format)
            && self.bind_image(READ_FRAMEBUFFER, image)?
        {
            if raw == Raw::Bytes && (wanted.texel_bytes(), wanted.data_type) == (4, UNSIGNED_BYTE) {
                return self.read_raw(raw, rect);
            }
            return convert_bands(rect, raw, wanted, |band| Ok(self.read_raw(raw, band)?.to_vec()));
        }
        self.read_by_sampling(image, COLOR, rect, wanted)
    }

    fn read_raw(&self, raw: Raw, rect: Rect) -> Result<Uint8Array> {
        let (format, data_type, view) = match raw {
            Raw::Bytes => (RGBA, UNSIGNED_BYTE, ViewType::Uint8Array),
            Raw::Floats => (RGBA, FLOAT, ViewType::Float32Array),
            Raw::Ints => (RGBA_INTEGER, INT, ViewType::Int32Array),
            Raw::Uints => (RGBA_INTEGER, UNSIGNED_INT, ViewType::Uint32Array),
        };
        let bytes = js::allocate(rect.area() * 4 * u64::from(view.element_bytes()))?;
        let Rect { origin: [x, y], size: [width, height] } = rect;
        self.run(&step!(readPixels(x, y, width, height, format, data_type, js::view_as(view, &bytes)?)))?;
        Ok(bytes)
    }
}

fn band_height(rect: Rect) -> u32 {
    (BAND_TEXELS / rect.size[0].max(1)).min(rect.size[1]).max(1)
}

fn convert_bands(
    rect: Rect,
    raw: Raw,
    wanted: &Format,
    mut read: impl FnMut(Rect) -> Result<Vec<u8>>,
) -> Result<Uint8Array> {
    let converted = js::allocate(rect.area() * u64::from(wanted.texel_bytes()))?;
    let (Rect { origin: [x, y], size: [width, height] }, rows) = (rect, band_height(rect));
    let mut offset = 0;
    for row in (0..height).step_by(rows as usize) {
        let band =
            pack::pack(&read(Rect { origin: [x, y + row], size: [width, rows.min(height - row)] })?, raw, wanted);
        let end = offset + band.len() as u32;
        converted.subarray(offset, end).copy_from(&band);
        offset = end;
    }
    Ok(converted)
}
