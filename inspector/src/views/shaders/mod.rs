//! A program's shaders and its reflection.

mod edit;
pub(super) mod source;

use afterimage_analysis::{
    glsl::Stage,
    protocol::Question,
    reports::{ProgramList, ProgramReport, ProgramSummary, ShaderSource},
};
use afterimage_format::{ObjectId, constants::VERTEX_SHADER};
use leptos::prelude::*;

use crate::{
    model::Bench,
    widgets::{answered, copy_button, empty, link, report, toggle},
};

const REFLECTION: &str = "reflection";

/// The program that is, or holds, the chosen object; failing that, the one in use.
fn chosen(list: &ProgramList, object: Option<ObjectId>) -> Option<ObjectId> {
    let holds = |program: &&ProgramSummary| object.is_some_and(|it| program.id == it || program.shaders.contains(&it));
    let holders = list.programs.iter().filter(holds).map(|program| program.id);
    let in_use = list.in_use.filter(|&id| list.programs.iter().any(|program| program.id == id));
    holders.max_by_key(|&id| Some(id) == in_use).or(in_use).or(list.programs.first().map(|program| program.id))
}

fn stage_name(shader: &ShaderSource) -> &'static str {
    if shader.stage == VERTEX_SHADER { "Vertex" } else { "Fragment" }
}

pub fn view(bench: Bench) -> AnyView {
    let list = bench.answer::<ProgramList>(|at| Some(Question::Programs { at }));
    let id = Memo::new(move |_| chosen(&list.get()?.value, bench.object()));
    let answer = bench.answer::<ProgramReport>(move |at| Some(Question::Program { at, program: id.get()? }));
    // Stepping between draws of one program keeps the scroll position and the search.
    let program = Memo::new(move |_| answer.get().map(|reply| reply.value.clone()));
    let asked = bench.app.router.param::<String>("part");
    let part = Memo::new(move |_| {
        let program = program.read();
        let shaders = &program.as_ref()?.shaders;
        let preferred = |shader: &&ShaderSource| (Some(shader.id) == bench.object(), !shader.compiled);
        asked.get().or_else(|| Some(stage_name(shaders.iter().max_by_key(preferred)?).to_lowercase()))
    });
    let options = source::Options::new();

    let (router, is_editing) = (bench.app.router, bench.app.router.param::<bool>("edit"));
    let subject = Memo::new(move |_| {
        let ProgramReport { id, shaders, extensions, .. } = program.get()?;
        let shader = shaders.into_iter().find(|shader| Some(stage_name(shader).to_lowercase()) == part.get())?;
        let (stage, original) = (Stage::of(shader.stage), shader.original.unwrap_or(shader.source));
        Some(edit::Subject { program: id, shader: shader.id, stage, original, extensions })
    });
    let is_editing = move || is_editing.get().unwrap_or(false);
    // An edit that mends a shader must not turn the view to the other one.
    let switch_editing = move || {
        router
            .go(|route| route.with("edit", !is_editing()).with("part", part.get().unwrap_or_default()).without("line"));
    };
    let edit_button =
        move || subject.read().is_some().then(|| toggle("Edit", "Change this shader", is_editing, switch_editing));

    let content = move || {
        if let Some(subject) = is_editing().then(|| subject.get()).flatten() {
            return untrack(|| edit::view(bench, subject));
        }
        let Some(program) = program.get() else {
            return match id.get() {
                Some(_) => answered(answer, |_| ().into_any()),
                None => answered(list, |_| empty("No program has been linked by this command.")),
            };
        };
        match program.shaders.iter().find(|shader| Some(stage_name(shader).to_lowercase()) == part.get()) {
            Some(shader) => untrack(|| source::view(bench, shader.clone(), program.extensions.clone(), options)),
            None => {
                let text = program.reflection.to_string();
                let copy = copy_button("Copy the reflection as text", move || Some(text.clone()));
                super::with_toolbar(view! { <span class="grow"></span> {copy} }, report(&program.reflection))
            }
        }
    };
    let log = move || {
        let log = program.read().as_ref()?.log.trim_matches(['\0', ' ', '\n']).to_string();
        (!log.is_empty()).then(|| view! { <pre class="log" tabindex="0">"Link log: " {log}</pre> })
    };
    view! {
        <div class="toolbar">
            {move || list.get().map(|list| picker(bench, &list, id.get()))}
            <div class="segments">{move || program.read().as_ref().map(|program| parts(program, part.get()))}</div>
            <span class="grow"></span>
            {edit_button}
        </div>
        {log}
        {content}
    }
    .into_any()
}

fn picker(bench: Bench, list: &ProgramList, shown: Option<ObjectId>) -> AnyView {
    let option = |program: &ProgramSummary| {
        let in_use = if list.in_use == Some(program.id) { " (in use)" } else { "" };
        let failed = if program.linked { "" } else { " (did not link)" };
        let label = bench.outline().labels.get(&program.id).map(|label| format!(" {label}")).unwrap_or_default();
        let text = format!("{}{label}{in_use}{failed}", program.id);
        view! { <option value=program.id.to_string() selected=shown == Some(program.id)>{text}</option> }
    };
    let options: Vec<_> = list.programs.iter().map(option).collect();
    let choose = move |event| bench.app.router.go(|route| route.with("object", event_target_value(&event)));
    view! { <select aria-label="Program" on:change=choose>{options}</select> }.into_any()
}

fn parts(program: &ProgramReport, shown: Option<String>) -> AnyView {
    let part = |name: &str, title: String, failed: bool| {
        let id = name.to_lowercase();
        let class = if shown.as_deref().unwrap_or(REFLECTION) == id { "current" } else { "" };
        let text = view! { {name.to_string()} {failed.then(|| view! { <span class="warning">" failed"</span> })} };
        link(class, title, text.into_any(), move |route| route.with("part", &id))
    };
    let stages = program.shaders.iter().map(|it| part(stage_name(it), it.id.to_string(), !it.compiled));
    stages
        .chain([part("Reflection", "Active attributes, uniforms and blocks".into(), false)])
        .collect::<Vec<_>>()
        .into_any()
}
