//! `afterimage capture`

mod address;
mod agent;
pub mod attended;
mod canvases;
mod diagnosis;
mod loading;
mod patience;
mod source_maps;
mod visit;

use std::{io::Write, num::NonZeroU32, path::PathBuf, time::Duration};

use afterimage_analysis::{findings::Loading, protocol::Question};
use afterimage_browser::{Browser, Viewport};
use afterimage_format::{Capture, file, stack::Site};
use anyhow::{Context, Result};

use crate::{
    files::{CaptureFile, Output},
    info::Summary,
    options::BrowserOptions,
    replayer::start_engine,
    terminal::{print_json, print_lines, progress, report},
};
use address::Address;
pub use address::is_page;

#[derive(clap::Args)]
pub struct Args {
    /// The page: an http(s) address, or a file, which may end in a query
    #[arg(value_name = "URL|FILE")]
    page: String,
    /// Where to write the capture
    #[arg(short, long, value_name = "OUT", required_unless_present = "list_canvases")]
    output: Option<PathBuf>,
    /// List the WebGL canvases of the page, its frames and its workers, and capture nothing
    #[arg(long, conflicts_with_all = ["output", "canvas", "first_frame"])]
    list_canvases: bool,
    /// Also store the state at each draw, for `test` to compare
    #[arg(long)]
    states: bool,
    /// Print the capture's summary, or the canvases, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: PageOptions,
    #[command(flatten)]
    browser: BrowserOptions,
}

/// What to capture of a page.
#[derive(clap::Args)]
pub struct PageOptions {
    /// How many frames to capture, in a row
    #[arg(long, value_name = "N", default_value = "1")]
    frames: NonZeroU32,
    /// Capture once this JavaScript expression is truthy, in place of once the page has loaded
    #[arg(long, value_name = "JS")]
    wait: Option<String>,
    /// Capture the first frame that the page draws
    #[arg(long)]
    first_frame: bool,
    /// A CSS selector, or a number from --list-canvases [default: the canvas that draws most]
    #[arg(long, value_name = "SELECTOR")]
    canvas: Option<String>,
    /// Store a call stack for every draw, upload and uniform write, not just the first 2,000
    #[arg(long)]
    all_stacks: bool,
    /// Define the `spector` global, and record its markers as groups
    #[arg(long)]
    spector_markers: bool,
    /// The page's size in CSS pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_viewport)]
    viewport: Viewport,
    /// The folder to serve a file from [default: the file's own]
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
}

/// All that a visit to a page needs to know.
#[derive(Clone, Copy)]
struct Errand<'a> {
    page: &'a PageOptions,
    timeout: Option<Duration>,
    watches_errors: bool,
}

impl Args {
    fn errand(&self) -> Errand<'_> {
        Errand { page: &self.options, timeout: self.browser.timeout, watches_errors: false }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let address = Address::resolve(&args.page, args.options.root.as_deref())?;
    let launch = || args.browser.launch(args.browser.renderer().unwrap_or_default());
    let Some(path) = &args.output else {
        let canvases = visit::list_canvases(&launch()?, &address, args.errand())?;
        return if args.json { print_json(&canvases) } else { print_lines(canvases.iter().map(ToString::to_string)) };
    };
    let output = Output::new(path, address.file())?;
    let browser = launch()?;
    let capture = record(&browser, &address, args.errand())?;
    if args.states {
        let with_states = add_states(&browser, &capture, args).context("cannot replay to find each draw's state")?;
        output.write(|out| Ok(out.write_all(&with_states)?))?;
    } else {
        output.write(|out| Ok(file::write(&capture, out)?))?;
    }

    capture.notes.iter().for_each(|note| report("warning", format!("not captured exactly: {note}")));
    let summary = Summary::of(&capture);
    if args.json {
        return print_json(&summary);
    }
    report("wrote", format!("{}: {}, on {}", path.display(), summary.contents(), capture.context.renderer));
    Ok(())
}

/// Captures in a browser that is already running, and writes nothing.
pub fn take(browser: &Browser, args: &Args) -> Result<Capture> {
    record(browser, &Address::resolve(&args.page, args.options.root.as_deref())?, args.errand())
}

/// [`take`], with each call checked for errors from the page's start.
pub fn take_watching(
    browser: &Browser,
    page: &str,
    options: &PageOptions,
    launch: &BrowserOptions,
) -> Result<(Capture, Loading)> {
    let address = Address::resolve(page, options.root.as_deref())?;
    let agent =
        visit::capture(browser, &address, Errand { page: options, timeout: launch.timeout, watches_errors: true })?;
    agent.freeze()?;
    Ok((collect(&agent, &address)?, loading::seen_by(&agent, &address)))
}

fn record(browser: &Browser, address: &Address, errand: Errand) -> Result<Capture> {
    let agent = visit::capture(browser, address, errand)?;
    agent.freeze()?;
    collect(&agent, address)
}

fn collect(agent: &agent::Agent, address: &Address) -> Result<Capture> {
    let _progress = progress("Reading the capture");
    let file = CaptureFile::parse(agent.file()?.into()).context("the page gave a file that cannot be read")?;
    let mut capture = file.capture;
    locate(&mut capture.sites, agent, address);
    address.remove_own_origin(&mut capture.context.url);
    Ok(capture)
}

/// Turns places in what was served into places in the sources.
fn locate(sites: &mut [Site], agent: &agent::Agent, address: &Address) {
    source_maps::resolve(sites, agent);
    sites.iter_mut().for_each(|site| address.remove_own_origin(&mut site.url));
}

fn add_states(browser: &Browser, capture: &Capture, args: &Args) -> Result<Vec<u8>> {
    let _progress = progress("Replaying for each draw's state");
    let (mut plain, mut with_states) = (Vec::new(), Vec::new());
    file::write(capture, &mut plain)?;
    let engine = start_engine(browser, &args.browser)?;
    engine.open(plain)?;
    engine.ask_for_bytes::<()>(&Question::ExportWithStates, &mut with_states)?;
    Ok(with_states)
}

fn parse_viewport(text: &str) -> Result<Viewport, &'static str> {
    let extent = |text: &str| text.parse().ok().filter(|extent| (1..=16_384).contains(extent));
    let size = text.split_once(['x', '×']).and_then(|(width, height)| Some((extent(width)?, extent(height)?)));
    size.map(|(width, height)| Viewport::new(width, height)).ok_or("expected a size such as 1280x720, up to 16384")
}
