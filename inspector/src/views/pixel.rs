//! Pixel history: every clear, blit and primitive that touched one pixel.
//!
//! The route names the pixel by `x` and `y`, the image as the texture view does, and the last command by `until`, so that
//! selecting an event leaves the list as it is.

use afterimage_analysis::{
    debugger::{Invocation, Subject},
    inspection::Inspection,
    probe::history::{Event, History, Source, color_line},
    protocol::Question,
    texels::{ImageList, ImageSource, Slot},
};
use afterimage_format::constants::NONE;
use leptos::prelude::*;

use super::{naming_image, texture};
use crate::{
    engine::use_answer,
    model::{Bench, Route},
    widgets::{answered, command_link, copy_button, empty, line, link, notes, number_field, select},
};

/// While it is in the route, the answer selects the command that is visible at the pixel.
const PICKING: &str = "picking";
/// The command that was so selected.
const PICKED: &str = "picked";

/// The route to the history of a pixel of the route's image.
pub fn opening(route: Route, until: usize, [x, y]: [u32; 2]) -> Route {
    route.with("view", "pixel").with("until", until).with("x", x).with("y", y)
}

/// The route after a click on the picture, which shows the draw target after `until`.
pub fn picking(route: Route, until: usize, pixel: [u32; 2]) -> Route {
    opening(Bench::showing(route, "pixel").with("target", NONE), until, pixel).with(PICKING, true)
}

/// The command after which the picture is taken. Picking a draw leaves the picture that was clicked on.
pub fn pictured(bench: Bench) -> Option<usize> {
    let (route, at) = (bench.app.router.route.read(), bench.at());
    route.get("until").filter(|_| route.get(PICKED) == at || route.get::<bool>(PICKING).is_some()).or(at)
}

/// The pixel whose history shows, if it lies in the picture.
pub fn marked(bench: Bench) -> Option<[u32; 2]> {
    let (route, outline) = (bench.app.router.route.read(), bench.outline());
    let is_same_pass = outline.pass_of(route.get("until")?) == outline.pass_of(pictured(bench)?);
    (is_same_pass && matches!(texture::pick(&route).source, ImageSource::Target(_)))
        .then_some([route.get("x")?, route.get("y")?])
}

pub fn view(bench: Bench) -> AnyView {
    let router = bench.app.router;
    let until = Memo::new(move |_| router.route.read().get("until").or_else(|| bench.at()));
    let pixel = Memo::new(move |_| Some([router.route.read().get("x")?, router.route.read().get("y")?]));
    let history = use_answer::<History>(bench.document, move || {
        Some(Question::Pixel { at: until.get(), pick: texture::pick(&router.route.read()), pixel: pixel.get()? })
    });
    Effect::new(move || {
        let Some(history) = history.get().filter(|it| (Some(it.pixel), it.at) == (pixel.get(), until.get())) else {
            return;
        };
        if router.route.read().get::<bool>(PICKING).is_some() {
            let select = |route, command| Bench::selecting(route, command).with(PICKED, command);
            router.adjust(|route| history.visible.or(history.at).into_iter().fold(route.without(PICKING), select));
        }
    });

    let field = move |label, axis: usize| {
        let set = move |value: f64| {
            let mut moved = pixel.get().unwrap_or_default();
            moved[axis] = value as u32;
            until.get().into_iter().for_each(|until| router.go(|route| opening(route, until, moved)));
        };
        number_field(label, move || pixel.get().map_or(0.0, |pixel| pixel[axis].into()), set)
    };
    let title = move || history.get().map(|history| line(&history.describe()));
    let color = move || Some(line(&color_line(&history.get()?.color?)));
    let is_chosen = Memo::new(move |_| pixel.get().is_some());
    let content = move || match is_chosen.get() {
        true => answered(history, move |history| events(bench, &history)),
        false => empty("Click a pixel of the picture to see what drew it, and what did not."),
    };
    view! {
        <div class="toolbar">
            <span class="grow headline">{title}</span>
            {siblings(bench, until, move || history.get().map(|it| (it.image.surface, it.image.aspect)))}
            <label class="check">"x" {field("Column, from the left", 0)}</label>
            <label class="check">"y" {field("Row, from the top", 1)}</label>
            {copy_button("Copy the history as text", move || Some(history.get()?.lines().join("\n")))}
        </div>
        {notes(move || Some(history.get()?.notes.clone()))}
        <div class="scroll" tabindex="0">{content}</div>
        <div class="toolbar footer readout" data-name="stored">
            {move || color().map(|color| view! { <span><span class="dim">"Stored colour "</span>{color}</span> })}
        </div>
    }
    .into_any()
}

