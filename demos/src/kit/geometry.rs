//! Shapes that fit between -1 and 1, with triangles that run anticlockwise when seen from outside.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

const SEGMENTS: u16 = 40;

#[derive(Default)]
pub struct Geometry {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub indices: Vec<u16>,
}

impl Geometry {
    /// Adds a grid of quads. `surface` turns texture coordinates into a position and a normal.
    fn sheet(mut self, columns: u16, rows: u16, surface: impl Fn(Vec2) -> (Vec3, Vec3)) -> Self {
        for row in 0..=rows {
            for column in 0..=columns {
                let here = self.positions.len() as u16;
                let uv = vec2(column.into(), row.into()) / vec2(columns.into(), rows.into());
                let (position, normal) = surface(uv);
                self.positions.push(position);
                self.normals.push(normal);
                self.uvs.push(uv);
                if row < rows && column < columns {
                    let above = here + columns + 1;
                    self.indices.extend([here, here + 1, above + 1, here, above + 1, above]);
                }
            }
        }
        self
    }

    fn square(self, centre: Vec3, normal: Vec3) -> Self {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z };
        let right = up.cross(normal);
        self.sheet(1, 1, |uv| (centre + right * (uv.x * 2.0 - 1.0) + up * (uv.y * 2.0 - 1.0), normal))
    }
}

/// A square through the origin that faces along one axis.
pub fn square(normal: Vec3) -> Geometry {
    Geometry::default().square(Vec3::ZERO, normal)
}

pub fn cube() -> Geometry {
    let faces = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    faces.fold(Geometry::default(), |cube, normal| cube.square(normal, normal))
}

pub fn sphere() -> Geometry {
    Geometry::default().sheet(SEGMENTS, SEGMENTS / 2, |uv| {
        let (radius, depth) = (uv.y * PI).sin_cos();
        let point = around_y(uv.x) * radius - Vec3::Y * depth;
        (point, point)
    })
}

pub fn cylinder() -> Geometry {
    Geometry::default()
        .sheet(SEGMENTS, 1, |uv| (around_y(uv.x) + Vec3::Y * (uv.y * 2.0 - 1.0), around_y(uv.x)))
        .sheet(SEGMENTS, 1, |uv| (around_y(uv.x) * (1.0 - uv.y) + Vec3::Y, Vec3::Y))
        .sheet(SEGMENTS, 1, |uv| (around_y(uv.x) * uv.y - Vec3::Y, Vec3::NEG_Y))
}

/// The point on the level unit circle after `turns` whole turns.
pub fn around_y(turns: f32) -> Vec3 {
    let (sin, cos) = (turns * TAU).sin_cos();
    vec3(sin, 0.0, cos)
}

/// The corners of a regular polygon, anticlockwise from the top.
pub fn polygon(sides: u16) -> impl Iterator<Item = Vec2> {
    (0..sides).map(move |corner| Vec2::from_angle(TAU * f32::from(corner) / f32::from(sides)).perp())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn triangles(shape: &Geometry) -> impl Iterator<Item = ([Vec3; 3], Vec3)> {
        let position = |index: u16| shape.positions[usize::from(index)];
        shape.indices.chunks(3).map(move |t| ([t[0], t[1], t[2]].map(position), shape.normals[usize::from(t[0])]))
    }

    #[test]
    fn solids_enclose_their_volume() {
        for (shape, expected) in [(cube(), 8.0), (sphere(), 4.0 / 3.0 * PI), (cylinder(), TAU)] {
            let volume: f32 = triangles(&shape).map(|([a, b, c], _)| a.dot(b.cross(c)) / 6.0).sum();
            assert!((volume / expected - 1.0).abs() < 0.015, "{volume} is not {expected}");
        }
    }

    #[test]
    fn normals_have_unit_length_and_agree_with_the_winding() {
        for shape in [square(Vec3::Y), square(Vec3::Z), cube(), sphere(), cylinder()] {
            assert!(shape.normals.iter().all(|normal| normal.is_normalized()));
            for ([a, b, c], normal) in triangles(&shape) {
                let facing = (b - a).cross(c - a);
                // Triangles at a pole have no area, and so face nowhere.
                assert!(facing.length() < 1e-6 || facing.normalize().dot(normal) > 0.95, "{a} {b} {c}");
            }
        }
    }
}
