//! The draws of two captures as one list.

use std::collections::{BTreeMap, BTreeSet};

use super::{Both, Changes};
use crate::sheet::{Cell, Heading, Sheet};

/// A draw and its partner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pairing {
    pub commands: Both<Option<usize>>,
    /// Empty if nothing happened to it.
    pub change: &'static str,
}

impl Changes {
    /// `draws` are each capture's commands that draw. The list is in B's order.
    pub fn pairings(&self, draws: Both<&[usize]>) -> Vec<Pairing> {
        let moved: BTreeMap<_, _> = self.reordered.iter().map(|it| (it.b, it.a)).collect();
        let moved_from: BTreeSet<_> = moved.values().collect();
        let changed: BTreeSet<_> = self.changed.iter().map(|it| it.b).collect();
        let mut rest = draws.a.iter().copied().filter(|a| !moved_from.contains(a)).peekable();
        let removed = |a| Pairing { commands: Both { a: Some(a), b: None }, change: "removed" };
        let mut list = Vec::new();
        for &b in draws.b {
            list.extend(std::iter::from_fn(|| rest.next_if(|a| self.removed.binary_search(a).is_ok())).map(removed));
            let (a, change) = match moved.get(&b) {
                Some(&a) => (Some(a), "reordered"),
                None if self.inserted.binary_search(&b).is_ok() => (None, "inserted"),
                None => (rest.next(), if changed.contains(&b) { "changed" } else { "" }),
            };
            list.push(Pairing { commands: Both { a, b: Some(b) }, change });
        }
        list.extend(rest.map(removed));
        list
    }
}

impl Pairing {
    /// Each capture's last draw up to a row.
    pub fn moment(list: &[Self], row: usize) -> Both<Option<usize>> {
        Both::from_fn(|side| list.iter().take(row + 1).rev().find_map(|it| it.commands[side]))
    }

    pub fn sheet(list: Vec<Self>) -> Sheet {
        let headings = vec![Heading::numbers("A", 6), Heading::numbers("B", 6), Heading::text("draw", 9)];
        Sheet::of(headings, list, |Self { commands, change }| {
            let [a, b] =
                [commands.a, commands.b].map(|it| it.map(|it| Cell::plain(format!("#{it}"))).unwrap_or_default());
            vec![a, b, if change.is_empty() { Cell::dim("same") } else { Cell::plain(change) }]
        })
    }
}
