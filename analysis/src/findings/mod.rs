//! What is wrong with a capture, and why: a function of its state, its rejected calls and the probes' results.

mod attributes;
mod bytes;
mod census;
mod collector;
mod errors;
mod framebuffers;
mod hints;
mod listing;
mod loading;
mod lost;
mod nan;
mod programs;
mod rule;
mod shaders;
mod textures;
mod unset;
mod wording;

use std::collections::HashMap;

use afterimage_format::{Call, Capture, ObjectId, stack::Site};
use serde::{Deserialize, Serialize};

pub use loading::{BlankRead, LoadError, Loading};
pub use rule::{Grade, Grades, Rule, Severity};
pub use wording::linked;

use self::{bytes::Bytes, census::Census, collector::Collector, shaders::Shaders};
use crate::{
    mesh::Draw,
    probe::{Fates, Loss, Raster, Targets},
    state::{Sampled, State, Step, Tracker, VertexInput},
    text::counted,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Of two that apply, the one that names an object wins, then the one that names a rule, then the later.
    pub grades: Vec<Grade>,
    /// What the probes found. Without it, only the state speaks.
    pub fates: Fates,
    pub loading: Loading,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The gravest first.
    pub findings: Vec<Finding>,
    /// How many more there would be without the grades.
    pub silenced: usize,
    /// Each way in which the check is less than complete, as a sentence.
    pub notes: Vec<String>,
}

/// One fault, with all its repeats. The words describe the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    /// The command that suffers. `None` for a call made before the capture.
    pub command: Option<usize>,
    pub message: String,
    pub fix: String,
    /// The command that caused it, if that is another one and is in the capture.
    pub cause: Option<usize>,
    /// How many commands suffer.
    pub count: usize,
    /// The first of those.
    pub commands: Vec<usize>,
    /// What the first involves, the most telling first. A grade for any of them applies.
    pub objects: Vec<Named>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub source: Vec<LogLine>,
    /// Where the page made the command, innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<Site>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Named {
    pub id: ObjectId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

/// A compiler's message, with the line of source that it is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogLine {
    /// Counted from 1.
    pub line: usize,
    pub text: String,
    pub log: String,
}

impl Findings {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

/// A call, and the state that it left.
#[derive(Clone, Copy)]
struct At<'a> {
    capture: &'a Capture,
    state: &'a State,
    call: Call<'a>,
    command: usize,
}

impl<'a> At<'a> {
    fn of(capture: &'a Capture, step: &Step<'a>) -> Self {
        Self { capture, state: step.state, call: step.call, command: step.command }
    }
}

/// A draw, with what several rules need to know of it.
struct Drawing<'a> {
    at: At<'a>,
    draw: Draw,
    inputs: Vec<VertexInput>,
    sampled: Vec<Sampled>,
    raster: Raster,
    targets: Targets,
}

impl<'a> Drawing<'a> {
    /// `None` for other calls.
    fn of(at: At<'a>) -> Option<Self> {
        let (draw, state) = (Draw::of(at.call)?, at.state);
        let (inputs, sampled) = (state.vertex_inputs(at.capture), state.sampled());
        Some(Self { at, draw, inputs, sampled, raster: Raster::of(state), targets: Targets::of(state) })
    }

    fn program(&self) -> Option<ObjectId> {
        self.at.state.current_program.value
    }

    fn arrays(&self) -> impl Iterator<Item = &VertexInput> {
        self.inputs.iter().filter(|input| input.attribute.enabled.value)
    }
}

impl<'a> std::ops::Deref for Drawing<'a> {
    type Target = At<'a>;

    fn deref(&self) -> &At<'a> {
        &self.at
    }
}

/// The tracker must know the rejected calls.
pub fn check(tracker: &mut Tracker, request: &Request) -> Findings {
    let (capture, rejections) = (tracker.capture().clone(), tracker.rejections().clone());
    let fates: HashMap<_, _> = request.fates.draws.iter().map(|fate| (fate.command, fate)).collect();
    let (census, shaders) = (Census::new(tracker, &fates), Shaders::default());
    let (mut out, mut bytes) = (Collector::new(&capture, &request.grades), Bytes::default());
    let (mut errors, mut programs) = (errors::Errors::new(&capture), programs::Failures::default());
    let (mut textures, mut nans) = (textures::Completeness::default(), nan::Nans::default());
    let (mut unset, mut lost) = (unset::Unset::default(), lost::Judge::new(&census, &shaders));
    let mut hints = hints::Hints::new(tracker);
    tracker.walk(|step| {
        let at = At::of(&capture, &step);
        let error = rejections.get(&step.position).copied().filter(|_| !step.call.op.is_pseudo());
        let is_skipped = !step.took_effect && error.is_none();
        if is_skipped || programs.see(&at, error, &mut out) {
            return;
        }
        if let Some(error) = error {
            unset.see_rejected(&at);
            return errors.report(&at, error, &mut bytes, &shaders, &mut out);
        }
        errors.see(&at, &mut out);
        bytes.see(&at);
        textures.see(&at);
        nans.see(&at);
        lost.see(&at);
        hints.see(&at, &step, &mut out);

        let (Some(it), fate) = (Drawing::of(at), fates.get(&step.command).copied()) else { return };
        lost.check(&it, fate, &mut out);
        if it.draw.primitives() > 0 {
            textures.check(&it, &shaders, &mut out);
            nans.check(&it, fate, &mut bytes, &shaders, &mut out);
            unset.check(&it, fate, &shaders, &mut out);
            attributes::check_range(&it, &mut bytes, &mut out);
            attributes::check_disabled(&it, &census, &mut out);
            hints.check(&it, &census, &shaders, &mut out);
        }
    });
    programs.finish(&mut out);
    request.loading.findings(tracker).for_each(|finding| out.add_whole(finding));
    hints.finish(tracker, &mut out);
    let mut findings = out.finish();
    findings
        .notes
        .extend(gaps(&request.fates).into_iter().chain(request.grades.iter().filter_map(|it| it.stray(&capture))));
    findings.notes.extend(request.loading.note());
    findings
}

/// A sentence on each set of draws of which the probes could not tell all.
fn gaps(Fates { draws, unprobed }: &Fates) -> Vec<String> {
    let some =
        |commands: &[usize]| Some(format!("{}, from #{} on", counted(commands.len(), "draw"), commands.first()?));
    let unexplained: Vec<_> =
        draws.iter().filter(|it| it.lost == Some(Loss::Unexplained)).map(|it| it.command).collect();
    let unexplained = some(&unexplained)
        .map(|draws| format!("Too many draws have no effect to find the stage of each. That leaves {draws}."));
    let unprobed =
        unprobed.iter().filter_map(|it| Some(format!("The probes left out {}: {}.", some(&it.commands)?, it.cause)));
    unprobed.chain(unexplained).collect()
}
