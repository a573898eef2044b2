//! The selected call in full: its arguments, which can be edited, its result and its stack.

use afterimage_analysis::{
    edit::{Change, Edit},
    protocol::Question,
    reports::CommandReport,
    text::Line,
};
use leptos::{ev::SubmitEvent, prelude::*};

use crate::{
    model::Bench,
    widgets::{answered, copy_button, line, report},
};

/// The selected call on one line, with a button that copies it and `details`.
pub fn headline(bench: Bench, details: impl Fn() -> Option<String> + 'static) -> AnyView {
    let lines = bench.answer::<Vec<(usize, Line)>>(|at| Some(Question::Lines { commands: vec![at] }));
    let call = move || lines.get()?.first().cloned();
    let shown = move || call().map(|(at, call)| view! { <span class="dim">"#" {at} " "</span> {line(&call)} });
    let text = move || call().zip(details()).map(|((at, call), details)| format!("#{at} {call}\n{details}"));
    view! { <span class="grow headline">{shown}</span> {copy_button("Copy this view as text", text)} }.into_any()
}

pub fn view(bench: Bench) -> AnyView {
    let command = bench.answer::<CommandReport>(|at| Some(Question::Command { at }));
    let content = answered(command, move |command| {
        let has_stack = command.report.0.iter().any(|section| section.title == "Call stack");
        let hint = match has_stack {
            true => "Drop a script's .map file here to see its places in the original source.",
            false => "The capture holds no call stack for this command.",
        };
        view! {
            <div class="one-column">{report(&command.report)}</div>
            <p class="hint">{hint}</p>
            {editor(bench, command.arguments.clone())}
        }
        .into_any()
    });
    super::with_toolbar(headline(bench, move || Some(command.get()?.report.to_string())), content)
}

fn editor(bench: Bench, arguments: String) -> AnyView {
    let arguments = RwSignal::new(arguments);
    let apply = move |event: SubmitEvent| {
        event.prevent_default();
        if let Some(command) = bench.at() {
            let change = Change::Arguments(arguments.get());
            bench.app.attempt("make this edit", bench.document.edit(Edit { command, change }));
        }
    };
    let is_off = move || bench.at().is_some_and(|at| bench.document.is_off(at));
    view! {
        <form class="call-editor" on:submit=apply>
            <h2>"Try a change"</h2>
            <textarea aria-label="Arguments, as JSON" rows="3" spellcheck="false" bind:value=arguments></textarea>
            <button type="submit">"Replay with these arguments"</button>
            <button type="button" on:click=move |_| bench.at().into_iter().for_each(|at| bench.toggle(at))>
                {move || if is_off() { "Switch on" } else { "Switch off" }}
            </button>
        </form>
    }
    .into_any()
}
