//! The selected draw on one screen, in the order of the pipeline.

use afterimage_analysis::{
    protocol::{Question, Shot, Thumbnail},
    reports::Report,
    state::Surface,
};
use leptos::prelude::*;

use crate::{
    engine::{Answer, use_answer},
    model::Bench,
    widgets::{Thumbnails, answered, bitmap, link, report_with_thumbnails},
};

type Pictured = Vec<(Surface, u32)>;

fn pictured(report: &Report) -> Pictured {
    report.0.iter().flat_map(|section| &section.entries).filter_map(|entry| entry.thumbnail).collect()
}

pub fn view(bench: Bench) -> AnyView {
    let pipeline = bench.answer::<Report>(|at| Some(Question::Pipeline { at }));
    // The selection moves before its report arrives, and a shot needs both.
    let shots = Memo::new(move |_| {
        let (report, at) = (pipeline.get()?, untrack(|| bench.at())?);
        Some(pictured(&report).into_iter().map(|(surface, aspect)| Shot { at, surface, aspect }).collect::<Vec<_>>())
    });
    let thumbnails = use_answer(bench.document, move || Some(Question::Thumbnails { shots: shots.get()? }));
    let content = answered(pipeline, move |report| {
        let order = pictured(&report);
        report_with_thumbnails(&report, &|surface, aspect| {
            let index = order.iter().position(|&shown| shown == (surface, aspect)).unwrap_or_default();
            thumbnail(thumbnails, index, surface)
        })
    });
    let toolbar = view! {
        {super::command::headline(bench, move || Some(pipeline.get()?.to_string()))}
        <span class="legend">"changed since the previous draw"</span>
    };
    super::with_toolbar(toolbar, content)
}

fn thumbnail(thumbnails: Answer<Vec<Thumbnail>>, index: usize, surface: Surface) -> AnyView {
    let name = surface.object.map_or("the canvas".into(), |object| object.to_string());
    let canvas = bitmap(format!("Contents of {name}"), move |canvas| {
        Thumbnails(thumbnails.get().filter(|_| !thumbnails.is_pending())?).draw(index, canvas)
    });
    match surface.object {
        Some(object) => link("thumbnail", name, canvas, move |route| super::opening(route, object)),
        None => view! { <span class="thumbnail">{canvas}</span> }.into_any(),
    }
}
