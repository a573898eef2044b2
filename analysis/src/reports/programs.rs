//! Every program of a capture, with its sources and its reflection.

use afterimage_format::{
    Capture, ObjectId,
    api::glsl::GlslType,
    model::{Link, Variable},
};
use serde::{Deserialize, Serialize};

use super::{Entry, Report, Section};
use crate::{
    state::State,
    text::{self, Line},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProgramList {
    pub in_use: Option<ObjectId>,
    pub programs: Vec<ProgramSummary>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProgramSummary {
    pub id: ObjectId,
    pub linked: bool,
    pub shaders: Vec<ObjectId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProgramReport {
    pub id: ObjectId,
    /// The vertex shader first.
    pub shaders: Vec<ShaderSource>,
    pub log: String,
    pub reflection: Report,
    /// The WebGL extensions that are enabled, which decide some `#ifdef`s.
    pub extensions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShaderSource {
    pub id: ObjectId,
    pub stage: u32,
    pub compiled: bool,
    pub source: String,
    /// The page's source, if the user has edited it.
    pub original: Option<String>,
    pub log: String,
}

/// The programs that have been linked so far, well or badly.
pub fn programs(capture: &Capture, state: &State) -> ProgramList {
    let summaries = state.programs.iter().filter_map(|(id, program)| {
        let link = capture.links.get(program.executable.as_ref()?.link)?;
        Some(ProgramSummary { id, linked: link.linked, shaders: link.shaders.iter().map(|it| it.shader).collect() })
    });
    ProgramList { in_use: state.current_program.value, programs: summaries.collect() }
}

pub fn program(capture: &Capture, state: &State, id: ObjectId) -> Option<ProgramReport> {
    let executable = state.programs.get(id)?.executable.as_ref()?;
    let link = capture.links.get(executable.link)?;
    let shaders = executable.stages.iter().map(|stage| ShaderSource {
        id: stage.shader.shader,
        stage: stage.shader.stage.0,
        compiled: stage.shader.compiled,
        source: stage.source.value.to_string(),
        original: None,
        log: stage.shader.log.clone(),
    });
    let mut shaders: Vec<_> = shaders.collect();
    shaders.sort_by_key(|shader| std::cmp::Reverse(shader.stage));
    let extensions = state.context.extensions.clone();
    Some(ProgramReport { id, shaders, log: link.log.clone(), reflection: reflection(link), extensions })
}

fn declared(variable: &Variable, remark: Line) -> Entry {
    let glsl = GlslType::of(variable.glsl_type.0).map_or("?", |glsl| glsl.name);
    let count = if variable.size > 1 { format!("[{}]", variable.size) } else { String::new() };
    Entry::new(&variable.name, Line::new().plain(format!("{glsl}{count} ")).then(remark))
}

fn reflection(link: &Link) -> Report {
    let attributes =
        link.attributes.iter().map(|it| declared(&it.variable, Line::new().dim(format!("@{}", it.location))));
    let members = |block: Option<u32>| {
        let inside = link.uniforms.iter().filter(move |uniform| uniform.layout.map(|layout| layout.block) == block);
        inside.map(|uniform| {
            let remark = match uniform.layout {
                Some(layout) => Line::new().dim(format!("+{}", layout.offset)),
                None if link.never_set.contains(&uniform.variable.name) => Line::new().warning("never set"),
                None => Line::new(),
            };
            declared(&uniform.variable, remark)
        })
    };
    let mut sections = vec![Section::new("Attributes", attributes), Section::new("Uniforms", members(None))];
    sections.extend((0..).zip(&link.blocks).map(|(index, block)| Section {
        subtitle: Line::new().dim(text::bytes(block.bytes.into())),
        ..Section::new(format!("Block {}", block.name), members(Some(index)))
    }));
    sections.push(Section::new("Recorded outputs", link.varyings.iter().map(|it| declared(it, Line::new()))));
    sections.push(Section::new("Looked up in vain", link.missed.iter().map(|name| Entry::new(name, Line::new()))));
    sections.retain(|section| !section.entries.is_empty());
    Report(sections)
}
