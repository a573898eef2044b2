//! The structure of a capture: frames, groups and passes, and a few marks on each command.

mod passes;
mod rows;
mod tree;

use std::{collections::BTreeMap, ops::Range};

use afterimage_format::{Capture, ObjectId};
use serde::{Deserialize, Serialize};

pub use passes::Pass;
pub use rows::{Item, Row, lines, search};

use crate::{state::Tracker, text::Line};

/// Bits that say what a command is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks(u8);

impl Marks {
    pub const DRAW: Self = Self(1);
    /// A draw, a clear or a blit.
    pub const WRITES_TARGETS: Self = Self(2);
    pub const REDUNDANT: Self = Self(4);
    pub const REJECTED: Self = Self(8);

    pub fn has(self, mark: Self) -> bool {
        self.0 & mark.0 != 0
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum NodeKind {
    Frame(usize),
    Group(String),
    /// An index into the outline's passes. Groups can cut a pass into several nodes.
    Pass(usize),
    /// Something that happened between two commands, such as a resize.
    Event(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub kind: NodeKind,
    /// 0 for a frame.
    pub depth: u32,
    pub commands: Range<usize>,
    pub draws: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// Each before the nodes inside it.
    pub nodes: Vec<Node>,
    pub passes: Vec<Pass>,
    /// By command.
    pub marks: Vec<Marks>,
    /// The names that the page gave its objects.
    pub labels: BTreeMap<ObjectId, String>,
}

impl Outline {
    pub fn new(tracker: &mut Tracker) -> Self {
        let (capture, rejections) = (tracker.capture().clone(), tracker.rejections().clone());
        let mut marks = Vec::with_capacity(capture.command_count());
        let mut finder = passes::Finder::new(&capture);
        tracker.walk(|step| {
            let op = step.call.op;
            if !op.is_pseudo() {
                let bits = [op.is_draw(), op.writes_targets(), step.redundant, rejections.contains_key(&step.position)];
                marks.push(Marks(bits.into_iter().rev().fold(0, |marks, bit| marks << 1 | u8::from(bit))));
            }
            finder.see(&step);
        });
        let passes = finder.finish();
        Self { nodes: tree::nodes(&capture, &passes), passes, marks, labels: labels(&capture) }
    }

    /// The last command in `commands` that draws, clears or blits, or else the last of all.
    pub fn last_write(&self, commands: Range<usize>) -> Option<usize> {
        commands.clone().rfind(|&command| self.has(command, Marks::WRITES_TARGETS)).or(commands.last())
    }

    /// The command that finishes the canvas in these frames' commands, or else [`Self::last_write`].
    pub fn last_on_canvas(&self, commands: Range<usize>) -> Option<usize> {
        let writes = self.passes.iter().filter(|pass| pass.framebuffer.is_none()).map(|pass| pass.last_write);
        writes.rev().find(|command| commands.contains(command)).or_else(|| self.last_write(commands))
    }

    /// The command that finishes the canvas in a command's frame.
    pub fn end_of_frame(&self, command: usize) -> Option<usize> {
        let frame = self.nodes.iter().find(|node| node.depth == 0 && node.commands.contains(&command))?;
        self.last_on_canvas(frame.commands.clone())
    }

    pub fn has(&self, command: usize, mark: Marks) -> bool {
        self.marks.get(command).is_some_and(|marks| marks.has(mark))
    }

    pub fn count(&self, mark: Marks) -> usize {
        self.marks.iter().filter(|marks| marks.has(mark)).count()
    }

    /// The index of the pass that holds a command.
    pub fn pass_of(&self, command: usize) -> Option<usize> {
        let index = self.passes.partition_point(|pass| pass.commands.end <= command);
        self.passes.get(index).filter(|pass| pass.commands.contains(&command)).map(|_| index)
    }

    /// An object's label if it has one, and otherwise its id.
    pub fn name_of(&self, object: ObjectId) -> String {
        self.labels.get(&object).cloned().unwrap_or_else(|| object.to_string())
    }

    pub fn pass_title(&self, index: usize) -> String {
        let framebuffer = self.passes.get(index).and_then(|pass| pass.framebuffer);
        format!("Pass {} → {}", index + 1, framebuffer.map_or("canvas".into(), |object| self.name_of(object)))
    }

    pub fn title(&self, node: &Node) -> Line {
        match &node.kind {
            NodeKind::Frame(index) => Line::new().plain(format!("Frame {}", index + 1)),
            NodeKind::Pass(index) => match self.passes.get(*index).and_then(|pass| pass.framebuffer) {
                None => Line::new().plain(self.pass_title(*index)),
                framebuffer => Line::new().plain(format!("Pass {} → ", index + 1)).object(framebuffer),
            },
            NodeKind::Group(text) | NodeKind::Event(text) => Line::new().plain(text),
        }
    }
}

fn labels(capture: &Capture) -> BTreeMap<ObjectId, String> {
    capture.objects.iter().filter_map(|object| Some((object.id, object.label.clone()?))).collect()
}
