//! Answers the questions of `afterimage_analysis::debugger`.

mod edit;

use afterimage_analysis::{
    debugger::{
        Candidate, Debugging, Invocation, Subject, Traced, Watch, Watched, choice, decode,
        heat::{ABSENT, Heat},
    },
    glsl::{
        Fault, Shader, Stage,
        instrument::{
            cost,
            slots::{Reader, Slot, Use, affordable},
            trace::Tracer,
            watch::Watcher,
        },
    },
    mesh::MeshPick,
    probe::{Primitive, ValueImage, Vertex},
    text::grouped,
};
use afterimage_format::ObjectId;
use afterimage_gl::Result;

use super::{Answer, Session, export, fault, inspect, probe};

pub(super) fn answer(session: &mut Session, question: &Debugging) -> Result<Answer> {
    match *question {
        Debugging::Watch { at, invocation, ref watch } => Answer::new(watched(session, at, invocation, watch)?),
        Debugging::Trace { at, invocation } => Answer::new(traced(session, at, invocation)?),
        Debugging::Heat { at, ref watch } => heat(session, at, watch.as_ref()),
        Debugging::Build { ref edits } => Answer::new(edit::build(session, edits)?),
        Debugging::Export => export(&edit::edited_capture(session)?),
    }
}

fn shader_of(session: &mut Session, at: usize, stage: Stage) -> Result<(ObjectId, Shader)> {
    let capture = session.skipping(&[])?.capture().clone();
    choice::shader_of(&capture, session.state(at)?, at, stage).map_err(fault)
}

#[derive(Clone, Copy)]
enum Place {
    Fragment([u32; 2], Primitive),
    Vertex(Vertex),
}

/// What an instrumented shader recorded in one run.
struct Stream {
    slots: Vec<Slot>,
    is_whole: bool,
    candidates: Vec<Candidate>,
    notes: Vec<String>,
}

fn rerun<'a>(session: &'a mut Session, at: usize, shader: &Shader, source: &str) -> Result<probe::Rerun<'a>> {
    let reworded = |log: afterimage_gl::Fault| match Fault::in_log(&log.0) {
        Some(cause) => fault(format!("the browser refuses the instrumented {} shader: {cause}", shader.stage.name())),
        None => log,
    };
    probe::rerun(session, at, shader.stage.gl_enum(), source).map_err(reworded)
}

fn run(session: &mut Session, at: usize, invocation: Invocation, shader: &Shader, source: &str) -> Result<Stream> {
    let (place, candidates, notes) = match invocation.subject {
        Subject::Pixel(pixel, _) => {
            let fragments = probe::fragments(session, at, pixel)?;
            let (chosen, candidates) = choice::choose(&fragments, &invocation).map_err(fault)?;
            let note = chosen.failed.map(|test| format!("This fragment does not reach the target: {test}."));
            (Place::Fragment(pixel, chosen.primitive), candidates, Vec::from_iter(note))
        }
        Subject::Vertex(_) => {
            let pick = MeshPick { instance: invocation.instance.or(Some(0)), with_outputs: false };
            let (mesh, bytes) = inspect::mesh(session, at, pick)?;
            (Place::Vertex(choice::find_vertex(&mesh, &bytes, &invocation).map_err(fault)?), Vec::new(), Vec::new())
        }
    };
    let rerun = rerun(session, at, shader, source)?;
    let read = |asks| match place {
        Place::Fragment(pixel, primitive) => rerun.fragment_values(pixel, primitive, asks),
        Place::Vertex(vertex) => rerun.vertex_values(vertex, asks),
    };
    let header = read(0..1)?.first().and_then(|&header| Reader::count(header, shader.is_version_3));
    let count =
        header.ok_or("the instrumented shader gave no answer: the driver crashed on it, or stopped a long loop. Try a watch, or another renderer")?;
    let taken = affordable(count);
    let slots = if taken == 0 { Vec::new() } else { read(1..1 + taken as u32)? };
    Ok(Stream { slots, is_whole: taken == count, candidates, notes })
}

fn watched(session: &mut Session, at: usize, invocation: Invocation, watch: &Watch) -> Result<Watched> {
    let (_, shader) = shader_of(session, at, invocation.stage())?;
    let watcher = Watcher::new(&shader, watch).map_err(fault)?;
    let Stream { slots, is_whole, candidates, mut notes } =
        run(session, at, invocation, &shader, &watcher.source(Use::Probe))?;
    let (values, capture) = (watcher.read(&slots), session.capture().clone());
    let link = session.state(at)?.link_in_use(&capture);
    notes.extend(link.into_iter().flat_map(|link| choice::unfed(&shader, link, watcher.reads.iter().copied())));
    if !is_whole {
        notes.push(format!(
            "Line {} finishes more often than this: only the first {} values are read.",
            watch.line,
            grouped(values.len() as u64)
        ));
    } else if values.is_empty() {
        notes.push(format!("This run never gets to the end of line {}.", watch.line));
    }
    let paths = watcher.leaves.iter().map(|leaf| leaf.path.clone()).collect();
    Ok(Watched { type_name: watcher.ty.to_string(), paths, values, is_cut: !is_whole, candidates, notes })
}

fn traced(session: &mut Session, at: usize, invocation: Invocation) -> Result<Traced> {
    let (id, shader) = shader_of(session, at, invocation.stage())?;
    let tracer = Tracer::new(&shader).map_err(|cause| fault(format!("{id} cannot be instrumented: {cause}")))?;
    let Stream { slots, is_whole, candidates, mut notes } =
        run(session, at, invocation, &shader, &tracer.source(Use::Probe))?;
    let (mut trace, state) = (decode(&tracer, &slots, is_whole), session.state(at)?);
    let sampled = state.sampled();
    for lookup in trace.steps.iter_mut().flat_map(|step| &mut step.lookups) {
        lookup.texel = lookup.locate(state, &sampled);
    }
    notes.extend(trace.describe_cut());
    let (source, extensions) = (shader.source.to_string(), shader.extensions.clone());
    Ok(Traced { shader: id, source, extensions, trace, candidates, notes })
}

fn heat(session: &mut Session, at: usize, watch: Option<&Watch>) -> Result<Answer> {
    let (_, shader) = shader_of(session, at, Stage::Fragment)?;
    let (source, components) = match watch.map(|watch| Watcher::new(&shader, watch)).transpose().map_err(fault)? {
        Some(watcher) => (watcher.picture_source(), watcher.leaves.iter().map(|it| it.basic.components()).sum()),
        None => (cost::source(&shader), 2_usize),
    };
    let ValueImage { size: [width, height], values } = rerun(session, at, &shader, &source)?.image(0)?;
    let bytes = values.into_iter().flat_map(|words| words.unwrap_or([ABSENT; 4])).flat_map(u32::to_le_bytes).collect();
    Answer::with_bytes(Heat { width, height, components: components.min(4) }, bytes)
}
