//! Keeps a browser and the engine running across the captures of one command.

use std::{collections::HashMap, time::Duration};

use afterimage_analysis::protocol::Opened;
use afterimage_browser::{Browser, Engine, Renderer};
use afterimage_format::Capture;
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
        let engine = self.engine_for(&file.capture)?;
        drop(file.capture);
        let _progress = progress("Opening the capture");
        let opened = engine.open(file.bytes)?;
        Ok((engine, opened))
    }

    pub fn engine_for(&mut self, capture: &Capture) -> Result<&Engine> {
        let own = if capture.context.is_swiftshader() { Renderer::SwiftShader } else { Renderer::Gpu };
        Ok(&self.running_on(self.options.renderer().unwrap_or(own))?.0)
    }

    pub fn browser(&mut self, renderer: Renderer) -> Result<&Browser> {
        Ok(&self.running_on(renderer)?.1)
    }

    fn running_on(&mut self, renderer: Renderer) -> Result<&(Engine, Browser)> {
        let running = match self.running.remove(&renderer) {
            Some(running) => running,
            None => {
                let browser = self.options.launch(renderer)?;
                (start_engine(&browser, self.options)?, browser)
            }
        };
        Ok(self.running.entry(renderer).or_insert(running))
    }

    /// Ends the browsers, so that a crash or a hang fails one capture alone.
    pub fn restart(&mut self) {
        self.running.clear();
    }
}

pub fn start_engine(browser: &Browser, options: &BrowserOptions) -> Result<Engine> {
    Ok(Engine::start(browser, embedded::site())?.with_timeout(options.timeout.unwrap_or(DEFAULT_TIMEOUT)))
}
