//! `afterimage replay`

use std::{io::Write, path::PathBuf};

use afterimage_analysis::{
    probe::overlay::{Overlaid, Overlay},
    protocol::{Encoding, PictureInfo, Question},
    text::counted,
};
use afterimage_browser::Engine;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use crate::{
    Status,
    files::{CaptureFile, Output},
    options::BrowserOptions,
    replayer::Replayer,
    shaders::{self, Replacement},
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
    /// Paint this over the picture, for the draw that --at names; without --at, for the last pass on the canvas
    #[arg(long, value_name = "KIND", value_parser = overlay_names())]
    overlay: Option<Overlay>,
    /// Paint the overlay for the whole pass around the command that --at names
    #[arg(long, requires = "overlay")]
    pass: bool,
    /// Give a shader, such as shader2, the source in this file. May be repeated
    #[arg(long, value_name = "ID=FILE")]
    shader: Vec<Replacement>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    overlay: Option<Overlaid>,
}

fn overlay_names() -> impl TypedValueParser<Value = Overlay> {
    PossibleValuesParser::new(Overlay::ALL.map(Overlay::name)).try_map(|name| name.parse::<Overlay>())
}

pub fn run(args: &Args) -> Result<Status> {
    let file = CaptureFile::read(&args.file)?;
    args.at.iter().chain(&args.skip).try_for_each(|&command| file.check_command(command))?;
    let edits = args.shader.iter().map(|it| it.read(&file.capture)).collect::<Result<Vec<_>>>()?;
    let output = Output::new(&args.output, Some(&args.file))?;

    let captured_on = file.capture.context.renderer.clone();
    let mut replayer = Replayer::new(&args.browser);
    let (engine, opened) = replayer.open(file)?;
    warn_of_caveats(&opened);
    // A partial or edited picture is only as true as the whole replay, so that is always checked.
    let comparison = Comparison::make(engine, opened, captured_on)?;
    if !edits.is_empty() {
        shaders::replace(engine, edits)?.iter().for_each(|note| report("warning", note));
    }

    let Drawn { png, picture, overlay } = draw(engine, args.at, args.skip.clone(), args.overlay, args.pass)?;
    output.write(|out| Ok(out.write_all(&png)?))?;

    comparison.warn();
    let is_whole = args.at.is_none() && args.skip.is_empty() && overlay.is_none() && args.shader.is_empty();
    let status = if is_whole && !comparison.exact { Status::Differs } else { Status::Fine };
    if args.json {
        print_json(&Summary { picture, comparison, overlay })?;
    } else {
        let matches = if is_whole && comparison.exact { ", the same as the page's picture" } else { "" };
        report("wrote", format!("{} ({}×{}){matches}", args.output.display(), picture.width, picture.height));
        overlay.iter().flat_map(legend).for_each(|line| report("note", line));
    }
    Ok(status)
}

pub struct Drawn {
    pub png: Vec<u8>,
    pub picture: PictureInfo,
    pub overlay: Option<Overlaid>,
}

pub fn draw(
    engine: &Engine,
    at: Option<usize>,
    skip: Vec<usize>,
    overlay: Option<Overlay>,
    is_pass: bool,
) -> Result<Drawn> {
    let (_progress, mut png, encoding) = (progress("Drawing the picture"), Vec::new(), Encoding::Png);
    let Some(overlay) = overlay else {
        let picture = engine.ask_for_bytes(&Question::Picture { at, skip, encoding }, &mut png)?;
        return Ok(Drawn { png, picture, overlay: None });
    };
    let overlaid: Overlaid =
        engine.ask_for_bytes(&Question::Overlay { overlay, at, is_pass, skip, encoding }, &mut png)?;
    Ok(Drawn { png, picture: PictureInfo { width: overlaid.width, height: overlaid.height }, overlay: Some(overlaid) })
}

/// What each colour means, then any notes.
pub fn legend(overlaid: &Overlaid) -> Vec<String> {
    let keys = overlaid.legend.iter().map(|key| {
        let [red, green, blue] = key.color;
        format!("#{red:02x}{green:02x}{blue:02x}: {} ({})", key.meaning, counted(key.pixels, "pixel"))
    });
    keys.chain(overlaid.notes.iter().cloned()).collect()
}
