//! `sync-read`, `compile-in-frame`, `unchanged-upload`, `could-instance` and `redundant-state`

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use afterimage_format::{
    Capture, ObjectId, ObjectKind, Op,
    api::{Effect, constants::*},
    blob::Hash,
};

use crate::{
    findings::{
        At, Rule, Severity,
        collector::{Collector, Detail, Fault},
        wording::{listed, name},
    },
    state::{Origin, Step},
    statistics::{Batcher, Reason},
    text::{self, counted, grouped},
    usage::accesses,
};

/// Less than these is not worth anyone's time.
const LEAST_RUN: usize = 10;
const LEAST_REDUNDANT: usize = 20;
const LEAST_REDUNDANT_PERCENT: usize = 10;
const LEAST_UPLOAD_BYTES: u64 = 256;

/// A streamed buffer takes thousands of writes, of which only the latest are remembered.
const MOST_REGIONS: usize = 64;

/// Where an upload went: an image target and a level, and on each axis the start and the end.
#[derive(PartialEq)]
struct Region {
    image: [Option<u32>; 2],
    spans: [[u64; 2]; 3],
}

impl Region {
    fn overlaps(&self, other: &Self) -> bool {
        self.image == other.image && self.spans.iter().zip(&other.spans).all(|(a, b)| a[0] < b[1] && b[0] < a[1])
    }
}

#[derive(Default)]
pub struct Costs {
    has_fence: bool,
    uploads: HashMap<ObjectId, Vec<(Region, Hash, usize)>>,
    batcher: Batcher,
    /// The latest draws that differ only in their uniforms, and their program.
    run: (Vec<usize>, Option<ObjectId>),
    redundant: Vec<usize>,
}

impl Costs {
    pub fn see(&mut self, at: &At, step: &Step, out: &mut Collector) {
        self.redundant.extend(step.redundant.then_some(at.command));
        self.stall(at, out);
        self.upload(at, step, out);
        let Some(reasons) = self.batcher.see(at.capture, step) else { return };
        let previous = self.run.0.last().and_then(|&command| at.capture.command(command));
        let is_repeat =
            previous.is_some_and(|it| it.words == at.call.words && matches!(it.op, Op::drawArrays | Op::drawElements));
        if !(is_repeat && (reasons.is_only(Reason::Uniforms) || reasons.is_only(Reason::Blocks))) {
            self.end_run(out);
        }
        self.run.0.push(at.command);
        self.run.1 = at.state.current_program.value;
    }

    fn stall(&mut self, at @ At { call, state, .. }: &At, out: &mut Collector) {
        self.has_fence |= matches!(call.op, Op::clientWaitSync | Op::getSyncParameter);
        let fix = match call.op.family() {
            Op::compileShader | Op::linkProgram => {
                return out.add(at.fault(Rule::CompileInFrame, Severity::Hint), || {
                    let message = format!("{} builds {} inside a frame, which can stall it for many milliseconds.", call.op.name(), name(call.objects().next()));
                    Detail::new(message, "Build programs while loading and keep them. KHR_parallel_shader_compile tells when one is ready.")
                });
            }
            Op::readPixels if state.bound_buffer(PIXEL_PACK_BUFFER).value.is_none() => {
                "In WebGL 2, read into a PIXEL_PACK_BUFFER, and fetch that once a fenceSync has passed."
            }
            Op::getBufferSubData if !self.has_fence => "Make a fenceSync after the write, and read once it has passed.",
            Op::getError => "Ask for errors only in development builds.",
            Op::checkFramebufferStatus => "Check a framebuffer once, when its attachments change.",
            Op::finish => "Leave it out. The browser flushes at the end of each frame.",
            _ => return,
        };
        out.add(at.fault(Rule::SyncRead, Severity::Hint).grouped_by(call.op.family()), || {
            Detail::new(format!("{} can make the page wait for the GPU to catch up.", call.op.name()), fix)
        });
    }

