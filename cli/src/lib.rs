//! The `afterimage` program, and [`test()`], which runs its regression tests from `cargo test`.

mod capture;
mod check;
mod commands;
mod diff;
mod embedded;
mod export;
mod files;
mod info;
mod mcp;
mod open;
mod options;
mod pictures;
mod pixel;
mod replay;
mod replayer;
mod shaders;
mod share;
mod state;
mod terminal;
mod test;
mod trace;
mod verdict;
mod watch;

use std::{ffi::OsString, process::ExitCode};

use anyhow::{Result, ensure};
use clap::Parser;

/// Captures, replays and tests WebGL frames.
#[derive(Parser)]
#[command(
    name = "afterimage",
    version,
    after_help = "Exit status: 0 fine; 1 a difference or an error was found; 2 the command could not do its job."
)]
enum Command {
    /// Prints the page script
    Script,
    /// Captures a frame of a page that knows nothing of Afterimage
    Capture(capture::Args),
    /// Replays a capture and saves its picture
    Replay(replay::Args),
    /// Runs regression suites, or replays captures and compares with the pictures and readbacks that they hold
    Test(test::Args),
    /// Names the causes of black, missing or wrong objects in a capture or a page
    Check(check::Args),
    /// Finds the first draw whose result differs between two captures, and why
    Diff(diff::Args),
    /// Summarises a capture
    Info(info::Args),
    /// Lists a capture's commands
    Commands(commands::Args),
    /// Prints the full state after a command
    State(state::Args),
    /// Lists every clear, blit and draw that touched a pixel
    Pixel(pixel::Args),
    /// Evaluates an expression in a shader, each time that a line finishes
    Watch(watch::Args),
    /// Prints every statement that a shader runs for a pixel or a vertex, with its values
    Trace(trace::Args),
    /// Saves a texture, a buffer, a mesh or a shader from a capture, or the frame as a page or a smaller capture
    Export(export::Args),
    /// Serves the inspector with captures open, or shows a page in a browser that can capture it
    Open(open::Args),
    /// Answers a coding agent's questions about captures, as an MCP server on standard input and output
    Mcp(mcp::Args),
}

/// How a command ended. The numbers are the exit statuses, and the larger is the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine = 0,
    Differs = 1,
    Failed = 2,
}

/// Does what `afterimage test` does with these arguments, and prints the same. It fails unless every case passes.
///
/// ```no_run
/// afterimage::test(["tests/captures"]).unwrap();
/// ```
pub fn test(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Result<()> {
    let words = ["afterimage".into(), "test".into()].into_iter().chain(arguments.into_iter().map(Into::into));
    ensure!(run(Command::try_parse_from(words)?)? == Status::Fine, "not every case passed; the output says why");
    Ok(())
}

/// Runs the program on this process's arguments.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let status = run(Command::parse()).unwrap_or_else(|error| {
        terminal::report("error", format!("{error:#}"));
        Status::Failed
    });
    ExitCode::from(status as u8)
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Script => terminal::print_verbatim(embedded::PAGE_SCRIPT)?,
        Command::Capture(args) => capture::run(&args)?,
        Command::Replay(args) => return replay::run(&args),
        Command::Test(args) => return test::run(&args),
        Command::Check(args) => return check::run(&args),
        Command::Diff(args) => return diff::run(&args),
        Command::Info(args) => info::run(&args)?,
        Command::Commands(args) => commands::run(&args)?,
        Command::Export(args) => export::run(&args)?,
        Command::Pixel(args) => pixel::run(&args)?,
        Command::State(args) => state::run(&args)?,
        Command::Watch(args) => watch::run(&args)?,
        Command::Trace(args) => trace::run(&args)?,
        Command::Open(args) => open::run(&args)?,
        Command::Mcp(args) => mcp::run(&args)?,
    }
    Ok(Status::Fine)
}
