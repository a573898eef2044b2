//! Pairs the writes of two captures by what they do.

use std::{cmp::Reverse, collections::HashMap, ops::Range};

use afterimage_format::api::Effect;

use super::{
    Both, Side,
    writes::{Write, hash},
};

/// The most pairs of writes that are weighed against each other in one stretch.
const MOST_WEIGHINGS: usize = 4_000_000;

/// For each write of each capture, the index of its partner in the other.
pub struct Alignment {
    pub partners: Both<Vec<Option<usize>>>,
}

type Key = fn(&Write) -> u64;

fn class(write: &Write) -> (usize, u8) {
    (write.frame, [Effect::Draw, Effect::Clear].iter().position(|&it| it == write.op.effect()).unwrap_or(2) as u8)
}

fn everything(write: &Write) -> u64 {
    hash((class(write), &write.traits))
}

/// What stays the same while an object moves.
fn mesh_and_material(write: &Write) -> u64 {
    let traits = &write.traits;
    hash((class(write), traits.target, traits.program, traits.arguments, traits.geometry, traits.textures))
}

/// 0 for writes that have too little in common to be one write that changed.
fn likeness(a: &Write, b: &Write) -> u32 {
    if class(a) != class(b) {
        return 0;
    }
    let (a, b) = (&a.traits, &b.traits);
    let shared = [
        (a.program == b.program, 16),
        (a.geometry == b.geometry, 12),
        (a.target == b.target, 12),
        (a.arguments == b.arguments, 8),
        (a.textures == b.textures, 6),
        (a.settings == b.settings, 4),
    ];
    let uniforms = a.uniforms.iter().zip(&b.uniforms).filter(|(a, b)| a == b).count();
    let uniforms = (16 * uniforms).checked_div(a.uniforms.len().max(b.uniforms.len())).unwrap_or(16) as u32;
    let sum = shared.iter().filter(|(is_shared, _)| *is_shared).map(|(_, weight)| weight).sum::<u32>() + uniforms;
    let is_related = a.program == b.program || a.geometry == b.geometry || a.arguments == b.arguments;
    // Squared, so that one good pair outweighs two poor ones.
    if is_related { sum * sum } else { 0 }
}

impl Alignment {
    pub fn new(writes: Both<&[Write]>) -> Self {
        let mut alignment = Self { partners: writes.each(|list| vec![None; list.len()]) };
        alignment.pair_by_key(writes, everything, true);
        alignment.pair_by_key(writes, mesh_and_material, true);
        alignment.fill_stretches(writes, |a, b| u32::from(a.traits == b.traits && class(a) == class(b)));
        alignment.pair_by_key(writes, everything, false);
        alignment.pair_by_marks(writes);
        alignment.fill_stretches(writes, likeness);
        alignment
    }

    fn pair(&mut self, a: usize, b: usize) {
        (self.partners.a[a], self.partners.b[b]) = (Some(b), Some(a));
    }

    fn unpaired(&self, side: Side, range: Range<usize>) -> Vec<usize> {
        range.filter(|&index| self.partners[side][index].is_none()).collect()
    }

    /// Pairs writes with equal keys wherever they are, in order.
    fn pair_by_key(&mut self, writes: Both<&[Write]>, key: Key, only_unique: bool) {
        let mut groups = HashMap::<u64, Both<Vec<usize>>>::new();
        for side in [Side::A, Side::B] {
            for index in self.unpaired(side, 0..writes[side].len()) {
                groups.entry(key(&writes[side][index])).or_default()[side].push(index);
            }
        }
        for group in groups.values().filter(|group| !only_unique || (group.a.len(), group.b.len()) == (1, 1)) {
            group.a.iter().zip(&group.b).for_each(|(&a, &b)| self.pair(a, b));
        }
    }

