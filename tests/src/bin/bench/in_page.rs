//! What capturing costs the page.

use std::{fs, time::Duration};

use afterimage_tests::{Page, Result, Session, page_script, pages, path};
use anyhow::Context;
use serde::Deserialize;
use serde_json::json;

use crate::{Args, median, ratio, row, size, table, time};

const SCENES: [&str; 9] = [
    "load/draws.html?n=1000",
    "engines/three-city.html?n=1000",
    "engines/three-pbr.html",
    "engines/three-post.html",
    "engines/babylon-pbr.html",
    "engines/pixi-sprites.html",
    "engines/maplibre-map.html",
    "engines/regl-webgl1.html",
    "load/draws.html?n=50",
];
const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    None,
    Afterimage,
    Spector,
}

#[derive(Deserialize)]
struct Frame {
    submit: f64,
    whole: f64,
}

#[derive(Deserialize)]
struct Captured {
    time: f64,
    bytes: f64,
}

/// A scene in a browser of its own, so that no measurement inherits another's garbage.
struct Scene {
    page: Page,
    _session: Session,
}

impl Scene {
    fn open(scene: &str, tool: Tool) -> Result<Self> {
        // Isolation gives `performance.now()` its finest steps.
        let site = pages()?.header("cross-origin-opener-policy", "same-origin");
        let session = Session::serving(site.header("cross-origin-embedder-policy", "require-corp"))?;
        let tool_script = match tool {
            Tool::None => String::new(),
            Tool::Afterimage => page_script()?.into(),
            Tool::Spector => {
                let bundle = fs::read_to_string(path("node_modules/spectorjs/dist/spector.bundle.js"))?;
                // It adds its style sheet as it loads. This event comes before the scenes' module scripts.
                let start = "(window.spector = new SPECTOR.Spector()).spyCanvases()";
                format!(
                    "document.addEventListener('readystatechange', () => {{ {bundle}\n;{start} }}, {{ once: true }})"
                )
            }
        };
        let timing = format!("if (globalThis.document) {{ {} }}", include_str!("timing.js"));
        let address = format!("{scene}{}manual", if scene.contains('?') { '&' } else { '?' });
        let page = session.open_after(&[&timing, &tool_script], &address)?.with_timeout(PATIENCE);
        page.wait_for("window.scene")?;
        page.run("await bench.frames(3)")?;
        Ok(Self { page, _session: session })
    }

    /// The medians.
    fn frame(&self, count: usize) -> Result<Frame> {
        let frames: Vec<Frame> = self.page.eval(&format!("bench.frames({count})"))?;
        let of = |part: fn(&Frame) -> f64| median(frames.iter().map(part).collect());
        Ok(Frame { submit: of(|frame| frame.submit), whole: of(|frame| frame.whole) })
    }

    fn memory(&self) -> Result<f64> {
        self.page.devtools("HeapProfiler.collectGarbage", json!({}))?;
        let heap = self.page.devtools("Runtime.getHeapUsage", json!({}))?;
        let used = heap["usedSize"].as_f64().context("the browser gave no heap size")?;
        Ok(used + heap["backingStorageSize"].as_f64().unwrap_or(0.0) + self.page.eval::<f64>("bench.wasmBytes()")?)
    }
}

pub fn captures(args: &Args) -> Result<()> {
    let columns = ["Scene", "Plain frame", "Tool", "Capture", "File", "Time ratio", "Added-time ratio", "Size ratio"];
    table("A page's first capture, from the start of the frame to the finished file", &columns);
    for scene in args.scenes(&SCENES)? {
        let plain = Scene::open(scene, Tool::None)?.frame(7)?.whole;
        let ours: Captured = Scene::open(scene, Tool::Afterimage)?.page.eval("bench.afterimage()")?;
        row(&[scene.into(), time(plain), "Afterimage".into(), time(ours.time), size(ours.bytes)]);
        for (name, quick) in
            [("Spector.js", false), ("Spector.js quick", true)].into_iter().filter(|_| !args.no_spector)
        {
            let theirs = Scene::open(scene, Tool::Spector)
                .and_then(|scene| Ok(scene.page.eval::<Captured>(&format!("bench.spector({quick})"))?));
            let figures = match theirs {
                Ok(theirs) => comparison(&theirs, &ours, plain),
                Err(error) => vec![format!("failed: {}", error.to_string().lines().next().unwrap_or_default())],
            };
            row(&[vec![String::new(), String::new(), name.into()], figures].concat());
        }
    }
    println!("\nRatios are Spector.js's figure over Afterimage's. Added time is the capture's less the plain frame's.");
    Ok(())
}

fn comparison(theirs: &Captured, ours: &Captured, plain: f64) -> Vec<String> {
    let added = if ours.time > plain { ratio(theirs.time - plain, ours.time - plain) } else { "within noise".into() };
    vec![time(theirs.time), size(theirs.bytes), ratio(theirs.time, ours.time), added, ratio(theirs.bytes, ours.bytes)]
}

pub fn call_costs(args: &Args) -> Result<()> {
    table("Time to submit a frame", &["Scene", "Mode", "Submit", "Ratio to plain"]);
    for name in args.scenes(&SCENES[..2])? {
        let recording = Scene::open(name, Tool::Afterimage)?;
        // The first frames use up the calls that carry stacks.
        recording.page.run("afterimage.start(scene.source); await bench.frames(3)")?;
        let mut modes = vec![
            ("Plain", Scene::open(name, Tool::None)?),
            ("Afterimage idle", Scene::open(name, Tool::Afterimage)?),
            ("Afterimage recording, no stacks", recording),
        ];
        if !args.no_spector {
            modes.push(("Spector.js idle", Scene::open(name, Tool::Spector)?));
        }
        let submits = submit_times(&modes)?;
        for ((mode, _), &submit) in modes.iter().zip(&submits) {
            row(&[name.into(), mode.to_string(), time(submit), ratio(submit, submits[0])]);
        }
    }
    Ok(())
}

/// The modes take turns, so that a change in the machine's load reaches them all.
fn submit_times(modes: &[(&str, Scene)]) -> Result<Vec<f64>> {
    const ROUNDS: usize = 9;
    const FRAMES: usize = 7;
    let mut times = vec![Vec::new(); modes.len()];
    for _ in 0..ROUNDS {
        for ((_, scene), times) in modes.iter().zip(&mut times) {
            times.push(scene.frame(FRAMES)?.submit);
        }
    }
    Ok(times.into_iter().map(median).collect())
}

pub fn idle_memory(_: &Args) -> Result<()> {
    table("Memory while idle: JavaScript heap and wasm", &["Frames", "Memory"]);
    let scene = Scene::open("load/draws.html?n=8", Tool::Afterimage)?;
    scene.page.run("scene.canvas.width = scene.canvas.height = 1")?;
    let mut drawn = 0;
    for frames in [1_000, 10_000, 100_000] {
        scene.page.run(&format!(
            "for (let i = {drawn}; i < {frames}; i++) i % 500 ? scene.frame() : await bench.frames(1)"
        ))?;
        drawn = frames;
        row(&[frames.to_string(), size(scene.memory()?)]);
    }
    Ok(())
}
