//! What the browser tests, the benchmark and the conformance run share.

mod image;
mod program;

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
    thread,
    time::{Duration, Instant},
};

pub use afterimage_browser::{
    Browser, Engine, Executable, Family, Launch, Page, Realm, RealmKind, Renderer, Server, Site, Viewport,
};
use afterimage_bundle::{Bundler, Files, repository};
pub use anyhow::Result;
use anyhow::{anyhow, ensure};
pub use image::Image;
pub use program::{Run, afterimage, build_program, do_main_job, program, run_in};

static SITE: OnceLock<Result<Files>> = OnceLock::new();

/// A path in the repository.
pub fn path(relative: impl AsRef<Path>) -> PathBuf {
    repository().join(relative)
}

/// Builds once for all the tests of a run.
fn built<T>(cell: &'static OnceLock<Result<T>>, build: impl FnOnce() -> Result<T>) -> Result<&'static T> {
    cell.get_or_init(build).as_ref().map_err(|error| anyhow!("{error:#}"))
}

pub fn page_script() -> Result<&'static str> {
    static SCRIPT: OnceLock<Result<String>> = OnceLock::new();
    Ok(built(&SCRIPT, || Bundler::default().page_script())?)
}

fn serve_built(cell: &'static OnceLock<Result<Files>>, build: fn(&Bundler) -> Result<Files>) -> Result<Site> {
    let files = built(cell, || build(&Bundler::default()))?;
    Ok(Site::default().all(files.iter().map(|(path, bytes)| (path, bytes.as_slice()))))
}

/// `tests/pages`, with the npm packages under `/node_modules`.
pub fn pages() -> Result<Site> {
    let packages = path("node_modules");
    ensure!(packages.is_dir(), "the npm packages are missing: run the tests with `cargo xtask test`");
    Ok(Site::default().folder("", path("tests/pages")).folder("node_modules/", packages))
}

/// The demos under `/demos`, with the page script at `/afterimage.js`.
pub fn demos() -> Result<Site> {
    static FILES: OnceLock<Result<Files>> = OnceLock::new();
    Ok(serve_built(&FILES, Bundler::demos)?.bytes(afterimage_bundle::PAGE_SCRIPT, page_script()?))
}

pub fn demo_ids() -> Result<Vec<String>> {
    let catalog: Vec<serde_json::Value> = serde_json::from_slice(&std::fs::read(path("demos/web/catalog.json"))?)?;
    Ok(catalog.iter().filter_map(|demo| demo["id"].as_str().map(str::to_owned)).collect())
}

/// The inspector with all that it loads.
pub fn inspector() -> Result<Site> {
    serve_built(&SITE, Bundler::site)
}

pub fn site_files() -> Result<&'static Files> {
    built(&SITE, || Bundler::default().site())
}

pub fn launch(family: Family, renderer: Renderer) -> Result<Browser> {
    Ok(Browser::launch(&executable(family)?, renderer)?)
}

/// Whichever browser the settings choose, if that is of this family.
pub fn executable(family: Family) -> Result<Executable> {
    let chosen = Executable::find(None).ok().filter(|chosen| chosen.family == family);
    Ok(chosen.map_or_else(|| Executable::installed(family), Ok)?)
}

/// Waits for a page that something else opens, with `part` in its address.
pub fn opened_page(browser: &Browser, part: &str) -> Result<Page> {
    let start = Instant::now();
    loop {
        if let Some(page) = browser.adopt_page(part)? {
            return Ok(page);
        }
        ensure!(start.elapsed().as_secs() < 90, "no page opened at {part}; there are {:?}", browser.addresses()?);
        thread::sleep(Duration::from_millis(50));
    }
}

/// A browser and a server for it.
pub struct Session {
    pub browser: Browser,
    pub server: Server,
}

impl Session {
    /// Chromium on SwiftShader, with [`pages`].
    pub fn new() -> Result<Self> {
        Self::serving(pages()?)
    }

    /// Chromium on SwiftShader.
    pub fn serving(site: Site) -> Result<Self> {
        Self::with(launch(Family::Chromium, Renderer::SwiftShader)?, site)
    }

    pub fn with(browser: Browser, site: Site) -> Result<Self> {
        Ok(Self { browser, server: site.serve()? })
    }

    /// Loads a served page as it is. The page closes when it is dropped.
    pub fn open(&self, path: &str) -> Result<Page> {
        self.open_after(&[], path)
    }

    /// Loads a served page with the page script in each of its realms.
    pub fn open_recorded(&self, path: &str) -> Result<Page> {
        self.open_after(&[page_script()?], path)
    }

    /// Loads a served page, with `scripts` running first in each of its realms.
    pub fn open_after(&self, scripts: &[&str], path: &str) -> Result<Page> {
        let page = self.browser.new_page()?;
        scripts.iter().try_for_each(|script| page.preload(script))?;
        page.goto(&self.server.url(path))?;
        Ok(page)
    }

    /// The file of a scene's first frame.
    pub fn record_frame(&self, scene: &str) -> Result<Vec<u8>> {
        let page =
            self.open_recorded(&format!("{scene}{}manual&still", if scene.contains('?') { '&' } else { '?' }))?;
        page.wait_for("window.scene")?;
        let frame = "(async () => { afterimage.start(scene.source); scene.frame(); return (await afterimage.stop()).blob(); })()";
        Ok(page.blob_bytes(frame)?)
    }

    /// The replay engine, in this session's browser.
    pub fn engine(&self) -> Result<Engine> {
        static FILES: OnceLock<Result<Files>> = OnceLock::new();
        Ok(Engine::start(&self.browser, serve_built(&FILES, Bundler::engine)?)?)
    }
}
