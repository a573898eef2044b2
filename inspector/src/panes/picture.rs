//! The draw target after the selected command, and the scrubber.

use afterimage_analysis::{
    outline::Marks,
    protocol::{Encoding, PictureInfo, Question},
};
use leptos::prelude::*;

use crate::{
    engine::use_answer,
    model::{Bench, Step},
    views,
    widgets::{Bitmap, Icon, bitmap, checkbox, failure, icon, icon_button, loading},
};

/// A picture this small shows its pixels as squares.
const MAGNIFIED_PIXELS: u32 = 256;

pub fn pane(bench: Bench) -> AnyView {
    let is_recorded = RwSignal::new(false);
    let picture = use_answer::<PictureInfo>(bench.document, move || {
        Some(match is_recorded.get() {
            true => Question::Recorded { at: bench.at().unwrap_or(0) },
            false => Question::Picture { at: bench.at(), skip: Vec::new(), encoding: Encoding::Rgba },
        })
    });
    let canvas = bitmap("The picture after the selected command", move |canvas| {
        let picture = picture.get()?;
        Bitmap { size: &picture.value, rgba: &picture.bytes }.draw(canvas)
    });
    let instead = move || match picture.outcome() {
        None => Some(loading("Replaying…")),
        Some(outcome) => Some(failure("There is no picture", &outcome.err()?)),
    };
    let caption = move || match (is_recorded.get(), bench.at()) {
        (false, Some(at)) => format!("After #{at}"),
        _ => "End of the frame".into(),
    };
    let size = move || picture.get().map(|picture| format!(" {}×{}", picture.width, picture.height));
    view! {
        <div class="toolbar">
            <span class="grow headline">{caption} <span class="dim">{size}</span></span>
            {checkbox("Original", is_recorded).attr("title", "Show the picture that the page itself drew in this frame")}
            <button type="button" disabled=is_recorded on:click=move |_| bench.save_picture()>
                {icon(Icon::Download)} "Save PNG"
            </button>
        </div>
        <div
            id="picture"
            class="picture"
            class:magnified=move || picture.get().is_some_and(|it| it.width.max(it.height) <= MAGNIFIED_PIXELS)
            style=move || picture.get().map(|it| format!("--shape: {} / {}", it.width, it.height))
            aria-busy=move || picture.is_pending().to_string()
            on:click=move |_| bench.app.router.go(views::opening_target)
        >
            {canvas} {instead}
        </div>
        {scrubber(bench)}
    }
    .into_any()
}

fn scrubber(bench: Bench) -> AnyView {
    let stops = Memo::new(move |_| {
        let outline = bench.outline();
        (0..outline.marks.len()).filter(|&command| outline.has(command, Marks::WRITES_TARGETS)).collect::<Vec<_>>()
    });
    let last = move || stops.read().len().saturating_sub(1);
    let place = move || stops.read().partition_point(|&stop| Some(stop) <= bench.at()).saturating_sub(1);
    let scrub = move |event| {
        if let Some(command) =
            event_target_value(&event).parse().ok().and_then(|it: usize| stops.read().get(it).copied())
        {
            bench.app.router.adjust(|route| Bench::selecting(route, command));
        }
    };
    view! {
        <div class="toolbar scrubber">
            {icon_button(Icon::Previous, "Previous draw", move || bench.step(Step::Draw, false))}
            <input
                type="range"
                aria-label="Scrub through the draws"
                aria-valuetext=move || bench.at().map(|at| format!("command {at}"))
                min="0"
                max=last
                prop:value=place
                on:input=scrub
            />
            {icon_button(Icon::Next, "Next draw", move || bench.step(Step::Draw, true))}
        </div>
    }
    .into_any()
}
