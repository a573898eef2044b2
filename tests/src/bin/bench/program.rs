//! How long the command line takes, from start to exit.

use std::{fs, path::PathBuf, time::Instant};

use afterimage_tests::{Result, Run, Server, build_program, pages, run_in};
use anyhow::{Context, ensure};
use tempfile::TempDir;

use crate::{Args, median, row, size, table, time};

const SCENES: [&str; 3] = ["load/draws.html?n=100", "load/draws.html?n=5000", "load/draws.html?n=50000"];
const ASKED: [&str; 8] = [
    "engines/three-pbr.html?",
    "engines/three-post.html?",
    "engines/three-city.html?n=1000",
    "engines/babylon-pbr.html?",
    "engines/pixi-sprites.html?",
    "engines/maplibre-map.html?",
    "engines/regl-webgl1.html?",
    "load/draws.html?n=10000",
];
const SUITE_FILES: usize = 100;

struct Program {
    path: PathBuf,
    folder: TempDir,
    server: Server,
    runs: usize,
}

impl Program {
    fn build(args: &Args) -> Result<Self> {
        eprintln!("Building the program for release");
        Ok(Self {
            path: build_program("release")?,
            folder: tempfile::tempdir()?,
            server: pages()?.serve()?,
            runs: args.runs,
        })
    }

    fn run(&self, args: &[&str]) -> Result<Run> {
        let run = run_in(&self.folder, &self.path, args)?;
        ensure!(matches!(run.status, Some(0 | 1)), "`afterimage {}` failed: {}", args.join(" "), run.stderr);
        Ok(run)
    }

    fn timed(&self, args: &[&str]) -> Result<String> {
        let once = |_| {
            let start = Instant::now();
            self.run(args).map(|_| start.elapsed().as_secs_f64() * 1e3)
        };
        Ok(time(median((0..self.runs).map(once).collect::<Result<_>>()?)))
    }

    fn capture(&self, scene: &str, file: &str) -> Result<String> {
        self.timed(&["capture", &self.server.url(scene), "--wait", "window.scene", "-o", file])
    }
}

pub fn commands(args: &Args) -> Result<()> {
    let program = Program::build(args)?;
    let capture = program.folder.path().join("a.json");
    table("Command line", &["Scene", "capture", "File", "info", "commands --json", "replay", "test"]);
    for scene in args.scenes(&SCENES)? {
        row(&[
            scene.into(),
            program.capture(scene, "a.json")?,
            size(capture.metadata()?.len() as f64),
            program.timed(&["info", "a.json"])?,
            program.timed(&["commands", "a.json", "--json"])?,
            program.timed(&["replay", "a.json", "-o", "picture.png"])?,
            program.timed(&["test", "a.json"])?,
        ]);
    }

    program.capture(SCENES[0], "a.json")?;
    for copy in 1..SUITE_FILES {
        fs::copy(&capture, program.folder.path().join(format!("{copy}.json")))?;
    }
    table("Start-up and suites", &["Command", "Time"]);
    row(&["--version".into(), program.timed(&["--version"])?]);
    row(&[format!("test on {SUITE_FILES} captures of {}", SCENES[0]), program.timed(&["test", "."])?]);
    Ok(())
}

/// `pixel` looks at the picture's centre, and `trace` watches every statement of the last draw's first vertex.
/// `diff` compares the still frame with one of the running scene.
pub fn questions(args: &Args) -> Result<()> {
    let program = Program::build(args)?;
    table("Questions on the command line", &["Scene", "capture", "check", "pixel", "trace", "diff"]);
    for scene in args.scenes(&ASKED)? {
        let captured = program.capture(&format!("{scene}&still"), "a.json")?;
        program.run(&["capture", &program.server.url(scene), "--wait", "window.scene", "-o", "b.json"])?;
        let info = program.run(&["info", "a.json", "--json"])?.json()?;
        let [x, y] = ["width", "height"].map(|side| (info[side].as_u64().unwrap_or(0) / 2).to_string());
        let commands = program.run(&["commands", "a.json", "--json"])?.json()?;
        let last_draw = commands.as_array().and_then(|all| all.iter().rposition(|command| command["draw"] == true));
        let at = last_draw.context("the scene drew nothing")?.to_string();
        row(&[
            scene.trim_end_matches('?').into(),
            captured,
            program.timed(&["check", "a.json"])?,
            program.timed(&["pixel", "a.json", &x, &y])?,
            program.timed(&["trace", "a.json", "--at", &at, "--vertex", "0"])?,
            program.timed(&["diff", "a.json", "b.json"])?,
        ]);
    }
    Ok(())
}
