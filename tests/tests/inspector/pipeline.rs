use afterimage_tests::Result;
use serde_json::json;

use super::ui::*;

fn value(name: &str) -> String {
    format!("{} .value", entry(name))
}

#[test]
fn a_draw_shows_its_values_their_setters_and_what_changed() -> Result<()> {
    let ui = Ui::known()?;
    ui.settle()?;
    let expected = [
        ("position", "buffer1 32 B · 2×FLOAT"),
        ("tint", "0, 1, 0, 1"),
        ("turn", "0-320"),
        ("gain", "1"),
        ("image", "<i>sky</i> 8×8 RGBA8"),
        ("filter", "NEAREST"),
        ("Viewport", "32, 0, 32, 32"),
        ("Framebuffer", "canvas"),
    ];
    for (name, text) in expected {
        assert_eq!(ui.text(&value(name))?, text, "{name}");
    }
    let changed: Vec<String> =
        ui.eval("[...document.querySelectorAll('.entry.changed')].map(it => it.dataset.name)")?;
    assert_eq!(changed, ["tint", "gain", "Viewport"]);
    assert_eq!(ui.canvas("#view .thumbnail canvas")?.pixel(0, 0), [0, 0, 255, 255]);

    ui.click(&format!("{} .origin a", entry("gain")))?;
    ui.expect_selected(12)?;
    ui.select(9)?;
    ui.expect_text(&value("gain"), "0.6")?;
    ui.expect(&format!("{} .earlier", entry("gain")))?;

    ui.run("navigator.clipboard.writeText = async text => { window.copied = text }")?;
    ui.activate("Copy this view as text")?;
    ui.wait_for("copied.startsWith('#9 drawArrays(') && copied.includes('tint vec4: 1, 0, 0, 1  (set by #8)')")?;

    ui.select(14)?;
    ui.settle()?;
    ui.click(&format!(".pictured:has({}) .thumbnail", entry("Depth").replace("#view ", "")))?;
    ui.expect("#tab-textures[aria-selected=true]")?;
    ui.wait_for(
        "[...document.querySelectorAll('#view select')].some(it => /depth/i.test(it.selectedOptions[0]?.text))",
    )?;

    ui.activate("State")?;
    ui.click("#view-search")?;
    ui.type_text("depth_func")?;
    ui.expect_text(&value("DEPTH_FUNC"), "LESS")?;
    ui.finish()
}

#[test]
fn a_three_js_draw_shows_the_material_that_the_page_made() -> Result<()> {
    let ui = Ui::inspecting("engines/three-pbr.html")?;
    ui.settle()?;
    // three.js draws the one transmissive material last: the glass ball.
    for (name, text) in [("ior", "1.45"), ("thickness", "1.2"), ("roughness", "0.08"), ("Viewport", "0, 0, 640, 360")] {
        assert_eq!(ui.text(&value(name))?, text, "{name}");
    }
    ui.expect_text(&value("transmissionSamplerMap"), "320×180 RGBA16F")?;

    ui.click(&format!("{} a", value("Fragment")))?;
    ui.click("#view-search")?;
    ui.type_text("#define USE_TRANSMISSION")?;
    ui.expect_text(".source-line.current:not(.inactive)", "#define USE_TRANSMISSION")?;
    ui.finish()
}

#[test]
fn a_difference_a_note_and_a_shortfall_are_all_in_sight() -> Result<()> {
    let ui = Ui::known()?;
    ui.derive("changed.json", |capture| {
        let commands = capture["frames"][0]["commands"].as_array_mut().unwrap();
        commands.last_mut().unwrap()["args"][2] = json!(0);
        capture["notes"] = json!([{ "object": "texture1", "message": "its samples were resolved" }]);
        capture["context"]["extensions"] = json!(["EXT_of_the_future"]);
    })?;
    ui.import("changed.json")?;
    ui.expect_verdict("differs")?;
    for text in
        ["1,024 pixels off by up to 255 of 255, first at 32, 0", "its samples were resolved", "EXT_of_the_future"]
    {
        ui.expect_text("#verdict", text)?;
    }
    assert_eq!(ui.halves()?, [LEFT, BLACK]);
    ui.activate("Original")?;
    assert_eq!(ui.halves()?, [LEFT, RIGHT]);

    ui.derive("blind.json", |capture| capture["frames"][0]["picture"] = json!(null))?;
    ui.import("blind.json")?;
    ui.expect_verdict("unchecked")?;
    ui.finish()
}

#[test]
fn reading_thumbnails_at_every_pass_leaves_the_final_picture_exact() -> Result<()> {
    let ui = Ui::inspecting("engines/pixi-sprites.html")?;
    ui.click(".filmstrip button")?;
    for _ in 0..ui.count(".filmstrip button")? {
        ui.settle()?;
        ui.press("}")?;
    }
    let stepped = ui.picture()?;
    ui.activate("Original")?;
    assert_eq!(stepped.differing(&ui.picture()?), 0);
    assert!(!stepped.is_one_color());
    ui.finish()
}
