//! The tree as a list of rows, and search.

use std::collections::BTreeSet;

use super::{NodeKind, Outline};
use crate::{
    state::Tracker,
    text::{Line, Span},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// An index into the outline's nodes.
    Node(usize),
    Command(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    pub item: Item,
    pub depth: u32,
}

impl Outline {
    /// The rows that show. With a filter, so do only the nodes that hold a command which it keeps.
    pub fn rows(&self, collapsed: &BTreeSet<usize>, filter: Option<&dyn Fn(usize) -> bool>) -> Vec<Row> {
        let keeps = |command: usize| filter.is_none_or(|keeps| keeps(command));
        let mut rows = Vec::new();
        // The end of each node that is open, outermost first, and the next command to list.
        let (mut open, mut next) = (Vec::new(), 0);
        let mut hidden_below = None;
        let mut list_until = |rows: &mut Vec<Row>, end: usize, depth: Option<usize>| {
            if let Some(depth) = depth {
                let kept = (next..end).filter(|&command| keeps(command));
                rows.extend(kept.map(|command| Row { item: Item::Command(command), depth: depth as u32 }));
            }
            next = next.max(end);
        };
        for (index, node) in self.nodes.iter().map(Some).chain([None]).enumerate() {
            let depth = node.map_or(0, |node| node.depth);
            if hidden_below.is_some_and(|hidden| depth > hidden) {
                continue;
            }
            while let Some(end) = (open.len() > depth as usize).then(|| open.pop()).flatten() {
                list_until(&mut rows, end, Some(open.len() + 1));
            }
            let Some(node) = node else { break };
            list_until(&mut rows, node.commands.start, Some(open.len()));
            let is_shown = filter.is_none() || node.commands.clone().any(keeps);
            rows.extend(is_shown.then_some(Row { item: Item::Node(index), depth }));
            hidden_below = (!is_shown || collapsed.contains(&index)).then_some(depth);
            match hidden_below {
                Some(_) => list_until(&mut rows, node.commands.end, None),
                None => open.push(node.commands.end),
            }
        }
        rows
    }

    /// The nodes that hold a command.
    pub fn ancestors(&self, command: usize) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(move |&index| self.nodes[index].commands.contains(&command))
    }

    pub fn can_collapse(&self, node: usize) -> bool {
        self.nodes.get(node).is_some_and(|node| !matches!(node.kind, NodeKind::Event(_)))
    }
}

fn line(tracker: &Tracker, command: usize) -> Option<Line> {
    Some(Line::call(tracker.patches().call(tracker.capture(), tracker.capture().position(command)?)?))
}

/// Each command that exists, with its call on one line.
pub fn lines(tracker: &Tracker, commands: &[usize]) -> Vec<(usize, Line)> {
    commands.iter().filter_map(|&command| Some((command, line(tracker, command)?))).collect()
}

/// The commands whose line holds every word of `query`, in any case. Labels count, and `#12` finds command 12.
pub fn search(tracker: &Tracker, query: &str) -> Vec<usize> {
    let (capture, query) = (tracker.capture(), query.to_lowercase());
    if let Some(command) = query.trim().strip_prefix('#').and_then(|number| number.parse().ok()) {
        return capture.position(command).map(|_| command).into_iter().collect();
    }
    let matches = |&command: &usize| {
        let line = line(tracker, command).unwrap_or_default();
        let labels = line.0.iter().filter_map(|span| match span {
            Span::Object(object) => capture.object(*object)?.label.as_deref(),
            _ => None,
        });
        let text = labels.fold(line.to_string(), |text, label| text + " " + label).to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    (0..capture.command_count()).filter(matches).collect()
}
