//! Enum values by name, and names by value.

use std::{borrow::Cow, collections::HashMap, fmt, str::FromStr, sync::LazyLock};

use super::constants::{self, *};

/// Small values have several names. The group says which one is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Any,
    Primitive,
    /// Blend factors and stencil operations.
    Factor,
    Error,
    /// A mask of `COLOR_BUFFER_BIT`, `DEPTH_BUFFER_BIT` and `STENCIL_BUFFER_BIT`.
    Aspects,
}

const PRIMITIVES: [&str; 7] =
    ["POINTS", "LINES", "LINE_LOOP", "LINE_STRIP", "TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN"];
const ASPECT_BITS: [u32; 3] = [COLOR_BUFFER_BIT, DEPTH_BUFFER_BIT, STENCIL_BUFFER_BIT];

impl Group {
    pub fn name(self, value: u32) -> Option<Cow<'static, str>> {
        let name = match (self, value) {
            (Self::Aspects, _) => return aspect_names(value).map(Cow::Owned),
            (Self::Primitive, 0..=6) => PRIMITIVES[value as usize],
            (Self::Factor, 0) => "ZERO",
            (Self::Factor, 1) => "ONE",
            (Self::Error, 0) => "NO_ERROR",
            (_, 1..=6) => return None,
            _ => usual_name(value)?,
        };
        Some(Cow::Borrowed(name))
    }

    /// The group of the values that `pname` takes, if they are enums.
    pub fn of_setting(pname: u32) -> Option<Self> {
        match pname {
            BLEND_SRC_RGB | BLEND_DST_RGB | BLEND_SRC_ALPHA | BLEND_DST_ALPHA => Some(Self::Factor),
            STENCIL_FAIL | STENCIL_PASS_DEPTH_FAIL | STENCIL_PASS_DEPTH_PASS => Some(Self::Factor),
            STENCIL_BACK_FAIL | STENCIL_BACK_PASS_DEPTH_FAIL | STENCIL_BACK_PASS_DEPTH_PASS => Some(Self::Factor),
            DRAW_BUFFER0..=DRAW_BUFFER15 => Some(Self::Any),
            _ => ENUM_SETTINGS.contains(&pname).then_some(Self::Any),
        }
    }
}

#[rustfmt::skip]
const ENUM_SETTINGS: &[u32] = &[
    ACTIVE_TEXTURE, BLEND_EQUATION_RGB, BLEND_EQUATION_ALPHA, CULL_FACE_MODE, FRONT_FACE, DEPTH_FUNC, STENCIL_FUNC,
    STENCIL_BACK_FUNC, GENERATE_MIPMAP_HINT, FRAGMENT_SHADER_DERIVATIVE_HINT, READ_BUFFER,
    IMPLEMENTATION_COLOR_READ_FORMAT, IMPLEMENTATION_COLOR_READ_TYPE, UNPACK_COLORSPACE_CONVERSION_WEBGL,
    TEXTURE_MIN_FILTER, TEXTURE_MAG_FILTER, TEXTURE_WRAP_S, TEXTURE_WRAP_T, TEXTURE_WRAP_R, TEXTURE_COMPARE_MODE,
    TEXTURE_COMPARE_FUNC, DEPTH_STENCIL_TEXTURE_MODE_WEBGL, BUFFER_USAGE, SHADER_TYPE, VERTEX_ATTRIB_ARRAY_TYPE,
    RENDERBUFFER_INTERNAL_FORMAT, FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE,
    FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING, TRANSFORM_FEEDBACK_BUFFER_MODE,
    OBJECT_TYPE, SYNC_STATUS, SYNC_CONDITION, CLIP_ORIGIN_EXT, CLIP_DEPTH_MODE_EXT, POLYGON_MODE_WEBGL,
    PROVOKING_VERTEX_WEBGL,
];

fn usual_name(value: u32) -> Option<&'static str> {
    let first = constants::ALL.partition_point(|&(known, _)| known < value);
    constants::ALL.get(first).filter(|&&(known, _)| known == value).map(|&(_, name)| name)
}

fn aspect_names(mask: u32) -> Option<String> {
    let bits = ASPECT_BITS.into_iter().filter(|bit| mask & bit != 0);
    (mask != 0 && bits.clone().sum::<u32>() == mask).then(|| bits.filter_map(usual_name).collect::<Vec<_>>().join("|"))
}

/// An enum outside a call's arguments. It reads as its name, or as hexadecimal if it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GlEnum(pub u32);

impl fmt::Display for GlEnum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Group::Any.name(self.0) {
            Some(name) => f.write_str(&name),
            None => write!(f, "{:#06x}", self.0),
        }
    }
}

impl FromStr for GlEnum {
    type Err = ();

    /// Takes names and hexadecimal numbers, joined by `|`.
    fn from_str(text: &str) -> Result<Self, ()> {
        static VALUES: LazyLock<HashMap<&str, u32>> =
            LazyLock::new(|| constants::ALL.iter().map(|&(value, name)| (name, value)).collect());
        let value_of = |part: &str| match part.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok(),
            None => VALUES.get(part).copied(),
        };
        text.split('|').try_fold(0, |mask, part| Some(mask | value_of(part.trim())?)).map(Self).ok_or(())
    }
}

crate::json_as_text!(GlEnum, "the name of a WebGL constant, such as RGBA8");
