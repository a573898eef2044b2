//! `afterimage test`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::json;
use walkdir::{DirEntry, WalkDir};

use crate::{
    Status,
    files::CaptureFile,
    options::BrowserOptions,
    replayer::Replayer,
    terminal::{print_json, print_lines, progress, report},
    verdict::Comparison,
};

#[derive(clap::Args)]
pub struct Args {
    /// Captures, or folders to search for .json and .json.gz files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    browser: BrowserOptions,
}

#[derive(Serialize)]
struct Case {
    file: String,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "camelCase")]
enum Outcome {
    Passed(Comparison),
    Failed(Comparison),
    Error { error: String },
}

pub fn run(args: &Args) -> Result<Status> {
    let files = args.paths.iter().map(|path| captures_in(path)).collect::<Result<Vec<_>>>()?.concat();
    // A missing browser is one error, not one for each file.
    args.browser.executable()?;

    let mut replayer = Replayer::new(&args.browser);
    let mut cases = Vec::new();
    for (index, path) in files.iter().enumerate() {
        let _progress = progress(format_args!("[{}/{}] {}", index + 1, files.len(), path.display()));
        let outcome = match compare(&mut replayer, path) {
            Ok(comparison) if comparison.exact => Outcome::Passed(comparison),
            Ok(comparison) => Outcome::Failed(comparison),
            Err(error) => {
                let error = format!("{error:#}");
                report("error", &error);
                Outcome::Error { error }
            }
        };
        let case = Case { file: path.display().to_string(), outcome };
        if !args.json {
            print_lines(case.lines())?;
        }
        cases.push(case);
    }

    let total = |status| cases.iter().filter(|case| case.status() == status).count();
    let (passed, failed, errors) = (total(Status::Fine), total(Status::Differs), total(Status::Failed));
    if args.json {
        print_json(&json!({ "passed": passed, "failed": failed, "errors": errors, "results": cases }))?;
    } else {
        print_lines([format!("{passed} passed, {failed} failed, {errors} could not be replayed")])?;
    }
    Ok(cases.iter().map(Case::status).max().unwrap_or(Status::Failed))
}

fn compare(replayer: &mut Replayer, path: &Path) -> Result<Comparison> {
    let file = CaptureFile::read(path)?;
    let captured_on = file.capture.context.renderer.clone();
    let comparison = replayer.open(file).and_then(|(engine, opened)| Comparison::make(engine, opened, captured_on));
    comparison.inspect_err(|_| replayer.restart()).with_context(|| format!("cannot replay {}", path.display()))
}

fn captures_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        return Ok(vec![path.into()]);
    }
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().to_lowercase();
    let is_searched =
        |entry: &DirEntry| entry.depth() == 0 || !name(entry).starts_with('.') && name(entry) != "node_modules";
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_searched) {
        let entry = entry?;
        if entry.file_type().is_file() && name(&entry).trim_end_matches(".gz").ends_with(".json") {
            files.push(entry.into_path());
        }
    }
    ensure!(!files.is_empty(), "no captures in {}: it holds no .json or .json.gz file", path.display());
    Ok(files)
}

impl Case {
    fn status(&self) -> Status {
        match self.outcome {
            Outcome::Passed(_) => Status::Fine,
            Outcome::Failed(_) => Status::Differs,
            Outcome::Error { .. } => Status::Failed,
        }
    }

    fn lines(&self) -> Vec<String> {
        let (word, comparison) = match &self.outcome {
            Outcome::Passed(comparison) => ("ok", Some(comparison)),
            Outcome::Failed(comparison) => ("FAIL", Some(comparison)),
            Outcome::Error { .. } => ("ERROR", None),
        };
        let details = comparison.into_iter().flat_map(Comparison::details);
        [format!("{word:<5} {}", self.file)].into_iter().chain(details.map(|line| format!("      {line}"))).collect()
    }
}
