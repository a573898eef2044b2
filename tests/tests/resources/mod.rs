//! The views of textures, buffers, meshes, resources and statistics, and the export of the same.

mod engine;
mod export;
mod geometry;
mod overview;
mod textures;

use afterimage_tests::Result;
use serde_json::json;

use crate::inspector::{accessibility::violations, ui::Ui};

const SCENE: &str = "inspector/resources.html";

/// Picks the option whose text starts with `text`.
fn choose(ui: &Ui, label: &str, text: &str) -> Result<()> {
    let select = format!("document.querySelector('#view select[aria-label={}]')", json!(label));
    let option = format!("[...{select}.options].find(it => it.text.startsWith({}))", json!(text));
    ui.wait_for(&option)?;
    ui.run(&format!("{option}.selected = true; {select}.dispatchEvent(new Event('change', {{ bubbles: true }}))"))?;
    ui.settle()
}

/// Types into a field in place of what it holds.
fn enter(ui: &Ui, label: &str, text: &str) -> Result<()> {
    ui.click(&format!("#view input[aria-label={}]", json!(label)))?;
    ui.press("Control+a")?;
    ui.type_text(text)?;
    ui.press("Enter")?;
    ui.settle()
}

/// A table's rows from its headings on, with a space between cells.
fn rows(ui: &Ui, label: &str) -> Result<Vec<String>> {
    ui.settle()?;
    let rows = format!("document.querySelectorAll('[role=grid][aria-label={}] [role=row]')", json!(label));
    Ok(ui.eval(&format!("[...{rows}].map(row => [...row.children].map(cell => cell.textContent).join(' ').trim())"))?)
}

fn assert_accessible(ui: &Ui) -> Result<()> {
    for _ in ["light", "dark"] {
        assert_eq!(violations(ui)?, [""; 0]);
        ui.activate("Switch the theme")?;
    }
    Ok(())
}
