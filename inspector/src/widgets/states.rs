//! What shows in place of content: while it loads, when there is none, and when it failed.

use std::sync::Arc;

use leptos::prelude::*;

use crate::engine::{Answer, Reply};

pub fn loading(what: impl Into<String>) -> AnyView {
    view! { <div class="placeholder loading" role="status"><span class="spinner"></span>{what.into()}</div> }.into_any()
}

pub fn empty(message: impl Into<String>) -> AnyView {
    view! { <div class="placeholder">{message.into()}</div> }.into_any()
}

/// `cause` is a phrase, as the engine's errors are.
pub fn failure(title: impl Into<String>, cause: &str) -> AnyView {
    view! {
        <div class="placeholder failure" role="alert">
            <strong>{title.into()}</strong>
            <p class="sentence">{cause.trim_end_matches('.').to_string()} "."</p>
        </div>
    }
    .into_any()
}

/// Shows each answer as it comes, and dims it while the next is overdue.
pub fn answered<T: Send + Sync + 'static>(
    answer: Answer<T>,
    show: impl Fn(Arc<Reply<T>>) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let content = move || match answer.outcome() {
        Some(Ok(reply)) => untrack(|| show(reply)),
        Some(Err(cause)) => failure("This cannot be shown", &cause),
        None if answer.is_pending() => loading("Working…"),
        None => empty("There is nothing to show here."),
    };
    view! { <div class="answer" aria-busy=move || answer.is_pending().to_string()>{content}</div> }.into_any()
}
