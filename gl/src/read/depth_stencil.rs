//! Reads depth and stencil, which `readPixels` cannot, through their tests.

use afterimage_format::{Op, constants::*};
use js_sys::{Float32Array, Uint8Array};
use wasm_bindgen::JsValue;

use super::{DEPTH_FLOATS, Raw};
use crate::{Borrow, Image, Result, Step, Surface, state::Attached, step};

/// Floats from 0 to 1 are in the same order as their bits, of which they use this many.
const DEPTH_BITS: u32 = 30;

impl Borrow<'_> {
    pub(super) fn read_depth(&self, image: &Image) -> Result<Uint8Array> {
        if matches!(image.surface, Surface::Texture { .. }) {
            return self.read_by_sampling(image, DEPTH, image.whole(), &DEPTH_FLOATS);
        }
        if let Some(copy) = self.copy_if_possible(image, DEPTH) {
            return self.read_depth(&copy);
        }
        let depths = self.testing_against(image, || self.bisect_depths(image))?;
        Ok(Uint8Array::new(&Float32Array::from(&depths[..]).buffer()))
    }

    /// Finds the farthest depth that passes at each pixel, a bit at a time, with one point a pixel.
    fn bisect_depths(&self, image: &Image) -> Result<Vec<f32>> {
        self.start_drawing_red(image.size)?(1.0);
        self.set(step!(enable(DEPTH_TEST)))?;
        self.set(step!(depthFunc(LEQUAL)))?;
        self.set(step!(depthMask(false)))?;
        let far = self.reds_after(image, || self.draw_cover(1.0))?;
        let mut nearer: Vec<(u32, u32)> =
            (0..).zip(&far).filter(|&(_, &passed)| passed == 0).map(|(pixel, _)| (pixel, 0)).collect();
        for bit in (0..if nearer.is_empty() { 0 } else { DEPTH_BITS }).rev().map(|bit| 1 << bit) {
            let guesses = nearer.iter().map(|&(pixel, bits)| (pixel, f32::from_bits(bits | bit)));
            let passed = self.reds_after(image, || self.draw_points(image.size, guesses))?;
            nearer.iter_mut().filter(|(pixel, _)| passed[*pixel as usize] != 0).for_each(|(_, bits)| *bits |= bit);
        }
        let mut depths = vec![1.0; far.len()];
        nearer.into_iter().for_each(|(pixel, bits)| depths[pixel as usize] = f32::from_bits(bits));
        Ok(depths)
    }

    pub(super) fn read_stencil(&self, image: &Image) -> Result<Uint8Array> {
        if (image.multisampled || !self.is_ours(image))
            && let Some(copy) = self.copy_if_possible(image, STENCIL)
        {
            return self.read_stencil(&copy);
        }
        let values = self.testing_against(image, || {
            let set_red = self.start_drawing_red(image.size)?;
            self.start_stencil_test(KEEP)?;
            self.set(step!(enable(BLEND)))?;
            self.set(step!(blendEquationSeparate(FUNC_ADD, FUNC_ADD)))?;
            self.set(step!(blendFuncSeparate(ONE, ONE, ONE, ONE)))?;
            self.reds_after(image, || {
                for bit in (0..8).map(|bit| 1_u8 << bit) {
                    self.stencil_func(EQUAL, 0xff, bit.into());
                    set_red(f32::from(bit) / 255.0);
                    self.draw_cover(0.0);
                }
            })
        })?;
        Ok(values[..].into())
    }

    /// WebGL 1 has no blit, and Firefox refuses one from its drawing buffer's depth.
    fn copy_if_possible(&self, image: &Image, aspect: u32) -> Option<Image> {
        self.is_webgl2().then(|| self.resolve(image, aspect).ok())?
    }

    /// Runs `probe` with the image bound beside a colour buffer that it may draw over.
    fn testing_against<T>(&self, image: &Image, probe: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.bind_image(FRAMEBUFFER, image)? {
            return Err("no framebuffer of ours can hold it".into());
        }
        if self.is_ours(image) {
            if self.is_webgl2() {
                self.attach_scratch_color(RGBA, image.size)?;
            }
            return probe();
        }
        if let Surface::Attached { framebuffer, .. } = &image.surface {
            self.swap_color(framebuffer, image.size)?;
            return probe();
        }
        // The drawing buffer cannot be taken apart, so the page's colours are drawn over and then put back.
        let color = self.drawing_buffer(COLOR).ok_or("the context was lost")?;
        let texels = self.read_converted(&color, color.whole(), &color.format)?;
        let bytes = texels.to_vec();
        let texel_bytes = color.format.texel_bytes() as usize;
        if color.multisampled && bytes[texel_bytes..] != bytes[..bytes.len() - texel_bytes] {
            self.spoil("reading it would spoil the antialiased picture")?;
        }
        self.bind_image(FRAMEBUFFER, image)?;
        let found = probe();
        self.restore(&color, COLOR, &texels)?;
        found
    }

    /// Puts a colour texture of ours into the owner's bound framebuffer, for as long as the borrow lasts.
    fn swap_color(&self, framebuffer: &JsValue, size: [u32; 2]) -> Result<()> {
        let color = self.attachments(FRAMEBUFFER).into_iter().find(|attached| attached.point == COLOR_ATTACHMENT0);
        let is_deleted = |color: &Attached| {
            self.ask(&Step::new(
                if color.is_texture { Op::isTexture } else { Op::isRenderbuffer },
                std::slice::from_ref(&color.object),
            ))
            .is_falsy()
        };
        if self.is_webgl2()
            || color.as_ref().is_some_and(is_deleted)
            || self.current_draw_buffers() != [COLOR_ATTACHMENT0]
        {
            return Err("it is deleted, and so is the colour attachment beside it".into());
        }
        let detach = step!(framebufferRenderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, JsValue::NULL));
        self.later(&color.map_or(detach, |color| self.attaching(color, TEXTURE_2D)))?;
        self.later(&step!(bindFramebuffer(FRAMEBUFFER, framebuffer)))?;
        self.attach_scratch_color(RGBA, size)
    }

    fn reds_after(&self, image: &Image, draw: impl FnOnce()) -> Result<Vec<u8>> {
        self.clear_to_new(COLOR_BUFFER_BIT)?;
        draw();
        Ok(self.read_raw(Raw::Bytes, image.whole())?.to_vec().into_iter().step_by(4).collect())
    }
}
