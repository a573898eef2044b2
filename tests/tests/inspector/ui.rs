//! The inspector in a browser, as a user finds their way round it.

use std::{fs, ops::Deref, time::Duration};

use afterimage_tests::{Family, Image, Page, Renderer, Result, Session, Viewport, inspector, launch, path};
use anyhow::{Context, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

/// The colours of the left and right halves of `inspector/known.html`.
pub const LEFT: [u8; 4] = [153, 0, 255, 255];
pub const RIGHT: [u8; 4] = [0, 255, 255, 255];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];

pub struct Ui {
    page: Page,
    pub session: Session,
    /// Served under `files/`.
    pub folder: TempDir,
}

impl Deref for Ui {
    type Target = Page;

    fn deref(&self) -> &Page {
        &self.page
    }
}

pub fn query(selector: &str) -> String {
    format!("document.querySelector({})", json!(selector))
}

/// The selector of a report's entry.
pub fn entry(name: &str) -> String {
    format!("#view .entry[data-name={}]", json!(name))
}

impl Ui {
    /// A blank page, and a server with the inspector beside the test pages.
    pub fn new() -> Result<Self> {
        Self::in_browser(Family::Chromium)
    }

    pub fn in_browser(family: Family) -> Result<Self> {
        let folder = TempDir::new()?;
        let site = inspector()?.folder("", path("tests/pages")).folder("node_modules/", path("node_modules"));
        let session = Session::with(launch(family, Renderer::SwiftShader)?, site.folder("files/", folder.path()))?;
        let page = session.browser.new_page()?.with_timeout(Duration::from_secs(90));
        page.set_viewport(Viewport::new(1366, 768))?;
        Ok(Self { page, session, folder })
    }

    /// The inspector, open on one frame of a test page, which it has checked.
    pub fn inspecting(scene: &str) -> Result<Self> {
        let ui = Self::new()?;
        ui.record(scene, "frame.json")?;
        ui.visit("?file=files/frame.json")?;
        ui.expect_verdict("exact")?;
        Ok(ui)
    }

    pub fn known() -> Result<Self> {
        Self::inspecting("inspector/known.html")
    }

    /// Records one frame of a test page as `files/NAME`.
    pub fn record(&self, scene: &str, name: &str) -> Result<()> {
        Ok(fs::write(self.folder.path().join(name), self.session.record_frame(scene)?)?)
    }

    /// Writes a changed copy of `files/frame.json`.
    pub fn derive(&self, name: &str, change: impl FnOnce(&mut Value)) -> Result<()> {
        let mut capture = serde_json::from_slice(&fs::read(self.folder.path().join("frame.json"))?)?;
        change(&mut capture);
        Ok(fs::write(self.folder.path().join(name), capture.to_string())?)
    }

    pub fn visit(&self, rest: &str) -> Result<()> {
        Ok(self.goto(&self.session.server.url(&format!("index.html{rest}")))?)
    }

    pub fn import(&self, name: &str) -> Result<()> {
        Ok(self.choose_files("input[type=file]", &[&self.folder.path().join(name)])?)
    }

    /// Clicks the button, tab or link with this text or label.
    pub fn activate(&self, name: &str) -> Result<()> {
        let is_named = format!("it => (it.ariaLabel ?? it.textContent).trim() === {} && !it.disabled", json!(name));
        let found = format!(
            "[...document.querySelectorAll('button, a, label')].filter(it => !it.closest('[inert]')).find({is_named})"
        );
        Ok(self.click_at(self.locate(&found)?)?)
    }

    pub fn select(&self, command: usize) -> Result<()> {
        self.click(&format!("#command-{command} .index"))?;
        self.expect_selected(command)
    }

    pub fn text(&self, selector: &str) -> Result<String> {
        Ok(self.eval(&format!("{}?.textContent ?? ''", query(selector)))?)
    }

    pub fn count(&self, selector: &str) -> Result<usize> {
        Ok(self.eval(&format!("document.querySelectorAll({}).length", json!(selector)))?)
    }

    pub fn expect(&self, selector: &str) -> Result<()> {
        Ok(self.wait_for(&query(selector))?)
    }

    /// Waits until an element's text holds `wanted`.
    pub fn expect_text(&self, selector: &str, wanted: &str) -> Result<()> {
        let waited = self.wait_for(&format!("{}.textContent.includes({})", query(selector), json!(wanted)));
        waited.with_context(|| format!("{selector} reads {:?}; errors: {:?}", self.text(selector), self.errors()))
    }

    pub fn expect_selected(&self, command: usize) -> Result<()> {
        self.expect(&format!("#command-{command}[role=treeitem][aria-selected=true]"))
    }

    pub fn expect_verdict(&self, verdict: &str) -> Result<()> {
        let waited = self.expect(&format!("#verdict[data-verdict={verdict}]"));
        waited.with_context(|| format!("the page reads {:?}; errors: {:?}", self.text("main"), self.errors()))
    }

    /// Waits until every question has its answer.
    pub fn settle(&self) -> Result<()> {
        let frames = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";
        Ok(self.wait_for(&format!("{frames}.then(() => !document.querySelector('[aria-busy=true], .loading'))"))?)
    }

    /// What a canvas shows, once it is up to date.
    pub fn canvas(&self, selector: &str) -> Result<Image> {
        self.settle()?;
        Image::from_data_url(&self.eval::<String>(&format!("{}.toDataURL()", query(selector)))?)
    }

    pub fn picture(&self) -> Result<Image> {
        self.canvas("#picture canvas")
    }

    /// The colours of the picture's two halves.
    pub fn halves(&self) -> Result<[[u8; 4]; 2]> {
        let picture = self.picture()?;
        Ok([picture.pixel(16, 16), picture.pixel(48, 16)])
    }

    /// Ends a test: nothing may have thrown, panicked or failed to load.
    pub fn finish(self) -> Result<()> {
        ensure!(self.errors().is_empty(), "the page reported {:?}", self.errors());
        Ok(())
    }
}
