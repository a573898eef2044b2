//! A buffer as a table, laid out as its draw reads it, in hexadecimal, or as the user writes.

use afterimage_analysis::{
    buffers::{BufferInfo, BufferList, HEX},
    inspection::{File, Inspection},
    protocol::Question,
    text::{self, Line, Span},
};
use afterimage_format::ObjectKind;
use leptos::prelude::*;

use crate::{
    engine::Answer,
    model::Bench,
    widgets::{Table, copy_button, line, notes, once_answered, save_button, select, uses_link},
};

const FIRST_CUSTOM: &str = "vec4 value";

pub fn view(bench: Bench) -> AnyView {
    let asked = move || bench.object().filter(|object| object.kind == ObjectKind::Buffer);
    let buffer =
        bench.answer::<BufferInfo>(move |at| Some(Question::Inspect(Inspection::Buffer { at, buffer: asked() })));
    let layout = bench.app.router.param::<String>("layout");
    let custom = bench.app.router.param::<String>("custom");
    // A layout that this draw lacks gives way to its first.
    let choice = Memo::new(move |_| {
        let is_offered =
            |name: &String| name == HEX || buffer.get().is_some_and(|it| it.layouts.iter().any(|it| it.0 == *name));
        let first = || Some(buffer.get()?.layouts.first()?.0.clone());
        custom.get().or_else(|| layout.get().filter(is_offered)).or_else(first).unwrap_or(HEX.into())
    });
    let table =
        Table::new(move || buffer.get().and_then(|it| Some(it.layout(&choice.get()).ok()?.sheet(it.bytes.clone()))));
    let problems = move || {
        let buffer = buffer.get()?;
        let problem = buffer.layout(&choice.get()).err().map(|cause| format!("Cannot use this layout: {cause}."));
        Some(buffer.notes.iter().cloned().chain(problem).collect())
    };
    let named = move |file: &dyn Fn(_) -> File| {
        buffer.get().and_then(|it| Some((bench.at()?, it.buffer.to_string(), file(it.buffer))))
    };
    let content = view! {
        {notes(problems)}
        {table.plain_view("Buffer contents")}
        <div class="toolbar footer readout">{move || buffer.get().map(|it| line(&summary(&it, it.bytes.len(), table.rows())))}</div>
    };
    view! {
        <div class="toolbar wrapping">
            {buffer_select(bench, buffer)}
            {layout_controls(bench, buffer, choice, custom)}
            {uses_link(move || Some(buffer.get()?.buffer))}
            {save_button("CSV", "Save the table", move || named(&|buffer| File::BufferCsv { buffer, layout: choice.get() }))}
            {save_button("BIN", "Save the bytes", move || named(&|buffer| File::Bytes { buffer }))}
            {copy_button("Copy the table as text", move || table.text())}
        </div>
        {once_answered(buffer, content.into_any())}
    }
    .into_any()
}

fn summary(info: &BufferInfo, bytes: usize, rows: usize) -> Line {
    let line =
        Line::new().object(Some(info.buffer)).dim(format!(" {} ", text::bytes(bytes as u64))).constant(info.usage);
    let line = line.dim(format!(" · {}", text::counted(rows, "row")));
    info.draw.into_iter().fold(line, |line, draw| line.dim(" · layouts from ").with(Span::Command(draw)))
}

fn buffer_select(bench: Bench, buffer: Answer<BufferInfo>) -> AnyView {
    let list = bench.answer::<BufferList>(|at| Some(Question::Inspect(Inspection::Buffers { at })));
    let options = move || {
        let (outline, all) = (bench.outline(), list.get().map(|list| list.0.clone()).unwrap_or_default());
        let all = all
            .into_iter()
            .map(|(id, size)| (id.to_string(), format!("{} · {}", outline.name_of(id), text::bytes(size))));
        let following =
            buffer.get().filter(|_| bench.object().is_none()).map(|it| format!(": {}", outline.name_of(it.buffer)));
        [(String::new(), format!("The command's first{}", following.unwrap_or_default()))]
            .into_iter()
            .chain(all)
            .collect()
    };
    let chosen = move || bench.object().map(|object| object.to_string()).unwrap_or_default();
    select("Buffer", options, chosen, move |value| {
        bench.app.router.go(|route| Bench::showing(route, "buffers").with("object", value));
    })
}

fn layout_controls(
    bench: Bench,
    buffer: Answer<BufferInfo>,
    choice: Memo<String>,
    custom: Memo<Option<String>>,
) -> AnyView {
    let router = bench.app.router;
    let options = move || {
        let known =
            buffer.get().map(|it| it.layouts.iter().map(|it| it.0.clone()).collect::<Vec<_>>()).unwrap_or_default();
        let named = known.into_iter().chain([HEX.into()]).map(|name| (name.clone(), name));
        named.chain([(String::new(), "custom…".into())]).collect()
    };
    let is_custom = move || custom.read().is_some();
    let choose = move |name: String| match name.is_empty() {
        true => router.go(|route| route.with("custom", FIRST_CUSTOM)),
        false => router.go(|route| route.without("custom").with("layout", name)),
    };
    view! {
        {select("Layout", options, move || if is_custom() { String::new() } else { choice.get() }, choose)}
        <span class="field">
            <input
                class="headline"
                type="text"
                aria-label="Custom layout"
                title="Such as: vec3 position, ubyte4n colour, pad 4, offset 16"
                spellcheck="false"
                hidden=move || !is_custom()
                prop:value=move || custom.get().unwrap_or_default()
                on:input=move |event| router.adjust(|route| route.with("custom", event_target_value(&event)))
            />
        </span>
    }
    .into_any()
}
