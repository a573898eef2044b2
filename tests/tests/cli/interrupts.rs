//! Nothing outlives the program, however it ends.

use std::{
    fs,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use afterimage_tests::{Result, program};

use super::Desk;

/// The program's temporary folder is the desk, so anything that it leaves shows there.
fn start(desk: &Desk, page: &str, options: &[&str]) -> Result<Child> {
    let mut command = Command::new(program()?);
    command.args(["capture", &desk.server.url(page), "-o", "out.json"]).args(options);
    Ok(command.current_dir(&desk.folder).env("TMPDIR", desk.folder.path()).stderr(Stdio::null()).spawn()?)
}

/// The command lines of the processes that run in `folder` or name it.
fn processes_of(folder: &Path) -> Vec<String> {
    let processes = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    let found = processes.filter_map(|process| {
        let command = String::from_utf8_lossy(&fs::read(process.join("cmdline")).ok()?).into_owned();
        let is_inside = fs::read_link(process.join("cwd")).is_ok_and(|cwd| cwd == folder);
        (is_inside || command.contains(folder.to_str()?)).then_some(command)
    });
    found.collect()
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "timed out");
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_signal_leaves_no_process_profile_or_file() -> Result<()> {
    for (signal, browser) in [("INT", "chromium"), ("TERM", "chromium"), ("TERM", "firefox"), ("KILL", "chromium")] {
        let desk = Desk::new()?;
        let processes = || processes_of(desk.folder.path());
        let mut child = start(&desk, "cli/timing.html?still", &["--wait", "false", "--browser", browser])?;
        wait_until(|| processes().iter().any(|line| line.contains("--type=renderer") || line.contains("-contentproc")));
        Command::new("sh").args(["-c", &format!("kill -s {signal} {}", child.id())]).status()?;
        assert!(!child.wait()?.success());
        if signal == "KILL" {
            // Here the watchdog does the work, after the program has gone.
            wait_until(|| processes().is_empty());
        }
        assert_eq!((processes(), desk.names()?), (vec![], vec![]), "{signal} with {browser}");
    }
    Ok(())
}

#[test]
fn neither_does_success_or_an_error() -> Result<()> {
    for (page, status, files) in [("cli/timing.html?still", 0, &["out.json"][..]), ("absent.html", 2, &[])] {
        let desk = Desk::new()?;
        assert_eq!(start(&desk, page, &[])?.wait()?.code(), Some(status));
        assert_eq!(processes_of(desk.folder.path()), [""; 0]);
        assert_eq!(desk.names()?, files);
    }
    Ok(())
}
