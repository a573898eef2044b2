use afterimage_tests::{Image, Result};

use super::{SCENE, Ui, assert_accessible, choose, enter};
use crate::inspector::ui::query;

/// Clicks the image at shares of its width and height, and returns what the readout then says.
fn read(ui: &Ui, [x, y]: [f64; 2]) -> Result<String> {
    ui.settle()?;
    let place = format!(
        "(it => [it.x + it.width * {x}, it.y + it.height * {y}])({}.getBoundingClientRect())",
        query(".texels")
    );
    ui.click_at(ui.eval(&place)?)?;
    ui.settle()?;
    Ok(ui.text("[data-name=texel]")?.trim_end_matches("History").split_whitespace().collect::<Vec<_>>().join(" "))
}

const TOP_LEFT: [f64; 2] = [0.05, 0.05];
const BOTTOM_LEFT: [f64; 2] = [0.05, 0.95];

#[test]
fn every_kind_of_image_gives_its_exact_texels() -> Result<()> {
    let ui = Ui::inspecting(SCENE)?;
    ui.activate("Textures")?;
    ui.select(2)?;
    assert_eq!(read(&ui, TOP_LEFT)?, "0, 0 GL 0, 7 R 51 (0.200) G 102 (0.400) B 153 (0.600) A 255 (1.000)");
    ui.click(".image-strip button[title^=stencil]")?;
    assert_eq!(read(&ui, TOP_LEFT)?, "0, 0 GL 0, 7 stencil 7");
    choose(&ui, "Aspect", "depth")?;
    ui.activate("Linear")?;
    enter(&ui, "Near plane", "1")?;
    enter(&ui, "Far plane", "3")?;
    let depth = read(&ui, TOP_LEFT)?;
    let numbers: Vec<f64> = depth.split(' ').skip(5).filter_map(|word| word.parse().ok()).collect();
    assert!((numbers[0] - 0.5).abs() < 1e-6 && (numbers[1] - 1.5).abs() < 1e-6, "{depth}");

    choose(&ui, "Image", "sky")?;
    choose(&ui, "Face", "-Y")?;
    choose(&ui, "Level", "level 1")?;
    assert!(read(&ui, TOP_LEFT)?.starts_with("0, 0 GL 0, 0 R 30 (0.118) G 20"));
    choose(&ui, "Image", "counts")?;
    choose(&ui, "Layer", "layer 1")?;
    assert_eq!(read(&ui, TOP_LEFT)?, "0, 0 GL 0, 0 R -300 G 4");
    choose(&ui, "Image", "blocks")?;
    assert!(read(&ui, BOTTOM_LEFT)?.starts_with("0, 3 GL 0, 0 R 0 (0.000) G 0 (0.000) B 255"));
    ui.activate("Flip")?;
    assert!(read(&ui, BOTTOM_LEFT)?.starts_with("0, 3 GL 0, 3 R 255"));
    ui.activate("Flip")?;

    choose(&ui, "Image", "heights")?;
    assert_eq!(read(&ui, TOP_LEFT)?, "0, 0 GL 0, 1 R 0.25 G -2 B 1000 A 1");
    ui.press("ArrowRight")?;
    ui.expect_text("[data-name=texel]", "G Infinity")?;
    ui.expect_text("#view .warning.tally", "1 NaN, 1 infinite")?;
    ui.activate("Auto-fit")?;
    let shown = ui.canvas(".texels canvas")?;
    assert_eq!(shown.pixels, [[1, 0, 255, 255], [0, 255, 255, 255], [1, 1, 1, 255], [255, 0, 255, 255]]);
    ui.activate("PNG")?;
    assert_eq!(Image::from_png(&ui.take_download()?.1)?.pixels, shown.pixels);
    let width = format!("{}.offsetWidth", query(".texels"));
    let fitted: f64 = ui.eval(&width)?;
    ui.wheel(ui.locate(&query(".stage"))?, (0.0, -300.0))?;
    ui.wait_for(&format!("{width} > {}", 2.0 * fitted))?;
    assert_accessible(&ui)?;
    ui.finish()
}
