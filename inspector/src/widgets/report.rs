//! A report: sections in columns, whose values link to their commands and can be edited.

use afterimage_analysis::{
    edit::{Change, Edit},
    reports::{Editable, Entry, Report, Section},
    state::{Origin, Surface},
};
use leptos::{ev::KeyboardEvent, html::Input, prelude::*};

use super::{Icon, command_link, icon_button, line};
use crate::model::Bench;

type Thumbnail<'a> = &'a dyn Fn(Surface, u32) -> AnyView;

/// A section with more entries than this may go on in the next column.
const UNBROKEN_ENTRIES: usize = 12;

pub fn report(report: &Report) -> AnyView {
    report_with_thumbnails(report, &|_, _| ().into_any())
}

pub fn report_with_thumbnails(report: &Report, thumbnail: Thumbnail) -> AnyView {
    let columns = report.0.chunk_by(|_, next| !next.starts_column).map(|sections| {
        view! { <div class="sections">{sections.iter().map(|it| section(it, thumbnail)).collect_view()}</div> }
    });
    view! { <div class="report">{columns.collect_view()}</div> }.into_any()
}

fn section(section: &Section, thumbnail: Thumbnail) -> AnyView {
    let groups = section.entries.chunk_by(|first, next| first.extra == next.extra && (next.nested || next.extra));
    let groups = groups.map(|entries| match entries[0].thumbnail {
        _ if entries[0].extra => extras(entries.to_vec()),
        Some((surface, aspect)) => {
            let rows = rows(entries);
            view! { <div class="pictured">{thumbnail(surface, aspect)}<div>{rows}</div></div> }.into_any()
        }
        None => rows(entries),
    });
    let is_long = section.entries.len() > UNBROKEN_ENTRIES;
    view! {
        <section aria-label=section.title.clone() class:long=is_long>
            <h2>{section.title.clone()} " " {line(&section.subtitle)}</h2>
            {groups.collect::<Vec<_>>()}
        </section>
    }
    .into_any()
}

fn rows(entries: &[Entry]) -> AnyView {
    entries.iter().map(entry_row).collect::<Vec<_>>().into_any()
}

fn extras(entries: Vec<Entry>) -> AnyView {
    let is_shown = RwSignal::new(false);
    let changed = entries.iter().any(|entry| entry.was.is_some());
    let label = format!("Show {} more", entries.iter().filter(|entry| entry.nested == entries[0].nested).count());
    let content = move || match is_shown.get() {
        true => rows(&entries),
        false => view! {
            <div class="entry" class:changed=changed>
                <button class="text" type="button" on:click=move |_| is_shown.set(true)>{label.clone()}</button>
            </div>
        }
        .into_any(),
    };
    content.into_any()
}

pub fn entry_row(entry: &Entry) -> AnyView {
    let value = match entry.editable.clone() {
        Some(editable) => editable_value(entry, editable),
        None => line(&entry.value),
    };
    let origin = entry.origin.map(|origin| match origin {
        Origin::Command(command) => command_link(command as usize),
        Origin::Setup => view! { <span class="earlier" title="Set before the capture began"></span> }.into_any(),
        Origin::Default => view! { <span title="Never set">"default"</span> }.into_any(),
    });
    let aside = (!entry.aside.is_empty()).then(|| view! { <small>{entry.aside.clone()}</small> });
    view! {
        <div
            class="entry"
            class:changed=entry.was.is_some()
            class:nested=entry.nested
            data-name=entry.name.clone()
            title=entry.was.as_ref().map(|was| format!("At the previous draw: {was}"))
        >
            <span class="name">{entry.name.clone()}{aside}</span>
            <span class="value">{value}</span>
            <span class="origin">{origin}</span>
        </div>
    }
    .into_any()
}

fn editable_value(entry: &Entry, editable: Editable) -> AnyView {
    let (is_editing, value) = (RwSignal::new(false), entry.value.clone());
    let label = format!("Edit {}", entry.name);
    let content = move || match is_editing.get() {
        true => editor(label.clone(), editable.clone(), is_editing),
        false => (line(&value), icon_button(Icon::Pencil, label.clone(), move || is_editing.set(true))).into_any(),
    };
    content.into_any()
}

fn editor(label: String, Editable { name, value }: Editable, is_editing: RwSignal<bool>) -> AnyView {
    let (bench, input) = (Bench::get(), NodeRef::<Input>::new());
    Effect::new(move |_| input.get().inspect(|input| input.select()).and_then(|input| input.focus().ok()));
    let on_key = move |event: KeyboardEvent| match (event.key().as_str(), bench.at()) {
        ("Enter", Some(command)) => {
            let change = Change::Override { name: name.clone(), value: event_target_value(&event) };
            bench.app.attempt("make this edit", bench.document.edit(Edit { command, change }));
        }
        ("Escape", _) => is_editing.set(false),
        _ => {}
    };
    view! {
        <input
            type="text"
            aria-label=label
            title="Enter replays the frame with this value for this command. Escape cancels."
            spellcheck="false"
            value=value
            node_ref=input
            on:keydown=on_key
        />
    }
    .into_any()
}
