//! Which query reads each piece of state, and which call sets it.

use super::{Op, Owner, constants::*};

use Owner::{Extension, WebGl1, WebGl2};

/// A call that sets context state, with the `getParameter` names whose values, in order, are its arguments.
#[derive(Debug)]
pub struct Setter {
    pub op: Op,
    /// A first argument that picks the state: a face, a hint or a pixel store parameter.
    pub selector: Option<u32>,
    pub pnames: &'static [u32],
    /// The state exists if any of these does.
    pub owners: &'static [Owner],
}

const fn core(op: Op, pnames: &'static [u32]) -> Setter {
    Setter { op, selector: None, pnames, owners: &[WebGl1] }
}

const fn face(op: Op, face: u32, pnames: &'static [u32]) -> Setter {
    Setter { selector: Some(face), ..core(op, pnames) }
}

const fn named(op: Op, pnames: &'static [u32], owners: &'static [Owner]) -> Setter {
    Setter { op, selector: Some(pnames[0]), pnames, owners }
}

pub static SETTERS: &[Setter] = &[
    core(Op::viewport, &[VIEWPORT]),
    core(Op::scissor, &[SCISSOR_BOX]),
    core(Op::cullFace, &[CULL_FACE_MODE]),
    core(Op::frontFace, &[FRONT_FACE]),
    core(Op::lineWidth, &[LINE_WIDTH]),
    core(Op::polygonOffset, &[POLYGON_OFFSET_FACTOR, POLYGON_OFFSET_UNITS]),
    core(Op::sampleCoverage, &[SAMPLE_COVERAGE_VALUE, SAMPLE_COVERAGE_INVERT]),
    core(Op::depthFunc, &[DEPTH_FUNC]),
    core(Op::depthMask, &[DEPTH_WRITEMASK]),
    core(Op::depthRange, &[DEPTH_RANGE]),
    face(Op::stencilFuncSeparate, FRONT, &[STENCIL_FUNC, STENCIL_REF, STENCIL_VALUE_MASK]),
    face(Op::stencilFuncSeparate, BACK, &[STENCIL_BACK_FUNC, STENCIL_BACK_REF, STENCIL_BACK_VALUE_MASK]),
    face(Op::stencilMaskSeparate, FRONT, &[STENCIL_WRITEMASK]),
    face(Op::stencilMaskSeparate, BACK, &[STENCIL_BACK_WRITEMASK]),
    face(Op::stencilOpSeparate, FRONT, &[STENCIL_FAIL, STENCIL_PASS_DEPTH_FAIL, STENCIL_PASS_DEPTH_PASS]),
    face(Op::stencilOpSeparate, BACK, &[STENCIL_BACK_FAIL, STENCIL_BACK_PASS_DEPTH_FAIL, STENCIL_BACK_PASS_DEPTH_PASS]),
    core(Op::blendColor, &[BLEND_COLOR]),
    core(Op::blendEquationSeparate, &[BLEND_EQUATION_RGB, BLEND_EQUATION_ALPHA]),
    core(Op::blendFuncSeparate, &[BLEND_SRC_RGB, BLEND_DST_RGB, BLEND_SRC_ALPHA, BLEND_DST_ALPHA]),
    core(Op::colorMask, &[COLOR_WRITEMASK]),
    core(Op::clearColor, &[COLOR_CLEAR_VALUE]),
    core(Op::clearDepth, &[DEPTH_CLEAR_VALUE]),
    core(Op::clearStencil, &[STENCIL_CLEAR_VALUE]),
    named(Op::hint, &[GENERATE_MIPMAP_HINT], &[WebGl1]),
    named(Op::hint, &[FRAGMENT_SHADER_DERIVATIVE_HINT], &[WebGl2, Extension("OES_standard_derivatives")]),
    named(Op::pixelStorei, &[PACK_ALIGNMENT], &[WebGl1]),
    named(Op::pixelStorei, &[PACK_ROW_LENGTH], &[WebGl2]),
    named(Op::pixelStorei, &[PACK_SKIP_PIXELS], &[WebGl2]),
    named(Op::pixelStorei, &[PACK_SKIP_ROWS], &[WebGl2]),
    named(Op::pixelStorei, &[UNPACK_ALIGNMENT], &[WebGl1]),
    named(Op::pixelStorei, &[UNPACK_ROW_LENGTH], &[WebGl2]),
    named(Op::pixelStorei, &[UNPACK_IMAGE_HEIGHT], &[WebGl2]),
    named(Op::pixelStorei, &[UNPACK_SKIP_PIXELS], &[WebGl2]),
    named(Op::pixelStorei, &[UNPACK_SKIP_ROWS], &[WebGl2]),
    named(Op::pixelStorei, &[UNPACK_SKIP_IMAGES], &[WebGl2]),
    named(Op::pixelStorei, &[UNPACK_FLIP_Y_WEBGL], &[WebGl1]),
    named(Op::pixelStorei, &[UNPACK_PREMULTIPLY_ALPHA_WEBGL], &[WebGl1]),
    named(Op::pixelStorei, &[UNPACK_COLORSPACE_CONVERSION_WEBGL], &[WebGl1]),
    Setter {
        owners: &[Extension("EXT_polygon_offset_clamp")],
        ..core(Op::polygonOffsetClampEXT, &[POLYGON_OFFSET_FACTOR, POLYGON_OFFSET_UNITS, POLYGON_OFFSET_CLAMP_EXT])
    },
    Setter {
        owners: &[Extension("EXT_clip_control")],
        ..core(Op::clipControlEXT, &[CLIP_ORIGIN_EXT, CLIP_DEPTH_MODE_EXT])
    },
    Setter {
        owners: &[Extension("WEBGL_polygon_mode")],
        ..face(Op::polygonModeWEBGL, FRONT_AND_BACK, &[POLYGON_MODE_WEBGL])
    },
    Setter {
        owners: &[Extension("WEBGL_provoking_vertex")],
        ..core(Op::provokingVertexWEBGL, &[PROVOKING_VERTEX_WEBGL])
    },
];

