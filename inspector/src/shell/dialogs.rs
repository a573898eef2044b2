//! The command palette and the list of shortcuts.

use leptos::{
    ev::{KeyboardEvent, MouseEvent},
    html,
    prelude::*,
};

use super::actions::{self, Action};
use crate::{
    model::{App, Dialog},
    widgets::{Icon, icon_button},
};

const MOST_OPTIONS: usize = 12;

const TREE_KEYS: [(&str, &str); 3] =
    [("Move in the command tree", "↑ ↓"), ("Collapse or expand", "← →"), ("First or last row", "Home End")];

pub fn view(app: App) -> AnyView {
    let element = NodeRef::<html::Dialog>::new();
    // At once, so that the focus is back where it was before an action moves it.
    let close = move || {
        element.get_untracked().inspect(|dialog| dialog.close());
        app.dialog.set(None);
    };
    let content = move || {
        let content = match app.dialog.get()? {
            Dialog::Palette => palette(app, close),
            Dialog::Shortcuts => shortcuts(app, close),
        };
        Effect::new(move |_| element.get()?.show_modal().ok());
        Some(content)
    };
    let on_backdrop = move |event: MouseEvent| {
        if event.target() == event.current_target() {
            close();
        }
    };
    let label =
        move || if app.dialog.get() == Some(Dialog::Palette) { "Command palette" } else { "Keyboard shortcuts" };
    view! {
        <dialog node_ref=element aria-label=label on:cancel=move |_: web_sys::Event| close() on:click=on_backdrop>
            {content}
        </dialog>
    }
    .into_any()
}

fn key(key: &str) -> AnyView {
    (!key.is_empty()).then(|| view! { <kbd>{key.to_string()}</kbd> }).into_any()
}

fn shortcuts(app: App, close: impl Fn() + 'static) -> AnyView {
    let actions = actions::fixed(app);
    let keyed = actions.iter().filter(|it| !it.key.is_empty()).map(|it| (it.title.as_str(), it.key.as_str()));
    let rows =
        TREE_KEYS.into_iter().chain(keyed).map(|(title, name)| view! { <li>{title.to_string()} {key(name)}</li> });
    view! {
        <div class="toolbar"><h2 class="grow">"Keyboard shortcuts"</h2> {icon_button(Icon::Close, "Close", close)}</div>
        <ul class="shortcuts">{rows.collect::<Vec<_>>()}</ul>
    }
    .into_any()
}

fn palette(app: App, close: impl Fn() + Copy + Send + 'static) -> AnyView {
    let (query, chosen) = (RwSignal::new(String::new()), RwSignal::new(0));
    let options = move || actions::matching(app, &query.read()).into_iter().take(MOST_OPTIONS).collect::<Vec<_>>();
    let run = move |action: &Action| {
        close();
        (action.run)();
    };
    let on_key = move |event: KeyboardEvent| {
        let options = options();
        match event.key().as_str() {
            "ArrowDown" => chosen.update(|it| *it = (*it + 1).min(options.len().saturating_sub(1))),
            "ArrowUp" => chosen.update(|it| *it = it.saturating_sub(1)),
            "Enter" => options.get(chosen.get()).into_iter().for_each(run),
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |(index, action): (usize, Action)| {
        let (title, name) = (action.title.clone(), key(&action.key));
        let is_chosen = move || (chosen.get() == index).to_string();
        view! {
            <li id=format!("option-{index}") role="option" aria-selected=is_chosen on:click=move |_| run(&action)>
                {title} {name}
            </li>
        }
        .into_any()
    };
    view! {
        <input
            class="palette-input"
            type="text"
            role="combobox"
            aria-label="Action, command number or object"
            placeholder="Type an action, a command's number or an object's name"
            aria-expanded="true"
            aria-controls="options"
            aria-activedescendant=move || (!options().is_empty()).then(|| format!("option-{}", chosen.get()))
            spellcheck="false"
            bind:value=query
            on:input=move |_| chosen.set(0)
            on:keydown=on_key
        />
        <ul id="options" class="options" role="listbox" aria-label="Matches">
            {move || options().into_iter().enumerate().map(option).collect::<Vec<_>>()}
        </ul>
    }
    .into_any()
}
