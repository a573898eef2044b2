//! The questions that the inspector and the command line ask the engine, and their answers.
//!
//! One worker, `engine-worker.js`, holds one capture. It takes `{id, question, file?}`, where `question` is a
//! [`Question`] as JSON text and `file` a Blob. It replies, in order, `{id, answer, bytes?}`, where `answer` is JSON text
//! and `bytes` a Blob, or `{id, error, fatal?}`; after a fatal error the worker is of no more use.
//! `{cancel: id}` withdraws a question, which then gets no reply.

use std::collections::BTreeMap;

use afterimage_format::api::GlEnum;
use afterimage_format::{ObjectId, model::Note};
use serde::{Deserialize, Serialize};

use crate::{
    debugger::{Debugging, revision::Revision},
    edit::Edit,
    inspection::Inspection,
    picture::Difference,
    probe::overlay::Overlay,
    state::Surface,
    texels::ImagePick,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Question {
    /// Reads `file` in place of any open capture, and replays nothing yet. Answer: [`Opened`].
    Open,
    /// Replays every frame and compares with what the file holds. Answer: [`Verdict`].
    Verify,
    /// The draw target after command `at`, or the last frame's picture. Answer: [`PictureInfo`], and the picture as bytes.
    Picture {
        at: Option<usize>,
        skip: Vec<usize>,
        encoding: Encoding,
    },
    /// The full state after a command. Answer: [`StateValues`].
    State {
        at: usize,
    },
    /// Answer: null, and as bytes the capture's file with each draw's state written into it.
    ExportWithStates,

    /// [`Open`](Self::Open) for a worker that may never need WebGL. Answer: null.
    Read,
    /// Answer: [`Opened`], for the capture that is open.
    Describe,
    /// What this browser's WebGL offers. It needs no capture. Answer: [`Report`](crate::reports::Report).
    Support,
    /// Answer: null, and as bytes the capture's file, without any edits.
    Export,
    /// Answer: null, or as the error why these edits cannot be made.
    CheckEdits {
        edits: Vec<Edit>,
    },
    /// Later answers are about the capture with these edits, and take these calls as the rejected ones. `Verify` and the
    /// exports ignore both. Answer: null.
    Revise {
        edits: Vec<Edit>,
        shaders: Revision,
        rejections: Vec<(usize, u32)>,
    },
    /// Replays to find the calls that WebGL rejects. Answer: a list of positions, each with its error.
    Rejections,
    /// Reads `file` as a source map. Answer: how many of the capture's sites it resolves.
    AddSourceMap {
        name: String,
    },
    /// Answer: [`Outline`](crate::outline::Outline).
    Outline,
    /// Answer: each command's number and [`Line`](crate::text::Line).
    Lines {
        commands: Vec<usize>,
    },
    /// Answer: the numbers of the commands that match, in order.
    Search {
        query: String,
    },
    /// Answer: [`CommandReport`](crate::reports::CommandReport).
    Command {
        at: usize,
    },
    /// Answer: [`Report`](crate::reports::Report), as for the next two.
    Pipeline {
        at: usize,
    },
    FullState {
        at: usize,
    },
    Summary,
    /// Answer: [`ProgramList`](crate::reports::ProgramList).
    Programs {
        at: usize,
    },
    /// Answer: [`ProgramReport`](crate::reports::ProgramReport).
    Program {
        at: usize,
        program: ObjectId,
    },
    /// Answer: the text that this browser turns a shader into for its driver.
    Translate {
        stage: u32,
        source: String,
    },
    /// The picture that the page drew in the frame of command `at`. Answer: [`PictureInfo`], and RGBA bytes.
    Recorded {
        at: usize,
    },
    /// Answer: for each shot a [`Thumbnail`], and as bytes their RGBA pixels, one after another.
    Thumbnails {
        shots: Vec<Shot>,
    },
    /// `Thumbnails`, for shots from all over the capture.
    Filmstrip {
        shots: Vec<Shot>,
    },
    /// Reads `file` as capture A, and compares the open one with it, without any edits. Answer: [`Diff`](crate::diff::Diff).
    Diff {
        leeway: crate::picture::Leeway,
    },
    /// Answer: null or a caveat, and as bytes a capture with only what this draw needs, without any edits. `alone` leaves
    /// out the earlier draws to its target too.
    Cut {
        draw: usize,
        alone: bool,
    },
    Inspect(Inspection),
    /// Probes every draw. Answer: [`Fates`](crate::probe::Fates).
    Fates,
    /// What happened to a pixel, counted from the top left, up to command `at` or to the end.
    /// Answer: [`History`](crate::probe::history::History).
    Pixel {
        at: Option<usize>,
        pick: ImagePick,
        pixel: [u32; 2],
    },
    /// An overlay of the draw at `at`; of its pass with `is_pass` or if it is no draw; or of the last pass on the canvas.
    /// Answer: [`Overlaid`](crate::probe::overlay::Overlaid), and the picture as bytes.
    Overlay {
        overlay: Overlay,
        at: Option<usize>,
        is_pass: bool,
        skip: Vec<usize>,
        encoding: Encoding,
    },
    Debug(Debugging),
    /// Answer: [`Findings`](crate::findings::Findings).
    Check(Box<crate::findings::Request>),
}

/// The inspector keeps a worker for each, so that no question waits behind a slower kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lane {
    /// Needs no WebGL, and answers at once.
    Reader,
    /// Its replay stays at the selected command.
    Replay,
    /// Goes through the whole capture.
    Background,
}

impl Question {
    pub fn lane(&self) -> Lane {
        match self {
            Self::Verify | Self::Rejections | Self::Filmstrip { .. } | Self::Export | Self::ExportWithStates => {
                Lane::Background
            }
            Self::Open | Self::Describe | Self::Picture { .. } | Self::Thumbnails { .. } | Self::Translate { .. } => {
                Lane::Replay
            }
            Self::Pixel { .. } | Self::Overlay { .. } => Lane::Replay,
            Self::Diff { .. } | Self::Cut { .. } => Lane::Background,
            Self::Inspect(inspection) => inspection.lane(),
            Self::Debug(debugging) => debugging.lane(),
            Self::Fates | Self::Check(_) => Lane::Background,
            _ => Lane::Reader,
        }
    }
}

/// One aspect of a surface after a command.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    pub at: usize,
    pub surface: Surface,
    pub aspect: u32,
}

/// A small picture's size, or why there is none.
pub type Thumbnail = Result<PictureInfo, String>;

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
    /// Each call of the setup that WebGL rejected, with its error. The pictures may match all the same.
    pub setup_errors: Vec<(String, GlEnum)>,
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
        self.frames.iter().all(Option::is_some) && !self.found_difference()
    }

    pub fn found_difference(&self) -> bool {
        self.frames.iter().flatten().any(|difference| difference.differing > 0)
            || !self.differing_readbacks.is_empty()
            || !self.differing_states.is_empty()
    }
}