/// `OES_draw_buffers_indexed`'s setters, each with the one that sets the same state for every draw buffer.
pub static INDEXED_SETTERS: &[(Op, Op)] = &[
    (Op::blendEquationSeparateiOES, Op::blendEquationSeparate),
    (Op::blendFuncSeparateiOES, Op::blendFuncSeparate),
    (Op::colorMaskiOES, Op::colorMask),
];

const CLIP_DISTANCES: Owner = Extension("WEBGL_clip_cull_distance");

/// What `enable` takes. Only `DITHER` starts on.
pub static CAPABILITIES: &[(u32, Owner)] = &[
    (BLEND, WebGl1),
    (CULL_FACE, WebGl1),
    (DEPTH_TEST, WebGl1),
    (DITHER, WebGl1),
    (POLYGON_OFFSET_FILL, WebGl1),
    (SAMPLE_ALPHA_TO_COVERAGE, WebGl1),
    (SAMPLE_COVERAGE, WebGl1),
    (SCISSOR_TEST, WebGl1),
    (STENCIL_TEST, WebGl1),
    (RASTERIZER_DISCARD, WebGl2),
    (DEPTH_CLAMP_EXT, Extension("EXT_depth_clamp")),
    (POLYGON_OFFSET_LINE_WEBGL, Extension("WEBGL_polygon_mode")),
    (CLIP_DISTANCE0_WEBGL, CLIP_DISTANCES),
    (CLIP_DISTANCE1_WEBGL, CLIP_DISTANCES),
    (CLIP_DISTANCE2_WEBGL, CLIP_DISTANCES),
    (CLIP_DISTANCE3_WEBGL, CLIP_DISTANCES),
    (CLIP_DISTANCE4_WEBGL, CLIP_DISTANCES),
    (CLIP_DISTANCE5_WEBGL, CLIP_DISTANCES),
    (CLIP_DISTANCE6_WEBGL, CLIP_DISTANCES),
    (CLIP_DISTANCE7_WEBGL, CLIP_DISTANCES),
];

/// A binding point, and the `getParameter` name that tells what it holds.
#[derive(Debug)]
pub struct Binding {
    pub target: u32,
    pub pname: u32,
    pub owner: Owner,
}

const fn binding(target: u32, pname: u32, owner: Owner) -> Binding {
    Binding { target, pname, owner }
}

pub static BUFFER_BINDINGS: &[Binding] = &[
    binding(ARRAY_BUFFER, ARRAY_BUFFER_BINDING, WebGl1),
    binding(ELEMENT_ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER_BINDING, WebGl1),
    binding(COPY_READ_BUFFER, COPY_READ_BUFFER_BINDING, WebGl2),
    binding(COPY_WRITE_BUFFER, COPY_WRITE_BUFFER_BINDING, WebGl2),
    binding(PIXEL_PACK_BUFFER, PIXEL_PACK_BUFFER_BINDING, WebGl2),
    binding(PIXEL_UNPACK_BUFFER, PIXEL_UNPACK_BUFFER_BINDING, WebGl2),
    binding(TRANSFORM_FEEDBACK_BUFFER, TRANSFORM_FEEDBACK_BUFFER_BINDING, WebGl2),
    binding(UNIFORM_BUFFER, UNIFORM_BUFFER_BINDING, WebGl2),
];

