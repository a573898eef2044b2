//! Set-up and build tasks, run as `cargo xtask`.

mod setup;
mod site;

use std::{
    env,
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
        Task::Build => {
            setup::wasm_target()?;
            run(cargo().args(["build", "--release", "--package", "afterimage"]))?;
            eprintln!("Built {}", Bundler::default().target_dir().join("release").join("afterimage").display());
            Ok(())
        }
        Task::Setup => setup::for_tests(),
        Task::TrunkHook => site::complete_trunk_build(),
    }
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
    let status = command.current_dir(repository()).status().with_context(|| format!("cannot run `{line}`"))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}
