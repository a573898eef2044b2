//! The tools that show a picture, explain one of its pixels, and compare it with another capture's.

use std::{path::PathBuf, rc::Rc};

use afterimage_analysis::{debugger::revision::ShaderEdit, picture::Leeway};
use afterimage_format::{Capture, ObjectId};
use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{desk::Desk, reply::Reply, tool::Tool};
use crate::{
    diff,
    export::{self, ImageParts},
    files::CaptureFile,
    pixel,
    replay::{self, Drawn},
    shaders,
};

/// Replays a capture and shows its picture, with any commands left out or shaders edited. The file does not change.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Replay {
    /// The capture
    file: PathBuf,
    /// Show the draw target after this command, in place of the final picture
    at: Option<usize>,
    /// Commands to leave out
    #[serde(default)]
    skip: Vec<usize>,
    /// Paint this for the draw `at`: highlight, wireframe, depth, stencil, back-faces, viewport, overdraw, nan or clipping
    overlay: Option<String>,
    /// At most one edit for each shader
    #[serde(default)]
    shaders: Vec<Change>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Change {
    /// As in shader2; `state` names a draw's shaders
    shader: String,
    /// Text that occurs once in the shader. Without it, `replace` is the whole new source
    find: Option<String>,
    replace: String,
}

impl Change {
    fn edit(self, capture: &Rc<Capture>) -> Result<ShaderEdit> {
        let shader: ObjectId = self.shader.parse().ok().context("`shader` is a name such as shader2")?;
        shaders::require_linked(capture, shader)?;
        let source = match self.find {
            Some(find) => {
                let last = capture.command_count().saturating_sub(1);
                let (_, original) = export::source(capture.clone(), last, shader, &Default::default())?;
                let times = original.matches(&find).count();
                ensure!(times == 1, "`find` occurs {times} times in {shader}: give text that occurs once");
                original.replace(&find, &self.replace)
            }
            None => self.replace,
        };
        Ok(ShaderEdit { shader, original: None, source })
    }
}

impl Tool for Replay {
    fn answer(self, desk: &mut Desk) -> Result<Reply> {
        let capture = desk.capture(&self.file)?;
        let edits = self.shaders.into_iter().map(|change| change.edit(&capture)).collect::<Result<Vec<_>>>()?;
        let overlay = self.overlay.map(|name| name.parse()).transpose().map_err(anyhow::Error::msg::<String>)?;
        let is_changed = !(edits.is_empty() && self.skip.is_empty());
        let (engine, mut notes) = if is_changed { desk.engine_to_change(&self.file) } else { desk.engine(&self.file) }?;
        if !edits.is_empty() {
            notes.extend(shaders::replace(engine, edits)?);
        }
        let Drawn { png, picture, overlay } = replay::draw(engine, self.at, self.skip, overlay, false)?;
        let size = format!("{}×{} pixels", picture.width, picture.height);
        Reply::lines([size].into_iter().chain(overlay.iter().flat_map(replay::legend)))
            .with_notes(notes)
            .with_picture(png)
    }
}

/// Lists every clear, blit and primitive that touched a pixel, with the shader's output, the test that it failed, and the
/// colour before and after.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pixel {
    /// The capture
    file: PathBuf,
    /// From the left
    x: u32,
    /// From the top
    y: u32,
    /// Stop after this command, and look at its draw target in place of the final picture
    at: Option<usize>,
    /// Look at this texture or renderbuffer, by name or label
    of: Option<String>,
    /// Follow the pixel back through post-processing, into the pass that drew it
    #[serde(default)]
    follow: bool,
}

impl Tool for Pixel {
    fn answer(self, desk: &mut Desk) -> Result<Reply> {
        let image = self.of.as_deref().unwrap_or(pixel::default_image(self.at));
        let pick = export::image(&*desk.capture(&self.file)?, image, &ImageParts::default())?;
        let (engine, caveats) = desk.engine(&self.file)?;
        Ok(Reply::lines(pixel::pixel(engine, self.at, pick, [self.x, self.y], self.follow)?.lines())
            .with_notes(caveats))
    }
}

/// Compares two captures: finds the first draw whose result differs, and names the inputs that cause it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Diff {
    /// The capture of how it is now
    file: PathBuf,
    /// The capture of how it was
    other: PathBuf,
}

impl Tool for Diff {
    fn answer(self, desk: &mut Desk) -> Result<Reply> {
        let other = CaptureFile::read(&self.other)?.bytes;
        let (engine, caveats) = desk.engine(&self.file)?;
        let diff = diff::compare(engine, other, Leeway::default())?;
        Ok(Reply::lines([diff.headline()].into_iter().chain(diff.details())).with_notes(caveats))
    }
}
