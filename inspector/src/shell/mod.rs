//! The frame around everything: the top bar, the tabs of open captures, dialogs and notices.

mod actions;
mod dialogs;
mod top_bar;

use gloo::timers::callback::Timeout;
use leptos::{
    ev::{DragEvent, KeyboardEvent},
    prelude::*,
};

pub use top_bar::FILE_PICKER;

use crate::{
    browser::on_window,
    model::{App, Bench, Document, Notice, Status},
    pages::{home, support},
    panes::workbench,
    widgets::{Icon, failure, icon_button, loading},
};

const NOTICE_MS: u32 = 2500;

#[derive(Clone, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "there is one at a time")]
enum Page {
    Home,
    Support,
    Capture(Document),
    /// By its id.
    Awaited(String),
}

pub fn app() -> AnyView {
    let app = App::new();
    let page = Memo::new(move |_| {
        let route = app.router.route.read();
        match (app.active.get(), route.get("capture"), route.get::<String>("page").as_deref()) {
            (Some(document), ..) => Page::Capture(document),
            (_, Some(id), _) => Page::Awaited(id),
            (.., Some("support")) => Page::Support,
            _ => Page::Home,
        }
    });
    Effect::new(move |_| {
        let name = app.active.get().map(|document| format!("{} · ", document.name()));
        document().set_title(&format!("{}Afterimage", name.unwrap_or_default()));
        document()
            .document_element()?
            .set_attribute("data-theme", if app.is_dark.get() { "dark" } else { "light" })
            .ok()
    });
    on_window("keydown", move |event: &KeyboardEvent| actions::on_key(app, event));

    let is_home = Memo::new(move |_| page.get() == Page::Home);
    // Keyed, so that nothing of one page's elements, such as a scroll position, carries over to the next.
    let key = |page: &Page| match page {
        Page::Capture(document) => format!("open {}", document.id()),
        Page::Awaited(id) => format!("awaited {id}"),
        other => (*other == Page::Home).to_string(),
    };
    view! {
        {top_bar::view(app)}
        {tabs(app, page)}
        <main>
            {home::view(app, is_home)}
            <For each=move || [page.get()] key=key children=move |page| content(app, page) />
        </main>
        {dialogs::view(app)}
        {notice(app)}
        {drop_target(app)}
    }
    .into_any()
}

fn content(app: App, page: Page) -> AnyView {
    match page {
        Page::Home => ().into_any(),
        Page::Support => support::view(),
        Page::Awaited(id) => (move || match app.unavailable.get().filter(|(failed, _)| *failed == id) {
            Some((_, cause)) => failure("This capture cannot be opened", &cause),
            None => loading("Loading the capture…"),
        })
        .into_any(),
        Page::Capture(document) => (move || match document.status.get() {
            Status::Loading => loading(format!("Reading {}…", document.name())),
            Status::Failed(cause) => failure(format!("{} cannot be opened", document.name()), &cause),
            Status::Ready => untrack(|| workbench(Bench { app, document })),
        })
        .into_any(),
    }
}

fn tabs(app: App, page: Memo<Page>) -> AnyView {
    let tab = move |name: String, shows: Page, show: Box<dyn Fn()>, close: Option<AnyView>| {
        let is_current = Memo::new(move |_| page.get() == shows);
        view! {
            <span class="page-tab" class:current=is_current>
                <button type="button" aria-current=move || is_current.get().then_some("page") on:click=move |_| show()>
                    {name}
                </button>
                {close}
            </span>
        }
        .into_any()
    };
    let capture_tab = move |document: Document| {
        let close = icon_button(Icon::Close, format!("Close {}", document.name()), move || app.close(document));
        tab(document.name(), Page::Capture(document), Box::new(move || app.show(document)), Some(close))
    };
    view! {
        <nav class="page-tabs" aria-label="Open captures">
            {tab("Live".into(), Page::Home, Box::new(move || app.show_home()), None)}
            <For each=move || app.documents.get() key=|document| document.id() children=capture_tab />
            <span class="grow"></span>
            {tab("WebGL support".into(), Page::Support, Box::new(move || app.show_support()), None)}
        </nav>
    }
    .into_any()
}

/// Good news goes by itself. A failure stays until it is dismissed.
fn notice(app: App) -> AnyView {
    let content = move || match app.notice.get()? {
        Notice::Busy(text) => Some(
            view! { <div class="notice loading" role="status"><span class="spinner"></span> {text}</div> }.into_any(),
        ),
        Notice::Done(text) => {
            StoredValue::new_local(Timeout::new(NOTICE_MS, move || app.notice.set(None)));
            Some(view! { <div class="notice" role="status">{text}</div> }.into_any())
        }
        Notice::Failed(text) => {
            let dismiss = icon_button(Icon::Close, "Dismiss", move || app.notice.set(None));
            Some(view! { <div class="notice failed" role="alert"><span>{text}</span> {dismiss}</div> }.into_any())
        }
    };
    content.into_any()
}

fn drop_target(app: App) -> AnyView {
    let is_over = app.is_dragging;
    let with_files = |event: &DragEvent| event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0));
    on_window("dragover", move |event: &DragEvent| {
        if with_files(event).is_some() {
            event.prevent_default();
            is_over.set(true);
        }
    });
    on_window("dragleave", move |event: &DragEvent| is_over.update(|it| *it &= event.related_target().is_some()));
    on_window("drop", move |event: &DragEvent| {
        is_over.set(false);
        if let Some(data) = with_files(event) {
            event.prevent_default();
            app.open_files(data.files());
        }
    });
    // It also covers the demo, whose iframe would take the drop.
    view! { <div class="drop-target" hidden=move || !is_over.get()>"Drop captures or source maps"</div> }.into_any()
}
