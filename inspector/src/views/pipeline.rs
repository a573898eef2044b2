//! The selected draw on one screen, in the order of the pipeline.

use afterimage_analysis::{
    protocol::{Question, Shot},
    reports::Report,
    state::Surface,
};
use leptos::prelude::*;

use crate::{
    engine::use_answer,
    model::Bench,
    widgets::{Thumbnails, answered, bitmap, link, report_with_thumbnails},
};

/// The latest thumbnails with their shots. They stay until the next arrive, so that stepping does not flicker.
type Latest = RwSignal<Option<(Vec<Shot>, Thumbnails)>>;

fn shots(report: &Report, at: usize) -> Vec<Shot> {
    let entries = report.0.iter().flat_map(|section| &section.entries);
    let distinct: std::collections::BTreeSet<_> = entries.filter_map(|entry| entry.thumbnail).collect();
    distinct.into_iter().map(|(surface, aspect)| Shot { at, surface, aspect }).collect()
}

pub fn view(bench: Bench) -> AnyView {
    let pipeline = bench.answer::<Report>(|at| Some(Question::Pipeline { at }));
    // The selection moves before its report arrives, and a shot needs both.
    let shots = Memo::new(move |_| Some(shots(&pipeline.get()?.value, untrack(|| bench.at())?)));
    let thumbnails = use_answer(bench.document, move || Some(Question::Thumbnails { shots: shots.get()? }));
    let latest = Latest::default();
    Effect::new(move || latest.set(shots.get_untracked().zip(thumbnails.get().map(Thumbnails))));

    let content = answered(pipeline, move |report| {
        let report = report_with_thumbnails(&report, &|surface, aspect| thumbnail(latest, surface, aspect));
        view! { <div aria-busy=move || thumbnails.is_pending().to_string()>{report}</div> }.into_any()
    });
    let toolbar = view! {
        {super::command::headline(bench, move || Some(pipeline.get()?.to_string()))}
        <span class="legend">"changed since the previous draw"</span>
    };
    super::with_toolbar(toolbar, content)
}

fn thumbnail(latest: Latest, surface: Surface, aspect: u32) -> AnyView {
    let name = surface.object.map_or("the canvas".into(), |object| object.to_string());
    let canvas = bitmap(format!("Contents of {name}"), move |canvas| {
        let latest = latest.read();
        let (shots, thumbnails) = latest.as_ref()?;
        thumbnails.draw(shots.iter().position(|shot| (shot.surface, shot.aspect) == (surface, aspect))?, canvas)
    });
    link("thumbnail", name, canvas, move |route| super::opening_surface(route, surface, aspect))
}
