//! What each pass and draw costs, and why the draws are not fewer.

use std::sync::Arc;

use afterimage_analysis::{
    inspection::Inspection,
    protocol::Question,
    statistics::{Counts, Statistics, Timing},
    text,
};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;

use crate::{
    engine::{Answer, Task, use_answer},
    model::Bench,
    widgets::{Table, checkbox, copy_button, notes, once_answered, parts},
};

const PARTS: &[(&str, &str)] = &[("Draws", "Each draw"), ("Batching", "What keeps the draws apart, in sum")];
/// Timer queries need the worker to be idle for a moment before they answer.
const POLL_MS: u32 = 30;

#[derive(Clone, Copy)]
struct Timer {
    timing: RwSignal<Option<Arc<Timing>>>,
    is_running: RwSignal<bool>,
    failure: RwSignal<Option<String>>,
    task: StoredValue<Option<Task>, LocalStorage>,
}

impl Timer {
    /// An edit makes the times stale.
    fn new(bench: Bench) -> Self {
        let (timing, is_running, failure) = Default::default();
        let timer = Self { timing, is_running, failure, task: StoredValue::new_local(None) };
        Effect::watch(move || bench.document.track_edits(), move |(), _, _| timer.reset(None), false);
        timer
    }

    fn reset(self, task: Option<Task>) {
        self.is_running.set(task.is_some());
        self.task.set_value(task);
        self.timing.set(None);
        self.failure.set(None);
    }

    fn start(self, bench: Bench, fenced: bool) {
        let engine = bench.document.engine();
        self.reset(Some(Task::spawn(async move {
            for step in 0.. {
                match engine.ask::<Timing>(&Question::Inspect(Inspection::Time { restart: step == 0, fenced })).await {
                    Ok(reply) if reply.replays > 0 => self.timing.set(Some(Arc::new(reply.value))),
                    Ok(_) => {}
                    Err(cause) => self.failure.set(Some(format!("Cannot time the capture: {cause}."))),
                }
                if self.failure.read_untracked().is_some() || self.timing.get_untracked().is_some_and(|it| it.is_done) {
                    break;
                }
                TimeoutFuture::new(POLL_MS).await;
            }
            self.is_running.set(false);
        })));
    }

    fn describe(self) -> String {
        self.timing.get().map_or("GPU time comes from replaying the capture several times.".into(), |it| it.describe())
    }
}

pub fn view(bench: Bench) -> AnyView {
    let statistics = use_answer::<Statistics>(bench.document, || Some(Question::Inspect(Inspection::Statistics)));
    let (timer, (part, part_buttons), costliest_first) = (Timer::new(bench), parts(bench, PARTS), RwSignal::new(false));
    let select =
        move |command: Option<usize>| command.map(|it| bench.app.router.adjust(|route| Bench::selecting(route, it)));

    let passes =
        Table::new(move || Some(statistics.get()?.pass_sheet(&bench.outline(), timer.timing.get().as_deref())));
    let select_pass =
        move |row: usize| select(bench.outline().passes.get(row).map(|pass| pass.last_write)).unwrap_or(());
    let order = Memo::new(move |_| {
        let (mut draws, timing) = (statistics.get().map(|it| it.draws.clone()).unwrap_or_default(), timer.timing.get());
        if costliest_first.get() {
            let nanoseconds = |command: usize| timing.as_ref().map(|it| (it.of(command..command + 1) * 1e6) as u64);
            draws.sort_by_cached_key(|draw| std::cmp::Reverse((nanoseconds(draw.0), draw.2)));
        }
        draws
    });
    let draws = Table::new(move || Some(Statistics::draw_sheet(order.get(), timer.timing.get().as_deref())));
    let current_draw = move || bench.at().and_then(|at| order.read().iter().position(|draw| draw.0 == at));
    let select_draw = move |row: usize| select(order.read().get(row).map(|draw| draw.0)).unwrap_or(());
    let batching = Table::new(move || Some(statistics.get()?.batching_sheet()));
    let lower = move || match part.get() {
        0 => untrack(|| draws.view("Draws", current_draw, select_draw)),
        _ => untrack(|| batching.plain_view("Batching")),
    };
    let text = move || {
        let how = timer.timing.get().map(|timing| timing.describe());
        Some(how.into_iter().chain([passes.text()?, batching.text()?, draws.text()?]).collect::<Vec<_>>().join("\n"))
    };
    let content = view! {
        {totals(statistics, timer)}
        <div class="column pass-costs" style=move || format!("--rows: {}", passes.rows())>
            {passes.view("Passes", move || bench.outline().pass_of(bench.at()?), select_pass)}
        </div>
        <div class="toolbar">
            {part_buttons} <span class="grow"></span> {move || (part.get() == 0).then(|| checkbox("Costliest first", costliest_first))}
        </div>
        {lower}
    };
    view! {
        {timer_bar(bench, timer, copy_button("Copy the statistics as text", text))}
        {notes(move || Some(vec![timer.failure.get()?]))}
        {once_answered(statistics, content.into_any())}
    }
    .into_any()
}

fn timer_bar(bench: Bench, timer: Timer, copy: AnyView) -> AnyView {
    let fenced = RwSignal::new(false);
    view! {
        <div class="toolbar">
            <button type="button" disabled=timer.is_running on:click=move |_| timer.start(bench, fenced.get())>
                {move || if timer.is_running.get() { "Measuring…" } else { "Measure GPU time" }}
            </button>
            <span class="grow dim" role="status" data-name="method" title=move || timer.describe()>{move || timer.describe()}</span>
            <span title="Estimate by waiting for the GPU, even where there are timer queries">{checkbox("Fenced", fenced)}</span>
            {copy}
        </div>
    }
    .into_any()
}

fn totals(statistics: Answer<Statistics>, timer: Timer) -> AnyView {
    let tiles = move || {
        let Counts { calls, draws, primitives, uploads, uploaded_bytes, changes, redundant } = statistics.get()?.total;
        let number = text::grouped;
        let time =
            timer.timing.get().map(|timing| (timing.method.title(), format!("{:.2} ms", timing.of(0..usize::MAX))));
        let tiles = [
            ("Calls", number(calls)),
            ("Draws", number(draws)),
            ("Primitives", number(primitives)),
            (
                "Uploads",
                if uploads == 0 {
                    number(0)
                } else {
                    format!("{} · {}", number(uploads), text::bytes(uploaded_bytes))
                },
            ),
            ("Changes", number(changes)),
            ("Redundant", number(redundant)),
        ];
        let tile = |(name, value): (&'static str, String)| {
            view! { <div class="tile" data-name=name><span class="dim">{name}</span><strong>{value}</strong></div> }
        };
        Some(tiles.into_iter().chain(time).map(tile).collect_view())
    };
    view! { <div class="tiles">{tiles}</div> }.into_any()
}
