//! The fourth frame of every scene.

use std::fs;

use afterimage_analysis::protocol::{Encoding, PictureInfo, Question};
use afterimage_tests::{Engine, Image, Page, Result, Session, path};
use anyhow::ensure;

use super::{assert_exact, check_each};

/// Draws five frames, capturing the fourth if the recorder is there, and gives the last two pictures.
const PLAY: &str = "(async () => {
    const pictures = [];
    for (let frame = 1; frame <= 5; frame++) {
        await new Promise(requestAnimationFrame);
        if (frame === 4) window.capturing = window.afterimage?.capture(scene.source);
        scene.frame();
        if (frame >= 4) pictures.push(scene.canvas.toDataURL());
    }
    return pictures;
})()";

fn play(page: &Page) -> Result<Vec<Image>> {
    page.wait_for("window.scene")?;
    page.eval::<Vec<String>>(PLAY)?.iter().map(|url| Image::from_data_url(url)).collect()
}

fn replayed_picture(engine: &Engine) -> Result<Image> {
    let mut png = Vec::new();
    engine.ask_for_bytes::<PictureInfo>(
        &Question::Picture { at: None, skip: Vec::new(), encoding: Encoding::Png },
        &mut png,
    )?;
    Image::from_png(&png)
}

fn check_folder(folder: &str) -> Result<()> {
    let session = Session::new()?;
    let engine = session.engine()?;
    let names = fs::read_dir(path("tests/pages").join(folder))?.flatten().map(|entry| entry.file_name());
    check_each(names.map(|name| format!("{folder}/{}?manual", name.display())), |scene| {
        let plain = play(&session.open(scene)?)?;
        let page = session.open_recorded(scene)?;
        ensure!(play(&page)? == plain, "the recorder changed what the page drew");
        ensure!(!plain[0].is_one_color(), "the scene drew nothing");
        assert_exact(&engine, page.blob_bytes("capturing.then((capture) => capture.blob())")?)?;
        let differing = replayed_picture(&engine)?.differing(&plain[0]);
        ensure!(differing == 0, "{differing} pixels differ from toDataURL()");
        Ok(())
    });
    Ok(())
}

#[test]
fn edge_scenes_replay_exactly_and_draw_as_without_us() -> Result<()> {
    check_folder("edges")
}

#[test]
fn engine_scenes_replay_exactly_and_draw_as_without_us() -> Result<()> {
    check_folder("engines")
}

#[test]
fn every_colour_and_alpha_is_saved_as_to_data_url_gives_it() -> Result<()> {
    let session = Session::new()?;
    let page = session.open_recorded("recorder/blank.html")?;
    let url: String = page.eval(
        r#"Promise.all([import("/gl.js"), import("./kit.js")]).then(([{ createPass }, { context, record }]) => {
            const gl = context("webgl2", {}, 256);
            const pass = createPass(gl, "out vec4 color; void main() { color = floor(gl_FragCoord.xxxy) / 255.0; }");
            window.capturing = record(gl, () => pass.draw());
            return gl.canvas.toDataURL();
        })"#,
    )?;
    let engine = session.engine()?;
    assert_exact(&engine, page.blob_bytes("capturing.then((capture) => capture.blob())")?)?;
    assert_eq!(replayed_picture(&engine)?.differing(&Image::from_data_url(&url)?), 0);
    Ok(())
}
