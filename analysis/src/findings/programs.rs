//! `shader-compile` and `program-link`

use afterimage_format::{
    Capture, ObjectId, ObjectKind, Op,
    api::{Effect, constants::*},
};

use super::{
    At, LogLine, Rule, Severity,
    collector::{Collector, Detail, Fault},
    wording::quoted,
};
use crate::{
    glsl::listing::Listing,
    state::{Origin, State},
};

const MOST_LOG_LINES: usize = 8;

/// Each message of a compiler's log that names a line of the source.
fn log_lines(source: &str, log: &str, extensions: &[String]) -> Vec<LogLine> {
    let lines = (1..).zip(Listing::new(source, log, extensions).lines).flat_map(|(line, it)| {
        it.messages.into_iter().map(move |log| LogLine { line, text: it.text.trim().chars().take(240).collect(), log })
    });
    lines.filter(|line| !line.log.starts_with("WARNING")).take(MOST_LOG_LINES).collect()
}

/// Why a program cannot be used.
#[derive(Clone)]
struct Failure {
    rule: Rule,
    /// The shader that failed, if one did, and then the program.
    objects: Vec<ObjectId>,
    detail: Detail,
}

impl Failure {
    fn of(capture: &Capture, state: &State, id: ObjectId) -> Option<Self> {
        let Some(executable) = state.programs.get(id).and_then(|program| program.executable.as_ref()) else {
            let is_alive = capture.object(id).is_some_and(|object| !object.deleted);
            let detail =
                Detail::new(format!("{id} was never linked."), "Call linkProgram after attaching both shaders.");
            return is_alive.then(|| Self { rule: Rule::ProgramLink, objects: vec![id], detail });
        };
        let link = capture.links.get(executable.link).filter(|link| !link.linked)?;
        let first_line =
            |log: &str| log.lines().map(|line| line.trim_matches(['\0', ' '])).find(|it| !it.is_empty()).map(quoted);
        let Some(stage) = executable.stages.iter().find(|stage| !stage.shader.compiled) else {
            let log = link.log.trim_matches(['\0', ' ', '\n']).lines().collect::<Vec<_>>().join(" ");
            let log = first_line(&log).unwrap_or("the browser gave no reason".into());
            let fix = match executable.stages.len() {
                2 => {
                    "Make the two shaders agree: each input of the fragment shader needs an output of the same name and \
                      type, and a shared uniform the same type and precision. Check LINK_STATUS after linking."
                }
                _ => "Attach one vertex shader and one fragment shader before linkProgram.",
            };
            let detail = Detail::new(format!("{id} did not link: {log}."), fix).caused_by(executable.origin);
            return Some(Self { rule: Rule::ProgramLink, objects: vec![id], detail });
        };
        let (shader, kind) =
            (stage.shader.shader, if stage.shader.stage.0 == VERTEX_SHADER { "vertex" } else { "fragment" });
        let source = log_lines(&stage.source.value, &stage.shader.log, &state.context.extensions);
        let detail = match (source.first(), first_line(&stage.shader.log)) {
            (Some(first), _) => Detail::new(
                format!(
                    "The {kind} shader of {id} did not compile. Line {}, {}: {}",
                    first.line,
                    quoted(&first.text),
                    quoted(&first.log)
                ),
                format!(
                    "Correct line {} of {shader}. Check LINK_STATUS after linking, and print the logs if it is false.",
                    first.line
                ),
            ),
            (None, Some(log)) => Detail::new(
                format!("The {kind} shader of {id} did not compile: {log}"),
                format!("Correct {shader}. Check LINK_STATUS after linking, and print the logs if it is false."),
            ),
            (None, None) => Detail::new(
                format!("The {kind} shader of {id} had not been compiled when the program was linked."),
                format!("Give {shader} its source, and call compileShader before linkProgram."),
            ),
        };
        let detail = Detail { source, ..detail.caused_by(stage.source.origin) };
        Some(Self { rule: Rule::ShaderCompile, objects: vec![shader, id], detail })
    }

    fn report(&self, severity: Severity, command: usize, cause: Origin, out: &mut Collector) {
        let fault = Fault::new(self.rule, severity, command).about(self.objects.clone()).grouped_by(&self.objects);
        let own = self.detail.cause;
        out.add(fault, || self.detail.clone().caused_by(if matches!(own, Origin::Command(_)) { own } else { cause }));
    }
}

#[derive(Default)]
pub struct Failures {
    /// By program, as of its last link.
    known: std::collections::HashMap<ObjectId, Option<Failure>>,
    /// The failed program that the page believes to be in use, its `useProgram`, and whether a draw has followed.
    wanted: Option<(Failure, usize, bool)>,
    /// Links in the capture that failed, of programs that nothing has tried to use.
    untried: Vec<(Failure, usize)>,
}

impl Failures {
    fn of(&mut self, at: &At, program: Option<ObjectId>) -> Option<Failure> {
        let id = program?;
        self.known.entry(id).or_insert_with(|| Failure::of(at.capture, at.state, id)).clone()
    }

    fn report(&mut self, failure: &Failure, command: usize, cause: Origin, out: &mut Collector) {
        self.untried.retain(|(other, _)| other.objects != failure.objects);
        failure.report(Severity::Error, command, cause, out);
    }

    /// Takes every call. Returns whether a failed program explains its error.
    pub fn see(&mut self, at: &At, error: Option<u32>, out: &mut Collector) -> bool {
        let named = || at.call.object(ObjectKind::Program);
        match (at.call.op, at.call.op.effect()) {
            (Op::linkProgram, _) if error.is_none() => {
                named().and_then(|id| self.known.remove(&id));
                let failure = self.of(at, named());
                self.untried.extend(failure.map(|failure| (failure, at.command)));
                false
            }
            (Op::useProgram, _) => {
                self.give_up(out);
                self.wanted = error.and_then(|_| self.of(at, named())).map(|failure| (failure, at.command, false));
                self.wanted.is_some()
            }
            // After a refused `useProgram`, a draw fails or uses the program before.
            (_, Effect::Draw) if let Some((failure, used, has_drawn)) = &mut self.wanted => {
                *has_drawn = true;
                let (failure, used) = (failure.clone(), Origin::Command(*used as u32));
                self.report(&failure, at.command, used, out);
                true
            }
            _ if error.is_none() => false,
            (_, Effect::Uniform) if self.wanted.is_some() => true,
            (op, effect) => {
                let uses_current = matches!(effect, Effect::Draw | Effect::Uniform);
                let program = if uses_current {
                    at.state.current_program.value
                } else {
                    named().filter(|_| op == Op::uniformBlockBinding)
                };
                // If its `useProgram` was refused before the capture, the setup holds the program that failed.
                let is_orphan =
                    effect == Effect::Draw && program.is_none() && at.state.current_program.origin.command().is_none();
                let failed = at.capture.links.iter().rfind(|link| is_orphan && !link.linked).map(|link| link.program);
                let failure = self.of(at, program.or(failed));
                failure.inspect(|it| self.report(it, at.command, Origin::Default, out)).is_some()
            }
        }
    }

    /// With no draw to suffer, the `useProgram` does.
    fn give_up(&mut self, out: &mut Collector) {
        if let Some((failure, used, false)) = self.wanted.take() {
            self.report(&failure, used, Origin::Default, out);
        }
    }

    /// A page may try a shader to see whether it compiles, so a failure that it never uses is no error.
    pub fn finish(mut self, out: &mut Collector) {
        self.give_up(out);
        self.untried.iter().for_each(|(failure, link)| failure.report(Severity::Warning, *link, Origin::Default, out));
    }
}
