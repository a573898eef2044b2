//! The tree of frames, groups, passes and calls.

mod row;
mod tree;

use afterimage_analysis::{
    outline::{Item, Marks},
    protocol::Question,
    text::{Line, counted},
};
use leptos::{ev::KeyboardEvent, prelude::*};

use self::tree::Tree;
use crate::{
    browser::focus,
    engine::use_answer,
    model::Bench,
    widgets::{Icon, checkbox, empty, icon_button, search_box},
};

/// The id of the element whose click switches the filter.
pub const DRAWS_ONLY: &str = "draws-only";

pub fn pane(bench: Bench) -> AnyView {
    let tree = Tree::new(bench);
    let shown = Memo::new(move |_| tree.rows.read().get(tree.list.range.get()).unwrap_or_default().to_vec());
    let lines = use_answer::<Vec<(usize, Line)>>(bench.document, move || {
        Some(Question::Lines { commands: commands(shown.read().iter().map(|row| row.item)) })
    });
    let rows = view! { <For each=move || shown.get() key=|row| *row children=move |it| row::view(tree, it, lines) /> };
    let cursor_id =
        move || tree.cursor.get().filter(|&item| shown.read().iter().any(|row| row.item == item)).map(row::id);
    let list = tree.list.view("tree", "Commands", rows.into_any());
    let no_rows = move || tree.rows.read().is_empty().then(|| empty("No command matches."));
    // The arrow keys work at once, unless the user is busy with another control.
    Effect::new(|| {
        if document().active_element() == document().body().map(Into::into) {
            focus("commands");
        }
    });
    let into_tree = |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | "ArrowDown") {
            focus("commands");
        }
    };
    view! {
        <div class="toolbar">
            <span class="field" on:keydown=into_tree>{search_box("command-search", "Search commands", tree.query)}</span>
            {checkbox("Draws only", tree.draws_only).attr("id", DRAWS_ONLY)}
        </div>
        {no_rows}
        {list
            .attr("id", "commands")
            .attr("aria-activedescendant", cursor_id)
            .attr("hidden", move || tree.rows.read().is_empty())
            .add_any_attr(leptos::ev::on(leptos::ev::keydown, move |event| tree.on_key(&event)))}
        <div class="toolbar footer">
            <span class="grow dim">{move || tally(bench)}</span>
            {icon_button(Icon::Copy, "Copy the listed commands as text", move || copy(tree))}
        </div>
    }
    .into_any()
}

fn commands(items: impl Iterator<Item = Item>) -> Vec<usize> {
    items.filter_map(|item| if let Item::Command(command) = item { Some(command) } else { None }).collect()
}

fn tally(bench: Bench) -> String {
    let outline = bench.outline();
    let marked =
        [(Marks::REDUNDANT, "redundant"), (Marks::REJECTED, "failing")].map(|(it, name)| (outline.count(it), name));
    let marked = marked.into_iter().filter(|&(count, _)| count > 0).map(|(count, name)| format!("{count} {name}"));
    let totals = [counted(outline.marks.len(), "call"), counted(outline.count(Marks::DRAW), "draw")];
    totals.into_iter().chain(marked).collect::<Vec<_>>().join(" · ")
}

fn copy(tree: Tree) {
    let Bench { app, document } = tree.bench;
    let (engine, commands) = (document.engine(), commands(tree.rows.get().iter().map(|row| row.item)));
    app.attempt("copy", async move {
        let lines = engine.ask::<Vec<(usize, Line)>>(&Question::Lines { commands }).await?;
        app.copy(lines.iter().map(|(command, line)| format!("#{command} {line}\n")).collect());
        Ok(())
    });
}
