//! Picks the draws that deserve a closer look.

use std::collections::{BTreeMap, BTreeSet};

use afterimage_format::ObjectId;

use super::Raster;
use crate::state::State;

/// What is known of a draw before it is examined.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Screened {
    pub command: usize,
    /// Draws that share a program, a target and their tests tend to share their faults.
    pub kin: ([Option<ObjectId>; 2], [u32; 3], [bool; 4]),
    pub is_lost: bool,
    pub has_nan_vertex: bool,
    pub has_nan_output: bool,
}

impl Screened {
    pub fn new(command: usize, state: &State) -> Self {
        let raster = Raster::of(state);
        let kin = (
            [state.current_program.value, state.draw_framebuffer.value],
            [raster.depth_function, raster.cull_mode, raster.front_face],
            [raster.culls, raster.scissors, raster.tests_stencil, raster.tests_depth],
        );
        Self { command, kin, ..Self::default() }
    }
}

/// The commands of at most `most` lost draws, and of as many with a NaN.
///
/// Groups of kin take turns. Those in which no draw shows go first: among draws that show, a lost one is mostly just hidden.
pub fn most_telling(draws: &[Screened], most: usize) -> BTreeSet<usize> {
    let mut some_show = BTreeMap::<_, bool>::new();
    draws.iter().for_each(|draw| *some_show.entry(draw.kin).or_default() |= !draw.is_lost);
    let pick = |stands_out: fn(&&Screened) -> bool| {
        let mut turns = BTreeMap::<_, usize>::new();
        let rank = |draw: &Screened| {
            let turn = *turns.entry(draw.kin).and_modify(|turn| *turn += 1).or_default();
            (turn, some_show.get(&draw.kin).copied(), draw.command)
        };
        let mut ranked: Vec<_> = draws.iter().filter(stands_out).map(rank).collect();
        ranked.sort_unstable();
        ranked.into_iter().take(most).map(|(.., command)| command)
    };
    pick(|draw| draw.has_nan_vertex || draw.has_nan_output).chain(pick(|draw| draw.is_lost)).collect()
}
