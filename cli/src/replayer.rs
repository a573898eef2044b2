//! Keeps a browser and the engine running across the captures of one command.

use std::{collections::HashMap, time::Duration};

use afterimage_analysis::protocol::Opened;
use afterimage_browser::{Browser, Engine, Renderer};
use anyhow::Result;

use crate::{embedded, files::CaptureFile, options::BrowserOptions, terminal::progress};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

pub struct Replayer<'a> {
    options: &'a BrowserOptions,
    running: HashMap<Renderer, (Engine, Browser)>,
}

impl<'a> Replayer<'a> {
    pub fn new(options: &'a BrowserOptions) -> Self {
        Self { options, running: HashMap::new() }
    }

    /// Opens the capture in an engine on the renderer that suits it.
    pub fn open(&mut self, file: CaptureFile) -> Result<(&Engine, Opened)> {
        let own = if file.capture.context.is_swiftshader() { Renderer::SwiftShader } else { Renderer::Gpu };
        let renderer = self.options.renderer().unwrap_or(own);
        drop(file.capture);
        let running = match self.running.remove(&renderer) {
            Some(running) => running,
            None => {
                let browser = self.options.launch(renderer)?;
                (start_engine(&browser, self.options)?, browser)
            }
        };
        let (engine, _) = self.running.entry(renderer).or_insert(running);
        let _progress = progress("Opening the capture");
        let opened = engine.open(file.bytes)?;
        Ok((engine, opened))
    }

    /// Ends the browsers, so that a crash or a hang fails one capture alone.
    pub fn restart(&mut self) {
        self.running.clear();
    }
}

pub fn start_engine(browser: &Browser, options: &BrowserOptions) -> Result<Engine> {
    Ok(Engine::start(browser, embedded::site())?.with_timeout(options.timeout.unwrap_or(DEFAULT_TIMEOUT)))
}
