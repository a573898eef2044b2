//! The passes from top to bottom, with a line from each to those that take what it wrote.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use afterimage_analysis::{
    inspection::Inspection,
    outline::Outline,
    protocol::Question,
    text::{self, Line},
    usage::{Flow, PassNode, lanes},
};
use afterimage_format::ObjectId;
use leptos::prelude::*;

use crate::{
    engine::use_answer,
    model::Bench,
    widgets::{copy_button, empty, line, link, once_answered},
};

/// In sixteenths of a rem, as the drawing's units. The style sheet gives rows the same height.
const ROW: usize = 60;
const LANE: usize = 12;
const MARGIN: usize = 20;
const MOST_LANES: usize = 14;
/// How many passes show at once, around the selected one.
const PAGE: usize = 100;

pub fn view(bench: Bench, part_buttons: AnyView) -> AnyView {
    let nodes = use_answer::<Vec<PassNode>>(bench.document, || Some(Question::Inspect(Inspection::PassGraph)));
    let current = Memo::new(move |_| bench.outline().pass_of(bench.at()?));
    let shown = Memo::new(move |_| {
        let first = current.get().unwrap_or(0) / PAGE * PAGE;
        first..(first + PAGE).min(nodes.get().map_or(0, |nodes| nodes.len())).min(bench.outline().passes.len())
    });
    let content = move || {
        let (nodes, outline, shown) = (nodes.get()?, bench.outline(), shown.get());
        if shown.is_empty() {
            return Some(empty("No command draws, clears or blits."));
        }
        let rows = shown.clone().map(|index| row(&outline, index, &nodes[index], current)).collect_view();
        Some(view! { <div class="pass-graph">{wires(&nodes, shown, current)} <ol>{rows}</ol></div> }.into_any())
    };
    let text = move || {
        let (nodes, outline) = (nodes.get()?, bench.outline());
        let describe =
            |(index, node)| format!("{}\n  {}\n  {}\n", outline.pass_title(index), inputs(node), outputs(node));
        Some(nodes.iter().enumerate().map(describe).collect())
    };
    let extent = move || match (shown.get(), bench.outline().passes.len()) {
        (shown, all) if shown.len() < all => {
            format!("Passes {} to {} of {all}, around the selection", shown.start + 1, shown.end)
        }
        _ => "A solid line is read; a dashed one is drawn over.".into(),
    };
    view! {
        <div class="toolbar">
            {part_buttons} <span class="grow dim">{extent}</span> {copy_button("Copy the graph as text", text)}
        </div>
        {once_answered(nodes, view! { <div class="scroll" tabindex="0">{content}</div> }.into_any())}
    }
    .into_any()
}

fn named(line: Line, object: Option<ObjectId>) -> Line {
    if object.is_some() { line.object(object) } else { line.plain("canvas") }
}

fn inputs(node: &PassNode) -> Line {
    let start = Line::new().dim(if node.inputs.is_empty() { "takes nothing from other passes" } else { "takes  " });
    let mut sources = BTreeMap::<_, BTreeSet<_>>::new();
    node.inputs.iter().for_each(|flow| sources.entry(flow.object).or_default().extend([flow.from + 1]));
    sources.into_iter().fold(start, |line, (object, passes)| {
        let passes: Vec<_> = passes.iter().map(usize::to_string).collect();
        named(line, object).dim(format!(" ({})  ", passes.join(", ")))
    })
}

fn outputs(node: &PassNode) -> Line {
    let start = Line::new().dim(if node.outputs.is_empty() { "writes nothing" } else { "writes " });
    node.outputs.iter().fold(start, |line, &object| named(line, object).dim("  "))
}

fn row(outline: &Outline, index: usize, node: &PassNode, current: Memo<Option<usize>>) -> AnyView {
    let pass = &outline.passes[index];
    let (last, [width, height]) = (pass.last_write, pass.size);
    let title = outline.pass_title(index).into_any();
    let title = link("pass", "Select its last draw".into(), title, move |route| Bench::selecting(route, last));
    view! {
        <li aria-current=move || (current.get() == Some(index)).to_string()>
            <p>{title} <span class="dim">{format!(" {width}×{height} · {}", text::counted(pass.draws, "draw"))}</span></p>
            <p class="headline" title=inputs(node).to_string()>{line(&inputs(node))}</p>
            <p class="headline">{line(&outputs(node))}</p>
        </li>
    }
    .into_any()
}

fn wires(nodes: &[PassNode], shown: Range<usize>, current: Memo<Option<usize>>) -> AnyView {
    let lanes = lanes(nodes);
    let lane_count = lanes.values().max().map_or(0, |last| last + 1).min(MOST_LANES);
    let (width, height) = (lane_count * LANE + MARGIN + LANE, shown.len() * ROW);
    let middle = |pass: usize| (pass as f64 - shown.start as f64 + 0.5) * ROW as f64;
    let wire = |(to, &Flow { from, is_continued, .. }): (usize, &Flow)| {
        let lane = lanes.get(&from).map_or(0, |lane| lane % MOST_LANES);
        let (reach, start, end) = (MARGIN - 6 + lane * LANE, middle(from) + 12.0, middle(to) - 12.0);
        let path = format!("M{width} {start}h-{reach}q-6 0 -6 6V{}q0 6 6 6h{reach}m-5 -3.5l5 3.5l-5 3.5", end - 6.0);
        let is_near = move || [Some(from), Some(to)].contains(&current.get());
        view! { <path d=path data-tone=from % 4 data-continued=is_continued data-near=is_near /> }
    };
    let flows = shown.clone().flat_map(|to| nodes[to].inputs.iter().map(move |flow| (to, flow)));
    view! {
        <svg aria-hidden="true" viewBox=format!("0 0 {width} {height}") style:width=format!("{}rem", width as f64 / 16.0)>
            {flows.map(wire).collect_view()}
        </svg>
    }
    .into_any()
}
