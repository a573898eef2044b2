//! Answers the questions of `afterimage_analysis::inspection`.

mod buffers;
mod feedback;
mod stopwatch;
mod texels;

use std::rc::Rc;

use afterimage_analysis::{
    buffers::BufferList,
    edit::Patches,
    inspection::{File, Inspection, Saved},
    outline::Outline,
    state::Rejections,
    statistics::Statistics,
    texels::ImageList,
    text,
    usage::{Inventory, ObjectReport, Usage},
};
use afterimage_gl::{Fault, Result};

use self::stopwatch::Stopwatch;
use super::{Answer, Session, fault};

pub(super) use self::{
    buffers::mesh,
    texels::{compressed_thumbnail, read_replayed},
};

/// What takes a walk through the whole capture to find out.
struct Overview {
    /// The edits and rejections that it holds for.
    basis: (Rc<Patches>, Rc<Rejections>),
    usage: Usage,
    outline: Outline,
}

/// What a session keeps from one inspection to the next.
#[derive(Default)]
pub(super) struct Kept {
    overview: Option<Rc<Overview>>,
    stopwatch: Option<Stopwatch>,
}

fn overview(session: &mut Session) -> Rc<Overview> {
    let Session { tracker, kept, .. } = session;
    let basis = (tracker.patches().clone(), tracker.rejections().clone());
    kept.overview.take_if(|known| !Rc::ptr_eq(&known.basis.0, &basis.0) || known.basis.1 != basis.1);
    let walk = || Rc::new(Overview { basis, usage: Usage::new(tracker), outline: Outline::new(tracker) });
    kept.overview.get_or_insert_with(walk).clone()
}

pub(super) fn answer(session: &mut Session, question: &Inspection) -> Result<Answer> {
    fn with_bytes((value, bytes): (impl serde::Serialize, Vec<u8>)) -> Result<Answer> {
        Answer::with_bytes(value, bytes)
    }
    let capture = session.capture().clone();
    match *question {
        Inspection::Images { at } => Answer::new(ImageList::new(session.state(at)?)),
        Inspection::Texels { at, pick } => with_bytes(texels::read(session, at, &pick)?),
        Inspection::Buffers { at } => Answer::new(BufferList::new(session.state(at)?)),
        Inspection::Buffer { at, buffer } => with_bytes(buffers::buffer(session, at, buffer)?),
        Inspection::Mesh { at, pick } => with_bytes(buffers::mesh(session, at, pick)?),
        Inspection::Save { at, ref file } => with_bytes(save(session, at, file)?),
        Inspection::Inventory => Answer::new(Inventory::new(&capture, &overview(session).usage)),
        Inspection::Object { object } => {
            let (overview, state) = (overview(session), session.tracker.seek(usize::MAX));
            let report =
                ObjectReport::new(&capture, &overview.usage, state, object, |site| session.source_maps.resolve(site));
            Answer::new(report.ok_or_else(|| fault(format!("the capture describes no {object}")))?)
        }
        Inspection::PassGraph => {
            let overview = overview(session);
            Answer::new(overview.usage.graph(&overview.outline))
        }
        Inspection::Statistics => {
            let overview = overview(session);
            Answer::new(Statistics::new(&mut session.tracker, &overview.outline))
        }
        Inspection::Time { restart, fenced } => {
            let mut stopwatch = match session.kept.stopwatch.take().filter(|_| !restart) {
                Some(running) => running,
                None => Stopwatch::new(&overview(session).outline, session, fenced)?,
            };
            let timing = stopwatch.step()?;
            session.kept.stopwatch = (!timing.is_done).then_some(stopwatch);
            Answer::new(timing)
        }
    }
}

fn save(session: &mut Session, at: usize, file: &File) -> Result<(Saved, Vec<u8>)> {
    let (description, notes, contents) = match file {
        File::Png { pick, .. } | File::Exr { pick } => {
            let (info, bytes) = texels::read(session, at, pick)?;
            let (file, note) = match file {
                File::Png { display, .. } => texels::png(&info, &bytes, *display)?,
                _ => (texels::exr(&info, &bytes)?, None),
            };
            (info.chosen.describe().to_string(), info.notes.into_iter().chain(note).collect(), file)
        }
        &File::Bytes { buffer } => {
            let (info, bytes) = buffers::buffer(session, at, Some(buffer))?;
            (format!("{buffer}, {}", text::bytes(bytes.len() as u64)), info.notes, bytes)
        }
        File::BufferCsv { buffer, layout } => {
            let (info, bytes) = buffers::buffer(session, at, Some(*buffer))?;
            let sheet = info.layout(layout).map_err(Fault)?.sheet(bytes);
            (format!("{buffer}, {}", text::counted(sheet.rows, "row")), info.notes, sheet.csv().map_err(fault)?)
        }
        File::MeshCsv { pick } | File::Gltf { pick, .. } => {
            let (mesh, bytes) = buffers::mesh(session, at, *pick)?;
            let contents = match file {
                File::Gltf { position, .. } => mesh.gltf(&bytes, position.as_deref()).map_err(Fault)?,
                _ => mesh.sheet([&mesh.inputs[..], &mesh.outputs].concat(), bytes).csv().map_err(fault)?,
            };
            let instance = pick.instance.filter(|_| mesh.instances > 1);
            let instance = instance.map(|instance| format!(", instance {instance} of {}", mesh.instances));
            (mesh.describe() + &instance.unwrap_or_default(), mesh.notes, contents)
        }
    };
    Ok((Saved { description, notes }, contents))
}
