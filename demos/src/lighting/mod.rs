//! A cube, a sphere and a cylinder, with depth, textures and the three classic kinds of light.

mod display;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec3};
use web_sys::{HtmlInputElement, WebGlTexture};

use self::display::Display;
use crate::kit::{
    BACKGROUND, BLUE, Demo, Frame, Gl, Mesh, ORANGE, Orbit, PINK, Page, Program, Result,
    geometry::{self, Geometry},
    recorder::group,
    resources::{self, painted_texture},
};

const FLOOR_HEIGHT: f32 = -0.9;

pub struct State {
    orbit: Orbit,
    display: Display,
    /// Each kind of light's uniform, and its switch.
    switches: [(&'static str, HtmlInputElement); 3],
}

struct Object {
    mesh: Mesh,
    texture: WebGlTexture,
}

impl Object {
    fn new(gl: &Gl, name: &str, geometry: &Geometry, texture: WebGlTexture) -> Result<Self> {
        Ok(Self { mesh: Mesh::new(gl, name, geometry)?, texture })
    }
}

pub struct Lighting {
    program: Program,
    floor: Object,
    cube: Object,
    sphere: Object,
    cylinder: Object,
}

impl Lighting {
    fn draw_objects(&self, gl: &Gl, time: f32) {
        let standing = |x, z, size: Vec3, angle| {
            Mat4::from_scale_rotation_translation(size, Quat::from_rotation_y(angle), vec3(x, FLOOR_HEIGHT + size.y, z))
        };
        let floor = Mat4::from_translation(Vec3::Y * FLOOR_HEIGHT) * Mat4::from_scale(Vec3::splat(8.0));
        for (object, model, repeats, gloss) in [
            (&self.cube, standing(-1.85, 0.0, Vec3::splat(0.68), time * 0.3), 1.0, 0.4),
            (&self.sphere, standing(0.1, 0.6, Vec3::splat(0.85), time * 0.2), 4.0, 0.9),
            (&self.cylinder, standing(1.9, -0.2, vec3(0.62, 0.95, 0.62), 0.0), 3.0, 0.7),
            (&self.floor, floor, 10.0, 0.08),
        ] {
            self.program.set("model", model);
            self.program.set("repeats", repeats);
            self.program.set("gloss", gloss);
            gl.bind_texture(Gl::TEXTURE_2D, Some(&object.texture));
            object.mesh.draw(gl);
        }
    }
}

impl Demo for Lighting {
    type State = State;

    const HINT: &str = "Drag: orbit · Wheel: zoom";

    fn state(page: &Page) -> Result<State> {
        let switch = |uniform, label| page.checkbox(label, true).map(|checkbox| (uniform, checkbox));
        Ok(State {
            orbit: Orbit { yaw: 0.15, pitch: 0.33, distance: 7.8 },
            display: Display::new(page)?,
            switches: [
                switch("useAmbient", "Ambient")?,
                switch("useDiffuse", "Diffuse")?,
                switch("useSpecular", "Specular")?,
            ],
        })
    }

    fn new(gl: &Gl) -> Result<Self> {
        gl.enable(Gl::DEPTH_TEST);
        gl.enable(Gl::CULL_FACE);
        let tiles = painted_texture(gl, "tiles", 64, checks(vec3(0.2, 0.23, 0.34), vec3(0.14, 0.16, 0.25)))?;
        let checks = painted_texture(gl, "checks", 64, checks(PINK, ORANGE))?;
        let stripes = painted_texture(gl, "stripes", 64, stripes)?;
        let display = resources::texture(gl, "display", Gl::LINEAR_MIPMAP_LINEAR, Gl::CLAMP_TO_EDGE)?;
        Ok(Self {
            program: Program::new(gl, "lit", include_str!("lit.vert"), include_str!("lit.frag"))?,
            floor: Object::new(gl, "floor", &geometry::square(Vec3::Y), tiles)?,
            cube: Object::new(gl, "cube", &geometry::cube(), display)?,
            sphere: Object::new(gl, "sphere", &geometry::sphere(), checks)?,
            cylinder: Object::new(gl, "cylinder", &geometry::cylinder(), stripes)?,
        })
    }

    fn draw(&mut self, gl: &Gl, state: &mut State, frame: &Frame) -> Result<()> {
        state.orbit.steer(frame.input.drag, frame.input.wheel);
        state.display.paint(frame.time);
        group("upload display", || state.display.upload(gl, &self.cube.texture))?;
        group("scene", || {
            frame.clear(gl);
            self.program.bind();
            self.program.set("viewProjection", state.orbit.view_projection(frame.size));
            self.program.set("eye", state.orbit.eye());
            self.program.set("lightPosition", vec3(3.5 * (frame.time * 0.4).sin(), 3.5, 4.0));
            self.program.set("background", BACKGROUND);
            for (uniform, switch) in &state.switches {
                self.program.set(uniform, switch.checked());
            }
            self.draw_objects(gl, frame.time);
        });
        Ok(())
    }
}

fn checks(first: Vec3, second: Vec3) -> impl Fn(Vec2) -> Vec4 {
    move |point| if point.x * point.y > 0.0 { first } else { second }.extend(1.0)
}

fn stripes(point: Vec2) -> Vec4 {
    if point.y.abs() < 0.25 { Vec3::splat(0.92) } else { BLUE }.extend(1.0)
}
