//! The seven primitive modes, each drawn twice from the same six vertices: in their own order, and through indices.
//! Then a circle from a triangle fan, and a ring from a triangle strip.

use glam::{Vec2, Vec3, vec2};
use web_sys::WebGlVertexArrayObject;

use crate::kit::{
    BLUE, Demo, Frame, Gl, ORANGE, PINK, Page, Program, Result, VIOLET, geometry::polygon, recorder::group, resources,
};

/// Each mode, with the indices of its indexed draw.
const MODES: [(&str, u32, &[u16]); 7] = [
    ("POINTS", Gl::POINTS, &[0, 2, 4]),
    ("LINES", Gl::LINES, &[0, 3, 1, 4, 2, 5]),
    ("LINE_STRIP", Gl::LINE_STRIP, &[0, 1, 5, 2, 4, 3]),
    ("LINE_LOOP", Gl::LINE_LOOP, &[0, 2, 5, 3, 1, 4]),
    ("TRIANGLES", Gl::TRIANGLES, &[0, 2, 4, 1, 3, 5]),
    ("TRIANGLE_STRIP", Gl::TRIANGLE_STRIP, &[0, 1, 5, 2, 4, 3]),
    ("TRIANGLE_FAN", Gl::TRIANGLE_FAN, &[0, 2, 3, 4]),
];
const ROUND_SHAPES: &str = "circle, ring";
const SEGMENTS: u16 = 48;
/// The size of one of the 4 × 2 cells, in clip space.
const CELL: Vec2 = vec2(0.48, 0.88);

/// The middle, then the rim, which ends where it began.
fn circle_fan() -> Vec<Vec2> {
    [Vec2::ZERO].into_iter().chain(polygon(SEGMENTS)).chain([Vec2::Y]).collect()
}

/// A zigzag between the inner and the outer rim.
fn ring_strip(inner_radius: f32) -> Vec<Vec2> {
    polygon(SEGMENTS).chain([Vec2::Y]).flat_map(|outer| [outer * inner_radius, outer]).collect()
}

fn cell_centre(cell: usize) -> Vec2 {
    vec2((cell % 4) as f32 - 1.5, 0.62 - (cell / 4) as f32) * CELL
}

struct Shape {
    vertex_array: WebGlVertexArrayObject,
    vertex_count: i32,
}

impl Shape {
    fn new(gl: &Gl, name: &str, vertices: &[Vec2]) -> Result<Self> {
        let vertex_array = resources::vertex_array(gl, name)?;
        resources::attribute(gl, &format!("{name} positions"), 0, vertices)?;
        Ok(Self { vertex_array, vertex_count: vertices.len() as i32 })
    }

    fn draw(&self, gl: &Gl, mode: u32) {
        gl.bind_vertex_array(Some(&self.vertex_array));
        gl.draw_arrays(mode, 0, self.vertex_count);
    }
}

pub struct Primitives {
    program: Program,
    hexagon: Shape,
    circle: Shape,
    ring: Shape,
}

impl Primitives {
    /// Puts the next draw in the upper (1) or lower (-1) half of a cell.
    fn place(&self, cell: usize, half: f32, [top, bottom]: [Vec3; 2]) {
        self.program.set("centre", cell_centre(cell) + vec2(0.0, half * 0.2 - 0.06) * CELL);
        self.program.set("topColor", top);
        self.program.set("bottomColor", bottom);
    }
}

impl Demo for Primitives {
    type State = ();

    const HINT: &str = "Orange: drawArrays · Blue: drawElements";

    fn state(page: &Page) -> Result<()> {
        let mut names = MODES.iter().map(|mode| mode.0).chain([ROUND_SHAPES]).enumerate();
        names.try_for_each(|(cell, name)| page.caption(name, cell_centre(cell) + vec2(0.0, 0.38) * CELL))
    }

    fn new(gl: &Gl) -> Result<Self> {
        let hexagon = Shape::new(gl, "hexagon", &polygon(6).collect::<Vec<_>>())?;
        resources::buffer(gl, "hexagon indices", Gl::ELEMENT_ARRAY_BUFFER, &MODES.map(|mode| mode.2).concat())?;
        Ok(Self {
            program: Program::new(gl, "shapes", include_str!("shape.vert"), include_str!("shape.frag"))?,
            hexagon,
            circle: Shape::new(gl, "circle", &circle_fan())?,
            ring: Shape::new(gl, "ring", &ring_strip(0.6))?,
        })
    }

    fn draw(&mut self, gl: &Gl, (): &mut (), frame: &Frame) -> Result<()> {
        frame.clear(gl);
        let radius_in_pixels = (CELL * frame.size * vec2(0.42, 0.165)).min_element();
        self.program.bind();
        self.program.set("radius", radius_in_pixels / frame.size);
        self.program.set("pointSize", 6.0 * frame.pixel_ratio);

        let mut byte_offset = 0;
        for (cell, (name, mode, indices)) in MODES.into_iter().enumerate() {
            group(name, || {
                self.place(cell, 1.0, [ORANGE, PINK]);
                self.hexagon.draw(gl, mode);
                self.place(cell, -1.0, [BLUE, VIOLET]);
                gl.draw_elements_with_i32(mode, indices.len() as i32, Gl::UNSIGNED_SHORT, byte_offset);
            });
            byte_offset += size_of_val(indices) as i32;
        }
        group(ROUND_SHAPES, || {
            self.place(MODES.len(), 1.0, [ORANGE, PINK]);
            self.circle.draw(gl, Gl::TRIANGLE_FAN);
            self.place(MODES.len(), -1.0, [ORANGE, PINK]);
            self.ring.draw(gl, Gl::TRIANGLE_STRIP);
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    fn area(a: Vec2, b: Vec2, c: Vec2) -> f32 {
        (b - a).perp_dot(c - a).abs() / 2.0
    }

    #[test]
    fn the_fan_covers_a_circle_and_the_strip_a_ring() {
        let fan = circle_fan();
        let circle: f32 = fan[1..].windows(2).map(|rim| area(fan[0], rim[0], rim[1])).sum();
        let ring: f32 = ring_strip(0.5).windows(3).map(|t| area(t[0], t[1], t[2])).sum();
        assert!((circle - PI).abs() < 0.01, "{circle}");
        assert!((ring - 0.75 * PI).abs() < 0.01, "{ring}");
    }
}
