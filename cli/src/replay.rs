//! `afterimage replay`

use std::{io::Write, path::PathBuf};

use afterimage_analysis::{
    probe::overlay::{Overlaid, Overlay},
    protocol::{Encoding, PictureInfo, Question},
    text::counted,
};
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

    let mut png = Vec::new();
    let (at, skip, encoding) = (args.at, args.skip.clone(), Encoding::Png);
    let drawing = progress("Drawing the picture");
    let (picture, overlay) = match args.overlay {
        None => (engine.ask_for_bytes(&Question::Picture { at, skip, encoding }, &mut png)?, None),
        Some(overlay) => {
            let question = Question::Overlay { overlay, at, is_pass: args.pass, skip, encoding };
            let overlaid: Overlaid = engine.ask_for_bytes(&question, &mut png)?;
            (PictureInfo { width: overlaid.width, height: overlaid.height }, Some(overlaid))
        }
    };
    drop(drawing);
    output.write(|out| Ok(out.write_all(&png)?))?;

    comparison.warn();
    let is_whole = args.at.is_none() && args.skip.is_empty() && overlay.is_none() && args.shader.is_empty();
    let status = if is_whole && !comparison.exact { Status::Differs } else { Status::Fine };
    if args.json {
        print_json(&Summary { picture, comparison, overlay })?;
    } else {
        let matches = if is_whole && comparison.exact { ", the same as the page's picture" } else { "" };
        report("wrote", format!("{} ({}×{}){matches}", args.output.display(), picture.width, picture.height));
        for Overlaid { legend, notes, .. } in overlay.iter() {
            for key in legend {
                let [red, green, blue] = key.color;
                report(
                    &format!("#{red:02x}{green:02x}{blue:02x}"),
                    format!("{} ({})", key.meaning, counted(key.pixels, "pixel")),
                );
            }
            notes.iter().for_each(|note| report("note", note));
        }
    }
    Ok(status)
}
