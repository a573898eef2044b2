//! Builds the wasm bundles and lists them for `include!`, so that the program works outside the checkout.

use std::fs;

use afterimage_bundle::{Bundler, write_folder};
use anyhow::Result;

fn main() -> Result<()> {
    let (bundler, out) = Bundler::in_build_script()?;
    let files = bundler.site()?;

    let site = out.join("site");
    write_folder(&files, &site)?;
    let entries = files.keys().map(|name| format!("({name:?}, include_bytes!({:?})),", site.join(name)));
    Ok(fs::write(out.join("site.rs"), format!("&[{}]", entries.collect::<String>()))?)
}
