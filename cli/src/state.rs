//! `afterimage state`

use std::path::PathBuf;

use afterimage_analysis::protocol::{Question, StateValues};
use anyhow::Result;

use crate::{
    files::CaptureFile,
    options::BrowserOptions,
    replayer::Replayer,
    terminal::{print_json, print_lines, progress},
    verdict::warn_of_caveats,
};

#[derive(clap::Args)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// The command after which to read the state
    #[arg(long, value_name = "N")]
    at: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    browser: BrowserOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let file = CaptureFile::read(&args.file)?;
    file.check_command(args.at)?;
    let mut replayer = Replayer::new(&args.browser);
    let (engine, opened) = replayer.open(file)?;
    warn_of_caveats(&opened);
    let _progress = progress("Replaying");
    let state: StateValues = engine.ask(&Question::State { at: args.at })?;
    if args.json {
        return print_json(&state);
    }
    print_lines(state.iter().map(|(name, value)| match value.as_str() {
        Some(text) => format!("{name} = {text}"),
        None => format!("{name} = {value}"),
    }))
}
