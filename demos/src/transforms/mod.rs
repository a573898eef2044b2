//! 2D transforms: a textured sprite moves, turns and grows about a pivot, with see-through copies trailing it.

use glam::{FloatExt, Mat3, Vec2, Vec3, Vec4, vec2};
use web_sys::WebGlTexture;

use crate::kit::{
    BACKGROUND, Demo, Frame, Gl, Mesh, PALETTE, Page, Program, Result, geometry, recorder::group,
    resources::painted_texture,
};

const SPRITE_RADIUS: f32 = 0.26;
const UNITS_PER_SECOND: f32 = 1.2;

/// Reading from the right: bring the pivot to the origin, scale and rotate there, and put it back.
fn about_pivot(pivot: Vec2, angle: f32, scale: f32) -> Mat3 {
    Mat3::from_translation(pivot)
        * Mat3::from_angle(angle)
        * Mat3::from_scale(Vec2::splat(scale))
        * Mat3::from_translation(-pivot)
}

pub struct Pose {
    position: Vec2,
    /// Relative to `position`.
    pivot: Vec2,
    angle: f32,
    scale: f32,
}

impl Pose {
    fn steer(&mut self, frame: &Frame) {
        let (input, extent) = (&frame.input, frame.extent());
        let direction = vec2(input.axis("KeyA", "KeyD"), input.axis("KeyS", "KeyW")).normalize_or_zero();
        let moved = self.position + direction * UNITS_PER_SECOND * frame.elapsed;
        // Keeping the pivot on the canvas means that the sprite cannot be lost.
        self.position = (moved + self.pivot).clamp(-extent, extent) - self.pivot;
        self.angle += input.axis("KeyE", "KeyQ") * 3.0 * frame.elapsed;
        self.scale = (self.scale * (-input.wheel * 0.001).exp()).clamp(0.3, 3.0);
        if let Some(pointer) = input.held_at {
            self.pivot = pointer * extent - self.position;
        }
    }
}

pub struct Transforms {
    program: Program,
    square: Mesh,
    grid: WebGlTexture,
    sprite: WebGlTexture,
    pin: WebGlTexture,
}

impl Transforms {
    fn draw_square(&self, gl: &Gl, transform: Mat3, tint: Vec4) {
        self.program.set("transform", transform);
        self.program.set("tint", tint);
        self.square.draw(gl);
    }

    fn draw_sprites(&self, gl: &Gl, pose: &Pose, time: f32) {
        gl.bind_texture(Gl::TEXTURE_2D, Some(&self.sprite));
        for age in (0..10).rev() {
            let lag = age as f32;
            let angle = pose.angle + time * 0.7 - lag * 0.55;
            let scale = pose.scale * (1.0 + 0.1 * (time * 1.5).sin()) * (1.0 - 0.06 * lag);
            let transform = Mat3::from_translation(pose.position)
                * about_pivot(pose.pivot, angle, scale)
                * Mat3::from_scale(Vec2::splat(SPRITE_RADIUS));
            self.draw_square(gl, transform, PALETTE[age % PALETTE.len()].extend(0.84_f32.powi(age as i32)));
        }
    }
}

impl Demo for Transforms {
    type State = Pose;

    const HINT: &str = "Click: pivot · WASD: move · Q, E: turn · Wheel: scale";

    fn state(_: &Page) -> Result<Pose> {
        Ok(Pose { position: vec2(0.52, 0.0), pivot: vec2(-0.52, 0.0), angle: 0.0, scale: 1.0 })
    }

    fn new(gl: &Gl) -> Result<Self> {
        // Alpha is accumulated apart from colour, or the page would show through the canvas.
        gl.blend_func_separate(Gl::SRC_ALPHA, Gl::ONE_MINUS_SRC_ALPHA, Gl::ONE, Gl::ONE_MINUS_SRC_ALPHA);
        gl.enable(Gl::BLEND);
        Ok(Self {
            program: Program::new(gl, "sprites", include_str!("sprite.vert"), include_str!("sprite.frag"))?,
            square: Mesh::new(gl, "square", &geometry::square(Vec3::Z))?,
            grid: painted_texture(gl, "grid", 32, grid)?,
            sprite: painted_texture(gl, "sprite", 128, sprite)?,
            pin: painted_texture(gl, "pin", 32, pin)?,
        })
    }

    fn draw(&mut self, gl: &Gl, pose: &mut Pose, frame: &Frame) -> Result<()> {
        pose.steer(frame);
        frame.clear(gl);
        self.program.bind();
        self.program.set("extent", frame.extent());
        group("grid", || {
            gl.bind_texture(Gl::TEXTURE_2D, Some(&self.grid));
            self.program.set("repeats", frame.extent() * 10.0);
            self.draw_square(gl, Mat3::from_scale(frame.extent()), Vec4::ONE);
        });
        self.program.set("repeats", Vec2::ONE);
        group("sprites", || self.draw_sprites(gl, pose, frame.time));
        group("pivot", || {
            gl.bind_texture(Gl::TEXTURE_2D, Some(&self.pin));
            let transform = Mat3::from_scale_angle_translation(Vec2::splat(0.05), 0.0, pose.position + pose.pivot);
            self.draw_square(gl, transform, Vec4::ONE);
        });
        Ok(())
    }
}

/// 1 where `distance` is negative, falling to 0 over `softness`.
fn inside(distance: f32, softness: f32) -> f32 {
    (0.5 - distance / softness).clamp(0.0, 1.0)
}

fn grid(point: Vec2) -> Vec4 {
    (BACKGROUND * 2.6).extend(inside(point.abs().min_element() - 0.04, 0.1))
}

/// A rounded tile with a chevron, to show which way it faces.
fn sprite(point: Vec2) -> Vec4 {
    let tile = (point.abs() - 0.64).max(Vec2::ZERO).length() - 0.3;
    let chevron = ((point.y + point.x.abs() - 0.26).abs() - 0.2).max(point.x.abs() - 0.5);
    Vec3::splat((0.9 + 0.1 * point.y).lerp(0.15, inside(chevron, 0.04))).extend(inside(tile, 0.03))
}

fn pin(point: Vec2) -> Vec4 {
    let (ring, dot) = ((point.length() - 0.75).abs() - 0.12, point.length() - 0.3);
    Vec3::ONE.extend(inside(ring.min(dot), 0.1))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn the_pivot_stays_put_while_the_rest_turns_and_grows() {
        let pivot = vec2(3.0, -1.0);
        let transform = about_pivot(pivot, FRAC_PI_2, 2.0);
        assert!(transform.transform_point2(pivot).abs_diff_eq(pivot, 1e-5));
        assert!(transform.transform_point2(pivot + Vec2::X).abs_diff_eq(pivot + 2.0 * Vec2::Y, 1e-5));
    }
}
