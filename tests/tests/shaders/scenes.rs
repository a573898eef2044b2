//! The shaders of every scene, instrumented.

use std::{collections::BTreeSet, fs, rc::Rc};

use afterimage_analysis::{
    debugger::{
        Debugging,
        revision::{Revision, ShaderEdit},
    },
    glsl::{
        Shader, Stage,
        instrument::{slots::Use, trace::Tracer},
    },
    protocol::{Encoding, PictureInfo, Question},
    state::Tracker,
};
use afterimage_format::{Capture, file};
use afterimage_tests::{Engine, Result, Session, path};
use anyhow::{Context, ensure};

use super::record;

/// An edit for each shader that compiled.
fn instrumented(capture: Capture) -> Result<Vec<ShaderEdit>> {
    let (mut tracker, mut shaders) = (Tracker::new(Rc::new(capture), Rc::default(), Rc::default()), BTreeSet::new());
    let mut collect = |state: &afterimage_analysis::state::State| {
        let stages = state.programs.iter().filter_map(|(_, it)| it.executable.as_ref()).flat_map(|it| &it.stages);
        let compiled = stages.filter(|it| it.shader.compiled);
        shaders.extend(compiled.map(|it| (it.shader.shader, it.shader.stage.0, it.source.value.clone())));
    };
    collect(tracker.seek(0));
    tracker.walk(|step| collect(step.state));
    let extensions = &tracker.seek(usize::MAX).context.extensions;
    let edit = |(shader, stage, source): (_, _, Rc<str>)| {
        let parsed = Shader::parse(Stage::of(stage), &source, extensions).with_context(|| format!("{shader}"))?;
        Ok(ShaderEdit { shader, original: Some(source.to_string()), source: Tracer::new(&parsed)?.source(Use::Draw) })
    };
    shaders.into_iter().map(edit).collect()
}

fn picture(engine: &Engine) -> Result<Vec<u8>> {
    let (question, mut rgba) = (Question::Picture { at: None, skip: Vec::new(), encoding: Encoding::Rgba }, Vec::new());
    engine.ask_for_bytes::<PictureInfo>(&question, &mut rgba)?;
    Ok(rgba)
}

/// Gives the number of shaders.
fn check(engine: &Engine, bytes: Vec<u8>) -> Result<usize> {
    let edits = instrumented(file::read(bytes.clone())?)?;
    engine.open(bytes)?;
    let (before, count) = (picture(engine)?, edits.len());
    let shaders: Revision = engine.ask(&Question::Debug(Debugging::Build { edits }))?;
    ensure!(shaders.failure().is_none(), "{}", shaders.failure().unwrap_or_default());
    engine.ask::<()>(&Question::Revise { edits: Vec::new(), shaders, rejections: Vec::new() })?;
    let differing = picture(engine)?.chunks(4).zip(before.chunks(4)).filter(|(new, old)| new != old).count();
    ensure!(differing == 0, "{differing} pixels differ");
    Ok(count)
}

#[test]
fn every_shader_parses_and_draws_the_same_when_instrumented() -> Result<()> {
    let (session, mut failures, mut shaders) = (Session::new()?, Vec::new(), 0);
    let engine = session.engine()?;
    for folder in ["captures", "pages/bugs", "pages/edges", "pages/engines"] {
        for entry in fs::read_dir(path("tests").join(folder))? {
            let (entry, scenes) = (entry?, folder.strip_prefix("pages/"));
            let bytes = match scenes {
                Some(scenes) => record(&session, &format!("{scenes}/{}", entry.file_name().display()))?.0,
                None => fs::read(entry.path())?,
            };
            match check(&engine, bytes) {
                Ok(count) => shaders += count,
                Err(error) => failures.push(format!("{}: {error:#}", entry.path().display())),
            }
        }
    }
    assert_eq!(failures, [""; 0]);
    assert!(shaders > 200, "{shaders}");
    println!("{shaders} shaders");
    Ok(())
}
