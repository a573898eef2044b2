//! The part of the site that trunk does not build.

use std::{env, fs, path::PathBuf};

use afterimage_bundle::{Bundler, web_files, write_folder};
use anyhow::{Context, Result};

pub fn complete_trunk_build() -> Result<()> {
    let staged = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").context("only trunk runs this task")?);
    // Trunk names its output after the package.
    for suffix in [".js", "_bg.wasm"] {
        let built = staged.join(format!("afterimage-inspector{suffix}"));
        fs::rename(&built, staged.join(format!("inspector{suffix}")))
            .with_context(|| format!("cannot rename {}", built.display()))?;
    }
    let mut files = web_files("inspector")?;
    // Trunk's copy reloads the page after each build.
    files.remove("index.html");
    files.extend(Bundler::default().inspector_companions()?);
    write_folder(&files, &staged)
}
