//! Each pass's result, in small.

use afterimage_analysis::{
    outline::{Outline, Pass},
    protocol::{Question, Shot, Thumbnail},
    text::{counted, extent},
};
use leptos::{html::Button, prelude::*};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use crate::{
    engine::{Answer, use_answer},
    model::Bench,
    widgets::{Thumbnails, bitmap, empty},
};

/// Of more passes than this, an even sample shows.
const MOST_SHOTS: usize = 96;

fn shot(pass: &Pass) -> Shot {
    let (surface, aspect) = pass.result().unwrap_or_default();
    Shot { at: pass.last_write, surface, aspect }
}

fn sample(outline: &Outline) -> Vec<(usize, Pass)> {
    let step = outline.passes.len().div_ceil(MOST_SHOTS).max(1);
    outline.passes.iter().cloned().enumerate().rev().step_by(step).rev().collect()
}

pub fn pane(bench: Bench) -> AnyView {
    let passes = Memo::new(move |_| sample(&bench.outline()));
    let thumbnails = use_answer(bench.document, move || {
        let shots = passes.read().iter().map(|(_, pass)| shot(pass)).collect();
        bench.document.verdict.read().is_some().then_some(Question::Filmstrip { shots })
    });
    let frames = move || match passes.get() {
        passes if passes.is_empty() => empty("Nothing is drawn in this capture."),
        passes => (0..).zip(passes).map(|(nth, pass)| frame(bench, pass, thumbnails, nth)).collect_view().into_any(),
    };
    let heading = move || match (passes.read().len(), bench.outline().passes.len()) {
        (shown, all) if shown < all => format!("{shown} of {}", counted(all, "pass")),
        (_, all) => counted(all, "pass"),
    };
    view! {
        <h2 class="pane-heading">{heading}</h2>
        <div class="filmstrip" aria-busy=move || (thumbnails.is_pending() || thumbnails.outcome().is_none()).to_string()>
            {frames}
        </div>
    }
    .into_any()
}

fn frame(bench: Bench, (index, pass): (usize, Pass), thumbnails: Answer<Vec<Thumbnail>>, nth: usize) -> AnyView {
    let title = untrack(|| bench.outline().pass_title(index));
    let canvas = bitmap("", move |canvas| Thumbnails(thumbnails.get()?).draw(nth, canvas));
    let is_current = Memo::new(move |_| bench.at().is_some_and(|at| pass.commands.contains(&at)));
    let button = NodeRef::<Button>::new();
    Effect::new(move || {
        if let Some(button) = button.get().filter(|_| is_current.get()) {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            button.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
    let details = format!("{} · {}", counted(pass.draws, "draw"), extent([pass.size[0], pass.size[1], 1]));
    view! {
        <button
            type="button"
            title=format!("{title}: {details}")
            aria-current=move || is_current.get().to_string()
            node_ref=button
            on:click=move |_| bench.select(pass.last_write)
        >
            <span class="thumbnail" aria-hidden="true">{canvas}</span>
            <span>{title.trim_start_matches("Pass ").to_string()}</span>
            <span class="dim">{details.clone()}</span>
        </button>
    }
    .into_any()
}
