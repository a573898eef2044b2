//! Controls that choose among values, and the notes that go with an answer.

use afterimage_analysis::{
    inspection::{File, Inspection},
    protocol::Question,
};
use afterimage_format::ObjectId;
use leptos::prelude::*;

use super::{Icon, icon, link};
use crate::{engine::Answer, model::Bench};

/// `options` gives each value with its text. With fewer than two there is nothing to choose, and it does not show.
pub fn select(
    label: &'static str,
    options: impl Fn() -> Vec<(String, String)> + Send + Sync + 'static,
    chosen: impl Fn() -> String + Send + Sync + 'static,
    choose: impl Fn(String) + 'static,
) -> AnyView {
    let (options, chosen) = (Memo::new(move |_| options()), Memo::new(move |_| chosen()));
    let option = move |(value, text): (String, String)| {
        view! { <option value=value.clone() prop:selected=move || *chosen.read() == value>{text}</option> }
    };
    view! {
        <select
            aria-label=label
            title=label
            hidden=move || options.read().len() < 2
            on:change=move |event| choose(event_target_value(&event))
        >
            {move || options.get().into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}

pub fn toggle(
    text: &'static str,
    title: &'static str,
    is_on: impl Fn() -> bool + Send + Sync + 'static,
    press: impl Fn() + 'static,
) -> AnyView {
    view! {
        <button class="toggle" type="button" title=title aria-pressed=move || is_on().to_string() on:click=move |_| press()>
            {text}
        </button>
    }
    .into_any()
}

pub fn switch(text: &'static str, title: &'static str, is_on: RwSignal<bool>) -> AnyView {
    toggle(text, title, move || is_on.get(), move || is_on.set(!is_on.get()))
}

/// The parts of a view, as buttons that keep the chosen one's name in the URL. The first is the default.
pub fn parts(bench: Bench, names: &'static [(&'static str, &'static str)]) -> (Memo<usize>, AnyView) {
    let router = bench.app.router;
    let asked = router.param::<String>("part");
    let chosen =
        Memo::new(move |_| names.iter().position(|(name, _)| Some(name.to_lowercase()) == asked.get()).unwrap_or(0));
    let buttons = names.iter().enumerate().map(|(index, &(name, title))| {
        toggle(
            name,
            title,
            move || chosen.get() == index,
            move || router.go(|route| route.with("part", name.to_lowercase())),
        )
    });
    (chosen, view! { <div class="toggles">{buttons.collect_view()}</div> }.into_any())
}

/// A field that reports each finite number entered.
pub fn number_field(
    label: &'static str,
    value: impl Fn() -> f64 + Send + Sync + 'static,
    set: impl Fn(f64) + 'static,
) -> AnyView {
    let enter = move |event| event_target_value(&event).parse().ok().filter(|it: &f64| it.is_finite()).map(&set);
    let text = move || afterimage_analysis::text::float(value() as f32);
    view! {
        <input class="figure" type="number" step="any" aria-label=label title=label prop:value=text on:change=move |event| {
            enter(event);
        } />
    }
    .into_any()
}

/// `file` gives the command, the stem's last part and the file. `ending` is also the button's text.
pub fn save_button(
    ending: &'static str,
    title: &'static str,
    file: impl Fn() -> Option<(usize, String, File)> + 'static,
) -> AnyView {
    let Bench { app, document } = Bench::get();
    let save = move |_| {
        if let Some((at, what, file)) = file() {
            let name = format!("{}-{at}-{what}.{}", document.stem(), ending.to_lowercase());
            app.save(document, name, Question::Inspect(Inspection::Save { at, file }));
        }
    };
    view! { <button class="toggle" type="button" title=title on:click=save>{icon(Icon::Download)} {ending}</button> }
        .into_any()
}

/// Leads to an object's creation stack, reads and writes.
pub fn uses_link(object: impl Fn() -> Option<ObjectId> + Send + Sync + 'static) -> AnyView {
    let object = Memo::new(move |_| object());
    let open = |object| move |route| Bench::showing(route, "resources").with("object", object);
    let title = "Where it was created, and each read and write";
    (move || Some(link("uses", title.into(), "Uses".into_any(), open(object.get()?)))).into_any()
}

/// Sentences on why what shows is less than exact or complete.
pub fn notes(sentences: impl Fn() -> Option<Vec<String>> + Send + Sync + 'static) -> AnyView {
    let note = |sentence: String| view! { <p class="note" role="status">{sentence}</p> };
    (move || sentences().unwrap_or_default().into_iter().map(note).collect_view()).into_any()
}

/// Shows `content` while there is an answer, without building it anew for each, and otherwise why there is none.
pub fn once_answered<T: Send + Sync + 'static>(answer: Answer<T>, content: AnyView) -> AnyView {
    let is_missing = Memo::new(move |_| answer.get().is_none());
    view! {
        {move || is_missing.get().then(|| super::answered(answer, |_| ().into_any()))}
        <div class="answer column" hidden=is_missing aria-busy=move || answer.is_pending().to_string()>{content}</div>
    }
    .into_any()
}
