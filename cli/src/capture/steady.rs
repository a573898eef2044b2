//! Waits until a page's frames stop changing.

use std::{
    thread,
    time::{Duration, Instant},
};

use afterimage_analysis::picture::{Difference, Pixels};
use afterimage_browser::Page;
use anyhow::{Context, Result, anyhow, bail};

use super::{PageOptions, agent::Agent};
use crate::{files::CaptureFile, terminal::progress};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// A page that draws nothing for this long is done.
const QUIET: Duration = Duration::from_secs(1);
/// A request may stay open for ever, so it holds up the count only this long.
const NETWORK_PATIENCE: Duration = Duration::from_secs(10);
/// A page counts as animating once it has changed for this long, and over this many captures.
const PATIENCE: (Duration, u32) = (Duration::from_secs(20), 10);

/// The agent must be capturing frame after frame. Leaves it with the one to keep.
pub fn wait(page: &Page, agent: &mut Agent, options: &PageOptions, deadline: Option<Instant>) -> Result<()> {
    let (_progress, start) = (progress("Waiting for stable frames"), Instant::now());
    let (wanted, (leeway, max_pixels)) = (options.stable.map_or(1, u32::from), &options.steadiness);
    // The capture in progress may have begun before the last input.
    let (mut seen, mut last_drawn) = (agent.report.captures + 1, start);
    let (mut last, mut alike, mut changes) = (None::<Pixels>, 0, (0, Difference::default()));
    loop {
        thread::sleep(POLL_INTERVAL);
        agent.refresh()?;
        let is_loading = page.has_open_requests() && start.elapsed() < NETWORK_PATIENCE;
        if let Some(failure) = &agent.report.failure {
            bail!("{failure}");
        } else if is_loading {
            (alike, last_drawn) = (0, Instant::now());
        } else if agent.report.captures > seen {
            let file = CaptureFile::parse(agent.hold()?.into()).context("the page gave a file that cannot be read")?;
            let picture = Pixels::last_of(&file.capture).map_err(|cause| anyhow!(cause))?;
            let difference = last.replace(picture).zip(last.as_ref()).map(|(old, new)| leeway.difference(&old, new));
            match difference.filter(|difference| difference.differing > *max_pixels) {
                Some(difference) => (alike, changes) = (1, (changes.0 + 1, difference)),
                None => alike += 1,
            }
            if alike >= wanted {
                return Ok(());
            }
            (seen, last_drawn) = (agent.report.captures, Instant::now());
        } else if !agent.report.status.recording && last_drawn.elapsed() >= QUIET {
            return Ok(agent.hold().map(drop)?);
        }
        let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if changes.0 > 0 && (is_late || start.elapsed() >= PATIENCE.0 && changes.0 >= PATIENCE.1) {
            bail!(
                "its frames keep changing: between two, {}. Fix the clock, pick a frame by number, or mask what moves",
                changes.1
            );
        } else if is_late {
            bail!("the time ran out before its frames were stable");
        }
    }
}
