//! Each package, installed in an empty folder. `cargo xtask dist --check` does the same for the slow ones.

use std::{fs, process::Command};

use afterimage_bundle::{read_folder, write_folder};
use afterimage_dist::Package;
use afterimage_tests::{
    Family, Result, Run, Session, Site, do_main_job, executable, page_script, path, program, run_in, site_files,
};
use tempfile::tempdir;

#[test]
fn the_archive_holds_a_program_that_works_anywhere() -> Result<()> {
    let (folder, Package { name, bytes }) = (tempdir()?, afterimage_dist::program(program()?)?);
    fs::write(folder.path().join(&name), bytes)?;
    run_in(&folder, "tar", &["-xzf", &name])?.exited(0)?;
    let installed = folder.path().join(name.trim_end_matches(".tar.gz")).join("afterimage");
    do_main_job(folder.path(), |args| run_in(&folder, &installed, args))
}

#[test]
fn the_npm_package_has_the_program_the_module_the_plugin_and_the_matcher() -> Result<()> {
    let (packed, project) = (tempdir()?, tempdir()?);
    write_folder(&read_folder(&path("tests/projects/npm"))?, project.path())?;
    let mut wanted: Vec<_> = ["vite", "@playwright/test", "typescript"].map(|it| path("node_modules").join(it)).into();
    for Package { name, bytes } in afterimage_dist::npm(program()?, page_script()?.as_bytes())? {
        fs::write(packed.path().join("source.tgz"), bytes)?;
        run_in(&packed, "npm", &["pack", "--offline", "./source.tgz"])?.exited(0)?;
        wanted.push(packed.path().join(name));
    }
    let install = ["install", "--offline", "--ignore-scripts", "--no-audit", "--no-fund"];
    let wanted: Vec<_> = wanted.iter().filter_map(|path| path.to_str()).collect();
    run_in(&project, "npm", &[&install[..], &wanted].concat())?.exited(0)?;

    let browser = executable(Family::Chromium)?.path;
    let npx = |red: &str, args: &[&str]| -> Result<Run> {
        let mut npx = Command::new("npx");
        npx.current_dir(&project).env("BROWSER", &browser).env("RED", red);
        Ok(npx.args(["--offline", "--no", "--"]).args(args).output()?.into())
    };
    do_main_job(project.path(), |args| npx("", &[&["afterimage"], args].concat()))?;
    npx("", &["tsc", "--noEmit", "--strict", "--module", "nodenext", "module.ts"])?.exited(0)?;

    npx("0.2", &["playwright", "test", "--update-snapshots"])?.exited(0)?;
    npx("0.2", &["playwright", "test", "--grep", "baseline"])?.exited(0)?;
    let changed = npx("0.9", &["playwright", "test", "--grep", "baseline"])?.exited(1)?.stdout;
    assert!(changed.contains("does not match its baseline") && changed.contains("tint"), "{changed}");
    Ok(())
}

#[test]
fn the_static_inspector_works_under_a_sub_path_and_asks_no_other_host() -> Result<()> {
    let folder = tempdir()?;
    let zip = afterimage_dist::inspector(site_files()?)?.bytes;
    zip::ZipArchive::new(std::io::Cursor::new(zip))?.extract(&folder)?;
    let site =
        Site::default().folder("tools/gl/", folder.path()).file("bugs/one.json", path("tests/captures/triangle.json"));
    // Any request for something else would break this policy, and so be an error.
    let policy = "default-src 'self' blob: data: 'unsafe-inline' 'wasm-unsafe-eval'";
    let session = Session::serving(site.header("content-security-policy", policy))?;
    let page = session.open_after(
        &["globalThis.refused = []; addEventListener('securitypolicyviolation', (event) => refused.push(event.blockedURI))"],
        "tools/gl/?file=../../bugs/one.json",
    )?;
    page.wait_for("document.querySelector('#verdict[data-verdict=exact]')")?;
    assert_eq!(page.eval::<Vec<String>>("refused")?, [""; 0]);
    assert_eq!(page.errors(), [""; 0]);
    Ok(())
}
