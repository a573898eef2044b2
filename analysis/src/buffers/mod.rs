//! A buffer's bytes as a table, laid out as a draw reads them or as the user says.

mod custom;
mod field;

use afterimage_format::{
    Call, Capture, ObjectId,
    api::{constants::*, glsl::GlslType},
};
use serde::{Deserialize, Serialize};

pub use custom::{glsl_element, glsl_fields, interleaved};
pub use field::{Element, Field};

use crate::{
    reports::{Entry, block_members},
    sheet::{Cell, Heading, Sheet},
    state::{Contents, State},
    text::{Line, Span},
};

pub const HEX: &str = "hex";
const HEX_ROW_BYTES: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    Hex,
    Rows(Vec<Field>),
    /// A uniform block's members, already decoded.
    Members(Vec<Entry>),
}

/// What comes with a buffer's bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BufferInfo {
    pub buffer: ObjectId,
    pub usage: u32,
    /// The draw that `layouts` are taken from.
    pub draw: Option<usize>,
    /// Each way in which that draw uses the buffer, by name.
    pub layouts: Vec<(String, Layout)>,
    pub notes: Vec<String>,
}

impl BufferInfo {
    /// `choice` is `hex`, the name of one of the draw's layouts, or a custom layout. If empty, it is the first there is.
    pub fn layout(&self, choice: &str) -> Result<Layout, String> {
        let known = self.layouts.iter().find(|(name, _)| choice.is_empty() || name == choice);
        match (known, choice) {
            (Some((_, layout)), _) => Ok(layout.clone()),
            (None, "" | HEX) => Ok(Layout::Hex),
            (None, _) => custom::parse(choice).map(Layout::Rows),
        }
    }
}

/// The buffers that exist at a command, with their sizes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BufferList(pub Vec<(ObjectId, u64)>);

impl BufferList {
    pub fn new(state: &State) -> Self {
        Self(state.buffers.iter().map(|(id, buffer)| (id, buffer.size.value)).collect())
    }
}

/// The ways in which a draw, whose state this is, lays a buffer out.
pub fn layouts(capture: &Capture, state: &State, draw: Call, buffer: ObjectId, bytes: &[u8]) -> Vec<(String, Layout)> {
    let inputs = state.vertex_inputs(capture);
    let attributes = |per_instance: bool| {
        let arrays = inputs.iter().filter(|input| input.attribute.enabled.value);
        let arrays = arrays.filter(|input| (input.attribute.divisor.value > 0) == per_instance);
        let ours = arrays.filter(|input| input.attribute.pointer.value.buffer == Some(buffer));
        let mut fields: Vec<_> =
            ours.filter_map(|it| Field::of_pointer(&it.name, &it.attribute.pointer.value)).collect();
        fields.sort_by_key(|field| field.offset);
        fields
    };
    let is_bound = state.bound_buffer(ELEMENT_ARRAY_BUFFER).value == Some(buffer);
    let indices = draw.uint("type").filter(|_| is_bound).and_then(Element::of).map(|it| Field::new("index", it, 1));
    let rows = [
        ("vertices", attributes(false)),
        ("instances", attributes(true)),
        ("indices", indices.into_iter().collect()),
        ("feedback", recorded(capture, state, buffer).unwrap_or_default()),
    ];
    let rows = rows.into_iter().filter(|(_, fields): &(_, Vec<_>)| !fields.is_empty());
    let blocks = state.bound_blocks(capture).into_iter().filter(|bound| bound.range.value.buffer == Some(buffer));
    let blocks = blocks.map(|bound| {
        let range = bound.range.value.bytes();
        let [start, end] = [range.start, range.end].map(|edge| edge.min(bytes.len() as u64) as usize);
        let contents = Contents { bytes: bytes[start..end].into(), writes: Vec::new() };
        (bound.block.name.clone(), Layout::Members(block_members(capture, state, &bound, &contents)))
    });
    rows.map(|(name, fields)| (name.into(), Layout::Rows(fields))).chain(blocks).collect()
}

/// The outputs that transform feedback records into a buffer. Several buffers take one output each.
fn recorded(capture: &Capture, state: &State, buffer: ObjectId) -> Option<Vec<Field>> {
    let (ranges, varyings) = (state.feedback_ranges(), &state.link_in_use(capture)?.varyings);
    let index = ranges.iter().position(|range| range.buffer == Some(buffer))?;
    let ours = if ranges.len() > 1 { varyings.get(index..=index)? } else { varyings };
    let fields = ours.iter().filter_map(|varying| Some(glsl_fields(&varying.name, GlslType::of(varying.glsl_type.0)?)));
    Some(interleaved(fields.flatten().collect(), ranges[index].offset))
}

impl Layout {
    pub fn sheet(self, bytes: Vec<u8>) -> Sheet {
        match self {
            Self::Hex => hex(bytes),
            Self::Rows(fields) => rows(fields, bytes),
            Self::Members(members) => {
                let headings =
                    vec![Heading::text("member", 28), Heading::text("type, offset", 12), Heading::text("value", 56)];
                Sheet::of(headings, members.iter().flat_map(member_rows).collect(), Vec::clone)
            }
        }
    }
}

fn rows(fields: Vec<Field>, bytes: Vec<u8>) -> Sheet {
    let count = fields.iter().map(|field| field.rows_in(bytes.len())).max().unwrap_or(0);
    let own =
        [Heading::numbers("row", count.to_string().len()), Heading::numbers("byte", bytes.len().to_string().len())];
    let headings = own.into_iter().chain(fields.iter().flat_map(Field::headings)).collect();
    Sheet::new(headings, count, move |row| {
        let start =
            fields.iter().map(|field| field.offset.saturating_add(row as u64 * field.stride)).min().unwrap_or(0);
        [Cell::dim(row), Cell::dim(start)]
            .into_iter()
            .chain(fields.iter().flat_map(|it| it.cells(&bytes, row)))
            .collect()
    })
}

fn hex(bytes: Vec<u8>) -> Sheet {
    let words = (0..HEX_ROW_BYTES).step_by(4).map(|offset| Heading::text(format!("byte {offset}"), 11));
    let headings = [Heading::text("offset", 10)].into_iter().chain(words).collect();
    Sheet::new(headings, bytes.len().div_ceil(HEX_ROW_BYTES), move |row| {
        let start = row * HEX_ROW_BYTES;
        let word = |offset| {
            let digits: Vec<_> = bytes[start..].iter().skip(offset).take(4).map(|byte| format!("{byte:02x}")).collect();
            Cell::plain(digits.join(" "))
        };
        [Cell::dim(format!("{start:#010x}"))].into_iter().chain((0..HEX_ROW_BYTES).step_by(4).map(word)).collect()
    })
}

/// A matrix takes a row of the table for each of its own.
fn member_rows(member: &Entry) -> Vec<Vec<Cell>> {
    let row = |name: String, value: Line| vec![Cell::plain(name), Cell::dim(&member.aside), value.into()];
    let [Span::Matrix(rows)] = &member.value.0[..] else { return vec![row(member.name.clone(), member.value.clone())] };
    let named = (0..).zip(rows).map(|(index, values): (u8, _)| (format!("{} row {index}", member.name), values));
    named.map(|(name, values)| row(name, Line::new().number(values.join(", ")))).collect()
}
