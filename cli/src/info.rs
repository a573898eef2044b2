//! `afterimage info`

use std::{collections::BTreeMap, path::PathBuf};

use afterimage_format::{
    Capture,
    model::{Context, Note},
};
use anyhow::Result;
use indicatif::HumanBytes;
use serde::Serialize;

use crate::{
    files::CaptureFile,
    terminal::{count, print_json, print_lines},
};

#[derive(clap::Args)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary<'a> {
    #[serde(flatten)]
    context: &'a Context,
    frames: usize,
    commands: usize,
    draws: usize,
    /// Live objects by kind.
    objects: BTreeMap<&'static str, usize>,
    object_bytes: u64,
    notes: &'a [Note],
}

pub fn run(args: &Args) -> Result<()> {
    let file = CaptureFile::read(&args.file)?;
    let summary = Summary::of(&file.capture);
    if args.json { print_json(&summary) } else { print_lines(summary.lines()) }
}

impl<'a> Summary<'a> {
    pub fn of(capture: &'a Capture) -> Self {
        let (mut objects, mut object_bytes) = (BTreeMap::new(), 0_u64);
        for object in capture.objects.iter().filter(|object| !object.deleted) {
            *objects.entry(object.id.kind.name()).or_default() += 1;
            object_bytes = object_bytes.saturating_add(object.bytes);
        }
        Self {
            context: &capture.context,
            frames: capture.frames.len(),
            commands: capture.command_count(),
            draws: capture.draw_count(),
            objects,
            object_bytes,
            notes: &capture.notes,
        }
    }

    pub fn contents(&self) -> String {
        [count(self.frames, "frame"), count(self.commands, "command"), count(self.draws, "draw")].join(", ")
    }

    fn lines(&self) -> Vec<String> {
        let Context { webgl, width, height, attributes, extensions, renderer, user_agent, url, .. } = self.context;
        let flags = [
            ("alpha", attributes.alpha),
            ("depth", attributes.depth),
            ("stencil", attributes.stencil),
            ("antialias", attributes.antialias),
            ("premultipliedAlpha", attributes.premultiplied_alpha),
            ("preserveDrawingBuffer", attributes.preserve_drawing_buffer),
        ];
        let rows = [
            ("Page", url.clone()),
            ("Browser", user_agent.clone()),
            ("Renderer", renderer.clone()),
            ("Context", format!("WebGL {webgl}, {width}×{height}")),
            ("Attributes", list(flags.iter().filter(|(_, on)| *on).map(|(name, _)| name.to_string()))),
            ("Extensions", list(extensions.iter().cloned())),
            ("Contents", self.contents()),
            ("Objects", list(self.objects.iter().map(|(kind, number)| format!("{kind} ×{number}")))),
            ("Memory", HumanBytes(self.object_bytes).to_string()),
        ];
        let notes = self.notes.iter().map(|note| ("Not exact", note.to_string()));
        rows.into_iter().chain(notes).map(|(name, value)| format!("{name:<11} {value}")).collect()
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.reduce(|list, item| list + ", " + &item).unwrap_or("none".into())
}
