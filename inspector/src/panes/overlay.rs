//! Choosing an overlay for the picture, and its legend.

use afterimage_analysis::{
    outline::Marks,
    probe::overlay::{Key, Overlaid, Overlay},
    protocol::{Encoding, Question},
    text::{counted, grouped},
};
use leptos::prelude::*;

use crate::{
    engine::{Answer, use_answer},
    model::Bench,
    widgets::{select, toggle},
};

#[derive(Clone, Copy)]
pub struct Overlays {
    bench: Bench,
    pub chosen: RwSignal<Option<Overlay>>,
    wants_pass: RwSignal<bool>,
}

impl Overlays {
    pub fn new(bench: Bench) -> Self {
        Self { bench, chosen: RwSignal::new(None), wants_pass: RwSignal::new(false) }
    }

    /// Selecting a pass, or a command that is no draw, shows the whole pass.
    fn is_pass(self) -> bool {
        let is_draw = self.bench.at().is_some_and(|at| self.bench.outline().has(at, Marks::DRAW));
        self.wants_pass.get() || !is_draw || self.bench.app.router.route.read().get::<usize>("node").is_some()
    }

    pub fn question(self, encoding: Encoding) -> Option<Question> {
        let (overlay, at) = (self.chosen.get()?, self.bench.at());
        Some(Question::Overlay { overlay, at, is_pass: self.is_pass(), skip: Vec::new(), encoding })
    }

    pub fn answer(self) -> Answer<Overlaid> {
        use_answer(self.bench.document, move || self.question(Encoding::Rgba))
    }

    pub fn view(self, answer: Answer<Overlaid>) -> AnyView {
        let all = Overlay::ALL.map(|overlay| (overlay.name(), overlay.title()));
        let options =
            move || [("", "No overlay")].iter().chain(&all).map(|&(name, title)| (name.into(), title.into())).collect();
        let chosen = move || self.chosen.get().map_or("", Overlay::name).into();
        let scope = move |text, title, is_pass| {
            toggle(
                text,
                title,
                move || self.is_pass() == is_pass,
                move || {
                    self.wants_pass.set(is_pass);
                    self.bench.at().filter(|_| !is_pass).into_iter().for_each(|at| self.bench.select(at));
                },
            )
        };
        let key = |key: &Key| {
            let [red, green, blue] = key.color;
            view! {
                <li title=counted(key.pixels, "pixel")>
                    <span class="swatch" style:background=format!("rgb({red} {green} {blue})")></span>
                    {key.meaning.clone()} " " <span class="dim">{grouped(key.pixels as u64)} " px"</span>
                </li>
            }
        };
        let legend = move || {
            let overlaid = answer.get()?;
            let notes = overlaid.notes.iter().map(|note| view! { <li class="dim">{note.clone()}</li> }).collect_view();
            Some(
                view! { <ul id="legend" class="legend" aria-label="Legend">{overlaid.legend.iter().map(key).collect_view()} {notes}</ul> },
            )
        };
        view! {
            <div class="toolbar">
                {select("Overlay", options, chosen, move |name| self.chosen.set(name.parse().ok()))}
                <div class="toggles" hidden=move || self.chosen.get().is_none()>
                    {scope("Draw", "Only the selected draw", false)} {scope("Pass", "Every draw of its pass", true)}
                </div>
            </div>
            {legend}
        }
        .into_any()
    }
}
