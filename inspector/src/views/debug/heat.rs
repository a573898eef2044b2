//! Values over the whole draw as a picture, in which a click picks the pixel to step through.

use afterimage_analysis::{
    debugger::{
        Debugging, Subject, Watch,
        heat::{self, Channels, Heat},
    },
    protocol::{PictureInfo, Question},
    text,
};
use leptos::{ev::MouseEvent, prelude::*};
use web_sys::Element;

use super::Run;
use crate::{
    engine::use_answer,
    widgets::{Bitmap, bitmap, once_answered, select},
};

type Choices = Vec<(&'static str, Channels)>;

pub fn cost(run: Run) -> AnyView {
    view(run, || None, |_| vec![("Statements", 0..1), ("Texture reads", 1..2)])
}

pub fn watched(run: Run, watch: RwSignal<Option<Watch>>) -> AnyView {
    view(
        run,
        move || watch.get(),
        |components| {
            let single = ["x", "y", "z", "w"].into_iter().zip((0..components).map(|it| it..it + 1));
            (components > 1).then(|| ("As colour", 0..components.min(3))).into_iter().chain(single).collect()
        },
    )
}

fn view(run: Run, watch: impl Fn() -> Option<Watch> + Send + Sync + 'static, choices: fn(usize) -> Choices) -> AnyView {
    let answer = use_answer::<Heat>(run.bench.document, move || {
        Some(Question::Debug(Debugging::Heat { at: run.draw.get()?, watch: watch() }))
    });
    let (asked, hovered) = (RwSignal::new(String::new()), RwSignal::new(None));
    let choices = move || choices(answer.get().map_or(1, |heat| heat.components));
    let chosen = Memo::new(move |_| choices().into_iter().rev().max_by_key(|(name, _)| *name == asked.get()));
    let range = Memo::new(move |_| heat::range(&answer.get()?.bytes, &chosen.get()?.1));
    let canvas = bitmap("Values over the draw. A click picks a pixel.", move |canvas| {
        let heat = answer.get()?;
        let rgba = heat::paint(&heat.bytes, &chosen.get()?.1, range.get().unwrap_or_default());
        Bitmap { size: &PictureInfo { width: heat.width, height: heat.height }, rgba: &rgba }.draw(canvas)
    });
    let size = move || answer.get().map(|heat| [heat.width, heat.height].map(f64::from));
    let under = move |event: &MouseEvent| {
        let (area, [width, height]) = (event_target::<Element>(event).get_bounding_client_rect(), size()?);
        let [x, y] = [f64::from(event.client_x()) - area.x(), f64::from(event.client_y()) - area.y()];
        Some(
            [(x / area.width() * width).min(width - 1.0), (y / area.height() * height).min(height - 1.0)]
                .map(|it| it as u32),
        )
    };
    let pin = move || {
        let ([x, y], [width, height]) = (run.pixel()?.map(|it| f64::from(it) + 0.5), size()?);
        Some(
            view! { <div class="pin" style=format!("left: {}%; top: {}%", 100.0 * x / width, 100.0 * y / height)></div> },
        )
    };
    let readout = move || {
        let heat = answer.get()?;
        let Some([x, y]) = hovered.get().or_else(|| run.pixel()) else {
            return Some("Click a pixel to step through it".into());
        };
        let value = heat.value(&heat.bytes, [x, y]).zip(chosen.get()).and_then(|(all, (_, channels))| {
            Some(all.get(channels)?.iter().map(|&it| text::float(it)).collect::<Vec<_>>().join(", "))
        });
        Some(format!("{x}, {y}: {}", value.as_deref().unwrap_or("no value")))
    };
    let scale = move || range.get().map(|ends| ends.map(|end| text::rounded(&text::float(end))).join(" to "));
    let options = move || choices().into_iter().map(|(name, _)| (name.into(), name.into())).collect();
    let content = view! {
        <div class="heat">
            <div
                style=move || size().map(|[width, height]| format!("--shape: {width} / {height}"))
                on:mousemove=move |event| hovered.set(under(&event))
                on:mouseleave=move |_| hovered.set(None)
                on:click=move |event| under(&event).into_iter().for_each(|it| run.open(Subject::Pixel(it, None).into()))
            >
                {canvas} {pin}
            </div>
        </div>
        <div class="toolbar footer readout" data-name="heat">
            <span class="grow">{readout}</span>
            <span class="dim">{scale}</span>
            {select("Shown value", options, move || chosen.get().map_or("", |it| it.0).into(), move |name| asked.set(name))}
        </div>
    };
    once_answered(answer, content.into_any())
}
