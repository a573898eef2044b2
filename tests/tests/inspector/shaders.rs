use afterimage_tests::Result;

use super::ui::*;

#[test]
fn source_is_exact_folded_searched_reflected_and_translated() -> Result<()> {
    let ui = Ui::known()?;
    ui.activate("Shaders")?;
    ui.expect_text(".source-line.folded", "2 inactive lines")?;
    let line = ui.text(".source-line[data-line='14']")?;
    assert_eq!(line, "    color = vec4(tint.rgb * gain + texture(image, vec2(0.5)).rgb, 1); // <b>needle</b>");

    ui.press("f")?;
    ui.type_text("HAYSTACK")?;
    ui.expect_text(".source-line.current.inactive[data-line='12'] mark", "haystack")?;

    ui.activate("Translated")?;
    ui.wait_for(
        "(text => text.length > 100 && !text.includes('needle'))(document.querySelector('.source').textContent)",
    )?;
    ui.activate("Reflection")?;
    ui.expect_text(&entry("gain"), "float +8")?;
    ui.expect_text(&entry("image"), "never set")?;
    ui.finish()
}

#[test]
fn a_compile_error_sits_under_its_line_after_the_shader_is_deleted() -> Result<()> {
    let ui = Ui::inspecting("bugs/integer-literal.html")?;
    ui.activate("Shaders")?;
    ui.expect_text("#view select", "program2 (did not link)")?;
    ui.press("Control+k")?;
    ui.type_text("program2")?;
    ui.press("Enter")?;
    ui.expect_text(".source-line.message", "wrong operand types")?;
    ui.expect_text(".source-line:has(+ .message)", "64.0 * 2)")?;
    ui.finish()
}
