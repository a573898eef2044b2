//! Fills images that WebGL cannot upload to, by drawing.

use afterimage_format::{
    api::{
        texel::{Format, Numeric},
        transfer::ViewType,
    },
    constants::*,
};
use js_sys::{Float32Array, Uint8Array};
use wasm_bindgen::JsValue;

use crate::{Borrow, Gl, Image, Result, Surface, js, step, surface::aspect_bit};

const COPY_100: &str = "precision highp float; uniform highp sampler2D image; uniform vec2 size; uniform float bit;
    void main() {
        gl_FragColor = texture2D(image, gl_FragCoord.xy / size);
        if (bit > 0.0 && mod(floor((gl_FragColor.r * 255.0 + 0.5) / bit), 2.0) < 0.5) discard;
    }";

fn copy_300(prefix: &str, output: &str) -> String {
    format!(
        "#version 300 es\nuniform highp {prefix}sampler2D image; out highp {prefix}vec4 o;
        void main() {{ o = texelFetch(image, ivec2(gl_FragCoord.xy), 0); {output} }}"
    )
}

fn typed(format: &Format, texels: &Uint8Array) -> Result<JsValue> {
    Ok(js::view_as(ViewType::for_pixels(format.data_type).ok_or("unknown format")?, texels)?.into())
}

impl Gl {
    /// The reverse of [`Gl::read`]. Every sample of a multisampled pixel gets the same value.
    pub fn restore(&self, image: &Image, aspect: u32, texels: &Uint8Array) -> Result<()> {
        self.write(image, aspect, texels)?;
        if aspect == DEPTH && self.is_webgl2() && texels.length().is_multiple_of(4) {
            self.correct_depth(image, texels)
        } else {
            Ok(())
        }
    }

    /// A float barely holds 24-bit depth, and a GPU may round it one way when reading and another when writing. So where
    /// a depth does not read back as it was written, its neighbours are tried.
    fn correct_depth(&self, image: &Image, texels: &Uint8Array) -> Result<()> {
        const STEP: f32 = 1.0 / (1 << 24) as f32;
        let floats = |bytes: &Uint8Array| Float32Array::new(&bytes.buffer()).to_vec();
        let wanted = floats(texels);
        let mut written = wanted.clone();
        for steps in [-0.5, 0.5, -1.0, 1.0, 0.0] {
            let got = floats(&self.read(image, DEPTH)?);
            if got == wanted {
                break;
            }
            for ((depth, wanted), _) in
                written.iter_mut().zip(&wanted).zip(got).filter(|((_, wanted), got)| *wanted != got)
            {
                *depth = wanted + steps * STEP;
            }
            self.write(image, DEPTH, &Uint8Array::new(&Float32Array::from(&written[..]).buffer()))?;
        }
        Ok(())
    }

    fn write(&self, image: &Image, aspect: u32, texels: &Uint8Array) -> Result<()> {
        let borrow = self.borrow();
        borrow.shield_errors();
        if !borrow.bind_image(DRAW_FRAMEBUFFER, image)? {
            return Err("no complete framebuffer can hold it".into());
        }
        match aspect {
            DEPTH => borrow.restore_depth(image, texels)?,
            STENCIL => borrow.restore_stencil(image, texels)?,
            _ => borrow.restore_color(image, texels)?,
        }
        borrow.check()
    }

    /// Does to the drawing buffer what presenting it does.
    pub fn clear_drawing_buffer(&self) -> Result<()> {
        let borrow = self.borrow();
        borrow.bind_image(DRAW_FRAMEBUFFER, &self.drawing_buffer(COLOR).ok_or("the context was lost")?)?;
        borrow.clear_to_new([COLOR, DEPTH, STENCIL].map(aspect_bit).iter().sum())
    }
}

impl Borrow<'_> {
    fn restore_color(&self, image: &Image, texels: &Uint8Array) -> Result<()> {
        // A shader's infinities may be clamped on their way into a small float. Multisampled images refuse the blit.
        if self.is_webgl2() && self.is_ours(image) && image.format.numeric == Numeric::Float {
            let texture = self.scratch_image(&image.format, image.size, &typed(&image.format, texels)?)?;
            let source =
                Image { surface: Surface::Texture { texture, target: TEXTURE_2D, level: 0, layer: 0 }, ..*image };
            if self.blit(&source, image, COLOR).is_ok() {
                return Ok(());
            }
        }
        let shader = match image.format.numeric {
            _ if !self.is_webgl2() => COPY_100.into(),
            Numeric::Int => copy_300("i", ""),
            Numeric::Uint => copy_300("u", ""),
            _ => copy_300("", ""),
        };
        self.start_copying(&shader, &image.format, image.size, texels)?(0);
        Ok(())
    }

    fn restore_depth(&self, image: &Image, texels: &Uint8Array) -> Result<()> {
        self.clear_to_new(DEPTH_BUFFER_BIT)?;
        self.set(step!(colorMask(false, false, false, false)))?;
        self.set(step!(enable(DEPTH_TEST)))?;
        self.set(step!(depthFunc(ALWAYS)))?;
        if self.is_webgl2() {
            let floats = Format::allocated(R32F).ok_or("unknown format")?;
            self.start_copying(&copy_300("", "gl_FragDepth = o.r;"), &floats, image.size, texels)?(0);
            return Ok(());
        }
        // Writing fragment depth would take an extension.
        self.start_drawing_red(image.size)?(0.0);
        let bytes = texels.to_vec();
        let depths = (0..).zip(bytes.as_chunks().0.iter().map(|&depth| f32::from_le_bytes(depth)));
        self.draw_points(image.size, depths);
        Ok(())
    }

    fn restore_stencil(&self, image: &Image, texels: &Uint8Array) -> Result<()> {
        self.clear_to_new(STENCIL_BUFFER_BIT)?;
        let bytes = Format::allocated(LUMINANCE).ok_or("unknown format")?;
        let draw_where_set = self.start_copying(COPY_100, &bytes, image.size, texels)?;
        self.set(step!(colorMask(false, false, false, false)))?;
        self.start_stencil_test(REPLACE)?;
        self.stencil_func(ALWAYS, 0xff, 0xff);
        for bit in (0..8).map(|bit| 1 << bit) {
            self.stencil_mask(bit.into());
            draw_where_set(bit);
        }
        Ok(())
    }

    /// Returns the function that draws the texels: all of them, or given a bit, those that have it.
    fn start_copying(
        &self,
        shader: &str,
        format: &Format,
        size: [u32; 2],
        texels: &Uint8Array,
    ) -> Result<impl Fn(u8) + use<'_>> {
        let program = self.start_drawing(shader, size)?;
        self.scratch_image(format, size, &typed(format, texels)?)?;
        self.sample_active_unit(&program)?;
        self.uniform2f(self.get_uniform_location(&program, "size").as_ref(), size[0] as f32, size[1] as f32);
        let (gl, location): (&Borrow, _) = (self, self.get_uniform_location(&program, "bit"));
        Ok(move |bit: u8| {
            gl.uniform1f(location.as_ref(), bit.into());
            gl.draw_cover(0.0);
        })
    }
}
