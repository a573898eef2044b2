//! Every object, what it costs and who uses it, and the flow between passes.

mod graph;

use afterimage_analysis::{
    inspection::Inspection,
    protocol::Question,
    text,
    usage::{Inventory, Item, Memory, ObjectReport, Order},
};
use leptos::prelude::*;

use crate::{
    engine::use_answer,
    model::Bench,
    widgets::{Table, checkbox, copy_button, empty, once_answered, parts, report, search_box, select},
};

const PARTS: &[(&str, &str)] =
    &[("Objects", "Every object, with its memory and uses"), ("Passes", "Which pass feeds which")];
const ORDERS: [(Order, &str); 3] = [(Order::Size, "by size"), (Order::Use, "by use"), (Order::Name, "by name")];

pub fn view(bench: Bench) -> AnyView {
    let part = parts(bench, PARTS).0;
    let content = move || {
        let render = [objects, graph::view][part.get()];
        untrack(|| render(bench, parts(bench, PARTS).1))
    };
    content.into_any()
}

fn objects(bench: Bench, part_buttons: AnyView) -> AnyView {
    let inventory = use_answer::<Inventory>(bench.document, || Some(Question::Inspect(Inspection::Inventory)));
    let (query, only_unused, order) = (RwSignal::new(String::new()), RwSignal::new(false), RwSignal::new(0));
    let items = Memo::new(move |_| {
        inventory
            .get()
            .map(|it| it.matching(&query.get(), only_unused.get(), ORDERS[order.get()].0))
            .unwrap_or_default()
    });
    let table = Table::new(move || Some(Item::sheet(items.get())));
    let selected = move || bench.object().and_then(|object| items.read().iter().position(|item| item.id == object));
    let choose = move |row: usize| bench.app.router.adjust(|route| route.with("object", items.read()[row].id));
    let orders = || ORDERS.iter().enumerate().map(|(index, (_, name))| (index.to_string(), name.to_string())).collect();
    let text = move || {
        let memory =
            inventory.get()?.memory.iter().map(|it| format!("{}: {}\n", it.name, memory_text(it))).collect::<String>();
        Some(memory + &table.text()?)
    };
    let content = view! {
        {move || inventory.get().map(|inventory| memory(&inventory.memory))}
        {table.view("Objects", selected, choose)}
        {details(bench)}
    };
    view! {
        <div class="toolbar wrapping">
            {part_buttons}
            {search_box("view-search", "Filter the objects", query)}
            {checkbox("Unused", only_unused)}
            {select("Order", orders, move || order.get().to_string(), move |index| order.set(index.parse().unwrap_or(0)))}
            {copy_button("Copy the objects as text", text)}
        </div>
        {once_answered(inventory, content.into_any())}
    }
    .into_any()
}

fn memory_text(kind: &Memory) -> String {
    format!("{} in {}, {} unused", text::bytes(kind.bytes), kind.count, text::bytes(kind.unused_bytes))
}

fn memory(kinds: &[Memory]) -> AnyView {
    let total = kinds.iter().map(|kind| kind.bytes).fold(0, u64::saturating_add);
    let tile = |kind: &Memory| {
        let [all, unused] = [kind.bytes, kind.unused_bytes].map(|bytes| bytes as f64 / total.max(1) as f64 * 100.0);
        view! {
            <div class="tile" data-name=kind.name.clone() title=memory_text(kind)>
                <span class="dim">{format!("{} · {}", kind.name, kind.count)}</span>
                <strong>{text::bytes(kind.bytes)}</strong>
                <span class="meter" style=format!("--all: {all}%; --used: {}%", all - unused)></span>
                <span class="dim">{format!("{} unused", text::bytes(kind.unused_bytes))}</span>
            </div>
        }
    };
    view! {
        <div class="tiles">
            <div class="tile">
                <span class="dim">"Live memory"</span>
                <strong>{text::bytes(total)}</strong>
                <span class="dim">"without the canvas and the driver's padding"</span>
            </div>
            {kinds.iter().map(tile).collect_view()}
        </div>
    }
    .into_any()
}

fn details(bench: Bench) -> AnyView {
    let question = move || Some(Question::Inspect(Inspection::Object { object: bench.object()? }));
    let object = use_answer::<ObjectReport>(bench.document, question);
    let uses = Table::new(move || Some(object.get()?.sheet(&bench.outline())));
    let current = move || object.get()?.uses.binary_search_by_key(&bench.at()?, |(it, _)| it.command).ok();
    let choose = move |row: usize| {
        if let Some((chosen, _)) = object.get().and_then(|object| object.uses.get(row).copied()) {
            bench.app.router.adjust(|route| Bench::selecting(route, chosen.command));
        }
    };
    let text = move || Some(format!("{}## Uses\n{}", object.get()?.report, uses.text()?));
    let content = view! {
        <div class="object-details">
            <div class="scroll one-column" tabindex="0">{move || object.get().map(|object| report(&object.report))}</div>
            {copy_button("Copy this object as text", text)}
            <div class="column" hidden=move || uses.rows() == 0>{uses.view("Uses", current, choose)}</div>
            {move || (uses.rows() == 0).then(|| empty("No command reads or writes it."))}
        </div>
    };
    view! { <div class="column details" hidden=move || bench.object().is_none()>{once_answered(object, content.into_any())}</div> }
        .into_any()
}
