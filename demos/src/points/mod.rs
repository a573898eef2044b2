//! Click to add points, on WebGL 1.
//!
//! A browser wipes the canvas after showing each frame, unless asked to `preserveDrawingBuffer`. With that, old points
//! stay where they are and a frame draws only the new ones. Clicks reach clip space through `kit::input::canvas_to_clip`.

use glam::Vec2;
use web_sys::WebGlContextAttributes;

use crate::kit::{BACKGROUND, Demo, Frame, Gl, PALETTE, Page, Program, Result, resources};

pub struct Points {
    program: Program,
    /// How many points the drawing buffer already shows.
    drawn: usize,
}

impl Demo for Points {
    /// Every point, in clip space. A resize wipes even a preserved buffer, and then they are all needed again.
    type State = Vec<Vec2>;

    const HINT: &str = "Click to add a point";
    const WEBGL_VERSION: u8 = 1;

    fn configure(attributes: &WebGlContextAttributes) {
        attributes.set_preserve_drawing_buffer(true);
        attributes.set_antialias(false);
    }

    fn state(_: &Page) -> Result<Vec<Vec2>> {
        let wave = |x: f32| Vec2::new(x * 0.8, (x * 4.0).sin() * 0.45);
        Ok((-7..=7).map(|step| wave(step as f32 / 7.0)).collect())
    }

    fn new(gl: &Gl) -> Result<Self> {
        let program = Program::new(gl, "points", include_str!("point.vert"), include_str!("point.frag"))?;
        program.bind();
        program.set("background", BACKGROUND);
        let position = gl.get_attrib_location(&program.handle, "position") as u32;
        resources::attribute::<Vec2>(gl, "point positions", position, &[])?;
        Ok(Self { program, drawn: 0 })
    }

    fn draw(&mut self, gl: &Gl, points: &mut Vec<Vec2>, frame: &Frame) -> Result<()> {
        points.extend(&frame.input.presses);
        if frame.resized {
            frame.clear(gl);
            self.drawn = 0;
        }
        if self.drawn < points.len() {
            gl.buffer_data_with_u8_array(Gl::ARRAY_BUFFER, bytemuck::cast_slice(points), Gl::DYNAMIC_DRAW);
        }
        self.program.set("size", 22.0 * frame.pixel_ratio);
        // With nothing new, the last point is drawn over itself, so that every frame has a draw to capture.
        for index in self.drawn.min(points.len() - 1)..points.len() {
            self.program.set("color", PALETTE[index % PALETTE.len()]);
            gl.draw_arrays(Gl::POINTS, index as i32, 1);
        }
        self.drawn = points.len();
        Ok(())
    }
}
