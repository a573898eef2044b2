//! Reads what cannot be attached to a framebuffer, by sampling it in a shader. No extension is needed.

use afterimage_format::{
    api::{
        state::texture_target,
        texel::{Format, Numeric},
        transfer::channels,
    },
    constants::*,
};
use js_sys::Uint8Array;
use web_sys::WebGlTexture;

use super::{Raw, band_height, convert_bands};
use crate::{Borrow, Image, Rect, Result, Surface, borrow::TEXEL_BY_TEXEL};

/// `place` is the band's origin, then the layer or the cube face.
const COORDINATES: &str = "
    precision highp float;
    uniform vec3 place;
    uniform vec2 size;
    vec2 uv() { return (gl_FragCoord.xy + place.xy) / size; }
    vec3 direction() {
        vec2 p = uv() * 2.0 - 1.0;
        float side = 1.0 - 2.0 * mod(place.z, 2.0);
        if (place.z < 2.0) return vec3(side, -p.y, -side * p.x);
        if (place.z < 4.0) return vec3(p.x, side, side * p.y);
        return vec3(side * p.x, -p.y, side);
    }";

/// GLSL ES 1.00 has no bit operations, so this takes a float apart by exact multiplications. Denormals become 0.
pub const FLOAT_BYTES: &str = "
    vec4 bytes(float v) {
        if (!(v < 0.0 || v > 0.0 || v == 0.0)) return vec4(0, 0, 192, 127);
        float top = v < 0.0 || 1.0 / v < 0.0 ? 128.0 : 0.0, m = abs(v), e = 127.0;
        if (m < 1.17549435e-38) return vec4(0, 0, 0, top);
        if (m > 3.40282346e38) return vec4(0, 0, 128, top + 127.0);
        for (int i = 0; i < 16; i++) if (m >= 256.0) { m *= 0.00390625; e += 8.0; } else if (m < 1.0) { m *= 256.0; e -= 8.0; }
        for (int i = 0; i < 7; i++) if (m >= 2.0) { m *= 0.5; e += 1.0; }
        vec3 parts = floor(fract((m - 1.0) * vec3(32768, 128, 1)) * vec3(256, 256, 128));
        return vec4(parts.xy, parts.z + 128.0 * mod(e, 2.0), top + floor(e * 0.5));
    }";

fn webgl2_shader(target: u32, raw: Raw) -> String {
    let (prefix, bits) = match raw {
        Raw::Ints => ("i", "uvec4"),
        Raw::Uints => ("u", "uvec4"),
        _ => ("", "floatBitsToUint"),
    };
    let fetch_layer = "texelFetch(image, ivec3(gl_FragCoord.xy + place.xy, place.z), 0)";
    let (kind, texel) = match target {
        TEXTURE_2D => ("2D", "texelFetch(image, ivec2(gl_FragCoord.xy + place.xy), 0)"),
        TEXTURE_3D => ("3D", fetch_layer),
        TEXTURE_2D_ARRAY => ("2DArray", fetch_layer),
        _ => ("Cube", "texture(image, direction())"),
    };
    format!(
        "#version 300 es{COORDINATES} uniform highp {prefix}sampler{kind} image; out highp uvec4 o; void main() {{ o = {bits}({texel}); }}"
    )
}

/// A band has one pixel for each texel of its level, so the derivatives pick that level.
fn webgl1_shader(target: u32, raw: Raw) -> String {
    let (kind, at) = if target == TEXTURE_2D { ("2D", "uv()") } else { ("Cube", "direction()") };
    let output = if raw == Raw::Bytes {
        "t"
    } else {
        "bytes(channel == 0 ? t.r : channel == 1 ? t.g : channel == 2 ? t.b : t.a) / 255.0"
    };
    format!(
        "{COORDINATES}{FLOAT_BYTES} uniform highp sampler{kind} image; uniform int channel;
        void main() {{ vec4 t = texture{kind}(image, {at}); gl_FragColor = {output}; }}"
    )
}

impl Borrow<'_> {
    /// A cube map must have all its faces. In WebGL 1, levels past the first need a complete chain.
    pub(super) fn read_by_sampling(
        &self,
        image: &Image,
        aspect: u32,
        rect: Rect,
        wanted: &Format,
    ) -> Result<Uint8Array> {
        let &Surface::Texture { ref texture, target: image_target, level, layer } = &image.surface else {
            if !self.is_webgl2() {
                return Err("no complete framebuffer can hold it".into());
            }
            return self.read_by_sampling(&self.resolve(image, aspect)?, aspect, rect, wanted);
        };
        let target = texture_target(image_target);
        let (raw, shader) = match image.format.numeric {
            _ if self.is_webgl2() => (Raw::sampled(&image.format), webgl2_shader(target, Raw::sampled(&image.format))),
            Numeric::Unorm => (Raw::Bytes, webgl1_shader(target, Raw::Bytes)),
            _ => (Raw::Floats, webgl1_shader(target, Raw::Floats)),
        };
        let band_size = [rect.size[0], band_height(rect)];
        let program = self.start_drawing(&shader, band_size)?;
        self.scratch_framebuffer(FRAMEBUFFER)?;
        self.attach_scratch_color(if self.is_webgl2() { RGBA32UI } else { RGBA }, band_size)?;
        self.expose_level(target, texture, level)?;
        self.sample_active_unit(&program)?;

        let uniform = |name| self.get_uniform_location(&program, name);
        self.uniform2f(uniform("size").as_ref(), image.size[0] as f32, image.size[1] as f32);
        let slice = if target == TEXTURE_CUBE_MAP { image_target - TEXTURE_CUBE_MAP_POSITIVE_X } else { layer };
        convert_bands(rect, raw, wanted, |band| {
            self.uniform3f(uniform("place").as_ref(), band.origin[0] as f32, band.origin[1] as f32, slice as f32);
            let pass = |output| {
                self.draw_cover(0.0);
                self.read_raw(output, Rect { origin: [0, 0], ..band }).map(|bytes| bytes.to_vec())
            };
            if self.is_webgl2() || raw == Raw::Bytes {
                return pass(if self.is_webgl2() { Raw::Uints } else { Raw::Bytes });
            }
            let mut floats = vec![0; band.area() as usize * 16];
            for &channel in channels(wanted.format).unwrap_or_default() {
                self.uniform1i(uniform("channel").as_ref(), channel as i32);
                for (texel, float) in floats.chunks_exact_mut(16).zip(pass(Raw::Bytes)?.chunks_exact(4)) {
                    texel[channel * 4..][..4].copy_from_slice(float);
                }
            }
            Ok(floats)
        })
    }

    /// Binds the texture so that sampling gives one level's stored values.
    fn expose_level(&self, target: u32, texture: &WebGlTexture, level: u32) -> Result<()> {
        let set = |pname, value| self.set_texture_parameter(target, texture, pname, value);
        TEXEL_BY_TEXEL.into_iter().try_for_each(|(pname, value)| set(pname, value))?;
        if self.has_extension("EXT_texture_filter_anisotropic") {
            set(TEXTURE_MAX_ANISOTROPY_EXT, 1)?;
        }
        if self.has_extension("WEBGL_stencil_texturing") {
            set(DEPTH_STENCIL_TEXTURE_MODE_WEBGL, DEPTH_COMPONENT)?;
        }
        if self.is_webgl2() {
            set(TEXTURE_COMPARE_MODE, NONE)?;
            self.isolate_level(target, texture, level)
        } else if level > 0 {
            set(TEXTURE_MIN_FILTER, NEAREST_MIPMAP_NEAREST)
        } else {
            Ok(())
        }
    }
}
