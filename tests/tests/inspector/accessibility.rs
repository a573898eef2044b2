use afterimage_tests::Result;

use super::ui::Ui;

pub fn violations(ui: &Ui) -> Result<Vec<String>> {
    ui.settle()?;
    Ok(ui.eval(
        "(async () => {
            await import('./node_modules/axe-core/axe.min.js');
            await Promise.all(document.getAnimations().map(animation => animation.finished));
            const { violations } = await axe.run({ exclude: ['iframe'] }, { resultTypes: ['violations'] });
            return violations
                .filter(({ impact }) => impact === 'serious' || impact === 'critical')
                .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
        })()",
    )?)
}

#[test]
fn no_view_has_a_serious_violation_in_either_theme() -> Result<()> {
    let ui = Ui::known()?;
    ui.expect("#command-13.rejected")?;
    let tabs: Vec<String> =
        ui.eval("[...document.querySelectorAll('.tabs [role=tab]')].map(tab => tab.textContent)")?;
    let dialogs = ["Command palette (Ctrl+K)", "Keyboard shortcuts (?)"];
    let mut found = Vec::new();
    for theme in ["first", "second"] {
        for place in tabs.iter().map(String::as_str).chain(dialogs).chain(["WebGL support", "Live"]) {
            ui.activate(place)?;
            found.extend(violations(&ui)?.into_iter().map(|violation| format!("{place}, {theme} theme: {violation}")));
            ui.press("Escape")?;
        }
        ui.activate("frame.json")?;
        ui.activate("Switch the theme")?;
    }
    assert!(found.is_empty(), "{}", found.join("\n\n"));
    ui.finish()
}
