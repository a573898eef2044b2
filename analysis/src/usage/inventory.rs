//! Every object with its memory and use, and one object in full.

use std::{cmp::Reverse, collections::BTreeSet};

use afterimage_format::{Capture, ObjectId, ObjectKind, Op, api::constants::*, model::ObjectInfo, stack::Site};
use serde::{Deserialize, Serialize};

use super::{Role, Usage, Use};
use crate::{
    outline::Outline,
    reports::{Entry, Report, Section, stack_entry},
    sheet::{Cell, Heading, Sheet},
    state::State,
    text::{self, Line},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub id: ObjectId,
    pub label: Option<String>,
    pub description: String,
    pub bytes: u64,
    pub reads: u64,
    pub writes: u64,
    pub is_used: bool,
    pub is_deleted: bool,
}

/// The objects of one kind that were alive at the capture's end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub name: String,
    pub count: usize,
    pub bytes: u64,
    /// Of objects that no command used.
    pub unused_bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inventory {
    pub items: Vec<Item>,
    pub memory: Vec<Memory>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Size,
    Name,
    Use,
}

fn description(object: &ObjectInfo) -> String {
    let parts = [
        object.size.map(text::extent),
        object.format.map(|format| format.to_string()),
        object.target.filter(|target| target.0 != TEXTURE_2D).map(|it| it.to_string().replace("TEXTURE_", "")),
        (object.levels > 1).then(|| text::counted(object.levels as usize, "level")),
        (object.samples > 0).then(|| text::counted(object.samples as usize, "sample")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

impl Inventory {
    pub fn new(capture: &Capture, usage: &Usage) -> Self {
        let links_in_use = capture.links.iter().filter(|link| !usage.of(link.program).is_empty());
        let shaders: BTreeSet<_> = links_in_use.flat_map(|link| &link.shaders).map(|linked| linked.shader).collect();
        let item = |object: &ObjectInfo| {
            let uses = usage.of(object.id);
            Item {
                id: object.id,
                label: object.label.clone(),
                description: description(object),
                bytes: object.bytes,
                reads: uses.iter().filter(|it| it.role.reads() || it.role == Role::InUse).count() as u64,
                writes: uses.iter().filter(|it| it.role.writes()).count() as u64,
                is_used: !uses.is_empty() || shaders.contains(&object.id),
                is_deleted: object.deleted,
            }
        };
        let items: Vec<_> = capture.objects.iter().map(item).collect();
        let kinds = [
            ("Textures", ObjectKind::Texture),
            ("Renderbuffers", ObjectKind::Renderbuffer),
            ("Buffers", ObjectKind::Buffer),
        ];
        let memory = kinds.map(|(name, kind)| {
            let live = || items.iter().filter(|item| item.id.kind == kind && !item.is_deleted);
            let bytes = live().map(|item| item.bytes).fold(0, u64::saturating_add);
            let unused_bytes = live().filter(|item| !item.is_used).map(|item| item.bytes).fold(0, u64::saturating_add);
            Memory { name: name.into(), count: live().count(), bytes, unused_bytes }
        });
        Self { items, memory: memory.into() }
    }

    /// Those whose name, label or description holds every word of `query`.
    pub fn matching(&self, query: &str, only_unused: bool, order: Order) -> Vec<Item> {
        let query = query.to_lowercase();
        let matches = |item: &&Item| {
            let text =
                format!("{} {} {}", item.id, item.label.as_deref().unwrap_or(""), item.description).to_lowercase();
            query.split_whitespace().all(|word| text.contains(word)) && !(only_unused && item.is_used)
        };
        let mut items: Vec<_> = self.items.iter().filter(matches).cloned().collect();
        items.sort_by_key(|item| match order {
            Order::Size => Reverse(item.bytes),
            Order::Use => Reverse(item.reads + item.writes),
            Order::Name => Reverse(0),
        });
        items
    }
}

impl Item {
    pub fn sheet(items: Vec<Self>) -> Sheet {
        let headings = vec![
            Heading::text("object", 18),
            Heading::text("what", 32),
            Heading::numbers("size", 10),
            Heading::numbers("reads", 5),
            Heading::numbers("writes", 5),
            Heading::text("status", 7),
        ];
        let largest = items.iter().map(|item| item.bytes).max().unwrap_or(0) as f64;
        Sheet::of(headings, items, move |item| {
            let size = if item.bytes > 0 { Cell::plain(text::bytes(item.bytes)) } else { Cell::default() };
            let status = [(item.is_deleted, "deleted"), (!item.is_used, "unused")].into_iter().find(|it| it.0);
            vec![
                Line::new().object(Some(item.id)).into(),
                Cell::dim(&item.description),
                size.with_bar(item.bytes as f64, largest),
                Cell::count(item.reads),
                Cell::count(item.writes),
                Cell::dim(status.map_or("", |(_, status)| status)),
            ]
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectReport {
    pub report: Report,
    /// Each with its call's name, as an index into `functions`.
    pub uses: Vec<(Use, usize)>,
    pub functions: Vec<String>,
}

impl ObjectReport {
    /// `state` is the final one, and `resolve` applies source maps.
    pub fn new(
        capture: &Capture,
        usage: &Usage,
        state: &State,
        id: ObjectId,
        resolve: impl Fn(&Site) -> Option<Site>,
    ) -> Option<Self> {
        let object = capture.object(id)?;
        let facts = [
            ("Label", object.label.clone()),
            ("What", Some(description(object)).filter(|text| !text.is_empty())),
            ("Memory", (object.bytes > 0).then(|| text::bytes(object.bytes))),
            ("Status", object.deleted.then(|| "deleted".into())),
        ];
        let facts = facts.into_iter().filter_map(|(name, value)| Some(Entry::text(name, value?)));
        let parts = parts(state, id).into_iter().map(|(name, part)| Entry::new(name, Line::new().object(Some(part))));
        let sites = object.stack.into_iter().flat_map(|stack| capture.stack(stack));
        let mut sections = vec![
            Section::new(id, [Entry::text("Kind", id.kind.name())].into_iter().chain(facts).chain(parts)),
            Section::new("Created at", sites.map(|site| stack_entry(site, resolve(site)))),
        ];
        sections.retain(|section| !section.entries.is_empty());

        let op_of = |it: &Use| capture.command(it.command).map(|call| call.op);
        let ops: Vec<Op> = usage.of(id).iter().filter_map(op_of).collect::<BTreeSet<_>>().into_iter().collect();
        let uses = usage.of(id).iter().filter_map(|it| Some((*it, ops.binary_search(&op_of(it)?).ok()?))).collect();
        Some(Self { report: Report(sections), uses, functions: ops.iter().map(|op| op.name().into()).collect() })
    }

    pub fn sheet(&self, outline: &Outline) -> Sheet {
        let headings = vec![
            Heading::numbers("call", 7),
            Heading::text("function", 17),
            Heading::text("use", 17),
            Heading::numbers("pass", 4),
        ];
        let functions = self.functions.clone();
        let uses = self.uses.iter().map(|&(it, function)| (it, function, outline.pass_of(it.command))).collect();
        Sheet::of(headings, uses, move |&(Use { command, role }, function, pass)| {
            let what =
                if role.writes() { Line::new().number(role.describe()) } else { Line::new().plain(role.describe()) };
            let pass = pass.map(|pass| Cell::dim(pass + 1)).unwrap_or_default();
            vec![Cell::command(command), Cell::plain(&functions[function]), what.into(), pass]
        })
    }
}

/// The objects that a container holds.
fn parts(state: &State, id: ObjectId) -> Vec<(String, ObjectId)> {
    let named = |value: u32| Line::new().constant(value).to_string();
    let attached = state.attachments(Some(id)).into_iter().filter_map(|it| Some((named(it.point), it.surface.object?)));
    let stages =
        state.programs.get(id).and_then(|program| program.executable.as_ref()).into_iter().flat_map(|it| &it.stages);
    let array = state.vertex_arrays.get(id);
    let attributes = array.into_iter().flat_map(|array| &array.attributes);
    attached
        .chain(stages.map(|stage| (named(stage.shader.stage.0), stage.shader.shader)))
        .chain(attributes.filter_map(|(at, it)| Some((format!("Attribute {at}"), it.pointer.value.buffer?))))
        .chain(array.and_then(|array| Some(("Indices".into(), array.elements.value?))))
        .collect()
}
