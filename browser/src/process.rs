//! A child process, with all its descendants, that cannot outlive us.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, PipeReader},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use crate::{Cleanup, Error, Result};

const START_LIMIT: Duration = Duration::from_secs(60);
const EXIT_LIMIT: Duration = Duration::from_secs(2);
const SAVE_LIMIT: Duration = Duration::from_secs(15);
const LINES_SHOWN: usize = 5;

pub struct Process {
    _cleanup: Cleanup,
    /// Ends with the last descendant.
    reader: JoinHandle<()>,
}

impl Process {
    /// Starts `command` and waits for the line of its output in which `ready` finds something.
    /// `scratch` is removed with the process if we are killed outright.
    pub fn start<T>(mut command: Command, scratch: &Path, ready: impl Fn(&str) -> Option<T>) -> Result<(Self, T)> {
        let program = command.get_program().to_string_lossy().into_owned();
        let failed = |cause| Error::Launch { program: program.clone(), cause };

        let (output, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let (line_sender, lines) = mpsc::channel();
        let (open, closed) = mpsc::channel::<()>();
        let ((), cleanup) = Cleanup::guard(|| {
            let tree = Tree::spawn(command, scratch)?;
            Ok(((), move || {
                tree.kill();
                // Every descendant holds the output pipe, so it closes when the last one has gone.
                let _ = closed.recv_timeout(EXIT_LIMIT);
            }))
        })
        .map_err(|error| failed(error.to_string()))?;
        let reader = thread::spawn(move || {
            forward_lines(output, &line_sender);
            drop(open);
        });

        let found = wait_for_line(&lines, ready).map_err(failed)?;
        Ok((Self { _cleanup: cleanup, reader }, found))
    }

    /// For a process that has been asked to end.
    pub fn await_exit(&self) {
        let start = Instant::now();
        while !self.reader.is_finished() && start.elapsed() < SAVE_LIMIT {
            thread::sleep(Duration::from_millis(20));
        }
    }
}

/// Reads to the end even when nobody listens any more, since a full pipe would block the process.
fn forward_lines(output: PipeReader, lines: &Sender<String>) {
    for line in BufReader::new(output).split(b'\n').map_while(io::Result::ok) {
        let _ = lines.send(String::from_utf8_lossy(&line).trim().to_owned());
    }
}

fn wait_for_line<T>(lines: &Receiver<String>, ready: impl Fn(&str) -> Option<T>) -> std::result::Result<T, String> {
    let deadline = Instant::now() + START_LIMIT;
    let mut latest = VecDeque::new();
    let cause = loop {
        match lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(line) => match ready(&line) {
                Some(found) => return Ok(found),
                None => latest.push_back(line),
            },
            Err(RecvTimeoutError::Timeout) => break format!("it was not ready after {} s", START_LIMIT.as_secs()),
            Err(RecvTimeoutError::Disconnected) => break "it exited".to_owned(),
        }
        if latest.len() > LINES_SHOWN {
            latest.pop_front();
        }
    };
    Err(latest.iter().fold(cause, |text, line| format!("{text}\n  {line}")))
}

#[cfg(unix)]
pub use unix::{Tree, is_root};
#[cfg(windows)]
pub use windows::{Tree, is_root};

#[cfg(unix)]
mod unix {
    use std::{
        io,
        os::unix::process::CommandExt,
        path::Path,
        process::{Child, Command, Stdio},
    };

    use rustix::process::{Pid, Signal, geteuid, kill_process_group};

    /// Its input closes only if we die without cleaning up, as under SIGKILL.
    const WATCHDOG: &str = r#"read -r _; kill -s KILL -- "-$1"; sleep 1; rm -rf -- "$2""#;

    pub fn is_root() -> bool {
        geteuid().is_root()
    }

    /// A process group.
    pub struct Tree {
        leader: Child,
        watchdog: Option<Child>,
    }

    impl Tree {
        pub fn spawn(mut command: Command, scratch: &Path) -> io::Result<Self> {
            let leader = command.process_group(0).spawn()?;
            let mut watchdog = Command::new("/bin/sh");
            watchdog.args(["-c", WATCHDOG, "sh", &leader.id().to_string()]).arg(scratch).process_group(0);
            let watchdog = watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
            Ok(Self { leader, watchdog })
        }

        pub fn kill(self) {
            for mut child in [Some(self.leader), self.watchdog].into_iter().flatten() {
                let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
                let _ = child.wait();
            }
        }
    }
}

#[cfg(windows)]
mod windows {
    use std::{
        io,
        path::Path,
        process::{Child, Command},
    };

    pub fn is_root() -> bool {
        false
    }

    pub struct Tree(Child);

    impl Tree {
        pub fn spawn(mut command: Command, _scratch: &Path) -> io::Result<Self> {
            command.spawn().map(Self)
        }

        pub fn kill(mut self) {
            let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &self.0.id().to_string()]).output();
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }
}
