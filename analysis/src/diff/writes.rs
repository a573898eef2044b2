//! A capture's draws, clears and blits, each described by what it does and not by the numbers of its objects.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    rc::Rc,
};

use afterimage_format::{
    Call, Capture, ObjectId, ObjectKind, Op,
    api::{
        Effect,
        glsl::Scalar,
        state::{CAPABILITIES, SETTERS, TEXTURE_PARAMETERS},
    },
    call::Data,
    constants::*,
};

use super::{Place, suspects::setting_applies};
use crate::{
    state::{State, Step, Tracker},
    usage::{Flows, Role},
};

/// A draw, a clear or a blit.
#[derive(Clone, Debug)]
pub struct Write {
    pub position: usize,
    pub command: usize,
    pub frame: usize,
    pub op: Op,
    /// The position before which its result can be read: later than the next, if transform feedback has yet to end.
    pub end: usize,
    /// The program that the page last asked for, even if WebGL refused it.
    pub program: Option<ObjectId>,
    /// By colour attachment point, `DEPTH`, `STENCIL` or feedback binding.
    pub targets: Rc<[(u32, Place)]>,
    pub traits: Traits,
}

/// Hashes of a write's inputs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Traits {
    pub target: u64,
    pub program: u64,
    pub arguments: u64,
    pub geometry: u64,
    pub textures: u64,
    pub settings: u64,
    /// One for each uniform and block, in the order of their names.
    pub uniforms: Vec<u64>,
}

