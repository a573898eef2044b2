//! Set-up and build tasks, run as `cargo xtask`.

mod site;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Completes the site that trunk has staged
    #[command(hide = true)]
    TrunkHook,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::TrunkHook => site::complete_trunk_build(),
    }
}
