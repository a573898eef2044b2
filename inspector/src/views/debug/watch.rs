//! An expression's values for the run, and its picture over the whole draw.

use afterimage_analysis::{
    debugger::{Debugging, Watch, Watched},
    protocol::Question,
    sheet::{Cell, Heading, Sheet},
    text::Line,
};
use leptos::{ev::SubmitEvent, prelude::*};

use super::{Run, heat, stepper::Stepper};
use crate::{
    engine::use_answer,
    widgets::{Table, empty, notes, number_field, once_answered},
};

/// It outlives the part that shows it.
#[derive(Clone, Copy)]
pub struct Form {
    place: RwSignal<(u32, Option<u32>)>,
    expression: RwSignal<String>,
    asked: RwSignal<Option<Watch>>,
}

impl Form {
    /// Its place follows the steps.
    pub fn new(stepper: Stepper) -> Self {
        let form =
            Self { place: RwSignal::new((1, None)), expression: RwSignal::default(), asked: RwSignal::new(None) };
        Effect::new(move |_| {
            let (traced, step) = stepper.current()?;
            form.place.set(traced.trace.place_of(step, &traced.source)?);
            Some(())
        });
        form
    }

    pub fn aim(self, line: u32, column: Option<u32>) {
        self.place.set((line, column));
    }
}

pub fn view(run: Run, form: Form) -> AnyView {
    let Form { place, expression, asked } = form;
    let watched = use_answer::<Watched>(run.bench.document, move || {
        let (at, invocation, watch) = (run.draw.get()?, run.invocation.get()?, asked.get()?);
        Some(Question::Debug(Debugging::Watch { at, invocation, watch }))
    });
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let ((line, column), expression) = (place.get(), expression.get());
        asked.set((!expression.trim().is_empty()).then_some(Watch { line, column, expression }));
    };
    let table = Table::new(move || {
        let (watched, Watch { line, expression, .. }) = (watched.get()?, asked.get_untracked()?);
        let title = format!("{} {expression}, after line {line}", watched.type_name);
        let headings = vec![Heading::numbers("time", 4), Heading::text(&title, 40)];
        Some(Sheet::new(headings, watched.values.len(), move |row| {
            vec![Cell::dim(row + 1), Cell::from(Line::new().number(watched.text(row)))]
        }))
    });
    let values = view! { {notes(move || Some(watched.get()?.notes.clone()))} {table.plain_view("Watched values")} };
    let has_picture = Memo::new(move |_| run.pixel().is_some() && asked.read().is_some());
    let is_asked = move || asked.read().is_some();
    view! {
        <form class="toolbar coordinates" on:submit=submit>
            <span class="dim">"line"</span>
            {number_field("Line", move || place.get().0.into(), move |line| form.aim(line as u32, None))}
            <span class="dim tally">{move || place.get().1.map(|column| format!("column {column}"))}</span>
            <input class="grow headline" type="text" aria-label="Expression" placeholder="Expression" spellcheck="false" bind:value=expression />
            <button type="submit">"Evaluate"</button>
        </form>
        {move || (!is_asked()).then(|| empty("Click a line or step to it, then enter an expression."))}
        <div class="watched" hidden=move || !is_asked()>
            {once_answered(watched, values.into_any())}
            {move || has_picture.get().then(|| untrack(|| heat::watched(run, asked)))}
        </div>
    }
    .into_any()
}
