//! Everything that a key or the command palette can do.

use std::sync::Arc;

use afterimage_format::ObjectId;
use leptos::{ev::KeyboardEvent, prelude::*};
use web_sys::Element;

use super::FILE_PICKER;
use crate::{
    browser::{click, focus},
    model::{App, Bench, Dialog, Status, Step},
    panes::{DRAWS_ONLY, FINDINGS_TOGGLE},
    views::{self, VIEWS},
};

#[derive(Clone)]
pub struct Action {
    pub title: String,
    /// As `KeyboardEvent.key` gives it, after `Ctrl+` where that or the command key is held. Empty if it has none.
    pub key: String,
    pub run: Arc<dyn Fn() + Send + Sync>,
}

fn action(title: impl Into<String>, key: impl ToString, run: impl Fn() + Send + Sync + 'static) -> Action {
    Action { title: title.into(), key: key.to_string(), run: Arc::new(run) }
}

fn bench(app: App) -> Option<Bench> {
    app.active.get().filter(|document| document.status.get() == Status::Ready).map(|document| Bench { app, document })
}

/// The actions that have keys, and a few like them. Those that need a capture do nothing without one.
pub fn fixed(app: App) -> Vec<Action> {
    let on_bench =
        |title: &str, key: &str, run: fn(Bench)| action(title, key, move || bench(app).into_iter().for_each(run));
    let mut actions = vec![
        on_bench("Next draw", "]", |bench| bench.step(Step::Draw, true)),
        on_bench("Previous draw", "[", |bench| bench.step(Step::Draw, false)),
        on_bench("Next pass", "}", |bench| bench.step(Step::Pass, true)),
        on_bench("Previous pass", "{", |bench| bench.step(Step::Pass, false)),
        on_bench("Next command", "j", |bench| bench.step(Step::Command, true)),
        on_bench("Previous command", "k", |bench| bench.step(Step::Command, false)),
        on_bench("Next failing call", "e", |bench| bench.step(Step::Rejected, true)),
        on_bench("Previous failing call", "E", |bench| bench.step(Step::Rejected, false)),
        on_bench("Switch the command off or on", "x", |bench| bench.at().into_iter().for_each(|at| bench.toggle(at))),
        on_bench("Undo all edits", "u", |bench| bench.document.undo_all()),
        on_bench("Search the commands", "/", |_| focus("command-search")),
        on_bench("Search in the view", "f", |_| focus("view-search")),
        on_bench("Go to the command tree", "t", |_| focus("commands")),
        on_bench("Show draws only, or all", "d", |_| click(DRAWS_ONLY)),
        on_bench("Show or hide the findings", "w", |_| click(FINDINGS_TOGGLE)),
        on_bench("Save the picture as PNG", "p", Bench::save_picture),
        on_bench("Export as JSON", "Ctrl+s", |bench| bench.app.export()),
        on_bench("Close the capture", "", |bench| bench.app.close(bench.document)),
        action("Import a file", "Ctrl+o", || click(FILE_PICKER)),
        action("Capture the demo", "c", move || app.capture_demo()),
        action("Run or pause the demo", "r", move || app.toggle_demo()),
        action("Step the demo", ".", move || app.step_demo()),
        action("Show this browser's WebGL support", "", move || app.show_support()),
        action("Switch the theme", "", move || app.is_dark.update(|dark| *dark = !*dark)),
        action("Command palette", "Ctrl+k", move || app.dialog.set(Some(Dialog::Palette))),
        action("Keyboard shortcuts", "?", move || app.dialog.set(Some(Dialog::Shortcuts))),
    ];
    actions.extend((1..).zip(VIEWS).map(|(number, view)| {
        let show = move || bench(app).into_iter().for_each(|_| app.router.go(|route| Bench::showing(route, view.id)));
        action(
            format!("View: {}", view.title),
            if number <= 10 { (number % 10).to_string() } else { String::new() },
            show,
        )
    }));
    actions
}

/// The actions whose titles hold every word of `query`. A number is a command to go to, and an id an object.
pub fn matching(app: App, query: &str) -> Vec<Action> {
    let mut actions = fixed(app);
    let demos = app.demos.catalog.get_value().into_iter();
    actions.extend(demos.map(|it| action(format!("Demo: {}", it.title), "", move || app.choose_demo(it.id.clone()))));
    let recent = app.recent.get().into_iter();
    actions.extend(recent.map(|it| action(format!("Recent: {}", it.name), "", move || app.show_capture(&it.id))));
    if let Some(bench) = bench(app) {
        actions.extend(places(bench, query.trim()));
    }
    let query = query.to_lowercase();
    actions.retain(|action| query.split_whitespace().all(|word| action.title.to_lowercase().contains(word)));
    actions
}

fn places(bench: Bench, query: &str) -> Vec<Action> {
    let outline = bench.outline();
    let command = query.trim_start_matches('#').parse().ok().filter(|&command: &usize| command < outline.marks.len());
    let command = command.map(|command| action(format!("Go to command #{command}"), "", move || bench.select(command)));
    let passes = outline.passes.iter().enumerate().map(|(index, pass)| {
        let last = pass.last_write;
        action(outline.pass_title(index), "", move || bench.select(last))
    });
    let unlabelled = query.parse::<ObjectId>().ok().filter(|object| !outline.labels.contains_key(object));
    let objects = unlabelled.into_iter().chain(outline.labels.keys().copied()).map(|object| {
        let label = outline.labels.get(&object).map_or("", String::as_str);
        action(format!("Open {object} {label}"), "", move || bench.app.router.go(|route| views::opening(route, object)))
    });
    command.into_iter().chain(objects).chain(passes).collect()
}

pub fn on_key(app: App, event: &KeyboardEvent) {
    const TYPED_IN: &str = "textarea, [contenteditable], select, dialog, input:not([type=checkbox], [type=range])";
    // AltGr, which many layouts need for brackets, can arrive as Ctrl and Alt together.
    let is_chord = event.meta_key() || event.ctrl_key() && !event.alt_key();
    let is_typing = || {
        event.target().is_some_and(|it| {
            wasm_bindgen::JsCast::dyn_ref::<Element>(&it)
                .is_some_and(|it| it.closest(TYPED_IN).is_ok_and(|it| it.is_some()))
        })
    };
    if event.default_prevented() || !is_chord && is_typing() {
        return;
    }
    let key = if is_chord { format!("Ctrl+{}", event.key()) } else { event.key() };
    if let Some(action) = fixed(app).into_iter().find(|action| !key.is_empty() && action.key == key) {
        event.prevent_default();
        (action.run)();
    }
}
