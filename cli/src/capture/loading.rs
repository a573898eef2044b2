//! What went wrong in a page before its capture began.

use afterimage_analysis::findings::{BlankRead, LoadError, Loading};
use afterimage_format::{api::Group, stack::Site};
use serde::Deserialize;

use super::{address::Address, agent::Agent, locate};

/// What loading.js has seen.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Watched {
    errors: ErrorWatch,
    /// A function's name, and its stack.
    blank_read: Option<(String, String)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ErrorWatch {
    calls: usize,
    gave_up: bool,
    first: Option<FailedCall>,
}

#[derive(Deserialize)]
struct FailedCall {
    name: String,
    args: Vec<String>,
    error: u32,
    stack: String,
}

pub fn seen_by(agent: &Agent, address: &Address) -> Loading {
    let located = |text: &str| {
        let mut stack: Vec<_> = text.lines().filter_map(Site::parse).collect();
        locate(&mut stack, agent, address);
        stack
    };
    let Some(Watched { errors, blank_read }) = &agent.report.watched else { return Loading::default() };
    let first_error = errors.first.as_ref().map(|FailedCall { name, args, error, stack }| {
        let reason = Group::Error.name(*error).and_then(|error| reason(&agent.warnings(), &error));
        LoadError { name: name.clone(), args: args.clone(), error: *error, stack: located(stack), reason }
    });
    let blank_read = blank_read.as_ref().map(|(name, stack)| {
        // The innermost place is our own hook.
        BlankRead { name: name.clone(), stack: located(stack).into_iter().skip(1).collect() }
    });
    Loading { first_error, unchecked_after: errors.gave_up.then_some(errors.calls), blank_read }
}

/// Chromium writes `WebGL: INVALID_ENUM: enable: invalid capability`, or `GL_INVALID_ENUM: …` after a context's address.
fn reason(warnings: &[String], error: &str) -> Option<String> {
    let (_, reason) = warnings.iter().find_map(|warning| warning.split_once(error))?;
    Some(reason.trim_start_matches([':', ' ']).trim_end().into())
}