/// Chooses among the attachments of the same framebuffer.
fn siblings(
    bench: Bench,
    until: Memo<Option<usize>>,
    shown: impl Fn() -> Option<(afterimage_analysis::state::Surface, u32)> + Copy + Send + Sync + 'static,
) -> AnyView {
    let list = use_answer::<ImageList>(bench.document, move || {
        Some(Question::Inspect(Inspection::Images { at: until.get()? }))
    });
    let targets = move || {
        let point =
            |slot: &Slot| if let ImageSource::Target(point) = slot.source { Some((point, slot.clone())) } else { None };
        list.get().map(|list| list.slots.iter().filter_map(point).collect::<Vec<_>>()).unwrap_or_default()
    };
    let chosen = move || targets().into_iter().find(|(_, slot)| Some((slot.surface, slot.aspect)) == shown());
    let options = move || {
        let all = chosen().into_iter().flat_map(|_| targets());
        all.map(|(point, slot)| (point.to_string(), slot.name)).collect()
    };
    let choose = move |point| {
        bench.app.router.go(|route| route.only(&["capture", "at", "view", "until", "x", "y"]).with("target", point))
    };
    select("Attachment", options, move || chosen().map(|(point, _)| point.to_string()).unwrap_or_default(), choose)
}

fn events(bench: Bench, history: &History) -> AnyView {
    if history.events.is_empty() {
        return empty("No clear, blit or draw touched this pixel.");
    }
    let visible = history.events.iter().rposition(|event| event.writes);
    let rows =
        history.events.iter().enumerate().map(|(nth, event)| row(bench, history.pixel, event, Some(nth) == visible));
    view! { <ol id="history" class="history">{rows.collect_view()}</ol> }.into_any()
}

fn row(bench: Bench, pixel: [u32; 2], event: &Event, is_visible: bool) -> AnyView {
    let command = event.command;
    let value = |(name, value): (&'static str, _)| view! { <dt>{name}</dt><dd data-name=name>{line(&value)}</dd> };
    let source =
        |source: &Source| view! { <dt>"reads"</dt><dd>{line(&source.describe())} " " {follow(command, source)}</dd> };
    let debug = event.primitive.map(|primitive| {
        let run =
            Invocation { subject: Subject::Pixel(pixel, Some(primitive)), instance: event.instance, part: event.draw };
        let title = "Step through the fragment shader for this primitive".into();
        link("follow", title, "Debug".into_any(), move |route| super::debug::opening(route, command, run))
    });
    view! {
        <li class:failed=!event.passed aria-current=move || (bench.at() == Some(command)).to_string()>
            <p>
                {command_link(command)} " " <span class="function">{event.name.clone()}</span> " " {event.subject()}
                {is_visible.then(|| view! { <span class="tag">"visible"</span> })} " " {debug}
            </p>
            <p class="outcome">{line(&event.verdict())}</p>
            <dl>{event.values().into_iter().map(value).collect_view()} {event.sources.iter().map(source).collect_view()}</dl>
        </li>
    }
    .into_any()
}

fn follow(command: usize, source: &Source) -> AnyView {
    let (surface, aspect, pixel) = (source.image.surface, source.image.aspect, source.pixel);
    link("follow", "Show the history of the pixel that was read".into(), "Follow".into_any(), move |route| {
        opening(naming_image(Bench::showing(route, "pixel"), surface, aspect), command, pixel).with(PICKING, false)
    })
}
