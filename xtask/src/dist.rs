//! Fills target/dist.

use std::{fs, path::Path};

use afterimage_bundle::{Bundler, write_folder};
use afterimage_dist::{Host, Package};
use anyhow::Result;

pub fn pack(program: &Path) -> Result<()> {
    let bundler = Bundler::default();
    let (site, folder) = (bundler.site()?, bundler.target_dir().join("dist"));
    let mut packages = vec![
        afterimage_dist::program(program)?,
        afterimage_dist::inspector(&site)?,
        afterimage_dist::extension(&site, Host::Chromium)?,
        afterimage_dist::extension(&site, Host::Firefox)?,
    ];
    packages.extend(afterimage_dist::npm(program, bundler.page_script()?.as_bytes())?);

    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let files = packages.into_iter().map(|Package { name, bytes }| (name, bytes)).collect();
    write_folder(&files, &folder)?;
    files.keys().for_each(|name| eprintln!("Packed {}", folder.join(name).display()));
    Ok(())
}
