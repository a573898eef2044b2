//! The cases in `tests/pages/findings`, each with its fault and without.

use std::fs;

use afterimage_analysis::findings::{Finding, Rule, Severity};
use afterimage_format::file;
use afterimage_tests::{Page, Result, Session, path};
use anyhow::ensure;
use serde::Deserialize;

use super::{check, ensure_only_hints};
use crate::recorder::check_each;

const BLANK: &str = "recorder/blank.html";

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    rule: Option<Rule>,
    #[expect(dead_code, reason = "a failure shows it")]
    name: String,
    says: Vec<String>,
    cause: Option<String>,
    #[serde(default)]
    is_hint: bool,
}

fn list(module: &str) -> String {
    format!("import('/findings/{module}.js').then((it) => it.default)")
}

fn cases(page: &Page, module: &str) -> Result<Vec<Case>> {
    Ok(page.eval(&format!("{}.then((cases) => JSON.parse(JSON.stringify(cases)))", list(module)))?)
}

fn run(module: &str) -> Result<()> {
    let session = Session::new()?;
    let (engine, page) = (session.engine()?, session.open_recorded(BLANK)?);
    check_each(cases(&page, module)?.into_iter().enumerate(), |(index, case)| {
        let capture = |bad| {
            let modules = format!("Promise.all([import('/findings/kit.js'), {}])", list(module));
            page.blob_bytes(&format!("{modules}.then(([kit, cases]) => kit.capture(cases[{index}], {bad}))"))
        };
        let fixed = check(&engine, capture(false)?)?;
        ensure_only_hints(&fixed)?;
        let Some(rule) = case.rule else { return Ok(()) };
        ensure!(fixed.findings.iter().all(|it| it.rule != rule), "it fires without the fault: {:#?}", fixed.lines());

        let bytes = capture(true)?;
        let (found, capture) = (check(&engine, bytes.clone())?, file::read(bytes)?);
        let is_expected = |it: &Finding| {
            let cause = it.cause.and_then(|cause| capture.command(cause)).map(|call| call.op.name());
            (it.rule, it.severity == Severity::Hint) == (rule, case.is_hint)
                && case.says.iter().all(|phrase| it.message.contains(phrase) || it.fix.contains(phrase))
                && case.cause.as_deref().is_none_or(|expected| cause == Some(expected))
        };
        let is_general = rule != Rule::GlError && found.findings.iter().any(|it| it.rule == Rule::GlError);
        ensure!(found.findings.iter().any(is_expected) && !is_general, "\n{}", found.lines().join("\n"));
        Ok(())
    });
    Ok(())
}

#[test]
fn refused_calls_are_explained() -> Result<()> {
    run("errors")
}

#[test]
fn wrong_inputs_are_named() -> Result<()> {
    run("inputs")
}

#[test]
fn lost_draws_get_their_stage() -> Result<()> {
    run("losses")
}

#[test]
fn costs_and_portability_get_hints() -> Result<()> {
    run("hints")
}

#[test]
fn healthy_techniques_raise_no_alarm() -> Result<()> {
    run("healthy")
}

#[test]
fn every_rule_has_two_faults_and_an_entry_in_the_manual() -> Result<()> {
    let (session, manual) = (Session::new()?, fs::read_to_string(path("docs/findings.md"))?);
    let page = session.open(BLANK)?;
    let all: Vec<_> =
        ["errors", "inputs", "losses", "hints"].map(|it| cases(&page, it)).into_iter().collect::<Result<_>>()?;
    check_each(Rule::ALL, |&&rule| {
        ensure!(all.iter().flatten().filter(|case| case.rule == Some(rule)).count() >= 2, "too few faults");
        ensure!(manual.contains(&format!("\n| `{}` |", rule.id())), "not in the manual");
        Ok(())
    });
    Ok(())
}
