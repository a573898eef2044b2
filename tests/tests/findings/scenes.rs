//! The pages in `bugs/` and `engines/`.

use std::fs;

use afterimage_analysis::findings::{Findings, Rule, Severity};
use afterimage_tests::{Engine, Result, Session, path};
use anyhow::ensure;

use super::{check, ensure_only_hints};
use crate::recorder::check_each;

const THIRD_FRAME: &str = "(async () => {
    for (let frame = 0; frame < 2; frame++) await new Promise((done) => requestAnimationFrame(() => done(scene.frame())));
    await new Promise(requestAnimationFrame);
    afterimage.start(scene.source);
    scene.frame();
    return (await afterimage.stop()).blob();
})()";

fn pages(folder: &str) -> Result<Vec<String>> {
    let entries = fs::read_dir(path("tests/pages").join(folder))?.flatten();
    Ok(entries.map(|entry| format!("{folder}/{}?manual", entry.file_name().display())).collect())
}

/// The findings, and the rule that the page expects.
fn check_page(session: &Session, engine: &Engine, address: &str) -> Result<(Findings, Option<Rule>)> {
    let page = session.open_recorded(address)?;
    page.wait_for("window.scene")?;
    let expected = page.eval("document.querySelector('meta[name=expect]')?.content ?? null")?;
    Ok((check(engine, page.blob_bytes(THIRD_FRAME)?)?, expected))
}

#[test]
fn each_bug_raises_its_rule_until_it_is_fixed() -> Result<()> {
    let session = Session::new()?;
    let engine = session.engine()?;
    check_each(pages("bugs")?, |page| {
        let (found, expected) = check_page(&session, &engine, page)?;
        let is_raised = found.findings.iter().any(|it| Some(it.rule) == expected && it.severity > Severity::Hint);
        ensure!(is_raised, "no {expected:?}:\n{}", found.lines().join("\n"));
        ensure_only_hints(&check_page(&session, &engine, &format!("{page}&fixed"))?.0)
    });
    Ok(())
}

#[test]
fn no_engine_raises_an_error_or_more_than_three_warnings() -> Result<()> {
    let session = Session::new()?;
    let engine = session.engine()?;
    check_each(pages("engines")?, |page| {
        let (found, _) = check_page(&session, &engine, page)?;
        ensure!(
            found.count(Severity::Error) == 0 && found.count(Severity::Warning) <= 3,
            "{}",
            found.lines().join("\n")
        );
        Ok(())
    });
    Ok(())
}
