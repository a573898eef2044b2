//! Finds passes: runs of draws, clears and blits that write the same attachments.

use std::ops::Range;

use afterimage_format::{Capture, ObjectId, Op, constants::*};
use serde::{Deserialize, Serialize};

use crate::state::{Step, Surface};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pass {
    /// The passes of a frame cover all its calls, unless it writes no target at all.
    pub commands: Range<usize>,
    pub positions: Range<usize>,
    /// `None` for the canvas.
    pub framebuffer: Option<ObjectId>,
    /// Each attachment with its aspect: colours first.
    pub targets: Vec<(Surface, u32)>,
    /// That of the first attachment.
    pub size: [u32; 2],
    pub draws: usize,
    /// False if every draw and clear has its colours masked, as in a shadow pass.
    pub writes_colour: bool,
    /// The last command that writes its targets.
    pub last_write: usize,
}

impl Pass {
    /// The attachment that best shows what the pass did.
    pub fn result(&self) -> Option<(Surface, u32)> {
        let written = self.targets.iter().find(|&&(_, aspect)| self.writes_colour || aspect != COLOR);
        written.or(self.targets.first()).copied()
    }
}

pub(super) struct Finder<'a> {
    capture: &'a Capture,
    passes: Vec<Pass>,
    frame: usize,
    /// Where the next pass would begin: at the first call since the last write that prepares for one.
    boundary: Option<usize>,
    /// The groups opened since the last write, and still open.
    fresh_groups: usize,
    /// Whether a call since the last write may have changed the targets.
    may_differ: bool,
}

impl<'a> Finder<'a> {
    pub fn new(capture: &'a Capture) -> Self {
        Self { capture, passes: Vec::new(), frame: 0, boundary: None, fresh_groups: 0, may_differ: true }
    }

    pub fn see(&mut self, step: &Step) {
        while self.capture.frames.get(self.frame).is_some_and(|frame| frame.calls.end <= step.position) {
            (self.frame, self.may_differ) = (self.frame + 1, true);
        }
        match step.call.op.family() {
            op if op.writes_targets() && !op.is_pseudo() => self.write(step),
            Op::pushGroup => {
                self.fresh_groups += 1;
                self.boundary.get_or_insert(step.position);
            }
            Op::popGroup if self.fresh_groups == 0 => self.boundary = Some(step.position + 1),
            Op::popGroup => self.fresh_groups -= 1,
            Op::bindFramebuffer if step.call.uint("target") == Some(READ_FRAMEBUFFER) => {}
            Op::bindFramebuffer
            | Op::framebufferTexture2D
            | Op::framebufferTextureLayer
            | Op::framebufferRenderbuffer
            | Op::framebufferTextureMultiviewOVR
            | Op::deleteFramebuffer
            | Op::deleteTexture
            | Op::deleteRenderbuffer => {
                self.may_differ = true;
                self.boundary.get_or_insert(step.position);
            }
            _ => {}
        }
    }

    fn write(&mut self, step: &Step) {
        let boundary = self.boundary.take().unwrap_or(step.position);
        self.fresh_groups = 0;
        if std::mem::take(&mut self.may_differ) {
            self.begin_if_new(step, boundary);
        }
        if let Some(pass) = self.passes.last_mut() {
            pass.draws += usize::from(step.call.op.is_draw());
            pass.last_write = step.command;
            let mask = step.state.settings.get(COLOR_WRITEMASK);
            pass.writes_colour |=
                step.call.op == Op::blitFramebuffer || mask.is_none_or(|mask| mask.value.contains(&1.0));
        }
    }

    fn begin_if_new(&mut self, step: &Step, boundary: usize) {
        let Some(frame) = self.capture.frames.get(self.frame) else { return };
        let framebuffer = step.state.draw_framebuffer.value;
        let attached = step.state.attachments(framebuffer);
        let targets: Vec<_> = attached.iter().map(|target| (target.surface, target.aspect())).collect();
        let start = match self.passes.last_mut().filter(|pass| pass.positions.end == frame.calls.end) {
            Some(pass) if pass.framebuffer == framebuffer && pass.targets == targets => return,
            Some(pass) => {
                pass.positions.end = boundary;
                boundary
            }
            None => frame.calls.start,
        };
        let image = targets.first().and_then(|&(surface, _)| step.state.image(surface));
        let size = image.map_or([0; 2], |image| [image.size[0], image.size[1]]);
        let positions = start..frame.calls.end;
        self.passes.push(Pass {
            commands: 0..0,
            positions,
            framebuffer,
            targets,
            size,
            draws: 0,
            writes_colour: false,
            last_write: 0,
        });
    }

    pub fn finish(mut self) -> Vec<Pass> {
        for pass in &mut self.passes {
            pass.commands = super::tree::commands_in(self.capture, &pass.positions);
        }
        self.passes
    }
}
