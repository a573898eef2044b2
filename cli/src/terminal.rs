//! All output. Text from a capture or a page passes through here, so that it cannot control the terminal.

use std::{
    borrow::Cow,
    fmt::{Display, Write as _},
    io::{self, BufWriter, ErrorKind, Write},
    sync::LazyLock,
    time::Duration,
};

use anyhow::{Context, Result};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish};
use serde::Serialize;

/// Draws on standard error, and only if that is a terminal.
static SPINNERS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Shows what is going on until the result is dropped.
pub fn progress(message: impl Display) -> ProgressBar {
    let spinner = SPINNERS.add(ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear));
    spinner.set_message(escape(&message.to_string()).into_owned());
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}

/// Writes a note, a warning or an error to standard error. Lines after the first are indented.
pub fn report(kind: &str, message: impl Display) {
    let lines = message.to_string().lines().map(escape).collect::<Vec<_>>().join("\n  ");
    let _ = SPINNERS.suspend(|| writeln!(io::stderr(), "{kind}: {lines}"));
}

pub fn print_lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
    to_stdout(|out| lines.into_iter().try_for_each(|line| writeln!(out, "{}", escape(line.as_ref()))))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print_lines(serde_json::to_string_pretty(value)?.lines())
}

/// For our own text only.
pub fn print_verbatim(text: &str) -> Result<()> {
    to_stdout(|out| out.write_all(text.as_bytes()))
}

fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match SPINNERS.suspend(|| write(&mut out).and_then(|()| out.flush())) {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes control and text-direction characters as `\u001b`, which means the same inside JSON.
pub fn escape(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        let _ = if is_unsafe(c) { write!(escaped, "\\u{:04x}", u32::from(c)) } else { escaped.write_char(c) };
    }
    escaped.into()
}
