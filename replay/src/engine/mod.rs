//! Answers the questions of `afterimage_analysis::protocol`.

mod picture;

use std::{fmt::Display, rc::Rc};

use afterimage_analysis::{
    edit::{Change, Edit, Patches},
    protocol::{Opened, Question, Verdict},
    state::{Tracker, snapshots},
};
use afterimage_format::{Capture, file, limits};
use afterimage_gl::{Fault, Result};
use js_sys::{Array, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

use crate::player::{self, Player, Source};

/// The file comes into wasm memory in pieces, so that JavaScript never holds a second copy of it.
const PIECE_BYTES: usize = 16 << 20;

fn fault(error: impl Display) -> Fault {
    Fault(error.to_string())
}

struct Answer {
    json: String,
    bytes: Option<Vec<u8>>,
}

impl Answer {
    fn new(value: &impl Serialize, bytes: Option<Vec<u8>>) -> Result<Self> {
        Ok(Self { json: serde_json::to_string(value).map_err(fault)?, bytes })
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    open: Option<Open>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the answer as JSON text, then any bytes. Throws a message.
    pub fn ask(&mut self, question: &str, file: Option<Blob>) -> Result<Array, String> {
        let answer = serde_json::from_str(question).map_err(fault).and_then(|question| self.answer(question, file));
        let Answer { json, bytes } = answer.map_err(|fault| fault.0)?;
        Ok(Array::of2(&json.into(), &bytes.map(|bytes| Uint8Array::from(&bytes[..])).into()))
    }
}

impl Engine {
    fn answer(&mut self, question: Question, file: Option<Blob>) -> Result<Answer> {
        if question == Question::Open {
            self.open = None;
            let capture =
                Rc::new(file::read(read_file(&file.ok_or("no file came with the question")?)?).map_err(fault)?);
            self.open = Some(Open { source: Source::new(capture), replay: None });
        }
        let open = self.open.as_mut().ok_or("no capture is open")?;
        match question {
            Question::Open => {
                let (renderer, shortfalls) = player::shortfalls(open.capture())?;
                Answer::new(&Opened { renderer, shortfalls, notes: open.capture().notes.clone() }, None)
            }
            Question::Verify => {
                let Replay { verdict, tracker, .. } = open.replay(Vec::new())?;
                let states = tracker.capture().states.len();
                Answer::new(&Verdict { states, differing_states: snapshots::compare(tracker), ..verdict.clone() }, None)
            }
            Question::Picture { at, skip, encoding } => {
                let edits = skip.into_iter().map(|command| Edit { command, change: Change::Skip }).collect();
                picture::answer(open.replay(edits)?, at, encoding)
            }
            Question::State { at } => {
                let (capture, position) = (open.capture().clone(), position_after(open.capture(), at)?);
                Answer::new(&open.replay(Vec::new())?.tracker.seek(position).facts(&capture).values(), None)
            }
            Question::ExportWithStates => {
                let mut capture = Capture::clone(open.capture());
                capture.states = snapshots::record(&mut open.replay(Vec::new())?.tracker);
                let mut bytes = Vec::new();
                file::write(&capture, &mut bytes).map_err(fault)?;
                Answer::new(&(), Some(bytes))
            }
        }
    }
}

fn read_file(file: &Blob) -> Result<Vec<u8>> {
    if file.size() > limits::FILE_BYTES as f64 {
        return Err(fault(file::ReadError::Limit {
            what: "the file's size in bytes",
            most: limits::FILE_BYTES as u64,
        }));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(file.size() as usize).map_err(|_| "there is not enough memory for this file")?;
    bytes.resize(file.size() as usize, 0);
    let reader = FileReaderSync::new()?;
    for (start, piece) in (0..).step_by(PIECE_BYTES).zip(bytes.chunks_mut(PIECE_BYTES)) {
        let slice = file.slice_with_f64_and_f64(start as f64, (start + piece.len()) as f64)?;
        Uint8Array::new(&reader.read_as_array_buffer(&slice)?.into()).copy_to(piece);
    }
    Ok(bytes)
}

fn position_after(capture: &Capture, command: usize) -> Result<usize> {
    let count = capture.command_count();
    let missing = || Fault(format!("the capture has no command {command}: it has {count}, numbered from 0"));
    Ok(capture.position(command).ok_or_else(missing)? + 1)
}

struct Open {
    source: Rc<Source>,
    replay: Option<Replay>,
}

/// The capture under one set of edits.
struct Replay {
    edits: Vec<Edit>,
    verdict: Verdict,
    player: Player,
    tracker: Tracker,
}

impl Open {
    fn capture(&self) -> &Rc<Capture> {
        &self.source.capture
    }

    fn replay(&mut self, edits: Vec<Edit>) -> Result<&mut Replay> {
        let replay = match self.replay.take().filter(|replay| replay.edits == edits) {
            Some(replay) => replay,
            None => {
                let patches = Rc::new(Patches::new(self.capture(), &edits).map_err(Fault)?);
                let player::Survey { verdict, rejections, player } = player::survey(&self.source, &patches)?;
                Replay {
                    edits,
                    verdict,
                    player,
                    tracker: Tracker::new(self.capture().clone(), Rc::new(rejections), patches),
                }
            }
        };
        Ok(self.replay.insert(replay))
    }
}
