//! Set-up and build tasks, run as `cargo xtask`.

mod dist;
mod setup;
mod site;

use std::{
    env,
    path::PathBuf,
    process::{Command, ExitCode},
};

use afterimage_bundle::{Bundler, repository};
use anyhow::{Context, Result, ensure};
use clap::{Args, Parser};

/// Each task first installs what it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Serves the inspector, and rebuilds it on changes. Arguments go to `trunk serve`.
    Serve(Rest),
    /// Runs every test. Arguments go to `cargo test`.
    Test(Rest),
    /// Builds target/release/afterimage
    Build,
    /// Packs the program, the extensions, the static inspector and the npm packages into target/dist
    Dist {
        /// Then installs the program and the Rust API from git, as a user would, and runs them. This takes minutes.
        #[arg(long)]
        check: bool,
    },
    /// Measures Afterimage against the plain page and Spector.js
    Bench(Rest),
    /// Runs a local copy of the Khronos conformance suite, plain, recorded and replayed
    Conformance(Rest),
    /// Captures each demo again, into tests/captures
    Captures,
    /// Only installs what the tests need
    Setup,
    /// Completes the site that trunk has staged
    #[command(hide = true)]
    TrunkHook,
}

#[derive(Args)]
#[command(disable_help_flag = true)]
struct Rest {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<String>,
}

fn main() -> ExitCode {
    match perform(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn perform(task: Task) -> Result<()> {
    match task {
        Task::Serve(rest) => {
            setup::for_serving()?;
            run(program("trunk")?.arg("serve").args(rest.args))
        }
        Task::Test(rest) => {
            setup::for_tests()?;
            // Built first, so that its progress shows instead of holding up a test.
            run(cargo().args(["build", "--package", "afterimage"]))?;
            run(cargo().args(["test", "--workspace", "--all-features"]).args(rest.args))
        }
        Task::Build => build().map(drop),
        Task::Dist { check } => {
            dist::pack(&build()?)?;
            if check { setup::for_serving().and_then(|()| run_tool("installs", &[])) } else { Ok(()) }
        }
        Task::Bench(rest) => run_tool("bench", &rest.args),
        Task::Conformance(rest) => run_tool("conformance", &rest.args),
        Task::Captures => run_tool("captures", &[]),
        Task::Setup => setup::for_tests(),
        Task::TrunkHook => site::complete_trunk_build(),
    }
}

fn build() -> Result<PathBuf> {
    setup::wasm_target()?;
    run(cargo().args(["build", "--release", "--package", "afterimage"]))?;
    let program = Bundler::default().target_dir().join(format!("release/afterimage{}", env::consts::EXE_SUFFIX));
    eprintln!("Built {}", program.display());
    Ok(program)
}

/// These live with the tests, whose harness they share. Paths in `args` count from the user's folder.
fn run_tool(name: &str, args: &[String]) -> Result<()> {
    setup::for_browsing()?;
    let mut tool = cargo();
    tool.current_dir(env::current_dir()?);
    run(tool.args(["run", "--quiet", "--package", "afterimage-tests", "--bin", name, "--"]).args(args))
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// Looks the program up as a shell would, which on Windows finds `npm.cmd`.
fn program(name: &str) -> Result<Command> {
    Ok(Command::new(which::which(name).with_context(|| format!("`{name}` is not on the path"))?))
}

fn run(command: &mut Command) -> Result<()> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("Running {line}");
    if command.get_current_dir().is_none() {
        command.current_dir(repository());
    }
    let status = command.status().with_context(|| format!("cannot run `{line}`"))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}
