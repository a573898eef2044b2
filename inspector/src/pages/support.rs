//! This browser's WebGL: versions, renderer, limits and extensions.

use afterimage_analysis::{protocol::Question, reports::Report};
use leptos::prelude::*;

use crate::{
    engine::{Engine, Task},
    views::with_toolbar,
    widgets::{copy_button, failure, loading, report},
};

pub fn view() -> AnyView {
    let support = RwSignal::new(None::<Result<Report, String>>);
    StoredValue::new_local(Task::spawn(async move {
        support.set(Some(Engine::new(None).ask(&Question::Support).await.map(|reply| reply.value)));
    }));
    let content = move || match support.get() {
        None => loading("Asking the browser…"),
        Some(Ok(support)) => report(&support),
        Some(Err(cause)) => failure("WebGL cannot be examined", &cause),
    };
    let toolbar = view! {
        <span class="grow">"WebGL in this browser"</span>
        {copy_button("Copy as text", move || Some(support.get()?.ok()?.to_string()))}
    };
    view! { <div class="pane middle">{with_toolbar(toolbar, content.into_any())}</div> }.into_any()
}
