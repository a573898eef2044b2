use wasm_bindgen::prelude::*;
use web_sys::{Blob, OffscreenCanvas, WebGl2RenderingContext as Gl};

#[wasm_bindgen]
pub async fn capture_a_clear() -> Result<Blob, JsValue> {
    let gl: Gl = OffscreenCanvas::new(16, 16)?.get_context("webgl2")?.ok_or("no WebGL 2")?.unchecked_into();
    afterimage_web::start(Some(&gl))?;
    afterimage_web::group("background", || {
        gl.clear_color(0.2, 0.4, 0.6, 1.0);
        gl.clear(Gl::COLOR_BUFFER_BIT);
    });
    afterimage_web::stop().await?.blob().await
}
