//! What the file is of: its page, context, extensions and limits.

use afterimage_analysis::{protocol::Question, reports::Report};
use leptos::prelude::*;

use crate::{
    engine::use_answer,
    model::Bench,
    widgets::{answered, copy_button, report},
};

pub fn view(bench: Bench) -> AnyView {
    let summary = use_answer::<Report>(bench.document, || Some(Question::Summary));
    let toolbar = view! {
        <span class="grow headline">{bench.document.name()}</span>
        {copy_button("Copy the summary as text", move || Some(summary.get()?.to_string()))}
    };
    super::with_toolbar(toolbar, answered(summary, |summary| report(&summary)))
}
