//! One line of JSON for each page, so that a run can stop, resume, or be shared between shards.

use std::{
    collections::BTreeMap,
    fmt,
    fs::{self, File},
    io::Write,
    path::Path,
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "camelCase")]
pub enum Outcome {
    /// The browser's own failure, so the page was not recorded.
    FailsPlain {
        cause: String,
    },
    FailsRecorded {
        cause: String,
    },
    FailsReplay {
        cause: String,
    },
    Passes {
        recordings: usize,
        readbacks: usize,
    },
}

impl Outcome {
    pub fn falls_short(&self) -> bool {
        matches!(self, Self::FailsRecorded { .. } | Self::FailsReplay { .. })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FailsPlain { cause } => write!(f, "fails plain: {cause}"),
            Self::FailsRecorded { cause } => write!(f, "FAILS RECORDED: {cause}"),
            Self::FailsReplay { cause } => write!(f, "FAILS REPLAY: {cause}"),
            Self::Passes { recordings, readbacks } => {
                write!(f, "ok (recordings: {recordings}, readbacks: {readbacks})")
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Line {
    page: String,
    #[serde(flatten)]
    outcome: Outcome,
}

pub struct Results {
    file: File,
    by_page: BTreeMap<String, Outcome>,
}

impl Results {
    /// A page's last line counts. A line that an interrupted run cut off does not.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().append(true).create(true).open(path);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        let text = fs::read_to_string(path)?;
        let lines = text.lines().filter_map(|line| serde_json::from_str::<Line>(line).ok());
        Ok(Self { file, by_page: lines.map(|line| (line.page, line.outcome)).collect() })
    }

    pub fn get(&self, page: &str) -> Option<&Outcome> {
        self.by_page.get(page)
    }

    pub fn add(&mut self, page: &str, outcome: Outcome) -> Result<()> {
        let line = Line { page: page.into(), outcome };
        self.file.write_all((serde_json::to_string(&line)? + "\n").as_bytes())?;
        self.by_page.insert(line.page, line.outcome);
        Ok(())
    }

    /// Prints the figures for `pages`. Returns whether none fell short.
    pub fn summarise(&self, pages: &[String]) -> bool {
        let run: Vec<_> = pages.iter().filter_map(|page| Some((page, self.get(page)?))).collect();
        let count = |wanted: fn(&Outcome) -> bool| run.iter().filter(|(_, outcome)| wanted(outcome)).count();
        let plain = run.len() - count(|outcome| matches!(outcome, Outcome::FailsPlain { .. }));
        let recorded = plain - count(|outcome| matches!(outcome, Outcome::FailsRecorded { .. }));
        let replayed = plain - count(Outcome::falls_short);
        let readbacks: usize = run
            .iter()
            .map(|(_, outcome)| if let Outcome::Passes { readbacks, .. } = outcome { *readbacks } else { 0 })
            .sum();

        for (page, outcome) in run.iter().filter(|(_, outcome)| outcome.falls_short()) {
            println!("{page}: {outcome}");
        }
        println!("{} of {} pages have run", run.len(), pages.len());
        println!("{plain} pass plain");
        println!("{recorded} of those pass while recorded");
        println!("{replayed} of those replay with every readback equal ({readbacks} readbacks)");
        replayed == plain
    }
}
