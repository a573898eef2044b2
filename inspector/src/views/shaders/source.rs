//! One shader's source: coloured, searchable, with its log on its lines.

use std::collections::BTreeSet;

use afterimage_analysis::{
    glsl::listing::{Listing, ListingRow, Style},
    protocol::Question,
    reports::ShaderSource,
    text::counted,
};
use leptos::{ev::KeyboardEvent, prelude::*};

use crate::{
    browser::remembered,
    engine::use_answer,
    model::Bench,
    widgets::{Icon, VirtualList, answered, checkbox, copy_button, icon_button, search_box},
};

/// A minified shader is one line. Past this many pieces the rest of a line has no colours, which keeps the page small.
const MOST_PIECES: usize = 1500;

/// What stays as the user moves between shaders.
#[derive(Clone, Copy)]
pub struct Options {
    query: RwSignal<String>,
    folds: RwSignal<bool>,
    translates: RwSignal<bool>,
}

impl Options {
    pub fn new() -> Self {
        Self { query: RwSignal::default(), folds: remembered("fold", true), translates: RwSignal::new(false) }
    }
}

pub fn view(bench: Bench, shader: ShaderSource, extensions: Vec<String>, options: Options) -> AnyView {
    let Options { query, folds, translates } = options;
    let question = Question::Translate { stage: shader.stage, source: shader.source.clone() };
    let translated = use_answer::<String>(bench.document, move || translates.get().then(|| question.clone()));
    let text = Memo::new(move |_| match translates.get() {
        true => translated.get().map(|text| text.value.clone()).unwrap_or_default(),
        false => shader.source.clone(),
    });
    let listing =
        Memo::new(move |_| Listing::new(&text.read(), if translates.get() { "" } else { &shader.log }, &extensions));

    let found = Memo::new(move |_| {
        let (listing, query) = (listing.read(), query.read());
        (0..listing.lines.len()).filter(|&line| !listing.lines[line].matches(&query).is_empty()).collect::<Vec<_>>()
    });
    let turns = RwSignal::new(0_isize);
    Effect::new(move || query.with(|_| turns.set(0)));
    let nth = Memo::new(move |_| turns.get().checked_rem_euclid(found.read().len() as isize).map(|nth| nth as usize));
    let current = Memo::new(move |_| found.read().get(nth.get()?).copied());

    let unfolded = RwSignal::new(BTreeSet::new());
    let rows = Memo::new(move |_| {
        let holds_current = |run: &std::ops::Range<usize>| current.get().is_some_and(|line| run.contains(&line));
        listing.read().rows(|run| folds.get() && !unfolded.read().contains(&run.start) && !holds_current(run))
    });
    let list = VirtualList::new(move || rows.read().len());
    Effect::new(move || {
        listing.track();
        let is_wanted = |row: &ListingRow| match current.get() {
            Some(line) => *row == ListingRow::Line(line),
            None => matches!(row, ListingRow::Message(..)),
        };
        rows.get_untracked().iter().position(is_wanted).inspect(|&index| list.reveal(index));
    });

    let shown = move || {
        let (listing, rows, query) = (listing.read(), rows.read(), query.read());
        let shown = rows.get(list.range.get()).unwrap_or_default();
        shown.iter().map(|it| row(&listing, it, &query, current.get(), unfolded)).collect::<Vec<_>>()
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            *turns.write() += if event.shift_key() { -1 } else { 1 };
        }
    };
    let tally = move || match nth.get() {
        Some(nth) => format!("{} of {}", nth + 1, counted(found.read().len(), "line")),
        None if query.read().is_empty() => counted(listing.read().lines.len(), "line"),
        None => "No match".into(),
    };
    let general =
        move || listing.read().messages.iter().map(|it| view! { <pre class="log">{it.clone()}</pre> }).collect_view();
    let untranslated =
        move || (translates.get() && translated.get().is_none()).then(|| answered(translated, |_| ().into_any()));
    view! {
        <div class="toolbar">
            <span class="field" on:keydown=on_key>{search_box("view-search", "Find in the shader", query)}</span>
            <span class="dim tally" role="status">{tally}</span>
            {icon_button(Icon::Previous, "Previous match", move || *turns.write() -= 1)}
            {icon_button(Icon::Next, "Next match", move || *turns.write() += 1)}
            {checkbox("Fold inactive", folds)}
            {checkbox("Translated", translates)}
            {copy_button("Copy the source", move || Some(text.get()))}
        </div>
        {general}
        {untranslated}
        <div class="source">{list.view("region", "Shader source", shown.into_any())}</div>
    }
    .into_any()
}

fn row(
    listing: &Listing,
    row: &ListingRow,
    query: &str,
    current: Option<usize>,
    unfolded: RwSignal<BTreeSet<usize>>,
) -> AnyView {
    match *row {
        ListingRow::Line(number) => {
            let line = &listing.lines[number];
            view! {
                <div class="source-line" class:inactive=!line.active class:current=current == Some(number) data-line=number + 1>
                    {pieces(&line.pieces(query))}
                </div>
            }
            .into_any()
        }
        ListingRow::Message(number, nth) => {
            view! { <div class="source-line message">{listing.lines[number].messages[nth].clone()}</div> }.into_any()
        }
        ListingRow::Folded(ref lines) => folded(lines, unfolded),
    }
}

pub fn folded(
    &std::ops::Range { start, end }: &std::ops::Range<usize>,
    unfolded: RwSignal<BTreeSet<usize>>,
) -> AnyView {
    view! {
        <div class="source-line folded">
            <button class="text" type="button" on:click=move |_| _ = unfolded.write().insert(start)>
                {counted(end - start, "inactive line")}
            </button>
        </div>
    }
    .into_any()
}

pub fn pieces(pieces: &[(&str, Style, bool)]) -> AnyView {
    let piece = |&(text, style, is_match): &(&str, Style, bool)| {
        let class = match style {
            _ if is_match => return view! { <mark>{text.to_string()}</mark> }.into_any(),
            Style::Plain => return text.to_string().into_any(),
            Style::Comment => "comment",
            Style::Directive => "directive",
            Style::Keyword => "keyword",
            Style::Type => "constant",
            Style::Builtin => "quote",
            Style::Function => "function",
            Style::Number => "number",
        };
        view! { <span class=class>{text.to_string()}</span> }.into_any()
    };
    let runs = pieces.get(MOST_PIECES..).unwrap_or_default().chunk_by(|a, b| a.2 == b.2);
    let rest = runs.map(|run| piece(&(&run.iter().map(|it| it.0).collect::<String>(), Style::Plain, run[0].2)));
    pieces.iter().take(MOST_PIECES).map(piece).chain(rest).collect::<Vec<_>>().into_any()
}