    /// Finds the draws that both moved and changed, by inputs that only one draw has in each capture: one of all, or
    /// one of those with its program.
    fn pair_by_marks(&mut self, writes: Both<&[Write]>) {
        // How many writes have each value of each input, and the last of them.
        let mut holders = HashMap::<u64, Both<(usize, usize)>>::new();
        for side in [Side::A, Side::B] {
            for (index, write) in writes[side].iter().enumerate().filter(|(_, write)| write.op.is_draw()) {
                let traits = &write.traits;
                let inputs = [&traits.geometry, &traits.textures, &traits.settings].into_iter().chain(&traits.uniforms);
                for mark in inputs.enumerate().flat_map(|input| [(input, Some(traits.program)), (input, None)]) {
                    let holder = holders.entry(hash((write.frame, traits.target, mark))).or_default();
                    holder[side] = (holder[side].0 + 1, index);
                }
            }
        }
        let mut votes = HashMap::<_, usize>::new();
        for holder in holders.values().filter(|holder| (holder.a.0, holder.b.0) == (1, 1)) {
            *votes.entry((holder.a.1, holder.b.1)).or_default() += 1;
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_unstable_by_key(|&(pair, count)| (Reverse(count), pair));
        for ((a, b), _) in votes {
            if self.partners.a[a].or(self.partners.b[b]).is_none() {
                self.pair(a, b);
            }
        }
    }

    /// Pairs what lies between the pairs that are in order.
    fn fill_stretches(&mut self, writes: Both<&[Write]>, weigh: fn(&Write, &Write) -> u32) {
        let mut start = (0, 0);
        for end in self.in_order().into_iter().chain([(writes.a.len(), writes.b.len())]) {
            let (a, b) = (self.unpaired(Side::A, start.0..end.0), self.unpaired(Side::B, start.1..end.1));
            for (i, j) in best_pairs(a.len(), b.len(), |i, j| weigh(&writes.a[a[i]], &writes.b[b[j]])) {
                self.pair(a[i], b[j]);
            }
            start = (end.0 + 1, end.1 + 1);
        }
    }

    /// The most pairs that have one order in both captures. The others have moved.
    pub fn in_order(&self) -> Vec<(usize, usize)> {
        let pairs: Vec<_> = self.partners.a.iter().enumerate().filter_map(|(a, b)| Some((a, (*b)?))).collect();
        // A longest increasing subsequence: the last pair of the best run of each length, and each pair's predecessor.
        let (mut tails, mut previous) = (Vec::<usize>::new(), Vec::new());
        for (index, &(_, b)) in pairs.iter().enumerate() {
            let length = tails.partition_point(|&tail| pairs[tail].1 < b);
            previous.push(length.checked_sub(1).map(|shorter| tails[shorter]));
            tails.splice(length..tails.len().min(length + 1), [index]);
        }
        let run = std::iter::successors(tails.last().copied(), |&index| previous[index]);
        let mut run: Vec<_> = run.map(|index| pairs[index]).collect();
        run.reverse();
        run
    }
}

/// The pairs in order with the greatest total weight. A stretch too long for that is taken in pieces.
fn best_pairs(rows: usize, columns: usize, weigh: impl Fn(usize, usize) -> u32) -> Vec<(usize, usize)> {
    let piece = if rows.saturating_mul(columns) <= MOST_WEIGHINGS { rows.max(columns) } else { 128 };
    let (mut pairs, mut row, mut column) = (Vec::new(), 0, 0);
    while row < rows && column < columns {
        let (height, width) = (piece.min(rows - row), piece.min(columns - column));
        let mut found = best_in_table(height, width, |i, j| weigh(row + i, column + j));
        let is_last = (row + height, column + width) == (rows, columns);
        // The end of a piece is paired without knowing what follows.
        found.truncate(if is_last { found.len() } else { found.len().div_ceil(2) });
        pairs.extend(found.iter().map(|(i, j)| (row + i, column + j)));
        (row, column) = match found.last() {
            Some((i, j)) if !is_last => (row + i + 1, column + j + 1),
            _ => (row + height, column + width),
        };
    }
    pairs
}

fn best_in_table(rows: usize, columns: usize, weigh: impl Fn(usize, usize) -> u32) -> Vec<(usize, usize)> {
    let cell = |i: usize, j: usize| i * (columns + 1) + j;
    let mut best = vec![0_u32; cell(rows, columns) + 1];
    for i in (0..rows).rev() {
        for j in (0..columns).rev() {
            best[cell(i, j)] =
                (weigh(i, j) + best[cell(i + 1, j + 1)]).max(best[cell(i + 1, j)]).max(best[cell(i, j + 1)]);
        }
    }
    let (mut pairs, mut i, mut j) = (Vec::new(), 0, 0);
    while i < rows && j < columns {
        let weight = weigh(i, j);
        if weight > 0 && best[cell(i, j)] == weight + best[cell(i + 1, j + 1)] {
            pairs.push((i, j));
            (i, j) = (i + 1, j + 1);
        } else if best[cell(i, j)] == best[cell(i + 1, j)] {
            i += 1;
        } else {
            j += 1;
        }
    }
    pairs
}
