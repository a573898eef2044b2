//! Time and peak memory on very large captures.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use afterimage_tests::{Result, Run, build_program, pages};

use crate::{Args, row, size, table, time};

const SCENES: [&str; 5] = [
    "load/draws.html?n=20000",
    "load/draws.html?n=200000",
    "load/memory.html?side=8192&textures=1",
    "load/memory.html?side=2048&textures=6",
    "load/memory.html?side=2048&textures=60",
];

pub fn large_captures(args: &Args) -> Result<()> {
    let (program, folder, server) = (build_program("release")?, tempfile::tempdir()?, pages()?.serve()?);
    let measured = |args: &[&str]| measure(&program, folder.path(), args);
    table(
        "Scale: time, and the peak memory of the program and its browser",
        &["Scene", "capture", "File", "info", "test"],
    );
    for scene in args.scenes(&SCENES)? {
        row(&[
            scene.into(),
            measured(&["capture", &server.url(&format!("{scene}&still")), "--wait", "window.scene", "-o", "big.json"])?,
            size(folder.path().join("big.json").metadata()?.len() as f64),
            measured(&["info", "big.json"])?,
            measured(&["test", "big.json"])?,
        ]);
    }
    Ok(())
}

fn measure(program: &Path, folder: &Path, args: &[&str]) -> Result<String> {
    let (start, mut peak) = (Instant::now(), 0.0);
    let mut child =
        Command::new(program).current_dir(folder).args(args).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    while child.try_wait()?.is_none() {
        peak = memory_under(&child.id().to_string()).max(peak);
        thread::sleep(Duration::from_millis(20));
    }
    let elapsed = time(start.elapsed().as_secs_f64() * 1e3);
    Run::from(child.wait_with_output()?).exited(0)?;
    Ok(if peak > 0.0 { format!("{elapsed}, {}", size(peak)) } else { elapsed })
}

/// The resident bytes of a process and its descendants, apart from mapped files. Only Linux gives them.
fn memory_under(process: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kilobytes = |line: &str| {
        line.strip_prefix("RssAnon:").or(line.strip_prefix("RssShmem:"))?.split_whitespace().next()?.parse::<f64>().ok()
    };
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
    status.lines().filter_map(kilobytes).sum::<f64>() * 1024.0
        + children.split_whitespace().map(memory_under).sum::<f64>()
}
