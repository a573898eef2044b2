//! A camera that circles the origin: drag to turn, wheel to zoom.

use std::f32::consts::PI;

use glam::{
    Mat4, Vec2, Vec3,
    camera::rh::{proj::opengl::perspective, view::look_at_mat4},
    vec3,
};

const FIELD_OF_VIEW: f32 = 0.6;
/// Straight up or down, the camera would have no sideways direction.
const STEEPEST_PITCH: f32 = 1.5;

pub struct Orbit {
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
}

impl Orbit {
    pub fn steer(&mut self, drag: Vec2, wheel: f32) {
        self.yaw -= drag.x * PI;
        self.pitch = (self.pitch - drag.y * PI / 2.0).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
        self.distance = (self.distance * (wheel * 0.001).exp()).clamp(4.0, 24.0);
    }

    pub fn eye(&self) -> Vec3 {
        vec3(self.yaw.sin() * self.pitch.cos(), self.pitch.sin(), self.yaw.cos() * self.pitch.cos()) * self.distance
    }

    /// The view widens on a canvas narrower than 4:3, so that the scene stays in sight.
    pub fn view_projection(&self, canvas_size: Vec2) -> Mat4 {
        let aspect = canvas_size.x / canvas_size.y;
        let half_height = (FIELD_OF_VIEW / 2.0).tan() * (4.0 / 3.0 / aspect).max(1.0);
        perspective(2.0 * half_height.atan(), aspect, 0.5, 60.0) * look_at_mat4(self.eye(), Vec3::ZERO, Vec3::Y)
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    const LEVEL: Orbit = Orbit { yaw: 0.0, pitch: 0.0, distance: 8.0 };

    #[test]
    fn dragging_right_moves_the_eye_left() {
        let mut orbit = LEVEL;
        orbit.steer(vec2(0.5, 0.0), 0.0);
        assert!(orbit.eye().abs_diff_eq(vec3(-8.0, 0.0, 0.0), 1e-4), "{}", orbit.eye());
    }

    #[test]
    fn the_origin_stays_in_the_middle_however_far_it_is_steered() {
        for amount in [-1e6, -3.0, 0.0, 1.0, 1e6] {
            let mut orbit = LEVEL;
            orbit.steer(Vec2::splat(amount), amount);
            let origin = orbit.view_projection(vec2(320.0, 240.0)).project_point3(Vec3::ZERO);
            assert!(origin.truncate().length() < 1e-4 && origin.z.abs() < 1.0, "{amount}: {origin}");
        }
    }

    #[test]
    fn a_narrow_canvas_sees_as_far_sideways_as_a_4_by_3_one() {
        let x = |size| LEVEL.view_projection(size).project_point3(Vec3::X).x;
        assert!((x(vec2(100.0, 400.0)) - x(vec2(400.0, 300.0))).abs() < 1e-5);
    }
}
