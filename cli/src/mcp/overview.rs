//! The tools that make a capture, and read its commands and state.

use std::path::PathBuf;

use afterimage_analysis::{
    outline::{self, Outline},
    protocol::Question,
    reports::{CommandReport, Report},
    state::Tracker,
    text::Line,
};
use afterimage_format::file;
use anyhow::{Result, ensure};
use clap::Parser;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{desk::Desk, reply::Reply, tool::Tool};
use crate::{
    capture,
    files::{CaptureFile, Output},
    info,
};

/// Loads a page in a headless browser and captures a frame of its WebGL into a file, which the other tools read.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Capture {
    /// An http(s) address, or the path of an HTML file
    url: String,
    /// Where to write the capture. It may replace an earlier capture, and no other file
    file: PathBuf,
    /// A JavaScript expression: capture once it is truthy, in place of once the page has loaded
    wait: Option<String>,
    /// A CSS selector. By default, the canvas that draws most
    canvas: Option<String>,
    /// How many frames, in a row
    frames: Option<u32>,
    /// Capture the first frame that the page draws
    #[serde(default)]
    first_frame: bool,
    /// The page's size, as in 1280x720
    viewport: Option<String>,
    /// The folder to serve an HTML file from. By default, its own
    root: Option<String>,
}

#[derive(Parser)]
struct CaptureWords {
    #[command(flatten)]
    args: capture::Args,
}

impl Tool for Capture {
    const READS_ONLY: bool = false;

    fn answer(self, desk: &mut Desk) -> Result<Reply> {
        ensure!(
            !self.file.exists() || CaptureFile::read(&self.file).is_ok(),
            "{} exists and is not a capture: give `file` another name",
            self.file.display()
        );
        let output = Output::new(&self.file, None)?;
        let options = [
            ("output", Some(self.file.display().to_string())),
            ("wait", self.wait),
            ("canvas", self.canvas),
            ("frames", self.frames.map(|frames| frames.to_string())),
            ("viewport", self.viewport),
            ("root", self.root),
            ("timeout", desk.options.timeout.map(|limit| limit.as_secs_f64().to_string())),
        ];
        let options = options.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?)));
        let words =
            ["capture".into()].into_iter().chain(options).chain(self.first_frame.then(|| "--first-frame".into()));
        let CaptureWords { args } = CaptureWords::try_parse_from(words.chain(["--".into(), self.url]))?;

        let capture = capture::take(desk.replayer.browser(desk.options.renderer().unwrap_or_default())?, &args)?;
        output.write(|out| Ok(file::write(&capture, out)?))?;
        let text = format!("Wrote {}: {}.", self.file.display(), info::Summary::of(&capture).contents());
        Ok(Reply::text(text).with_notes(capture.notes.iter().map(|note| format!("Not captured exactly: {note}"))))
    }
}

/// Opens a capture and summarises it: its context, its objects, and its frames, groups and passes with their commands.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Info {
    /// The capture
    file: PathBuf,
}

impl Tool for Info {
    fn answer(self, desk: &mut Desk) -> Result<Reply> {
        let capture = desk.capture(&self.file)?;
        let outline = Outline::new(&mut Tracker::new(capture.clone(), Default::default(), Default::default()));
        let nodes = outline.nodes.iter().map(|node| {
            let (indent, last) = ("  ".repeat(node.depth as usize), node.commands.end.saturating_sub(1));
            format!("{indent}{}: #{}–#{last}, {} draws", outline.title(node), node.commands.start, node.draws)
        });
        Ok(Reply::lines(info::summary_lines(&capture).into_iter().chain(nodes)))
    }
}

/// Lists a capture's WebGL calls with their numbers.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Commands {
    /// The capture
    file: PathBuf,
    /// Only calls whose text or objects' labels hold all these words
    #[serde(default)]
    search: String,
    /// Only draws, clears and blits
    #[serde(default)]
    draws: bool,
}

impl Tool for Commands {
    fn answer(self, desk: &mut Desk) -> Result<Reply> {
        let capture = desk.capture(&self.file)?;
        let found =
            outline::search(&Tracker::new(capture.clone(), Default::default(), Default::default()), &self.search);
        let calls = found.into_iter().filter_map(|command| Some((command, capture.call(capture.position(command)?)?)));
        let calls = calls.filter(|(_, call)| !self.draws || call.op.writes_targets());
        let lines: Vec<_> = calls.map(|(command, call)| format!("#{command} {}", Line::call(call))).collect();
        Ok(if lines.is_empty() { Reply::text("No command matches.") } else { Reply::lines(lines) })
    }
}

/// Describes a command: its arguments, error and call stack, then the pipeline after it (vertex input, program, uniforms,
/// textures, tests, blending, targets), with the command that set each value.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct State {
    /// The capture
    file: PathBuf,
    /// The command's number
    at: usize,
    /// Every piece of WebGL state, in place of the pipeline
    #[serde(default)]
    full: bool,
}

impl Tool for State {
    fn answer(self, desk: &mut Desk) -> Result<Reply> {
        let (Self { at, full, .. }, (engine, caveats)) = (&self, desk.engine(&self.file)?);
        let CommandReport { report: command, .. } = engine.ask(&Question::Command { at: *at })?;
        let state: Report =
            engine.ask(&if *full { Question::FullState { at: *at } } else { Question::Pipeline { at: *at } })?;
        Ok(Reply::text(format!("{command}{state}")).with_notes(caveats))
    }
}
