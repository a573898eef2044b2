//! Packs the program and the site into what users install.

mod archive;
mod extension;
mod npm;

use std::{env::consts::EXE_SUFFIX, fs, path::Path};

use afterimage_bundle::{Files, read_folder, repository};
use anyhow::{Context, Result};

pub use extension::Host;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A file to hand out.
pub struct Package {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The program with its manual.
pub fn program(program: &Path) -> Result<Package> {
    let mut files = with_licences(Files::from([program_file(program)?]))?;
    files.extend(repository_files(&["README.md", "CHANGELOG.md", "ARCHITECTURE.md"])?);
    files.extend(
        read_folder(&repository().join("docs"))?.into_iter().map(|(name, bytes)| (format!("docs/{name}"), bytes)),
    );
    let folder = format!("afterimage-{VERSION}-{}", npm::platform().join("-"));
    Ok(Package { bytes: archive::tar(&folder, &files)?, name: folder + ".tar.gz" })
}

/// The inspector, for any static host.
pub fn inspector(site: &Files) -> Result<Package> {
    let bytes = archive::zip(&with_licences(site.clone())?)?;
    Ok(Package { name: format!("afterimage-{VERSION}-inspector.zip"), bytes })
}

pub fn extension(site: &Files, host: Host) -> Result<Package> {
    let bytes = archive::zip(&with_licences(extension::files(site, host)?)?)?;
    Ok(Package { name: format!("afterimage-{VERSION}-{}.zip", host.name()), bytes })
}

/// The package `afterimage`, and the one with this platform's program.
pub fn npm(program: &Path, page_script: &[u8]) -> Result<[Package; 2]> {
    let pack = |(name, files): (String, Files)| -> Result<_> {
        Ok(Package { name: format!("{name}-{VERSION}.tgz"), bytes: archive::tar("package", &with_licences(files)?)? })
    };
    Ok([pack(npm::library(page_script)?)?, pack(npm::binary(program_file(program)?)?)?])
}

fn program_file(program: &Path) -> Result<(String, Vec<u8>)> {
    let bytes = fs::read(program).with_context(|| format!("cannot read {}", program.display()))?;
    Ok((format!("afterimage{EXE_SUFFIX}"), bytes))
}

fn with_licences(mut files: Files) -> Result<Files> {
    files.extend(repository_files(&["LICENSE-MIT", "LICENSE-APACHE"])?);
    Ok(files)
}

/// By their names alone.
fn repository_files(paths: &[&str]) -> Result<Files> {
    let read = |path: &&str| {
        let bytes = fs::read(repository().join(path)).with_context(|| format!("cannot read {path}"))?;
        Ok((path.rsplit('/').next().unwrap_or(path).to_owned(), bytes))
    };
    paths.iter().map(read).collect()
}
