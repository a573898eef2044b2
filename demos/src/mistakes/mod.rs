//! A textured card, and six switches that each break it in a classic way. Most raise no WebGL error at all.

mod switches;

use glam::{Mat4, Vec2, Vec3, Vec4};
use web_sys::{WebGlBuffer, WebGlTexture, WebGlVertexArrayObject};

use self::switches::{Mistake, Switches};
use crate::kit::{
    BLUE, Demo, FULL_SCREEN_VERTEX_SHADER, Frame, Gl, ORANGE, Orbit, PINK, Page, Program, Result, VIOLET, geometry,
    recorder::group, resources,
};

const POSITION: u32 = 0;
const UV: u32 = 1;
const TEXTURE_SIDE: i32 = 128;
const CAMERA: Orbit = Orbit { yaw: 0.0, pitch: 0.25, distance: 6.0 };

pub struct Mistakes {
    backdrop: Program,
    program: Program,
    /// Uniforms keep their values, so a failed attempt to set one shows only in a program where none has succeeded.
    untouched_program: Program,
    vertex_array: WebGlVertexArrayObject,
    positions: WebGlBuffer,
    uvs: WebGlBuffer,
    anticlockwise: WebGlBuffer,
    clockwise: WebGlBuffer,
    texture: WebGlTexture,
    texture_without_mipmaps: WebGlTexture,
}

impl Mistakes {
    fn use_program(&self, switches: &Switches, transform: Mat4) {
        if switches.on(Mistake::UniformBeforeProgram) {
            // A uniform goes to the program in use, which is still the backdrop's. The matrix stays all zeros.
            self.untouched_program.set("transform", transform);
            self.untouched_program.bind();
        } else {
            self.program.bind();
            self.program.set("transform", transform);
        }
    }

    fn point_attributes(&self, gl: &Gl, switches: &Switches) {
        gl.bind_vertex_array(Some(&self.vertex_array));
        gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&self.uvs));
        gl.vertex_attrib_pointer_with_i32(UV, 2, Gl::FLOAT, false, 0, 0);
        if switches.on(Mistake::AttributeDisabled) {
            // Every vertex gets the same constant, so the whole card shows one texel.
            gl.disable_vertex_attrib_array(UV);
        } else {
            gl.enable_vertex_attrib_array(UV);
        }

        // A pointer takes whichever buffer is bound. Without this call, positions are read from the shorter `uvs`.
        if !switches.on(Mistake::WrongBuffer) {
            gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&self.positions));
        }
        gl.vertex_attrib_pointer_with_i32(POSITION, 3, Gl::FLOAT, false, 0, 0);
        gl.enable_vertex_attrib_array(POSITION);
    }

    fn draw_card(&self, gl: &Gl, switches: &Switches, frame: &Frame) {
        let model = Mat4::from_translation(Vec3::Y * -0.1) * Mat4::from_rotation_y(0.5 * (frame.time * 0.8).sin());
        self.use_program(switches, CAMERA.view_projection(frame.size) * model);
        self.point_attributes(gl, switches);

        // A texture whose filter needs mipmaps that it lacks is incomplete, and samples as black.
        let texture = if switches.on(Mistake::MissingMipmaps) { &self.texture_without_mipmaps } else { &self.texture };
        gl.bind_texture(Gl::TEXTURE_2D, Some(texture));

        // Clockwise triangles count as facing away, and are culled.
        let indices = if switches.on(Mistake::WrongWinding) { &self.clockwise } else { &self.anticlockwise };
        gl.bind_buffer(Gl::ELEMENT_ARRAY_BUFFER, Some(indices));
        gl.draw_elements_with_i32(Gl::TRIANGLES, 6, Gl::UNSIGNED_SHORT, 0);
    }
}

impl Demo for Mistakes {
    type State = Switches;

    const HINT: &str = "Plant a fault, capture a frame, and find its cause";

    fn state(page: &Page) -> Result<Switches> {
        Switches::new(page)
    }

    fn new(gl: &Gl) -> Result<Self> {
        gl.enable(Gl::CULL_FACE);
        let card = geometry::square(Vec3::Z);
        let reversed: Vec<u16> = card.indices.iter().rev().copied().collect();
        let card_program = || Program::new(gl, "card", include_str!("card.vert"), include_str!("card.frag"));
        let texture_without_mipmaps =
            resources::texture(gl, "card face, level 0", Gl::LINEAR_MIPMAP_LINEAR, Gl::REPEAT)?;
        resources::paint(gl, TEXTURE_SIDE, card_face)?;
        Ok(Self {
            backdrop: Program::new(gl, "backdrop", FULL_SCREEN_VERTEX_SHADER, include_str!("backdrop.frag"))?,
            program: card_program()?,
            untouched_program: card_program()?,
            vertex_array: resources::vertex_array(gl, "card")?,
            positions: resources::buffer(gl, "card positions", Gl::ARRAY_BUFFER, &card.positions)?,
            uvs: resources::buffer(gl, "card uvs", Gl::ARRAY_BUFFER, &card.uvs)?,
            anticlockwise: resources::buffer(gl, "card indices", Gl::ELEMENT_ARRAY_BUFFER, &card.indices)?,
            clockwise: resources::buffer(gl, "card indices, reversed", Gl::ELEMENT_ARRAY_BUFFER, &reversed)?,
            texture: resources::painted_texture(gl, "card face", TEXTURE_SIDE, card_face)?,
            texture_without_mipmaps,
        })
    }

    fn draw(&mut self, gl: &Gl, switches: &mut Switches, frame: &Frame) -> Result<()> {
        frame.clear(gl);
        if switches.on(Mistake::StaleViewport) {
            // A viewport does not follow its canvas. Left alone, it keeps the size that every canvas starts with.
            gl.viewport(0, 0, 300, 150);
        }
        group("backdrop", || {
            self.backdrop.bind();
            gl.bind_vertex_array(None);
            gl.draw_arrays(Gl::TRIANGLES, 0, 3);
        });
        group("card", || self.draw_card(gl, switches, frame));
        Ok(())
    }
}

/// Rings on a gradient, in a white frame.
fn card_face(point: Vec2) -> Vec4 {
    let along = 0.5 + 0.25 * (point.x - point.y);
    let ring = (0.5 + 3.0 * (point.length().min(0.88) * 17.0).cos()).clamp(0.0, 1.0);
    let color = BLUE.lerp(VIOLET, along).lerp(ORANGE.lerp(PINK, along), ring);
    if point.abs().max_element() > 0.94 { Vec3::splat(0.93) } else { color }.extend(1.0)
}
