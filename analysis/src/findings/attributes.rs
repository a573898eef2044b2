//! `attribute-out-of-range` and `attribute-disabled`

use std::ops::RangeInclusive;

use afterimage_format::api::constants::*;

use super::{
    Drawing, Rule, Severity,
    bytes::Bytes,
    census::Census,
    collector::{Collector, Detail},
    wording::{name, quoted, since, vector},
};
use crate::{
    buffers::Field,
    probe::Vertex,
    state::{Constant, Origin, VertexInput},
    text::{counted, grouped},
};

/// The least and the greatest vertex that the draw fetches. `None` if only a replay could tell.
fn vertices(it: &Drawing, bytes: &mut Bytes) -> Option<RangeInclusive<u64>> {
    let restarts = it.state.context.webgl == 2;
    let spans = it.draw.parts.iter().filter(|part| part.count > 0 && part.instances > 0).filter_map(|part| {
        let Some(element) = it.draw.index else {
            return Some([part.start, part.start.saturating_add(u64::from(part.count) - 1)]);
        };
        let range = part.start..part.start.saturating_add(u64::from(part.count) * element.bytes() as u64);
        let buffer = it.state.bound_buffer(ELEMENT_ARRAY_BUFFER).value?;
        let span = bytes.search(it, (buffer, range), ("indices", element.bytes()), |bytes| {
            let restart = restarts.then(|| element.greatest() as u64);
            let index = |bytes: &[u8]| bytes.iter().rev().fold(0, |index, &byte| index << 8 | u64::from(byte));
            let indices = bytes.chunks_exact(element.bytes()).map(index).filter(|&index| Some(index) != restart);
            indices.map(|index| [index; 2]).reduce(union)
        })?;
        Some(span.map(|index| index.saturating_add_signed(part.base_vertex)))
    });
    spans.reduce(union).map(|[least, greatest]| least..=greatest)
}

fn union(a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The rows of its buffer that the draw fetches for an attribute.
fn rows(it: &Drawing, input: &VertexInput, bytes: &mut Bytes) -> Option<RangeInclusive<u64>> {
    let divisor = input.attribute.divisor.value;
    if divisor == 0 {
        return vertices(it, bytes);
    }
    let parts = it.draw.parts.iter().filter(|part| part.count > 0 && part.instances > 0);
    let spans =
        parts.map(|it| [0, (it.instances - 1) / divisor].map(|row| u64::from(row) + u64::from(it.base_instance)));
    spans.reduce(union).map(|[least, greatest]| least..=greatest)
}

/// Returns whether the draw reads past a buffer.
pub fn check_range(it: &Drawing, bytes: &mut Bytes, out: &mut Collector) -> bool {
    let mut reads_past = false;
    for input in it.arrays() {
        let pointer = input.attribute.pointer;
        let (Some(id), Some(field)) = (pointer.value.buffer, Field::of_pointer("", &pointer.value)) else { continue };
        let size = it.state.buffers.get(id).map(|buffer| buffer.size).unwrap_or_default();
        let held = field.rows_in(usize::try_from(size.value).unwrap_or(usize::MAX));
        let Some(last) = rows(it, input, bytes).map(|rows| *rows.end()).filter(|&last| last >= held as u64) else {
            continue;
        };
        // The capture could not describe the buffer, so its size means nothing.
        if size.value == 0 && it.capture.notes.iter().any(|note| note.object == Some(id)) {
            continue;
        }
        reads_past = true;
        let fault = it.fault(Rule::AttributeOutOfRange, Severity::Error).about([id]);
        // The columns of a matrix are one fault.
        out.add(fault.grouped_by((it.program(), input.name.split('[').next(), id)), || {
            let unit = if input.attribute.divisor.value == 0 { "vertex" } else { "instance row" };
            let message = format!(
                "The draw reads {} up to {unit} {}, but {id} holds only {}: it has {}, and the pointer {} takes {} every {} \
                 from offset {}. Browsers give zeros past the end, or refuse the draw.",
                quoted(&input.name),
                grouped(last),
                grouped(held as u64),
                counted(size.value as usize, "byte"),
                since(pointer.origin),
                field.bytes(),
                field.stride,
                field.offset,
            );
            let needed = last.saturating_mul(field.stride).saturating_add(field.offset).saturating_add(field.bytes());
            let sharer = it.arrays().find(|other| {
                let theirs = other.attribute.pointer.value;
                other.location != input.location && theirs.buffer == Some(id) && theirs.offset == field.offset
            });
            let fix = match sharer {
                Some(other) => format!(
                    "{} reads the same bytes. Bind the buffer of {} to ARRAY_BUFFER before its vertexAttribPointer.",
                    quoted(&other.name),
                    quoted(&input.name)
                ),
                None => format!(
                    "Give {id} at least {} bytes, or correct the draw's count or indices, or the pointer's size, stride \
                     and offset.",
                    grouped(needed)
                ),
            };
            Detail::new(message, fix).caused_by(pointer.origin.max(size.origin))
        });
    }
    reads_past
}

pub fn check_disabled(it: &Drawing, census: &Census, out: &mut Collector) {
    for input in it.inputs.iter().filter(|input| !input.attribute.enabled.value) {
        let (pointer, enabled, constant) = (input.attribute.pointer, input.attribute.enabled, input.constant);
        let Some(buffer) = pointer.value.buffer else { continue };
        let is_chosen = constant.value != Constant::default() || matches!(constant.origin, Origin::Command(_));
        let was_just_pointed = census.is_since_previous_draw(it.command, pointer.origin);
        if is_chosen && !(was_just_pointed && pointer.origin > constant.origin) {
            continue;
        }
        // Without vertex arrays, a mesh that lacks an attribute inherits the pointer of one that has it.
        let is_left_over = !was_just_pointed && census.serves_another_mesh(it, input);
        let severity = if is_left_over { Severity::Hint } else { Severity::Warning };
        let fault = it.fault(Rule::AttributeDisabled, severity).about([buffer]);
        out.add(fault.grouped_by((it.program(), input.name.split('[').next())), || {
            let by = if let Origin::Command(command) = enabled.origin {
                format!("#{command} disabled its array")
            } else {
                "its array is not enabled".into()
            };
            let message = format!(
                "{} at location {} points into {} {}, but {by}. Every vertex gets the constant {}.",
                quoted(&input.name),
                input.location,
                name(Some(buffer)),
                since(pointer.origin),
                vector(&constant.value.values[..input.glsl.rows.into()]),
            );
            let fix = format!("Call enableVertexAttribArray({}) while this vertex array is bound.", input.location);
            let was_disabled_here = matches!(enabled.origin, Origin::Command(_));
            Detail::new(message, fix).caused_by(if was_disabled_here { enabled.origin } else { pointer.origin })
        });
    }
}

/// The call that gave an attribute its value at a vertex.
pub fn nan_origin(it: &Drawing, input: &VertexInput, vertex: Vertex) -> Origin {
    let (pointer, divisor) = (input.attribute.pointer.value, input.attribute.divisor.value);
    let row = vertex.instance.checked_div(divisor).unwrap_or(vertex.index);
    let uploaded = || {
        let (field, buffer) = (Field::of_pointer("", &pointer)?, it.state.buffers.get(pointer.buffer?)?);
        Some(buffer.writer(field.offset.saturating_add(u64::from(row) * field.stride)))
    };
    if input.attribute.enabled.value { uploaded().unwrap_or_default() } else { input.constant.origin }
}
