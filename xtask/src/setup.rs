//! Installs what is missing, and says so.

use std::{env, fs, path::Path};

use afterimage_browser::{BROWSER_VARIABLE, Executable, Family, is_root};
use afterimage_bundle::{has_wasm_target, repository};
use anyhow::{Context, Result, bail, ensure};

use crate::{cargo, program, run};

const TRUNK_VERSION: &str = "0.21.14";

pub fn for_serving() -> Result<()> {
    wasm_target()?;
    trunk()?;
    // The inspector runs in any browser, so serving goes on without one of ours.
    if let Err(error) = chromium() {
        eprintln!("The command line and the tests will need a browser: {error:#}");
    }
    Ok(())
}

pub fn for_tests() -> Result<()> {
    for_browsing()?;
    other_renderers()?;
    trunk()
}

pub fn for_browsing() -> Result<()> {
    wasm_target()?;
    chromium()?;
    npm_packages()
}

pub fn wasm_target() -> Result<()> {
    if has_wasm_target()? {
        return Ok(());
    }
    eprintln!("Installing Rust's wasm target");
    run(program("rustup")?.args(["target", "add", "wasm32-unknown-unknown"]))
}

/// With a matching wasm-bindgen on the path, trunk downloads nothing.
fn trunk() -> Result<()> {
    if installed_version("trunk").is_none() {
        install_crate("trunk", TRUNK_VERSION)?;
    }
    let locked = locked_version("wasm-bindgen")?;
    if installed_version("wasm-bindgen").as_ref() != Some(&locked) {
        install_crate("wasm-bindgen-cli", &locked)?;
    }
    Ok(())
}

fn installed_version(name: &str) -> Option<String> {
    let output = program(name).ok()?.arg("--version").output().ok()?;
    String::from_utf8_lossy(&output.stdout).split_whitespace().nth(1).map(str::to_owned)
}

fn locked_version(package: &str) -> Result<String> {
    let output = cargo().current_dir(repository()).args(["pkgid", package]).output()?;
    let id = String::from_utf8(output.stdout)?;
    Ok(id.trim().rsplit_once('@').with_context(|| format!("Cargo.lock has no {package}"))?.1.to_owned())
}

fn install_crate(name: &str, version: &str) -> Result<()> {
    eprintln!("Installing {name} {version}; this takes a few minutes, once");
    // These tools spend their time waiting for cargo, so a quick build serves better than a tuned one.
    let quick = [("CARGO_PROFILE_RELEASE_LTO", "off"), ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1")];
    let mut install = cargo();
    install.envs(quick).env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16");
    run(install.args(["install", "--locked", name, "--version", version]))
}

fn npm_packages() -> Result<()> {
    let modified = |path| fs::metadata(repository().join(path)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") >= modified("package-lock.json") {
        return Ok(());
    }
    eprintln!("Installing the npm packages into node_modules");
    let mut npm = program("npm").context("install Node.js 20.19 or later, from https://nodejs.org")?;
    run(npm.args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))
}

fn chromium() -> Result<()> {
    match Executable::find(None) {
        Ok(_) => Ok(()),
        Err(error) if env::var_os(BROWSER_VARIABLE).is_some() || !can_install_packages() => Err(error.into()),
        Err(_) => install_packages(&["chromium"]),
    }
}

/// The tests replay captures in Firefox and, on Linux, on Mesa.
fn other_renderers() -> Result<()> {
    let has_firefox = Executable::installed(Family::Firefox).is_ok();
    if !Path::new("/etc/debian_version").exists() {
        ensure!(has_firefox, "the tests need Firefox: install it with `{}`", Family::Firefox.install_command());
        return Ok(());
    }
    let mut missing = vec!["xvfb", "libegl1", "libegl-mesa0", "libgles2", "libgl1", "libgl1-mesa-dri"];
    missing.retain(|package| !has_package(package));
    missing.extend((!has_firefox).then_some("firefox-esr"));
    match missing.as_slice() {
        [] => Ok(()),
        missing if can_install_packages() => install_packages(missing),
        missing => bail!("the tests need more packages: run `sudo apt-get install {}`", missing.join(" ")),
    }
}

fn has_package(package: &str) -> bool {
    let query = program("dpkg-query").and_then(|mut query| Ok(query.args(["-Wf", "${Status}", package]).output()?));
    query.is_ok_and(|output| output.stdout.starts_with(b"install ok installed"))
}

fn can_install_packages() -> bool {
    is_root()
        && fs::read_to_string("/etc/os-release").is_ok_and(|system| system.lines().any(|line| line == "ID=debian"))
}

fn install_packages(packages: &[&str]) -> Result<()> {
    eprintln!("Installing {} from Debian", packages.join(", "));
    run(program("apt-get")?.args(["update", "--quiet"]))?;
    let mut apt = program("apt-get")?;
    apt.env("DEBIAN_FRONTEND", "noninteractive");
    run(apt.args(["install", "--quiet", "--yes", "--no-install-recommends"]).args(packages))
}
