//! Three passes:
//!
//! 1. **shadows** draws the scene's depth as the sun sees it.
//! 2. **scene** draws lit colour and normals at once, into two render targets.
//! 3. **post** smooths the edges that the normals reveal, and turns grey whatever is right of the swipe.
//!
//! The first two programs read the camera and the sun from one uniform block, and each object from another.

mod scene;
mod targets;

use web_sys::WebGlContextAttributes;

use self::{
    scene::Scene,
    targets::{SHADOW_MAP_SIDE, SceneTarget, ShadowMap},
};
use crate::kit::{Demo, FULL_SCREEN_VERTEX_SHADER, Frame, Gl, Page, Program, Result, recorder::group};

pub struct Passes {
    scene: Scene,
    shadow_map: ShadowMap,
    target: SceneTarget,
    shadow_program: Program,
    scene_program: Program,
    post_program: Program,
}

impl Passes {
    fn draw_shadows(&self, gl: &Gl) {
        gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(&self.shadow_map.framebuffer));
        gl.viewport(0, 0, SHADOW_MAP_SIDE, SHADOW_MAP_SIDE);
        gl.enable(Gl::DEPTH_TEST);
        gl.clear(Gl::DEPTH_BUFFER_BIT);
        self.shadow_program.bind();
        self.scene.draw_solids(gl);
    }

    fn draw_scene(&self, gl: &Gl, frame: &Frame) {
        gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(&self.target.framebuffer));
        frame.clear(gl);
        self.scene_program.bind();
        gl.active_texture(Gl::TEXTURE0);
        gl.bind_texture(Gl::TEXTURE_2D, Some(&self.shadow_map.depth));
        self.scene_program.set("shadowMap", 0);
        self.scene.draw_solids(gl);
        self.scene.draw_floor(gl);
    }

    fn draw_post(&self, gl: &Gl, swipe: f32, frame: &Frame) {
        gl.bind_framebuffer(Gl::FRAMEBUFFER, None);
        gl.disable(Gl::DEPTH_TEST);
        self.post_program.bind();
        for (unit, sampler, texture) in [(1, "colors", &self.target.colors), (2, "normals", &self.target.normals)] {
            gl.active_texture(Gl::TEXTURE0 + unit);
            gl.bind_texture(Gl::TEXTURE_2D, Some(texture));
            self.post_program.set(sampler, unit as i32);
        }
        self.post_program.set("swipe", swipe);
        self.post_program.set("pixelRatio", frame.pixel_ratio);
        gl.bind_vertex_array(None);
        gl.draw_arrays(Gl::TRIANGLES, 0, 3);
    }
}

impl Demo for Passes {
    /// The swipe's x in clip space.
    type State = f32;

    const HINT: &str = "Drag to move the swipe";

    /// The canvas receives only one full-screen triangle.
    fn configure(attributes: &WebGlContextAttributes) {
        attributes.set_antialias(false);
        attributes.set_depth(false);
    }

    fn state(_: &Page) -> Result<f32> {
        Ok(0.3)
    }

    fn new(gl: &Gl) -> Result<Self> {
        gl.enable(Gl::CULL_FACE);
        Ok(Self {
            scene: Scene::new(gl)?,
            shadow_map: ShadowMap::new(gl)?,
            target: SceneTarget::new(gl)?,
            shadow_program: scene::program(gl, "shadow", include_str!("shadow.vert"), include_str!("shadow.frag"))?,
            scene_program: scene::program(gl, "scene", include_str!("scene.vert"), include_str!("scene.frag"))?,
            post_program: Program::new(gl, "post", FULL_SCREEN_VERTEX_SHADER, include_str!("post.frag"))?,
        })
    }

    fn draw(&mut self, gl: &Gl, swipe: &mut f32, frame: &Frame) -> Result<()> {
        if let Some(pointer) = frame.input.held_at {
            *swipe = pointer.x.clamp(-1.0, 1.0);
        }
        if frame.resized {
            std::mem::replace(&mut self.target, SceneTarget::new(gl)?).delete(gl);
        }
        group("uniform blocks", || self.scene.update(gl, frame));
        group("shadows", || self.draw_shadows(gl));
        group("scene", || self.draw_scene(gl, frame));
        group("post", || self.draw_post(gl, *swipe, frame));
        Ok(())
    }
}
