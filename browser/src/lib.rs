//! Finds, starts and drives a browser, and serves it files on loopback.
//!
//! Chromium is driven over CDP and Firefox over WebDriver BiDi, behind one blocking [`Page`].

mod bidi;
mod cdp;
mod cleanup;
mod connection;
mod driver;
mod engine;
mod error;
mod find;
mod input;
mod launch;
mod page;
mod process;
mod server;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use cleanup::Cleanup;
pub use driver::{Realm, RealmKind, Viewport};
pub use engine::Engine;
pub use error::{Error, Result};
pub use find::{BROWSER_VARIABLE, Executable, Family};
pub use launch::{Launch, Renderer};
pub use page::Page;
pub use process::is_root;
pub use server::{Server, Site};

/// A browser with a throwaway profile. Both go when it is dropped or this program is interrupted.
pub struct Browser {
    driver: Box<dyn driver::Browser>,
    running: launch::Running,
    family: Family,
    visible: bool,
}

impl Browser {
    /// [`Renderer::Gpu`] gives SwiftShader where no graphics driver works.
    pub fn launch(executable: &Executable, renderer: Renderer) -> Result<Self> {
        let browser = Self::start(executable, &Launch { renderer, ..Launch::default() })?;
        let has_webgl = "!!document.createElement('canvas').getContext('webgl')";
        if renderer == Renderer::Gpu && !browser.new_page()?.eval::<bool>(has_webgl)? {
            return Self::start(executable, &Launch::default());
        }
        Ok(browser)
    }

    pub fn start(executable: &Executable, launch: &Launch) -> Result<Self> {
        let running = launch::start(executable, launch)?;
        let driver: Box<dyn driver::Browser> = match executable.family {
            Family::Chromium => Box::new(cdp::Chromium::connect(&running.address, &running.downloads, launch.visible)?),
            Family::Firefox => Box::new(bidi::Firefox::connect(&running.address, launch)?),
        };
        Ok(Self { driver, running, family: executable.family, visible: launch.visible })
    }

    /// Opens a blank page in a window of its own, so that it is never in the background.
    pub fn new_page(&self) -> Result<Page> {
        let page = self.page(self.driver.new_tab()?);
        if !self.visible {
            page.set_viewport(Viewport::default())?;
        }
        Ok(page)
    }

    /// The address of every open page, whoever opened it.
    pub fn addresses(&self) -> Result<Vec<String>> {
        Ok(self.driver.tabs()?.into_iter().map(|(_, address)| address).collect())
    }

    /// Takes over a page that something else opened, if one's address contains `part`.
    pub fn adopt_page(&self, part: &str) -> Result<Option<Page>> {
        let found = self.driver.tabs()?.into_iter().find(|(_, address)| address.contains(part));
        found.map(|(id, _)| Ok(self.page(self.driver.adopt_tab(id)?))).transpose()
    }

    fn page(&self, tab: Box<dyn driver::Tab>) -> Page {
        Page::new(Arc::from(tab), self.running.downloads.clone())
    }

    pub fn family(&self) -> Family {
        self.family
    }
}

/// Our locks guard plain lists, which stay valid when another thread panics.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
