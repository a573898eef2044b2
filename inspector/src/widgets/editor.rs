//! CodeMirror, from `web/editor.js`.

use leptos::{html::Div, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    type Editor;

    #[wasm_bindgen(constructor)]
    fn new(parent: &Element, text: &str, changed: &Closure<dyn Fn(String)>) -> Editor;
    #[wasm_bindgen(method)]
    fn replace(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    fn mark(this: &Editor, lines: Vec<u32>, messages: Vec<String>);
    #[wasm_bindgen(method)]
    fn reveal(this: &Editor, line: u32);
    #[wasm_bindgen(method)]
    fn destroy(this: &Editor);
}

struct Mounted(Editor, #[expect(dead_code, reason = "the editor calls it")] Closure<dyn Fn(String)>);

impl Drop for Mounted {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

/// `messages` gives each with its line, counted from 1. Setting `revealed` puts the cursor on a line.
pub fn editor(
    text: impl Fn() -> String + Copy + 'static,
    changed: impl Fn(String) + Copy + 'static,
    messages: impl Fn() -> Vec<(u32, String)> + 'static,
    revealed: RwSignal<Option<u32>>,
) -> AnyView {
    let (node, mounted) = (NodeRef::<Div>::new(), RwSignal::new_local(None));
    Effect::new(move || {
        let Some(node) = node.get() else { return };
        let listener = Closure::new(changed);
        mounted.set(Some(Mounted(Editor::new(&node, &untrack(text), &listener), listener)));
    });
    let with = move |act: &dyn Fn(&Editor)| mounted.read().iter().for_each(|mounted| act(&mounted.0));
    Effect::new(move || with(&|editor| editor.replace(&text())));
    Effect::new(move || revealed.get().into_iter().for_each(|line| with(&|editor| editor.reveal(line))));
    Effect::new(move || {
        with(&|editor| {
            let (lines, messages) = messages().into_iter().unzip();
            editor.mark(lines, messages);
        });
    });
    view! { <div class="editor" node_ref=node></div> }.into_any()
}
