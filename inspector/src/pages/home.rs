//! The running demo, beside the ways to get a capture of one's own.

use afterimage_analysis::text;
use gloo::{events::EventListener, timers::callback::Interval};
use leptos::prelude::*;

use crate::{
    browser::click,
    model::{App, Demo, Demos, Recent},
    shell::FILE_PICKER,
    widgets::{Icon, icon, icon_button},
};

const TICK_MS: u32 = 250;
const TICKS_A_SECOND: u32 = 1000 / TICK_MS;

/// It stays in the page while a capture shows, so that the demo keeps its state. The demo then rests.
pub fn view(app: App, is_shown: Memo<bool>) -> AnyView {
    let demos = app.demos;
    let is_needed = Memo::new(move |was| was == Some(&true) || is_shown.get() || demos.is_capturing.get());
    let demo = Memo::new(move |_| demos.current());
    // A new element for each demo, since changing an iframe's address adds to the history.
    let frame = move |demo: Demo| {
        let (address, title) = (format!("demos/index.html?demo={}", demo.id), format!("Demo: {}", demo.title));
        // A drag that enters the window over the demo reaches only the iframe.
        let watch_drags = move |_| {
            if let Some(inside) = demos.frame.get_untracked().and_then(|frame| frame.content_window()) {
                EventListener::new(&inside, "dragenter", move |_| app.is_dragging.set(true)).forget();
            }
        };
        view! { <iframe src=address title=title node_ref=demos.frame on:load=watch_drags></iframe> }
    };
    let frames = move || demo.get().filter(|_| is_needed.get());
    let rate = drive(demos, is_shown);
    view! {
        <div class="home" class:resting=move || !is_shown.get() inert=move || !is_shown.get()>
            <div class="stage">
                <For each=frames key=|demo| demo.id.clone() children=frame />
                <div class="toolbar footer">
                    <span class="grow">{move || demo.get().map(|demo| demo.summary)}</span>
                    <span id="frame-rate" class="dim tally">
                        {move || if demos.is_paused.get() { "paused".into() } else { format!("{} fps", rate.get()) }}
                    </span>
                </div>
            </div>
            {guide(app)}
        </div>
    }
    .into_any()
}

/// Keeps the demo paused or running as it should be. Returns its frames a second.
fn drive(demos: Demos, is_shown: Memo<bool>) -> RwSignal<u32> {
    let rate = RwSignal::new(0);
    let obey = move || {
        let should_run = !demos.is_paused.get() && (is_shown.get() || demos.is_capturing.get());
        let controls = demos.controls().filter(|controls| controls.frames() > 0)?;
        if should_run {
            controls.resume()
        } else {
            controls.pause()
        }
        Some(controls.frames())
    };
    Effect::new(move |_| obey());
    let mut samples = std::collections::VecDeque::new();
    StoredValue::new_local(Interval::new(TICK_MS, move || {
        let (time, frames) = (js_sys::Date::now(), untrack(obey).unwrap_or(0));
        samples.push_back((time, frames));
        if let Some((then, before)) = (samples.len() > TICKS_A_SECOND as usize).then(|| samples.pop_front()).flatten() {
            rate.set((f64::from(frames.saturating_sub(before)) * 1000.0 / (time - then)).round() as u32);
        }
    }));
    rate
}

fn guide(app: App) -> AnyView {
    let recent = move || {
        let entries = app.recent.get().into_iter().map(|it| recent(app, it)).collect::<Vec<_>>();
        (!entries.is_empty()).then(|| view! { <h2>"Recent captures"</h2> <ul class="recent">{entries}</ul> })
    };
    view! {
        <aside class="guide" aria-label="Getting a capture">
            <h2>"Look inside a frame"</h2>
            <p>"Press " <strong>"Capture frame"</strong> " to record this demo, then step through every call that drew it."</p>
            <button class="drop-zone" type="button" on:click=|_| click(FILE_PICKER)>
                {icon(Icon::Open)} "Drop a capture anywhere, or choose one"
            </button>
            {recent}
            <h2>"Capture your own page"</h2>
            <p>"From a terminal, with no change to the page:"</p>
            <pre>"afterimage capture URL -o frame.json\nafterimage open frame.json"</pre>
            <p>"Or load " <a href="afterimage.js">"afterimage.js"</a> " before the page's scripts, and run:"</p>
            <pre>"(await afterimage.capture()).download()"</pre>
            <p class="dim">"Captures stay in this browser. Nothing is uploaded."</p>
        </aside>
    }
    .into_any()
}

fn recent(app: App, Recent { id, name, bytes }: Recent) -> AnyView {
    let forgotten = id.clone();
    let forget = icon_button(Icon::Close, format!("Forget {name}"), move || app.forget(forgotten.clone()));
    view! {
        <li>
            <button class="text grow" type="button" on:click=move |_| app.show_capture(&id)>{name}</button>
            <span class="dim tally">{text::bytes(bytes)}</span>
            {forget}
        </li>
    }
    .into_any()
}
