//! Talks to agent.js in one realm of the page.

use std::num::NonZeroU32;

use afterimage_browser::{Error, Page, Realm, RealmKind, Result};
use afterimage_format::stack::clean_url;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::PageOptions;
use super::loading::Watched;
use crate::embedded::PAGE_SCRIPT;

const AGENT: &str = "globalThis[Symbol.for('afterimage.agent')]";

/// What to capture.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    /// A selector, a number within the realm, or null.
    pub target: Value,
    pub frames: u32,
    pub all_stacks: bool,
    /// Capture again and again, keeping the latest.
    pub keep_last: bool,
    /// The animation frame to capture, where 1 is the next that draws.
    pub frame: Option<NonZeroU32>,
}

#[derive(Default, Deserialize)]
pub struct Report {
    url: String,
    pub loading: bool,
    pub status: RecorderStatus,
    pub canvases: Vec<Canvas>,
    pub armed: bool,
    /// How many captures have finished.
    pub captures: usize,
    /// How many animation frames have passed on the way to a numbered one.
    pub counted: usize,
    /// The draws of the latest capture.
    pub draws: Option<u64>,
    pub failure: Option<String>,
    pub watched: Option<Watched>,
}

#[derive(Default, Deserialize)]
pub struct RecorderStatus {
    pub error: Option<String>,
    pub blocked: bool,
    pub webgpu: bool,
    pub recording: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Canvas {
    pub number: usize,
    pub api: String,
    pub width: u32,
    pub height: u32,
    pub description: String,
}

#[derive(Deserialize)]
pub struct MappedScript {
    pub script: String,
    /// What the map's relative sources resolve against.
    pub base: String,
    pub map: String,
}

pub struct Agent {
    page: Page,
    kind: RealmKind,
    pub report: Report,
}

/// The script for every realm. With an order, it captures from the realm's start. `extras` run before that.
pub fn preload_script(order: Option<&Order>, extras: &[&str]) -> String {
    let arm = order.map(|order| format!("{AGENT}.arm({});", json!(order))).unwrap_or_default();
    [PAGE_SCRIPT, include_str!("repeatable.js"), include_str!("agent.js"), &extras.join("\n"), &arm].join("\n")
}

/// What follows [`preload_script`] to make a page's frames repeatable.
pub fn repeatable_script(options: &PageOptions) -> String {
    let calls = [
        options.frame.map(|_| "wrapAnimationFrames()".into()),
        options.fixed_clock.then(|| "fixClock()".into()),
        options.seed.map(|seed| format!("seed({seed})")),
    ];
    calls
        .into_iter()
        .flatten()
        .map(|call| format!("\nglobalThis[Symbol.for('afterimage.repeatable')].{call};"))
        .collect()
}

impl Agent {
    /// Every realm's agent with a fresh report, in an order that a reload keeps.
    pub fn survey(page: &Page) -> Result<Vec<Self>> {
        let mut agents = Vec::new();
        for realm in page.realms()? {
            agents.extend(unless_gone(Self::find(page, &realm))?);
        }
        agents.sort_by_cached_key(|agent| (agent.kind, agent.place()));
        Ok(agents)
    }

    fn find(page: &Page, realm: &Realm) -> Result<Self> {
        let page = page.in_realm(realm);
        let report: Option<Report> = page.eval(&format!("{AGENT}?.report()"))?;
        // A worker that is still starting has no agent yet, but is worth waiting for.
        Ok(Self { page, kind: realm.kind, report: report.unwrap_or_default() })
    }

    /// Where the realm is, for people.
    pub fn place(&self) -> String {
        // A blob's address is new on every load.
        let url = if self.report.url.starts_with("blob:") { "blob:".into() } else { clean_url(&self.report.url) };
        match self.kind {
            RealmKind::Main => "the page".into(),
            RealmKind::Frame => format!("iframe {url}"),
            RealmKind::Worker => format!("worker {url}"),
        }
    }

    pub fn arm(&self, order: &Order) -> Result<()> {
        unless_gone(self.page.eval::<()>(&format!("{AGENT}?.arm({})", json!(order)))).map(drop)
    }

    /// Forgets the capture, and stops waiting for one.
    pub fn disarm(&self) -> Result<()> {
        unless_gone(self.page.eval::<()>(&format!("{AGENT}?.disarm()"))).map(drop)
    }

    /// Ends the page's frames, which would only slow the transfer of its capture.
    pub fn freeze(&self) -> Result<()> {
        self.page.run("globalThis.requestAnimationFrame = () => 0")
    }

    pub fn warnings(&self) -> Vec<String> {
        self.page.webgl_warnings()
    }

    pub fn refresh(&mut self) -> Result<()> {
        self.report = self.page.eval(&format!("{AGENT}.report()"))?;
        Ok(())
    }

    /// The latest capture's file, which [`file`](Self::file) then gives too, while capturing goes on.
    pub fn hold(&mut self) -> Result<Vec<u8>> {
        let file = self.page.blob_bytes(&format!("{AGENT}.hold()"))?;
        self.refresh().map(|()| file)
    }

    /// The latest capture's file.
    pub fn file(&self) -> Result<Vec<u8>> {
        self.page.blob_bytes(&format!("{AGENT}.file()"))
    }

    /// Fetches as the page would, with its cookies and no more than its rights.
    pub fn source_map(&self, script_url: &str) -> Result<Option<MappedScript>> {
        self.page.eval(&format!("{AGENT}.sourceMap({})", json!(script_url)))
    }
}

/// Frames and workers come and go while we watch.
fn unless_gone<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::RealmGone) => Ok(None),
        other => other.map(Some),
    }
}
