//! Text from the engine, with its colours and links.

use afterimage_analysis::text::{Line, Span, rounded};
use afterimage_format::ObjectId;
use leptos::{ev::MouseEvent, prelude::*};

use crate::{
    model::{App, Bench, Route},
    views,
};

/// As a context, it keeps the links below out of the tab order: a tree is one tab stop.
#[derive(Clone)]
pub struct NoTabStops;

/// A link that changes the route as it is when the link is followed.
pub fn link(
    class: &'static str,
    title: String,
    content: AnyView,
    change: impl Fn(Route) -> Route + 'static,
) -> AnyView {
    let router = App::get().router;
    let href = change(router.route.get_untracked()).href();
    let follow = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            router.go(&change);
        }
    };
    let tabindex = use_context::<NoTabStops>().map(|_| "-1");
    view! { <a class=class href=href title=title tabindex=tabindex on:click=follow>{content}</a> }.into_any()
}

/// The object's label, or else its id, which opens it in the view for its kind.
pub fn object_link(object: ObjectId) -> AnyView {
    let name = Bench::get().document.outline.read_untracked().name_of(object);
    link("object", object.to_string(), name.into_any(), move |route| views::opening(route, object))
}

pub fn command_link(command: usize) -> AnyView {
    let title = format!("Select command {command}");
    link("command", title, format!("#{command}").into_any(), move |route| Bench::selecting(route, command))
}

pub fn line(line: &Line) -> AnyView {
    line.0.iter().map(span).collect::<Vec<_>>().into_any()
}

fn span(span: &Span) -> AnyView {
    let class = match span {
        Span::Plain(text) => return text.clone().into_any(),
        Span::Object(object) => return object_link(*object),
        Span::Command(command) => return command_link(*command),
        Span::Matrix(rows) => return matrix(rows),
        Span::Swatch([red, green, blue]) => {
            return view! { <span class="swatch" style:background=format!("rgb({red} {green} {blue})")></span> }
                .into_any();
        }
        Span::Dim(_) => "dim",
        Span::Function(_) => "function",
        Span::Constant(_) => "constant",
        Span::Number(_) => "number",
        Span::Quote(_) => "quote",
        Span::Warning(_) => "warning",
    };
    view! { <span class=class>{span.to_string()}</span> }.into_any()
}

fn matrix(rows: &[Vec<String>]) -> AnyView {
    let columns = format!("repeat({}, auto)", rows.first().map_or(1, Vec::len));
    let cell = |text: &String| {
        let is_finite = text.parse().is_ok_and(f32::is_finite);
        view! { <span class:warning=!is_finite class:dim=text == "0" title=text.clone()>{rounded(text)}</span> }
    };
    let cells: Vec<_> = rows.iter().flatten().map(cell).collect();
    view! { <span class="matrix number" style:grid-template-columns=columns>{cells}</span> }.into_any()
}
