use std::fs;

use afterimage_format::file;
use afterimage_tests::{Image, Result};

use super::ui::Ui;

pub fn choose_demo(ui: &Ui, id: &str) -> Result<()> {
    ui.expect("select")?;
    ui.run(&format!(
        "const select = [...document.querySelectorAll('label')].find(label => label.textContent === 'Demo').control;
        select.value = '{id}';
        select.dispatchEvent(new Event('change', {{ bubbles: true }}));"
    ))?;
    Ok(ui.wait_for(&format!("frames[0].location.search === '?demo={id}' && frames[0].demo.frames > 0"))?)
}

#[test]
fn a_demo_is_captured_exported_and_imported_with_the_same_picture() -> Result<()> {
    let ui = Ui::new()?;
    ui.visit("")?;
    choose_demo(&ui, "primitives")?;
    ui.activate("Capture frame")?;
    ui.expect_verdict("exact")?;
    let last = ui.picture()?;

    ui.activate("Draws only")?;
    ui.settle()?;
    let draw: String = ui.eval("document.querySelectorAll('.row.draw')[2].id")?;
    ui.click(&format!("#{draw}"))?;
    let early = ui.picture()?;
    assert!(!early.is_one_color() && early.differing(&last) > 0);
    ui.activate("Save PNG")?;
    assert_eq!(Image::from_png(&ui.take_download()?.1)?.differing(&early), 0);

    ui.activate("Export JSON")?;
    let (name, exported) = ui.take_download()?;
    assert!(name.starts_with("primitives") && file::read(exported.clone())?.states.is_empty());
    fs::write(ui.folder.path().join("again.json"), exported)?;
    ui.import("again.json")?;
    ui.expect_text(".page-tab.current", "again.json")?;
    ui.expect_verdict("exact")?;
    assert_eq!(ui.picture()?.differing(&last), 0);
    ui.activate("Draws only")?;
    ui.click(&format!("#{draw}"))?;
    assert_eq!(ui.picture()?.differing(&early), 0);
    ui.finish()
}

#[test]
fn a_paused_demo_steps_and_gives_several_frames_with_their_states() -> Result<()> {
    let ui = Ui::new()?;
    ui.visit("")?;
    choose_demo(&ui, "triangle")?;
    ui.activate("Pause")?;
    ui.expect_text("#frame-rate", "paused")?;
    ui.settle()?;
    let drawn: u32 = ui.eval("frames[0].demo.frames")?;
    ui.activate("Step")?;
    ui.wait_for(&format!("frames[0].demo.frames > {drawn}"))?;
    ui.settle()?;
    assert_eq!(ui.eval::<u32>("frames[0].demo.frames")?, drawn + 1);

    ui.click("#frames")?;
    ["Control+a", "3", "Enter"].iter().try_for_each(|key| ui.press(key))?;
    ui.activate("Capture frame")?;
    ui.expect_verdict("exact")?;
    ui.activate("with each draw's state")?;
    ui.activate("Export JSON")?;
    let capture = file::read(ui.take_download()?.1)?;
    assert_eq!((capture.frames.len(), capture.states.len()), (3, capture.draw_count()));
    assert_eq!(capture.states[0].changes["CURRENT_PROGRAM"], "program1");
    ui.finish()
}
