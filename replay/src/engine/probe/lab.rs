//! The replay that probes draw on.

use std::{cell::OnceCell, collections::BTreeSet, ops::Range, rc::Rc};

use afterimage_analysis::{
    edit::Patches,
    probe::Raster,
    state::{Rejections, Tracker},
};
use afterimage_format::{
    Op,
    api::{Effect, Returns},
    constants::*,
};
use afterimage_gl::{Result, step};
use wasm_bindgen::JsValue;

use super::{Session, boards::Boards, pieces::Buffers, programs::Programs, raster};
use crate::player::Player;

pub struct Basis(Rc<Patches>, Rc<Rejections>);

impl Basis {
    pub fn of(tracker: &Tracker) -> Self {
        Self(tracker.patches().clone(), tracker.rejections().clone())
    }
}

impl PartialEq for Basis {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) && self.1 == other.1
    }
}

/// It leaves out the calls that the exact replay rejected, so it may have more extensions without curing a bug.
pub struct Lab {
    pub player: Player,
    pub programs: Programs,
    pub boards: Boards,
    pub buffers: Buffers,
    /// Whether later draws may depend on the canvas's colours.
    pub canvas_is_copied: bool,
    /// The position of the draw that it was started for, if that is one alone.
    pub subject: Option<usize>,
    canvas_samples: OnceCell<u32>,
}

/// The page's queries would be in the way of ours. A deleted program could not be made current again.
fn is_wanted(op: Op) -> bool {
    let is_in_the_way = matches!(op.family(), Op::beginQuery | Op::endQuery | Op::deleteProgram);
    !is_in_the_way && op.function().returns != Returns::Readback
}

/// What is deleted but still attached must go into our framebuffers too.
fn is_wanted_in_setup(op: Op) -> bool {
    is_wanted(op) && op.effect() != Effect::Delete
}

impl Lab {
    pub fn is_fit(&self) -> bool {
        !self.player.gl().is_context_lost() && !self.player.gl().is_spoiled()
    }

    /// Whether any of these calls draws, clears, blits or presents.
    pub fn touches_targets(&self, positions: Range<usize>) -> bool {
        let (ops, skipped) = (self.player.capture().calls.ops(), &self.player.patches().skipped);
        positions.filter(|it| !skipped.contains(it)).any(|it| ops[it].writes_targets() || ops[it].is_pseudo())
    }

    pub fn canvas_samples(&self) -> u32 {
        *self.canvas_samples.get_or_init(|| {
            let borrow = self.player.gl().borrow();
            borrow.set(step!(bindFramebuffer(FRAMEBUFFER, JsValue::NULL))).map_or(0, |()| borrow.uint(SAMPLES))
        })
    }
}

/// Takes the lab to the start of the capture. It will leave out the calls at the `skipped` positions.
pub fn start(session: &mut Session, mut skipped: BTreeSet<usize>) -> Result<&mut Lab> {
    let mut canvas_is_copied = false;
    session.tracker.walk(|step| {
        let op = step.call.op;
        skipped.extend((!step.took_effect || !is_wanted(op)).then_some(step.position));
        let copies = op == Op::blitFramebuffer || op.name().starts_with("copyTex");
        canvas_is_copied |= copies && step.state.read_framebuffer.value.is_none();
    });
    let mut patches = Patches::clone(session.tracker.patches());
    patches.skipped = skipped;

    let rehearsal = session.probes.rehearsal.take().map(|player| (player, Default::default(), Default::default()));
    let earlier = session.probes.lab.take().map(|Lab { player, programs, boards, buffers, .. }| {
        boards.delete(player.gl());
        (player, programs, buffers)
    });
    let (player, programs, buffers) = match earlier.or(rehearsal).filter(|kept| kept.0.can_start_again()) {
        Some(mut kept) => kept.0.start_again(patches.into(), is_wanted_in_setup).map(|()| kept)?,
        None => {
            let player = Player::set_up(session.source().clone(), patches.into(), is_wanted_in_setup, |_, _| ())?;
            (player, Default::default(), Default::default())
        }
    };
    player.enable("OES_element_index_uint");
    player.gl().take_errors();
    let (boards, subject, canvas_samples) = Default::default();
    Ok(session.probes.lab.insert(Lab { player, programs, boards, buffers, canvas_is_copied, subject, canvas_samples }))
}

/// Takes the lab on to just before the call at `position`.
pub fn approach(session: &mut Session, position: usize) -> Result<&mut Lab> {
    let lab = session.probes.lab.as_mut().filter(|lab| lab.player.position() <= position);
    let lab = lab.ok_or("the probes' replay has gone past this command")?;
    lab.player.approach(position).map(|()| lab)
}

/// Runs the page's call at `position` with other fixed-function state.
pub fn run_under(session: &mut Session, position: usize, other: Raster) -> Result<()> {
    let own = Raster::of(session.tracker.seek(position + 1));
    let player = &mut approach(session, position)?.player;
    raster::change(player.gl(), &own, &other)?;
    player.step()?;
    raster::change(player.gl(), &other, &own)
}
