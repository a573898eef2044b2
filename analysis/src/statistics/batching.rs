//! What keeps a draw from being one call with the draw before.

use afterimage_format::{
    Capture, ObjectId, Op,
    api::{Effect, constants::*, glsl::Scalar},
};
use serde::{Deserialize, Serialize};

use crate::state::{BufferRange, Numbers, Pointer, State, Step, Target};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    /// It is the first draw of its frame, or has other targets.
    Target,
    Program,
    Textures,
    Vertices,
    Uniforms,
    Blocks,
    Blend,
    Depth,
    Stencil,
    Raster,
    Viewport,
    Mode,
    /// A buffer or texture was written in between.
    Upload,
    /// A clear, a copy, a readback or a query came in between.
    Barrier,
}

impl Reason {
    pub const ALL: [(Self, &'static str); 14] = [
        (Self::Target, "target"),
        (Self::Program, "program"),
        (Self::Textures, "textures"),
        (Self::Vertices, "vertex input"),
        (Self::Uniforms, "uniforms"),
        (Self::Blocks, "uniform blocks"),
        (Self::Blend, "blend"),
        (Self::Depth, "depth"),
        (Self::Stencil, "stencil"),
        (Self::Raster, "rasteriser"),
        (Self::Viewport, "viewport or scissor"),
        (Self::Mode, "primitive or index type"),
        (Self::Upload, "upload"),
        (Self::Barrier, "clear, copy or query"),
    ];
}

/// None at all means that the two draws could have been one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reasons(u16);

impl Reasons {
    pub fn has(self, reason: Reason) -> bool {
        self.0 >> reason as u16 & 1 != 0
    }

    pub fn is_only(self, reason: Reason) -> bool {
        self.0 == 1 << reason as u16
    }

    fn add_if(&mut self, holds: bool, reason: Reason) {
        self.0 |= u16::from(holds) << reason as u16;
    }

    pub fn names(self) -> Vec<&'static str> {
        Reason::ALL.into_iter().filter(|&(reason, _)| self.has(reason)).map(|(_, name)| name).collect()
    }
}

/// Settings by what they belong to. Those behind a capability count only while it is on.
#[rustfmt::skip]
const SETTINGS: &[(Reason, Option<u32>, &[u32])] = &[
    (Reason::Blend, Some(BLEND), &[
        BLEND_EQUATION_RGB, BLEND_EQUATION_ALPHA, BLEND_SRC_RGB, BLEND_DST_RGB, BLEND_SRC_ALPHA, BLEND_DST_ALPHA, BLEND_COLOR,
    ]),
    (Reason::Blend, None, &[COLOR_WRITEMASK]),
    (Reason::Depth, Some(DEPTH_TEST), &[DEPTH_FUNC, DEPTH_WRITEMASK, DEPTH_RANGE]),
    (Reason::Stencil, Some(STENCIL_TEST), &[
        STENCIL_FUNC, STENCIL_REF, STENCIL_VALUE_MASK, STENCIL_WRITEMASK, STENCIL_FAIL, STENCIL_PASS_DEPTH_FAIL,
        STENCIL_PASS_DEPTH_PASS, STENCIL_BACK_FUNC, STENCIL_BACK_REF, STENCIL_BACK_VALUE_MASK, STENCIL_BACK_WRITEMASK,
        STENCIL_BACK_FAIL, STENCIL_BACK_PASS_DEPTH_FAIL, STENCIL_BACK_PASS_DEPTH_PASS,
    ]),
    (Reason::Raster, Some(CULL_FACE), &[CULL_FACE_MODE]),
    (Reason::Raster, Some(POLYGON_OFFSET_FILL), &[POLYGON_OFFSET_FACTOR, POLYGON_OFFSET_UNITS]),
    (Reason::Raster, Some(SAMPLE_COVERAGE), &[SAMPLE_COVERAGE_VALUE, SAMPLE_COVERAGE_INVERT]),
    (Reason::Raster, Some(SAMPLE_ALPHA_TO_COVERAGE), &[]),
    (Reason::Raster, Some(RASTERIZER_DISCARD), &[]),
    (Reason::Raster, None, &[FRONT_FACE, LINE_WIDTH]),
    (Reason::Viewport, Some(SCISSOR_TEST), &[SCISSOR_BOX]),
    (Reason::Viewport, None, &[VIEWPORT]),
];

/// An array's pointer and divisor, or else the constant.
type Input = Result<(Pointer, u32), [u64; 4]>;

