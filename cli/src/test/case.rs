//! Runs one case, again if it fails and may be retried.

use std::{
    io::Write,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use afterimage_analysis::picture::Leeway;
use anyhow::Result;

use super::{
    Args,
    baseline::{self, Standard},
    budget::Budget,
    outcome::{Grade, Outcome},
    stored,
};
use crate::{
    capture::{self, Input, PageOptions},
    files::{CaptureFile, Output},
    replayer::Replayer,
};

pub struct Case {
    pub name: String,
    /// The suite or the capture.
    pub file: PathBuf,
    pub task: Task,
}

pub enum Task {
    Stored,
    /// The capture is compared with this baseline.
    Given(PathBuf),
    Live(Box<Live>),
}

/// A page to capture, and what that must come to.
pub struct Live {
    pub page: String,
    pub options: PageOptions,
    pub inputs: Vec<Input>,
    pub limit: Duration,
    pub retries: u8,
    pub standard: Standard,
    pub budget: Budget,
}

impl Case {
    pub fn of_file(file: &Path, task: Task) -> Self {
        Self { name: file.display().to_string(), file: file.into(), task }
    }

    pub fn run(&self, args: &Args, replayer: &mut Replayer) -> Outcome {
        let own = if let Task::Live(live) = &self.task { live.retries } else { 0 };
        let (start, retries) = (Instant::now(), args.retries.unwrap_or(own));
        let mut outcome = self.attempt(args, replayer, retries == 0);
        for retry in 1..=retries {
            if outcome.status.status() == crate::Status::Fine {
                break;
            }
            let failure = outcome.explanation().next().unwrap_or_default().to_owned();
            outcome = self.attempt(args, replayer, retry == retries);
            if outcome.status == Grade::Passed {
                outcome.status = Grade::Flaky;
                outcome.details.insert(0, format!("It passed on retry {retry}. Before that: {failure}"));
            }
        }
        let seconds = start.elapsed().as_millis() as f64 / 1000.0;
        Outcome { name: self.name.clone(), file: self.file.display().to_string(), seconds, ..outcome }
    }

    /// Only the last attempt is worth explaining.
    fn attempt(&self, args: &Args, replayer: &mut Replayer, is_last: bool) -> Outcome {
        let mut outcome = Outcome::default();
        let ended = match &self.task {
            Task::Stored => stored::check(&self.file, replayer, args.report.is_some(), &mut outcome),
            Task::Given(path) => CaptureFile::read(&self.file).and_then(|file| {
                let standard =
                    Standard { path: path.clone(), leeway: Leeway::default(), max_pixels: 0, allow_blank: false };
                baseline::judge(&file, &standard, args, is_last.then_some(&mut *replayer), &mut outcome)
            }),
            Task::Live(live) => live.check(&self.name, args, replayer, is_last, &mut outcome),
        };
        if let Err(error) = ended {
            (outcome.status, outcome.error) = (Grade::Error, Some(format!("{error:#}")));
            replayer.restart();
        }
        outcome
    }
}

impl Live {
    fn check(
        &self,
        name: &str,
        args: &Args,
        replayer: &mut Replayer,
        is_last: bool,
        outcome: &mut Outcome,
    ) -> Result<()> {
        // A browser of its own keeps a page's crash, hang and storage from the other cases.
        replayer.restart();
        let browser = args.browser.launch(args.browser.renderer().unwrap_or_default())?;
        let limit = args.browser.timeout.unwrap_or(self.limit);
        let file = match capture::take_after(&browser, &self.page, &self.options, &self.inputs, limit) {
            Ok(capture) => CaptureFile::of(capture)?,
            Err(error) => {
                format!("{error:#}").lines().for_each(|line| outcome.fail(line));
                return Ok(());
            }
        };
        drop(browser);
        baseline::judge(&file, &self.standard, args, is_last.then_some(&mut *replayer), outcome)?;
        self.budget.breaches(&file, replayer)?.into_iter().for_each(|breach| outcome.fail(breach));
        if let Some(folder) = args.keep.as_ref().filter(|_| outcome.status == Grade::Failed) {
            let path = folder.join(baseline::file_name(name));
            Output::in_new_folder(&path)?.write(|out| Ok(out.write_all(&file.bytes)?))?;
            outcome.details.push(format!("The capture is in {}.", path.display()));
        }
        Ok(())
    }
}
