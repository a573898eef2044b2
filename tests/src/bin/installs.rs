//! Installs the program and the Rust API from the last commit, by a git address, and uses them as a user would.

use std::{fs, path::Path, process::Command};

use afterimage_bundle::{read_folder, repository, write_folder};
use afterimage_tests::{Result, Session, Site, do_main_job, path, run_in};
use anyhow::{Context, ensure};
use tempfile::tempdir;

fn main() -> Result<()> {
    let address = format!("file://{}", repository().display());
    program(&address).context("the program, from `cargo install --git`")?;
    application(&address).context("a Rust application that captures itself")?;
    eprintln!("Every package works");
    Ok(())
}

fn cargo(folder: &Path, args: &[&str]) -> Result<()> {
    let status = Command::new(env!("CARGO")).current_dir(folder).args(args).status()?;
    ensure!(status.success(), "`cargo {}` failed", args.join(" "));
    Ok(())
}

fn program(address: &str) -> Result<()> {
    let folder = tempdir()?;
    cargo(folder.path(), &["install", "--git", address, "--locked", "afterimage", "--root", "."])?;
    do_main_job(folder.path(), |args| run_in(&folder, folder.path().join("bin/afterimage"), args))
}

fn application(address: &str) -> Result<()> {
    let project = tempdir()?;
    let (folder, mut files) = (project.path(), read_folder(&path("tests/projects/rust"))?);
    let manifest = files.get_mut("Cargo.toml").context("the project has no manifest")?;
    *manifest = str::from_utf8(manifest)?.replace("REPOSITORY", address).into();
    // The same wasm-bindgen as the installed program.
    files.insert("Cargo.lock".into(), fs::read(path("Cargo.lock"))?);
    write_folder(&files, folder)?;

    cargo(folder, &["build", "--target", "wasm32-unknown-unknown", "--target-dir", "target"])?;
    let bind = ["--target", "web", "--out-dir", "site", "target/wasm32-unknown-unknown/debug/app.wasm"];
    run_in(folder, "wasm-bindgen", &bind)?.exited(0)?;
    let session = Session::serving(Site::default().bytes("index.html", "").folder("", folder.join("site")))?;
    let own = "import('./app.js').then(async (app) => (await app.default(), app.capture_a_clear()))";
    let own = String::from_utf8(session.open("")?.blob_bytes(own)?)?;
    ensure!(own.contains("background"), "the capture lacks the application's group");
    fs::write(folder.join("changed.json"), own.replace("0.4,", "0.9,"))?;
    fs::write(folder.join("own.json"), own)?;
    cargo(folder, &["test", "--test", "frames", "--target-dir", "target"])
}
