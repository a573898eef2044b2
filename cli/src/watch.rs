//! `afterimage watch`

use std::path::PathBuf;

use afterimage_analysis::{
    debugger::{Candidate, Debugging, Invocation, Subject, Value, Watch, Watched},
    protocol::Question,
};
use afterimage_browser::Engine;
use anyhow::Result;
use serde::Serialize;

use crate::{
    files::CaptureFile,
    options::BrowserOptions,
    replayer::Replayer,
    terminal::{print_json, print_lines, progress, report},
    verdict::warn_of_caveats,
};

/// Picks one run of a draw's shader.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").required(true))]
pub struct RunArgs {
    /// The capture
    file: PathBuf,
    /// The draw
    #[arg(long, value_name = "N")]
    pub at: usize,
    /// Run the fragment shader at this pixel of the draw's target, from the top left
    #[arg(long, value_name = "X,Y", group = "subject", value_parser = parse_pixel)]
    pixel: Option<[u32; 2]>,
    /// Run the vertex shader for the vertex with this gl_VertexID
    #[arg(long, value_name = "V", group = "subject")]
    vertex: Option<u32>,
    /// Which of the primitives at the pixel [default: the visible one]
    #[arg(long, value_name = "P", conflicts_with = "vertex")]
    primitive: Option<u32>,
    /// Which instance [default: the visible one, or 0 for a vertex]
    #[arg(long, value_name = "I")]
    instance: Option<u32>,
    /// Which draw of a multi-draw [default: the visible one, or 0 for a vertex]
    #[arg(long, value_name = "D")]
    draw: Option<u32>,
}

fn parse_pixel(text: &str) -> Result<[u32; 2], &'static str> {
    let pair = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    pair.ok_or("expected two whole numbers, as in 120,45")
}

impl RunArgs {
    pub fn ask<T>(&self, browser: &BrowserOptions, ask: impl FnOnce(&Engine, Invocation) -> Result<T>) -> Result<T> {
        let file = CaptureFile::read(&self.file)?;
        file.check_command(self.at)?;
        let mut replayer = Replayer::new(browser);
        let (engine, opened) = replayer.open(file)?;
        warn_of_caveats(&opened);
        let vertex = Subject::Vertex(self.vertex.unwrap_or(0));
        let subject = self.pixel.map_or(vertex, |pixel| Subject::Pixel(pixel, self.primitive));
        let _progress = progress("Running the shader");
        ask(engine, Invocation { subject, instance: self.instance, part: self.draw })
    }
}

/// The notes, and one more if there was a choice of primitives.
pub fn remarks(notes: &[String], candidates: &[Candidate]) -> Vec<String> {
    let chosen = candidates.iter().find(|it| it.chosen).filter(|_| candidates.len() > 1);
    let choice = chosen.map(|chosen| format!("This is {chosen}, one of {} at the pixel.", candidates.len()));
    notes.iter().cloned().chain(choice).collect()
}

pub fn report_notes(notes: &[String], candidates: &[Candidate]) {
    remarks(notes, candidates).iter().for_each(|note| report("note", note));
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    run: RunArgs,
    /// Evaluate each time that this line finishes, counted from 1 in the source as the page gave it
    #[arg(long, value_name = "L")]
    line: u32,
    /// Evaluate after the one statement that holds this character of the line, counted from 1
    #[arg(long, value_name = "C")]
    column: Option<u32>,
    /// A GLSL expression
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    browser: BrowserOptions,
}

#[derive(Serialize)]
pub struct Values {
    /// The numbers of each value: a matrix by columns, and a struct or an array by leaves.
    values: Vec<Vec<serde_json::Value>>,
    /// The same as text.
    pub texts: Vec<String>,
    #[serde(rename = "type")]
    type_name: String,
    /// Whether the line finished more often than could be read.
    cut: bool,
    pub primitives: Vec<Candidate>,
    pub notes: Vec<String>,
}

pub fn watch(engine: &Engine, at: usize, invocation: Invocation, watch: Watch) -> Result<Values> {
    let watched: Watched = engine.ask(&Question::Debug(Debugging::Watch { at, invocation, watch }))?;
    let values = watched.values.iter().map(|leaves| leaves.iter().flat_map(Value::json).collect()).collect();
    let texts = (0..watched.values.len()).map(|nth| watched.text(nth)).collect();
    let Watched { type_name, is_cut: cut, candidates: primitives, notes, .. } = watched;
    Ok(Values { values, texts, type_name, cut, primitives, notes })
}

pub fn run(args: &Args) -> Result<()> {
    let asked = Watch { line: args.line, column: args.column, expression: args.expression.clone() };
    let found = args.run.ask(&args.browser, |engine, invocation| watch(engine, args.run.at, invocation, asked))?;
    if args.json {
        return print_json(&found);
    }
    report_notes(&found.notes, &found.primitives);
    print_lines(&found.texts)
}
