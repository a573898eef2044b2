//! `afterimage export --html` and `--draw`

use std::path::Path;

use afterimage_analysis::{inspection::Saved, picture::Pixels, protocol::Question, share};
use afterimage_browser::Engine;
use afterimage_format::Capture;
use anyhow::Result;

use crate::{
    files::CaptureFile,
    info::Summary,
    options::BrowserOptions,
    pictures::Image,
    replayer::Replayer,
    terminal::progress,
    verdict::{Comparison, warn_of_caveats},
};

#[derive(clap::Args)]
#[command(next_help_heading = "The frame itself, in place of WHAT")]
pub struct Options {
    /// Write a stand-alone page that redraws the frame with plain WebGL calls
    #[arg(long, conflicts_with_all = ["what", "at", "Parts"])]
    html: bool,
    /// Cut the capture down to what this draw needs
    #[arg(long, value_name = "N", conflicts_with_all = ["what", "at", "Parts"])]
    draw: Option<usize>,
    /// With --draw: also leave out the earlier draws to its target
    #[arg(long, requires = "draw")]
    alone: bool,
}

impl Options {
    /// The contents for a file at `output`.
    pub fn export(&self, mut file: CaptureFile, output: &Path, browser: &BrowserOptions) -> Result<(Saved, Vec<u8>)> {
        let mut notes = Vec::new();
        if let Some(draw) = self.draw {
            file.check_command(draw)?;
            let (captured_on, mut replayer) = (file.capture.context.renderer.clone(), Replayer::new(browser));
            let (engine, opened) = replayer.open(file)?;
            warn_of_caveats(&opened);
            Comparison::make(engine, opened, captured_on)?.warn();
            (file, notes) = cut(engine, draw, self.alone)?;
        }
        let is_page = self.html || output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("html"));
        notes.extend(file.capture.notes.iter().map(|note| format!("Not captured exactly: {note}.")));
        let contents = if is_page { page(&file.capture)?.into() } else { file.bytes.into() };
        Ok((Saved { description: Summary::of(&file.capture).contents(), notes }, contents))
    }
}

/// Cuts the capture that is open in the engine. The sentences say how the result falls short.
pub fn cut(engine: &Engine, draw: usize, alone: bool) -> Result<(CaptureFile, Vec<String>)> {
    let (_progress, mut bytes) = (progress("Cutting"), Vec::new());
    let note: Option<String> = engine.ask_for_bytes(&Question::Cut { draw, alone }, &mut bytes)?;
    Ok((CaptureFile::parse(bytes.into())?, note.into_iter().collect()))
}

pub fn page(capture: &Capture) -> Result<String> {
    let picture = Pixels::last_of(capture).ok().map(|pixels| Image::of(capture, &pixels).png()).transpose()?;
    Ok(share::page(capture, picture.as_deref())?)
}
