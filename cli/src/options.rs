//! The options of every command that starts a browser.

use std::{
    path::{self, PathBuf},
    time::Duration,
};

use afterimage_analysis::picture::Leeway;
use afterimage_browser::{Browser, Executable, Launch, Renderer};
use anyhow::{Context, Result, ensure};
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
    /// Use a running Chrome, Edge or Electron at its debugging address, such as 9222 or http://host:9222
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["browser", "gpu", "renderer", "profile"])]
    pub connect: Option<String>,
    /// Start Chrome with this user data folder, with its logins, in place of a throwaway one
    #[arg(long, value_name = "FOLDER")]
    pub profile: Option<PathBuf>,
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
        if let Some(address) = &self.connect {
            return Ok(Browser::attach(address)?);
        }
        let Some(folder) = &self.profile else { return Ok(Browser::launch(&self.executable()?, renderer)?) };
        ensure!(folder.is_dir(), "--profile {} is no folder", folder.display());
        let launch = Launch { renderer, profile: Some(path::absolute(folder)?), ..Launch::default() };
        let hint =
            "cannot use the profile. Close any browser that has it open; Chrome's default profile must be copied first";
        Browser::launch_with(&self.executable()?, launch).context(hint)
    }

    /// Fails if there is no browser to start or to attach to.
    pub fn check(&self) -> Result<()> {
        match &self.connect {
            Some(address) => Ok(Browser::attach(address).map(drop)?),
            None => self.executable().map(drop),
        }
    }
}

/// Which differences between pictures count.
#[derive(Args, Default)]
pub struct LeewayOptions {
    /// Let each channel be off by this much, out of 255 [default: 0]
    #[arg(long, value_name = "N")]
    pub tolerance: Option<u8>,
    /// Leave out a rectangle, counted from the top left; may be given again
    #[arg(long = "mask", value_name = "X,Y,W,H", value_parser = parse_mask)]
    pub masks: Vec<[u32; 4]>,
}

impl LeewayOptions {
    pub fn leeway(&self) -> Leeway {
        Leeway { tolerance: self.tolerance.unwrap_or(0), masks: self.masks.clone() }
    }
}

fn parse_mask(text: &str) -> Result<[u32; 4], &'static str> {
    let numbers = text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<_>>>();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("expected four whole numbers, such as 0,0,120,20")
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds, above 0 and at most 1000000")
}
