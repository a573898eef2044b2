//! The findings in the inspector.

use afterimage_tests::Result;
use anyhow::{Context, ensure};
use serde_json::json;

use crate::{
    inspector::{accessibility::violations, ui::Ui, users_path::choose_demo},
    recorder::check_each,
};

const DONE: &str = "#findings[data-done=true]";

/// Each switch, its rule, and the call that the cause's link must show.
const MISTAKES: [(&str, &str, &str); 6] = [
    ("Wrong bound buffer", "attribute-out-of-range", "vertexAttribPointer(0, 3"),
    ("Attribute not enabled", "attribute-disabled", "disableVertexAttribArray(1)"),
    ("Uniform set before useProgram", "unset-uniform", "uniformMatrix4fv(transform"),
    ("Missing mipmaps", "incomplete-texture", "bindTexture(TEXTURE_2D, card face, level 0)"),
    ("Stale viewport", "viewport-mismatch", "viewport(0, 0, 300, 150)"),
    ("Wrong winding", "all-culled", "card indices, reversed"),
];

fn capture_mistake(ui: &Ui, switch: &str) -> Result<()> {
    ui.visit("")?;
    choose_demo(ui, "mistakes")?;
    let labels = "[...frames[0].document.querySelectorAll('label')]";
    ui.run(&format!("{labels}.find((label) => label.textContent === {}).click()", json!(switch)))?;
    ui.activate("Capture frame")?;
    ui.expect(DONE)
}

#[test]
fn each_switch_of_the_mistakes_demo_leads_to_its_cause_in_two_clicks() -> Result<()> {
    let ui = Ui::new()?;
    check_each(MISTAKES, |&(switch, rule, call)| {
        capture_mistake(&ui, switch)?;
        let link = format!("[data-rule={rule}] a.cause");
        ensure!(ui.count(&link)? > 0, "the pane reads {}", ui.text("#findings")?);
        ui.click(&link)?;
        ui.expect_text("#view .headline", call)
    });
    ui.finish()
}

#[test]
fn a_finding_links_to_its_draw_and_follows_grades_and_edits() -> Result<()> {
    let ui = Ui::new()?;
    capture_mistake(&ui, "Missing mipmaps")?;
    let finding = |severity| format!("{DONE} [data-rule=incomplete-texture][data-severity={severity}]");
    ui.click(&format!("{} a.suffers", finding("error")))?;
    ui.expect_text("#view .headline", "drawElements")?;
    assert_eq!(violations(&ui)?, [""; 0]);

    let grade = |text: &str| {
        let select = "document.querySelector('[data-rule=incomplete-texture] select')";
        let option = format!("[...{select}.options].find((it) => it.text === {})", json!(text));
        ui.run(&format!("{option}.selected = true; {select}.dispatchEvent(new Event('change', {{ bubbles: true }}))"))
            .with_context(|| format!("no choice {text}"))
    };
    grade("Grade as warning everywhere")?;
    ui.expect(&finding("warning"))?;
    grade("Silence for “card face, level 0”")?;
    ui.expect_text("#findings .summary", "0 errors, 0 warnings")?;

    capture_mistake(&ui, "Missing mipmaps")?;
    ui.expect_text("#findings .summary", "1 silenced")?;
    ui.activate("Undo incomplete-texture@card face, level 0=off")?;
    ui.click(&format!("{} a.suffers", finding("warning")))?;
    ui.press("x")?;
    ui.expect_text(&format!("{DONE} .summary"), "Nothing found")?;
    ui.finish()
}
