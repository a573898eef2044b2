//! The results as JUnit XML.

use super::{
    html::markup,
    outcome::{Grade, Outcome, Summary},
};

pub fn report(summary: &Summary) -> String {
    let seconds: f64 = summary.results.iter().map(|result| result.seconds).sum();
    let (tests, failures, errors) = (summary.results.len(), summary.failed, summary.errors);
    let totals =
        format!(r#"name="afterimage" tests="{tests}" failures="{failures}" errors="{errors}" time="{seconds:.3}""#);
    let cases: String = summary.results.iter().map(case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n<testsuite {totals}>\n{cases}</testsuite>\n</testsuites>\n"
    )
}

fn case(outcome: &Outcome) -> String {
    let lines: Vec<_> = outcome.explanation().map(markup).collect();
    let (message, text) = (lines.first().map_or("", String::as_str), lines.join("\n"));
    let body = match outcome.status {
        Grade::Failed => format!(r#"<failure message="{message}">{text}</failure>"#),
        Grade::Error => format!(r#"<error message="{message}">{text}</error>"#),
        // Surefire's element, which most CI services read.
        Grade::Flaky => {
            format!(r#"<flakyFailure type="flaky" message="{message}"><stackTrace>{text}</stackTrace></flakyFailure>"#)
        }
        _ if text.is_empty() => text,
        _ => format!("<system-out>{text}</system-out>"),
    };
    let (name, file) = (markup(&outcome.name), markup(&outcome.file));
    format!("<testcase name=\"{name}\" classname=\"{file}\" time=\"{:.3}\">{body}</testcase>\n", outcome.seconds)
}
