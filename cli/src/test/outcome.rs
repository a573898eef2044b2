//! How a case ended, and how all did.

use afterimage_analysis::{diff::Diff, picture::Leeway};
use anyhow::Result;
use serde::Serialize;

use crate::{Status, pictures::Image, verdict::Comparison};

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Grade {
    #[default]
    Passed,
    Updated,
    /// It passed after failing.
    Flaky,
    /// It differs, is over a budget, or its page gave no capture.
    Failed,
    /// It could not be judged.
    Error,
}

impl Grade {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "ok",
            Self::Updated => "wrote",
            Self::Flaky => "FLAKY",
            Self::Failed => "FAIL",
            Self::Error => "ERROR",
        }
    }

    pub fn status(self) -> Status {
        match self {
            Self::Failed => Status::Differs,
            Self::Error => Status::Failed,
            _ => Status::Fine,
        }
    }
}

#[derive(Default, Serialize)]
pub struct Outcome {
    pub name: String,
    /// The suite or the capture.
    pub file: String,
    pub status: Grade,
    pub seconds: f64,
    pub baseline: Option<String>,
    /// Sentences. Those that belong to the one above are indented.
    pub details: Vec<String>,
    pub diff: Option<Diff>,
    pub error: Option<String>,
    /// Of a stored capture with its replay.
    #[serde(flatten)]
    pub comparison: Option<Comparison>,
    /// PNGs with their captions, if a report wants them.
    #[serde(skip)]
    pub pictures: Vec<(&'static str, Vec<u8>)>,
}

impl Outcome {
    pub fn fail(&mut self, reason: impl Into<String>) {
        self.status = Grade::Failed;
        self.details.push(reason.into());
    }

    pub fn illustrate(&mut self, expected: Option<&Image>, actual: &Image, leeway: &Leeway) -> Result<()> {
        let difference = expected.map(|expected| {
            let (rgba, size) = leeway.highlight([expected, actual].map(|image| (&image.rgba[..], image.size)));
            Image { rgba, size }
        });
        for (caption, image) in [("Expected", expected), ("Actual", Some(actual)), ("Difference", difference.as_ref())]
        {
            self.pictures.extend(image.map(Image::png).transpose()?.map(|png| (caption, png)));
        }
        Ok(())
    }

    /// The error, then the details.
    pub fn explanation(&self) -> impl Iterator<Item = &str> {
        self.error.iter().flat_map(|error| error.lines()).chain(self.details.iter().map(String::as_str))
    }

    pub fn lines(&self) -> Vec<String> {
        let details = self.details.iter().map(|line| format!("      {line}"));
        [format!("{:<5} {}", self.status.word(), self.name)].into_iter().chain(details).collect()
    }
}

#[derive(Serialize)]
pub struct Summary {
    pub passed: usize,
    pub failed: usize,
    pub errors: usize,
    pub flaky: usize,
    pub updated: usize,
    pub results: Vec<Outcome>,
}

impl Summary {
    pub fn of(results: Vec<Outcome>) -> Self {
        let grades = [Grade::Passed, Grade::Failed, Grade::Error, Grade::Flaky, Grade::Updated];
        let [passed, failed, errors, flaky, updated] =
            grades.map(|grade| results.iter().filter(|result| result.status == grade).count());
        Self { passed, failed, errors, flaky, updated, results }
    }

    pub fn status(&self) -> Status {
        self.results.iter().map(|result| result.status.status()).max().unwrap_or(Status::Fine)
    }

    pub fn totals(&self) -> String {
        let rare = [(self.errors, "could not be run"), (self.flaky, "flaky"), (self.updated, "updated")];
        let rare = rare.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}"));
        format!("{} passed, {} failed{}", self.passed, self.failed, rare.collect::<String>())
    }
}
