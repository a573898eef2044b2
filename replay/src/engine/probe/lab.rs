//! The replay that probes draw on.

use std::{cell::OnceCell, rc::Rc};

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
    canvas_samples: OnceCell<u32>,
}

/// The page's queries would be in the way of ours. A deleted program could not be made current again.
fn is_wanted(op: Op) -> bool {
    let is_in_the_way = matches!(op.family(), Op::beginQuery | Op::endQuery | Op::deleteProgram);
    !is_in_the_way && op.function().returns != Returns::Readback
}

impl Lab {
    fn new(session: &mut Session) -> Result<Self> {
        let mut patches = Patches::clone(session.tracker.patches());
        let mut canvas_is_copied = false;
        session.tracker.walk(|step| {
            let op = step.call.op;
            patches.skipped.extend((!step.took_effect || !is_wanted(op)).then_some(step.position));
            let copies = op == Op::blitFramebuffer || op.name().starts_with("copyTex");
            canvas_is_copied |= copies && step.state.read_framebuffer.value.is_none();
        });
        // What is deleted but still attached must go into our framebuffers too.
        let is_wanted_in_setup = |op: Op| is_wanted(op) && op.effect() != Effect::Delete;
        let player = Player::set_up(session.source().clone(), Rc::new(patches), is_wanted_in_setup, |_, _| ())?;
        player.enable("OES_element_index_uint");
        let (programs, boards, buffers, canvas_samples) = Default::default();
        Ok(Self { player, programs, boards, buffers, canvas_is_copied, canvas_samples })
    }

    pub fn canvas_samples(&self) -> u32 {
        *self.canvas_samples.get_or_init(|| {
            let borrow = self.player.gl().borrow();
            borrow.set(step!(bindFramebuffer(FRAMEBUFFER, JsValue::NULL))).map_or(0, |()| borrow.uint(SAMPLES))
        })
    }
}

/// Brings the lab to just before the call at `position`, unless it is anywhere from there to `latest`.
pub fn approach(session: &mut Session, position: usize, latest: usize) -> Result<&mut Lab> {
    let is_fit = |Lab { player, .. }: &Lab| {
        player.position() <= latest && !player.gl().is_context_lost() && !player.gl().is_spoiled()
    };
    let lab = match session.probes.lab.take().filter(is_fit) {
        Some(lab) => lab,
        None => Lab::new(session)?,
    };
    let lab = session.probes.lab.insert(lab);
    if lab.player.position() <= position {
        lab.player.approach(position)?;
    }
    Ok(lab)
}

/// Runs the page's call at `position` with other fixed-function state.
pub fn run_under(session: &mut Session, position: usize, other: Raster) -> Result<()> {
    let own = Raster::of(session.tracker.seek(position + 1));
    let player = &mut approach(session, position, position)?.player;
    raster::change(player.gl(), &own, &other)?;
    player.step()?;
    raster::change(player.gl(), &other, &own)
}
