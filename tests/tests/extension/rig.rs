//! A browser with the extension, one tab, and the popup for that tab.

use std::io::Cursor;

use afterimage_dist::Host;
use afterimage_tests::{
    Browser, Family, Launch, Page, Result, Server, Site, executable, opened_page, pages, site_files,
};
use anyhow::Context;
use serde_json::json;
use tempfile::TempDir;
use zip::ZipArchive;

pub struct Rig {
    pub tab: Page,
    pub popup: Page,
    pub browser: Browser,
    pub server: Server,
    _unpacked: TempDir,
}

impl Rig {
    pub fn new(family: Family, page: &str) -> Result<Self> {
        Self::serving(family, pages()?, page)
    }

    pub fn serving(family: Family, site: Site, page: &str) -> Result<Self> {
        let (host, unpacked) =
            (if family == Family::Firefox { Host::Firefox } else { Host::Chromium }, TempDir::new()?);
        ZipArchive::new(Cursor::new(afterimage_dist::extension(site_files()?, host)?.bytes))?.extract(&unpacked)?;
        let launch = Launch { extension: Some(unpacked.path().into()), ..Launch::default() };
        let (browser, server) = (Browser::start(&executable(family)?, &launch)?, site.serve()?);
        let tab = browser.new_page()?;
        tab.goto(&server.url(page))?;

        let (popup, address) = (browser.new_page()?, popup_address(&browser)?);
        popup.goto(&address)?;
        // The newest but for the popup's own.
        let id: u64 = popup
            .eval("chrome.tabs.query({}).then((tabs) => tabs.map(({ id }) => id).sort((a, b) => a - b).at(-2))")?;
        popup.goto(&format!("{address}?tab={id}"))?;
        Ok(Self { tab, popup, browser, server, _unpacked: unpacked })
    }

    pub fn turn_on(&self, address: &str) -> Result<()> {
        let site = address.split_inclusive('/').take(3).collect::<String>();
        if self.browser.family() == Family::Chromium {
            // As the user does by accepting the browser's prompt, which no test can reach.
            let grant = "chrome.developerPrivate.addHostPermission";
            extensions_page(&self.browser)?
                .run(&format!("await {grant}(await {EXTENSION_ID}, {})", json!(format!("{site}*"))))?;
        }
        let count = "document.querySelectorAll('#sites :checked').length";
        let before: usize = self.popup.eval(count)?;
        self.popup.run(&format!("document.querySelector('#another input').value = {}", json!(site)))?;
        self.popup.click("#another button")?;
        Ok(self.popup.wait_for(&format!("{count} > {before}"))?)
    }

    /// Presses a button that reloads, and accepts the warning.
    pub fn reload_by(&self, button: &str) -> Result<()> {
        self.tab.run("window.isOld = true")?;
        self.popup.click(button)?;
        self.expect_text("#confirm[open]", "will be lost")?;
        self.popup.click("#confirm .primary")?;
        Ok(self.tab.wait_for("!window.isOld && document.readyState === 'complete'")?)
    }

    pub fn record_here(&self) -> Result<()> {
        self.turn_on(&self.server.url(""))?;
        self.reload_by("#reload")
    }

    pub fn press(&self, button: &str) -> Result<()> {
        Ok(self.popup.click(&format!("{button}:enabled"))?)
    }

    pub fn expect_text(&self, selector: &str, wanted: &str) -> Result<()> {
        let text = format!("document.querySelector({}).textContent", json!(selector));
        let waited = self.popup.wait_for(&format!("{text}.includes({})", json!(wanted)));
        waited.with_context(|| format!("the popup reads {:?}", self.popup.eval::<String>("document.body.innerText")))
    }

    /// The inspector that a capture opens, once it has found the replay exact.
    pub fn inspector(&self) -> Result<Page> {
        let inspector = opened_page(&self.browser, "captured.html")?;
        let waited = inspector.wait_for("document.querySelector('#verdict[data-verdict=exact]')");
        waited.with_context(|| {
            format!("the inspector reads {:?}", inspector.eval::<String>("document.body.innerText"))
        })?;
        Ok(inspector)
    }
}

const EXTENSION_ID: &str =
    "chrome.developerPrivate.getExtensionsInfo().then((all) => all.find(({ name }) => name === 'Afterimage')?.id)";

fn extensions_page(browser: &Browser) -> Result<Page> {
    let page = browser.new_page()?;
    page.goto("chrome://extensions/")?;
    page.wait_for(EXTENSION_ID)?;
    Ok(page)
}

fn popup_address(browser: &Browser) -> Result<String> {
    if browser.family() == Family::Chromium {
        return Ok(format!(
            "chrome-extension://{}/popup.html",
            extensions_page(browser)?.eval::<String>(EXTENSION_ID)?
        ));
    }
    let page = browser.new_page()?;
    page.goto("about:addons")?;
    Ok(page.eval(
        "WebExtensionPolicy.getActiveExtensions().find(({ name }) => name === 'Afterimage').getURL('popup.html')",
    )?)
}
