//! Runs the `afterimage` program as a user would.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Output},
    sync::OnceLock,
};

use afterimage_bundle::repository;
use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{Image, built, path};

/// The program's path. Cargo builds a package's program only for that package's own tests, so we ask for it.
pub fn program() -> Result<&'static Path> {
    static PROGRAM: OnceLock<Result<PathBuf>> = OnceLock::new();
    Ok(built(&PROGRAM, || build_program("dev"))?)
}

pub fn build_program(profile: &str) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--package", "afterimage", "--profile", profile, "--message-format=json-render-diagnostics"]);
    let output = cargo.current_dir(repository()).output()?;
    ensure!(output.status.success(), "cannot build afterimage: {}", String::from_utf8_lossy(&output.stderr));
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten();
    let executables = messages.filter_map(|message| message["executable"].as_str().map(PathBuf::from));
    executables.last().context("cargo named no program")
}

/// Runs the program to its end in `folder`.
pub fn afterimage(folder: impl AsRef<Path>, args: &[&str]) -> Result<Run> {
    run_in(folder, program()?, args)
}

pub fn run_in(folder: impl AsRef<Path>, program: impl AsRef<Path>, args: &[&str]) -> Result<Run> {
    let output = Command::new(program.as_ref()).current_dir(folder).args(args).output();
    Ok(output.with_context(|| format!("cannot run {}", program.as_ref().display()))?.into())
}

/// Has an installed program, which `run` starts in `folder`, capture a page, test the file and save its picture.
pub fn do_main_job(folder: &Path, run: impl Fn(&[&str]) -> Result<Run>) -> Result<()> {
    fs::copy(path("tests/projects/page.html"), folder.join("page.html"))?;
    run(&["capture", "page.html", "-o", "frame.json"])?.exited(0)?;
    run(&["test", "frame.json"])?.exited(0)?;
    run(&["replay", "frame.json", "-o", "frame.png"])?.exited(0)?;
    let pixel = Image::from_file(folder.join("frame.png"))?.pixel(8, 8);
    ensure!(pixel == [51, 102, 153, 255], "the picture is {pixel:?}, which the page did not draw");
    Ok(())
}

#[derive(Debug)]
pub struct Run {
    /// `None` if a signal killed it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Run {
    /// Fails, showing the output, unless the program ended with `status`.
    pub fn exited(self, status: i32) -> Result<Self> {
        let Self { stdout, stderr, .. } = &self;
        ensure!(self.status == Some(status), "expected status {status}, got {:?}\n{stdout}\n{stderr}", self.status);
        Ok(self)
    }

    pub fn json(&self) -> Result<Value> {
        serde_json::from_str(&self.stdout).with_context(|| format!("not JSON: {}", self.stdout))
    }
}
