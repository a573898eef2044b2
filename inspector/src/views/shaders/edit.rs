//! Editing one shader, with the frame before and after.

use afterimage_analysis::{
    debugger::{Debugging, revision::ShaderEdit},
    edit::Preset,
    glsl::{Stage, listing::Listing},
    protocol::{Encoding, PictureInfo, Question},
    text::counted,
};
use afterimage_format::ObjectId;
use leptos::prelude::*;

use crate::{
    engine::{Answer, use_answer},
    model::{Bench, Document},
    widgets::{Bitmap, bitmap, button, editor, number_field, switch},
};

/// What an editor is open on. It stays the same while the user types.
#[derive(Clone, PartialEq)]
pub struct Subject {
    pub program: ObjectId,
    pub shader: ObjectId,
    pub stage: Stage,
    pub original: String,
    pub extensions: Vec<String>,
}

impl Subject {
    fn edit(&self, source: String) -> ShaderEdit {
        ShaderEdit { shader: self.shader, original: Some(self.original.clone()), source }
    }

    fn among(&self, edits: &[ShaderEdit]) -> Option<ShaderEdit> {
        edits.iter().find(|edit| edit.replaces(self.shader, &self.original)).cloned()
    }
}

pub fn view(bench: Bench, subject: Subject) -> AnyView {
    let (Bench { app, document }, program, stage) = (bench, subject.program, subject.stage);
    let (edits, subject) = (document.shaders, StoredValue::new(subject));
    let draft = move || subject.read_value().among(&edits.drafts.read());
    let text = move || draft().map_or_else(|| subject.read_value().original.clone(), |edit| edit.source);
    let change = move |source| document.draft(subject.read_value().edit(source));
    let messages = Memo::new(move |_| {
        let (built, subject) = (edits.built.read(), subject.read_value());
        let (edit, (log, _)) = subject.among(&built.edits).zip(built.log(subject.shader))?;
        Some(Listing::new(&edit.source, log, &subject.extensions).all_messages())
    });
    let placed = move || {
        let all = messages.get().unwrap_or_default().into_iter();
        all.filter_map(|(line, message)| Some((line? as u32, message))).collect()
    };
    let revealed = RwSignal::new(app.router.route.read_untracked().get("line"));
    let failure = Memo::new(move |_| edits.built.read().failure());
    let problem = move |(line, message): (Option<usize>, String)| {
        let show = move |_| revealed.set(line.map(|line| line as u32));
        let place = line.map(|line| view! { <button class="text" type="button" on:click=show>"Line " {line}</button> });
        view! { <li>{place} " " {message}</li> }
    };
    let problems = move || {
        let own = messages.get().filter(|own| !own.is_empty());
        let all = own.or_else(|| Some(vec![(None, failure.get()?)]))?;
        Some(view! { <ul class="log problems" tabindex="0">{all.into_iter().map(problem).collect_view()}</ul> })
    };
    let status = move || match () {
        () if *edits.drafts.read() != edits.built.read().edits => "Compiling…",
        () if failure.read().is_some() => "The last good picture stays",
        () if draft().is_some() => "Edited",
        () => "As the page gave it",
    };

    let is_edited = move || draft().is_some();
    let revert = move || change(subject.with_value(|it| it.original.clone()));
    let copy = move || draft().into_iter().for_each(|edit| app.copy(edit.patch()));
    let save =
        move || app.save(document, format!("{}-edited.json", document.stem()), Question::Debug(Debugging::Export));
    let push = move |source: Option<String>| {
        let sent = document.push_shader(program, stage.name(), source.as_deref());
        app.attempt("change the page's shader", async { sent });
    };
    let live = document.is_live().then(|| {
        let is_good = move || is_edited() && failure.read().is_none();
        (
            button("Push to page", "Run this source in the live page", is_good, move || push(Some(text()))),
            button("Revert page", "Give the live page its own source again", || true, move || push(None)),
        )
    });
    let compares = RwSignal::new(true);
    view! {
        <div class="toolbar wrapping">
            <span class="grow dim" role="status" data-name="build">{status}</span>
            {switch("Compare", "Show the whole frame before and after", compares)}
            {button("Revert", "Go back to the page's source", is_edited, revert)}
            {button("Copy patch", "Copy the change as a unified diff", is_edited, copy)}
            {button("Save capture", "Save the capture with every edit in it", || true, save)}
            {live}
        </div>
        {editor(text, change, placed, revealed)}
        {problems}
        {controls(document, program)}
        {move || compares.get().then(|| untrack(|| comparison(document)))}
    }
    .into_any()
}

/// A field for each number of each uniform that the edits add.
fn controls(document: Document, program: ObjectId) -> AnyView {
    let presets = move || document.shaders.applied.get().presets.into_iter().filter(move |it| it.program == program);
    let shapes = Memo::new(move |_| presets().map(|it| (it.name, it.value.len())).collect::<Vec<_>>());
    let row = move |(name, count): (String, usize)| {
        let key = StoredValue::new(name.clone());
        let preset = move || presets().find(|it| it.name == *key.read_value());
        let field = move |index: usize| {
            let set = move |number| {
                let Some(Preset { name, mut value, .. }) = untrack(preset) else { return };
                value.get_mut(index).into_iter().for_each(|old| *old = number);
                document.set_preset(Preset { program, name, value });
            };
            number_field("Value", move || preset().and_then(|it| it.value.get(index).copied()).unwrap_or(0.0), set)
        };
        view! {
            <div class="preset" role="group" aria-label=name.clone()>
                <span>{name.clone()}</span> {(0..count).map(field).collect_view()}
            </div>
        }
    };
    let rows = move || shapes.get().into_iter().map(row).collect_view();
    view! { <div class="presets" hidden=move || shapes.read().is_empty()>{rows}</div> }.into_any()
}

fn comparison(document: Document) -> AnyView {
    let before = use_answer::<PictureInfo>(document, || Some(Question::Recorded { at: usize::MAX }));
    let after =
        use_answer(document, || Some(Question::Picture { at: None, skip: Vec::new(), encoding: Encoding::Rgba }));
    let side = |name: &'static str, picture: Answer<PictureInfo>, remark: AnyView| {
        let canvas = bitmap(name, move |canvas| {
            let picture = picture.get()?;
            Bitmap { size: &picture.value, rgba: &picture.bytes }.draw(canvas)
        });
        view! {
            <figure data-name=name aria-busy=move || picture.is_pending().to_string()>
                <div class="thumbnail">{canvas}</div>
                <figcaption>{name} <span class="dim">{remark}</span></figcaption>
            </figure>
        }
    };
    let changed = move || match after.outcome()? {
        Ok(after) => {
            let before = before.get()?;
            let pairs = before.bytes.chunks(4).zip(after.bytes.chunks(4));
            Some(format!(" · {} changed", counted(pairs.filter(|(old, new)| old != new).count(), "pixel")))
        }
        Err(cause) => Some(format!(" · {cause}")),
    };
    view! { <div class="comparison">{side("Before", before, ().into_any())} {side("After", after, changed.into_any())}</div> }
        .into_any()
}
