//! `afterimage capture`

mod address;
mod agent;
pub mod attended;
mod canvases;
mod diagnosis;
mod inputs;
mod loading;
mod patience;
mod source_maps;
mod steady;
mod visit;

use std::{
    io::Write,
    num::NonZeroU32,
    path::PathBuf,
    time::{Duration, Instant},
};

use afterimage_analysis::{findings::Loading, picture::Leeway, protocol::Question};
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
pub use inputs::Input;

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
    pub frames: NonZeroU32,
    /// Capture once this JavaScript expression is truthy, in place of once the page has loaded
    #[arg(long, value_name = "JS")]
    pub wait: Option<String>,
    /// Capture the first frame that the page draws
    #[arg(long)]
    pub first_frame: bool,
    /// Capture this animation frame, where 1 is the first that draws
    #[arg(long, value_name = "N", conflicts_with = "first_frame")]
    pub frame: Option<NonZeroU32>,
    /// Capture once this many frames in a row look the same, or the page has stopped drawing
    #[arg(long, value_name = "N", conflicts_with_all = ["first_frame", "frame"])]
    pub stable: Option<NonZeroU32>,
    /// What counts as looking the same, and how many pixels may differ beyond that.
    #[arg(skip)]
    pub steadiness: (Leeway, u64),
    /// Stop the page's clock. Up to --frame it runs 1/60 s a frame
    #[arg(long)]
    pub fixed_clock: bool,
    /// Make Math.random give the same numbers on every run
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// With --connect: reload the open tab whose address contains the page argument, in place of opening one
    #[arg(long, requires = "connect", conflicts_with_all = ["root", "viewport"])]
    pub open_tab: bool,
    /// A CSS selector, or a number from --list-canvases [default: the canvas that draws most]
    #[arg(long, value_name = "SELECTOR")]
    pub canvas: Option<String>,
    /// Store a call stack for every draw, upload and uniform write, not just the first 2,000
    #[arg(long)]
    pub all_stacks: bool,
    /// Define the `spector` global, and record its markers as groups
    #[arg(long)]
    pub spector_markers: bool,
    /// The page's size in CSS pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_viewport)]
    pub viewport: Viewport,
    /// The folder to serve a file from [default: the file's own]
    #[arg(long, value_name = "FOLDER")]
    pub root: Option<PathBuf>,
}

/// All that a visit to a page needs to know.
#[derive(Clone, Copy)]
struct Errand<'a> {
    page: &'a PageOptions,
    timeout: Option<Duration>,
    watches_errors: bool,
    inputs: &'a [Input],
    /// For the whole visit.
    deadline: Option<Instant>,
}

impl<'a> Errand<'a> {
    fn new(page: &'a PageOptions, timeout: Option<Duration>) -> Self {
        Self { page, timeout, watches_errors: false, inputs: &[], deadline: None }
    }

    /// How long one step may take.
    fn limit(&self, usual: Duration) -> Duration {
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).as_secs() + 1);
        left.map(Duration::from_secs).or(self.timeout).unwrap_or(usual)
    }
}

impl PageOptions {
    fn address(&self, page: &str) -> Result<Address> {
        if self.open_tab { Ok(Address::of_tab(page)) } else { Address::resolve(page, self.root.as_deref()) }
    }
}

impl Args {
    fn errand(&self) -> Errand<'_> {
        Errand::new(&self.options, self.browser.timeout)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let address = args.options.address(&args.page)?;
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
    record(browser, &args.options.address(&args.page)?, args.errand())
}

/// [`take`], with each call checked for errors from the page's start.
pub fn take_watching(
    browser: &Browser,
    page: &str,
    options: &PageOptions,
    launch: &BrowserOptions,
) -> Result<(Capture, Loading)> {
    let address = options.address(page)?;
    let agent =
        visit::capture(browser, &address, Errand { watches_errors: true, ..Errand::new(options, launch.timeout) })?;
    Ok((collect(&agent, &address)?, loading::seen_by(&agent, &address)))
}

/// [`take`], after some inputs and within a time limit.
pub fn take_after(
    browser: &Browser,
    page: &str,
    options: &PageOptions,
    inputs: &[Input],
    limit: Duration,
) -> Result<Capture> {
    let errand = Errand { inputs, deadline: Some(Instant::now() + limit), ..Errand::new(options, None) };
    record(browser, &options.address(page)?, errand)
}

fn record(browser: &Browser, address: &Address, errand: Errand) -> Result<Capture> {
    let agent = visit::capture(browser, address, errand)?;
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

pub fn parse_viewport(text: &str) -> Result<Viewport, &'static str> {
    let extent = |text: &str| text.parse().ok().filter(|extent| (1..=16_384).contains(extent));
    let size = text.split_once(['x', '×']).and_then(|(width, height)| Some((extent(width)?, extent(height)?)));
    size.map(|(width, height)| Viewport::new(width, height)).ok_or("expected a size such as 1280x720, up to 16384")
}
