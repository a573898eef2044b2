//! The handle between two panes.

use leptos::{
    ev::{KeyboardEvent, PointerEvent},
    prelude::*,
};
use web_sys::Element;

const LEAST: f64 = 12.0;
const MOST: f64 = 60.0;
const KEY_STEP: f64 = 2.0;

/// `share` is a pane's width, as a percentage of the window's. The pane lies left of the handle unless `on_right`.
pub fn splitter(label: &'static str, share: RwSignal<f64>, on_right: bool) -> AnyView {
    let set = move |percent: f64| share.set(percent.clamp(LEAST, MOST));
    let grab = |event: PointerEvent| drop(event_target::<Element>(&event).set_pointer_capture(event.pointer_id()));
    let drag = move |event: PointerEvent| {
        let handle = event_target::<Element>(&event);
        if let Some(panes) = handle.parent_element().filter(|_| handle.has_pointer_capture(event.pointer_id())) {
            let percent = f64::from(event.client_x()) / f64::from(panes.client_width()) * 100.0;
            set(if on_right { 100.0 - percent } else { percent });
        }
    };
    let nudge = move |event: KeyboardEvent| match (event.key().as_str(), on_right) {
        ("ArrowRight", false) | ("ArrowLeft", true) => set(share.get() + KEY_STEP),
        ("ArrowLeft", false) | ("ArrowRight", true) => set(share.get() - KEY_STEP),
        _ => {}
    };
    view! {
        <div
            class="splitter"
            role="separator"
            tabindex="0"
            aria-label=label
            aria-orientation="vertical"
            aria-valuemin=LEAST
            aria-valuemax=MOST
            aria-valuenow=move || share.get().round()
            on:pointerdown=grab
            on:pointermove=drag
            on:keydown=nudge
        ></div>
    }
    .into_any()
}
