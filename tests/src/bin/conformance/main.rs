//! Runs the Khronos conformance suite plain and while recording, and replays each recording.

mod results;
mod runner;
mod suite;

use std::{path::PathBuf, process::ExitCode, time::Duration};

use afterimage_bundle::Bundler;
use afterimage_tests::Result;
use anyhow::ensure;
use clap::Parser;

use results::Results;
use runner::Runner;

/// Checks that recording changes no conformance result, and that every readback replays.
#[derive(Parser)]
#[command(bin_name = "cargo xtask conformance")]
struct Args {
    /// The sdk/tests folder of github.com/KhronosGroup/WebGL
    path: PathBuf,
    /// Run only pages whose path contains one of these
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Run every Nth page, starting with the Ith
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
    shard: (usize, usize),
    /// Pages that have a result here do not run again [default: target/conformance.jsonl]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Run the pages that fell short again
    #[arg(long)]
    retry: bool,
    /// Only summarise the results so far
    #[arg(long)]
    summary: bool,
    /// Save the recordings that do not replay exactly in this folder
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// For a plain page; recording and replay get three times as long
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    timeout: u64,
}

fn main() -> Result<ExitCode> {
    let args = Args::parse();
    let mut pages = suite::pages(&args.path)?;
    pages.retain(|page| args.filter.is_empty() || args.filter.iter().any(|text| page.contains(text)));
    let pages: Vec<_> = pages.into_iter().skip(args.shard.0 - 1).step_by(args.shard.1).collect();
    ensure!(!pages.is_empty(), "no page matches the filter and the shard");

    let mut results =
        Results::open(&args.results.unwrap_or(Bundler::default().target_dir().join("conformance.jsonl")))?;
    let mut runner = Runner::new(args.path, Duration::from_secs(args.timeout), args.keep);
    for (index, page) in pages.iter().enumerate().filter(|_| !args.summary) {
        if results.get(page).is_none_or(|earlier| args.retry && earlier.falls_short()) {
            let outcome = runner.run(page)?;
            eprintln!("[{}/{}] {page}: {outcome}", index + 1, pages.len());
            results.add(page, outcome)?;
        }
    }
    Ok(if results.summarise(&pages) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let shard = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    shard.filter(|(index, count)| (1..=*count).contains(index)).ok_or("expected I/N, with I from 1 to N")
}
