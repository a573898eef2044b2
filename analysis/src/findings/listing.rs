//! Findings as plain text.

use super::{Finding, Findings, Severity, wording::labelled};
use crate::text::counted;

const STACK_LINES: usize = 4;

impl Findings {
    /// `1 error, 0 warnings, 2 hints`.
    pub fn tally(&self) -> String {
        let counts = Severity::ALL.map(|severity| counted(self.count(severity), severity.name())).join(", ");
        if self.silenced == 0 { counts } else { format!("{counts}, {} silenced", self.silenced) }
    }

    /// Each finding as a paragraph, and then the tally.
    pub fn lines(&self) -> Vec<String> {
        let paragraphs = self.findings.iter().flat_map(|finding| paragraph(finding).chain([String::new()]));
        paragraphs.chain([self.tally()]).collect()
    }
}

fn paragraph(finding: &Finding) -> impl Iterator<Item = String> {
    let place = finding.command.map_or("while loading".into(), |command| format!("at #{command}"));
    let more = if finding.count > 1 { format!(" and {} more", finding.count - 1) } else { String::new() };
    let cause = finding.cause.map(|cause| format!(", caused by #{cause}")).unwrap_or_default();
    let heading = format!("{}: {} {place}{more}{cause}", finding.severity.name(), finding.rule.id());

    let label = |id| finding.objects.iter().find(|object| object.id == id)?.label.clone();
    let source = finding
        .source
        .iter()
        .flat_map(|it| [format!("{:>5} | {}", it.line, it.text), format!("{:>5} | {}", "", it.log)]);
    let stack = finding.stack.iter().take(match finding.severity {
        _ if finding.command.is_none() => usize::MAX,
        Severity::Hint => 0,
        _ => STACK_LINES,
    });
    let stack = stack.map(|site| {
        let function = if site.function.is_empty() { "(anonymous)" } else { &site.function };
        format!("  at {function} ({}:{}:{})", site.url, site.line, site.column)
    });
    let body = [labelled(&finding.message, label)]
        .into_iter()
        .chain(source)
        .chain([format!("Fix: {}", labelled(&finding.fix, label))])
        .chain(stack);
    [heading].into_iter().chain(body.map(|line| format!("  {line}")))
}
