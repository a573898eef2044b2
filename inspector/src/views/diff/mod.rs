//! This capture beside another: their pictures, their draws in pairs, and why the first result differs.

mod causes;
mod pictures;

use std::sync::Arc;

use afterimage_analysis::{
    diff::{Both, Diff, Pairing},
    outline::Marks,
    picture::Leeway,
    protocol::Question,
};
use leptos::prelude::*;

use crate::{
    browser::click,
    engine::Task,
    model::{Bench, Document},
    shell::FILE_PICKER,
    widgets::{Table, copy_button, failure, loading, parts, switch},
};

const PARTS: &[(&str, &str)] = &[
    ("Beside", "Show the two pictures side by side"),
    ("Swipe", "Show one picture over the other, with an edge to drag"),
    ("Difference", "Show the pixels that differ"),
];

pub fn view(bench: Bench) -> AnyView {
    let (app, asked) = (bench.app, bench.app.router.param::<String>("with"));
    let others =
        Memo::new(move |_| app.documents.get().into_iter().filter(|&it| it != bench.document).collect::<Vec<_>>());
    let other = Memo::new(move |_| {
        let others = others.read();
        others.iter().find(|it| Some(it.id()) == asked.get()).or(others.first()).copied()
    });
    let content = move || match other.get() {
        Some(other) => untrack(|| comparison(bench, other, others)),
        None => view! {
            <div class="placeholder">
                "Open a second capture, or capture another frame, to compare it with this one."
                <button type="button" on:click=|_| click(FILE_PICKER)>"Open a capture…"</button>
            </div>
        }
        .into_any(),
    };
    content.into_any()
}

/// `other` is A, and the bench's capture is B.
fn comparison(bench: Bench, other: Document, others: Memo<Vec<Document>>) -> AnyView {
    let (router, outcome) = (bench.app.router, RwSignal::new(None::<Result<Arc<Diff>, String>>));
    let (engine, file) = (bench.document.engine(), other.engine().file());
    StoredValue::new_local(Task::spawn(async move {
        let reply = engine.ask_about(&Question::Diff { leeway: Leeway::default() }, file.as_ref()).await;
        outcome.set(Some(reply.map(|reply| Arc::new(reply.value))));
    }));
    let diff = move || outcome.get()?.ok();
    let pairings = Memo::new(move |_| {
        let draws = Both { a: other, b: bench.document }.each(|document| {
            let outline = document.outline.get();
            (0..outline.marks.len()).filter(|&command| outline.has(command, Marks::DRAW)).collect::<Vec<_>>()
        });
        diff().map(|diff| diff.draws.pairings(draws.each(Vec::as_slice))).unwrap_or_default()
    });
    let row = move || pairings.read().iter().rposition(|it| it.commands.b.is_some() && it.commands.b <= bench.at());
    let follows = RwSignal::new(false);
    let moment = Memo::new(move |_| row().filter(|_| follows.get()).map(|row| Pairing::moment(&pairings.read(), row)));
    let select = move |command: usize| {
        follows.set(true);
        router.adjust(|route| Bench::selecting(route, command));
    };

    let table = Table::new(move || Some(Pairing::sheet(pairings.get())));
    let select_row = move |row: usize| Pairing::moment(&pairings.read(), row).b.into_iter().for_each(select);
    let report = move || match outcome.get() {
        None => loading("Replaying both captures…"),
        Some(Err(cause)) => failure("They cannot be compared", &cause),
        Some(Ok(diff)) => untrack(|| {
            view! {
                <div class="diff-report">
                    <div class="scroll" tabindex="0">{causes::view(&diff, select)}</div>
                    <div class="column">{table.view("Draws in pairs", row, select_row)}</div>
                </div>
            }
            .into_any()
        }),
    };
    let option = move |it: Document| view! { <option value=it.id() prop:selected=it == other>{it.name()}</option> };
    let choose = move |event| router.go(|route| route.with("with", event_target_value(&event)));
    let text = move || diff().map(|diff| [vec![diff.headline()], diff.details()].concat().join("\n"));
    let (part, part_buttons) = parts(bench, PARTS);
    view! {
        <div class="toolbar">
            <select aria-label="Compare with" title="The capture to compare with, as A" on:change=choose>
                {move || others.get().into_iter().map(option).collect_view()}
            </select>
            {part_buttons}
            {switch("At the draw", "Show the targets after the selected draw and its partner, not the final pictures", follows)}
            <span class="grow"></span>
            {copy_button("Copy the comparison as text", text)}
        </div>
        {pictures::view(Both { a: other, b: bench.document }, moment, part)}
        {report}
    }
    .into_any()
}
