//! Arguments that are wrong in any state.

use afterimage_format::{
    Arg, Op,
    api::{GlEnum, Group, Owner, constants::*, state::CAPABILITIES},
};

use super::{At, Detail, Why, spelt, wrong};

const COMPARISONS: &[u32] = &[NEVER, LESS, EQUAL, LEQUAL, GREATER, NOTEQUAL, GEQUAL, ALWAYS];
const FACES: &[u32] = &[FRONT, BACK, FRONT_AND_BACK];
const STENCIL_OPERATIONS: &[u32] = &[KEEP, ZERO, REPLACE, INCR, INCR_WRAP, DECR, DECR_WRAP, INVERT];
const WEBGL1_TYPES: &[u32] = &[FLOAT, BYTE, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT];
#[rustfmt::skip]
const FACTORS: &[u32] = &[
    ZERO, ONE, SRC_COLOR, ONE_MINUS_SRC_COLOR, DST_COLOR, ONE_MINUS_DST_COLOR, SRC_ALPHA, ONE_MINUS_SRC_ALPHA, DST_ALPHA,
    ONE_MINUS_DST_ALPHA, CONSTANT_COLOR, ONE_MINUS_CONSTANT_COLOR, CONSTANT_ALPHA, ONE_MINUS_CONSTANT_ALPHA, SRC_ALPHA_SATURATE,
];
#[rustfmt::skip]
const MIN_FILTERS: &[u32] =
    &[NEAREST, LINEAR, NEAREST_MIPMAP_NEAREST, LINEAR_MIPMAP_NEAREST, NEAREST_MIPMAP_LINEAR, LINEAR_MIPMAP_LINEAR];

/// The parameters that may never be negative.
const SIZES: [&str; 12] = [
    "width",
    "height",
    "count",
    "first",
    "offset",
    "size",
    "level",
    "levels",
    "stride",
    "instanceCount",
    "xoffset",
    "yoffset",
];

pub fn explain(at: &At, error: u32) -> Why {
    match error {
        INVALID_ENUM => at.call.args().find_map(|(param, arg)| unknown_enum(at, param.name, &arg)),
        INVALID_VALUE => bad_number(at),
        _ => contradiction(at),
    }
}

/// What an argument may be, where the list is short enough to give.
fn choices(At { call, state, .. }: &At, param: &str) -> Option<Vec<u32>> {
    let has = |extension| state.context.webgl == 2 || state.has(Owner::Extension(extension));
    let with = |core: &[u32], more: &[u32], has_more: bool| [core, if has_more { more } else { &[] }].concat();
    let pname = call.uint("pname").unwrap_or_default();
    Some(match (call.op.family(), param) {
        (_, "cap") => CAPABILITIES.iter().filter(|&&(_, owner)| state.has(owner)).map(|&(cap, _)| cap).collect(),
        (_, "func") => COMPARISONS.into(),
        (_, "face") | (Op::cullFace, _) => FACES.into(),
        (_, "fail" | "zfail" | "zpass") => STENCIL_OPERATIONS.into(),
        (Op::frontFace, _) => vec![CW, CCW],
        (Op::blendFunc | Op::blendFuncSeparate, _) => FACTORS.into(),
        (Op::blendEquation | Op::blendEquationSeparate, _) => {
            with(&[FUNC_ADD, FUNC_SUBTRACT, FUNC_REVERSE_SUBTRACT], &[MIN, MAX], has("EXT_blend_minmax"))
        }
        (op, "mode") if op.is_draw() => (POINTS..=TRIANGLE_FAN).collect(),
        (op, "type") if op.is_draw() => {
            with(&[UNSIGNED_BYTE, UNSIGNED_SHORT], &[UNSIGNED_INT], has("OES_element_index_uint"))
        }
        (Op::vertexAttribPointer, "type") if state.context.webgl == 1 => WEBGL1_TYPES.into(),
        (Op::vertexAttribIPointer, "type") => vec![BYTE, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, INT, UNSIGNED_INT],
        (Op::bindTexture | Op::texParameteri | Op::texParameterf | Op::generateMipmap, "target") => {
            with(&[TEXTURE_2D, TEXTURE_CUBE_MAP], &[TEXTURE_3D, TEXTURE_2D_ARRAY], state.context.webgl == 2)
        }
        (Op::texImage2D | Op::texSubImage2D, "target") | (_, "textarget") => {
            [TEXTURE_2D].into_iter().chain(TEXTURE_CUBE_MAP_POSITIVE_X..=TEXTURE_CUBE_MAP_NEGATIVE_Z).collect()
        }
        (_, "param") if pname == TEXTURE_MAG_FILTER => vec![NEAREST, LINEAR],
        (_, "param") if pname == TEXTURE_MIN_FILTER => MIN_FILTERS.into(),
        (_, "param") if matches!(pname, TEXTURE_WRAP_S | TEXTURE_WRAP_T | TEXTURE_WRAP_R) => {
            vec![REPEAT, CLAMP_TO_EDGE, MIRRORED_REPEAT]
        }
        _ => return None,
    })
}

