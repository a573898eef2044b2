//! Names for objects and passes, which show in a capture. Without the recorder on the page, they do nothing.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type Recorder;

    #[wasm_bindgen(thread_local_v2, js_name = afterimage)]
    static RECORDER: Option<Recorder>;

    #[wasm_bindgen(method)]
    fn label(this: &Recorder, object: &JsValue, name: &str);
    #[wasm_bindgen(method, js_name = pushGroup)]
    fn push_group(this: &Recorder, name: &str);
    #[wasm_bindgen(method, js_name = popGroup)]
    fn pop_group(this: &Recorder);
}

fn if_present(call: impl FnOnce(&Recorder)) {
    RECORDER.with(|recorder| recorder.as_ref().map(call));
}

/// Names the result of a `create…` call, which is `None` only on a lost context.
pub fn named<T: AsRef<JsValue>>(name: &str, created: Option<T>) -> super::Result<T> {
    let object = created.ok_or_else(|| format!("WebGL could not create “{name}”. Reload the page."))?;
    if_present(|recorder| recorder.label(object.as_ref(), name));
    Ok(object)
}

/// Groups the calls that `pass` makes.
pub fn group<T>(name: &str, pass: impl FnOnce() -> T) -> T {
    if_present(|recorder| recorder.push_group(name));
    let result = pass();
    if_present(Recorder::pop_group);
    result
}