pub struct Writes {
    pub list: Vec<Write>,
    pub flows: Flows,
    /// Of `DEPTH` and `STENCIL`, those that some draw tests.
    pub tested: Vec<u32>,
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn hash_words<'a>(words: impl IntoIterator<Item = &'a f64>) -> u64 {
    words
        .into_iter()
        .fold(0, |sum: u64, word| (sum.rotate_left(23) ^ word.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

struct Describer<'a> {
    capture: &'a Capture,
    /// A hash of what was last uploaded to each buffer and texture.
    uploads: HashMap<ObjectId, u64>,
    /// A hash of each link's sources.
    sources: HashMap<usize, u64>,
    /// The settings that bear on a draw.
    pnames: Vec<u32>,
}

impl Writes {
    pub fn new(tracker: &mut Tracker) -> Self {
        let capture = tracker.capture().clone();
        let mut describer = Describer::new(&capture);
        let mut writes = Self { list: Vec::new(), flows: Flows::default(), tested: Vec::new() };
        let (mut program, mut recording) = (tracker.seek(0).current_program.value, Vec::<usize>::new());
        tracker.walk(|step| {
            if let Some((touch, blob)) = writes.flows.see(&capture, &step).zip(uploaded_blob(step.call)) {
                let uploaded = touch.writes.iter().filter(|(_, role)| *role == Role::Uploaded);
                describer.uploads.extend(uploaded.filter_map(|(resource, _)| Some(((*resource)?, blob))));
            }
            match step.call.op {
                Op::useProgram => program = step.call.object(ObjectKind::Program),
                Op::endTransformFeedback => {
                    recording.drain(..).for_each(|index| writes.list[index].end = step.position + 1);
                }
                op if op.writes_targets() && !op.is_pseudo() => {
                    recording.extend((!step.state.feedback_ranges().is_empty()).then_some(writes.list.len()));
                    writes.add(&step, program, describer.traits(&step, program), &capture);
                }
                _ => {}
            }
        });
        writes
    }

    fn add(&mut self, step: &Step, program: Option<ObjectId>, traits: Traits, capture: &Capture) {
        let &Step { position, command, call, state, .. } = step;
        for (test, aspect) in [(DEPTH_TEST, DEPTH), (STENCIL_TEST, STENCIL)] {
            self.tested.extend((state.settings.is_enabled(test) && !self.tested.contains(&aspect)).then_some(aspect));
        }
        let targets = targets(state);
        let shared = self.list.last().map(|last| last.targets.clone()).filter(|last| **last == targets);
        let frame = capture.frames.partition_point(|frame| frame.calls.end <= position);
        let targets = shared.unwrap_or_else(|| targets.into());
        self.list.push(Write { position, command, frame, op: call.op, end: position + 1, program, targets, traits });
    }
}

fn uploaded_blob(call: Call) -> Option<u64> {
    (call.op.effect() == Effect::Upload).then(|| call.data().and_then(Data::blob))?.map(|blob| blob.0)
}

fn targets(state: &State) -> Vec<(u32, Place)> {
    let mut targets = Vec::new();
    for target in state.attachments(state.draw_framebuffer.value) {
        let parts = match target.point {
            DEPTH_STENCIL_ATTACHMENT => vec![(DEPTH, DEPTH), (STENCIL, STENCIL)],
            BACK => vec![(COLOR_ATTACHMENT0, COLOR)],
            point if target.aspect() == COLOR => vec![(point, COLOR)],
            _ => vec![(target.aspect(), target.aspect())],
        };
        targets.extend(parts.into_iter().map(|(key, aspect)| (key, Place::Image(target.surface, aspect))));
    }
    targets.extend((0..).zip(state.feedback_ranges().into_iter().map(Place::Bytes)));
    targets
}

impl<'a> Describer<'a> {
    fn new(capture: &'a Capture) -> Self {
        // The setup binds each object just before it fills it.
        let (mut uploads, mut bound) = (HashMap::<_, u64>::new(), None);
        for call in (0..capture.setup.len()).filter_map(|position| capture.setup.get(position, &capture.operands)) {
            if matches!(call.op, Op::bindBuffer | Op::bindTexture) {
                bound = call.objects().next();
            } else if let Some((object, blob)) = bound.zip(uploaded_blob(call)) {
                let sum = uploads.entry(object).or_default();
                *sum = sum.wrapping_add(blob);
            }
        }
        let capabilities = CAPABILITIES.iter().map(|&(pname, _)| pname);
        let pnames = capabilities.chain(SETTERS.iter().flat_map(|setter| setter.pnames).copied()).collect();
        Self { capture, uploads, sources: HashMap::new(), pnames }
    }

    fn traits(&mut self, &Step { call, state, .. }: &Step, program: Option<ObjectId>) -> Traits {
        let images = state.attachments(state.draw_framebuffer.value).into_iter().take(1).map(|target| {
            let image = state.image(target.surface).map(|image| (image.internal, image.size));
            (target.surface.object.is_some(), target.surface.target, target.surface.level, image)
        });
        let pnames =
            self.pnames.iter().filter(|&&pname| setting_applies(call.op, pname, |it| state.settings.is_enabled(it)));
        let settings = pnames.filter_map(|&pname| state.settings.get(pname)).map(|set| hash_words(&*set.value));
        let mut traits = Traits {
            target: hash(images.collect::<Vec<_>>()),
            arguments: hash((call.op.family(), hash_words(call.words))),
            settings: hash(settings.collect::<Vec<_>>()),
            ..Traits::default()
        };
        if !call.op.is_draw() {
            return traits;
        }
        if let Some(executable) = program.and_then(|id| state.programs.get(id)?.executable.as_ref()) {
            let sources = || executable.stages.iter().map(|stage| hash(&stage.source.value)).fold(0, u64::wrapping_add);
            traits.program = *self.sources.entry(executable.link).or_insert_with(sources);
        }
        let indices = call.number("type").and(state.bound_buffer(ELEMENT_ARRAY_BUFFER).value);
        traits.geometry = hash((self.attributes(state), self.contents(indices)));
        (traits.textures, traits.uniforms) = (self.textures(state), self.uniforms(state));
        traits
    }

    fn contents(&self, object: Option<ObjectId>) -> Option<&u64> {
        self.uploads.get(&object?)
    }

    fn attributes(&self, state: &State) -> u64 {
        let inputs = state.vertex_inputs(self.capture).into_iter().map(|input| {
            let (it, divisor) = (input.attribute.pointer.value, input.attribute.divisor.value);
            match input.attribute.enabled.value {
                true => hash((
                    it.size,
                    it.data_type,
                    it.normalized,
                    it.stride,
                    it.offset,
                    divisor,
                    self.contents(it.buffer),
                )),
                false => hash_words(&input.constant.value.values),
            }
        });
        inputs.fold(0, u64::wrapping_add)
    }

    fn textures(&self, state: &State) -> u64 {
        let sampled = state.sampled().into_iter().map(|sampled| {
            let texture = sampled.texture.value.and_then(|id| state.textures.get(id));
            let storage = texture.and_then(|it| Some((it.base_image()?.value.size, it.images.len())));
            let parameters = state.parameters_for(&sampled, TEXTURE_MIN_FILTER);
            let parameters: Vec<_> = TEXTURE_PARAMETERS.iter().map(|it| parameters.get(it.pname).value).collect();
            hash((&sampled.name, storage, hash_words(&parameters), self.contents(sampled.texture.value)))
        });
        sampled.fold(0, u64::wrapping_add)
    }

    fn uniforms(&self, state: &State) -> Vec<u64> {
        let Some(program) = state.program() else { return Vec::new() };
        let slots =
            program.uniforms().iter().enumerate().filter(|(_, it)| !matches!(it.glsl.scalar, Scalar::Sampler(_)));
        let plain = slots.map(|(index, slot)| {
            (0..slot.elements).fold(0, |sum, element| hash((sum, hash_words(&program.uniform(index, element).value))))
        });
        let blocks = state.bound_blocks(self.capture).into_iter().map(|bound| bound.range.value);
        plain.chain(blocks.map(|range| hash((range.offset, self.contents(range.buffer))))).collect()
    }
}
