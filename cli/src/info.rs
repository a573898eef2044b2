//! `afterimage info`

use std::{collections::BTreeMap, path::PathBuf};

use afterimage_analysis::{
    reports::{Entry, Section, summary},
    text::{bytes, counted},
};
use afterimage_format::{
    Capture,
    model::{Context, Note},
};
use anyhow::Result;
use serde::Serialize;

use crate::{
    files::CaptureFile,
    terminal::{print_json, print_lines},
};

const WIDEST_NAME: usize = 48;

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
    if args.json { print_json(&Summary::of(&file.capture)) } else { print_lines(summary_lines(&file.capture)) }
}

pub fn summary_lines(capture: &Capture) -> Vec<String> {
    let totals = Summary::of(capture);
    let objects = totals.objects.iter().map(|(kind, number)| Entry::text(kind, number));
    let mut sections = summary(capture).0;
    sections.push(Section::new("Live objects", objects.chain([Entry::text("Memory", bytes(totals.object_bytes))])));
    sections.push(Section::new("Not captured exactly", totals.notes.iter().map(|note| Entry::text(note, ""))));
    sections.iter().filter(|section| !section.entries.is_empty()).flat_map(lines).collect()
}

fn lines(section: &Section) -> Vec<String> {
    let width = section.entries.iter().map(|entry| entry.name.chars().count()).max().unwrap_or(0).min(WIDEST_NAME);
    let entries = section.entries.iter().map(|entry| format!("  {:width$}  {}", entry.name, entry.value));
    [section.title.clone()].into_iter().chain(entries.map(|line| line.trim_end().into())).collect()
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
        [counted(self.frames, "frame"), counted(self.commands, "command"), counted(self.draws, "draw")].join(", ")
    }
}
