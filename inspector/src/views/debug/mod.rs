//! One run of a draw's shader, step by step, with watches and its cost.

mod heat;
mod source;
mod stepper;
mod variables;
mod watch;

use afterimage_analysis::{
    debugger::{Candidate, Debugging, Invocation, Subject, Traced},
    protocol::Question,
};
use leptos::prelude::*;

use self::stepper::Stepper;
use crate::{
    engine::use_answer,
    model::{Bench, Route},
    widgets::{button, command_link, empty, notes, number_field, once_answered, parts, select, toggle},
};

const PARTS: &[(&str, &str)] = &[
    ("Variables", "The texture reads of this step, and every variable in scope"),
    ("Watch", "An expression's value each time that a line finishes"),
    ("Cost", "How much each fragment of the draw runs"),
];

/// The route that steps through one run of the shader of draw `at`.
pub fn opening(route: Route, at: usize, Invocation { subject, instance, part }: Invocation) -> Route {
    let numbers = match subject {
        Subject::Pixel([x, y], primitive) => vec![("x", Some(x)), ("y", Some(y)), ("primitive", primitive)],
        Subject::Vertex(vertex) => vec![("vertex", Some(vertex))],
    };
    let route = Bench::selecting(Bench::showing(route, "debug"), at);
    let numbers = numbers.into_iter().chain([("instance", instance), ("draw", part)]);
    numbers.filter_map(|(name, number)| Some((name, number?))).fold(route, |route, (name, it)| route.with(name, it))
}

fn invocation_in(route: &Route) -> Option<Invocation> {
    let subject = match route.get("vertex") {
        Some(vertex) => Subject::Vertex(vertex),
        None => Subject::Pixel([route.get("x")?, route.get("y")?], route.get("primitive")),
    };
    Some(Invocation { subject, instance: route.get("instance"), part: route.get("draw") })
}

/// What the parts of this view share.
#[derive(Clone, Copy)]
struct Run {
    bench: Bench,
    draw: Memo<Option<usize>>,
    invocation: Memo<Option<Invocation>>,
}

impl Run {
    /// Goes to another run of the same draw, and keeps the part that shows.
    fn open(self, invocation: Invocation) {
        let Some(draw) = self.draw.get_untracked() else { return };
        self.bench.app.router.go(|route| {
            let part = route.get::<String>("part");
            part.into_iter().fold(opening(route, draw, invocation), |route, part| route.with("part", part))
        });
    }

    fn subject(self) -> Option<Subject> {
        Some(self.invocation.get()?.subject)
    }

    fn pixel(self) -> Option<[u32; 2]> {
        if let Subject::Pixel(pixel, _) = self.subject()? { Some(pixel) } else { None }
    }
}

pub fn view(bench: Bench) -> AnyView {
    let draw = Memo::new(move |_| bench.nearest_draw());
    let run = Run { bench, draw, invocation: Memo::new(move |_| invocation_in(&bench.app.router.route.read())) };
    let traced = use_answer::<Traced>(bench.document, move || {
        Some(Question::Debug(Debugging::Trace { at: draw.get()?, invocation: run.invocation.get()? }))
    });
    let stepper = Stepper::new(bench, traced);
    let watch = watch::Form::new(stepper);
    let (part, part_buttons) = parts(bench, PARTS);
    let has_failed = Memo::new(move |_| traced.outcome().is_some_and(|it| it.is_err()));
    let panel = move || match part.get() {
        0 if !has_failed.get() => untrack(|| variables::view(stepper)),
        1 => untrack(|| watch::view(run, watch)),
        _ => untrack(|| heat::cost(run)),
    };
    let edit = move || {
        let Some((traced, step)) = stepper.current() else { return };
        let line = traced.trace.steps[step].span.line;
        bench.app.router.go(|route| super::opening(route, traced.shader).with("edit", true).with("line", line));
    };
    let run_view = view! {
        {stepper.controls()}
        {notes(move || Some(traced.get()?.notes.clone()))}
        {stepper.nan_note()}
        {source::view(stepper, move |line| watch.aim(line, None))}
        {stepper.stack()}
    };
    let is_chosen = Memo::new(move |_| run.invocation.read().is_some());
    let chooser = move || match (draw.get(), is_chosen.get()) {
        (None, _) => Some(empty("The capture has no draws.")),
        (_, true) => None,
        (_, false) => Some(untrack(|| heat::cost(run))),
    };
    view! {
        <div class="toolbar wrapping">
            {move || draw.get().map(command_link)}
            {subject_controls(run)}
            {candidates(run, stepper)}
            <span class="grow"></span>
            {button("Edit", "Edit the shader at this line", move || traced.get().is_some(), edit)}
        </div>
        {chooser}
        <div class="column" hidden=move || !is_chosen.get() on:keydown=move |event| stepper.on_key(&event)>
            {once_answered(traced, run_view.into_any())}
            <div class="debug-panel">
                <div class="toolbar footer">{part_buttons}</div>
                {move || is_chosen.get().then(panel)}
            </div>
        </div>
    }
    .into_any()
}

fn subject_controls(run: Run) -> AnyView {
    let is_vertex = Memo::new(move |_| matches!(run.subject(), Some(Subject::Vertex(_))));
    let fields = move || match is_vertex.get() {
        true => {
            let vertex = move || if let Some(Subject::Vertex(vertex)) = run.subject() { vertex } else { 0 };
            let instance = move || run.invocation.get().and_then(|it| it.instance);
            let open = move |vertex, instance| run.open(Invocation { instance, ..Subject::Vertex(vertex).into() });
            view! {
                {number_field("Vertex", move || vertex().into(), move |it| open(it as u32, instance()))}
                <span class="dim">"instance"</span>
                {number_field("Instance", move || instance().unwrap_or(0).into(), move |it| open(vertex(), Some(it as u32)))}
            }
            .into_any()
        }
        false => {
            let field = move |(axis, label): (usize, &'static str)| {
                number_field(
                    label,
                    move || run.pixel().unwrap_or_default()[axis].into(),
                    move |number| {
                        let mut pixel = run.pixel().unwrap_or_default();
                        pixel[axis] = number as u32;
                        run.open(Subject::Pixel(pixel, None).into());
                    },
                )
            };
            [(0, "Pixel x"), (1, "Pixel y")].map(field).into_any()
        }
    };
    let to_pixels = move || run.bench.app.router.go(|route| Bench::showing(route, "debug"));
    view! {
        <div class="toggles">
            {toggle("Pixel", "Pick a pixel of the draw", move || !is_vertex.get(), to_pixels)}
            {toggle("Vertex", "Step through the vertex shader", move || is_vertex.get(), move || run.open(Subject::Vertex(0).into()))}
        </div>
        <span class="coordinates">{fields}</span>
    }
    .into_any()
}

/// Chooses among the primitives that cover the pixel.
fn candidates(run: Run, stepper: Stepper) -> AnyView {
    let all = move || stepper.traced.get().map(|traced| traced.candidates.clone()).unwrap_or_default();
    let choose = move |text: String| {
        let found = all().into_iter().find(|it| it.to_string() == text);
        found.zip(run.pixel()).into_iter().for_each(|(found, pixel)| run.open(found.invocation(pixel)));
    };
    select(
        "Primitive",
        move || all().iter().map(|it| (it.to_string(), it.to_string())).collect(),
        move || all().iter().find(|it| it.chosen).map(Candidate::to_string).unwrap_or_default(),
        choose,
    )
}
