//! The full state, under WebGL's own names.

use afterimage_analysis::{
    protocol::Question,
    reports::{Entry, Report},
};
use leptos::prelude::*;

use crate::{
    model::Bench,
    widgets::{VirtualList, answered, checkbox, copy_button, empty, entry_row, search_box},
};

pub fn view(bench: Bench) -> AnyView {
    let state = bench.answer::<Report>(|at| Some(Question::FullState { at }));
    let (query, only_changed) = (RwSignal::new(String::new()), RwSignal::new(false));
    let object = Memo::new(move |_| bench.object());
    Effect::new(move |_| object.get().map(|object| query.set(object.to_string())));

    let entries = Memo::new(move |_| {
        let (state, query) = (state.get(), query.get().to_lowercase());
        let matches = |entry: &&Entry| format!("{} {}", entry.name, entry.value).to_lowercase().contains(query.trim());
        let all = state.iter().flat_map(|state| &state.0).flat_map(|section| &section.entries);
        all.filter(|entry| entry.was.is_some() || !only_changed.get()).filter(matches).cloned().collect::<Vec<_>>()
    });
    let list = VirtualList::new(move || entries.read().len());
    let rows = move || entries.get().get(list.range.get()).map(|shown| shown.iter().map(entry_row).collect::<Vec<_>>());
    let no_rows = move || entries.read().is_empty().then(|| answered(state, |_| empty("No state matches.")));
    view! {
        <div class="toolbar">
            {search_box("view-search", "Filter the state", query)}
            {checkbox("Changed since the previous draw", only_changed)}
            {copy_button("Copy the state as text", move || Some(state.get()?.to_string()))}
        </div>
        {no_rows}
        <div class="state-list" aria-busy=move || state.is_pending().to_string()>
            {list.view("region", "Full state", rows.into_any())}
        </div>
    }
    .into_any()
}
