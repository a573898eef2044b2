//! The tools that look into one run of a shader.

use std::path::PathBuf;

use afterimage_analysis::debugger::{self, Invocation, Subject};
use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{desk::Desk, reply::Reply, tool::Tool};
use crate::{
    trace::trace,
    watch::{remarks, watch},
};

/// Give `pixel` or `vertex`.
#[derive(Deserialize, JsonSchema)]
struct Run {
    /// The capture
    file: PathBuf,
    /// The draw
    at: usize,
    /// Run the fragment shader at this x and y of the draw's target, from the top left
    pixel: Option<[u32; 2]>,
    /// Run the vertex shader for the vertex with this gl_VertexID
    vertex: Option<u32>,
    /// Which of the primitives at the pixel. By default the visible one
    primitive: Option<u32>,
    instance: Option<u32>,
    /// Which draw of a multi-draw
    draw: Option<u32>,
}

impl Run {
    fn invocation(&self) -> Result<Invocation> {
        let subject = match (self.pixel, self.vertex) {
            (Some(pixel), None) => Subject::Pixel(pixel, self.primitive),
            (None, Some(vertex)) => Subject::Vertex(vertex),
            _ => bail!("give either `pixel` or `vertex`"),
        };
        Ok(Invocation { subject, instance: self.instance, part: self.draw })
    }
}

/// Evaluates a GLSL expression in a draw's shader, for one pixel or vertex, each time that a line finishes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Watch {
    #[serde(flatten)]
    run: Run,
    /// Counted from 1, as `export` numbers the source
    line: u32,
    /// Picks one of several statements on the line
    column: Option<u32>,
    expression: String,
}

impl Tool for Watch {
    fn answer(self, desk: &mut Desk) -> Result<Reply> {
        let Self { run, line, column, expression } = self;
        let (invocation, (engine, caveats)) = (run.invocation()?, desk.engine(&run.file)?);
        let found = watch(engine, run.at, invocation, debugger::Watch { line, column, expression })?;
        Ok(Reply::lines(found.texts).with_notes(caveats).with_notes(remarks(&found.notes, &found.primitives)))
    }
}

/// Names the first statement that gives NaN or infinity for one pixel or vertex of a draw, then lists every statement that
/// runs, with its values.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trace {
    #[serde(flatten)]
    run: Run,
}

impl Tool for Trace {
    fn answer(self, desk: &mut Desk) -> Result<Reply> {
        let (invocation, (engine, caveats)) = (self.run.invocation()?, desk.engine(&self.run.file)?);
        let run = trace(engine, self.run.at, invocation)?;
        let lines = [run.first_nan.message].into_iter().chain(run.steps.into_iter().map(|step| step.text));
        Ok(Reply::lines(lines).with_notes(caveats).with_notes(remarks(&run.notes, &run.primitives)))
    }
}