    fn upload(&mut self, at @ At { call, capture, .. }: &At, step: &Step, out: &mut Collector) {
        if !matches!(call.op.effect(), Effect::Upload | Effect::Copy | Effect::Draw | Effect::Clear | Effect::Read) {
            return;
        }
        let blob = call.data().filter(|_| call.op.effect() == Effect::Upload).and_then(|data| data.blob());
        let blob = blob.and_then(|hash| Some((hash, capture.blob(hash).ok()?.size)));
        if blob.is_none() && self.uploads.is_empty() {
            return;
        }
        for id in accesses(capture, step).into_iter().filter(|(_, role)| role.writes()).filter_map(|(id, _)| id) {
            let Some((hash, bytes)) = blob else {
                self.uploads.remove(&id);
                continue;
            };
            let (offset, origin, size) =
                (call.number("offset").unwrap_or(0.0) as u64, call.origin(), call.size().unwrap_or_default());
            let region = match id.kind {
                ObjectKind::Buffer => {
                    Region { image: [None; 2], spans: [[offset, offset.saturating_add(bytes)], [0, 1], [0, 1]] }
                }
                _ => Region {
                    image: [call.uint("target"), call.uint("level")],
                    spans: [0, 1, 2].map(|axis| [origin[axis].into(), u64::from(origin[axis]) + u64::from(size[axis])]),
                },
            };
            let known = self.uploads.entry(id).or_default();
            let same = known.iter().find(|(before, held, _)| *before == region && *held == hash);
            if let Some(&(.., earlier)) = same.filter(|_| bytes >= LEAST_UPLOAD_BYTES) {
                out.add(at.fault(Rule::UnchangedUpload, Severity::Hint).about([id]).grouped_by(id.kind), || {
                    let message = format!(
                        "{} sends {id} the same {} that #{earlier} put there.",
                        call.op.name(),
                        text::bytes(bytes)
                    );
                    Detail::new(message, "Upload only when the data has changed.")
                        .caused_by(Origin::Command(earlier as u32))
                });
            }
            let replaces_all = call.op.family() == Op::bufferData || known.len() >= MOST_REGIONS;
            known.retain(|(before, ..)| !replaces_all && !before.overlaps(&region));
            known.push((region, hash, at.command));
        }
    }

    fn end_run(&mut self, out: &mut Collector) {
        let (draws, program) = std::mem::take(&mut self.run);
        for &command in draws.iter().filter(|_| draws.len() >= LEAST_RUN) {
            out.add(
                Fault::new(Rule::CouldInstance, Severity::Hint, command).about(program).grouped_by(program),
                || {
                    let message = format!(
                        "{} in a row use {} on the same vertices, and differ only in uniforms.",
                        counted(draws.len(), "draw"),
                        name(program)
                    );
                    Detail::new(
                        message,
                        "Move those uniforms into attributes with a divisor of 1, and make one instanced draw.",
                    )
                },
            );
        }
    }

    pub fn finish(mut self, capture: &Capture, out: &mut Collector) {
        self.end_run(out);
        let (count, all) = (self.redundant.len(), capture.command_count());
        if count < LEAST_REDUNDANT || count * 100 < all * LEAST_REDUNDANT_PERCENT {
            return;
        }
        for &command in &self.redundant {
            out.add(Fault::new(Rule::RedundantState, Severity::Hint, command), || {
                let mut tally = BTreeMap::<_, u64>::new();
                self.redundant
                    .iter()
                    .filter_map(|&it| capture.command(it))
                    .for_each(|call| *tally.entry(call.op.name()).or_default() += 1);
                let mut tally = Vec::from_iter(tally);
                tally.sort_by_key(|&(_, count)| Reverse(count));
                let commonest =
                    listed(tally.iter().take(3).map(|(name, count)| format!("{name} ({})", grouped(*count))));
                let message = format!(
                    "{} of {} set what is already set, most often {commonest}.",
                    grouped(count as u64),
                    counted(all, "call")
                );
                Detail::new(message, "Remember the last value of each, and skip the call if it is the same.")
            });
        }
    }
}
