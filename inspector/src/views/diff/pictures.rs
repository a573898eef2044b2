//! Two pictures side by side, one over the other, or as their difference.

use afterimage_analysis::{
    diff::{Both, Side},
    picture::Leeway,
    protocol::{Encoding, PictureInfo, Question},
};
use leptos::prelude::*;

use crate::{
    engine::use_answer,
    model::Document,
    widgets::{Bitmap, bitmap},
};

/// Without a `moment`, the final pictures. `part` picks the way to show them.
pub fn view(documents: Both<Document>, moment: Memo<Option<Both<Option<usize>>>>, part: Memo<usize>) -> AnyView {
    let at = move |side: Side| moment.get().map(|moment| moment[side].unwrap_or(0));
    let answers = Both::from_fn(|side| {
        let question = move || Some(Question::Picture { at: at(side), skip: Vec::new(), encoding: Encoding::Rgba });
        use_answer::<PictureInfo>(documents[side], question)
    });
    let caption = move |side: Side| {
        let when = at(side).map(|at| format!(", after #{at}")).unwrap_or_default();
        let failure = answers[side].outcome().and_then(Result::err).map(|cause| format!(": {cause}"));
        format!("{side:?}: {}{when}{}", documents[side].name(), failure.unwrap_or_default())
    };
    let canvas = move |side: Side| {
        bitmap(format!("Picture {side:?}"), move |canvas| {
            let picture = answers[side].get()?;
            Bitmap { size: &picture.value, rgba: &picture.bytes }.draw(canvas)
        })
    };
    let figure = move |side: Side| {
        view! { <figure><figcaption>{move || caption(side)}</figcaption><div class="frame">{canvas(side)}</div></figure> }
    };
    let edge = RwSignal::new(String::from("50"));
    let content = move || match part.get() {
        0 => view! { {figure(Side::A)} {figure(Side::B)} }.into_any(),
        1 => view! {
            <figure>
                <figcaption><span>{move || caption(Side::A)}</span><span>{move || caption(Side::B)}</span></figcaption>
                <div class="frame">
                    <div class="swipe" style=move || format!("--edge: {}%", edge.read())>
                        {canvas(Side::A)} {canvas(Side::B)}
                        <input type="range" aria-label="Where A ends and B begins" step="0.5" bind:value=edge />
                    </div>
                </div>
            </figure>
        }
        .into_any(),
        _ => {
            let difference = bitmap("The pixels that differ, in red", move |canvas| {
                let pictures = [answers.a.get()?, answers.b.get()?];
                let images = pictures.each_ref().map(|it| (&it.bytes[..], [it.width, it.height]));
                let (rgba, [width, height]) = Leeway::default().highlight(images);
                Bitmap { size: &PictureInfo { width, height }, rgba: &rgba }.draw(canvas)
            });
            view! { <figure><figcaption>"The pixels that differ are red"</figcaption><div class="frame">{difference}</div></figure> }
                .into_any()
        }
    };
    view! {
        <div
            class="diff-pictures"
            style=move || answers.b.get().map(|it| format!("--shape: {} / {}", it.width, it.height))
            aria-busy=move || (answers.a.is_pending() || answers.b.is_pending()).to_string()
        >
            {content}
        </div>
    }
    .into_any()
}
