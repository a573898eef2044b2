//! A draw's primitives by number, and ways to cut a draw into pieces.

use std::ops::Range;

use super::Primitive;
use crate::mesh::{Draw, Part, corners, primitive, primitive_count};

/// The primitives of one instance of one part.
pub struct Topology {
    mode: u32,
    /// Empty if the vertices simply count up from `first`.
    indices: Vec<u32>,
    first: u32,
    /// The number of each run's first primitive, and its places. A restart index ends a run.
    runs: Vec<(u32, Range<u32>)>,
    pub primitives: u32,
}

impl Topology {
    /// `elements` is the whole index buffer. `restarts` is whether the greatest index starts a new strip.
    pub fn new(draw: &Draw, part: &Part, elements: &[u8], restarts: bool) -> Self {
        let (mut indices, mut cuts) = (Vec::new(), Vec::new());
        if let Some(element) = draw.index {
            let bytes = usize::try_from(part.start).ok().and_then(|start| elements.get(start..)).unwrap_or_default();
            for (place, index) in (0..part.count).zip(bytes.chunks_exact(element.bytes())) {
                let index = element.read(index).unwrap_or_default();
                cuts.extend((restarts && index == element.greatest()).then_some(place));
                indices.push((index as i64 + part.base_vertex) as u32);
            }
        }
        cuts.push(if draw.index.is_some() { indices.len() as u32 } else { part.count });
        let (mut runs, mut primitives, mut start) = (Vec::new(), 0, 0);
        for end in cuts {
            let count = primitive_count(draw.mode, end - start);
            runs.extend((count > 0).then_some((primitives, start..end)));
            (primitives, start) = (primitives + count, end.saturating_add(1));
        }
        Self { mode: draw.mode, indices, first: part.start as u32, runs, primitives }
    }

    /// Whether the primitives follow one another from the first place, with no restart.
    pub fn is_one_run(&self) -> bool {
        matches!(&self.runs[..], [(_, places)] if places.start == 0)
    }

    fn vertex(&self, place: u32) -> u32 {
        self.indices.get(place as usize).copied().unwrap_or(self.first.wrapping_add(place))
    }

    /// The vertices of a primitive, wound as WebGL winds them. Points and lines repeat their last.
    pub fn corners(&self, nth: u32) -> [u32; 3] {
        let run = self.runs.partition_point(|&(first, _)| first <= nth).checked_sub(1);
        let Some((first, places)) = run.map(|run| &self.runs[run]) else { return [0; 3] };
        primitive(self.mode, nth - first, places.len() as u32).map(|corner| self.vertex(places.start + corner))
    }

    /// The indices that draw these primitives as a plain list.
    pub fn listed(&self, primitives: Range<u32>) -> Vec<u32> {
        primitives.flat_map(|nth| self.corners(nth).into_iter().take(corners(self.mode))).collect()
    }

    /// The indices that draw the triangles' edges as `LINES`.
    pub fn edges(&self) -> Vec<u32> {
        (0..self.primitives).map(|nth| self.corners(nth)).flat_map(|[a, b, c]| [a, b, b, c, c, a]).collect()
    }

    /// From the least vertex to the greatest.
    pub fn span(&self) -> Range<u32> {
        if self.indices.is_empty() {
            return self.first..self.first.saturating_add(self.runs.last().map_or(0, |(_, places)| places.end));
        }
        let all = || self.runs.iter().flat_map(|(_, places)| places.clone()).map(|place| self.vertex(place));
        all().min().unwrap_or(0)..all().max().map_or(0, |last| last.saturating_add(1))
    }
}

/// Primitives that follow one another in a draw.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Whole,
    Parts(Range<u32>),
    Instances { part: u32, instances: Range<u32> },
    Primitives { part: u32, instance: u32, primitives: Range<u32> },
}

impl From<Primitive> for Piece {
    fn from(Primitive { part, instance, index }: Primitive) -> Self {
        Self::Primitives { part, instance, primitives: index..index.saturating_add(1) }
    }
}

impl Piece {
    /// The same primitives, named as narrowly as can be. `count` tells how many an instance of a part has.
    pub fn narrowed<E>(mut self, draw: &Draw, count: impl Fn(u32) -> Result<u32, E>) -> Result<Self, E> {
        loop {
            self = match self {
                Self::Whole => Self::Parts(0..draw.parts.len() as u32),
                Self::Parts(parts) if parts.len() == 1 => {
                    let instances = draw.parts.get(parts.start as usize).map_or(0, |part| part.instances);
                    Self::Instances { part: parts.start, instances: 0..instances }
                }
                Self::Instances { part, instances } if instances.len() == 1 => {
                    Self::Primitives { part, instance: instances.start, primitives: 0..count(part)? }
                }
                narrowest => return Ok(narrowest),
            };
        }
    }

    /// All that a draw sends after one primitive. An instance of its part has `count` of them.
    pub fn after(draw: &Draw, Primitive { part, instance, index }: Primitive, count: u32) -> [Self; 3] {
        let instances = draw.parts.get(part as usize).map_or(0, |part| part.instances);
        [
            Self::Primitives { part, instance, primitives: index + 1..count },
            Self::Instances { part, instances: instance + 1..instances },
            Self::Parts(part + 1..draw.parts.len() as u32),
        ]
    }

    pub fn single(&self) -> Option<Primitive> {
        let &Self::Primitives { part, instance, ref primitives } = self else { return None };
        (primitives.len() == 1).then_some(Primitive { part, instance, index: primitives.start })
    }

    /// At most `ways` smaller pieces, in order. It must be narrowed.
    pub fn split(&self, ways: u32) -> Vec<Self> {
        let cut = |range: &Range<u32>| {
            let (step, end) = ((range.len() as u32).div_ceil(ways).max(1), range.end);
            range.clone().step_by(step as usize).map(move |start| start..end.min(start.saturating_add(step)))
        };
        match *self {
            Self::Whole => Vec::new(),
            Self::Parts(ref parts) => cut(parts).map(Self::Parts).collect(),
            Self::Instances { part, ref instances } => {
                cut(instances).map(|instances| Self::Instances { part, instances }).collect()
            }
            Self::Primitives { part, instance, ref primitives } => {
                cut(primitives).map(|primitives| Self::Primitives { part, instance, primitives }).collect()
            }
        }
    }
}
