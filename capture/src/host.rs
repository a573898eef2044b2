//! What the recorder needs from JavaScript; see `js/40-host.js`.

use js_sys::{Array, WeakRef};
use wasm_bindgen::prelude::*;

use crate::live::Key;

#[wasm_bindgen]
extern "C" {
    /// A converted argument of the call in progress.
    #[wasm_bindgen(js_namespace = host)]
    pub fn argument(index: usize) -> JsValue;

    #[wasm_bindgen(js_namespace = host, js_name = keyOf)]
    fn key_word(object: &JsValue) -> f64;

    #[wasm_bindgen(js_namespace = host, js_name = newKey)]
    fn new_key_word() -> f64;

    #[wasm_bindgen(js_namespace = host, js_name = stamp)]
    fn stamp_word(object: &JsValue, key: f64, fresh: bool);

    /// Stops calls with this object from being watched while idle.
    #[wasm_bindgen(js_namespace = host)]
    pub fn settle(object: &JsValue);

    /// Arranges for `forget` to be called when the object is collected.
    #[wasm_bindgen(js_namespace = host, js_name = holdWeakly)]
    pub fn hold_weakly(object: &JsValue) -> WeakRef;

    /// Hooks an extension's functions, and returns an object with the unhooked ones.
    #[wasm_bindgen(js_namespace = host, js_name = hookExtension)]
    pub fn hook_extension(name: &str, extension: &JsValue) -> JsValue;

    #[wasm_bindgen(js_namespace = host, js_name = watchBlending)]
    pub fn watch_blending();

    /// Until the recorder is next entered, routine calls of this context may bypass it.
    #[wasm_bindgen(js_namespace = host, js_name = allowRepeats)]
    pub fn allow_repeats(draws_too: bool);

    /// Gives the capture's word for an argument of the call in progress.
    #[wasm_bindgen(js_namespace = host, js_name = setWord)]
    pub fn set_word(argument: usize, word: f64);

    #[wasm_bindgen(js_namespace = host, js_name = forgetWords)]
    pub fn forget_words();

    /// Asks for a `checkpoint` once the page stops calling, and for an `end_frame` after that.
    #[wasm_bindgen(js_namespace = host, js_name = awaitQuiet)]
    pub fn await_quiet();

    /// A stack's text, from the page's call outwards.
    #[wasm_bindgen(js_namespace = host, js_name = stackText)]
    pub fn stack_text(stack: &JsValue) -> JsValue;

    #[wasm_bindgen(js_namespace = host, js_name = labelOf)]
    pub fn label_of(object: &JsValue) -> Option<String>;

    /// The name of a platform object's class, whichever realm it is from.
    #[wasm_bindgen(js_namespace = host, js_name = classOf)]
    pub fn class_of(object: &JsValue) -> String;

    /// The width and height with which an image, a canvas or a video is uploaded.
    #[wasm_bindgen(js_namespace = host, js_name = sourceSize)]
    pub fn source_size(source: &JsValue) -> Array;

    /// A browser-made result, such as a `WebGLActiveInfo`, as pairs of names and values.
    #[wasm_bindgen(js_namespace = host)]
    pub fn fields(object: &JsValue) -> Array;

    /// The GPU's name, from a context of our own; undefined if making one could evict one of the page's.
    #[wasm_bindgen(js_namespace = host)]
    pub fn renderer() -> Option<String>;
}

pub fn key_of(object: &JsValue) -> Key {
    key_word(object) as Key
}

pub fn new_key() -> Key {
    new_key_word() as Key
}

/// While an object is fresh, calls that may be its first use are watched.
pub fn stamp(object: &JsValue, key: Key, fresh: bool) {
    stamp_word(object, key as f64, fresh);
}
