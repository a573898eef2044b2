//! `replay --shader`: other sources for a capture's shaders.

use std::{fs, path::PathBuf, str::FromStr};

use afterimage_analysis::{
    debugger::{
        Debugging,
        revision::{Revision, ShaderEdit},
    },
    glsl::Stage,
    protocol::Question,
};
use afterimage_browser::Engine;
use afterimage_format::{Capture, ObjectId, ObjectKind};
use anyhow::{Context, Result, bail};
use serde::de::IgnoredAny;

use crate::terminal::progress;

#[derive(Clone)]
pub struct Replacement {
    shader: ObjectId,
    file: PathBuf,
}

impl FromStr for Replacement {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('=').and_then(|(id, file)| {
            let numbered = id.parse().ok().map(|number| ObjectId::new(ObjectKind::Shader, number));
            Some(Self { shader: id.parse().ok().or(numbered)?, file: file.into() })
        });
        parts.ok_or("expected a shader and a file, as in shader2=new.frag")
    }
}

impl Replacement {
    pub fn read(&self, capture: &Capture) -> Result<ShaderEdit> {
        let Self { shader, file } = self;
        require_linked(capture, *shader)?;
        let source = fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
        Ok(ShaderEdit { shader: *shader, original: None, source: source.trim_start_matches('\u{feff}').into() })
    }
}

/// The error lists the shaders that can be edited.
pub fn require_linked(capture: &Capture, shader: ObjectId) -> Result<()> {
    if !capture.links.iter().flat_map(|link| &link.shaders).any(|it| it.shader == shader) {
        let named: Vec<_> = capture.links.iter().filter(|link| link.program == shader).collect();
        let links = if named.is_empty() { capture.links.iter().collect() } else { named };
        let lines = links.iter().map(|link| {
            let shaders = link.shaders.iter().map(|it| format!("{} ({})", it.shader, Stage::of(it.stage.0).name()));
            format!("\n{}: {}", link.program, shaders.collect::<Vec<_>>().join(", "))
        });
        bail!("{shader} is not among the shaders of the capture's programs{}", lines.collect::<String>());
    }
    Ok(())
}

/// Later pictures are drawn with these edits. Gives a sentence for each uniform that they add.
pub fn replace(engine: &Engine, edits: Vec<ShaderEdit>) -> Result<Vec<String>> {
    let _progress = progress("Compiling the shaders");
    let shaders: Revision = engine.ask(&Question::Debug(Debugging::Build { edits }))?;
    if let Some(failure) = shaders.failure() {
        bail!(failure);
    }
    let added = shaders.links.iter().flat_map(|it| it.new_uniforms.iter().map(|new| (it.link.program, &new.name)));
    let notes =
        added.map(|(program, name)| format!("the page gave {program} no value for `{name}`, so it is zero")).collect();
    engine.ask::<()>(&Question::Revise { edits: Vec::new(), shaders, rejections: Vec::new() })?;
    engine.ask::<IgnoredAny>(&Question::Rejections)?;
    Ok(notes)
}
