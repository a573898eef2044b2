//! Asks the GPU about single draws, by drawing them again with other shaders and other state.
//!
//! Probes run on a replay of their own, the [`Lab`], so the exact one stays as the page had it.

mod bench;
mod boards;
mod examine;
mod fates;
mod fragments;
mod gauge;
mod glsl;
mod history;
mod lab;
mod overlay;
mod pieces;
mod programs;
mod raster;
mod screen;
mod sheet;
mod sweep;
mod values;

use std::rc::Rc;

use afterimage_analysis::{
    probe::{Fragment, Need, Targets, needless},
    state::Tracker,
};
use afterimage_format::constants::*;
use afterimage_gl::Result;

use self::{bench::Bench, fates::Progress, fragments::Covering, lab::Lab, programs::Variant};
use super::{Session, fault};
use crate::player::Player;

pub(super) use self::{fates::fates, history::history, overlay::overlay, values::Rerun};

/// What a session keeps from one probe to the next.
#[derive(Default)]
pub(super) struct Probes {
    /// The edits and rejections that the rest holds for.
    basis: Option<lab::Basis>,
    lab: Option<Lab>,
    /// The replay that found the rejected calls. Its programs are linked already, so the lab takes it over.
    rehearsal: Option<Player>,
    fates: Progress,
    /// The last answer of [`fragments`], with its draw and pixel. A debugger asks for the same one again and again.
    fragments: Option<(usize, [u32; 2], Vec<Fragment>)>,
}

impl Probes {
    pub fn after_rehearsal(tracker: &Tracker, player: Player) -> Self {
        Self { basis: Some(lab::Basis::of(tracker)), rehearsal: Some(player), ..Self::default() }
    }

    /// Whether the rejected calls are known under the tracker's edits.
    pub fn has_rehearsed(&self, tracker: &Tracker) -> bool {
        self.basis.as_ref() == Some(&lab::Basis::of(tracker))
    }
}

/// Starts the lab with only the draws that the one at `position` depends on.
fn start_for(session: &mut Session, position: usize) -> Result<()> {
    let skipped = needless(&mut session.tracker, |other| (other == position).then_some(Need::Inputs));
    lab::start(session, skipped)?.subject = Some(position);
    Ok(())
}

/// Forgets what was found under other edits. The session must know which calls are rejected.
fn prepare(session: &mut Session) {
    if !session.probes.has_rehearsed(&session.tracker) {
        session.probes = Probes { basis: Some(lab::Basis::of(&session.tracker)), ..Probes::default() };
    }
}

/// The position of a draw that ran.
fn position_of_draw(session: &mut Session, at: usize) -> Result<usize> {
    prepare(session.skipping(&[])?);
    let position = session.position_after(at)? - 1;
    let op = session.capture().calls.ops()[position];
    let problem = match () {
        () if !op.is_draw() => format!("is {}, which draws no primitives", op.name()),
        () if session.tracker.patches().skipped.contains(&position) => "is switched off".into(),
        () if session.tracker.rejections().contains_key(&position) => {
            "was rejected by WebGL, so it drew nothing".into()
        }
        () => return Ok(position),
    };
    Err(fault(format!("command {at} {problem}")))
}

/// A pixel from the top left, as WebGL counts it.
fn from_bottom(size: [u32; 2], [x, y]: [u32; 2]) -> Result<[u32; 2]> {
    let [width, height] = size;
    let outside = || fault(format!("pixel {x}, {y} lies outside the target, which is {width}×{height}"));
    (x < width && y < height).then(|| [x, height - 1 - y]).ok_or_else(outside)
}

/// Every primitive of a draw that lies on a pixel, in order. The pixel counts from the top left.
pub(super) fn fragments(session: &mut Session, at: usize, pixel: [u32; 2]) -> Result<Vec<Fragment>> {
    let position = position_of_draw(session, at)?;
    if let Some((.., known)) = session.probes.fragments.as_ref().filter(|known| (known.0, known.1) == (at, pixel)) {
        return Ok(known.clone());
    }
    let place = from_bottom(Targets::of(session.state(at)?).size, pixel)?;
    start_for(session, position)?;
    let bench = Bench::before(session, position)?;
    let mut covering = Covering::find(&bench, place)?;
    let is_split = covering.is_split();
    for nth in 0..covering.fragments.len() {
        covering.test(&bench, nth)?;
        if is_split {
            covering.commit(&bench, nth)?;
        }
    }
    bench.check()?;
    drop(bench);
    session.probes.fragments = Some((at, pixel, covering.fragments.clone()));
    Ok(covering.fragments)
}

/// A draw with one stage replaced by `source`, which gives out values through `afterimage_emit`.
pub(super) fn rerun<'a>(session: &'a mut Session, at: usize, stage: u32, source: &str) -> Result<Rerun<'a>> {
    let position = position_of_draw(session, at)?;
    // A draw changes none of its own inputs, so it does not matter if a part of it has run.
    if !session.probes.lab.as_ref().is_some_and(|lab| lab.subject == Some(position) && lab.is_fit()) {
        start_for(session, position)?;
    }
    let bench = Bench::before(session, position)?;
    let source = Some(Rc::from(source));
    let variant = if stage == VERTEX_SHADER { Variant::Vertices(source) } else { Variant::Shaded(source, Vec::new()) };
    Ok(Rerun { program: bench.program(variant)?, bench })
}
