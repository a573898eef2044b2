use afterimage_tests::Result;

use super::ui::*;

#[test]
fn a_quarter_of_a_million_calls_need_few_elements() -> Result<()> {
    let ui = Ui::new()?;
    ui.record("load/draws.html?n=50000", "frame.json")?;
    ui.visit("?file=files/frame.json")?;
    ui.expect_text("#command-250002", "drawArrays")?;
    ui.expect_text(".workbench", "250,003 calls · 50,000 draws")?;

    // Draw number i is command 7 + 5i, and its green is (i % 7) / 6.
    ui.press("Control+k")?;
    ui.type_text(&(7 + 5 * 24_993).to_string())?;
    ui.press("Enter")?;
    ui.expect_selected(7 + 5 * 24_993)?;
    ui.expect_text(&entry("tint"), ", 0.5, ")?;

    let nodes =
        "(function count(node) { return [...node.childNodes].reduce((sum, it) => sum + count(it), 1) })(document)";
    assert!(ui.eval::<usize>(nodes)? < 5000);
    ui.finish()
}
