//! One row of the tree.

use afterimage_analysis::{
    outline::{Item, Marks, NodeKind, Row},
    text::{Line, counted},
};
use leptos::{ev::MouseEvent, prelude::*};

use super::tree::Tree;
use crate::{
    engine::Answer,
    widgets::{Icon, NoTabStops, icon, line},
};

pub fn id(item: Item) -> String {
    match item {
        Item::Node(node) => format!("node-{node}"),
        Item::Command(command) => format!("command-{command}"),
    }
}

pub fn view(tree: Tree, Row { item, depth }: Row, lines: Answer<Vec<(usize, Line)>>) -> AnyView {
    let bench = tree.bench;
    provide_context(NoTabStops);
    let content = match item {
        Item::Node(index) => (move || node(tree, index)).into_any(),
        Item::Command(number) => command(tree, number, lines),
    };
    let is_expanded = move || match item {
        Item::Node(node) if bench.outline().can_collapse(node) => {
            Some((!tree.collapsed.read().contains(&node)).to_string())
        }
        _ => None,
    };
    view! {
        <div
            id=id(item)
            class=move || classes(tree, item)
            role="treeitem"
            aria-expanded=is_expanded
            aria-selected=move || (tree.cursor.get() == Some(item)).to_string()
            style=("--depth", depth.to_string())
            on:click=move |_| bench.app.router.go(|route| tree.selecting(route, item))
        >
            {content}
        </div>
    }
    .attr("aria-level", depth + 1)
    .into_any()
}

fn classes(tree: Tree, item: Item) -> String {
    let (outline, document) = (tree.bench.outline(), tree.bench.document);
    let Item::Command(command) = item else { return "row node".into() };
    let marks = [
        ("row call", true),
        ("draw", outline.has(command, Marks::DRAW)),
        ("writes", outline.has(command, Marks::WRITES_TARGETS)),
        ("redundant", outline.has(command, Marks::REDUNDANT)),
        ("rejected", outline.has(command, Marks::REJECTED)),
        ("edited", document.edits.read().iter().any(|edit| edit.command == command)),
        ("off", document.is_off(command)),
    ];
    marks.into_iter().filter_map(|(class, is_on)| is_on.then_some(class)).collect::<Vec<_>>().join(" ")
}

/// A control for the pointer. The keyboard has a key for it.
fn handle(class: &'static str, title: &'static str, symbol: Icon, act: impl Fn() + 'static) -> AnyView {
    let click = move |event: MouseEvent| {
        event.stop_propagation();
        act();
    };
    view! { <span class=class title=title aria-hidden="true" on:click=click>{icon(symbol)}</span> }.into_any()
}

fn node(tree: Tree, index: usize) -> Option<AnyView> {
    let outline = tree.bench.outline();
    let node = outline.nodes.get(index)?;
    if let NodeKind::Event(text) = &node.kind {
        return Some(view! { <span class="text event">{text.clone()}</span> }.into_any());
    }
    let toggle = move || tree.set_collapsed(index, !tree.collapsed.get().contains(&index));
    let content = view! {
        {handle("twisty", "Collapse or expand", Icon::Chevron, toggle)}
        <span class="text">{line(&outline.title(node))}</span>
        <span class="dim tally">{counted(node.draws, "draw")}</span>
    };
    Some(content.into_any())
}

fn command(tree: Tree, number: usize, lines: Answer<Vec<(usize, Line)>>) -> AnyView {
    let bench = tree.bench;
    let text = Memo::new(move |before: Option<&Line>| {
        let found = lines.get().and_then(|lines| Some(lines.iter().find(|(it, _)| *it == number)?.1.clone()));
        found.or(before.cloned()).unwrap_or_default()
    });
    let badge = move || {
        let marks = [
            (Marks::REJECTED, "error", "WebGL rejected this call"),
            (Marks::REDUNDANT, "=", "Redundant: it sets what was already set"),
        ];
        let (_, text, title) = marks.into_iter().find(|&(mark, ..)| bench.outline().has(number, mark))?;
        Some(view! { <span class="badge" title=title>{text}</span> })
    };
    view! {
        <span class="index">{number} " "</span>
        <span class="text" title=move || text.read().to_string()>{move || line(&text.read())}</span>
        {badge}
        {handle("switch", "Switch off or on (x)", Icon::Power, move || bench.toggle(number))}
    }
    .into_any()
}
