//! Choosing the image: among the command's own, or any other, and its level, face, layer and aspect.

use afterimage_analysis::{
    inspection::Inspection,
    protocol::{Question, Shot, Thumbnail},
    texels::{Chosen, FACES, ImageList, ImagePick, ImageSource, TexelInfo, aspect_name},
    text,
};
use afterimage_format::constants::COLOR_ATTACHMENT0;
use leptos::prelude::*;

use crate::{
    engine::{Answer, use_answer},
    model::{Bench, Route},
    widgets::{Thumbnails, bitmap, select},
};

const CANVAS: &str = "canvas";

/// Without an object, it is a target of whichever command is selected.
pub fn pick(route: &Route) -> ImagePick {
    let source = match route.get("object") {
        Some(object) => ImageSource::Object(object),
        None if route.get::<String>("object").is_some() => ImageSource::Canvas,
        None => ImageSource::Target(route.get("target").unwrap_or(COLOR_ATTACHMENT0)),
    };
    let [level, face, layer, aspect] = ["level", "face", "layer", "aspect"].map(|name| route.get(name));
    ImagePick { source, level, face, layer, aspect }
}

fn choose(bench: Bench, name: &str, value: String) {
    bench.app.router.go(|route| Bench::showing(route, "textures").with(name, value));
}

fn images(bench: Bench) -> Answer<ImageList> {
    bench.answer(|at| Some(Question::Inspect(Inspection::Images { at })))
}

pub fn strip(bench: Bench, pick: Memo<ImagePick>) -> AnyView {
    let list = images(bench);
    let slots = Memo::new(move |_| list.get().map(|list| list.slots.clone()).unwrap_or_default());
    let thumbnails = use_answer::<Vec<Thumbnail>>(bench.document, move || {
        // The selection moves before its list arrives, and a shot needs both.
        let (list, at) = (list.get()?, untrack(|| bench.at())?);
        let shots = list.slots.iter().map(|slot| Shot { at, surface: slot.surface, aspect: slot.aspect });
        Some(Question::Thumbnails { shots: shots.collect() })
    });
    let current = Memo::new(move |_| {
        let (slots, source) = (slots.read(), pick.get().source);
        slots.iter().position(|slot| slot.source == source).or(matches!(source, ImageSource::Target(_)).then_some(0))
    });
    let buttons = move || {
        let buttons = slots.get().into_iter().enumerate().map(|(index, slot)| {
            let name = slot.surface.object.map_or(CANVAS.into(), |object| bench.outline().name_of(object));
            let canvas = bitmap(name.clone(), move |canvas| Thumbnails(thumbnails.get()?).draw(index, canvas));
            let press = move |_| match slot.source {
                ImageSource::Target(point) => choose(bench, "target", point.to_string()),
                _ => choose(bench, "object", slot.surface.object.map_or(CANVAS.into(), |object| object.to_string())),
            };
            view! {
                <button
                    type="button"
                    class:sampled=!matches!(slot.source, ImageSource::Target(_))
                    title=format!("{}: {name}", slot.name)
                    aria-pressed=move || (current.get() == Some(index)).to_string()
                    on:click=press
                >
                    <span class="thumbnail">{canvas}</span>
                    <span>{slot.name.clone()}</span>
                </button>
            }
        });
        buttons.collect_view()
    };
    view! { <div class="image-strip" role="group" aria-label="Targets and sampled textures">{buttons}</div> }.into_any()
}

pub fn selects(bench: Bench, pick: Memo<ImagePick>, image: Answer<TexelInfo>) -> AnyView {
    let (list, chosen) = (images(bench), Memo::new(move |_| image.get().map(|image| image.chosen.clone())));
    let shown = move || match pick.get().source {
        ImageSource::Object(object) => object.to_string(),
        _ => chosen.get().and_then(|it| it.surface.object).map_or(CANVAS.into(), |object| object.to_string()),
    };
    let objects = move || {
        let (outline, all) = (bench.outline(), list.get().map(|list| list.all.clone()).unwrap_or_default());
        let objects = all.into_iter().map(|(id, what)| (id.to_string(), format!("{} · {what}", outline.name_of(id))));
        let mut options: Vec<_> = [(CANVAS.into(), CANVAS.into())].into_iter().chain(objects).collect();
        if !options.iter().any(|(value, _)| *value == shown()) {
            options.push((shown(), shown()));
        }
        options
    };
    // Choosing a part stays with this object, since the next command's target may lack that part.
    let part = move |label, name: &'static str, options: fn(&Chosen) -> Vec<(u32, String)>, now: fn(&Chosen) -> u32| {
        let options =
            move || chosen.get().iter().flat_map(options).map(|(value, text)| (value.to_string(), text)).collect();
        let now = move || chosen.get().as_ref().map(now).unwrap_or_default().to_string();
        select(label, options, now, move |value| {
            let Some(chosen) = chosen.get() else { return };
            bench
                .app
                .router
                .go(|route| pinned(route, &chosen, name == "level").with("object", shown()).with(name, value));
        })
    };
    view! {
        {select("Image", objects, shown, move |value| choose(bench, "object", value))}
        {part("Level", "level", level_options, |it| it.surface.level)}
        {part("Face", "face", face_options, |it| it.face().unwrap_or(0))}
        {part("Layer", "layer", |it| (0..it.image.size[2]).map(|n| (n, format!("layer {n}"))).collect(), |it| it.surface.layer)}
        {part("Aspect", "aspect", |it| it.aspects.iter().map(|&it| (it, aspect_name(it).into())).collect(), |it| it.aspect)}
    }
    .into_any()
}

/// The route that names exactly this image. Another level of a 3D texture may have fewer layers.
fn pinned(route: Route, chosen: &Chosen, changes_level: bool) -> Route {
    let has_layer = !changes_level || chosen.levels.iter().all(|(_, size)| size[2] > chosen.surface.layer);
    let route = route.with("level", chosen.surface.level).with("aspect", chosen.aspect);
    let route = route.with("layer", if has_layer { chosen.surface.layer } else { 0 });
    chosen.face().into_iter().fold(route, |route, face| route.with("face", face))
}

fn level_options(chosen: &Chosen) -> Vec<(u32, String)> {
    chosen.levels.iter().map(|&(level, size)| (level, format!("level {level} · {}", text::extent(size)))).collect()
}

fn face_options(chosen: &Chosen) -> Vec<(u32, String)> {
    (0..).zip(FACES.map(String::from)).filter(|_| chosen.face().is_some()).collect()
}
