//! A capture with some of its shaders replaced.
//!
//! The result is an ordinary capture with the same command numbers, so every other question works on it as it is.

use std::collections::BTreeMap;

use afterimage_format::{
    Call, Capture, ObjectId, ObjectKind, Op,
    api::glsl::GlslType,
    call::{Calls, Operands, Outcome, object_word},
    model::{Link, Variable},
    object::split_element,
};
use serde::{Deserialize, Serialize};

use crate::{
    edit::Preset,
    glsl::{lexer, listing::Listing},
};

/// Elements of an array past this many get no controls.
const MOST_ELEMENTS: u32 = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShaderEdit {
    pub shader: ObjectId,
    /// The source to replace, since a page may give one shader several in turn. `None` for all of them.
    pub original: Option<String>,
    pub source: String,
}

/// Shader edits, with what the browser made of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    pub edits: Vec<ShaderEdit>,
    pub links: Vec<Relinked>,
    /// Values for the uniforms that the edits add.
    pub presets: Vec<Preset>,
    /// Why the browser could not try the edits at all.
    pub fault: Option<String>,
}

/// What takes the place of one of the capture's links.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Relinked {
    pub index: usize,
    pub link: Link,
    pub was_linked: bool,
    /// Those outside blocks that the page's program did not have.
    pub new_uniforms: Vec<Variable>,
}

/// What it takes to make one of the capture's links again, with the edits.
pub struct Recipe<'a> {
    index: usize,
    pub old: &'a Link,
    /// For each of its shaders.
    pub sources: Vec<&'a str>,
    /// The program's earlier `bindAttribLocation` and `transformFeedbackVaryings` calls.
    pub preparations: Vec<Call<'a>>,
}

impl ShaderEdit {
    pub fn replaces(&self, shader: ObjectId, source: &str) -> bool {
        self.shader == shader && self.original.as_deref().is_none_or(|original| original == source)
    }

    /// The original as an editor gives it back, with plain line breaks.
    fn plain_original(&self) -> String {
        lexer::lines(self.original.as_deref().unwrap_or_default()).collect::<Vec<_>>().join("\n")
    }

    pub fn is_change(&self) -> bool {
        self.original.as_ref() != Some(&self.source) && self.plain_original() != self.source
    }

    pub fn undone(&self) -> Self {
        Self { source: self.plain_original(), ..self.clone() }
    }

    /// A unified diff.
    pub fn patch(&self) -> String {
        let (mut options, name) = (diffy::DiffOptions::new(), format!("{}.glsl", self.shader));
        options.set_original_filename(name.clone()).set_modified_filename(name);
        options.create_patch(&self.plain_original(), &self.source).to_string()
    }
}

/// The edited source that a `shaderSource` call is to give.
fn replacement<'a>(edits: &'a [ShaderEdit], call: Call) -> Option<&'a str> {
    let (shader, source) = (call.object(ObjectKind::Shader)?, call.text("source")?);
    edits.iter().rfind(|edit| edit.replaces(shader, source)).map(|edit| &*edit.source)
}

/// The links that take an edited shader.
pub fn recipes<'a>(capture: &'a Capture, edits: &'a [ShaderEdit]) -> Vec<Recipe<'a>> {
    let (mut given, mut compiled) = (BTreeMap::new(), BTreeMap::new());
    let (mut preparations, mut found) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for calls in [&capture.setup, &capture.calls] {
        for (position, call) in (0..).map_while(|at| Some((at, calls.get(at, &capture.operands)?))) {
            match (call.op, calls.result(position)) {
                (Op::shaderSource, _) => {
                    given.insert(call.objects().next(), (replacement(edits, call), call.text("source")));
                }
                (Op::compileShader, _) => {
                    compiled.extend(given.get_key_value(&call.objects().next()).map(|(&a, &b)| (a, b)))
                }
                (Op::bindAttribLocation | Op::transformFeedbackVaryings, _) => {
                    preparations.entry(call.objects().next()).or_default().push(call);
                }
                (Op::linkProgram, Some(&Outcome::Link(index))) if let Some(old) = capture.links.get(index) => {
                    let stages =
                        old.shaders.iter().map(|it| compiled.get(&Some(it.shader)).copied().unwrap_or_default());
                    if stages.clone().any(|(edited, _)| edited.is_some()) {
                        let sources = stages.map(|(edited, own)| edited.or(own).unwrap_or_default()).collect();
                        let preparations = preparations.get(&Some(old.program)).cloned().unwrap_or_default();
                        found.push(Recipe { index, old, sources, preparations });
                    }
                }
                _ => {}
            }
        }
    }
    found
}

impl Recipe<'_> {
    /// `link` is the reflection of the new program.
    pub fn made(&self, mut link: Link) -> Relinked {
        let is_new = |variable: &Variable| self.old.uniforms.iter().all(|old| old.variable.name != variable.name);
        let plain = link.uniforms.iter().filter(|uniform| uniform.layout.is_none()).map(|it| it.variable.clone());
        let new_uniforms: Vec<_> = plain.filter(is_new).collect();
        (link.missed, link.never_set) = (self.old.missed.clone(), self.old.never_set.clone());
        Relinked { index: self.index, link, was_linked: self.old.linked, new_uniforms }
    }
}

impl Revision {
    pub fn unbuilt(edits: Vec<ShaderEdit>, cause: String) -> Self {
        Self { edits, fault: Some(cause), ..Self::default() }
    }

