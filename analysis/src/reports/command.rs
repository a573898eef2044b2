//! One command: its arguments, what came of it, and where the page made it.

use afterimage_format::{Arg, Call, Capture, Op, api::Group, call::Outcome, file::Args, stack::Site};
use serde::{Deserialize, Serialize};

use super::{Entry, Report, Section, fixed_function};
use crate::{
    state::Tracker,
    text::{self, Line},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CommandReport {
    pub report: Report,
    /// As the file writes them.
    pub arguments: String,
}

/// `resolve` gives a site's place in the original source. `None` if the capture has no such command.
pub fn command(
    tracker: &mut Tracker,
    command: usize,
    resolve: impl Fn(&Site) -> Option<Site>,
) -> Option<CommandReport> {
    let (capture, patches) = (tracker.capture().clone(), tracker.patches().clone());
    let position = capture.position(command)?;
    let call = patches.call(&capture, position)?;

    let error = rejection(tracker, position);
    let result = capture.calls.result(position).map(|result| Entry::new("Result", outcome(&capture, result)));
    let mut sections = vec![
        Section::new("Outcome", error.into_iter().chain(result)),
        Section::new("Arguments", arguments(&capture, call)),
    ];
    if call.op == Op::clear {
        sections.push(fixed_function::clear_values(tracker.after(command)?));
    }
    let sites = capture.calls.stack(position).into_iter().flat_map(|stack| capture.stack(stack));
    sections.push(Section::new("Call stack", sites.map(|site| stack_entry(site, resolve(site)))));
    sections.retain(|section| !section.entries.is_empty());
    Some(CommandReport { report: Report(sections), arguments: serde_json::to_string(&Args(call)).ok()? })
}

pub(super) fn rejection(tracker: &Tracker, position: usize) -> Option<Entry> {
    let name = Group::Error.name(*tracker.rejections().get(&position)?)?;
    Some(Entry::new("Error", Line::new().warning(name).dim(" WebGL rejected the call, so it had no effect")))
}

fn arguments(capture: &Capture, call: Call) -> Vec<Entry> {
    let entry = |name, arg: Arg| {
        let blob = if let Arg::Data(data) = arg { data.blob().and_then(|hash| capture.blob(hash).ok()) } else { None };
        let size = blob.map(|blob| format!(" {}", text::bytes(blob.size))).unwrap_or_default();
        Entry::new(name, Line::new().arg(&arg, true).dim(size))
    };
    call.args().map(|(param, arg)| entry(param.name, arg)).collect()
}

fn outcome(capture: &Capture, result: &Outcome) -> Line {
    match (result, capture.link(Some(result))) {
        (_, Some(link)) if link.linked => Line::new().plain("linked"),
        (_, Some(link)) => Line::new().warning(format!("did not link: {}", link.log)),
        (Outcome::Object(object), _) => Line::new().object(Some(*object)),
        (Outcome::Readback(hash), _) => Line::new().dim("bytes with hash ").plain(hash),
        _ => Line::new().plain(serde_json::json!(result)),
    }
}

/// The file's name and the position first, since a long address may be cut off.
pub fn stack_entry(site: &Site, original: Option<Site>) -> Entry {
    let Site { function, url, line, column } = original.as_ref().unwrap_or(site);
    let (folder, file) = url.rsplit_once('/').filter(|_| url.contains("://")).unwrap_or(("", url));
    let rest =
        if original.is_some() { format!("from {}:{}:{}", site.url, site.line, site.column) } else { folder.into() };
    let place = Line::new().plain(format!("{file}:{line}:{column} ")).dim(rest);
    Entry::new(if function.is_empty() { "(anonymous)" } else { function }, place)
}
