//! How long the command line takes, from start to exit.

use std::{fs, process::Command, time::Instant};

use afterimage_tests::{Result, Run, build_program, pages};

use crate::{Args, median, row, size, table, time};

const SCENES: [&str; 4] =
    ["load/draws.html?n=100", "load/draws.html?n=5000", "load/draws.html?n=50000", "engines/three-pbr.html?still"];
const RUNS: usize = 3;
const SUITE_FILES: usize = 100;

pub fn commands(args: &Args) -> Result<()> {
    eprintln!("Building the program for release");
    let program = build_program("release")?;
    let (folder, server) = (tempfile::tempdir()?, pages()?.serve()?);
    let capture = folder.path().join("capture.json");
    let once = |args: &[&str]| -> Result<f64> {
        let start = Instant::now();
        Run::from(Command::new(&program).current_dir(&folder).args(args).output()?).exited(0)?;
        Ok(start.elapsed().as_secs_f64() * 1e3)
    };
    let timed =
        |args: &[&str]| -> Result<String> { Ok(time(median((0..RUNS).map(|_| once(args)).collect::<Result<_>>()?))) };
    let capture_scene = |scene| timed(&["capture", &server.url(scene), "--wait", "window.scene", "-o", "capture.json"]);

    table("Command line", &["Scene", "capture", "File", "info", "commands --json", "replay", "test"]);
    for scene in args.scenes(&SCENES)? {
        row(&[
            scene.into(),
            capture_scene(scene)?,
            size(capture.metadata()?.len() as f64),
            timed(&["info", "capture.json"])?,
            timed(&["commands", "capture.json", "--json"])?,
            timed(&["replay", "capture.json", "-o", "picture.png"])?,
            timed(&["test", "capture.json"])?,
        ]);
    }

    capture_scene(SCENES[0])?;
    for copy in 1..SUITE_FILES {
        fs::copy(&capture, folder.path().join(format!("{copy}.json")))?;
    }
    table("Start-up and suites", &["Command", "Time"]);
    row(&["--version".into(), timed(&["--version"])?]);
    row(&[format!("test on {SUITE_FILES} captures of {}", SCENES[0]), time(once(&["test", "."])?)]);
    Ok(())
}
