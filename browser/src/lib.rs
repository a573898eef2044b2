//! Finds, starts and drives a browser, and serves it files on loopback.
//!
//! Chromium is driven over CDP and Firefox over WebDriver BiDi, behind one blocking [`Page`].

mod attach;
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

/// A browser that we started goes, with any throwaway profile, when it is dropped or this program is interrupted.
pub struct Browser {
    driver: Box<dyn driver::Browser>,
    /// `None` if something else started it.
    running: Option<launch::Running>,
    has_throwaway_profile: bool,
    family: Family,
    visible: bool,
}

impl Browser {
    /// [`Renderer::Gpu`] gives SwiftShader where no graphics driver works.
    pub fn launch(executable: &Executable, renderer: Renderer) -> Result<Self> {
        Self::launch_with(executable, Launch { renderer, ..Launch::default() })
    }

    pub fn launch_with(executable: &Executable, launch: Launch) -> Result<Self> {
        let browser = Self::start(executable, &launch)?;
        let has_webgl = "!!document.createElement('canvas').getContext('webgl')";
        if launch.renderer == Renderer::Gpu && !browser.new_page()?.eval::<bool>(has_webgl)? {
            drop(browser);
            return Self::start(executable, &Launch { renderer: Renderer::default(), ..launch });
        }
        Ok(browser)
    }

    pub fn start(executable: &Executable, launch: &Launch) -> Result<Self> {
        let running = launch::start(executable, launch)?;
        let driver: Box<dyn driver::Browser> = match executable.family {
            Family::Chromium => {
                Box::new(cdp::Chromium::connect(&running.address, Some(&running.downloads), launch.visible)?)
            }
            Family::Firefox => Box::new(bidi::Firefox::connect(&running.address, launch)?),
        };
        let has_throwaway_profile = launch.profile.is_none();
        Ok(Self {
            driver,
            running: Some(running),
            has_throwaway_profile,
            family: executable.family,
            visible: launch.visible,
        })
    }

    /// Drives a running Chromium, at its debugging address. It keeps running, with its settings and its own pages.
    pub fn attach(address: &str) -> Result<Self> {
        let driver = cdp::Chromium::connect(&attach::socket_address(address)?, None, false);
        let driver = Box::new(driver.map_err(|error| attach::failure(address, error))?);
        Ok(Self { driver, running: None, has_throwaway_profile: false, family: Family::Chromium, visible: false })
    }

    pub fn has_throwaway_profile(&self) -> bool {
        self.has_throwaway_profile
    }

    /// The address of the debugging socket, of a browser that we started.
    pub fn debugging_address(&self) -> Option<&str> {
        self.running.as_ref().map(|running| running.address.as_str())
    }

    /// Lets a page load from a server of ours, even if the browser is on another machine.
    pub fn connect_page(&self, page: &Page, server: &Server) -> Result<()> {
        if self.running.is_some() { Ok(()) } else { page.relay(server) }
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

    /// [`adopt_page`](Self::adopt_page), but the page stays open afterwards.
    pub fn borrow_page(&self, part: &str) -> Result<Option<Page>> {
        Ok(self.adopt_page(part)?.inspect(Page::leave_open))
    }

    fn page(&self, tab: Box<dyn driver::Tab>) -> Page {
        Page::new(Arc::from(tab), self.running.as_ref().map(|running| running.downloads.clone()).unwrap_or_default())
    }

    pub fn family(&self) -> Family {
        self.family
    }
}

/// Killing a browser would lose what it has yet to save in a given profile.
impl Drop for Browser {
    fn drop(&mut self) {
        if let Some(running) = self.running.as_ref().filter(|_| !self.has_throwaway_profile) {
            self.driver.quit();
            running.browser.await_exit();
        }
    }
}

/// Our locks guard plain lists, which stay valid when another thread panics.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
