//! Controls for the demo, for files and for the inspector itself.

use leptos::prelude::*;
use web_sys::HtmlInputElement;

use crate::{
    browser::click,
    model::{App, Dialog, Status},
    widgets::{Icon, checkbox, icon, icon_button},
};

/// The id of the hidden file input.
pub const FILE_PICKER: &str = "file-picker";
const MOST_FRAMES: u32 = 120;

pub fn view(app: App) -> AnyView {
    view! {
        <header class="top-bar">
            <h1>{icon(Icon::Logo)} "Afterimage"</h1>
            {demo_controls(app)}
            {file_controls(app)}
            <span class="grow"></span>
            {icon_button(Icon::Search, "Command palette (Ctrl+K)", move || app.dialog.set(Some(Dialog::Palette)))}
            {icon_button(Icon::Keyboard, "Keyboard shortcuts (?)", move || app.dialog.set(Some(Dialog::Shortcuts)))}
            {icon_button(Icon::Theme, "Switch the theme", move || app.is_dark.update(|dark| *dark = !*dark))}
        </header>
    }
    .into_any()
}

fn demo_controls(app: App) -> AnyView {
    let demos = app.demos;
    let options = demos.catalog.get_value().into_iter().map(|demo| {
        let (id, title) = (demo.id.clone(), demo.title.clone());
        view! { <option value=id prop:selected=move || demos.current().as_ref() == Some(&demo)>{title}</option> }
    });
    let run_label = move || if demos.is_paused.get() { "Run" } else { "Pause" };
    let set_frames = move |event| {
        demos.frames_wanted.set(event_target_value(&event).parse().unwrap_or(1).clamp(1, MOST_FRAMES));
    };
    view! {
        <div class="group">
            <label for="demo">"Demo"</label>
            <select id="demo" on:change=move |event| app.choose_demo(event_target_value(&event))>
                {options.collect_view()}
            </select>
            <button class="quiet" type="button" title=run_label aria-label=run_label on:click=move |_| app.toggle_demo()>
                {move || icon(if demos.is_paused.get() { Icon::Play } else { Icon::Pause })}
            </button>
            {icon_button(Icon::Step, "Step", move || app.step_demo())}
            <button class="primary" type="button" disabled=demos.is_capturing on:click=move |_| app.capture_demo()>
                {icon(Icon::Record)} "Capture frame"
            </button>
            <label for="frames">"Frames"</label>
            <input id="frames" type="number" min="1" max=MOST_FRAMES prop:value=demos.frames_wanted on:change=set_frames />
        </div>
    }
    .into_any()
}

fn file_controls(app: App) -> AnyView {
    let open = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        app.open_files(input.files());
        // Otherwise, choosing the same file again would do nothing.
        input.set_value("");
    };
    let cannot_export = move || app.active.get().is_none_or(|document| document.status.get() != Status::Ready);
    view! {
        <div class="group">
            <input id=FILE_PICKER type="file" accept=".json,.gz,.map" multiple hidden on:change=open />
            <button type="button" on:click=|_| click(FILE_PICKER)>{icon(Icon::Open)} "Import…"</button>
            <button type="button" disabled=cannot_export on:click=move |_| app.export()>
                {icon(Icon::Download)} "Export JSON"
            </button>
            {checkbox("with each draw's state", app.export_states)}
        </div>
    }
    .into_any()
}
