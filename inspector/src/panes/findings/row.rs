//! One finding.

use afterimage_analysis::{
    findings::{Finding, Grade, LogLine, Severity, linked},
    text::{Line, counted},
};
use leptos::prelude::*;

use crate::{
    model::{Bench, Checker},
    widgets::{Icon, command_link, icon, line, link, select},
};

const COMMANDS_SHOWN: usize = 24;

pub fn view(checker: Checker, finding: Finding, is_first: bool) -> AnyView {
    let Finding { rule, severity, command, count, .. } = finding;
    let is_open = RwSignal::new(is_first && severity > Severity::Hint);
    let suffering = command.map(|command| {
        let title = "Show the command that suffers".into();
        link("suffers", title, format!("at #{command}").into_any(), move |route| {
            Bench::showing(Bench::selecting(route, command), "pipeline")
        })
    });
    let cause = finding.cause.map(|cause| {
        let title = "Show the command that caused it, with its call stack".into();
        link("cause", title, format!("cause #{cause}").into_any(), move |route| {
            Bench::showing(Bench::selecting(route, cause), "command")
        })
    });
    let (message, details) = (line(&linked(&finding.message)), details(checker, &finding));
    view! {
        <li class="finding" data-rule=rule.id() data-severity=severity.name() class:open=is_open>
            <div class="heading">
                <button
                    class="disclosure"
                    type="button"
                    aria-expanded=move || is_open.get().to_string()
                    on:click=move |_| is_open.set(!is_open.get())
                >
                    {icon(Icon::Chevron)} <span class="severity">{severity.name()}</span> " " {rule.id()}
                </button>
                {suffering} {cause}
                <span class="dim tally">{(count > 1).then(|| counted(count, "command"))}</span>
            </div>
            <p class="message">{message}</p>
            <div class="advice" hidden=move || !is_open.get()>{details}</div>
        </li>
    }
    .into_any()
}

fn details(checker: Checker, finding: &Finding) -> AnyView {
    let source = finding.source.iter().map(|LogLine { line, text, log }| {
        view! { <pre><span class="dim">{*line} " "</span>{text.clone()} "\n" <span class="warning">{log.clone()}</span></pre> }
    });
    let others =
        finding.commands.iter().skip(1).take(COMMANDS_SHOWN).map(|&command| view! { " " {command_link(command)} });
    let more = (finding.count > COMMANDS_SHOWN + 1).then_some(" …");
    let others =
        (finding.count > 1).then(|| view! { <p><span class="dim">"Also at"</span>{others.collect_view()}{more}</p> });
    let fix = line(&Line::new().dim("Fix: ").then(linked(&finding.fix)));
    view! { {source.collect_view()} <p>{fix}</p> {others} {grading(checker, finding)} }.into_any()
}

/// Grades last from one capture to the next, so they name objects by label and never by number.
fn grading(checker: Checker, finding: &Finding) -> AnyView {
    let labels = finding.objects.iter().filter_map(|object| object.label.clone());
    let scopes = [None].into_iter().chain(labels.map(Some));
    let levels = [None].into_iter().chain(Severity::ALL.map(Some)).filter(|&level| level != Some(finding.severity));
    let choices = scopes.flat_map(|object| {
        levels.clone().map(move |severity| {
            let place = object.as_ref().map_or("everywhere".into(), |label| format!("for “{label}”"));
            let act = severity.map_or("Silence".into(), |severity| format!("Grade as {}", severity.name()));
            (Grade { rule: Some(finding.rule), object: object.clone(), severity }.to_string(), format!("{act} {place}"))
        })
    });
    let choices: Vec<_> = [(String::new(), "Silence or re-grade…".into())].into_iter().chain(choices).collect();
    select(
        "Silence or re-grade",
        move || choices.clone(),
        String::new,
        move |grade| grade.parse().into_iter().for_each(|it| checker.grade(it)),
    )
}
