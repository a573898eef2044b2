//! The inspector's diff view.

use afterimage_tests::Result;

use crate::inspector::ui::Ui;

#[test]
fn two_captures_show_side_by_side_with_their_cause() -> Result<()> {
    let ui = Ui::inspecting("regress/changes.html?gain&label=<b>lake")?;
    ui.activate("Diff")?;
    ui.expect_text("#view", "Open a second capture")?;
    ui.record("regress/changes.html?remove", "old.json")?;
    ui.record("regress/changes.html", "plain.json")?;
    ui.visit("?file=files/frame.json&file=files/plain.json&file=files/old.json#view=diff")?;
    ui.expect_text("#view ol", "uniform gain was 1 and is now 0.5")?;
    ui.expect_text("#view .diff-report", "The draw of <b>lake")?;

    let canvas = |label: &str| ui.canvas(&format!("#view canvas[aria-label^='{label}']"));
    assert_eq!(canvas("Picture A")?.differing(&canvas("Picture B")?), 24 * 16);
    ui.activate("Difference")?;
    let difference = canvas("The pixels")?;
    let is_red = |[red, green, ..]: [u8; 4]| red > green;
    assert!(is_red(difference.pixel(70, 80)) && !is_red(difference.pixel(20, 60)));
    ui.activate("Swipe")?;
    let (x, y) = ui.locate("document.querySelector('.swipe input')")?;
    ui.drag((x, y), (x + 60.0, y))?;
    ui.wait_for("parseFloat(document.querySelector('.swipe').style.getPropertyValue('--edge')) > 60")?;

    ui.activate("Show it")?;
    ui.expect_text("#view figcaption", "B: frame.json, after #")?;
    ui.run("const it = document.querySelector('#view select'); it.selectedIndex = 1; it.dispatchEvent(new Event('change', { bubbles: true }))")?;
    ui.expect_text("#view ol", "was inserted")?;
    ui.finish()
}
