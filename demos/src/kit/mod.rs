//! What the demos share: the frame loop, the page around the canvas, and short cuts for making WebGL objects.

pub mod geometry;
mod input;
mod mesh;
mod orbit;
mod page;
mod program;
pub mod recorder;
pub mod resources;
mod runner;

use glam::{Vec2, Vec3};
use wasm_bindgen::JsValue;
use web_sys::WebGlContextAttributes;

pub use input::Input;
pub use mesh::Mesh;
pub use orbit::Orbit;
pub use page::Page;
pub use program::Program;
pub use runner::start;

/// `web-sys` calls methods by name, so this type also serves a WebGL 1 context that keeps to WebGL 1's functions.
pub type Gl = web_sys::WebGl2RenderingContext;
pub type Result<T, E = JsValue> = std::result::Result<T, E>;

pub const BACKGROUND: Vec3 = Vec3::new(0.05, 0.063, 0.1);
pub const ORANGE: Vec3 = Vec3::new(1.0, 0.63, 0.3);
pub const PINK: Vec3 = Vec3::new(1.0, 0.36, 0.54);
pub const VIOLET: Vec3 = Vec3::new(0.62, 0.48, 1.0);
pub const BLUE: Vec3 = Vec3::new(0.27, 0.66, 1.0);
pub const GREEN: Vec3 = Vec3::new(0.26, 0.88, 0.7);
pub const PALETTE: [Vec3; 5] = [ORANGE, PINK, VIOLET, BLUE, GREEN];

/// Covers the viewport when drawn as one triangle with no attributes, and gives the fragment shader `clip`.
pub const FULL_SCREEN_VERTEX_SHADER: &str = include_str!("full_screen.vert");

/// A demo owns its WebGL objects. They die with a lost context, and [`Demo::new`] makes them again.
pub trait Demo: Sized + 'static {
    /// What outlives a lost context: the controls and all that the user has changed.
    type State;

    const HINT: &str;
    const WEBGL_VERSION: u8 = 2;

    fn configure(_attributes: &WebGlContextAttributes) {}
    fn state(page: &Page) -> Result<Self::State>;
    fn new(gl: &Gl) -> Result<Self>;
    fn draw(&mut self, gl: &Gl, state: &mut Self::State, frame: &Frame) -> Result<()>;
}

pub struct Frame {
    /// The drawing buffer's size, in device pixels.
    pub size: Vec2,
    /// Device pixels to a CSS pixel.
    pub pixel_ratio: f32,
    /// The drawing buffer is new and blank: this is the first frame, or the first after a resize or a lost context.
    pub resized: bool,
    /// The animation's clock, in seconds.
    pub time: f32,
    /// Seconds since the previous frame. Unlike `time`, it is not frozen by `&still`.
    pub elapsed: f32,
    pub input: Input,
}

impl Frame {
    /// Half the canvas's width and height, in units where its shorter side runs from -1 to 1.
    pub fn extent(&self) -> Vec2 {
        self.size / self.size.min_element()
    }

    /// Points the viewport at the whole canvas and clears it.
    pub fn clear(&self, gl: &Gl) {
        gl.viewport(0, 0, self.size.x as i32, self.size.y as i32);
        gl.clear_color(BACKGROUND.x, BACKGROUND.y, BACKGROUND.z, 1.0);
        gl.clear(Gl::COLOR_BUFFER_BIT | Gl::DEPTH_BUFFER_BIT);
    }
}
