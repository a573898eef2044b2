//! Stored captures, which test the browser and the driver: their replay must match what they hold.

use std::path::{Path, PathBuf};

use afterimage_analysis::{
    picture::{Leeway, Pixels},
    protocol::{Encoding, PictureInfo, Question},
};
use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use super::outcome::{Grade, Outcome};
use crate::{files::CaptureFile, pictures::Image, replayer::Replayer, verdict::Comparison};

pub fn check(path: &Path, replayer: &mut Replayer, wants_pictures: bool, outcome: &mut Outcome) -> Result<()> {
    let file = CaptureFile::read(path)?;
    let captured_on = file.capture.context.renderer.clone();
    let recorded = wants_pictures.then(|| Pixels::last_of(&file.capture).ok()).flatten();
    let expected = recorded.map(|pixels| Image::of(&file.capture, &pixels));
    let replay = || -> Result<()> {
        let (engine, opened) = replayer.open(file)?;
        let comparison = Comparison::make(engine, opened, captured_on)?;
        outcome.details = comparison.details();
        outcome.status = if comparison.exact { Grade::Passed } else { Grade::Failed };
        outcome.comparison = Some(comparison);
        if let Some(expected) = expected.filter(|_| outcome.status == Grade::Failed) {
            let (question, mut rgba) =
                (Question::Picture { at: None, skip: Vec::new(), encoding: Encoding::Rgba }, Vec::new());
            let PictureInfo { width, height } = engine.ask_for_bytes(&question, &mut rgba)?;
            outcome.illustrate(Some(&expected), &Image { rgba, size: [width, height] }, &Leeway::default())?;
        }
        Ok(())
    };
    replay().with_context(|| format!("cannot replay {}", path.display()))
}

pub fn captures_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        return Ok(vec![path.into()]);
    }
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().to_lowercase();
    let is_searched =
        |entry: &DirEntry| entry.depth() == 0 || !name(entry).starts_with('.') && name(entry) != "node_modules";
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_searched) {
        let entry = entry?;
        if entry.file_type().is_file() && name(&entry).trim_end_matches(".gz").ends_with(".json") {
            files.push(entry.into_path());
        }
    }
    ensure!(
        !files.is_empty(),
        "no captures in {}: it holds no .json or .json.gz file. For a suite, name its file",
        path.display()
    );
    Ok(files)
}
