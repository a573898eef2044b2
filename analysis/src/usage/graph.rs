//! Which pass feeds which.

use std::collections::{BTreeMap, BTreeSet};

use afterimage_format::ObjectId;
use serde::{Deserialize, Serialize};

use super::{Role, Usage};
use crate::outline::Outline;

/// What one pass takes from an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Flow {
    pub from: usize,
    /// `None` for the canvas.
    pub object: Option<ObjectId>,
    /// The pass draws over it, or tests against it, in place of reading it.
    pub is_continued: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PassNode {
    pub inputs: BTreeSet<Flow>,
    /// What the GPU writes in this pass.
    pub outputs: BTreeSet<Option<ObjectId>>,
}

impl Usage {
    /// A node for each of the outline's passes.
    pub fn graph(&self, outline: &Outline) -> Vec<PassNode> {
        let mut nodes = vec![PassNode::default(); outline.passes.len()];
        for (&object, uses) in &self.0 {
            // Layers, levels and regions are written apart, so every writer counts until something reads them.
            let (mut writers, mut was_read) = (BTreeSet::new(), false);
            for (pass, role) in uses.iter().filter_map(|it| Some((outline.pass_of(it.command)?, it.role))) {
                let is_continued = matches!(role, Role::DrawnTo | Role::Tested);
                let sources = writers.iter().rev().take(if is_continued { 1 } else { usize::MAX });
                if role.reads() || is_continued && !writers.contains(&pass) {
                    let flows = sources.filter(|&&from| from != pass).map(|&from| Flow { from, object, is_continued });
                    nodes[pass].inputs.extend(flows);
                }
                was_read |= role.reads();
                if role.writes() && !matches!(role, Role::Uploaded | Role::Discarded) {
                    let surface = |pass: usize| outline.passes[pass].targets.iter().find(|it| it.0.object == object);
                    let is_fresh = std::mem::take(&mut was_read);
                    writers.retain(|&earlier| !is_fresh && surface(earlier) != surface(pass));
                    writers.insert(pass);
                    nodes[pass].outputs.insert(object);
                }
            }
        }
        nodes
    }
}

/// For each pass that feeds others, a lane in which to draw its line, such that no two lines overlap.
pub fn lanes(nodes: &[PassNode]) -> BTreeMap<usize, usize> {
    let flows = nodes.iter().enumerate().flat_map(|(to, node)| node.inputs.iter().map(move |flow| (flow.from, to)));
    let mut last_readers = BTreeMap::new();
    last_readers.extend(flows);
    let mut busy_until = Vec::new();
    let assign = |(from, to): (usize, usize)| {
        let lane = busy_until.iter().position(|&end| end <= from).unwrap_or(busy_until.len());
        busy_until.resize(busy_until.len().max(lane + 1), 0);
        busy_until[lane] = to;
        (from, lane)
    };
    last_readers.into_iter().map(assign).collect()
}
