//! Finds, starts and drives a headless browser, and serves it files on loopback.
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
pub use launch::Renderer;
pub use page::Page;
pub use process::is_root;
pub use server::{Server, Site};

/// A headless browser with a throwaway profile. Both go when it is dropped or this program is interrupted.
pub struct Browser {
    driver: Box<dyn driver::Browser>,
    running: launch::Running,
    family: Family,
}

impl Browser {
    /// [`Renderer::Gpu`] gives SwiftShader where no graphics driver works.
    pub fn launch(executable: &Executable, renderer: Renderer) -> Result<Self> {
        let browser = Self::start(executable, renderer)?;
        let has_webgl = "!!document.createElement('canvas').getContext('webgl')";
        if renderer == Renderer::Gpu && !browser.new_page()?.eval::<bool>(has_webgl)? {
            return Self::start(executable, Renderer::SwiftShader);
        }
        Ok(browser)
    }

    fn start(executable: &Executable, renderer: Renderer) -> Result<Self> {
        let running = launch::start(executable, renderer)?;
        let driver: Box<dyn driver::Browser> = match executable.family {
            Family::Chromium => Box::new(cdp::Chromium::connect(&running.address, &running.downloads)?),
            Family::Firefox => Box::new(bidi::Firefox::connect(&running.address)?),
        };
        Ok(Self { driver, running, family: executable.family })
    }

    /// Opens a blank page in a window of its own, so that it is never in the background.
    pub fn new_page(&self) -> Result<Page> {
        let page = Page::new(Arc::from(self.driver.new_tab()?), self.running.downloads.clone());
        page.set_viewport(Viewport::default())?;
        Ok(page)
    }

    pub fn family(&self) -> Family {
        self.family
    }
}

/// Our locks guard plain lists, which stay valid when another thread panics.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
