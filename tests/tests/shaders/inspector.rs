//! The editor and the debugger.

use std::fs;

use afterimage_analysis::{
    probe::history::History,
    protocol::{Question, Verdict},
    texels::{ImagePick, ImageSource},
};
use afterimage_tests::{Page, Result, opened_page};
use serde_json::json;

use super::drawing;
use crate::inspector::{
    accessibility::violations,
    ui::{Ui, query},
};

fn expect_color(ui: &Ui, color: [u8; 4]) -> Result<()> {
    for canvas in ["#picture canvas", "figure[data-name=After] canvas"] {
        let pixel = format!("{}.getContext('2d').getImageData(2, 1, 1, 1).data.join()", query(canvas));
        ui.wait_for(&format!("{pixel} === '{}'", color.map(|it| it.to_string()).join(",")))?;
    }
    Ok(())
}

fn enter(ui: &Ui, selector: &str, text: &str) -> Result<()> {
    ui.click(selector)?;
    ui.press("Control+a")?;
    ui.type_text(text)?;
    Ok(ui.press("Enter")?)
}

#[test]
fn an_edit_redraws_the_frame_and_can_be_saved_and_reverted() -> Result<()> {
    let ui = Ui::inspecting(&drawing(2, &["edited.frag"]))?;
    ui.activate("Shaders")?;
    ui.activate("Fragment")?;
    ui.activate("Edit")?;
    expect_color(&ui, [51, 102, 153, 255])?;

    ui.click(".cm-line:nth-child(7)")?;
    ui.press("End")?;
    ui.type_text(" color.r = 1.0;")?;
    expect_color(&ui, [255, 102, 153, 255])?;
    ui.expect_verdict("edited")?;
    ui.expect_text("figure[data-name=After]", "64 pixels changed")?;

    ui.type_text(" color.g = green;")?;
    ui.expect_text(".problems", "Line 7 ERROR: 0:7: 'green' : undeclared identifier")?;
    ui.expect(".cm-line:nth-child(7) .cm-lintRange-error")?;
    expect_color(&ui, [255, 102, 153, 255])?;

    ui.click(".cm-line:nth-child(4)")?;
    ui.press("End")?;
    ui.type_text(" uniform float green;")?;
    expect_color(&ui, [255, 0, 153, 255])?;
    enter(&ui, ".preset[aria-label=green] input", "0.8")?;
    expect_color(&ui, [255, 204, 153, 255])?;
    assert_eq!(violations(&ui)?, [""; 0]);

    ui.run("navigator.clipboard.writeText = async (text) => { window.copied = text; }")?;
    ui.activate("Copy patch")?;
    ui.wait_for(r"window.copied?.includes('-uniform float gain;\n+uniform float gain; uniform float green;\n')")?;

    ui.run("const create = URL.createObjectURL; URL.createObjectURL = (blob) => create(window.saved = blob)")?;
    ui.activate("Save capture")?;
    ui.wait_for("window.saved")?;
    let (saved, engine) = (ui.blob_bytes("saved")?, ui.session.engine()?);
    fs::write(ui.folder.path().join("saved.json"), &saved)?;
    assert!(engine.open(saved)?.notes[0].message.contains("was edited"));
    assert!(engine.ask::<Verdict>(&Question::Verify)?.is_exact());
    drop(engine);

    ui.activate("Revert")?;
    expect_color(&ui, [51, 102, 153, 255])?;
    ui.expect_verdict("exact")?;
    assert_eq!(ui.text(".cm-line:nth-child(4)")?, "uniform float gain;");
    ui.visit("?file=files/saved.json")?;
    ui.expect_verdict("exact")?;
    assert_eq!(ui.picture()?.pixel(2, 1), [255, 204, 153, 255]);
    ui.finish()
}

#[test]
fn an_edit_is_pushed_into_the_running_page_and_taken_back() -> Result<()> {
    let ui = Ui::new()?;
    let page = ui.session.open_recorded("recorder/live.html")?;
    page.wait_for("page.frames")?;
    page.run(&format!("afterimage.showButton({{ inspector: {} }})", json!(ui.session.server.url("index.html"))))?;
    let press = |page: &Page, root: &str, name: &str| {
        let is_named = format!("(it) => it.textContent === '{name}' && !it.disabled");
        page.click_at(page.locate(&format!("[...{root}.querySelectorAll('button, a')].find({is_named})"))?)
    };
    for name in ["Capture", "Inspect"] {
        press(&page, "document.querySelector('afterimage-button').shadowRoot", name)?;
    }
    let inspector = opened_page(&ui.session.browser, "from=opener")?;
    for name in ["Shaders", "Fragment", "Edit"] {
        press(&inspector, "document", name)?;
    }
    inspector.click(".cm-line:last-child")?;
    for key in ["Control+End", "Backspace"] {
        inspector.press(key)?;
    }
    inspector.type_text("color.g = 1.0; }")?;
    inspector.wait_for("document.querySelector('[data-name=build]').textContent === 'Edited'")?;
    // A page in the background gets no animation frames, so this draws one.
    let drawn = "(gl => { const it = new Uint8Array(4); gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, it); return it.join(); })(page.gl)";
    for (name, color) in [("Push to page", "153,255,255,255"), ("Revert page", "153,0,255,255")] {
        press(&inspector, "document", name)?;
        page.wait_for(&format!("{drawn} === '{color}'"))?;
    }
    Ok(())
}

