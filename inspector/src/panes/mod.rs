//! The workbench: commands on the left, a view in the middle, and the picture on the right.

mod commands;
mod filmstrip;
mod findings;
mod overlay;
mod picture;
mod verdict;

use leptos::{ev::KeyboardEvent, prelude::*};

pub use commands::DRAWS_ONLY;
pub use findings::FINDINGS_TOGGLE;

use crate::{
    browser::{focus, remembered},
    model::Bench,
    views::{self, VIEWS},
    widgets::splitter,
};

pub fn workbench(bench: Bench) -> AnyView {
    provide_context(bench);
    let [left, right] = [remembered("left", 25.0), remembered("right", 25.0)];
    let width = |share: RwSignal<f64>| move || format!("{}%", share.get());
    view! {
        <div class="workbench">
            <section class="pane" aria-label="Commands" style:flex-basis=width(left)>{commands::pane(bench)}</section>
            {splitter("Width of the commands", left, false)}
            <section class="pane middle" aria-label="Views">{tabbed_views(bench)} {findings::pane(bench)}</section>
            {splitter("Width of the picture", right, true)}
            <section class="pane" aria-label="Picture" style:flex-basis=width(right)>
                {picture::pane(bench)} {verdict::pane(bench)} {filmstrip::pane(bench)}
            </section>
        </div>
    }
    .into_any()
}

fn tabbed_views(bench: Bench) -> AnyView {
    let router = bench.app.router;
    let shown = Memo::new(move |_| views::index_in(&router.route.read()));
    let show = move |index: usize| router.go(|route| Bench::showing(route, VIEWS[index].id));
    let tab_id = |index: usize| format!("tab-{}", VIEWS[index].id);
    let on_key = move |event: KeyboardEvent| {
        let next = match event.key().as_str() {
            "ArrowRight" => (shown.get() + 1) % VIEWS.len(),
            "ArrowLeft" => (shown.get() + VIEWS.len() - 1) % VIEWS.len(),
            _ => return,
        };
        show(next);
        focus(&tab_id(next));
    };
    let tab = move |index: usize| {
        view! {
            <button
                id=tab_id(index)
                type="button"
                role="tab"
                aria-controls="view"
                aria-selected=move || (shown.get() == index).to_string()
                tabindex=move || if shown.get() == index { "0" } else { "-1" }
                on:click=move |_| show(index)
            >
                {VIEWS[index].title}
            </button>
        }
    };
    let content = move || {
        let render = VIEWS[shown.get()].render;
        untrack(|| render(bench))
    };
    view! {
        <div class="tabs" role="tablist" aria-label="View" on:keydown=on_key>{(0..VIEWS.len()).map(tab).collect_view()}</div>
        <div id="view" class="view" role="tabpanel" aria-labelledby=move || tab_id(shown.get())>{content}</div>
    }
    .into_any()
}
