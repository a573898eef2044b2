//! The running shader's source, with breakpoints, each line's cost, and values beside their lines.

use std::collections::BTreeSet;

use afterimage_analysis::{
    debugger::LineCost,
    glsl::{
        lexer,
        listing::{Listing, ListingRow},
    },
    text::{Line, counted},
};
use leptos::prelude::*;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::stepper::Stepper;
use crate::{
    views::shaders::source::{folded, pieces},
    widgets::{VirtualList, line},
};

/// `pick` is told of a click on a line's text.
pub fn view(stepper: Stepper, pick: impl Fn(u32) + Copy + Send + Sync + 'static) -> AnyView {
    let Stepper { traced, breakpoints, .. } = stepper;
    let listing =
        Memo::new(move |_| traced.get().map(|it| Listing::new(&it.source, "", &it.extensions)).unwrap_or_default());
    let costs = Memo::new(move |_| traced.get().map(|it| it.trace.costs()).unwrap_or_default());
    let beside =
        Memo::new(move |_| stepper.current().map(|(it, step)| it.trace.beside_lines(step)).unwrap_or_default());
    let span = Memo::new(move |_| Some(traced.get()?.trace.steps.get(stepper.shown()?)?.span));
    let unfolded = RwSignal::new(BTreeSet::new());
    let rows = Memo::new(move |_| listing.read().rows(|run| !unfolded.read().contains(&run.start)));
    let list = VirtualList::new(move || rows.read().len());
    Effect::new(move |_| {
        let wanted = ListingRow::Line(span.get()?.line as usize - 1);
        list.reveal(rows.read_untracked().iter().position(|row| *row == wanted)?);
        request_animation_frame(reveal_statement);
        Some(())
    });

    let source_line = move |index: usize| {
        let (number, listing) = (index as u32 + 1, listing.read());
        let (text, span) = (&listing.lines[index], span.get().filter(|span| span.touches(number)));
        let marked = span.zip(traced.get()).and_then(|(span, traced)| {
            let start = lexer::line_start(&traced.source, number)?;
            Some(span.start.saturating_sub(start)..span.end.saturating_sub(start).min(text.text.len()))
        });
        let toggle = move |_| breakpoints.update(|lines| _ = lines.remove(&number) || lines.insert(number));
        let values =
            beside.read().get(&number).map(|values: &Line| view! { <span class="beside">{line(values)}</span> });
        view! {
            <div class="source-line traced" class:inactive=!text.active class:current=span.is_some() data-line=number>
                <button
                    class="gutter"
                    type="button"
                    tabindex=if span.is_some() { "0" } else { "-1" }
                    title="Breakpoint"
                    aria-pressed=move || breakpoints.read().contains(&number).to_string()
                    on:click=toggle
                >
                    {number}
                </button>
                {cost(costs.read().get(&number).copied().unwrap_or_default())}
                <span on:click=move |_| pick(number)>{pieces(&text.marking(marked.as_slice()))}</span>
                {values}
            </div>
        }
        .into_any()
    };
    let shown = move || {
        let row = |row: &ListingRow| match row {
            ListingRow::Line(index) | ListingRow::Message(index, _) => source_line(*index),
            ListingRow::Folded(lines) => folded(lines, unfolded),
        };
        rows.read().get(list.range.get()).unwrap_or_default().iter().map(row).collect::<Vec<_>>()
    };
    view! { <div class="source">{list.view("region", "Running shader", shown.into_any())}</div> }.into_any()
}

fn cost(LineCost { statements, texture_reads }: LineCost) -> AnyView {
    let title = format!("{}, {}", counted(statements, "statement"), counted(texture_reads, "texture read"));
    view! {
        <span class="cost" title=title>
            {(statements > 0).then(|| format!("{statements}×"))}
            <span class="constant">{(texture_reads > 0).then(|| format!(" {texture_reads}t"))}</span>
        </span>
    }
    .into_any()
}

/// In minified source, the statement can lie far to the right.
fn reveal_statement() {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    if let Ok(Some(mark)) = document().query_selector(".traced mark") {
        mark.scroll_into_view_with_scroll_into_view_options(&options);
    }
}
