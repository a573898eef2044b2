//! A galaxy of 100,000 particles in one instanced draw. Colour comes from an attribute that advances once per
//! instance, and each particle works out its orbit from its number, so nothing is uploaded after the start.

use web_sys::{HtmlInputElement, WebGlContextAttributes, WebGlVertexArrayObject};

use crate::kit::{Demo, Frame, Gl, Orbit, Page, Program, Result, resources};

const COUNT: i32 = 100_000;
/// Every instance has a cost of its own, and a software renderer takes over a second for 100,000 of them.
/// So an instance holds this many particles, unless the user asks to feel the difference.
const BATCH: i32 = 100;
const STAR: u32 = 0;
/// Red, green, blue and brightness. The instances take these in turn.
const KINDS_OF_STAR: [[u8; 4]; 5] =
    [[70, 150, 255, 150], [150, 110, 255, 130], [60, 190, 255, 110], [255, 90, 150, 150], [190, 210, 255, 255]];

pub struct State {
    orbit: Orbit,
    one_each: HtmlInputElement,
}

pub struct Particles {
    program: Program,
    vertex_array: WebGlVertexArrayObject,
}

impl Demo for Particles {
    type State = State;

    const HINT: &str = "100,000 particles in one draw · Drag: orbit · Wheel: zoom";

    fn configure(attributes: &WebGlContextAttributes) {
        attributes.set_antialias(false);
    }

    fn state(page: &Page) -> Result<State> {
        let one_each = page.checkbox("One instance per particle (slow without a GPU)", false)?;
        Ok(State { orbit: Orbit { yaw: 0.0, pitch: 0.65, distance: 8.0 }, one_each })
    }

    fn new(gl: &Gl) -> Result<Self> {
        let program = Program::new(gl, "stars", include_str!("star.vert"), include_str!("star.frag"))?;
        let vertex_array = resources::vertex_array(gl, "stars")?;
        let stars: Vec<_> = KINDS_OF_STAR.into_iter().cycle().take(COUNT as usize).collect();
        resources::buffer(gl, "star colours", Gl::ARRAY_BUFFER, &stars)?;
        gl.enable_vertex_attrib_array(STAR);
        gl.vertex_attrib_pointer_with_i32(STAR, 4, Gl::UNSIGNED_BYTE, true, 0, 0);
        gl.vertex_attrib_divisor(STAR, 1);
        // Light adds up in any order, so the particles need no sorting.
        gl.blend_func(Gl::ONE, Gl::ONE);
        gl.enable(Gl::BLEND);
        Ok(Self { program, vertex_array })
    }

    fn draw(&mut self, gl: &Gl, State { orbit, one_each }: &mut State, frame: &Frame) -> Result<()> {
        orbit.steer(frame.input.drag, frame.input.wheel);
        frame.clear(gl);
        self.program.bind();
        self.program.set("viewProjection", orbit.view_projection(frame.size));
        self.program.set("time", frame.time);
        self.program.set("starSize", frame.size.min_element() / 430.0);
        let per_instance = if one_each.checked() { 1 } else { BATCH };
        self.program.set("perInstance", per_instance);
        gl.bind_vertex_array(Some(&self.vertex_array));
        gl.draw_arrays_instanced(Gl::POINTS, 0, per_instance, COUNT / per_instance);
        Ok(())
    }
}
