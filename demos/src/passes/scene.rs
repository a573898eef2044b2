//! What the passes draw, and the uniform blocks of `blocks.glsl` that describe it.

use glam::{
    EulerRot, Mat4, Quat, Vec3,
    camera::rh::{proj::opengl::orthographic, view::look_at_mat4},
    vec3,
};
use web_sys::WebGlBuffer;

use crate::kit::{
    BACKGROUND, Frame, Gl, Mesh, Orbit, PALETTE, Program, Result,
    geometry::{self, around_y},
    recorder::named,
};

const WORLD_BINDING: u32 = 0;
const OBJECT_BINDING: u32 = 1;
const CAMERA: Orbit = Orbit { yaw: 0.0, pitch: 0.48, distance: 9.0 };
const FLOOR_HEIGHT: f32 = -0.7;

/// A program whose shaders both start with `blocks.glsl`.
pub fn program(gl: &Gl, name: &str, vertex: &str, fragment: &str) -> Result<Program> {
    let [vertex, fragment] = [vertex, fragment].map(|body| format!("{}\n{body}", include_str!("blocks.glsl")));
    let program = Program::new(gl, name, &vertex, &fragment)?;
    for (block, binding) in [("World", WORLD_BINDING), ("Object", OBJECT_BINDING)] {
        gl.uniform_block_binding(&program.handle, gl.get_uniform_block_index(&program.handle, block), binding);
    }
    Ok(program)
}

/// Uploads matrices followed by vectors. The std140 layout pads each `vec3` to four floats.
fn fill_block(gl: &Gl, buffer: &WebGlBuffer, matrices: &[Mat4], vectors: &[Vec3]) {
    let padded = vectors.iter().flat_map(|vector| vector.extend(0.0).to_array());
    let floats: Vec<f32> = matrices.iter().flat_map(Mat4::to_cols_array).chain(padded).collect();
    gl.bind_buffer(Gl::UNIFORM_BUFFER, Some(buffer));
    gl.buffer_data_with_u8_array(Gl::UNIFORM_BUFFER, bytemuck::cast_slice(&floats), Gl::DYNAMIC_DRAW);
}

struct Object {
    mesh: Mesh,
    block: WebGlBuffer,
}

impl Object {
    fn new(gl: &Gl, name: &str, shape: &geometry::Geometry) -> Result<Self> {
        Ok(Self { mesh: Mesh::new(gl, name, shape)?, block: named(&format!("{name} block"), gl.create_buffer())? })
    }

    fn draw(&self, gl: &Gl) {
        gl.bind_buffer_base(Gl::UNIFORM_BUFFER, OBJECT_BINDING, Some(&self.block));
        self.mesh.draw(gl);
    }
}

pub struct Scene {
    world_block: WebGlBuffer,
    floor: Object,
    ball: Object,
    cubes: Vec<Object>,
}

impl Scene {
    pub fn new(gl: &Gl) -> Result<Self> {
        let floor = Object::new(gl, "floor", &geometry::square(Vec3::Y))?;
        let model = Mat4::from_translation(Vec3::Y * FLOOR_HEIGHT) * Mat4::from_scale(Vec3::splat(8.0));
        fill_block(gl, &floor.block, &[model], &[vec3(0.24, 0.28, 0.44)]);
        let cube = |number| Object::new(gl, &format!("cube {number}"), &geometry::cube());
        Ok(Self {
            world_block: named("world block", gl.create_buffer())?,
            floor,
            ball: Object::new(gl, "ball", &geometry::sphere())?,
            cubes: (1..=PALETTE.len()).map(cube).collect::<Result<_>>()?,
        })
    }

    pub fn update(&self, gl: &Gl, frame: &Frame) {
        let to_sun = vec3(-0.55, 0.8, 0.35).normalize();
        let sun = orthographic(-3.4, 3.4, -3.4, 3.4, 1.0, 15.0) * look_at_mat4(to_sun * 7.0, Vec3::ZERO, Vec3::Y);
        let camera = CAMERA.view_projection(frame.size);
        fill_block(gl, &self.world_block, &[camera, sun], &[to_sun, CAMERA.eye(), BACKGROUND]);
        gl.bind_buffer_base(Gl::UNIFORM_BUFFER, WORLD_BINDING, Some(&self.world_block));

        let time = frame.time;
        let ball = Mat4::from_translation(Vec3::Y * (0.55 + 0.2 * time.sin())) * Mat4::from_scale(Vec3::splat(0.9));
        fill_block(gl, &self.ball.block, &[ball], &[vec3(1.0, 0.8, 0.35)]);
        for (index, (cube, color)) in self.cubes.iter().zip(PALETTE).enumerate() {
            let n = index as f32;
            let position = around_y(n / self.cubes.len() as f32 + time * 0.03) * 2.2 + Vec3::Y * 0.05;
            let rotation = Quat::from_euler(EulerRot::YXZ, time * 0.4 + n, time * 0.3 + 2.0 * n, 0.0);
            let model = Mat4::from_scale_rotation_translation(Vec3::splat(0.4), rotation, position);
            fill_block(gl, &cube.block, &[model], &[color]);
        }
    }

    pub fn draw_solids(&self, gl: &Gl) {
        self.ball.draw(gl);
        self.cubes.iter().for_each(|cube| cube.draw(gl));
    }

    /// The floor receives shadows, but casts none.
    pub fn draw_floor(&self, gl: &Gl) {
        self.floor.draw(gl);
    }
}
