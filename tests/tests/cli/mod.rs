//! The `afterimage` program, run as a user runs it.

mod capturing;
mod check;
mod failures;
mod files;
#[cfg(target_os = "linux")]
mod interrupts;
#[cfg(target_os = "linux")]
mod limits;
mod mcp;
mod open;
mod renderers;
mod stored;

use std::{fs, path::PathBuf};

use afterimage_tests::{Image, Result, Run, Server, Site, afterimage, pages};
use serde_json::Value;
use tempfile::TempDir;

const GREEN: [u8; 4] = [0, 255, 0, 255];

/// An empty folder to work in, and a server with the test pages.
struct Desk {
    folder: TempDir,
    server: Server,
}

impl Desk {
    fn new() -> Result<Self> {
        Self::serving(pages()?)
    }

    fn serving(site: Site) -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir()?, server: site.serve()? })
    }

    fn run(&self, args: &[&str]) -> Result<Run> {
        afterimage(&self.folder, args)
    }

    /// Captures a served page into out.json.
    fn capture(&self, page: &str, options: &[&str]) -> Result<Run> {
        self.run(&[&["capture", &self.server.url(page), "-o", "out.json"], options].concat())
    }

    /// Replays out.json, which must end with status 0.
    fn picture(&self, options: &[&str]) -> Result<Image> {
        self.run(&[&["replay", "out.json", "-o", "out.png"], options].concat())?.exited(0)?;
        Image::from_file(self.path("out.png"))
    }

    /// What a reading command says about out.json.
    fn read(&self, command: &str) -> Result<Value> {
        self.run(&[command, "out.json", "--json"])?.exited(0)?.json()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Changes out.json as a JSON tool would.
    fn edit(&self, change: impl FnOnce(&mut Value)) -> Result<()> {
        let mut file = serde_json::from_slice(&fs::read(self.path("out.json"))?)?;
        change(&mut file);
        Ok(fs::write(self.path("out.json"), file.to_string())?)
    }

    fn names(&self) -> Result<Vec<String>> {
        fs::read_dir(&self.folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }
}

#[track_caller]
pub fn assert_says(output: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(output.contains(phrase), "expected {phrase:?} in:\n{output}");
    }
}
