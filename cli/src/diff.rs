//! `afterimage diff`

use std::path::PathBuf;

use afterimage_analysis::{diff::Diff, picture::Leeway, protocol::Question};
use afterimage_browser::Engine;
use anyhow::Result;
use bytes::Bytes;

use crate::{
    Status,
    files::CaptureFile,
    options::{BrowserOptions, LeewayOptions},
    replayer::Replayer,
    terminal::{print_json, print_lines, progress},
    verdict::warn_of_caveats,
};

#[derive(clap::Args)]
pub struct Args {
    /// The capture of how it was
    a: PathBuf,
    /// The capture of how it is now
    b: PathBuf,
    #[command(flatten)]
    leeway: LeewayOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    browser: BrowserOptions,
}

pub fn run(args: &Args) -> Result<Status> {
    let (a, b) = (CaptureFile::read(&args.a)?.bytes, CaptureFile::read(&args.b)?);
    let mut replayer = Replayer::new(&args.browser);
    let (engine, opened) = replayer.open(b)?;
    warn_of_caveats(&opened);
    let diff = compare(engine, a, args.leeway.leeway())?;
    if args.json {
        print_json(&diff)?;
    } else {
        print_lines([diff.headline()].into_iter().chain(diff.details()))?;
    }
    Ok(if diff.same { Status::Fine } else { Status::Differs })
}

/// Compares the capture that is open in the engine, as B, with the file of A.
pub fn compare(engine: &Engine, a: Bytes, leeway: Leeway) -> Result<Diff> {
    let _progress = progress("Comparing");
    Ok(engine.ask_about(&Question::Diff { leeway }, a)?)
}
