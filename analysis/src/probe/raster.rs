//! The fixed-function state as plain fields, so that a probe can vary it and put it back without asking the GPU.

use afterimage_format::constants::*;

use super::Area;
use crate::state::{Settings, State};

/// No browser offers more.
pub const DRAW_BUFFERS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Raster {
    pub viewport: Area,
    pub depth_range: [f32; 2],
    /// `clipControlEXT`'s origin and depth mode.
    pub clip_control: [u32; 2],
    /// A bit for each one that is enabled.
    pub clip_distances: u8,
    pub clamps_depth: bool,
    pub discards_all: bool,
    pub culls: bool,
    pub cull_mode: u32,
    pub front_face: u32,
    pub scissors: bool,
    pub scissor: Area,
    pub alpha_to_coverage: bool,
    pub sample_coverage: bool,
    pub tests_stencil: bool,
    /// Front, then back.
    pub stencil: [Stencil; 2],
    pub tests_depth: bool,
    pub depth_function: u32,
    pub writes_depth: bool,
    pub dithers: bool,
    pub outputs: [Output; DRAW_BUFFERS],
    pub clear_color: [f32; 4],
    pub clear_depth: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stencil {
    pub function: u32,
    pub reference: u8,
    pub mask: u32,
    pub write_mask: u32,
    /// On failing the stencil test, on failing the depth test, and on passing.
    pub operations: [u32; 3],
}

/// How one draw buffer is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Output {
    pub mask: [bool; 4],
    pub blends: bool,
    pub equations: [u32; 2],
    pub factors: [u32; 4],
}

fn numbers<const N: usize>(settings: &Settings, pname: u32, index: u32, default: [f64; N]) -> [f64; N] {
    settings.for_draw_buffer(pname, index).and_then(|set| set.value.first_chunk().copied()).unwrap_or(default)
}

fn word(settings: &Settings, pname: u32, index: u32, default: u32) -> u32 {
    // A mask may be stored as -1.
    numbers(settings, pname, index, [default.into()])[0] as i64 as u32
}

impl Stencil {
    fn of(settings: &Settings, [function, reference, mask, write_mask, operations @ ..]: [u32; 7]) -> Self {
        Self {
            function: word(settings, function, 0, ALWAYS),
            reference: word(settings, reference, 0, 0) as u8,
            mask: word(settings, mask, 0, u32::MAX),
            write_mask: word(settings, write_mask, 0, u32::MAX),
            operations: operations.map(|pname| word(settings, pname, 0, KEEP)),
        }
    }
}

impl Output {
    fn of(settings: &Settings, index: u32) -> Self {
        let factors = [(BLEND_SRC_RGB, ONE), (BLEND_DST_RGB, ZERO), (BLEND_SRC_ALPHA, ONE), (BLEND_DST_ALPHA, ZERO)];
        Self {
            mask: numbers(settings, COLOR_WRITEMASK, index, [1.0; 4]).map(|on| on != 0.0),
            blends: word(settings, BLEND, index, 0) != 0,
            equations: [BLEND_EQUATION_RGB, BLEND_EQUATION_ALPHA].map(|pname| word(settings, pname, index, FUNC_ADD)),
            factors: factors.map(|(pname, default)| word(settings, pname, index, default)),
        }
    }
}

#[rustfmt::skip]
const STENCIL_NAMES: [[u32; 7]; 2] = [
    [STENCIL_FUNC, STENCIL_REF, STENCIL_VALUE_MASK, STENCIL_WRITEMASK,
        STENCIL_FAIL, STENCIL_PASS_DEPTH_FAIL, STENCIL_PASS_DEPTH_PASS],
    [STENCIL_BACK_FUNC, STENCIL_BACK_REF, STENCIL_BACK_VALUE_MASK, STENCIL_BACK_WRITEMASK,
        STENCIL_BACK_FAIL, STENCIL_BACK_PASS_DEPTH_FAIL, STENCIL_BACK_PASS_DEPTH_PASS],
];

