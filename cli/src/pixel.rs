//! `afterimage pixel`

use std::path::PathBuf;

use afterimage_analysis::{probe::history::History, protocol::Question, texels::ImagePick};
use afterimage_browser::Engine;
use anyhow::Result;
use serde::Serialize;

use crate::{
    export,
    files::CaptureFile,
    options::BrowserOptions,
    replayer::Replayer,
    terminal::{print_json, print_lines, progress},
    verdict::warn_of_caveats,
};

/// Each step back replays the capture again.
const MOST_STEPS_BACK: usize = 32;

#[derive(clap::Args)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// The pixel's column, from the left
    x: u32,
    /// Its row, from the top
    y: u32,
    /// Stop after this command, and look at its draw target in place of the final picture
    #[arg(long, value_name = "N")]
    at: Option<usize>,
    /// Look at this texture or renderbuffer, by name (texture3) or label; or `canvas` or `target`
    #[arg(long, value_name = "IMAGE")]
    of: Option<String>,
    /// Follow the pixel back through post-processing, into the pass that drew it
    #[arg(long)]
    follow: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    browser: BrowserOptions,
    #[command(flatten)]
    parts: export::ImageParts,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub history: History,
    /// The same for each image that the pixel came through, latest first.
    pub earlier: Vec<History>,
}

pub fn run(args: &Args) -> Result<()> {
    let file = CaptureFile::read(&args.file)?;
    args.at.iter().try_for_each(|&command| file.check_command(command))?;
    let pick = export::image(&file.capture, args.of.as_deref().unwrap_or(default_image(args.at)), &args.parts)?;
    let mut replayer = Replayer::new(&args.browser);
    let (engine, opened) = replayer.open(file)?;
    warn_of_caveats(&opened);
    let probing = progress("Following the pixel");
    let report = pixel(engine, args.at, pick, [args.x, args.y], args.follow)?;
    drop(probing);
    if args.json { print_json(&report) } else { print_lines(report.lines()) }
}

pub fn default_image(at: Option<usize>) -> &'static str {
    if at.is_some() { "target" } else { "canvas" }
}

/// The history of a pixel, counted from the top left, up to command `at` or to the end.
pub fn pixel(engine: &Engine, at: Option<usize>, pick: ImagePick, pixel: [u32; 2], follow: bool) -> Result<Report> {
    let mut report = Report { history: engine.ask(&Question::Pixel { at, pick, pixel })?, earlier: Vec::new() };
    while follow
        && report.earlier.len() < MOST_STEPS_BACK
        && let Some((command, source)) = report.earlier.last().unwrap_or(&report.history).origin()
    {
        let question = Question::Pixel { at: Some(command), pick: source.image.pick(), pixel: source.pixel };
        report.earlier.push(engine.ask(&question)?);
    }
    Ok(report)
}

impl Report {
    pub fn lines(&self) -> Vec<String> {
        let histories = std::iter::once(&self.history).chain(&self.earlier);
        histories.map(History::lines).collect::<Vec<_>>().join(&String::new())
    }
}
