//! Any texture or target at full size, with its exact texels.

mod levels;
mod picker;
mod viewer;

use afterimage_analysis::{
    inspection::{File, Inspection},
    protocol::Question,
    texels::TexelInfo,
};
use leptos::prelude::*;

pub use self::picker::pick;
use self::{levels::Levels, viewer::Viewer};
use crate::{
    model::Bench,
    widgets::{copy_button, line, notes, once_answered, save_button, uses_link},
};

pub fn view(bench: Bench) -> AnyView {
    let pick = Memo::new(move |_| picker::pick(&bench.app.router.route.read()));
    let image =
        bench.answer::<TexelInfo>(move |at| Some(Question::Inspect(Inspection::Texels { at, pick: pick.get() })));
    let levels = Levels::new(image);
    let viewer = Viewer::new(bench, image, levels);

    let named = move |file| {
        let object = image.get()?.chosen.surface.object;
        Some((bench.at()?, object.map_or("canvas".into(), |object| object.to_string()), file))
    };
    let png = move || named(File::Png { pick: pick.get(), display: Some(levels.display.get()) });
    let text =
        move || Some(format!("{} after #{}\n{}\n", image.get()?.chosen.describe(), bench.at()?, viewer.readout()));
    let content = view! {
        {levels.channel_bar(viewer.zoom_controls())}
        {notes(move || Some(image.get()?.notes.clone()))}
        {viewer.view()}
        {levels.range_bar()}
        <div class="toolbar footer readout" data-name="texel">
            {move || line(&viewer.readout())} {move || viewer.history_link()}
        </div>
    };
    view! {
        {picker::strip(bench, pick)}
        <div class="toolbar wrapping">
            {picker::selects(bench, pick, image)}
            <span class="grow"></span>
            {uses_link(move || image.get()?.chosen.surface.object)}
            {save_button("PNG", "Save the image as it shows", png)}
            {save_button("EXR", "Save its values as floats", move || named(File::Exr { pick: pick.get() }))}
            {copy_button("Copy the image's description and the texel", text)}
        </div>
        {once_answered(image, content.into_any())}
    }
    .into_any()
}
