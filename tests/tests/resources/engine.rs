use afterimage_tests::Result;

use super::{Ui, rows};

fn first_row(ui: &Ui, table: &str) -> Result<Vec<f64>> {
    Ok(rows(ui, table)?[1].split(' ').map(str::parse).collect::<Result<_, _>>()?)
}

/// three.js draws the glass ball last: a sphere of radius 0.8 and 32 by 20 segments, 0.3 to the camera's right.
#[test]
fn every_view_shows_what_a_three_js_page_made() -> Result<()> {
    let ui = Ui::inspecting("engines/three-pbr.html")?;
    ui.activate("Buffers")?;
    assert_eq!(first_row(&ui, "Buffer contents")?[2..], [0.0, 0.8, 0.0], "the north pole");
    ui.expect_text("#view .readout", &format!("{} rows", 33 * 21))?;

    ui.activate("Mesh")?;
    ui.activate("Output")?;
    ui.expect_text("#view", "vDirectionalShadowCoord[0].x")?;
    let clip_x = 0.3 / 21_f64.to_radians().tan() / (640.0 / 360.0);
    assert!((first_row(&ui, "Vertices")?[2] - clip_x).abs() < 1e-5);

    ui.activate("Statistics")?;
    ui.expect_text("[aria-label=Draws] [aria-selected=true]", &(32 * 19 * 2).to_string())?;

    ui.activate("Textures")?;
    assert_eq!(ui.canvas(".texels canvas")?.differing(&ui.picture()?), 0);
    ui.click(".image-strip button[title^=pointShadowMap]")?;
    ui.expect_text("#view .headline", "128×128 DEPTH_COMPONENT24")?;
    ui.activate("Uses")?;
    ui.expect_text("[aria-label=Uses] [aria-selected=true]", "sampled")?;
    ui.finish()
}
