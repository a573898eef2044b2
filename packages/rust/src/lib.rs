//! Lets a `web-sys`, glow or wgpu application capture its own WebGL frames.
//!
//! An application that calls any function here has the recorder inside, and the recorder starts before the application does.
//! A target is a canvas, an `OffscreenCanvas` or a context; `None` takes the one that draws most.

use js_sys::{Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

include!(concat!(env!("OUT_DIR"), "/page_script.rs"));

#[wasm_bindgen]
extern "C" {
    type Api;
    #[wasm_bindgen(method, catch)]
    async fn capture(this: &Api, target: JsValue, options: Object) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn start(this: &Api, target: JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn stop(this: &Api) -> js_sys::Promise;
    #[wasm_bindgen(method)]
    fn label(this: &Api, object: &JsValue, name: &str);
    #[wasm_bindgen(method, js_name = pushGroup)]
    fn push_group(this: &Api, name: &str);
    #[wasm_bindgen(method, js_name = popGroup)]
    fn pop_group(this: &Api);
    #[wasm_bindgen(method, catch, js_name = showButton)]
    fn show_button(this: &Api) -> Result<(), JsValue>;

    /// A finished capture.
    pub type Capture;
    #[wasm_bindgen(method, getter)]
    pub fn draws(this: &Capture) -> u32;
    #[wasm_bindgen(method, getter)]
    pub fn commands(this: &Capture) -> u32;
    #[wasm_bindgen(method, catch, js_name = blob)]
    async fn file(this: &Capture) -> Result<JsValue, JsValue>;
    /// Saves the file through the browser.
    #[wasm_bindgen(method, catch)]
    pub fn download(this: &Capture, name: &str) -> Result<(), JsValue>;
    /// Opens it in the inspector at `address`, by default that of `afterimage open --port 8080`.
    #[wasm_bindgen(method, catch)]
    pub async fn inspect(this: &Capture, address: Option<&str>) -> Result<(), JsValue>;
}

impl Capture {
    /// The JSON file.
    pub async fn blob(&self) -> Result<Blob, JsValue> {
        Ok(self.file().await?.unchecked_into())
    }
}

/// Captures the next `frames` frames that draw.
pub async fn capture(target: Option<&JsValue>, frames: u32) -> Result<Capture, JsValue> {
    let options = Object::new();
    Reflect::set(&options, &"frames".into(), &frames.into())?;
    Ok(api().capture(target.cloned().into(), options).await?.unchecked_into())
}

/// Records every call from now until [`stop`].
pub fn start(target: Option<&JsValue>) -> Result<(), JsValue> {
    api().start(target.cloned().into())
}

/// Ends the recording at once, not when the future is polled.
pub fn stop() -> impl Future<Output = Result<Capture, JsValue>> {
    let stopped = wasm_bindgen_futures::JsFuture::from(api().stop());
    async { Ok(stopped.await?.unchecked_into()) }
}

/// Names a WebGL object.
pub fn label(object: &JsValue, name: &str) {
    api().label(object, name);
}

/// Groups the calls that `draw` makes.
pub fn group<T>(name: &str, draw: impl FnOnce() -> T) -> T {
    api().push_group(name);
    let result = draw();
    api().pop_group();
    result
}

/// Adds a small capture control to the page.
pub fn show_button() -> Result<(), JsValue> {
    api().show_button()
}
