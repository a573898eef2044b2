//! The draw target after the selected command, and the scrubber.

use afterimage_analysis::{
    outline::Marks,
    protocol::{Encoding, PictureInfo, Question},
};
use leptos::{ev::MouseEvent, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;

use super::overlay::Overlays;
use crate::{
    engine::use_answer,
    model::{Bench, Step},
    views::{self, pixel},
    widgets::{Bitmap, Icon, bitmap, checkbox, failure, icon, icon_button, loading},
};

/// A picture this small shows its pixels as squares.
const MAGNIFIED_PIXELS: u32 = 256;

pub fn pane(bench: Bench) -> AnyView {
    let (is_recorded, overlays) = (RwSignal::new(false), Overlays::new(bench));
    // The page's own picture takes no overlay, so choosing one ends the other.
    Effect::new(move || {
        if is_recorded.get() {
            overlays.chosen.set(None);
        }
    });
    Effect::new(move || {
        if overlays.chosen.get().is_some() {
            is_recorded.set(false);
        }
    });
    let overlaid = overlays.answer();
    let picture = use_answer::<PictureInfo>(bench.document, move || {
        Some(match is_recorded.get() {
            true => Question::Recorded { at: bench.at().unwrap_or(0) },
            false => Question::Picture { at: pixel::pictured(bench), skip: Vec::new(), encoding: Encoding::Rgba },
        })
    });
    let size = move || {
        overlaid.get().map(|it| [it.width, it.height]).or_else(|| picture.get().map(|it| [it.width, it.height]))
    };
    let canvas = bitmap("The picture after the selected command", move |canvas| {
        let size = &size().map(|[width, height]| PictureInfo { width, height })?;
        match overlaid.get() {
            Some(overlaid) => Bitmap { size, rgba: &overlaid.bytes }.draw(canvas),
            None => Bitmap { size, rgba: &picture.get()?.bytes }.draw(canvas),
        }
    });
    let instead = move || match (picture.outcome(), overlaid.outcome()) {
        (_, Some(Err(cause))) => Some(failure("There is no overlay", &cause)),
        (None, _) => Some(loading("Replaying…")),
        (Some(outcome), _) => Some(failure("There is no picture", &outcome.err()?)),
    };
    let shown_at = move || match is_recorded.get() {
        true => bench.outline().end_of_frame(bench.at()?),
        false => overlaid.get().map(|it| it.at).or_else(|| pixel::pictured(bench)),
    };
    let caption = move || match shown_at().filter(|_| !is_recorded.get()) {
        Some(at) => format!("After #{at}"),
        None => "End of the frame".into(),
    };
    let click = move |event: MouseEvent| {
        if let Some((pixel, at)) = pixel_under(&event).zip(shown_at()) {
            bench.app.router.go(|route| pixel::picking(route, at, pixel));
        }
    };
    let sight = move || {
        let (pixel, size) = (pixel::marked(bench)?, size()?);
        let [left, top] =
            [0, 1].map(|axis| format!("{}%", (f64::from(pixel[axis]) + 0.5) / f64::from(size[axis]) * 100.0));
        Some(view! { <div class="sight"><span style:left=left style:top=top></span></div> })
    };
    let save = move |_| match overlays.question(Encoding::Png).zip(overlays.chosen.get()) {
        Some((question, overlay)) => {
            bench.app.save(bench.document, format!("{}-{}.png", bench.document.stem(), overlay.name()), question)
        }
        None => bench.save_picture(),
    };
    view! {
        <div class="toolbar">
            <span class="grow headline">
                {caption} <span class="dim">{move || size().map(|[width, height]| format!(" {width}×{height}"))}</span>
            </span>
            {checkbox("Original", is_recorded).attr("title", "Show the picture that the page itself drew in this frame")}
            <button type="button" disabled=is_recorded on:click=save>{icon(Icon::Download)} "Save PNG"</button>
        </div>
        <div
            id="picture"
            class="picture"
            class:magnified=move || size().is_some_and(|[width, height]| width.max(height) <= MAGNIFIED_PIXELS)
            style=move || size().map(|[width, height]| format!("--shape: {width} / {height}"))
            aria-busy=move || (picture.is_pending() || overlaid.is_pending()).to_string()
            on:click=click
        >
            {canvas} {sight} {instead}
        </div>
        {scrubber(bench)}
        {overlays.view(overlaid)}
    }
    .into_any()
}

/// From the top left of the canvas that was clicked.
fn pixel_under(event: &MouseEvent) -> Option<[u32; 2]> {
    let canvas: HtmlCanvasElement = event.target()?.dyn_into().ok()?;
    let bounds = canvas.get_bounding_client_rect();
    let along = |place: i32, start: f64, shown: f64, pixels: u32| {
        (((f64::from(place) + 0.5 - start) / shown * f64::from(pixels)) as u32).min(pixels.saturating_sub(1))
    };
    Some([
        along(event.client_x(), bounds.x(), bounds.width(), canvas.width()),
        along(event.client_y(), bounds.y(), bounds.height(), canvas.height()),
    ])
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
            {icon_button(Icon::Expand, "Open the picture at full size", move || bench.app.router.go(views::opening_target))}
        </div>
    }
    .into_any()
}
