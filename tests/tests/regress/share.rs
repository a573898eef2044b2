//! Stand-alone pages and cut captures draw what the whole capture does.

use std::fs;

use afterimage_analysis::{
    protocol::{Encoding, PictureInfo, Question, Verdict},
    share,
};
use afterimage_format::file;
use afterimage_tests::{Engine, Image, Page, Result, Session, Site, afterimage};
use anyhow::ensure;

use super::{record, scenes};
use crate::{cli::assert_says, recorder::check_each};

fn picture(engine: &Engine, at: Option<usize>) -> Result<Image> {
    let mut png = Vec::new();
    engine
        .ask_for_bytes::<PictureInfo>(&Question::Picture { at, skip: Vec::new(), encoding: Encoding::Png }, &mut png)?;
    Image::from_png(&png)
}

/// Without the recorder, and with nothing else to load.
fn drawn_by(session: &Session, html: String) -> Result<(Image, Page)> {
    let (server, page) = (Site::default().bytes("index.html", html).serve()?, session.browser.new_page()?);
    page.goto(&server.url(""))?;
    page.wait_for("!document.querySelector('canvas').ariaBusy").map_err(|_| anyhow::anyhow!("{:?}", page.errors()))?;
    ensure!(page.errors().is_empty(), "the page reported {:?}", page.errors());
    Ok((Image::from_data_url(&page.eval::<String>("document.querySelector('canvas').toDataURL()")?)?, page))
}

fn check(folder: &str) -> Result<()> {
    let session = Session::new()?;
    let engine = session.engine()?;
    check_each(scenes(folder)?, |scene| {
        let bytes = record(&session, scene)?;
        let capture = file::read(bytes.clone())?;
        engine.open(bytes.clone())?;
        let differing = drawn_by(&session, share::page(&capture, None)?)?.0.differing(&picture(&engine, None)?);
        ensure!(differing == 0, "{differing} pixels of the page differ");

        let draws: Vec<_> =
            (0..capture.command_count()).filter(|&it| capture.command(it).unwrap().op.is_draw()).collect();
        for draw in [draws[draws.len() / 2], draws[draws.len() - 1]] {
            let mut cut = Vec::new();
            engine.open(bytes.clone())?;
            let expected = picture(&engine, Some(draw));
            let caveat: Option<String> = engine.ask_for_bytes(&Question::Cut { draw, alone: false }, &mut cut)?;
            let small = file::read(cut.clone())?;
            ensure!(caveat.is_none() && small.setup.len() < capture.setup.len(), "draw {draw} was not cut: {caveat:?}");
            engine.open(cut)?;
            ensure!(engine.ask::<Verdict>(&Question::Verify)?.is_exact(), "the cut at {draw} does not match itself");
            let actual = picture(&engine, Some(small.command_count() - 1));
            ensure!(actual.ok() == expected.ok(), "the cut at {draw} draws something else");
        }
        Ok(())
    });
    Ok(())
}

#[test]
fn edge_scenes_survive_as_pages_and_cuts() -> Result<()> {
    check("edges")
}

#[test]
fn engine_scenes_survive_as_pages_and_cuts() -> Result<()> {
    check("engines")
}

#[test]
fn the_command_cuts_and_keeps_text_as_text() -> Result<()> {
    let (session, folder) = (Session::new()?, tempfile::tempdir()?);
    let hostile = "</script><!--<script>window.ran=1</script>`${window.ran=1}\\";
    let query =
        session.browser.new_page()?.eval::<String>(&format!("encodeURIComponent({})", serde_json::json!(hostile)))?;
    let bytes = record(&session, &format!("regress/changes.html?comment={query}."))?;
    fs::write(folder.path().join("a.json"), &bytes)?;
    afterimage(&folder, &["export", "a.json", "--html", "-o", "a.html"])?.exited(0)?;
    afterimage(&folder, &["replay", "a.json", "-o", "a.png"])?.exited(0)?;
    let html = fs::read_to_string(folder.path().join("a.html"))?;
    assert_says(&html, &["gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);", "\n    uniform sampler2D grain;\n"]);
    let (drawn, page) = drawn_by(&session, html)?;
    assert_eq!(drawn.differing(&Image::from_file(folder.path().join("a.png"))?), 0);
    assert!(page.eval::<bool>("window.ran === undefined && document.scripts.length === 1")?);

    let capture = file::read(bytes)?;
    let draws: Vec<_> = (0..capture.command_count()).filter(|&it| capture.command(it).unwrap().op.is_draw()).collect();
    for (options, kept) in [(&[][..], 3), (&["--alone"], 1)] {
        afterimage(
            &folder,
            &[&["export", "a.json", "--draw", &draws[2].to_string(), "-o", "cut.json"], options].concat(),
        )?
        .exited(0)?;
        let cut = file::read(fs::read(folder.path().join("cut.json"))?)?;
        assert_eq!((cut.draw_count(), cut.links.len()), (kept, 1));
    }
    assert_says(
        &afterimage(&folder, &["export", "a.json", "--draw", "0", "-o", "no.json"])?.exited(2)?.stderr,
        &["no draw"],
    );
    assert!(!folder.path().join("no.json").exists());
    Ok(())
}
