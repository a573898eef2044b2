//! The npm packages, each as its name and its files.

use std::env::consts::{ARCH, OS};

use afterimage_bundle::{Files, PAGE_SCRIPT, read_folder, repository};
use anyhow::Result;
use serde_json::{Value, json};

use crate::{VERSION, repository_files};

const MANIFEST: &str = "package.json";

/// The system and the processor, as Node.js names them.
pub fn platform() -> [&'static str; 2] {
    [OS, ARCH].map(|name| match name {
        "macos" => "darwin",
        "windows" => "win32",
        "x86_64" => "x64",
        "aarch64" => "arm64",
        same => same,
    })
}

fn binary_name() -> String {
    format!("afterimage-{}", platform().join("-"))
}

pub fn library(page_script: &[u8]) -> Result<(String, Files)> {
    let mut files = read_folder(&repository().join("packages/npm"))?;
    files.insert(PAGE_SCRIPT.into(), page_script.into());
    files.extend(repository_files(&["capture/api.d.ts"])?);
    let mut manifest: Value = serde_json::from_slice(&files.remove(MANIFEST).unwrap_or_default())?;
    manifest["version"] = VERSION.into();
    // A peer is never fetched unasked, so no name that we have not published can bring in a stranger's package.
    manifest["peerDependencies"][binary_name()] = VERSION.into();
    manifest["peerDependenciesMeta"][binary_name()] = json!({ "optional": true });
    files.insert(MANIFEST.into(), serde_json::to_vec_pretty(&manifest)?);
    Ok(("afterimage".into(), files))
}

pub fn binary(program: (String, Vec<u8>)) -> Result<(String, Files)> {
    let [os, cpu] = platform();
    let manifest = json!({
        "name": binary_name(),
        "version": VERSION,
        "description": format!("The afterimage program for {os} on {cpu}"),
        "license": env!("CARGO_PKG_LICENSE"),
        "os": [os],
        "cpu": [cpu],
    });
    Ok((binary_name(), Files::from([program, (MANIFEST.into(), serde_json::to_vec_pretty(&manifest)?)])))
}
