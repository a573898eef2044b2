//! Where the run stands, and the controls that move it.

use std::{collections::BTreeSet, sync::Arc};

use afterimage_analysis::{
    debugger::{Move, Traced},
    text::grouped,
};
use leptos::{ev::KeyboardEvent, prelude::*};
use web_sys::HtmlInputElement;

use crate::{
    engine::{Answer, Reply},
    model::Bench,
    widgets::{Icon, button, icon_button},
};

/// Each with its key and its text. Shift makes a key go backwards.
const MOVES: [(&str, &str, &str); 4] =
    [("i", "In", "Step in"), ("n", "Over", "Step over"), ("o", "Out", "Step out"), ("g", "Run", "Run to a breakpoint")];

#[derive(Clone, Copy)]
pub struct Stepper {
    bench: Bench,
    pub traced: Answer<Traced>,
    asked: Memo<Option<usize>>,
    /// How far up the call stack the variables are shown.
    frame: RwSignal<usize>,
    pub breakpoints: RwSignal<BTreeSet<u32>>,
    nan: RwSignal<Option<String>>,
}

impl Stepper {
    pub fn new(bench: Bench, traced: Answer<Traced>) -> Self {
        let (frame, breakpoints, nan) = Default::default();
        let stepper = Self { bench, traced, asked: bench.app.router.param("step"), frame, breakpoints, nan };
        Effect::watch(move || traced.outcome().map(drop), move |_, _, _| stepper.nan.set(None), false);
        let shader = Memo::new(move |last: Option<&Option<_>>| traced.get().map(|it| it.shader).or_else(|| *last?));
        Effect::watch(move || shader.get(), move |_, _, _| stepper.breakpoints.set(BTreeSet::new()), false);
        stepper
    }

    /// The trace, and the step that the run stands at.
    pub fn current(self) -> Option<(Arc<Reply<Traced>>, usize)> {
        let traced = self.traced.get()?;
        let last = traced.trace.steps.len().checked_sub(1)?;
        Some((traced, self.asked.get().unwrap_or(0).min(last)))
    }

    /// That step, or the one that called it in the chosen frame of the stack.
    pub fn shown(self) -> Option<usize> {
        let (traced, step) = self.current()?;
        traced.trace.stack(step).nth(self.frame.get()).or(Some(step))
    }

    fn go(self, step: usize) {
        self.frame.set(0);
        self.bench.app.router.adjust(|route| route.with("step", step));
    }

    fn step(self, index: usize, forward: bool) {
        let (Some((traced, step)), breakpoints) = (self.current(), self.breakpoints.get()) else { return };
        let how = [Move::In, Move::Over, Move::Out, Move::Until(&breakpoints)][index];
        self.go(traced.trace.moved(step, how, forward));
    }

    pub fn on_key(self, event: &KeyboardEvent) {
        let is_typing = event.target().is_some_and(|it| wasm_bindgen::JsCast::has_type::<HtmlInputElement>(&it));
        let index = MOVES.iter().position(|(key, ..)| event.key().eq_ignore_ascii_case(key));
        if let Some(index) = index.filter(|_| !(is_typing || event.ctrl_key() || event.meta_key() || event.alt_key())) {
            event.prevent_default();
            self.step(index, !event.shift_key());
        }
    }

    fn find_nan(self) {
        let Some(traced) = self.traced.get() else { return };
        let found = traced.trace.first_nan();
        self.nan.set(Some(traced.trace.describe_nan(found)));
        found.into_iter().for_each(|step| self.go(traced.trace.maker(step)));
    }

    pub fn nan_note(self) -> AnyView {
        (move || self.nan.get().map(|text| view! { <p class="note" role="status" data-name="nan">{text}</p> }))
            .into_any()
    }

    pub fn controls(self) -> AnyView {
        let pair = move |(index, (key, text, title)): (usize, (&str, &'static str, &str))| {
            let back = format!("{title}, backwards (Shift+{})", key.to_uppercase());
            let forward =
                button(text, format!("{title} ({})", key.to_uppercase()), || true, move || self.step(index, true));
            view! { <span class="move">{icon_button(Icon::Previous, back, move || self.step(index, false))} {forward}</span> }
        };
        let place = move || self.current().map_or([0; 2], |(traced, step)| [step, traced.trace.steps.len() - 1]);
        let scrub = move |event| event_target_value(&event).parse().into_iter().for_each(|step| self.go(step));
        let tally = move || place().map(|step| grouped(step as u64 + 1)).join(" of ");
        view! {
            <div class="toolbar wrapping">
                {MOVES.into_iter().enumerate().map(pair).collect_view()}
                {button("First NaN", "Go to the first statement that gives NaN or infinity", || true, move || self.find_nan())}
                <input class="grow" type="range" aria-label="Step" min="0" max=move || place()[1] prop:value=move || place()[0] on:input=scrub />
                <span class="dim tally" data-name="step">{tally}</span>
            </div>
        }
        .into_any()
    }

    /// From `main` inwards.
    pub fn stack(self) -> AnyView {
        let frames = move || {
            let (traced, step) = self.current()?;
            let frame = |(depth, step): (usize, usize)| {
                let step = &traced.trace.steps[step];
                let text = format!("{}:{}", traced.trace.functions[step.function], step.span.line);
                let (is_shown, show) =
                    (move || (self.frame.get() == depth).to_string(), move |_| self.frame.set(depth));
                view! { <button class="toggle" type="button" aria-pressed=is_shown on:click=show>{text}</button> }
            };
            let frames: Vec<_> = traced.trace.stack(step).enumerate().map(frame).collect();
            Some(frames.into_iter().rev().collect_view())
        };
        view! { <div class="toolbar footer wrapping call-stack" role="group" aria-label="Call stack">{frames}</div> }
            .into_any()
    }
}