pub static TEXTURE_BINDINGS: &[Binding] = &[
    binding(TEXTURE_2D, TEXTURE_BINDING_2D, WebGl1),
    binding(TEXTURE_CUBE_MAP, TEXTURE_BINDING_CUBE_MAP, WebGl1),
    binding(TEXTURE_3D, TEXTURE_BINDING_3D, WebGl2),
    binding(TEXTURE_2D_ARRAY, TEXTURE_BINDING_2D_ARRAY, WebGl2),
];

/// The binding point that an image target belongs to: a cube face's is the cube map's.
pub fn texture_target(image_target: u32) -> u32 {
    if CUBE_FACES.contains(&image_target) { TEXTURE_CUBE_MAP } else { image_target }
}

/// The image targets of a texture bound to `target`.
pub fn image_targets(target: u32) -> std::ops::RangeInclusive<u32> {
    if target == TEXTURE_CUBE_MAP { CUBE_FACES } else { target..=target }
}

const CUBE_FACES: std::ops::RangeInclusive<u32> = TEXTURE_CUBE_MAP_POSITIVE_X..=TEXTURE_CUBE_MAP_NEGATIVE_Z;

#[derive(Debug)]
pub struct TextureParameter {
    pub pname: u32,
    pub default: f64,
    pub owner: Owner,
    pub is_float: bool,
    /// Whether a sampler object overrides it.
    pub in_samplers: bool,
}

const fn sampling(pname: u32, default: u32, owner: Owner) -> TextureParameter {
    TextureParameter { pname, default: default as f64, owner, is_float: false, in_samplers: true }
}

const fn sampling_float(pname: u32, default: f64, owner: Owner) -> TextureParameter {
    TextureParameter { pname, default, owner, is_float: true, in_samplers: true }
}

const fn texture_only(pname: u32, default: u32, owner: Owner) -> TextureParameter {
    TextureParameter { in_samplers: false, ..sampling(pname, default, owner) }
}

pub static TEXTURE_PARAMETERS: &[TextureParameter] = &[
    sampling(TEXTURE_MIN_FILTER, NEAREST_MIPMAP_LINEAR, WebGl1),
    sampling(TEXTURE_MAG_FILTER, LINEAR, WebGl1),
    sampling(TEXTURE_WRAP_S, REPEAT, WebGl1),
    sampling(TEXTURE_WRAP_T, REPEAT, WebGl1),
    sampling(TEXTURE_WRAP_R, REPEAT, WebGl2),
    sampling(TEXTURE_COMPARE_MODE, NONE, WebGl2),
    sampling(TEXTURE_COMPARE_FUNC, LEQUAL, WebGl2),
    sampling_float(TEXTURE_MIN_LOD, -1000.0, WebGl2),
    sampling_float(TEXTURE_MAX_LOD, 1000.0, WebGl2),
    sampling_float(TEXTURE_MAX_ANISOTROPY_EXT, 1.0, Extension("EXT_texture_filter_anisotropic")),
    texture_only(TEXTURE_BASE_LEVEL, 0, WebGl2),
    texture_only(TEXTURE_MAX_LEVEL, 1000, WebGl2),
    texture_only(DEPTH_STENCIL_TEXTURE_MODE_WEBGL, DEPTH_COMPONENT, Extension("WEBGL_stencil_texturing")),
];

/// The limits that a capture records, so that a replay can name the ones that it falls short of.
pub static LIMITS: &[(u32, Owner)] = &[
    (MAX_TEXTURE_SIZE, WebGl1),
    (MAX_CUBE_MAP_TEXTURE_SIZE, WebGl1),
    (MAX_RENDERBUFFER_SIZE, WebGl1),
    (MAX_VERTEX_ATTRIBS, WebGl1),
    (MAX_VERTEX_UNIFORM_VECTORS, WebGl1),
    (MAX_FRAGMENT_UNIFORM_VECTORS, WebGl1),
    (MAX_VARYING_VECTORS, WebGl1),
    (MAX_TEXTURE_IMAGE_UNITS, WebGl1),
    (MAX_VERTEX_TEXTURE_IMAGE_UNITS, WebGl1),
    (MAX_COMBINED_TEXTURE_IMAGE_UNITS, WebGl1),
    (MAX_3D_TEXTURE_SIZE, WebGl2),
    (MAX_ARRAY_TEXTURE_LAYERS, WebGl2),
    (MAX_COLOR_ATTACHMENTS, WebGl2),
    (MAX_DRAW_BUFFERS, WebGl2),
    (MAX_SAMPLES, WebGl2),
    (MAX_UNIFORM_BUFFER_BINDINGS, WebGl2),
    (MAX_UNIFORM_BLOCK_SIZE, WebGl2),
    (MAX_VERTEX_UNIFORM_BLOCKS, WebGl2),
    (MAX_FRAGMENT_UNIFORM_BLOCKS, WebGl2),
    (MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS, WebGl2),
    (MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS, WebGl2),
    (UNIFORM_BUFFER_OFFSET_ALIGNMENT, WebGl2),
];
