//! Editing, watching and stepping through shaders.

mod command_line;
mod inspector;
mod scenes;
mod watching;

use afterimage_format::{Capture, file};
use afterimage_tests::{Result, Session};

/// The address of a page that draws these files of `pages/shaders`.
fn drawing(webgl: u8, files: &[&str]) -> String {
    format!("shaders/page.html?webgl={webgl}&files={}", files.join(","))
}

/// One frame of a test page, as a file and as read.
fn record(session: &Session, scene: &str) -> Result<(Vec<u8>, Capture)> {
    let page = session.open_recorded(&format!("{scene}{}manual&still", if scene.contains('?') { '&' } else { '?' }))?;
    anyhow::Context::with_context(page.wait_for("window.scene"), || format!("{:?}", page.errors()))?;
    let frame =
        "(async () => { afterimage.start(scene.source); scene.frame(); return (await afterimage.stop()).blob(); })()";
    let bytes = page.blob_bytes(frame)?;
    Ok((bytes.clone(), file::read(bytes)?))
}

fn draws(capture: &Capture) -> Vec<usize> {
    (0..capture.command_count()).filter(|&at| capture.command(at).is_some_and(|call| call.op.is_draw())).collect()
}