/// The state at a draw. Comparing these ignores whatever was changed and changed back in between.
struct Snapshot {
    targets: Vec<Target>,
    program: Option<ObjectId>,
    textures: Vec<[Option<ObjectId>; 2]>,
    vertices: (Vec<Input>, Option<ObjectId>),
    uniforms: Vec<u64>,
    blocks: Vec<BufferRange>,
    /// For each row of `SETTINGS`.
    settings: Vec<Option<Vec<Option<Numbers>>>>,
    mode: [Option<u32>; 2],
}

impl Snapshot {
    fn new(capture: &Capture, Step { state, call, .. }: &Step) -> Self {
        let inputs = state.vertex_inputs(capture).into_iter().map(|input| match input.attribute.enabled.value {
            true => Ok((input.attribute.pointer.value, input.attribute.divisor.value)),
            false => Err(input.constant.value.values.map(f64::to_bits)),
        });
        let settings = SETTINGS.iter().map(|&(_, capability, pnames)| {
            let values = || pnames.iter().map(|&pname| state.settings.get(pname).map(|set| set.value)).collect();
            capability.is_none_or(|capability| state.settings.is_enabled(capability)).then(values)
        });
        let index_type = call.uint("type");
        Self {
            targets: state.draw_targets().into_iter().map(|it| Target { origin: Default::default(), ..it }).collect(),
            program: state.current_program.value,
            textures: state.sampled().iter().map(|it| [it.texture.value, it.sampler.value]).collect(),
            vertices: (inputs.collect(), index_type.and(state.bound_buffer(ELEMENT_ARRAY_BUFFER).value)),
            uniforms: uniform_bits(state),
            blocks: state.bound_blocks(capture).iter().map(|block| block.range.value).collect(),
            settings: settings.collect(),
            mode: [call.uint("mode"), index_type],
        }
    }

    fn compare(&self, before: &Self, reasons: &mut Reasons) {
        let same_program = self.program == before.program;
        reasons.add_if(self.targets != before.targets, Reason::Target);
        reasons.add_if(!same_program, Reason::Program);
        reasons.add_if(self.textures != before.textures, Reason::Textures);
        reasons.add_if(self.vertices != before.vertices, Reason::Vertices);
        reasons.add_if(same_program && self.uniforms != before.uniforms, Reason::Uniforms);
        reasons.add_if(self.blocks != before.blocks, Reason::Blocks);
        reasons.add_if(self.mode != before.mode, Reason::Mode);
        for (&(reason, ..), (now, then)) in SETTINGS.iter().zip(self.settings.iter().zip(&before.settings)) {
            reasons.add_if(now != then, reason);
        }
    }
}

/// Samplers are left out: what counts is the texture that they reach.
fn uniform_bits(state: &State) -> Vec<u64> {
    let Some(program) = state.program() else { return Vec::new() };
    let slots = program.uniforms().iter().enumerate().filter(|(_, it)| !matches!(it.glsl.scalar, Scalar::Sampler(_)));
    let elements = slots.flat_map(|(slot, it)| (0..it.elements).map(move |element| program.uniform(slot, element)));
    elements.flat_map(|set| set.value).map(f64::to_bits).collect()
}

#[derive(Default)]
pub struct Batcher {
    previous: Option<Snapshot>,
    /// What has happened since, apart from changes of state.
    pending: Reasons,
}

impl Batcher {
    /// Takes each call that took effect. For a draw, returns its reasons.
    pub fn see(&mut self, capture: &Capture, step: &Step) -> Option<Reasons> {
        match (step.call.op.effect(), step.call.op.family()) {
            (Effect::Draw, _) => {
                let (now, mut reasons) = (Snapshot::new(capture, step), std::mem::take(&mut self.pending));
                match &self.previous {
                    Some(before) => now.compare(before, &mut reasons),
                    None => reasons = Reasons(1 << Reason::Target as u16),
                }
                self.previous = Some(now);
                return Some(reasons);
            }
            (Effect::Upload, _) => self.pending.add_if(true, Reason::Upload),
            (Effect::Clear | Effect::Copy | Effect::Read, _)
            | (_, Op::beginQuery | Op::endQuery | Op::beginTransformFeedback | Op::endTransformFeedback) => {
                self.pending.add_if(true, Reason::Barrier);
            }
            (_, Op::texParameterf | Op::texParameteri | Op::samplerParameterf | Op::samplerParameteri) => {
                self.pending.add_if(!step.redundant, Reason::Textures);
            }
            _ => {}
        }
        None
    }
}
