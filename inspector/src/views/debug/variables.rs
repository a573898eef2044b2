//! The texture reads of a step, and the variables in scope at it.

use std::collections::BTreeSet;

use afterimage_analysis::{
    debugger::{Lookup, Texel, Variable, Write},
    glsl::tree::Storage,
};
use afterimage_format::constants::COLOR;
use leptos::prelude::*;

use super::stepper::Stepper;
use crate::{
    views::opening_surface,
    widgets::{line, link},
};

const GROUPS: [(Storage, &str); 5] = [
    (Storage::Local, "Locals"),
    (Storage::Output, "Outputs"),
    (Storage::Global, "Globals"),
    (Storage::Input, "Inputs"),
    (Storage::Uniform, "Uniforms"),
];

pub fn view(stepper: Stepper) -> AnyView {
    let opened = RwSignal::new(BTreeSet::new());
    let content = move || {
        let (traced, at) = stepper.current()?;
        let step = traced.trace.steps.get(stepper.shown()?)?;
        let variables = traced.trace.variables_at(at, step.scope);
        let group =
            |title: &'static str, rows: Vec<AnyView>| (!rows.is_empty()).then(|| (view! { <h2>{title}</h2> }, rows));
        let groups = GROUPS.map(|(storage, title)| {
            let members = variables.iter().filter(|(variable, _)| variable.storage == storage);
            group(title, members.map(|(variable, leaves)| rows(variable, leaves, opened)).collect())
        });
        Some((group("Texture reads", step.lookups.iter().map(lookup).collect()), groups))
    };
    view! { <div class="scroll variables" tabindex="0" role="region" aria-label="Variables">{content}</div> }.into_any()
}

fn row(name: String, label: AnyView, type_name: String, value: AnyView) -> AnyView {
    view! { <div class="variable" data-name=name><span>{label}</span><span class="dim">{type_name}</span><span>{value}</span></div> }
        .into_any()
}

/// A struct or an array opens into a row for each leaf.
fn rows(variable: &Variable, leaves: &[&Write], opened: RwSignal<BTreeSet<String>>) -> AnyView {
    let (name, type_name) = (variable.name.clone(), variable.type_name.clone());
    let remark = |text: String| view! { <span class="dim">{text}</span> }.into_any();
    match leaves {
        [] => row(
            name.clone(),
            name.into_any(),
            type_name,
            remark(if variable.leaves == 0 { "" } else { "not set" }.into()),
        ),
        [only] if only.path.is_empty() => row(name.clone(), name.into_any(), type_name, line(&only.value.line())),
        _ => {
            let (is_open, key) = (opened.read().contains(&name), name.clone());
            let toggle = move |_| opened.update(|names| _ = names.remove(&key) || names.insert(key.clone()));
            let label = view! { <button class="text" type="button" aria-expanded=is_open.to_string() on:click=toggle>{name.clone()}</button> };
            let leaf = |Write { path, value, .. }: &&Write| {
                row(
                    format!("{name}{path}"),
                    format!("  {path}").into_any(),
                    value.basic.to_string(),
                    line(&value.line()),
                )
            };
            let inside: Vec<_> = leaves.iter().take(if is_open { usize::MAX } else { 0 }).map(leaf).collect();
            let summary = remark(format!("{} of {} values known", leaves.len(), variable.leaves));
            (row(name.clone(), label.into_any(), type_name, summary), inside).into_any()
        }
    }
}

fn lookup(lookup: &Lookup) -> AnyView {
    let texel = lookup.texel.map(|Texel { texture, surface, x, y }| {
        let open = move |route| opening_surface(route, surface, COLOR).without("aspect").with("x", x).with("y", y);
        link("texel", "Show this texel".into(), format!("{texture} at {x}, {y}").into_any(), open)
    });
    view! { <div class="lookup">{line(&lookup.describe())} " " {texel}</div> }.into_any()
}
