//! The results as one HTML page, which runs no script and loads nothing.

use std::cmp::Reverse;

use afterimage_analysis::diff::First;
use base64::{Engine, prelude::BASE64_STANDARD};

use super::outcome::{Outcome, Summary};
use crate::terminal::escape;

/// Text that stays text in HTML and XML, between tags or in quotes.
pub fn markup(text: &str) -> String {
    html_escape::encode_quoted_attribute(&escape(text)).into_owned()
}

pub fn report(summary: &Summary) -> String {
    let mut results: Vec<_> = summary.results.iter().collect();
    results.sort_by_key(|result| Reverse(result.status as u8));
    let (totals, cases) = (summary.totals(), results.into_iter().map(case).collect::<String>());
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>Afterimage: {totals}</title>
<style>
{}</style>
<main>
<h1>{totals}</h1>
{cases}</main>
</html>
"#,
        include_str!("report.css")
    )
}

fn case(outcome: &Outcome) -> String {
    let (word, name) = (outcome.status.word(), markup(&outcome.name));
    let text: Vec<_> = outcome.explanation().map(markup).collect();
    let text = if text.is_empty() { String::new() } else { format!("<pre>{}</pre>\n", text.join("\n")) };
    let pictures = outcome.pictures.iter().map(|(caption, png)| {
        let source = BASE64_STANDARD.encode(png);
        format!("<figure><figcaption>{caption}</figcaption><img alt=\"{caption}\" src=\"data:image/png;base64,{source}\"></figure>\n")
    });
    format!(
        "<section>\n<h2><b class=\"{}\">{word}</b> {name} <small>{:.1} s</small></h2>\n{text}<div>{}</div>\n{}</section>\n",
        word.to_lowercase(),
        outcome.seconds,
        pictures.collect::<String>(),
        outcome.diff.iter().flat_map(|diff| &diff.first).map(causes).collect::<String>(),
    )
}

/// The values in full, and the stacks, which the sentences cut short.
fn causes(first: &First) -> String {
    let rows = first.causes.iter().map(|cause| {
        let stack = cause.stack.iter().map(|site| format!("{} {}:{}", site.function, site.url, site.line));
        let cells = [&cause.name, &cause.a, &cause.b, &stack.collect::<Vec<_>>().join("\n")];
        let cells = cells.map(|text| text.lines().map(|line| markup(line.trim())).collect::<Vec<_>>().join("<br>"));
        format!("<tr><td>{}\n", cells.join("<td>"))
    });
    let heading = "<tr><th>Cause<th>Expected<th>Actual<th>Stack\n";
    if first.causes.is_empty() {
        String::new()
    } else {
        format!("<table>\n{heading}{}</table>\n", rows.collect::<String>())
    }
}
