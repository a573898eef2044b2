//! `afterimage check`

use std::path::PathBuf;

use afterimage_analysis::{
    findings::{Findings, Grade, Request, Severity},
    protocol::Question,
    reports,
};
use afterimage_browser::Engine;
use afterimage_format::file;
use anyhow::{Result, ensure};

use crate::{
    Status,
    capture::{self, PageOptions},
    files::{CaptureFile, Output},
    options::BrowserOptions,
    replayer::Replayer,
    terminal::{print_json, print_lines, progress, report},
};

#[derive(clap::Args)]
pub struct Args {
    /// A capture, or a page to capture first: an http(s) address or an HTML file
    #[arg(value_name = "FILE|URL")]
    subject: String,
    /// Silence or re-grade a rule: RULE=LEVEL or RULE@LABEL=LEVEL, with a LEVEL of off, hint, warning or error
    #[arg(long = "rule", value_name = "RULE=LEVEL")]
    grades: Vec<Grade>,
    /// Keep the page's capture, to which the command numbers refer
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "For a page")]
    page: PageOptions,
    #[command(flatten)]
    browser: BrowserOptions,
}

/// Checks the capture that is open in the engine.
pub fn check(engine: &Engine, grades: &[Grade]) -> Result<Findings> {
    ask(engine, Request { grades: grades.into(), ..Request::default() })
}

fn ask(engine: &Engine, request: Request) -> Result<Findings> {
    let _progress = progress("Replaying and probing the draws");
    let fates = engine.ask(&Question::Fates)?;
    Ok(engine.ask(&Question::Check(Box::new(Request { fates, ..request })))?)
}

pub fn run(args: &Args) -> Result<Status> {
    let mut replayer = Replayer::new(&args.browser);
    let (file, loading) = if capture::is_page(&args.subject) {
        let output = args.output.as_deref().map(|path| Output::new(path, Some(args.subject.as_ref()))).transpose()?;
        let browser = replayer.browser(args.browser.renderer().unwrap_or_default())?;
        let (capture, loading) = capture::take_watching(browser, &args.subject, &args.page, &args.browser)?;
        output.map_or(Ok(()), |output| output.write(|out| Ok(file::write(&capture, out)?)))?;
        (CaptureFile::of(capture)?, loading)
    } else {
        ensure!(args.output.is_none(), "-o keeps the capture of a page, and {} is a capture already", args.subject);
        (CaptureFile::read(args.subject.as_ref())?, Default::default())
    };
    let (engine, opened) = replayer.open(file)?;
    let mut findings = ask(engine, Request { grades: args.grades.clone(), loading, ..Request::default() })?;
    findings.notes.extend(reports::caveats(&opened).iter().map(ToString::to_string));

    if args.json {
        print_json(&findings)?;
    } else {
        findings.notes.iter().for_each(|note| report("note", note));
        print_lines(findings.lines())?;
    }
    Ok(if findings.count(Severity::Error) > 0 { Status::Differs } else { Status::Fine })
}
