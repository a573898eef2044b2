//! Compares two captures: which draw's result differs first, and which of its inputs did that.
//!
//! Draws are [aligned](align) by what they do. Both captures are replayed until a search finds a stride with two
//! results. Each input that differs there is a suspect, with calls that put the other capture's value back,
//! and replaying with those ranks them.

pub mod align;
mod growth;
mod pairing;
mod plan;
mod plane;
mod rank;
mod remedy;
mod report;
mod search;
mod suspects;
pub mod writes;

use std::{
    ops::{Index, IndexMut},
    rc::Rc,
};

use afterimage_format::{Capture, stack::Site};
use serde::{Deserialize, Serialize};

pub use growth::{Growth, growth};
pub use pairing::Pairing;
pub use plane::{Place, Plane};
pub use report::{Cause, Changes, Diff, First, Kind};
pub use search::compare;

use crate::{picture::Pixels, state::Rejections};

/// A is what was, and B what is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    A,
    B,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::A { Self::B } else { Self::A }
    }
}

/// One of something for each capture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Both<T> {
    pub a: T,
    pub b: T,
}

impl<T> Both<T> {
    pub fn from_fn(mut make: impl FnMut(Side) -> T) -> Self {
        Self { a: make(Side::A), b: make(Side::B) }
    }

    pub fn each<'a, U>(&'a self, mut make: impl FnMut(&'a T) -> U) -> Both<U> {
        Both { a: make(&self.a), b: make(&self.b) }
    }

    pub fn differ(&self) -> bool
    where
        T: PartialEq,
    {
        self.a != self.b
    }
}

impl<T> Both<Option<T>> {
    pub fn transpose(self) -> Option<Both<T>> {
        Some(Both { a: self.a?, b: self.b? })
    }
}

impl<T> Index<Side> for Both<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        if side == Side::A { &self.a } else { &self.b }
    }
}

impl<T> IndexMut<Side> for Both<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        if side == Side::A { &mut self.a } else { &mut self.b }
    }
}

/// A capture, with what a replay of the whole of it found.
pub struct Subject {
    pub capture: Rc<Capture>,
    pub rejections: Rc<Rejections>,
    pub picture: Pixels,
}

/// The replays that a comparison needs.
pub trait Replays {
    /// What a place holds before the call at `position`. `None` if it cannot be read.
    fn read(&mut self, side: Side, position: usize, place: Place) -> Option<Plane>;

    /// The same, in a replay of another capture.
    fn read_in(&mut self, capture: Capture, position: usize, places: &[Place]) -> Vec<Option<Plane>>;
}

fn file_name(site: &Site) -> &str {
    site.url.rsplit('/').find(|part| !part.is_empty()).unwrap_or("the page")
}

/// `water.js:88`: the innermost place in the page's own code, or else the innermost of all. That may be a helper that
/// everything calls, so its first caller in another file follows.
fn short_place(stack: &[Site]) -> Option<String> {
    let mut own = stack.iter().filter(|site| !site.url.contains("node_modules"));
    let innermost = own.next().or(stack.first())?;
    let caller = own.find(|site| site.url != innermost.url);
    let text = |site: &Site| format!("{}:{}", file_name(site), site.line);
    Some(text(innermost) + &caller.map(|caller| format!(" (from {})", text(caller))).unwrap_or_default())
}
