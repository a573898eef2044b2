use std::fs;

use afterimage_format::file;
use afterimage_tests::Result;
use serde_json::json;

use super::ui::*;

fn rows(ui: &Ui) -> Result<Vec<String>> {
    ui.settle()?;
    let name = "row.matches('.node') ? row.querySelector('.text').textContent : row.id.slice(8)";
    Ok(ui.eval(&format!(
        "[...document.querySelectorAll('[role=treeitem]')].map(row => `${{row.ariaLevel}}:${{{name}}}`)"
    ))?)
}

#[test]
fn the_tree_nests_marks_filters_and_follows_keys() -> Result<()> {
    let ui = Ui::known()?;
    let first = ["1:Frame 1", "2:Pass 1 → framebuffer1", "3:backdrop", "4:0", "4:1", "4:2", "2:Pass 2 → canvas", "3:3"];
    assert_eq!(rows(&ui)?[..8], first);
    ui.expect_text("#command-9", "drawArrays(TRIANGLE_STRIP, 0, 4)")?;
    ui.expect("#command-13.rejected")?;
    ui.expect("#command-0.redundant ~ #command-6.redundant")?;
    assert_eq!((ui.count(".row.rejected")?, ui.count(".row.redundant")?), (1, 2));

    ui.click("#node-3 .text")?;
    ui.expect("#node-3[aria-selected=true][aria-expanded=true]")?;
    ui.press("ArrowLeft")?;
    assert_eq!(rows(&ui)?, first[..7]);
    ["ArrowRight", "ArrowDown"].iter().try_for_each(|key| ui.press(key))?;
    ui.expect_selected(3)?;
    for (key, command) in [("End", 14), ("[", 9), ("e", 13), ("{", 2), ("ArrowUp", 1)] {
        ui.press(key)?;
        ui.expect_selected(command)?;
    }
    ui.press("Home")?;
    ui.expect("#node-0[aria-selected=true]")?;

    ui.press("d")?;
    assert_eq!(rows(&ui)?, ["1:Frame 1", "2:Pass 2 → canvas", "3:9", "3:14"]);
    ["d", "/"].iter().try_for_each(|key| ui.press(key))?;
    ui.type_text("uniform_buffer SUBDATA")?;
    ui.wait_for("document.querySelectorAll('.row.call').length === 1")?;
    assert_eq!(rows(&ui)?, ["1:Frame 1", "2:Pass 2 → canvas", "3:12"]);
    ui.finish()
}

#[test]
fn the_picture_follows_the_selection_the_filmstrip_and_the_scrubber() -> Result<()> {
    let ui = Ui::known()?;
    assert_eq!(ui.halves()?, [LEFT, RIGHT]);
    ui.select(9)?;
    assert_eq!(ui.halves()?, [LEFT, BLACK]);

    assert_eq!(ui.canvas(".filmstrip canvas")?.pixel(4, 4), [0, 0, 255, 255]);
    ui.click(".filmstrip button")?;
    ui.expect_selected(2)?;
    assert_eq!(ui.picture()?.pixels, [[0, 0, 255, 255]; 64]);

    ui.run("document.querySelector('input[type=range]').focus()")?;
    ui.press("ArrowRight")?;
    ui.expect_selected(5)?;
    assert_eq!(ui.halves()?, [BLACK, BLACK]);
    ui.finish()
}

#[test]
fn edits_replay_the_frame_and_are_never_called_a_match() -> Result<()> {
    let ui = Ui::known()?;
    ui.select(9)?;
    ui.press("x")?;
    ui.expect_verdict("edited")?;
    ui.select(14)?;
    assert_eq!(ui.halves()?, [BLACK, RIGHT]);
    ui.activate("Undo this edit")?;
    ui.expect_verdict("exact")?;
    assert_eq!(ui.halves()?, [LEFT, RIGHT]);

    let edit = |name: &str, value: &str| -> Result<()> {
        ui.settle()?;
        ui.activate(&format!("Edit {name}"))?;
        ui.wait_for("document.activeElement.matches('.entry input')")?;
        ui.type_text(value)?;
        Ok(ui.press("Enter")?)
    };
    edit("Colour mask", "true true false true")?;
    ui.expect_text("#verdict", "COLOR_WRITEMASK")?;
    edit("tint", "0.2, 0.4, 0, 1")?;
    ui.expect_text("#verdict", "uniform.tint")?;
    assert_eq!(ui.halves()?, [LEFT, [51, 102, 0, 255]]);
    edit("Viewport", "1 2")?;
    ui.expect_text("[role=alert]", "VIEWPORT takes 4 values, not 2")?;

    ui.select(1)?;
    ui.press("u")?;
    ui.activate("Call")?;
    ui.settle()?;
    ui.click("textarea")?;
    ui.press("Control+a")?;
    ui.type_text("[0, 0, 0, 1]")?;
    ui.activate("Replay with these arguments")?;
    ui.expect_text("#command-1", "clearColor(0, 0, 0, 1)")?;
    ui.select(14)?;
    assert_eq!(ui.halves()?, [[153, 0, 0, 255], [0, 255, 0, 255]]);
    ui.finish()
}

#[test]
fn a_call_shows_its_error_and_a_stack_that_a_source_map_resolves() -> Result<()> {
    let ui = Ui::known()?;
    ui.select(13)?;
    ui.activate("Call")?;
    ui.expect_text(&entry("Error"), "INVALID_ENUM")?;

    ui.select(9)?;
    let capture = file::read(fs::read(ui.folder.path().join("frame.json"))?)?;
    let stack = capture.calls.stack(capture.position(9).unwrap()).unwrap();
    let line = capture.stack(stack).next().unwrap().line as usize;
    assert!(include_str!("../../pages/inspector/known.html").lines().nth(line - 1).unwrap().contains("// 9:"));
    ui.expect_text(&entry("paint"), &format!("known.html:{line}:"))?;

    // One segment, from the start of that line to line 42, column 3.
    let map =
        json!({ "version": 3, "sources": ["src/paint.ts"], "names": [], "mappings": ";".repeat(line - 1) + "AAyCE" });
    fs::write(ui.folder.path().join("known.html.map"), map.to_string())?;
    ui.import("known.html.map")?;
    ui.expect_text(&entry("paint"), "src/paint.ts:42:3")?;
    ui.finish()
}
