//! Answers the questions of `afterimage_analysis::protocol`.

mod browser;
mod cut;
mod debug;
mod diff;
mod inspect;
mod picture;
mod probe;
mod session;

use std::fmt::Display;

use afterimage_analysis::{
    edit::Patches,
    findings,
    outline::{self, Outline},
    protocol::Question,
    reports,
};
use afterimage_format::{Capture, file};
use afterimage_gl::{Fault, Result};
use js_sys::{Array, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

use self::session::Session;

/// The file comes into wasm memory in pieces, so that JavaScript never holds a second copy of it.
const PIECE_BYTES: usize = 16 << 20;

fn fault(error: impl Display) -> Fault {
    Fault(error.to_string())
}

struct Answer {
    /// `None` while the GPU has yet to answer.
    json: Option<String>,
    bytes: Option<Vec<u8>>,
}

impl Answer {
    fn new(value: impl Serialize) -> Result<Self> {
        Ok(Self { json: Some(serde_json::to_string(&value).map_err(fault)?), bytes: None })
    }

    /// Has the worker ask again in a later task, since WebGL never answers a query in the task that made it.
    fn later() -> Self {
        Self { json: None, bytes: None }
    }

    fn with_bytes(value: impl Serialize, bytes: Vec<u8>) -> Result<Self> {
        Ok(Self { bytes: Some(bytes), ..Self::new(value)? })
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    session: Option<Session>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the answer as JSON text, then any bytes; or no text if it must be asked again. Throws a message.
    pub fn ask(&mut self, question: &str, file: Option<Blob>) -> Result<Array, String> {
        let answer = serde_json::from_str(question).map_err(fault).and_then(|question| self.answer(&question, file));
        let Answer { json, bytes } = answer.map_err(|fault| fault.0)?;
        Ok(Array::of2(&json.into(), &bytes.map(|bytes| Uint8Array::from(&bytes[..])).into()))
    }
}

impl Engine {
    fn answer(&mut self, question: &Question, file: Option<Blob>) -> Result<Answer> {
        match question {
            Question::Support => return Answer::new(browser::support()),
            Question::Open | Question::Read => {
                self.session = None;
                self.session = Some(Session::new(file::read(read_file(file.as_ref())?).map_err(fault)?));
            }
            _ => {}
        }
        let session = self.session.as_mut().ok_or("no capture is open")?;
        let first_try = answer(session, question, file.as_ref());
        // The next seek starts again on a fresh context.
        if session.has_lost_context() { answer(session, question, file.as_ref()) } else { first_try }
    }
}

fn answer(session: &mut Session, question: &Question, file: Option<&Blob>) -> Result<Answer> {
    let capture = session.capture().clone();
    match question {
        Question::Read | Question::Support => Answer::new(()),
        Question::Open | Question::Describe => Answer::new(browser::opened(&capture)?),
        Question::Verify => Answer::new(session.verify()?),
        Question::State { at } => Answer::new(session.unedited(|it| Ok(it.state(*at)?.facts(&capture).values()))?),
        Question::Export => export(session.recorded()),
        Question::ExportWithStates => export(&session.with_states()?),

        Question::CheckEdits { edits } => Answer::new(Patches::new(&capture, edits).map(drop).map_err(Fault)?),
        Question::Revise { edits, shaders, rejections } => Answer::new(session.revise(edits, shaders, rejections)?),
        Question::Rejections => Answer::new(session.rejections()?),
        Question::AddSourceMap { name } => {
            session.source_maps.add(name, &read_file(file)?).map_err(Fault)?;
            Answer::new(capture.sites.iter().filter_map(|site| session.source_maps.resolve(site)).count())
        }

        Question::Outline => Answer::new(Outline::new(&mut session.tracker)),
        Question::Lines { commands } => Answer::new(outline::lines(&session.tracker, commands)),
        Question::Search { query } => Answer::new(outline::search(&session.tracker, query)),
        Question::Summary => Answer::new(reports::summary(&capture)),
        &Question::Command { at } => {
            let report = reports::command(&mut session.tracker, at, |site| session.source_maps.resolve(site));
            Answer::new(report.ok_or_else(|| no_command(&capture, at))?)
        }
        &Question::Pipeline { at } => {
            Answer::new(reports::pipeline(&mut session.tracker, at).ok_or_else(|| no_command(&capture, at))?)
        }
        &Question::FullState { at } => {
            Answer::new(reports::full_state(&mut session.tracker, at).ok_or_else(|| no_command(&capture, at))?)
        }
        &Question::Programs { at } => Answer::new(reports::programs(&capture, session.state(at)?)),
        &Question::Program { at, program } => {
            let report = reports::program(&capture, session.state(at)?, program);
            let mut report = report.ok_or_else(|| fault(format!("{program} has not been linked by this command")))?;
            report.shaders.iter_mut().for_each(|it| it.original = session.shaders().original_of(it.id, &it.source));
            Answer::new(report)
        }
        Question::Translate { stage, source } => Answer::new(browser::translate(&capture, *stage, source)?),

        Question::Picture { at, skip, encoding } => picture::replayed(session.skipping(skip)?, *at, *encoding),
        &Question::Recorded { at } => picture::recorded(&capture, at),
        Question::Thumbnails { shots } | Question::Filmstrip { shots } => picture::thumbnails(session, shots),
        Question::Fates => probe::fates(session)?.map_or(Ok(Answer::later()), |fates| Answer::new(&*fates)),
        Question::Pixel { at, pick, pixel } => Answer::new(probe::history(session.skipping(&[])?, *at, pick, *pixel)?),
        Question::Overlay { overlay, at, is_pass, skip, encoding } => {
            let (overlaid, pixels) = probe::overlay(session.skipping(skip)?, *overlay, *at, *is_pass)?;
            Ok(Answer { json: Answer::new(overlaid)?.json, ..picture::encode(&pixels, false, *encoding)? })
        }
        Question::Diff { leeway } => {
            Answer::new(diff::compare(file::read(read_file(file)?).map_err(fault)?, session.recorded_source(), leeway)?)
        }
        &Question::Cut { draw, alone } => {
            let (cut, note) = session.unedited(|session| cut::cut(session, draw, alone))?;
            Ok(Answer { bytes: export(&cut)?.bytes, ..Answer::new(note)? })
        }
        Question::Inspect(inspection) => inspect::answer(session, inspection),
        Question::Debug(debugging) => debug::answer(session, debugging),
        Question::Check(request) => Answer::new(findings::check(&mut session.skipping(&[])?.tracker, request)),
    }
}

fn export(capture: &Capture) -> Result<Answer> {
    let mut bytes = Vec::new();
    file::write(capture, &mut bytes).map_err(fault)?;
    Answer::with_bytes((), bytes)
}

fn read_file(file: Option<&Blob>) -> Result<Vec<u8>> {
    let file = file.ok_or("no file came with the question")?;
    let mut bytes = file::room_for(file.size() as u64).map_err(fault)?;
    bytes.resize(file.size() as usize, 0);
    let reader = FileReaderSync::new()?;
    for (start, piece) in (0..).step_by(PIECE_BYTES).zip(bytes.chunks_mut(PIECE_BYTES)) {
        let slice = file.slice_with_f64_and_f64(start as f64, (start + piece.len()) as f64)?;
        Uint8Array::new(&reader.read_as_array_buffer(&slice)?.into()).copy_to(piece);
    }
    Ok(bytes)
}

fn no_command(capture: &Capture, command: usize) -> Fault {
    Fault(format!("the capture has no command {command}: it has {}, numbered from 0", capture.command_count()))
}