/// The extension that a constant comes with.
fn extension_of(at: &At, value: u32) -> Option<&'static str> {
    let (is_webgl1, is_texture) = (at.state.context.webgl == 1, at.call.number("level").is_some());
    let name = match value {
        TEXTURE_MAX_ANISOTROPY_EXT => "EXT_texture_filter_anisotropic",
        UNSIGNED_INT if is_webgl1 && at.call.op.is_draw() => "OES_element_index_uint",
        FLOAT if is_webgl1 && is_texture => "OES_texture_float",
        HALF_FLOAT_OES if is_webgl1 => "OES_texture_half_float",
        DEPTH_COMPONENT | DEPTH_STENCIL if is_webgl1 && is_texture => "WEBGL_depth_texture",
        MIN | MAX if is_webgl1 => "EXT_blend_minmax",
        COLOR_ATTACHMENT1..=COLOR_ATTACHMENT15 if is_webgl1 => "WEBGL_draw_buffers",
        _ => return None,
    };
    (!at.state.has(Owner::Extension(name))).then_some(name)
}

fn unknown_enum(at: &At, param: &str, arg: &Arg) -> Why {
    let &Arg::Enum(value, group) = arg else { return None };
    let name = |value| group.name(value).map_or_else(|| value.to_string(), String::from);
    if at.call.op == Op::activeTexture {
        let units = at.limit(MAX_COMBINED_TEXTURE_IMAGE_UNITS).map(|units| format!(", with n below {units}"));
        return wrong(
            format!("{value} is no texture unit"),
            format!("Pass TEXTURE0 + n{}.", units.unwrap_or_default()),
        );
    }
    if let Some(extension) = extension_of(at, value) {
        let clause = format!("{param} is {}, which needs {extension}", name(value));
        return wrong(clause, format!("Call getExtension(\"{extension}\") first."));
    }
    let choices = choices(at, param);
    if choices.as_ref().map_or(value != 0 || group != Group::Any || param == "param", |it| it.contains(&value)) {
        return None;
    }
    let fix = choices
        .map_or("Check the constant's spelling, and that this version of WebGL has it.".into(), |choices| {
            format!("Use one of {}.", choices.into_iter().map(name).collect::<Vec<_>>().join(", "))
        });
    match value {
        0 => wrong(format!("{param} is 0, which is what a constant that is undefined turns into"), fix),
        _ => wrong(format!("{param} cannot be {}", name(value)), fix),
    }
}

fn bad_number(at: &At) -> Why {
    let call = at.call;
    if call.op == Op::lineWidth {
        return wrong(format!("the width is {}", call.number("width")?), "Pass a width above 0.");
    }
    if let Some((name, value)) = SIZES.iter().find_map(|&name| Some((name, call.number(name).filter(|&it| it < 0.0)?)))
    {
        return wrong(
            format!("{name} is {value}, and cannot be negative"),
            format!("Correct the code that works out {name}."),
        );
    }
    match (call.op.family(), call.uint("index")) {
        (Op::clear, _) => wrong(
            format!("the mask {} has other bits than the three of the buffers", GlEnum(call.uint("mask")?)),
            "Join COLOR_BUFFER_BIT, DEPTH_BUFFER_BIT and STENCIL_BUFFER_BIT with |.",
        ),
        (Op::pixelStorei, _) if matches!(call.uint("pname")?, PACK_ALIGNMENT | UNPACK_ALIGNMENT) => {
            wrong(format!("the alignment is {}", call.number("param")?), "Use 1, 2, 4 or 8.")
        }
        (Op::uniformBlockBinding, _) if call.uint("block")? == INVALID_INDEX => wrong(
            "the block is INVALID_INDEX, which getUniformBlockIndex gives for a name that the program lacks",
            "Look the block up by its own name, not its instance's, and skip it if it is not active.",
        ),
        (op, Some(index)) if op.name().to_lowercase().contains("attrib") => match index {
            u32::MAX => wrong(
                "the location is -1, which getAttribLocation gives for a name that is misspelt or that the shader does not use",
                "Check the attribute's name, and skip locations of -1.",
            ),
            _ => at.limit(MAX_VERTEX_ATTRIBS).filter(|&most| u64::from(index) >= most).and_then(|most| {
                wrong(format!("the location is {index}, and MAX_VERTEX_ATTRIBS is {most}"), "Use a lower location.")
            }),
        },
        _ if call.number("border").is_some_and(|border| border != 0.0) => wrong("border is not 0", "Pass 0."),
        _ => None,
    }
}

fn contradiction(At { call, .. }: &At) -> Why {
    match call.op {
        Op::depthRange => wrong(
            format!("zNear {} is above zFar {}", call.number("zNear")?, call.number("zFar")?),
            "To reverse depth, change the projection and use depthFunc(GREATER).",
        ),
        Op::blendFunc | Op::blendFuncSeparate => {
            wrong("one factor is a constant colour and the other a constant alpha", "Use only one of the two kinds.")
        }
        _ => None,
    }
}

/// For an error whose exact condition is not known.
pub fn in_general(at: &At, error: u32) -> Detail {
    let clause = match error {
        INVALID_ENUM => "one of its constants is not accepted here, or needs an extension that is not enabled",
        INVALID_VALUE => "one of its numbers is out of range",
        OUT_OF_MEMORY => "there is not enough memory for it",
        _ => "it is not allowed in the present state",
    };
    Detail::new(format!("{clause}, in {}", spelt(at)), "The page's console has the browser's own words for the reason.")
}
