//! Moving through a capture.

use std::{collections::BTreeMap, rc::Rc};

use afterimage_format::{Call, Capture};

use super::{Origin, State};
use crate::edit::Patches;

/// The GL error of each call that the replay rejected, by position.
pub type Rejections = BTreeMap<usize, u32>;

/// Checkpoints lie at least this many calls apart, and there are at most `MOST_CHECKPOINTS`.
const CHECKPOINT_CALLS: usize = 2048;
const MOST_CHECKPOINTS: usize = 128;

/// One call, as [`Tracker::walk`] shows it.
pub struct Step<'a> {
    pub position: usize,
    /// The call's number; for a pseudo-call, the next command's.
    pub command: usize,
    pub call: Call<'a>,
    /// After the call.
    pub state: &'a State,
    /// False if the call was rejected or is switched off.
    pub took_effect: bool,
    /// It set state to what that already was.
    pub redundant: bool,
}

/// The state at any place in a capture. Stepping forward costs one call, and a jump starts from the nearest checkpoint.
pub struct Tracker {
    capture: Rc<Capture>,
    rejections: Rc<Rejections>,
    patches: Rc<Patches>,
    state: State,
    /// The next call to apply, and its number.
    position: usize,
    command: usize,
    /// The state before every `spacing`th call, as far as the tracker has been.
    checkpoints: Vec<State>,
    spacing: usize,
}

impl Tracker {
    pub fn new(capture: Rc<Capture>, rejections: Rc<Rejections>, patches: Rc<Patches>) -> Self {
        let mut state = State::new(&capture.context);
        for position in 0..capture.setup.len() {
            if let Some(call) = capture.setup.get(position, &capture.operands) {
                state.apply(&capture, call, capture.setup.result(position), Origin::Setup);
            }
        }
        let spacing = CHECKPOINT_CALLS.max(capture.calls.len() / MOST_CHECKPOINTS);
        let checkpoints = vec![state.clone()];
        Self { capture, rejections, patches, state, position: 0, command: 0, checkpoints, spacing }
    }

    pub fn capture(&self) -> &Rc<Capture> {
        &self.capture
    }

    pub fn rejections(&self) -> &Rc<Rejections> {
        &self.rejections
    }

    pub fn patches(&self) -> &Rc<Patches> {
        &self.patches
    }

    /// The state before the call at `position`. Past the last call, the final state.
    pub fn seek(&mut self, position: usize) -> &State {
        let position = position.min(self.capture.calls.len());
        let nearest = (position / self.spacing).min(self.checkpoints.len() - 1);
        if !(nearest * self.spacing..=position).contains(&self.position) {
            self.state = self.checkpoints[nearest].clone();
            self.position = nearest * self.spacing;
            self.command = self.capture.commands_before(self.position);
        }
        while self.position < position {
            self.step(|_| ());
        }
        &self.state
    }

    /// The state after a numbered command.
    pub fn after(&mut self, command: usize) -> Option<&State> {
        let position = self.capture.position(command)?;
        Some(self.seek(position + 1))
    }

    /// Shows `visit` every call of every frame, in order.
    pub fn walk(&mut self, mut visit: impl FnMut(Step)) {
        self.seek(0);
        while self.position < self.capture.calls.len() {
            self.step(&mut visit);
        }
    }

    fn step(&mut self, visit: impl FnOnce(Step)) {
        let Self { capture, patches, state, position, command, .. } = self;
        let (at, number) = (*position, *command);
        *position += 1;
        let Some(call) = patches.call(capture, at) else { return };
        *command += usize::from(!call.op.is_pseudo());

        let origin = Origin::Command(number as u32);
        for (inserted, origin) in patches.before(at) {
            state.apply(capture, inserted, None, origin);
        }
        let took_effect = !patches.skipped.contains(&at) && !self.rejections.contains_key(&at);
        let redundant = took_effect && state.apply(capture, call, capture.calls.result(at), origin);
        visit(Step { position: at, command: number, call, state, took_effect, redundant });
        if *position == self.checkpoints.len() * self.spacing {
            self.checkpoints.push(state.clone());
        }
    }
}
