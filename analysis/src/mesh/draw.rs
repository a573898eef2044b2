//! What a draw call asks for, whichever of its many forms it has.

use afterimage_format::{Call, api::constants::*};

use crate::buffers::Element;

/// One draw of a multi-draw, or the whole of any other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// The first vertex, or the byte offset of the first index.
    pub start: u64,
    pub count: u32,
    pub instances: u32,
    pub base_vertex: i64,
    pub base_instance: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    pub mode: u32,
    /// `None` if it is not indexed.
    pub index: Option<Element>,
    pub parts: Vec<Part>,
}

impl Draw {
    pub fn of(call: Call) -> Option<Self> {
        let mode = call.uint("mode").filter(|_| call.op.is_draw())?;
        let list = |one, many| call.list(one).or_else(|| call.list(many)).unwrap_or_default();
        let index = call.uint("type").and_then(Element::of);
        let starts = if index.is_some() { list("offset", "offsets") } else { list("first", "firsts") };
        let (instances, base_vertices) = (list("instanceCount", "instanceCounts"), list("baseVertex", "baseVertices"));
        let base_instances = list("baseInstance", "baseInstances");
        let parts = starts.iter().zip(list("count", "counts")).take(call.uint("drawcount").unwrap_or(1) as usize);
        let parts = parts.enumerate().map(|(part, (&start, &count))| Part {
            start: start as u64,
            count: count as u32,
            instances: instances.get(part).map_or(1, |&instances| instances as u32),
            base_vertex: base_vertices.get(part).map_or(0, |&base| base as i32).into(),
            base_instance: base_instances.get(part).map_or(0, |&base| base as u32),
        });
        Some(Self { mode, index, parts: parts.collect() })
    }

    /// Of all instances. An index that restarts a strip counts as a vertex.
    pub fn primitives(&self) -> u64 {
        let each = |part: &Part| u64::from(primitive_count(self.mode, part.count)) * u64::from(part.instances);
        self.parts.iter().map(each).fold(0, u64::saturating_add)
    }

    pub fn instances(&self) -> u32 {
        self.parts.iter().map(|part| part.instances).max().unwrap_or(0)
    }
}

pub fn primitive_count(mode: u32, vertices: u32) -> u32 {
    match mode {
        LINES => vertices / 2,
        LINE_LOOP if vertices < 2 => 0,
        LINE_STRIP => vertices.saturating_sub(1),
        TRIANGLES => vertices / 3,
        TRIANGLE_STRIP | TRIANGLE_FAN => vertices.saturating_sub(2),
        _ => vertices,
    }
}

/// How many vertices one primitive has.
pub fn corners(mode: u32) -> usize {
    match mode {
        POINTS => 1,
        LINES | LINE_LOOP | LINE_STRIP => 2,
        _ => 3,
    }
}

/// The corners of the `nth` primitive in a run of `vertices`, wound as WebGL winds them. Points and lines repeat their last.
pub fn primitive(mode: u32, nth: u32, vertices: u32) -> [u32; 3] {
    match mode {
        LINES => [2 * nth, 2 * nth + 1, 2 * nth + 1],
        LINE_LOOP | LINE_STRIP => [nth, (nth + 1) % vertices, (nth + 1) % vertices],
        TRIANGLES => [3 * nth, 3 * nth + 1, 3 * nth + 2],
        TRIANGLE_STRIP => [nth + nth % 2, nth + 1 - nth % 2, nth + 2],
        TRIANGLE_FAN => [0, nth + 1, nth + 2],
        _ => [nth; 3],
    }
}
