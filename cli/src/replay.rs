//! `afterimage replay`

use std::{io::Write, path::PathBuf};

use afterimage_analysis::protocol::{Encoding, PictureInfo, Question};
use anyhow::Result;
use serde::Serialize;

use crate::{
    Status,
    files::{CaptureFile, Output},
    options::BrowserOptions,
    replayer::Replayer,
    terminal::{print_json, progress, report},
    verdict::{Comparison, warn_of_caveats},
};

#[derive(clap::Args)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// Where to write the PNG
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Save the draw target after this command, in place of the final picture
    #[arg(long, value_name = "N")]
    at: Option<usize>,
    /// Leave these commands out
    #[arg(long, value_name = "N,N…", value_delimiter = ',')]
    skip: Vec<usize>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    browser: BrowserOptions,
}

#[derive(Serialize)]
struct Summary {
    #[serde(flatten)]
    picture: PictureInfo,
    #[serde(flatten)]
    comparison: Comparison,
}

pub fn run(args: &Args) -> Result<Status> {
    let file = CaptureFile::read(&args.file)?;
    args.at.iter().chain(&args.skip).try_for_each(|&command| file.check_command(command))?;
    let output = Output::new(&args.output, Some(&args.file))?;

    let captured_on = file.capture.context.renderer.clone();
    let mut replayer = Replayer::new(&args.browser);
    let (engine, opened) = replayer.open(file)?;
    warn_of_caveats(&opened);
    // A partial or edited picture is only as true as the whole replay, so that is always checked.
    let comparison = Comparison::make(engine, opened, captured_on)?;

    let mut png = Vec::new();
    let question = Question::Picture { at: args.at, skip: args.skip.clone(), encoding: Encoding::Png };
    let drawing = progress("Drawing the picture");
    let picture: PictureInfo = engine.ask_for_bytes(&question, &mut png)?;
    drop(drawing);
    output.write(|out| Ok(out.write_all(&png)?))?;

    comparison.warn();
    let is_whole = args.at.is_none() && args.skip.is_empty();
    let status = if is_whole && !comparison.exact { Status::Differs } else { Status::Fine };
    if args.json {
        print_json(&Summary { picture, comparison })?;
    } else {
        let matches = if is_whole && comparison.exact { ", the same as the page's picture" } else { "" };
        report("wrote", format!("{} ({}×{}){matches}", args.output.display(), picture.width, picture.height));
    }
    Ok(status)
}
