//! The inspector. It holds no WebGL logic: every view shows the answer to a question that it asks the engine.

mod browser;
mod engine;
mod model;
mod pages;
mod panes;
mod shell;
mod views;
mod widgets;

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    leptos::mount::mount_to_body(shell::app);
}
