//! A visible browser with the recorder in place, which captures whenever its user asks.

use std::{
    env, io,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use afterimage_browser::{Browser, Error, Launch, Page, Renderer};
use afterimage_format::file;
use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::{
    address::Address,
    agent::{Agent, Order, preload_script},
    collect,
};
use crate::{files::Output, info::Summary, options::BrowserOptions, terminal::report};

const ATTENDANT: &str = "globalThis[Symbol.for('afterimage.attendant')]";
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long one realm's capture waits for those of the others.
const SETTLE: Duration = Duration::from_secs(1);

struct Sitting {
    address: Address,
    page: Page,
    /// One message for each line typed.
    enter: Receiver<()>,
    is_policy_bypassed: bool,
}

/// Runs until the user closes the browser. `inspect` gives the inspector's address for a saved capture.
pub fn run(
    page: &str,
    root: Option<&Path>,
    options: &BrowserOptions,
    mut inspect: impl FnMut(&Path) -> Result<String>,
) -> Result<()> {
    let address = Address::resolve(page, root)?;
    let renderer = options.renderer().unwrap_or(Renderer::Gpu);
    let launch = Launch { renderer, visible: true, downloads: Some(env::current_dir()?), ..Launch::default() };
    let browser = Browser::start(&options.executable()?, &launch)
        .context("cannot show a browser. Without a display, use `afterimage capture`")?;
    let page = browser.new_page()?;
    page.preload(&[&preload_script(None, &[]), include_str!("attended.js")].join("\n"))?;
    // A page that asks for a login may well answer with an error status, so the user judges what they see.
    if let Err(Error::Navigation { cause, .. }) = page.navigate(&address.url) {
        report("warning", format!("{}: {cause}", address.name()));
    }
    report("note", "press Capture in the page, or Enter here. Close the browser to finish");

    let mut sitting = Sitting { address, page, enter: typed_lines(), is_policy_bypassed: false };
    let mut inspectors = Vec::new();
    while browser.addresses().is_ok_and(|open| !open.is_empty()) {
        thread::sleep(POLL_INTERVAL);
        match sitting.attend() {
            Ok(Some(path)) => {
                let address = inspect(&path)?;
                // This fails only if the user is closing the browser.
                inspectors.extend(browser.new_page().and_then(|window| window.navigate(&address).map(|()| window)));
            }
            Ok(None) => {}
            Err(error) => report("error", format!("{error:#}")),
        }
    }
    Ok(())
}

fn typed_lines() -> Receiver<()> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || io::stdin().lines().map_while(Result::ok).try_for_each(|_| sender.send(())));
    receiver
}

impl Sitting {
    /// Saves a capture if one has been asked for.
    fn attend(&mut self) -> Result<Option<PathBuf>> {
        // The page comes and goes as the user browses.
        let _ = self.unblock();
        let by_button = self.is_pressed();
        if !by_button && self.enter.try_recv().is_err() {
            return Ok(None);
        }
        let saved = self.capture(by_button);
        let _ = Agent::survey(&self.page).map(|agents| agents.iter().try_for_each(Agent::disarm));
        let text = match &saved {
            Ok(path) => path.iter().map(|path| format!("Saved {}", path.display())).collect(),
            Err(error) => format!("{error:#}"),
        };
        let _ = self.page.run(&format!("{ATTENDANT}?.answer({})", json!(text)));
        saved
    }

    fn is_pressed(&self) -> bool {
        self.page.eval(&format!("{ATTENDANT}.isPressed()")).unwrap_or(false)
    }

    fn unblock(&mut self) -> Result<()> {
        if !self.is_policy_bypassed && Agent::survey(&self.page)?.iter().any(|agent| agent.report.status.blocked) {
            self.is_policy_bypassed = true;
            self.page.bypass_content_security_policy()?;
            report(
                "note",
                "the page's Content-Security-Policy blocks the recorder, so it is bypassed in our throwaway profile",
            );
            self.page.run("location.reload()")?;
        }
        Ok(())
    }

    /// The next frame that draws, from the busiest realm. `None` if the user cancels.
    fn capture(&self, by_button: bool) -> Result<Option<PathBuf>> {
        let order = Order { target: Value::Null, frames: 1, all_stacks: false, keep_last: false, frame: None };
        let mut first_finished = None;
        while !by_button || self.is_pressed() {
            let agents = Agent::survey(&self.page)?;
            let drawing: Vec<_> = agents.iter().filter(|agent| !agent.report.canvases.is_empty()).collect();
            if drawing.is_empty() && !agents.iter().any(|agent| agent.report.loading) {
                bail!("the page has no WebGL canvas");
            }
            drawing.iter().filter(|agent| !agent.report.armed).try_for_each(|agent| agent.arm(&order))?;
            let is_waiting = drawing.iter().any(|agent| agent.report.draws.is_none() && agent.report.failure.is_none());
            let busiest = drawing.iter().rev().max_by_key(|agent| agent.report.draws);
            match busiest.filter(|agent| agent.report.draws.is_some()) {
                Some(agent) if !is_waiting || first_finished.get_or_insert_with(Instant::now).elapsed() >= SETTLE => {
                    return self.save(agent).map(Some);
                }
                _ => thread::sleep(POLL_INTERVAL),
            }
            if let Some(failure) =
                drawing.iter().find_map(|agent| agent.report.failure.as_ref()).filter(|_| !is_waiting)
            {
                bail!("{failure}");
            }
        }
        Ok(None)
    }

    fn save(&self, agent: &Agent) -> Result<PathBuf> {
        let capture = collect(agent, &self.address)?;
        let mut names = (1_u64..).map(|number| PathBuf::from(format!("capture-{number}.json")));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        Output::new(&path, None)?.write(|out| Ok(file::write(&capture, out)?))?;
        report("wrote", format!("{}: {}", path.display(), Summary::of(&capture).contents()));
        Ok(path)
    }
}
