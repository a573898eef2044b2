//! Says why a page gave no capture, and what to try.

use super::{PageOptions, address::Address, agent::Agent, canvases};

const ERRORS_SHOWN: usize = 3;
const LATER: &str = "If it starts late, give --wait or --timeout";

pub fn no_capture(agents: &[Agent], args: &PageOptions) -> String {
    let reports = || agents.iter().map(|agent| &agent.report);
    let canvases = canvases::list(agents);
    let listing = canvases.iter().fold("Its WebGL canvases:".to_owned(), |text, canvas| format!("{text}\n  {canvas}"));

    if let Some(failure) = reports().find_map(|report| report.failure.as_ref().or(report.status.error.as_ref())) {
        failure.clone()
    } else if canvases.is_empty() && reports().any(|report| report.status.webgpu) {
        "the page uses WebGPU, and Afterimage records only WebGL. Switch the page to its WebGL renderer".into()
    } else if canvases.is_empty() {
        format!("the page made no WebGL context. {LATER}")
    } else if let Some(counted) = reports().map(|report| report.counted).max().filter(|&counted| counted > 0) {
        format!("the page drew nothing in or after animation frame {counted}. Ask for an earlier frame")
    } else if reports().any(|report| report.status.recording) && args.frames.get() > 1 {
        format!("the page stopped drawing before {} frames. Ask for fewer with --frames", args.frames)
    } else if reports().any(|report| report.status.recording) {
        "the page started a frame and never finished it. --timeout allows longer".into()
    } else if let Some(canvas) = &args.canvas {
        format!("no canvas that matches --canvas {canvas} drew anything. {LATER}\n{listing}")
    } else if args.fixed_clock {
        format!("the page never drew. It may be waiting for time to pass, which a fixed clock prevents\n{listing}")
    } else {
        format!("the page made a WebGL context but never drew. {LATER}\n{listing}")
    }
}

/// The page's first errors as further lines of a message, or nothing.
pub fn page_errors(errors: &[String], address: &Address) -> String {
    let first_lines = errors.iter().filter_map(|error| error.lines().next()).take(ERRORS_SHOWN);
    let mut text: String = first_lines.map(|line| format!("\nThe page reported: {line}")).collect();
    if address.file().is_some() && errors.iter().any(|error| error.contains("404")) {
        text += "\nOnly the page's own folder is served, unless --root names one above it";
    }
    text
}
