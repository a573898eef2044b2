//! Which rows the tree has, which is selected, and how keys move through them.

use std::{collections::BTreeSet, sync::Arc};

use afterimage_analysis::{
    outline::{Item, Marks, Node, NodeKind, Outline, Row},
    protocol::Question,
};
use leptos::{ev::KeyboardEvent, prelude::*};

use crate::{
    engine::use_answer,
    model::{Bench, Route},
    widgets::VirtualList,
};

#[derive(Clone, Copy)]
pub struct Tree {
    pub bench: Bench,
    pub query: RwSignal<String>,
    pub draws_only: RwSignal<bool>,
    pub collapsed: RwSignal<BTreeSet<usize>>,
    pub rows: Memo<Arc<Vec<Row>>>,
    /// The selected row. While that is a node, the views show the node's last draw.
    pub cursor: Memo<Option<Item>>,
    pub list: VirtualList,
}

impl Tree {
    pub fn new(bench: Bench) -> Self {
        let (query, draws_only, collapsed) = (RwSignal::new(String::new()), RwSignal::new(false), RwSignal::default());
        let found = use_answer::<Vec<usize>>(bench.document, move || {
            Some(query.get()).filter(|query| !query.trim().is_empty()).map(|query| Question::Search { query })
        });
        let rows = Memo::new(move |_| {
            let (outline, found, draws_only) = (bench.outline(), found.get(), draws_only.get());
            let keeps = |command| {
                (!draws_only || outline.has(command, Marks::DRAW))
                    && found.as_ref().is_none_or(|found| found.binary_search(&command).is_ok())
            };
            let filter = (draws_only || found.is_some()).then_some(&keeps as &dyn Fn(usize) -> bool);
            Arc::new(outline.rows(&collapsed.read(), filter))
        });
        let node = bench.app.router.param::<usize>("node");
        let cursor = Memo::new(move |_| node.get().map(Item::Node).or_else(|| bench.at().map(Item::Command)));
        let list = VirtualList::new(move || rows.read().len());
        let tree = Self { bench, query, draws_only, collapsed, rows, cursor, list };

        Effect::new(move || {
            if let Some(Item::Command(command)) = cursor.get() {
                let outline = bench.document.outline.get_untracked();
                collapsed.maybe_update(|it| outline.ancestors(command).filter(|node| it.remove(node)).count() > 0);
            }
        });
        Effect::new(move || {
            let _filters = (cursor.get(), found.get(), draws_only.get());
            list.reveal(untrack(|| tree.cursor_index()).unwrap_or(0));
        });
        tree
    }

    fn cursor_index(self) -> Option<usize> {
        let cursor = self.cursor.get()?;
        self.rows.read().iter().position(|row| row.item == cursor)
    }

    pub fn selecting(self, route: Route, item: Item) -> Route {
        let outline = self.bench.outline();
        match item {
            Item::Command(command) => Bench::selecting(route, command),
            Item::Node(index) => {
                let Node { commands, kind, .. } = &outline.nodes[index];
                let last =
                    if matches!(kind, NodeKind::Frame(_)) { Outline::last_on_canvas } else { Outline::last_write };
                route
                    .with("at", last(&outline, commands.clone()).unwrap_or(commands.start.saturating_sub(1)))
                    .with("node", index)
            }
        }
    }

    pub fn set_collapsed(self, node: usize, is_collapsed: bool) {
        let mut collapsed = self.collapsed.write();
        if is_collapsed {
            collapsed.insert(node)
        } else {
            collapsed.remove(&node)
        };
    }

    pub fn on_key(self, event: &KeyboardEvent) {
        if event.alt_key() || event.meta_key() {
            return;
        }
        let (rows, here, outline) = (self.rows.get(), self.cursor_index(), self.bench.outline());
        let node = match self.cursor.get() {
            Some(Item::Node(node)) if outline.can_collapse(node) => Some((node, self.collapsed.read().contains(&node))),
            _ => None,
        };
        let moved = |by: isize| Some(here.map_or(0, |here| here.saturating_add_signed(by)));
        let target = match (event.key().as_str(), node) {
            ("ArrowRight", Some((node, true))) | ("ArrowLeft", Some((node, false))) => {
                self.set_collapsed(node, event.key() == "ArrowLeft");
                None
            }
            ("ArrowDown", _) | ("ArrowRight", Some(_)) => moved(1),
            ("ArrowUp", _) => moved(-1),
            ("PageDown", _) => moved(self.list.page() as isize),
            ("PageUp", _) => moved(-(self.list.page() as isize)),
            ("Home", _) => Some(0),
            ("End", _) => Some(usize::MAX),
            ("ArrowLeft", _) => here.and_then(|here| rows[..here].iter().rposition(|row| row.depth < rows[here].depth)),
            _ => return,
        };
        event.prevent_default();
        if let Some(row) = target.and_then(|index| rows.get(index).or(rows.last())) {
            self.bench.app.router.adjust(|route| self.selecting(route, row.item));
        }
    }
}
