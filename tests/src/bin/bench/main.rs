//! The benchmark. Each table compares figures from one run on one machine, on SwiftShader.

mod in_page;
mod inspector;
mod program;
mod scale;

use std::io::Write;

use afterimage_tests::{Result, page_script};
use anyhow::ensure;
use clap::Parser;
use flate2::{Compression, write::GzEncoder};

/// Measures Afterimage against the plain page and Spector.js, and prints Markdown tables.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Args {
    /// Run only these parts
    #[arg(value_parser = PARTS.map(|(name, _)| name))]
    parts: Vec<String>,
    /// Run only the scenes whose address contains this
    #[arg(long, default_value = "")]
    scene: String,
    /// Leave out Spector.js, which takes minutes
    #[arg(long)]
    no_spector: bool,
    /// How often to run each command; the median counts
    #[arg(long, default_value_t = 3)]
    runs: usize,
}

type Part = fn(&Args) -> Result<()>;

const PARTS: [(&str, Part); 8] = [
    ("size", script_size),
    ("calls", in_page::call_costs),
    ("memory", in_page::idle_memory),
    ("capture", in_page::captures),
    ("cli", program::commands),
    ("questions", program::questions),
    ("inspector", inspector::responses),
    ("scale", scale::large_captures),
];

fn main() -> Result<()> {
    let args = Args::parse();
    let chosen = PARTS.iter().filter(|(name, _)| args.parts.is_empty() || args.parts.iter().any(|part| part == name));
    chosen.into_iter().try_for_each(|(_, run)| run(&args))
}

impl Args {
    fn scenes<'a>(&self, scenes: &[&'a str]) -> Result<Vec<&'a str>> {
        let chosen: Vec<_> = scenes.iter().copied().filter(|scene| scene.contains(&self.scene)).collect();
        ensure!(!chosen.is_empty(), "no scene matches `{}`; this part has {}", self.scene, scenes.join(", "));
        Ok(chosen)
    }
}

fn script_size(_: &Args) -> Result<()> {
    let script = page_script()?;
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(script.as_bytes())?;
    table("Page script", &["Plain", "Gzipped"]);
    row(&[size(script.len() as f64), size(gzip.finish()?.len() as f64)]);
    Ok(())
}

fn table(title: &str, columns: &[&str]) {
    println!("\n## {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn row(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}

/// About three significant digits.
fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0].iter().filter(|&&limit| value.abs() < limit).count();
    format!("{value:.decimals$}")
}

fn time(milliseconds: f64) -> String {
    if milliseconds < 1e3 { figure(milliseconds) + " ms" } else { figure(milliseconds / 1e3) + " s" }
}

fn size(bytes: f64) -> String {
    if bytes < 1e6 { figure(bytes / 1e3) + " KB" } else { figure(bytes / 1e6) + " MB" }
}

fn ratio(value: f64, base: f64) -> String {
    figure(value / base) + "×"
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
