//! `afterimage commands`

use std::path::PathBuf;

use afterimage_analysis::text::Line;
use afterimage_format::{Capture, call::Outcome, file, stack::Site};
use anyhow::Result;
use serde::Serialize;

use crate::{files::CaptureFile, terminal::print_lines};

#[derive(clap::Args)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// Print a JSON array, with whole arguments, results and call stacks
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    index: usize,
    name: &'static str,
    args: file::Args<'a>,
    draw: bool,
    frame: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<&'a Outcome>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stack: Vec<&'a Site>,
}

pub fn run(args: &Args) -> Result<()> {
    let capture = &CaptureFile::read(&args.file)?.capture;
    let frames = capture.frames.iter().enumerate();
    let indices = frames.flat_map(|(number, frame)| capture.commands_of(frame).map(move |index| (number, index)));
    let rows = indices.filter_map(|(frame, index)| Row::new(capture, frame, index));
    if !args.json {
        return print_lines(rows.map(|row| format!("{:>6}  {}", row.index, Line::call(row.args.0))));
    }
    // One row at a time, since a capture may hold millions.
    let lines = rows.map(|row| {
        let comma = if row.index + 1 < capture.command_count() { "," } else { "" };
        serde_json::to_string(&row).unwrap_or_default() + comma
    });
    print_lines(["[".to_owned()].into_iter().chain(lines).chain(["]".to_owned()]))
}

impl<'a> Row<'a> {
    fn new(capture: &'a Capture, frame: usize, index: usize) -> Option<Self> {
        let position = capture.position(index)?;
        let call = capture.call(position)?;
        Some(Self {
            index,
            name: call.op.name(),
            args: file::Args(call),
            draw: call.op.is_draw(),
            frame,
            result: capture.calls.result(position),
            stack: capture.calls.stack(position).into_iter().flat_map(|stack| capture.stack(stack)).collect(),
        })
    }
}
