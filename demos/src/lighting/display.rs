//! The cube's animated texture: a bar chart, painted on a 2D canvas and uploaded in every frame.

use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, WebGlTexture};

use crate::kit::{Gl, Page, Result};

const SIDE: f64 = 128.0;
const BAR_COLORS: [&str; 5] = ["#ffa14d", "#ff5c8a", "#9e7aff", "#45a8ff", "#42e0b3"];

pub struct Display {
    canvas: HtmlCanvasElement,
    pen: CanvasRenderingContext2d,
}

impl Display {
    pub fn new(page: &Page) -> Result<Self> {
        let canvas: HtmlCanvasElement = page.create("canvas")?;
        canvas.set_width(SIDE as u32);
        canvas.set_height(SIDE as u32);
        let pen = canvas.get_context("2d")?.ok_or("This demo needs a 2D canvas, which the browser refused.")?;
        Ok(Self { canvas, pen: pen.unchecked_into() })
    }

    /// Only rectangles on whole pixels, which every browser paints alike.
    pub fn paint(&self, time: f32) {
        let rectangle = |color, x, y, width, height| {
            self.pen.set_fill_style_str(color);
            self.pen.fill_rect(x, y, width, height);
        };
        rectangle("#dde3f2", 0.0, 0.0, SIDE, SIDE);
        rectangle("#232a45", 4.0, 4.0, SIDE - 8.0, SIDE - 8.0);
        for (bar, color) in (0..).map(f64::from).zip(BAR_COLORS) {
            let height = (60.0 + 38.0 * (f64::from(time) * 2.5 + bar * 0.9).sin()).round();
            rectangle(color, 14.0 + bar * 21.0, SIDE - 14.0 - height, 16.0, height);
        }
    }

    pub fn upload(&self, gl: &Gl, texture: &WebGlTexture) -> Result<()> {
        gl.bind_texture(Gl::TEXTURE_2D, Some(texture));
        // A canvas's first row is its top one; a texture's is its bottom one.
        gl.pixel_storei(Gl::UNPACK_FLIP_Y_WEBGL, 1);
        gl.tex_image_2d_with_u32_and_u32_and_html_canvas_element(
            Gl::TEXTURE_2D,
            0,
            Gl::RGBA as i32,
            Gl::RGBA,
            Gl::UNSIGNED_BYTE,
            &self.canvas,
        )?;
        gl.pixel_storei(Gl::UNPACK_FLIP_Y_WEBGL, 0);
        gl.generate_mipmap(Gl::TEXTURE_2D);
        Ok(())
    }
}
