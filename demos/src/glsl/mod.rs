//! A tour of GLSL, in `blobs.frag`. A shader cannot print, so to see one of its values we have it draw the value's
//! four bytes as one pixel, and read that pixel back.

use glam::{Vec2, vec2};
use web_sys::{Element, WebGlFramebuffer};

use crate::kit::{
    Demo, FULL_SCREEN_VERTEX_SHADER, Frame, Gl, PALETTE, Page, Program, Result, recorder::group, resources,
};

pub struct Glsl {
    program: Program,
    one_pixel: WebGlFramebuffer,
}

impl Glsl {
    /// Each member of each struct in an array is a uniform of its own.
    fn set_blobs(&self, time: f32) {
        for (index, color) in PALETTE.into_iter().enumerate() {
            let n = index as f32;
            let swing = vec2(time * (0.3 + 0.05 * n) + 1.3 * n, time * (0.45 - 0.04 * n) + 1.3 * n + 1.2);
            self.program.set(&format!("blobs[{index}].centre"), swing.map(f32::sin) * vec2(0.72, 0.52));
            self.program.set(&format!("blobs[{index}].radius"), 0.26 - 0.02 * n);
            self.program.set(&format!("blobs[{index}].color"), color);
        }
    }

    fn field_at_probe(&self, gl: &Gl) -> Result<f32> {
        gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(&self.one_pixel));
        gl.viewport(0, 0, 1, 1);
        self.program.set("printing", true);
        gl.draw_arrays(Gl::TRIANGLES, 0, 3);
        let mut bytes = [0; 4];
        gl.read_pixels_with_opt_u8_array(0, 0, 1, 1, Gl::RGBA, Gl::UNSIGNED_BYTE, Some(&mut bytes))?;
        Ok(f32::from_le_bytes(bytes))
    }
}

impl Demo for Glsl {
    /// Where the value is printed.
    type State = Element;

    const HINT: &str = "Point anywhere to read the shader's value there";

    fn state(page: &Page) -> Result<Element> {
        page.control("span")
    }

    fn new(gl: &Gl) -> Result<Self> {
        let program = Program::new(gl, "blobs", FULL_SCREEN_VERTEX_SHADER, include_str!("blobs.frag"))?;
        let one_pixel = resources::framebuffer(gl, "print target")?;
        resources::attachment(gl, "printed value", Gl::COLOR_ATTACHMENT0, Gl::RGBA8, Vec2::ONE)?;
        // Dithering is on by default, and may change the bytes.
        gl.disable(Gl::DITHER);
        Ok(Self { program, one_pixel })
    }

    fn draw(&mut self, gl: &Gl, readout: &mut Element, frame: &Frame) -> Result<()> {
        let probe = frame.input.pointer.unwrap_or_default() * frame.extent();
        self.program.bind();
        self.program.set("extent", frame.extent());
        self.program.set("probe", probe);
        self.set_blobs(frame.time);

        let field = group("print", || self.field_at_probe(gl))?;
        readout.set_text_content(Some(&format!("field({:.2}, {:.2}) = {field:.4}", probe.x, probe.y)));

        group("picture", || {
            gl.bind_framebuffer(Gl::FRAMEBUFFER, None);
            frame.clear(gl);
            self.program.set("printing", false);
            gl.draw_arrays(Gl::TRIANGLES, 0, 3);
        });
        Ok(())
    }
}
