//! `afterimage test`

mod baseline;
mod budget;
mod case;
mod html;
mod junit;
mod outcome;
mod stored;
mod suite;

use std::{
    io::Write,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};

use afterimage_analysis::text::counted;
use anyhow::{Context, Result, ensure};

use self::{
    case::{Case, Task},
    outcome::{Outcome, Summary},
};
use crate::{
    Status,
    files::Output,
    options::{BrowserOptions, LeewayOptions},
    replayer::Replayer,
    terminal::{print_json, print_lines, progress, report},
};

#[derive(clap::Args)]
pub struct Args {
    /// Suites (.toml), captures, or folders to search for .json and .json.gz captures
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the baselines that are missing or differ
    #[arg(long)]
    update: bool,
    /// Let --update write a baseline whose pixels are all alike
    #[arg(long, requires = "update")]
    allow_blank: bool,
    /// Run only the cases whose names contain this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Run every Nth case, starting with the Ith, counted from 1
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
    /// How many cases run at once, each in a browser of its own
    #[arg(long, short, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// How often to run a failing case again; a pass then counts as flaky [default: the suite's, or 0]
    #[arg(long, value_name = "N")]
    retries: Option<u8>,
    /// Compare one capture with this baseline, in whose path {renderer} stands for what drew the capture
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    leeway: LeewayOptions,
    /// Let this many pixels differ [default: 0]
    #[arg(long, value_name = "N")]
    max_pixels: Option<u64>,
    /// Write an HTML report, with the pictures and the causes
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "OUT.xml")]
    junit: Option<PathBuf>,
    /// Save the capture of each page that fails in this folder
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    browser: BrowserOptions,
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers.filter(|&(index, count)| (1..=count).contains(&index)).ok_or("expected I/N with I from 1 to N, such as 2/4")
}

pub fn run(args: &Args) -> Result<Status> {
    let cases = select(args, gather(args)?)?;
    ensure!(args.browser.profile.is_none() || args.jobs.get() == 1, "one profile serves one browser: leave out --jobs");
    // A missing browser is one error, not one for each case. A capture that matches its baseline needs none.
    if args.baseline.is_none() {
        args.browser.check()?;
    }
    let inputs = || args.paths.iter().chain(&args.baseline).chain(cases.iter().map(|case| &case.file));
    let output = |path: &PathBuf| inputs().try_fold(Output::in_new_folder(path)?, |_, it| Output::new(path, Some(it)));
    let [page, xml] = [&args.report, &args.junit].map(|path| path.as_ref().map(output).transpose());
    let (page, xml) = (page?, xml?);

    let summary = Summary::of(run_all(args, &cases)?);
    page.map_or(Ok(()), |page| page.write(|out| Ok(out.write_all(html::report(&summary).as_bytes())?)))?;
    xml.map_or(Ok(()), |xml| xml.write(|out| Ok(out.write_all(junit::report(&summary).as_bytes())?)))?;
    if args.json { print_json(&summary) } else { print_lines([summary.totals()]) }?;
    Ok(summary.status())
}

fn is_suite(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
}

fn gather(args: &Args) -> Result<Vec<Case>> {
    if let Some(baseline) = &args.baseline {
        let is_one_capture = matches!(&args.paths[..], [only] if !is_suite(only) && !only.is_dir());
        ensure!(is_one_capture, "--baseline goes with one capture; a suite names its own baselines");
        return Ok(vec![Case::of_file(&args.paths[0], Task::Given(baseline.clone()))]);
    }
    let mut cases = Vec::new();
    for path in &args.paths {
        if is_suite(path) {
            cases.extend(suite::read(path).with_context(|| format!("cannot use the suite {}", path.display()))?);
        } else {
            cases.extend(stored::captures_in(path)?.iter().map(|file| Case::of_file(file, Task::Stored)));
        }
    }
    let is_for_baselines = args.update || args.max_pixels.is_some() || args.leeway.leeway() != Default::default();
    ensure!(
        !is_for_baselines || args.paths.iter().any(|path| is_suite(path)),
        "--update, --tolerance, --max-pixels and --mask are for baselines: name a suite, or give --baseline"
    );
    suite::check_baselines(&cases)?;
    Ok(cases)
}

fn select(args: &Args, mut cases: Vec<Case>) -> Result<Vec<Case>> {
    if let Some(filter) = &args.filter {
        let total = counted(cases.len(), "case");
        cases.retain(|case| case.name.contains(filter));
        ensure!(!cases.is_empty(), "--filter {filter:?} matches none of the {total}");
    }
    let (index, count) = args.shard.unwrap_or((1, 1));
    if cases.len() < index {
        report(
            "note",
            format!("shard {index}/{count} is empty, since there are only {}", counted(cases.len(), "case")),
        );
    }
    Ok(cases.into_iter().skip(index - 1).step_by(count).collect())
}

/// Prints each outcome as it comes, and returns them in the order of the cases.
fn run_all(args: &Args, cases: &[Case]) -> Result<Vec<Outcome>> {
    let (next, (sender, finished)) = (&AtomicUsize::new(0), mpsc::channel());
    let mut outcomes = Vec::new();
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, args.jobs.get().min(cases.len())) {
            scope.spawn(move || {
                let mut replayer = Replayer::new(&args.browser);
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                indices.map_while(|index| Some((index, cases.get(index)?))).try_for_each(|(index, case)| {
                    let _progress = progress(format_args!("[{}/{}] {}", index + 1, cases.len(), case.name));
                    sender.send((index, case.run(args, &mut replayer))).ok()
                })
            });
        }
        finished.into_iter().try_for_each(|(index, outcome)| {
            outcome.error.iter().for_each(|error| report("error", error));
            let lines = if args.json { Vec::new() } else { outcome.lines() };
            outcomes.push((index, outcome));
            print_lines(lines)
        })
    })?;
    outcomes.sort_by_key(|&(index, _)| index);
    Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
}