    /// Gives each new uniform the one of `values` that fits it, or else zeros.
    pub fn with_values(mut self, values: &[Preset]) -> Self {
        self.presets.clear();
        for (program, variable) in
            self.links.iter().flat_map(|it| it.new_uniforms.iter().map(|new| (it.link.program, new)))
        {
            let count = GlslType::of(variable.glsl_type.0).map_or(0, GlslType::components);
            for element in 0..variable.size.min(MOST_ELEMENTS) {
                let name = match split_element(&variable.name) {
                    (base, _) if base != variable.name => format!("{base}[{element}]"),
                    _ => variable.name.clone(),
                };
                let fits = |it: &&Preset| it.program == program && it.name == name && it.value.len() == count;
                let value = values.iter().find(fits).map_or_else(|| vec![0.0; count], |it| it.value.clone());
                if !self.presets.iter().any(|it| fits(&it)) {
                    self.presets.push(Preset { program, name, value });
                }
            }
        }
        self
    }

    /// The page's source, for one that an edit gave.
    pub fn original_of(&self, shader: ObjectId, source: &str) -> Option<String> {
        self.edits.iter().find(|edit| edit.shader == shader && edit.source == source)?.original.clone()
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// The compiler's log for a shader, and whether it compiled.
    pub fn log(&self, shader: ObjectId) -> Option<(&str, bool)> {
        let all = self.links.iter().flat_map(|it| &it.link.shaders).filter(|it| it.shader == shader);
        all.min_by_key(|it| it.compiled).map(|it| (&*it.log, it.compiled))
    }

    /// The first program that no longer links, though its shaders compile.
    fn link_failure(&self) -> Option<String> {
        let is_broken = |it: &&Relinked| !it.link.linked && it.link.shaders.iter().all(|shader| shader.compiled);
        let Link { program, log, .. } = &self.links.iter().find(|it| it.was_linked && is_broken(it))?.link;
        Some(format!("{program} does not link: {}", log.trim_matches(['\0', ' ', '\n'])))
    }

    /// Why the edits cannot be replayed. Lines count as in the edited text, whatever `#line` says.
    pub fn failure(&self) -> Option<String> {
        let of_edit = |ShaderEdit { shader, source, .. }: &ShaderEdit| match self.log(*shader) {
            Some((_, true)) => None,
            Some((log, false)) => {
                let lines =
                    Listing::new(source, log, &[]).all_messages().into_iter().map(|(line, message)| match line {
                        Some(line) => format!("\nline {line}: {message}"),
                        None => format!("\n{message}"),
                    });
                Some(format!("the new source of {shader} does not compile{}", lines.collect::<String>()))
            }
            None => Some(format!("no program in the capture is linked with {shader}")),
        };
        self.fault.clone().or_else(|| self.edits.iter().find_map(of_edit)).or_else(|| self.link_failure())
    }

    pub fn apply(&self, capture: &Capture) -> Capture {
        let mut revised = capture.clone();
        for Relinked { index, link, .. } in &self.links {
            revised.links.get_mut(*index).into_iter().for_each(|old| old.clone_from(link));
        }
        let (operands, links, mut current) = (&mut revised.operands, &revised.links, BTreeMap::new());
        let mut rewrite = |calls: &Calls, is_setup: bool| {
            let mut out = Calls::default();
            for (position, call) in (0..).map_while(|at| Some((at, calls.get(at, &capture.operands)?))) {
                if let Some(&Outcome::Link(index)) = calls.result(position) {
                    current.insert(call.objects().next(), index);
                }
                let words = match call.op {
                    Op::shaderSource => self.new_source(call, operands),
                    Op::uniformBlockBinding => {
                        let index = current.get(&call.objects().next());
                        index.and_then(|&it| rebound(call, capture.links.get(it)?, links.get(it)?))
                    }
                    _ => None,
                };
                // A frame keeps the call, which WebGL will reject, so that its commands keep their numbers.
                if !(is_setup && words.as_ref().is_some_and(|words| words[1] == NO_BLOCK)) {
                    let new = out.push(call.op, words.as_deref().unwrap_or(call.words));
                    copy_notes(calls, position, &mut out, new);
                }
            }
            out
        };
        let (setup, calls) = (rewrite(&capture.setup, true), rewrite(&capture.calls, false));
        (revised.setup, revised.calls) = (setup, calls);
        revised
    }

    fn new_source(&self, call: Call, operands: &mut Operands) -> Option<Vec<f64>> {
        let source = replacement(&self.edits, call)?;
        Some(vec![object_word(call.object(ObjectKind::Shader)), operands.add_text(source.into())])
    }
}

const NO_BLOCK: f64 = u32::MAX as f64;

/// A `uniformBlockBinding` call's words, with the index that its block has in the new link.
fn rebound(call: Call, old: &Link, new: &Link) -> Option<Vec<f64>> {
    let name = &old.blocks.get(call.uint("block")? as usize)?.name;
    let index = new.blocks.iter().position(|block| block.name == *name).map_or(NO_BLOCK, |index| index as f64);
    Some(vec![*call.words.first()?, index, call.number("binding")?])
}

/// Gives a call's copy its stack and its result. The hash of a readback no longer applies.
pub(crate) fn copy_notes(from: &Calls, position: usize, to: &mut Calls, new: usize) {
    if let Some(result) = from.result(position).filter(|result| !matches!(result, Outcome::Readback(_))) {
        to.set_result(new, result.clone());
    }
    if let Some(stack) = from.stack(position) {
        to.set_stack(new, stack);
    }
}
