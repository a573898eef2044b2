//! What is wrong with the capture. It stays under the views, so that its links can open them.

mod row;

use afterimage_analysis::findings::{Grade, Severity};
use leptos::prelude::*;

use crate::{
    browser::remembered,
    model::{Bench, Checker},
    widgets::{Icon, copy_button, icon, icon_button},
};

/// The id of the element whose click shows or hides the list.
pub const FINDINGS_TOGGLE: &str = "findings-toggle";

pub fn pane(bench: Bench) -> AnyView {
    let checker = Checker::new(bench.document, bench.app.grades);
    let is_open = remembered("findings", true);
    let findings = Memo::new(move |_| checker.findings.get().map(|it| it.value.clone()));
    let gravest = move || {
        let gravest = Severity::ALL
            .into_iter()
            .find(|&severity| findings.read().as_ref().is_some_and(|it| it.count(severity) > 0));
        gravest.map_or("none", Severity::name)
    };
    let tally = move || match (findings.read().as_ref(), checker.is_done()) {
        (Some(found), true) if found.findings.is_empty() && found.silenced == 0 => "Nothing found".into(),
        (Some(found), true) => found.tally(),
        (Some(found), false) => format!("{} so far; probing the draws…", found.tally()),
        (None, _) if checker.failure().is_some() => "Not checked".into(),
        (None, _) => "Checking…".to_owned(),
    };
    let rows = move || findings.get().into_iter().flat_map(|it| it.findings).enumerate().collect::<Vec<_>>();
    let notes = move || {
        let notes = checker.failure().into_iter().chain(findings.get().into_iter().flat_map(|it| it.notes));
        notes.map(|note| view! { <li class="dim">{note}</li> }).collect_view()
    };
    let text = move || Some(findings.read().as_ref()?.lines().join("\n"));
    view! {
        <section id="findings" class="findings" aria-label="Findings" data-gravest=gravest data-done=move || checker.is_done().to_string()>
            <div class="toolbar footer">
                <button
                    id=FINDINGS_TOGGLE
                    class="disclosure"
                    type="button"
                    aria-expanded=move || is_open.get().to_string()
                    on:click=move |_| is_open.set(!is_open.get())
                >
                    {icon(Icon::Chevron)} "Findings"
                </button>
                <span class="grow summary" role="status">{tally}</span>
                {copy_button("Copy the findings as text", text)}
            </div>
            <ul hidden=move || !is_open.get()>
                <For
                    each=rows
                    key=|(_, it)| (it.rule, it.severity, it.count, it.command, it.message.clone())
                    children=move |(place, finding)| row::view(checker, finding, place == 0)
                />
                {notes}
                {move || grades(checker)}
            </ul>
        </section>
    }
    .into_any()
}

fn grades(checker: Checker) -> Option<AnyView> {
    let chip = move |grade: Grade| {
        let text = grade.to_string();
        let undo = icon_button(Icon::Close, format!("Undo {text}"), move || checker.ungrade(&grade));
        view! { <span class="grade"><code>{text}</code>{undo}</span> }
    };
    let grades = Some(checker.grades.get().0).filter(|grades| !grades.is_empty())?;
    Some(view! { <li class="grades"><span class="dim">"Your grades"</span>{grades.into_iter().map(chip).collect_view()}</li> }.into_any())
}
