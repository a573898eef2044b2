//! The first draw that differs with its causes, and all else that a comparison found.

use afterimage_analysis::diff::{Cause, Diff, First};
use leptos::prelude::*;

use crate::widgets::command_link;

/// `select` shows one of B's commands.
pub fn view(diff: &Diff, select: impl Fn(usize) + Copy + Send + 'static) -> AnyView {
    let growth = diff.growth.iter().map(|growth| format!("More live objects: {growth}"));
    let rest = diff.draws.lines().into_iter().chain(growth).chain(diff.notes.iter().cloned());
    view! {
        <p class="diff-verdict" role="status" data-same=diff.same.to_string()>{diff.headline()}</p>
        {diff.first.as_ref().map(|it| first(it, select))}
        {rest.map(|line| view! { <p>{line}</p> }).collect_view()}
    }
    .into_any()
}

fn first(first: &First, select: impl Fn(usize) + Copy + Send + 'static) -> AnyView {
    let button = first.b.map(
        |command| view! { <button class="text" type="button" on:click=move |_| select(command)>"Show it"</button> },
    );
    let cause = |cause: &Cause| {
        let (sentence, lines) = cause.message.split_once('\n').unwrap_or((&cause.message, ""));
        view! {
            <li>
                {with_code(sentence)} " " {cause.set_by.b.map(command_link)}
                {(!lines.is_empty()).then(|| view! { <pre>{lines.to_owned()}</pre> })}
                <p class="dim">{first.effect(cause)}</p>
            </li>
        }
    };
    view! {
        <p>{with_code(&first.headline())} " " {button}</p>
        <ol aria-label="Causes">{first.causes.iter().map(cause).collect_view()}</ol>
        {first.remarks().into_iter().map(|remark| view! { <p>{remark}</p> }).collect_view()}
    }
    .into_any()
}

/// Shows what stands between backticks as code.
fn with_code(sentence: &str) -> AnyView {
    let parts = sentence.split('`').map(str::to_owned).enumerate();
    let parts = parts
        .map(|(index, part)| if index % 2 == 1 { view! { <code>{part}</code> }.into_any() } else { part.into_any() });
    parts.collect::<Vec<_>>().into_any()
}
