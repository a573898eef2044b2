//! Icons, buttons and fields.

use leptos::prelude::*;

use crate::model::App;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Logo,
    Play,
    Pause,
    Step,
    Record,
    Open,
    Download,
    Copy,
    Close,
    Chevron,
    Previous,
    Next,
    Pencil,
    Power,
    Theme,
    Keyboard,
    Search,
    Expand,
}

/// Strokes on a 16 by 16 grid.
fn path(icon: Icon) -> &'static str {
    match icon {
        Icon::Logo => "M1 13 6 3l5 10zM8.5 3l5 10M11 3l4.5 9",
        Icon::Play => "M4.5 3v10l8-5z",
        Icon::Pause => "M5.5 3v10M10.5 3v10",
        Icon::Step => "M3.5 3v10l6.5-5zM12.5 3v10",
        Icon::Record => "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3",
        Icon::Open => "M2 4v8.5h12v-7H8L6.5 3.5H2z",
        Icon::Download => "M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
        Icon::Copy => "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
        Icon::Close => "m4 4 8 8M12 4l-8 8",
        Icon::Chevron | Icon::Next => "m6 4 4 4-4 4",
        Icon::Previous => "M10 4 6 8l4 4",
        Icon::Pencil => "m3 13 .5-3 7-7L13 5.5l-7 7z",
        Icon::Power => "M8 2v6M4.8 4.2a5 5 0 1 0 6.4 0",
        Icon::Theme => "M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a4.8 4.8 0 0 0 7 7",
        Icon::Keyboard => "M1.5 4h13v8h-13zM4 6.5h.01M6.7 6.5h.01M9.3 6.5h.01M12 6.5h.01M5 9.5h6",
        Icon::Expand => "M9.5 2.5h4v4M6.5 13.5h-4v-4M13.5 2.5 9.5 6.5M2.5 13.5l4-4",
        Icon::Search => "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5 14 14",
    }
}

pub fn icon(icon: Icon) -> AnyView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=path(icon) /></svg> }.into_any()
}

pub fn icon_button(symbol: Icon, label: impl Into<String>, act: impl Fn() + 'static) -> AnyView {
    let label = label.into();
    view! {
        <button class="quiet" type="button" title=label.clone() aria-label=label on:click=move |_| act()>
            {icon(symbol)}
        </button>
    }
    .into_any()
}

pub fn button(
    text: &'static str,
    title: impl Into<String>,
    is_enabled: impl Fn() -> bool + Send + Sync + 'static,
    act: impl Fn() + 'static,
) -> AnyView {
    view! { <button type="button" title=title.into() disabled=move || !is_enabled() on:click=move |_| act()>{text}</button> }
        .into_any()
}

pub fn copy_button(label: &'static str, text: impl Fn() -> Option<String> + 'static) -> AnyView {
    let app = App::get();
    icon_button(Icon::Copy, label, move || text().into_iter().for_each(|text| app.copy(text)))
}

pub fn checkbox(label: &'static str, is_on: RwSignal<bool>) -> AnyView {
    view! { <label class="check"><input type="checkbox" bind:checked=is_on />{label}</label> }.into_any()
}

pub fn search_box(id: &'static str, label: &'static str, query: RwSignal<String>) -> AnyView {
    view! { <input id=id type="search" placeholder=label aria-label=label spellcheck="false" bind:value=query /> }
        .into_any()
}
