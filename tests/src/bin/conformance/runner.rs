//! Takes one page through its plain run, its recorded run and the replay.

use std::{fs, path::PathBuf, time::Duration};

use afterimage_analysis::protocol::{Question, Verdict};
use afterimage_tests::{Engine, Page, Session, Site, page_script};
use anyhow::{Result, bail};

use crate::results::Outcome;

const LONGEST_CAUSE: usize = 300;

pub struct Runner {
    suite: PathBuf,
    timeout: Duration,
    keep: Option<PathBuf>,
    running: Option<(Engine, Session)>,
}

impl Runner {
    pub fn new(suite: PathBuf, timeout: Duration, keep: Option<PathBuf>) -> Self {
        Self { suite, timeout, keep, running: None }
    }

    pub fn run(&mut self, address: &str) -> Result<Outcome> {
        let (engine, session) = match self.running.take() {
            Some(running) => running,
            None => {
                let session = Session::serving(Site::default().folder("", &self.suite))?;
                (session.engine()?.with_timeout(self.timeout * 3), session)
            }
        };
        let outcome = self.outcome(&engine, &session, page_script()?, address);
        // After a failure the GPU process may be stuck, so the next page gets a new browser.
        if matches!(outcome, Outcome::Passes { .. }) {
            self.running = Some((engine, session));
        }
        Ok(outcome)
    }

    fn outcome(&self, engine: &Engine, session: &Session, script: &str, address: &str) -> Outcome {
        let cause =
            |error: anyhow::Error| format!("{error:#}").replace('\n', " ").chars().take(LONGEST_CAUSE).collect();
        if let Err(error) = pass(session, "", address, self.timeout) {
            return Outcome::FailsPlain { cause: cause(error) };
        }
        let files = match pass(session, script, address, self.timeout * 3).and_then(|page| recordings(&page)) {
            Ok(files) => files,
            Err(error) => return Outcome::FailsRecorded { cause: cause(error) },
        };
        let replays = files
            .iter()
            .enumerate()
            .map(|(index, file)| replay(engine, file).or_else(|error| self.save(address, index, file).and(Err(error))));
        match replays.sum() {
            Ok(readbacks) => Outcome::Passes { recordings: files.len(), readbacks },
            Err(error) => Outcome::FailsReplay { cause: cause(error) },
        }
    }

    fn save(&self, address: &str, index: usize, file: &[u8]) -> Result<()> {
        let Some(folder) = &self.keep else { return Ok(()) };
        let name = address.split(".html").next().unwrap_or(address).replace('/', "-");
        fs::create_dir_all(folder)?;
        Ok(fs::write(folder.join(format!("{name}-{index}.json")), file)?)
    }
}

/// Runs the page to its end. A failed check is an error.
fn pass(session: &Session, script: &str, address: &str, timeout: Duration) -> Result<Page> {
    let page = session.browser.new_page()?.with_timeout(timeout);
    page.preload(script)?;
    page.preload(&format!("{{ {} }}", include_str!("harness.js")))?;
    page.navigate(&session.server.url(address))?;
    page.wait_for("conformance.finished")?;
    let (failures, first): (usize, Option<String>) =
        page.eval("[conformance.failures.length, conformance.failures[0]]")?;
    match first {
        Some(first) => bail!("{failures} checks failed, first: {first}"),
        None => Ok(page),
    }
}

fn recordings(page: &Page) -> Result<Vec<Vec<u8>>> {
    let count: usize = page.eval("conformance.stop()")?;
    (0..count).map(|index| Ok(page.blob_bytes(&format!("conformance.file({index})"))?)).collect()
}

/// Returns the number of readbacks, all equal.
fn replay(engine: &Engine, file: &[u8]) -> Result<usize> {
    let opened = engine.open(file.to_vec())?;
    let Verdict { readbacks, differing_readbacks, .. } = engine.ask(&Question::Verify)?;
    let Some(first) = differing_readbacks.first() else { return Ok(readbacks) };
    let notes: String = opened.notes.iter().map(|note| format!("; noted: {note}")).collect();
    bail!("{} of {readbacks} readbacks differ, first at command {first}{notes}", differing_readbacks.len())
}
