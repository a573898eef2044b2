//! The questions that the inspector and the command line ask the engine, and their answers.
//!
//! One worker, `engine-worker.js`, holds one capture. It takes `{id, question, file?}`, where `question` is a
//! [`Question`] as JSON text and `file` a Blob. It replies, in order, `{id, answer, bytes?}`, where `answer` is JSON text
//! and `bytes` a Blob, or `{id, error}`. `{cancel: id}` withdraws a question, which then gets no reply.

use std::collections::BTreeMap;

use afterimage_format::model::Note;
use serde::{Deserialize, Serialize};

use crate::picture::Difference;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Question {
    /// Reads `file` in place of any open capture, and replays nothing yet. Answer: [`Opened`].
    Open,
    /// Replays every frame and compares with what the file holds. Answer: [`Verdict`].
    Verify,
    /// The draw target after command `at`, or the last frame's picture. Answer: [`PictureInfo`], and the picture as bytes.
    Picture { at: Option<usize>, skip: Vec<usize>, encoding: Encoding },
    /// The full state after a command. Answer: [`StateValues`].
    State { at: usize },
    /// Answer: null, and as bytes the capture's file with each draw's state written into it.
    ExportWithStates,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Encoding {
    Png,
    /// Top row first, with straight alpha.
    Rgba,
}

pub type StateValues = BTreeMap<String, serde_json::Value>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    /// The renderer that replays.
    pub renderer: String,
    /// Each extension that the capture uses and this browser lacks, and each limit that is lower here, as a sentence.
    pub shortfalls: Vec<String>,
    /// What the capture could not record exactly.
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PictureInfo {
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    /// For each frame, how its replay differs from the page's picture; `None` if the file holds no picture of it.
    pub frames: Vec<Option<Difference>>,
    pub readbacks: usize,
    /// The commands whose readback gave other bytes than the page got.
    pub differing_readbacks: Vec<usize>,
    pub states: usize,
    pub differing_states: Vec<StateDifference>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StateDifference {
    pub command: usize,
    pub name: String,
    pub recorded: serde_json::Value,
    pub replayed: serde_json::Value,
}

impl Verdict {
    /// A frame with no picture cannot be said to match.
    pub fn is_exact(&self) -> bool {
        self.frames.iter().all(|frame| frame.is_some_and(|difference| difference.differing == 0))
            && self.differing_readbacks.is_empty()
            && self.differing_states.is_empty()
    }
}