impl Raster {
    pub fn of(state: &State) -> Self {
        let settings = &state.settings;
        let whole = [0, 0, state.context.width, state.context.height].map(f64::from);
        let area = |pname| Area(numbers(settings, pname, 0, whole).map(|number| number as i32));
        let (is_on, word) = (|pname| settings.is_enabled(pname), |pname, default| word(settings, pname, 0, default));
        Self {
            viewport: area(VIEWPORT),
            depth_range: numbers(settings, DEPTH_RANGE, 0, [0.0, 1.0]).map(|end| end as f32),
            clip_control: [word(CLIP_ORIGIN_EXT, LOWER_LEFT_EXT), word(CLIP_DEPTH_MODE_EXT, NEGATIVE_ONE_TO_ONE_EXT)],
            clip_distances: (0..8).map(|nth| u8::from(is_on(CLIP_DISTANCE0_WEBGL + nth)) << nth).sum(),
            clamps_depth: is_on(DEPTH_CLAMP_EXT),
            discards_all: is_on(RASTERIZER_DISCARD),
            culls: is_on(CULL_FACE),
            cull_mode: word(CULL_FACE_MODE, BACK),
            front_face: word(FRONT_FACE, CCW),
            scissors: is_on(SCISSOR_TEST),
            scissor: area(SCISSOR_BOX),
            alpha_to_coverage: is_on(SAMPLE_ALPHA_TO_COVERAGE),
            sample_coverage: is_on(SAMPLE_COVERAGE),
            tests_stencil: is_on(STENCIL_TEST),
            stencil: STENCIL_NAMES.map(|names| Stencil::of(settings, names)),
            tests_depth: is_on(DEPTH_TEST),
            depth_function: word(DEPTH_FUNC, LESS),
            writes_depth: word(DEPTH_WRITEMASK, 1) != 0,
            dithers: is_on(DITHER),
            outputs: match settings.indexed_names().next() {
                Some(_) => std::array::from_fn(|index| Output::of(settings, index as u32)),
                None => [Output::of(settings, 0); DRAW_BUFFERS],
            },
            clear_color: numbers(settings, COLOR_CLEAR_VALUE, 0, [0.0; 4]).map(|channel| channel as f32),
            clear_depth: numbers(settings, DEPTH_CLEAR_VALUE, 0, [1.0])[0] as f32,
        }
    }

    /// The same tests, which change no depth and no stencil. Colours are stored as the shader gives them.
    pub fn marking(self) -> Self {
        Self {
            writes_depth: false,
            stencil: self.stencil.map(|face| Stencil { write_mask: 0, ..face }),
            dithers: false,
            outputs: self.outputs.map(|output| Output { mask: [true; 4], blends: false, ..output }),
            ..self
        }
    }

    /// Marking, with no test after the scissor's.
    pub fn untested(self) -> Self {
        let marking = self.marking();
        Self { alpha_to_coverage: false, sample_coverage: false, tests_stencil: false, tests_depth: false, ..marking }
    }

    /// Marking, with nothing to stop a primitive that lies in view.
    pub fn covering(self) -> Self {
        Self { culls: false, scissors: false, ..self.untested() }
    }

    /// For vertices that we place ourselves.
    pub fn plain(self, viewport: Area) -> Self {
        let clip_control = [LOWER_LEFT_EXT, self.clip_control[1]];
        Self { viewport, clip_control, clip_distances: 0, discards_all: false, ..self.covering() }
    }

    /// Runs the vertex shader, and changes no pixel.
    pub fn blind(self) -> Self {
        self.within(Area::default())
    }

    pub fn with_mask(self, mask: [bool; 4]) -> Self {
        Self { outputs: self.outputs.map(|output| Output { mask, ..output }), ..self }
    }

    /// Each fragment adds its colour.
    pub fn adding(self) -> Self {
        let add = |output| Output { blends: true, equations: [FUNC_ADD; 2], factors: [ONE; 4], ..output };
        Self { outputs: self.outputs.map(add), ..self }
    }

    /// Draws only where it did, and inside `area`.
    pub fn within(self, area: Area) -> Self {
        Self { scissors: true, scissor: self.scissored(area), ..self }
    }

    /// The part of `area` that the scissor test lets through.
    pub fn scissored(&self, area: Area) -> Area {
        if self.scissors { area.intersection(self.scissor) } else { area }
    }

    /// Whether the operation at this index of [`Stencil::operations`] can change a value.
    pub fn changes_stencil(&self, operation: usize) -> bool {
        let changes = |face: &Stencil| face.write_mask & 0xff != 0 && face.operations[operation] != KEEP;
        self.tests_stencil && self.stencil.iter().any(changes)
    }
}
