//! The options of every command that starts a browser.

use std::time::Duration;

use afterimage_browser::{Browser, Executable, Renderer};
use anyhow::Result;
use clap::{Args, ValueEnum};

use crate::terminal::progress;

#[derive(Args)]
#[command(next_help_heading = "Browser")]
pub struct BrowserOptions {
    /// chromium, firefox or a program's path [default: AFTERIMAGE_BROWSER, or Chrome, Chromium or Edge]
    #[arg(long)]
    browser: Option<String>,
    /// Draw on the GPU; short for --renderer gpu
    #[arg(long, conflicts_with = "renderer")]
    gpu: bool,
    /// What draws [default: swiftshader, but the GPU for replaying a capture made elsewhere]
    #[arg(long, value_enum)]
    renderer: Option<RendererName>,
    /// How long to wait for each step
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<Duration>,
}

#[derive(Clone, Copy, ValueEnum)]
enum RendererName {
    Swiftshader,
    Gpu,
    Mesa,
}

impl BrowserOptions {
    pub fn executable(&self) -> Result<Executable> {
        Ok(Executable::find(self.browser.as_deref())?)
    }

    /// The renderer that the user asked for, if any.
    pub fn renderer(&self) -> Option<Renderer> {
        Some(match self.renderer.or(self.gpu.then_some(RendererName::Gpu))? {
            RendererName::Swiftshader => Renderer::SwiftShader,
            RendererName::Gpu => Renderer::Gpu,
            RendererName::Mesa => Renderer::Mesa,
        })
    }

    pub fn launch(&self, renderer: Renderer) -> Result<Browser> {
        let _progress = progress("Starting the browser");
        Ok(Browser::launch(&self.executable()?, renderer)?)
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds, above 0 and at most 1000000")
}