const CURRENT: &str = ".traced.current";

fn expect_line(ui: &Ui, line: u32) -> Result<()> {
    ui.expect(&format!("{CURRENT}[data-line='{line}']"))
}

#[test]
fn the_debugger_steps_watches_finds_a_nan_and_links_to_a_texel() -> Result<()> {
    let ui = Ui::inspecting(&drawing(2, &["values.frag"]))?;
    ui.activate("Debug")?;
    ui.expect_text("[data-name=heat]", "Click a pixel")?;
    ui.click(".heat canvas")?;
    expect_line(&ui, 15)?;
    enter(&ui, "input[aria-label='Pixel x']", "2")?;
    enter(&ui, "input[aria-label='Pixel y']", "1")?;
    ui.expect_text(".variable[data-name=uv]", "(0.3125, 0.8125)")?;

    ui.click(".traced[data-line='12'] .gutter")?;
    ui.activate("Run")?;
    expect_line(&ui, 12)?;
    assert_eq!(ui.text(".call-stack")?, "main:27fetch:12");
    ui.expect_text(".lookup", "texture(image, (0.3125, 0.8125)) = (0, 0, 1, 1)")?;
    ui.press("o")?;
    expect_line(&ui, 27)?;
    ui.expect_text(&format!("{CURRENT} .beside"), "texel = (0, 0, 1, 1)")?;
    ui.activate("lights")?;
    ui.expect_text(".variable[data-name='lights[1].power[1]']", "8")?;
    assert_eq!(violations(&ui)?, [""; 0]);

    ui.activate("First NaN")?;
    expect_line(&ui, 29)?;
    ui.expect_text("[data-name=nan]", "Line 29 gives endless = -Infinity.")?;
    ui.activate("Watch")?;
    enter(&ui, "input[aria-label=Expression]", "uv * gain")?;
    ui.expect_text(".watched .table", "(0.625, 1.625)")?;
    ui.expect_text("[data-name=heat]", "2, 1: 0.625, 1.625")?;

    ui.activate("Variables")?;
    ui.activate("Run to a breakpoint, backwards (Shift+G)")?;
    ui.click(".lookup a")?;
    ui.expect_text("[data-name=texel]", "255")?;
    ui.wait_for("location.hash.includes('x=0&y=0')")?;

    ui.activate("Mesh")?;
    ui.click("[role=row][aria-rowindex='4']")?;
    ui.activate("Debug vertex")?;
    ui.expect_text(".variable[data-name=position]", "(-1, 3, 0.5)")?;
    ui.finish()
}

#[test]
fn stepping_through_a_physical_material_ends_with_the_output_in_pixel_history() -> Result<()> {
    let ui = Ui::inspecting("engines/three-pbr.html")?;
    ui.settle()?;
    ui.click("#picture canvas")?;
    let visible = "#history li:has(.tag)";
    ui.expect(&format!("{visible} [data-name=output]"))?;
    let numbers = |selector: &str| -> Result<Vec<f32>> {
        Ok(ui.text(selector)?.split([' ', ',', '(', ')']).filter_map(|word| word.parse().ok()).collect())
    };
    // The view rounds, so the exact output comes from the engine.
    let pixel = ui.eval("['x', 'y'].map((name) => Number(new URLSearchParams(location.hash).get(name)))")?;
    let pick = ImagePick { source: ImageSource::Canvas, level: None, face: None, layer: None, aspect: None };
    let engine = ui.session.engine()?;
    engine.open(fs::read(ui.folder.path().join("frame.json"))?)?;
    let history: History = engine.ask(&Question::Pixel { at: None, pick, pixel })?;
    let output: Vec<f32> = serde_json::from_value(json!(history.events.iter().rfind(|it| it.writes).unwrap().output))?;
    drop(engine);
    ui.click(&format!("{visible} a[title^=Step]"))?;
    ui.expect_text("[data-name=step]", "1 of ")?;

    let step_until = |key: &str, function: &str| -> Result<()> {
        for _ in 0..600 {
            if ui.text(".call-stack")?.contains(function) || ui.text(CURRENT)?.contains(function) {
                return Ok(());
            }
            ui.press(key)?;
        }
        anyhow::bail!("no step reached {function}")
    };
    ui.activate("Over")?;
    step_until("n", "RE_Direct(")?;
    step_until("i", "BRDF_GGX:")?;
    assert!(ui.text(".call-stack")?.contains("RE_Direct_Physical:"));
    ui.activate("material")?;
    assert!((0.0..=1.0).contains(&numbers(".variable[data-name='material.roughness'] .number")?[0]));

    ui.activate("Run")?;
    ui.expect(".variable[data-name=outgoingLight]")?;
    assert_eq!((output.len(), numbers(".variable[data-name=pc_fragColor] .number")?), (4, output));
    ui.finish()
}
