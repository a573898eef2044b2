//! One page, whatever the browser.

use std::{
    fs,
    io::Write,
    path::{self, Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{
    Error, Realm, Result, Server, Viewport,
    driver::Tab,
    input::{self, Input, Key},
};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// A multiple of 3, so that chunks need no base64 padding.
const BLOB_CHUNK: u64 = 12 << 20;

/// A handle on a page. The page closes with its last handle.
#[derive(Clone)]
pub struct Page {
    tab: Arc<dyn Tab>,
    downloads: PathBuf,
    realm: Option<Realm>,
    timeout: Duration,
}

impl Page {
    pub(crate) fn new(tab: Arc<dyn Tab>, downloads: PathBuf) -> Self {
        Self { tab, downloads, realm: None, timeout: DEFAULT_TIMEOUT }
    }

    /// A handle whose every wait ends after `timeout`.
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        Self { timeout, ..self.clone() }
    }

    /// A handle that evaluates code in `realm`.
    pub fn in_realm(&self, realm: &Realm) -> Self {
        Self { realm: Some(realm.clone()), ..self.clone() }
    }

    /// The main realm, then frames and workers in the order that they started. Only Chromium lists workers.
    pub fn realms(&self) -> Result<Vec<Realm>> {
        self.tab.realms()
    }

    /// Runs `script` before the page's own code in every later document and, in Chromium, every worker.
    pub fn preload(&self, script: &str) -> Result<()> {
        self.tab.preload(script)
    }

    /// Applies from the next navigation.
    pub fn bypass_content_security_policy(&self) -> Result<()> {
        self.tab.bypass_content_security_policy()
    }

    /// Makes [`has_open_requests`](Self::has_open_requests) work from the next navigation.
    pub fn watch_requests(&self) -> Result<()> {
        self.tab.watch_requests()
    }

    /// Whether the page is waiting for the network.
    pub fn has_open_requests(&self) -> bool {
        self.tab.has_open_requests()
    }

    pub(crate) fn relay(&self, server: &Server) -> Result<()> {
        self.tab.relay(server.relay())
    }

    pub(crate) fn leave_open(&self) {
        self.tab.leave_open();
    }

    /// Returns once a new document has replaced the old.
    pub fn reload(&self) -> Result<()> {
        let mark = "globalThis[Symbol.for('afterimage.stale')]";
        self.run(&format!("{mark} = true"))?;
        self.devtools("Page.reload", json!({}))?;
        self.wait_for(&format!("!{mark}"))
    }

    pub fn set_viewport(&self, viewport: Viewport) -> Result<()> {
        self.tab.set_viewport(viewport)
    }

    /// Starts loading `url`. An unreachable address or an HTTP error status is an error.
    pub fn navigate(&self, url: &str) -> Result<()> {
        let failed = |cause| Error::Navigation { url: url.into(), cause };
        self.tab.navigate(url, self.timeout).map_err(|error| match error {
            Error::Protocol { message, .. } => failed(message),
            Error::Timeout { after, .. } => Error::Timeout { what: "the server to answer".into(), after },
            other => other,
        })?;
        match self.eval::<Option<u16>>("performance.getEntriesByType('navigation')[0]?.responseStatus") {
            Ok(Some(status @ 400..)) => Err(failed(format!("the server answered HTTP {status}"))),
            Ok(_) | Err(Error::RealmGone) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Navigates, and waits for the load event.
    pub fn goto(&self, url: &str) -> Result<()> {
        self.navigate(url)?;
        self.wait_for("document.readyState === 'complete'")
    }

    /// Runs `code` as a script, awaits its value if that is a promise, and converts it through JSON.
    pub fn eval<T: DeserializeOwned>(&self, code: &str) -> Result<T> {
        Ok(serde_json::from_value(self.tab.evaluate(self.realm.as_ref(), code, self.timeout)?)?)
    }

    /// Runs `body` as the body of an async function, for its effects.
    pub fn run(&self, body: &str) -> Result<()> {
        self.eval(&format!("(async () => {{ {body}\n}})().then(() => null)"))
    }

    /// Polls the expression until it is truthy. Throwing counts as not yet.
    pub fn wait_for(&self, expression: &str) -> Result<()> {
        let mut last_error = String::new();
        let found = self.poll(|| match self.eval(&format!("(async () => !!(await ({expression}\n)))()")) {
            Ok(truthy) => Ok(bool::then_some(truthy, ())),
            Err(error @ (Error::Script(_) | Error::RealmGone)) => {
                last_error = format!("; it last threw {error}");
                Ok(None)
            }
            Err(error) => Err(error),
        })?;
        found.ok_or_else(|| self.timed_out(format!("`{expression}`{last_error}")))
    }

    /// Copies the Blob that `expression` gives, or promises, in chunks. Returns its size.
    pub fn read_blob(&self, expression: &str, out: &mut dyn Write) -> Result<u64> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let slot = format!("globalThis[Symbol.for('afterimage.blob.{}')]", NEXT.fetch_add(1, Ordering::Relaxed));
        let size: u64 = self.eval(&format!("(async () => ({slot} = await ({expression})).size)()"))?;
        for start in (0..size).step_by(BLOB_CHUNK as usize) {
            let data_url: String = self.eval(&format!(
                "new Promise((resolve, reject) => {{
                    const reader = new FileReader();
                    reader.onload = () => resolve(reader.result);
                    reader.onerror = () => reject(reader.error);
                    reader.readAsDataURL({slot}.slice({start}, {start} + {BLOB_CHUNK}));
                }})"
            ))?;
            out.write_all(&BASE64_STANDARD.decode(data_url.split_once(',').unwrap_or_default().1)?)?;
        }
        self.run(&format!("delete {slot}"))?;
        Ok(size)
    }

    /// [`read_blob`](Self::read_blob) into memory.
    pub fn blob_bytes(&self, expression: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_blob(expression, &mut bytes)?;
        Ok(bytes)
    }

    /// The viewport as a PNG.
    pub fn screenshot(&self) -> Result<Vec<u8>> {
        Ok(BASE64_STANDARD.decode(self.tab.screenshot()?)?)
    }

    /// Uncaught exceptions, `console.error` messages and, in Chromium, failed loads so far.
    pub fn errors(&self) -> Vec<String> {
        self.tab.errors()
    }

    /// What the browser has said of the page's WebGL calls. Firefox tells us nothing.
    pub fn webgl_warnings(&self) -> Vec<String> {
        self.tab.webgl_warnings()
    }

    /// Any DevTools protocol call on the page's own session.
    pub fn devtools(&self, method: &str, params: Value) -> Result<Value> {
        self.tab.devtools(method, params)
    }

    fn poll<T>(&self, mut attempt: impl FnMut() -> Result<Option<T>>) -> Result<Option<T>> {
        let start = Instant::now();
        loop {
            let found = attempt()?;
            if found.is_some() || start.elapsed() >= self.timeout {
                return Ok(found);
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn timed_out(&self, what: String) -> Error {
        Error::Timeout { what, after: self.timeout }
    }
}

/// Acting as a user. Positions are in CSS pixels from the viewport's top left.
impl Page {
    /// Waits for the element that the expression gives, scrolls to it, and returns its centre.
    pub fn locate(&self, element: &str) -> Result<(f64, f64)> {
        self.wait_for(&format!("({element})?.getClientRects().length"))?;
        self.eval(&format!(
            "(element => {{
                element.scrollIntoView({{ block: 'nearest', inline: 'nearest', behavior: 'instant' }});
                const box = element.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2];
            }})({element})"
        ))
    }

    /// Clicks the first element that matches a CSS selector.
    pub fn click(&self, selector: &str) -> Result<()> {
        self.click_at(self.locate(&query(selector))?)
    }

    pub fn click_at(&self, at: (f64, f64)) -> Result<()> {
        self.hover(at)?;
        self.inputs([true, false].map(|down| Input::Button { at, down, clicks: 1 }))
    }

    pub fn double_click_at(&self, at: (f64, f64)) -> Result<()> {
        self.click_at(at)?;
        self.inputs([true, false].map(|down| Input::Button { at, down, clicks: 2 }))
    }

    pub fn hover(&self, at: (f64, f64)) -> Result<()> {
        self.inputs([Input::Move { at, held: false }])
    }

    pub fn drag(&self, from: (f64, f64), to: (f64, f64)) -> Result<()> {
        self.inputs([
            Input::Move { at: from, held: false },
            Input::Button { at: from, down: true, clicks: 1 },
            Input::Move { at: (from.0.midpoint(to.0), from.1.midpoint(to.1)), held: true },
            Input::Move { at: to, held: true },
            Input::Button { at: to, down: false, clicks: 1 },
        ])
    }

    pub fn wheel(&self, at: (f64, f64), delta: (f64, f64)) -> Result<()> {
        self.inputs([Input::Wheel { at, delta }])
    }

    /// Presses and releases a key or a chord: `a`, `ArrowDown`, `Control+k`.
    pub fn press(&self, chord: &str) -> Result<()> {
        self.inputs(input::chord(chord)?)
    }

    /// Holds a key down, or lets it go.
    pub fn set_key(&self, name: &str, down: bool) -> Result<()> {
        self.inputs([Input::Key { key: Key::named(name)?, down, modifiers: 0 }])
    }

    pub fn type_text(&self, text: &str) -> Result<()> {
        text.chars().try_for_each(|character| self.press(&character.to_string()))
    }

    /// Picks `files` in the `<input type="file">` that matches a CSS selector.
    pub fn choose_files(&self, selector: &str, files: &[&Path]) -> Result<()> {
        let files = files.iter().map(path::absolute).collect::<std::io::Result<Vec<_>>>()?;
        self.wait_for(&query(selector))?;
        self.tab.set_files(&query(selector), &files.iter().map(PathBuf::as_path).collect::<Vec<_>>())
    }

    /// Waits for the browser to finish a download, and takes it: the file's name and contents.
    pub fn take_download(&self) -> Result<(String, Vec<u8>)> {
        let file = self.poll(|| finished_download(&self.downloads))?;
        let file = file.ok_or_else(|| self.timed_out("a download".into()))?;
        let bytes = fs::read(&file)?;
        fs::remove_file(&file)?;
        Ok((file.file_name().unwrap_or_default().to_string_lossy().into_owned(), bytes))
    }

    fn inputs(&self, inputs: impl IntoIterator<Item = Input>) -> Result<()> {
        inputs.into_iter().try_for_each(|input| self.tab.input(&input))
    }
}

fn query(selector: &str) -> String {
    format!("document.querySelector({})", json!(selector))
}

/// Browsers download to a hidden or marked file, beside an empty one that reserves the final name.
fn finished_download(folder: &Path) -> Result<Option<PathBuf>> {
    let is_finished = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let partial = name.starts_with('.') || name.ends_with(".crdownload") || name.ends_with(".part");
        !partial && file.metadata().is_ok_and(|file| file.len() > 0)
    };
    Ok(fs::read_dir(folder)?.flatten().map(|entry| entry.path()).find(is_finished))
}
