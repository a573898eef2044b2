//! Uniform blocks, decoded from their buffers.

use afterimage_format::{
    Arg, Capture,
    api::glsl::{GlslType, Scalar},
    model::{BlockLayout, Variable},
    object::split_element,
};

use super::{Entry, SHOWN_ELEMENTS, Section, glsl_value, group_members, pipeline::buffer};
use crate::{
    state::{BoundBlock, Contents, State, typed},
    text::{self, Line},
};

/// More than any GPU allows a block, so that a file cannot make us read without end.
const MOST_BYTES: u32 = 1 << 20;

/// An engine's material block can have a member for every feature. More zeros than this are put aside.
const MOST_ZEROS: usize = 16;

pub fn section(capture: &Capture, state: &State, bound: &BoundBlock) -> Section {
    let range = bound.range.value;
    let held = buffer(state, range.buffer);
    let held =
        if range.size == 0 { held } else { held.dim(" offset ").number(range.offset).dim(" size ").number(range.size) };
    let mut entries = vec![
        Entry::new("Binding", Line::new().number(bound.binding.value)).set_by(bound.binding.origin),
        Entry::new("Buffer", held).set_by(bound.range.origin),
    ];
    let end = range.bytes().end.min(range.offset.saturating_add(bound.block.bytes.min(MOST_BYTES).into()));
    match range.buffer.and_then(|id| state.buffers.get(id)).map(|buffer| buffer.contents(capture, range.offset..end)) {
        Some(Ok(contents)) => entries.extend(members(capture, state, bound, &contents)),
        Some(Err(error)) => entries.push(Entry::new("Contents", Line::new().warning(error))),
        None => {}
    }
    let subtitle = Line::new().dim(text::bytes(bound.block.bytes.into()));
    Section { subtitle, ..Section::new(format!("Block {}", bound.block.name), entries) }
}

pub fn members(capture: &Capture, state: &State, bound: &BoundBlock, contents: &Contents) -> Vec<Entry> {
    let uniforms = state.link_in_use(capture).into_iter().flat_map(|link| &link.uniforms);
    let mut members: Vec<_> = uniforms.filter_map(|uniform| Some((uniform.layout?, &uniform.variable))).collect();
    members.retain(|(layout, _)| layout.block == bound.index);
    members.sort_by_key(|(layout, _)| layout.offset);
    let elements = members.into_iter().flat_map(|(layout, variable)| {
        let count = variable.size.min(MOST_BYTES / layout.array_stride.max(16));
        (0..count).filter_map(move |element| member(variable, layout, element, contents))
    });
    let mut entries: Vec<_> = elements.collect();
    let is_zero = |entry: &Entry| entry.value.to_string().chars().all(|it| "0, []".contains(it));
    if entries.iter().filter(|entry| is_zero(entry)).count() <= MOST_ZEROS {
        return group_members(entries);
    }
    let zeros: Vec<_> = entries.extract_if(.., |entry| is_zero(entry)).map(|it| Entry { extra: true, ..it }).collect();
    let heading = Entry::new("Zero", Line::new().dim(text::counted(zeros.len(), "member")));
    [group_members(entries), vec![heading], zeros].concat()
}

/// Where in its block each number of one element lies, column by column.
pub fn component_offsets(glsl: &'static GlslType, layout: BlockLayout, element: u32) -> impl Iterator<Item = usize> {
    let start = u64::from(layout.offset) + u64::from(element) * u64::from(layout.array_stride);
    let cells =
        (0..glsl.columns.into()).flat_map(move |column| (0..glsl.rows.into()).map(move |row: u64| (column, row)));
    cells.map(move |(column, row)| {
        let (major, minor) = if layout.row_major && glsl.columns > 1 { (row, column) } else { (column, row) };
        usize::try_from(start + major * u64::from(layout.matrix_stride) + minor * 4).unwrap_or(usize::MAX)
    })
}

fn member(variable: &Variable, layout: BlockLayout, element: u32, contents: &Contents) -> Option<Entry> {
    let glsl = GlslType::of(variable.glsl_type.0)?;
    let (base, _) = split_element(&variable.name);
    let name = if base == variable.name { base.into() } else { format!("{base}[{element}]") };

    let offsets: Vec<_> = component_offsets(glsl, layout, element).collect();
    let writes = || contents.writes.iter().filter(|(place, ..)| offsets.iter().any(|offset| place.contains(offset)));
    let values: Option<Vec<_>> =
        offsets.iter().map(|&offset| scalar(glsl.scalar, contents.bytes.get(offset..)?)).collect();
    let value = match values {
        None => Line::new().warning("past the end of the buffer"),
        Some(_) if writes().any(|&(.., by_gpu)| by_gpu) => Line::new().dim("written by the GPU: see the buffer"),
        Some(values) => glsl_value(&name, glsl, &values),
    };
    let origin = writes().map(|&(_, origin, _)| origin).max().unwrap_or_default();
    let entry = Entry::new(name, value).aside(format!("{} +{}", glsl.name, offsets.first()?)).set_by(origin);
    Some(Entry { extra: element >= SHOWN_ELEMENTS, ..entry })
}

pub fn scalar(scalar: Scalar, bytes: &[u8]) -> Option<Arg<'static>> {
    let bits = u32::from_le_bytes(*bytes.first_chunk()?);
    let word = match scalar {
        Scalar::Float => f32::from_bits(bits).into(),
        Scalar::Int => bits.cast_signed().into(),
        _ => bits.into(),
    };
    Some(typed(scalar, word))
}
