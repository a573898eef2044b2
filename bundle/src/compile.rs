//! One crate through cargo and wasm-bindgen.

use std::{
    env,
    fs::{self, File},
    io,
    path::Path,
    process::Command,
};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

use crate::{Files, read_folder, repository};

const TARGET: &str = "wasm32-unknown-unknown";

/// Set by an outer cargo for its native build, or by clippy.
const OUTER_SETTINGS: [&str; 4] = ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CLIPPY_ARGS"];

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    /// As small as it gets, with glue for a classic script.
    Page,
    /// An ES module that keeps its function names for stack traces.
    Module,
}

/// Compiles the crate in `folder` and returns `name.js`, `name_bg.wasm` and any snippets.
pub fn bindings(target_dir: &Path, folder: &str, name: &str, flavour: Flavour) -> Result<Files> {
    let profile = if flavour == Flavour::Page { "page" } else { "wasm" };
    cargo_build(target_dir, &format!("afterimage-{folder}"), profile)?;
    let wasm = target_dir.join(TARGET).join(profile).join(format!("afterimage_{folder}.wasm"));

    let out = target_dir.join("bindings").join(name);
    fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;
    // Test processes, trunk and the command line's build share this folder.
    let lock = File::create(out.with_extension("lock"))?;
    lock.lock()?;

    let stamp = out.with_extension("stamp");
    let version = format!("{:?}", fs::metadata(&wasm)?.modified()?);
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&version) {
        fs::remove_dir_all(&out)?;
        bind(&wasm, name, flavour, &out).with_context(|| format!("wasm-bindgen failed on {}", wasm.display()))?;
        fs::write(&stamp, version)?;
    }
    read_folder(&out)
}

fn cargo_build(target_dir: &Path, package: &str, profile: &str) -> Result<()> {
    require_wasm_target()?;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(repository()).stdout(io::stderr());
    cargo.args(["build", "--lib", "--package", package, "--profile", profile, "--target", TARGET]);
    cargo.arg("--target-dir").arg(target_dir);
    for name in OUTER_SETTINGS {
        cargo.env_remove(name);
    }
    ensure!(cargo.status().context("cannot run cargo")?.success(), "cargo could not build {package} for {TARGET}");
    Ok(())
}

/// Whether rustc has the standard library for wasm.
pub fn has_wasm_target() -> Result<bool> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    let printed = rustc.args(["--print", "target-libdir", "--target", TARGET]).output().context("cannot run rustc")?;
    Ok(Path::new(String::from_utf8_lossy(&printed.stdout).trim()).is_dir())
}

fn require_wasm_target() -> Result<()> {
    ensure!(has_wasm_target()?, "Rust's wasm target is missing; run `rustup target add {TARGET}`");
    Ok(())
}

fn bind(wasm: &Path, name: &str, flavour: Flavour, out: &Path) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name(name).typescript(false).remove_producers_section(true);
    match flavour {
        Flavour::Page => bindgen.no_modules(true)?.remove_name_section(true).omit_default_module_path(true),
        Flavour::Module => bindgen.web(true)?.omit_default_module_path(false),
    };
    bindgen.generate(out)
}
