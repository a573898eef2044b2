//! Cuts two aligned captures into strides, after each of which both have made the same writes.

use std::{ops::Range, rc::Rc};

use super::{Both, Place, Side, align::Alignment, writes::Write};

/// A pair of writes, a write that one capture lacks, or a run of writes that come in another order.
#[derive(Clone, Debug)]
pub struct Stride {
    pub writes: Both<Range<usize>>,
    /// The positions before which the results are read.
    pub ends: Both<usize>,
    /// Where the results are.
    pub spots: Rc<Vec<Both<Place>>>,
    pub has_draw: bool,
}

/// A write, and its partner if it has one.
pub type Pair = Both<Option<usize>>;

pub struct Plan<'a> {
    pub writes: Both<&'a [Write]>,
    pub alignment: Alignment,
    /// The last has no writes, and stands for the final pictures.
    pub strides: Vec<Stride>,
}

impl<'a> Plan<'a> {
    /// `lengths` are the numbers of calls.
    pub fn new(writes: Both<&'a [Write]>, lengths: Both<usize>) -> Self {
        let mut plan = Self { writes, alignment: Alignment::new(writes), strides: Vec::new() };
        let mut next = Both { a: 0, b: 0 };
        // The places that stand for each other, as the latest pairs have it, or else as the first do.
        let mut counterparts = vec![Both { a: Place::CANVAS, b: Place::CANVAS }];
        let all = Both::from_fn(|side| 0..writes[side].len());
        plan.pairs(&all).into_iter().rev().for_each(|pair| plan.note_spots(pair, &mut counterparts));
        while next.a < writes.a.len() || next.b < writes.b.len() {
            let ranges = plan.ranges_from(next);
            next = ranges.each(|range| range.end);
            let stride = plan.stride(ranges, lengths, &mut counterparts);
            plan.strides.push(stride);
        }
        let spots = Rc::new(vec![Both { a: Place::CANVAS, b: Place::CANVAS }]);
        plan.strides.push(Stride { writes: next.each(|&end| end..end), ends: lengths, spots, has_draw: false });
        plan
    }

    fn ranges_from(&self, start: Both<usize>) -> Both<Range<usize>> {
        let partners = &self.alignment.partners;
        let is_alone = Both::from_fn(|side| partners[side].get(start[side]).is_some_and(Option::is_none));
        let mut end = Both::from_fn(|side| match (is_alone[side], is_alone[side.other()]) {
            // Writes that take the place of others may have the same result, but only all together.
            (true, true) => start[side] + partners[side][start[side]..].iter().take_while(|it| it.is_none()).count(),
            (false, true) => start[side],
            _ => start[side] + 1,
        });
        let mut seen = start;
        while seen != end {
            for side in [Side::A, Side::B] {
                let furthest = partners[side][seen[side]..end[side]].iter().flatten().max();
                seen[side] = end[side];
                end[side.other()] = end[side.other()].max(furthest.map_or(0, |partner| partner + 1));
            }
        }
        Both::from_fn(|side| start[side]..end[side])
    }

    /// Those that only A has, then all of B's.
    pub fn pairs(&self, ranges: &Both<Range<usize>>) -> Vec<Pair> {
        let partners = &self.alignment.partners;
        let removed = ranges.a.clone().filter(|&a| partners.a[a].is_none()).map(|a| Both { a: Some(a), b: None });
        removed.chain(ranges.b.clone().map(|b| Both { a: partners.b[b], b: Some(b) })).collect()
    }

    pub fn writes_of(&self, pair: Pair) -> Both<Option<&'a Write>> {
        Both::from_fn(|side| Some(&self.writes[side][pair[side]?]))
    }

    /// Adds the places that a pair writes, or moves them to the end.
    fn note_spots(&self, pair: Pair, spots: &mut Vec<Both<Place>>) {
        let Some(writes) = self.writes_of(pair).transpose() else { return };
        for &(key, a) in writes.a.targets.iter() {
            for &(_, b) in writes.b.targets.iter().filter(|(other, _)| *other == key) {
                spots.retain(|spot| *spot != Both { a, b });
                spots.push(Both { a, b });
            }
        }
    }

    fn stride(&self, ranges: Both<Range<usize>>, lengths: Both<usize>, counterparts: &mut Vec<Both<Place>>) -> Stride {
        let (mut spots, mut has_draw) = (Vec::new(), false);
        for pair in self.pairs(&ranges) {
            self.note_spots(pair, &mut spots);
            self.note_spots(pair, counterparts);
            let side = if pair.b.is_some() { Side::B } else { Side::A };
            for write in self.writes_of(pair)[side].iter() {
                has_draw |= write.op.is_draw();
                for (_, place) in write.targets.iter() {
                    let known = counterparts.iter().rfind(|spot| spot[side] == *place);
                    spots.extend(known.filter(|spot| !spots.contains(spot)).copied());
                }
            }
        }
        let ends = Both::from_fn(|side| {
            let (all, range) = (self.writes[side], &ranges[side]);
            let theirs = self.writes[side.other()].get(ranges[side.other()].start);
            // A capture with no write here is read beside whichever of its writes goes to the same places.
            let goes_on = |last: &&Write| {
                let is_here = |(_, place): &(u32, Place)| spots.iter().any(|spot| spot[side] == *place);
                theirs.is_some_and(|it| it.frame == last.frame) && last.targets.iter().any(is_here)
            };
            let last = all[..range.end].last().filter(|last| !range.is_empty() || goes_on(last));
            last.map_or_else(|| all.get(range.end).map_or(lengths[side], |next| next.position), |last| last.end)
        });
        let shared = self.strides.last().map(|last| last.spots.clone()).filter(|last| **last == spots);
        Stride { writes: ranges, ends, spots: shared.unwrap_or_else(|| spots.into()), has_draw }
    }

    /// Runs of strides that draw to the same places, one after another, and then the final pictures.
    pub fn passes(&self) -> Vec<Range<usize>> {
        let frame = |stride: &Stride| self.writes.b.get(stride.writes.b.start).map(|write| write.frame);
        let mut passes = Vec::<Range<usize>>::new();
        for (index, stride) in self.strides.iter().enumerate().filter(|(_, stride)| stride.has_draw) {
            let goes_on = |last: &Stride| {
                last.spots == stride.spots && (frame(last) == frame(stride) || stride.writes.b.is_empty())
            };
            match passes.last_mut().filter(|pass| pass.end == index && goes_on(&self.strides[index - 1])) {
                Some(pass) => pass.end += 1,
                None => passes.push(index..index + 1),
            }
        }
        passes.push(self.strides.len() - 1..self.strides.len());
        passes
    }

    /// Whether a pair's inputs are known to differ.
    pub fn has_changed(&self, pair: Pair) -> bool {
        self.writes_of(pair).each(|write| write.map(|write| &write.traits)).differ()
    }
}
