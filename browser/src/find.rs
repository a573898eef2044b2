//! Where browsers are installed.

use std::{
    env,
    path::{Path, PathBuf},
};

use crate::{Error, Result};

/// The environment variable that chooses a browser: `chromium`, `firefox` or a path.
pub const BROWSER_VARIABLE: &str = "AFTERIMAGE_BROWSER";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Chrome, Chromium and Edge.
    Chromium,
    Firefox,
}

#[derive(Clone, Debug)]
pub struct Executable {
    pub family: Family,
    pub path: PathBuf,
}

impl Executable {
    /// `choice` is `chromium`, `firefox` or a program. Without it [`BROWSER_VARIABLE`] decides, and then Chromium.
    pub fn find(choice: Option<&str>) -> Result<Self> {
        let setting = env::var(BROWSER_VARIABLE).ok().filter(|setting| !setting.is_empty());
        match choice.or(setting.as_deref()).unwrap_or("chromium") {
            "chromium" | "chrome" => Self::installed(Family::Chromium),
            "firefox" => Self::installed(Family::Firefox),
            program => Self::at(program),
        }
    }

    /// Looks on the path, then where the system's installers put it.
    pub fn installed(family: Family) -> Result<Self> {
        let programs = family.programs().iter().map(PathBuf::from);
        let path = programs.chain(family.install_paths()).find_map(|candidate| which::which(candidate).ok());
        path.map(|path| Self { family, path }).ok_or_else(|| {
            Error::NotFound(format!(
                "no browser found: install {} with `{}`, or give its path in --browser or {BROWSER_VARIABLE}",
                family.products(),
                family.install_command()
            ))
        })
    }

    fn at(program: &str) -> Result<Self> {
        let path = which::which(program).map_err(|_| {
            Error::NotFound(format!(
                "no browser at `{program}`: --browser and {BROWSER_VARIABLE} take chromium, firefox or a program's path"
            ))
        })?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let family = if name.contains("firefox") { Family::Firefox } else { Family::Chromium };
        Ok(Self { family, path })
    }
}

impl Family {
    /// The one command that installs this browser here.
    pub fn install_command(self) -> &'static str {
        match (self, env::consts::OS) {
            (Self::Chromium, "macos") => "brew install --cask google-chrome",
            (Self::Chromium, "windows") => "winget install Google.Chrome",
            (Self::Chromium, _) => "sudo apt-get install chromium",
            (Self::Firefox, "macos") => "brew install --cask firefox",
            (Self::Firefox, "windows") => "winget install Mozilla.Firefox",
            (Self::Firefox, _) => "sudo apt-get install firefox-esr",
        }
    }

    fn products(self) -> &'static str {
        match self {
            Self::Chromium => "Chrome, Chromium or Edge",
            Self::Firefox => "Firefox",
        }
    }

    fn programs(self) -> &'static [&'static str] {
        match self {
            Self::Chromium => &[
                "google-chrome",
                "google-chrome-stable",
                "chromium",
                "chromium-browser",
                "chrome",
                "microsoft-edge",
                "msedge",
            ],
            Self::Firefox => &["firefox", "firefox-esr"],
        }
    }

    fn install_paths(self) -> Vec<PathBuf> {
        let variables = |names: &[&str]| names.iter().filter_map(env::var_os).map(PathBuf::from).collect::<Vec<_>>();
        let roots = match env::consts::OS {
            "macos" => [Some("/".into()), env::home_dir()].into_iter().flatten().collect(),
            "windows" => variables(&["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"]),
            _ => vec![Path::new("/opt").into()],
        };
        self.paths_under_root().iter().flat_map(|path| roots.iter().map(move |root| root.join(path))).collect()
    }

    fn paths_under_root(self) -> &'static [&'static str] {
        match (self, env::consts::OS) {
            (Self::Chromium, "macos") => &[
                "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
                "Applications/Chromium.app/Contents/MacOS/Chromium",
                "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
            ],
            (Self::Chromium, "windows") => &[
                r"Google\Chrome\Application\chrome.exe",
                r"Chromium\Application\chrome.exe",
                r"Microsoft\Edge\Application\msedge.exe",
            ],
            (Self::Chromium, _) => &["google/chrome/chrome", "microsoft/msedge/msedge"],
            (Self::Firefox, "macos") => &["Applications/Firefox.app/Contents/MacOS/firefox"],
            (Self::Firefox, "windows") => &[r"Mozilla Firefox\firefox.exe"],
            (Self::Firefox, _) => &["firefox/firefox"],
        }
    }
}
