//! Builds the wasm bundles and lists them for `include!`, so that the program works outside the checkout.

use std::{env, fs, path::PathBuf};

use afterimage_bundle::{Bundler, SOURCES, repository, write_folder};
use anyhow::{Context, Result};

fn main() -> Result<()> {
    for source in SOURCES {
        println!("cargo::rerun-if-changed={}", repository().join(source).display());
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
    // OUT_DIR is TARGET/PROFILE/build/PACKAGE/out. Building in TARGET shares the work with trunk and the tests.
    let bundler = Bundler::new(out.ancestors().nth(4).unwrap_or(&out).into());
    let files = bundler.site()?;

    let site = out.join("site");
    write_folder(&files, &site)?;
    let entries = files.keys().map(|name| format!("({name:?}, include_bytes!({:?})),", site.join(name)));
    Ok(fs::write(out.join("site.rs"), format!("&[{}]", entries.collect::<String>()))?)
}
