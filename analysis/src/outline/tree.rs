//! Nests the page's groups and the passes in one tree.
//!
//! A group that lies within one pass goes inside it. A group that spans several holds them.

use std::ops::Range;

use afterimage_format::{Call, Capture, Op};

use super::{Node, NodeKind, Pass};
use crate::text;

/// Groups nested deeper than this are left out, so that a file cannot exhaust the stack.
const MOST_DEPTH: usize = 32;

/// A frame, a group or an event, by positions.
struct Marker {
    kind: NodeKind,
    positions: Range<usize>,
    inside: Vec<Marker>,
}

pub(super) fn commands_in(capture: &Capture, positions: &Range<usize>) -> Range<usize> {
    capture.commands_before(positions.start)..capture.commands_before(positions.end)
}

pub(super) fn nodes(capture: &Capture, passes: &[Pass]) -> Vec<Node> {
    let mut tree = Tree { capture, passes, nodes: Vec::new() };
    for (index, frame) in capture.frames.iter().enumerate() {
        let inside = markers(capture, &mut frame.calls.clone(), 0);
        tree.add_around_passes(&Marker { kind: NodeKind::Frame(index), positions: frame.calls.clone(), inside }, 0);
    }
    tree.nodes
}

/// Takes calls from `rest` up to the end of the group that is open. The frame's end closes every group.
fn markers(capture: &Capture, rest: &mut Range<usize>, depth: usize) -> Vec<Marker> {
    let (mut found, mut left_out) = (Vec::new(), 0);
    while let Some(position) = rest.find(|&position| capture.calls.ops()[position].is_pseudo()) {
        let Some(call) = capture.call(position) else { break };
        let (kind, inside) = match call.op {
            Op::pushGroup if depth < MOST_DEPTH => {
                (NodeKind::Group(call.text("name").unwrap_or_default().into()), markers(capture, rest, depth + 1))
            }
            Op::popGroup if left_out == 0 && depth > 0 => break,
            Op::pushGroup | Op::popGroup => {
                left_out = if call.op == Op::pushGroup { left_out + 1 } else { left_out.max(1) - 1 };
                continue;
            }
            _ => (NodeKind::Event(event(call)), Vec::new()),
        };
        found.push(Marker { kind, positions: position..rest.start, inside });
    }
    found
}

fn event(call: Call) -> String {
    match call.op {
        Op::log => call.text("message").unwrap_or_default().into(),
        Op::present => "The browser clears the canvas".into(),
        Op::resize => format!("The canvas is resized to {}", text::extent(call.size().unwrap_or_default())),
        _ => text::Line::call(call).to_string(),
    }
}

struct Tree<'a> {
    capture: &'a Capture,
    passes: &'a [Pass],
    nodes: Vec<Node>,
}

impl Tree<'_> {
    fn push(&mut self, kind: NodeKind, positions: &Range<usize>, depth: u32) {
        let draws = self.capture.calls.ops()[positions.clone()].iter().filter(|op| op.is_draw()).count();
        self.nodes.push(Node { kind, depth, commands: commands_in(self.capture, positions), draws });
    }

    fn add(&mut self, marker: &Marker, depth: u32) {
        self.push(marker.kind.clone(), &marker.positions, depth);
        marker.inside.iter().for_each(|inner| self.add(inner, depth + 1));
    }

    fn pass_at(&self, position: usize) -> Option<usize> {
        let index = self.passes.partition_point(|pass| pass.positions.end <= position);
        self.passes.get(index).filter(|pass| pass.positions.contains(&position)).map(|_| index)
    }

    fn spans_passes(&self, marker: &Marker) -> bool {
        self.pass_at(marker.positions.start) != self.pass_at(marker.positions.end - 1)
    }

    fn add_around_passes(&mut self, marker: &Marker, depth: u32) {
        self.push(marker.kind.clone(), &marker.positions, depth);
        let (mut start, mut rest) = (marker.positions.start, &marker.inside[..]);
        loop {
            let (narrow, after) = rest.split_at(rest.iter().position(|it| self.spans_passes(it)).unwrap_or(rest.len()));
            let end = after.first().map_or(marker.positions.end, |wide| wide.positions.start);
            self.add_passes(start..end, narrow, depth + 1);
            let Some((wide, after)) = after.split_first() else { return };
            self.add_around_passes(wide, depth + 1);
            (start, rest) = (wide.positions.end, after);
        }
    }

    /// Each of `markers` lies in `positions`, and within one pass.
    fn add_passes(&mut self, mut positions: Range<usize>, mut markers: &[Marker], depth: u32) {
        while !positions.is_empty() {
            let pass = self.pass_at(positions.start);
            let part =
                positions.start..pass.map_or(positions.end, |it| self.passes[it].positions.end.min(positions.end));
            let writes = self.capture.calls.ops()[part.clone()].iter().any(|op| op.writes_targets() && !op.is_pseudo());
            let pass = pass.filter(|_| writes);
            if let Some(index) = pass {
                self.push(NodeKind::Pass(index), &part, depth);
            }
            let inside;
            (inside, markers) = markers.split_at(markers.partition_point(|marker| marker.positions.start < part.end));
            inside.iter().for_each(|marker| self.add(marker, depth + u32::from(pass.is_some())));
            positions.start = part.end;
        }
    }
}
