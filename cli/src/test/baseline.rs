//! Compares a capture with its baseline, or makes it the baseline.
//!
//! The pictures that the pages drew decide. A replay only explains a difference.

use std::{io::Write, path::PathBuf};

use afterimage_analysis::{
    picture::{Leeway, Pixels},
    text::{counted, grouped},
};
use afterimage_format::{Capture, model::Context};
use anyhow::{Context as _, Result, anyhow};
use unicode_normalization::UnicodeNormalization;

use super::{
    Args,
    outcome::{Grade, Outcome},
};
use crate::{
    diff,
    files::{CaptureFile, Output},
    pictures::Image,
    replayer::Replayer,
};

pub const RENDERER: &str = "{renderer}";

pub struct Standard {
    /// It may hold [`RENDERER`].
    pub path: PathBuf,
    pub leeway: Leeway,
    pub max_pixels: u64,
    pub allow_blank: bool,
}

fn slug<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase().chars().take(60).collect()
}

/// The same on every file system.
pub fn file_name(case: &str) -> String {
    let case: String = case.nfc().collect();
    let stem = slug(case.split(|it: char| !it.is_alphanumeric() && it != '_'));
    format!("{}.json", if stem.is_empty() { "case" } else { &stem })
}

/// The GPU and its interface, without the versions that change with every update of a driver.
fn renderer_name(Context { renderer, user_agent, .. }: &Context) -> String {
    let lower = renderer.to_lowercase();
    let software = ["swiftshader", "llvmpipe"].into_iter().find(|name| lower.contains(name));
    let is_version = |word: &&str| word.contains(['.', '_']) || word.starts_with("0x");
    let mut words: Vec<_> = lower.split([' ', ',', '(', ')']).filter(|word| !is_version(word)).collect();
    words.retain(|word| !["", "angle", "r", "tm", "corporation"].contains(word));
    words.dedup();
    let gpu = slug(words.into_iter().flat_map(|word| word.split(|it: char| !it.is_alphanumeric())));
    let name = software.unwrap_or(if gpu.is_empty() { "unknown" } else { &gpu });
    if user_agent.contains("Firefox/") { format!("firefox-{name}") } else { name.into() }
}

fn pictures(capture: &Capture) -> Result<Vec<Pixels>> {
    let pictures =
        capture.frames.iter().map(|frame| Pixels::recorded(capture, Some(frame)).map_err(|cause| anyhow!(cause)));
    pictures
        .collect::<Result<Vec<_>>>()
        .and_then(|all| Some(all).filter(|all| !all.is_empty()).context("it has no frame"))
}

/// With a replayer, a difference gets its causes.
pub fn judge(
    new: &CaptureFile,
    standard: &Standard,
    args: &Args,
    replayer: Option<&mut Replayer>,
    outcome: &mut Outcome,
) -> Result<()> {
    let path = PathBuf::from(standard.path.to_string_lossy().replace(RENDERER, &renderer_name(&new.capture.context)));
    outcome.baseline = Some(path.display().to_string());
    let masks = [&standard.leeway.masks[..], &args.leeway.masks].concat();
    let leeway = Leeway { tolerance: args.leeway.tolerance.unwrap_or(standard.leeway.tolerance), masks };
    let actual = pictures(&new.capture).context("the capture cannot be compared")?;

    let read = || CaptureFile::read(&path).and_then(|old| Ok((pictures(&old.capture)?, old)));
    let old = match path.try_exists()?.then(read).transpose() {
        Err(_) if args.update && args.baseline.is_none() => None,
        other => other.context("the baseline is of no use. Restore it, or delete it and run --update")?,
    };
    let (frame, mismatch) = match &old {
        Some((expected, _)) => {
            let Some(found) = mismatch(expected, &actual, &leeway, args.max_pixels.unwrap_or(standard.max_pixels))
            else {
                return Ok(());
            };
            found
        }
        None => (actual.len() - 1, format!("There is no baseline at {}. --update writes it.", path.display())),
    };
    if args.report.is_some() {
        let expected = old.as_ref().map(|(expected, old)| Image::of(&old.capture, &expected[frame]));
        outcome.illustrate(expected.as_ref(), &Image::of(&new.capture, &actual[frame]), &leeway)?;
    }

    if !args.update {
        outcome.fail(mismatch);
        if let Some(((_, old), replayer)) = old.zip(replayer) {
            explain(old, new, leeway, replayer, outcome);
        }
    } else if actual.iter().all(Pixels::is_blank) && !(args.allow_blank || standard.allow_blank) {
        outcome.fail("The picture is blank, so it is no baseline. If it is meant to be, add --allow-blank.");
    } else {
        Output::in_new_folder(&path)?.write(|out| Ok(out.write_all(&new.bytes)?))?;
        outcome.status = Grade::Updated;
        outcome.details.push(format!("The baseline is in {}.", path.display()));
    }
    Ok(())
}

