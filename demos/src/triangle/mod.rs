//! A vertex-coloured triangle. The vertex array object remembers how the buffer is laid out, so a frame only binds it.

use web_sys::WebGlVertexArrayObject;

use crate::kit::{Demo, Frame, Gl, Page, Program, Result, resources};

/// x and y, then red, green and blue.
const VERTICES: [[f32; 5]; 3] =
    [[0.0, 0.8, 1.0, 0.15, 0.35], [-0.693, -0.4, 0.1, 0.95, 0.55], [0.693, -0.4, 0.2, 0.4, 1.0]];
const POSITION: u32 = 0;
const COLOR: u32 = 1;

pub struct Triangle {
    program: Program,
    vertex_array: WebGlVertexArrayObject,
}

impl Demo for Triangle {
    type State = ();

    const HINT: &str = "Three vertices, with colours blended between them";

    fn state(_: &Page) -> Result<()> {
        Ok(())
    }

    fn new(gl: &Gl) -> Result<Self> {
        let program = Program::new(gl, "triangle", include_str!("triangle.vert"), include_str!("triangle.frag"))?;
        let vertex_array = resources::vertex_array(gl, "triangle")?;
        resources::buffer(gl, "triangle vertices", Gl::ARRAY_BUFFER, &VERTICES)?;
        let float = size_of::<f32>() as i32;
        gl.enable_vertex_attrib_array(POSITION);
        gl.vertex_attrib_pointer_with_i32(POSITION, 2, Gl::FLOAT, false, 5 * float, 0);
        gl.enable_vertex_attrib_array(COLOR);
        gl.vertex_attrib_pointer_with_i32(COLOR, 3, Gl::FLOAT, false, 5 * float, 2 * float);
        Ok(Self { program, vertex_array })
    }

    fn draw(&mut self, gl: &Gl, (): &mut (), frame: &Frame) -> Result<()> {
        frame.clear(gl);
        self.program.bind();
        self.program.set("angle", frame.time * 0.1);
        self.program.set("extent", frame.extent());
        gl.bind_vertex_array(Some(&self.vertex_array));
        gl.draw_arrays(Gl::TRIANGLES, 0, 3);
        Ok(())
    }
}
