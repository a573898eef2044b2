//! Command lines and profiles for browsers.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::json;

use crate::{Cleanup, Error, Executable, Family, Result, is_root, process::Process};

/// What draws WebGL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Renderer {
    /// Chromium's software rasteriser, which gives the same pixels on every run.
    /// Firefox lacks it, and uses Mesa's on Linux and the GPU elsewhere.
    #[default]
    SwiftShader,
    /// The machine's graphics driver.
    Gpu,
    /// Mesa's software rasteriser, on Linux.
    Mesa,
}

/// How to start a browser.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub renderer: Renderer,
    /// For a person to use: it has windows and sound, and leaves its dialogs to them.
    pub visible: bool,
    /// Where downloads go, in place of the throwaway profile.
    pub downloads: Option<PathBuf>,
    /// An unpacked extension. Firefox grants it every site that it asks for, without a prompt.
    pub extension: Option<PathBuf>,
    /// Chromium's user data folder, in place of a throwaway one.
    pub profile: Option<PathBuf>,
}

/// Fields drop in order: the processes end before their profile goes.
pub struct Running {
    pub address: String,
    pub downloads: PathBuf,
    pub browser: Process,
    _display: Option<Process>,
    _profile: Cleanup,
}

const CHROMIUM_FLAGS: &[&str] = &[
    "--remote-debugging-port=0",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    // No traffic but the page's own.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-field-trial-config",
    // The WebUI ones load parts of the address bar in advance, which costs as much as the rest of the start.
    "--disable-features=Translate,OptimizationHints,MediaRouter,BackForwardCache,\
     WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton",
    // Pages run at full speed, and a slow frame is not a hang.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-hang-monitor",
    "--disable-gpu-watchdog",
    "--disable-domain-blocking-for-3d-apis",
    // Containers give /dev/shm too little room for large textures.
    "--disable-dev-shm-usage",
    "--enable-unsafe-swiftshader",
];
const HEADLESS_FLAGS: &[&str] = &[
    "--headless=new",
    "--autoplay-policy=no-user-gesture-required",
    "--mute-audio",
    "--hide-scrollbars",
    "--force-color-profile=srgb",
];

pub fn start(executable: &Executable, launch: &Launch) -> Result<Running> {
    let (profile, profile_cleanup) = Cleanup::guard(|| {
        let profile = tempfile::Builder::new().prefix("afterimage-").tempdir()?;
        Ok((profile.path().to_owned(), move || remove_chromium_socket(profile.path())))
    })?;
    let downloads = launch.downloads.clone().unwrap_or_else(|| profile.join("downloads"));
    fs::create_dir_all(&downloads)?;

    let mut command = Command::new(&executable.path);
    // Browsers keep some files beside their default profile, whichever one they use.
    command.env("XDG_CONFIG_HOME", profile.join("config"));
    if launch.renderer != Renderer::Gpu {
        command.env("LIBGL_ALWAYS_SOFTWARE", "1");
    }
    let mut display = None;
    match executable.family {
        Family::Chromium => configure_chromium(&mut command, &profile, launch),
        Family::Firefox if launch.profile.is_some() => return Err(Error::ChromiumOnly("a given profile")),
        Family::Firefox => {
            configure_firefox(&mut command, &profile, &downloads, launch)?;
            display = if launch.visible { None } else { provide_display(&mut command, &profile)? };
        }
    }
    let (browser, address) =
        Process::start(command, &profile, |line| Some(format!("ws://{}", line.split_once("listening on ws://")?.1)))?;
    remove_chromium_socket(&profile);
    Ok(Running { address, downloads, browser, _display: display, _profile: profile_cleanup })
}

fn configure_chromium(command: &mut Command, profile: &Path, launch: &Launch) {
    let data = launch.profile.as_deref().unwrap_or(profile);
    command.args(CHROMIUM_FLAGS).arg(format!("--user-data-dir={}", data.display()));
    // A real profile's cookies are encrypted with a key from the real keychain.
    command.args(["--password-store=basic", "--use-mock-keychain"].iter().filter(|_| launch.profile.is_none()));
    command.env("BREAKPAD_DUMP_LOCATION", profile.join("crashes"));
    command.args(if launch.visible { &[] } else { HEADLESS_FLAGS });
    command.args(launch.extension.iter().map(|folder| format!("--load-extension={}", folder.display())));
    if launch.renderer == Renderer::SwiftShader {
        command.arg("--use-angle=swiftshader");
    } else {
        command.args(["--enable-gpu", "--ignore-gpu-blocklist"]);
        if cfg!(target_os = "linux") && !launch.visible {
            // EGL reaches the driver without a display.
            command.args(["--use-gl=angle", "--use-angle=gl-egl"]);
        }
    }
    // Chromium refuses to run as root with its sandbox on.
    if is_root() {
        command.arg("--no-sandbox");
    }
}

/// Chromium keeps a socket in a temporary folder of its own, linked from the profile, and leaves it when killed.
/// Only a second Chromium on the same profile would use it.
fn remove_chromium_socket(profile: &Path) {
    let Ok(socket) = fs::read_link(profile.join("SingletonSocket")) else { return };
    let _ = fs::remove_file(&socket);
    let _ = fs::remove_file(socket.with_file_name("SingletonCookie"));
    let _ = socket.parent().map(fs::remove_dir);
}

fn configure_firefox(command: &mut Command, profile: &Path, downloads: &Path, launch: &Launch) -> Result<()> {
    let preferences = [
        ("webgl.force-enabled", json!(true)),
        // Captures name the real renderer, not a generic stand-in.
        ("webgl.sanitize-unmasked-renderer", json!(false)),
        ("media.autoplay.default", json!(0)),
        ("browser.download.folderList", json!(2)),
        ("browser.download.dir", json!(downloads.to_string_lossy())),
        ("browser.download.alwaysOpenPanel", json!(false)),
        ("extensions.webextOptionalPermissionPrompts", json!(launch.extension.is_none())),
    ];
    let lines = preferences.map(|(name, value)| format!("user_pref(\"{name}\", {value});\n"));
    fs::write(profile.join("user.js"), lines.concat())?;
    command.args((!launch.visible).then_some("--headless"));
    // Without this, an extension's own pages cannot be driven.
    command.args(launch.extension.is_some().then_some("--remote-allow-system-access"));
    command.args(["--no-remote", "--remote-debugging-port=0", "--profile"]).arg(profile);
    command.env("MOZ_CRASHREPORTER_DISABLE", "1").env("TMPDIR", profile);
    Ok(())
}

/// On Linux, Firefox has no WebGL without a display, even when headless.
fn provide_display(firefox: &mut Command, profile: &Path) -> Result<Option<Process>> {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    if !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") {
        return Ok(None);
    }
    let mut xvfb = Command::new(which::which("Xvfb").map_err(|_| {
        Error::NotFound("Firefox needs a display for WebGL: install one with `sudo apt-get install xvfb`".into())
    })?);
    // It picks a free display and listens on an abstract socket alone, which leaves no file behind.
    xvfb.args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-nolisten", "unix", "-noreset"]);
    let (process, number) = Process::start(xvfb, profile, |line| line.parse::<u32>().ok())?;
    firefox.env("DISPLAY", format!(":{number}"));
    Ok(Some(process))
}
