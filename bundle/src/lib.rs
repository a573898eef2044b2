//! Builds the wasm crates into the files that a browser loads, with cargo and wasm-bindgen alone.

mod compile;
mod hooks;
mod page_script;

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use compile::Flavour;
pub use compile::has_wasm_target;

/// File contents by their path in the site, with `/` between folders.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The page script's path in the site.
pub const PAGE_SCRIPT: &str = "afterimage.js";

/// Everything in the repository that the site is made from.
const SOURCES: &[&str] =
    &[".cargo", "Cargo.toml", "Cargo.lock", "format", "analysis", "gl", "capture", "replay", "demos", "inspector"];

/// The repository that this crate was compiled from.
pub fn repository() -> &'static Path {
    let bundle = Path::new(env!("CARGO_MANIFEST_DIR"));
    bundle.parent().unwrap_or(bundle)
}

/// Builds the parts of the site. Parts that are up to date cost one idle cargo run.
pub struct Bundler {
    target_dir: PathBuf,
}

impl Default for Bundler {
    /// Builds in cargo's usual target folder.
    fn default() -> Self {
        Self { target_dir: repository().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into())) }
    }
}

impl Bundler {
    /// Also gives the script's output folder. It builds in the target folder of the cargo run in progress, which shares the
    /// work with trunk and the tests: cargo locks each profile apart, and ours are our own.
    pub fn in_build_script() -> Result<(Self, PathBuf)> {
        for source in SOURCES {
            println!("cargo::rerun-if-changed={}", repository().join(source).display());
        }
        // TARGET_DIR/PROFILE/build/PACKAGE/out, with the target's name after TARGET_DIR when cross-compiling.
        let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
        let target = env::var("TARGET")?;
        let target_dir = out.ancestors().skip(4).find(|folder| !folder.ends_with(&target)).unwrap_or(&out).into();
        Ok((Self { target_dir }, out))
    }

    pub fn target_dir(&self) -> &Path {
        &self.target_dir
    }

    /// The recorder: one classic script with its wasm inside.
    pub fn page_script(&self) -> Result<String> {
        let bindings = compile::bindings(&self.target_dir, "capture", "capture", Flavour::Page)?;
        page_script::assemble(&bindings, &read_folder(&repository().join("capture/js"))?)
    }

    /// The replay engine and its worker.
    pub fn engine(&self) -> Result<Files> {
        self.module("replay", "engine")
    }

    /// The demos, under `demos/`.
    pub fn demos(&self) -> Result<Files> {
        let files = self.module("demos", "demos")?;
        Ok(files.into_iter().map(|(path, bytes)| (format!("demos/{path}"), bytes)).collect())
    }

    /// What the inspector loads, apart from its own code.
    pub fn inspector_companions(&self) -> Result<Files> {
        let mut files = self.engine()?;
        files.extend(self.demos()?);
        files.insert(PAGE_SCRIPT.into(), self.page_script()?.into_bytes());
        Ok(files)
    }

    /// The whole site, which works from any static host and sub-path.
    pub fn site(&self) -> Result<Files> {
        let mut files = self.inspector_companions()?;
        files.extend(self.module("inspector", "inspector")?);
        Ok(files)
    }

    /// The crate in `folder` as `name.js` and `name_bg.wasm`, with the files of its `web/`.
    fn module(&self, folder: &str, name: &str) -> Result<Files> {
        let mut files = compile::bindings(&self.target_dir, folder, name, Flavour::Module)?;
        files.extend(web_files(folder)?);
        Ok(files)
    }
}

/// The static files of the crate in `folder`.
pub fn web_files(folder: &str) -> Result<Files> {
    let mut files = read_folder(&repository().join(folder).join("web"))?;
    files.retain(|path, _| !path.ends_with(".d.ts"));
    Ok(files)
}

pub fn write_folder(files: &Files, folder: &Path) -> Result<()> {
    for (name, bytes) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, bytes))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// A folder that does not exist holds no files.
pub fn read_folder(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    if !folder.exists() {
        return Ok(files);
    }
    for entry in WalkDir::new(folder) {
        let path = entry?.into_path();
        if path.is_file() {
            let name = path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
            files.insert(name, fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?);
        }
    }
    Ok(files)
}
