use afterimage_tests::Result;

use super::{SCENE, Ui, assert_accessible, rows};

#[test]
fn resources_and_statistics_account_for_the_frame() -> Result<()> {
    let ui = Ui::inspecting(SCENE)?;
    ui.activate("Resources")?;
    assert_eq!(rows(&ui, "Objects")?[1], "spare 32×32 RGBA8 4.0 KiB 0 0 unused");
    ui.expect_text(".tile[data-name=Textures]", "4.0 KiB unused")?;
    ui.click("[aria-label=Objects] [aria-rowindex='3'] .numeric")?;
    ui.expect_text(".details", "resources.html")?;
    let uses = ["#1 clearBufferfv cleared 1", "#6 drawElements sampled 2", "#7 drawElements sampled 2"];
    assert_eq!(rows(&ui, "Uses")?[1..4], uses);
    assert_accessible(&ui)?;
    ui.activate("#7")?;
    ui.expect_selected(7)?;
    ui.activate("Passes")?;
    ui.expect_text(".pass-graph li[aria-current=true]", "takes  painted (1)")?;
    assert_eq!(ui.count(".pass-graph path")?, 1);

    ui.activate("Statistics")?;
    ui.expect_text(".tile[data-name=Primitives]", "6")?;
    assert_eq!(rows(&ui, "Passes")?[2], "2 → canvas 7 3 6 0 0 4 0");
    let draws = ["#6 1 program1 target", "#7 1 program1 nothing: they could be one draw", "#9 4 program1 uniforms"];
    assert_eq!(rows(&ui, "Draws")?[1..], draws);
    for method in ["median of 5 replays", "An estimate, by the CPU's clock between waits for the GPU: median of 5"] {
        ui.activate("Measure GPU time")?;
        ui.expect_text("[data-name=method]", method)?;
        let times: Vec<f64> =
            rows(&ui, "Draws")?.iter().filter_map(|row| row.split(' ').nth(1)?.parse().ok()).collect();
        assert!(times.len() == 3 && times.iter().all(|time| time.is_finite() && *time >= 0.0), "{times:?}");
        ui.activate("Fenced")?;
    }
    assert_accessible(&ui)?;
    ui.finish()
}
