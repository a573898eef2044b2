//! Whether the replay can be trusted: its verdict, the capture's notes, this browser's shortfalls, and the user's edits.

use afterimage_analysis::{debugger::revision::ShaderEdit, edit::Edit, reports, text::Line};
use leptos::prelude::*;

use crate::{
    model::Bench,
    widgets::{Icon, command_link, icon_button, line},
};

pub fn pane(bench: Bench) -> AnyView {
    let document = bench.document;
    let headline = Memo::new(move |_| match &*document.verdict.read() {
        _ if document.is_edited() => ("edited", "Edited: this is not what the page drew"),
        None => ("pending", "Checking the replay against the page…"),
        Some(Ok(verdict)) if verdict.is_exact() => ("exact", "The replay matches the page exactly"),
        Some(Ok(verdict)) if verdict.found_difference() => ("differs", "The replay differs from the page"),
        Some(_) => ("unchecked", "The replay could not be checked"),
    });
    let remarks = move || {
        let mut remarks = Vec::new();
        let mut fail = |cause: &String| remarks.push(Line::new().warning(cause));
        let [verdict, opened] =
            [document.verdict.get().and_then(Result::err), document.opened.get().and_then(Result::err)];
        verdict.or(opened).or(document.rejections.get().and_then(Result::err)).inspect(|cause| fail(cause));
        remarks.extend(document.verdict.get().and_then(Result::ok).iter().flat_map(reports::differences));
        remarks.extend(document.opened.get().and_then(Result::ok).iter().flat_map(reports::caveats));
        remarks.iter().map(|remark| view! { <li class="sentence">{line(remark)}</li> }).collect_view()
    };
    let edit = move |edit: Edit| {
        let (command, text) = (edit.command, edit.change.to_string());
        let undo = icon_button(Icon::Close, "Undo this edit", move || document.undo(|other| *other == edit));
        view! { <li class="edit">{command_link(command)} <span class="grow" title=text.clone()>{text.clone()}</span> {undo}</li> }
    };
    let shader_edit = move |edit: ShaderEdit| {
        let text = line(&Line::new().object(Some(edit.shader)).plain(" has another source"));
        let undo = icon_button(Icon::Close, "Undo this edit", move || document.draft(edit.undone()));
        view! { <li class="edit"><span class="grow">{text}</span> {undo}</li> }
    };
    let shader_edits = move || document.shaders.applied.get().edits.into_iter().map(shader_edit).collect_view();
    view! {
        <div id="verdict" class="verdict" data-verdict=move || headline.get().0>
            <p role="status">{move || headline.get().1}</p>
            <ul>{move || document.edits.get().into_iter().map(edit).collect_view()} {shader_edits} {remarks}</ul>
        </div>
    }
    .into_any()
}
