//! Comparing captures, regression suites, and exports to share.

mod attach;
mod diff;
mod seeded;
mod share;
mod suites;
mod view;

use std::fs;

use afterimage_analysis::{diff::Diff, picture::Leeway, protocol::Question};
use afterimage_tests::{Engine, Result, Session, path};

/// The second frame of a scene, which may have a query.
fn record(session: &Session, scene: &str) -> Result<Vec<u8>> {
    let page = session.open_recorded(&format!("{scene}{}manual&still", if scene.contains('?') { '&' } else { '?' }))?;
    page.wait_for("window.scene")?;
    Ok(page.blob_bytes(
        "(async () => {
            scene.frame();
            await new Promise(requestAnimationFrame);
            afterimage.start(scene.source);
            scene.frame();
            return (await afterimage.stop()).blob();
        })()",
    )?)
}

fn compare(engine: &Engine, a: &[u8], b: &[u8]) -> Result<Diff> {
    engine.open(b.to_vec())?;
    Ok(engine.ask_about(&Question::Diff { leeway: Leeway::default() }, a.to_vec())?)
}

fn scenes(folder: &str) -> Result<Vec<String>> {
    let entries = fs::read_dir(path("tests/pages").join(folder))?.flatten();
    Ok(entries.map(|entry| format!("{folder}/{}", entry.file_name().display())).collect())
}