/// The first frame that differs by more than is allowed, and how.
fn mismatch(expected: &[Pixels], actual: &[Pixels], leeway: &Leeway, max_pixels: u64) -> Option<(usize, String)> {
    if expected.len() != actual.len() {
        return Some((
            0,
            format!("The baseline has {}, and the capture {}.", counted(expected.len(), "frame"), actual.len()),
        ));
    }
    expected.iter().zip(actual).enumerate().find_map(|(frame, (old, new))| {
        let difference = leeway.difference(old, new);
        let sentence = if (old.width, old.height) != (new.width, new.height) {
            format!("The picture was {}×{} and is now {}×{}", old.width, old.height, new.width, new.height)
        } else if max_pixels > 0 {
            (difference.differing > max_pixels).then(|| format!("{difference}; {} may", grouped(max_pixels)))?
        } else {
            (difference.differing > 0).then(|| difference.to_string())?
        };
        Some((frame, if actual.len() > 1 { format!("Frame {}: {sentence}.", frame + 1) } else { sentence + "." }))
    })
}

/// The case has failed already, so a replay that fails only costs the explanation.
fn explain(old: CaptureFile, new: &CaptureFile, leeway: Leeway, replayer: &mut Replayer, outcome: &mut Outcome) {
    let compared = replayer.engine_for(&new.capture).and_then(|engine| {
        engine.open(new.bytes.clone())?;
        diff::compare(engine, old.bytes, leeway)
    });
    match compared {
        Ok(diff) => {
            outcome.details.extend(diff.details());
            outcome.diff = Some(diff);
        }
        Err(error) => {
            outcome.details.push(format!("The cause could not be found: {error:#}"));
            replayer.restart();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_accent_names_one_file_however_it_is_encoded() {
        assert_eq!(["Caf\u{e9} 1", "Cafe\u{301} 1"].map(super::file_name), ["caf\u{e9}-1.json"; 2]);
    }

    #[test]
    fn a_renderer_keeps_its_name_across_driver_updates() {
        let name = |renderer: &str, user_agent: &str| {
            let context = serde_json::json!({
                "webgl": 2, "width": 1, "height": 1, "attributes": afterimage_format::model::Attributes::default(),
                "colorSpace": "", "extensions": [], "limits": {}, "renderer": renderer, "userAgent": user_agent, "url": "",
            });
            renderer_name(&serde_json::from_value(context).unwrap())
        };
        let nvidia =
            |driver| format!("ANGLE (NVIDIA, NVIDIA GeForce RTX 3060 (0x00002503) Direct3D11 vs_5_0 ps_5_0, {driver})");
        assert_eq!(name(&nvidia("D3D11-31.0.15.3623"), ""), "nvidia-geforce-rtx-3060-direct3d11");
        assert_eq!(name(&nvidia("D3D11-32.0.15.6094"), ""), "nvidia-geforce-rtx-3060-direct3d11");
        assert_eq!(name("ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device (Subzero)))", ""), "swiftshader");
        assert_eq!(name("llvmpipe (LLVM 19.1.7, 256 bits)", "Gecko Firefox/153.0"), "firefox-llvmpipe");
        assert_eq!(name("../..", ""), "unknown");
    }
}
