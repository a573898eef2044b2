//! The framebuffers that the first two passes draw into.

use glam::{Vec2, vec2};
use web_sys::{WebGlFramebuffer, WebGlTexture};

use crate::kit::{
    Gl, Result,
    resources::{attachment, framebuffer},
};

pub const SHADOW_MAP_SIDE: i32 = 512;

pub struct ShadowMap {
    pub framebuffer: WebGlFramebuffer,
    pub depth: WebGlTexture,
}

impl ShadowMap {
    pub fn new(gl: &Gl) -> Result<Self> {
        let framebuffer = framebuffer(gl, "shadow target")?;
        let size = Vec2::splat(SHADOW_MAP_SIDE as f32);
        let depth = attachment(gl, "shadow map", Gl::DEPTH_ATTACHMENT, Gl::DEPTH_COMPONENT16, size)?;
        // Sampling now answers "how much of this point is lit?" instead of giving a depth.
        gl.tex_parameteri(Gl::TEXTURE_2D, Gl::TEXTURE_COMPARE_MODE, Gl::COMPARE_REF_TO_TEXTURE as i32);
        Ok(Self { framebuffer, depth })
    }
}

pub struct SceneTarget {
    pub framebuffer: WebGlFramebuffer,
    pub colors: WebGlTexture,
    pub normals: WebGlTexture,
    depth: WebGlTexture,
}

impl SceneTarget {
    /// A target of the drawing buffer's present size.
    pub fn new(gl: &Gl) -> Result<Self> {
        let size = vec2(gl.drawing_buffer_width() as f32, gl.drawing_buffer_height() as f32);
        let framebuffer = framebuffer(gl, "scene target")?;
        gl.draw_buffers(&js_sys::Array::of2(&Gl::COLOR_ATTACHMENT0.into(), &Gl::COLOR_ATTACHMENT1.into()));
        Ok(Self {
            framebuffer,
            depth: attachment(gl, "scene depth", Gl::DEPTH_ATTACHMENT, Gl::DEPTH_COMPONENT24, size)?,
            colors: attachment(gl, "scene colours", Gl::COLOR_ATTACHMENT0, Gl::RGBA8, size)?,
            normals: attachment(gl, "scene normals", Gl::COLOR_ATTACHMENT1, Gl::RGBA8, size)?,
        })
    }

    pub fn delete(self, gl: &Gl) {
        gl.delete_framebuffer(Some(&self.framebuffer));
        for texture in [self.colors, self.normals, self.depth] {
            gl.delete_texture(Some(&texture));
        }
    }
}
