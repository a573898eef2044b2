//! The pipeline's stages after the shaders. A setting that has no effect, because its test is off, is left out.

use afterimage_format::api::{GlEnum, constants::*};

use super::{Entry, Section, swatch};
use crate::{
    state::{Numbers, Set, State},
    text::Line,
};

#[derive(Clone, Copy)]
enum Shown {
    Always,
    /// While this capability is on.
    With(u32),
    /// While its first number is not this.
    Unless(u32),
    /// While the stencil test is on, and it differs from this setting for front faces.
    BackOf(u32),
    /// While a blend factor reads it.
    ConstantBlend,
}

use Shown::*;

type Row = (&'static str, u32, Shown);

const RASTERISER: &[Row] = &[
    ("Discard all", RASTERIZER_DISCARD, Unless(0)),
    ("Viewport", VIEWPORT, Always),
    ("Scissor test", SCISSOR_TEST, Always),
    ("Scissor box", SCISSOR_BOX, With(SCISSOR_TEST)),
    ("Culling", CULL_FACE, Always),
    ("Culled faces", CULL_FACE_MODE, With(CULL_FACE)),
    ("Front face", FRONT_FACE, Always),
    ("Polygon offset", POLYGON_OFFSET_FILL, Unless(0)),
    ("Offset factor", POLYGON_OFFSET_FACTOR, With(POLYGON_OFFSET_FILL)),
    ("Offset units", POLYGON_OFFSET_UNITS, With(POLYGON_OFFSET_FILL)),
    ("Offset clamp", POLYGON_OFFSET_CLAMP_EXT, Unless(0)),
    ("Line width", LINE_WIDTH, Unless(1)),
    ("Polygon mode", POLYGON_MODE_WEBGL, Unless(FILL_WEBGL)),
    ("Provoking vertex", PROVOKING_VERTEX_WEBGL, Unless(LAST_VERTEX_CONVENTION_WEBGL)),
    ("Clip origin", CLIP_ORIGIN_EXT, Unless(LOWER_LEFT_EXT)),
    ("Clip depth", CLIP_DEPTH_MODE_EXT, Unless(NEGATIVE_ONE_TO_ONE_EXT)),
    ("Depth clamp", DEPTH_CLAMP_EXT, Unless(0)),
    ("Alpha to coverage", SAMPLE_ALPHA_TO_COVERAGE, Unless(0)),
    ("Sample coverage", SAMPLE_COVERAGE_VALUE, With(SAMPLE_COVERAGE)),
    ("Coverage inverted", SAMPLE_COVERAGE_INVERT, With(SAMPLE_COVERAGE)),
];

const DEPTH_AND_STENCIL: &[Row] = &[
    ("Depth test", DEPTH_TEST, Always),
    ("Depth function", DEPTH_FUNC, With(DEPTH_TEST)),
    ("Depth write", DEPTH_WRITEMASK, Always),
    ("Depth range", DEPTH_RANGE, With(DEPTH_TEST)),
    ("Stencil test", STENCIL_TEST, Always),
    ("Stencil function", STENCIL_FUNC, With(STENCIL_TEST)),
    ("Reference", STENCIL_REF, With(STENCIL_TEST)),
    ("Read mask", STENCIL_VALUE_MASK, With(STENCIL_TEST)),
    ("Write mask", STENCIL_WRITEMASK, With(STENCIL_TEST)),
    ("On stencil fail", STENCIL_FAIL, With(STENCIL_TEST)),
    ("On depth fail", STENCIL_PASS_DEPTH_FAIL, With(STENCIL_TEST)),
    ("On pass", STENCIL_PASS_DEPTH_PASS, With(STENCIL_TEST)),
    ("Back: function", STENCIL_BACK_FUNC, BackOf(STENCIL_FUNC)),
    ("Back: reference", STENCIL_BACK_REF, BackOf(STENCIL_REF)),
    ("Back: read mask", STENCIL_BACK_VALUE_MASK, BackOf(STENCIL_VALUE_MASK)),
    ("Back: write mask", STENCIL_BACK_WRITEMASK, BackOf(STENCIL_WRITEMASK)),
    ("Back: on stencil fail", STENCIL_BACK_FAIL, BackOf(STENCIL_FAIL)),
    ("Back: on depth fail", STENCIL_BACK_PASS_DEPTH_FAIL, BackOf(STENCIL_PASS_DEPTH_FAIL)),
    ("Back: on pass", STENCIL_BACK_PASS_DEPTH_PASS, BackOf(STENCIL_PASS_DEPTH_PASS)),
];

const BLENDING: &[Row] = &[
    ("Blending", BLEND, Always),
    ("Source RGB", BLEND_SRC_RGB, With(BLEND)),
    ("Destination RGB", BLEND_DST_RGB, With(BLEND)),
    ("Equation RGB", BLEND_EQUATION_RGB, With(BLEND)),
    ("Source alpha", BLEND_SRC_ALPHA, With(BLEND)),
    ("Destination alpha", BLEND_DST_ALPHA, With(BLEND)),
    ("Equation alpha", BLEND_EQUATION_ALPHA, With(BLEND)),
    ("Constant", BLEND_COLOR, ConstantBlend),
    ("Colour mask", COLOR_WRITEMASK, Always),
];

const CLEAR_VALUES: &[Row] = &[
    ("Colour", COLOR_CLEAR_VALUE, Always),
    ("Depth", DEPTH_CLEAR_VALUE, Always),
    ("Stencil", STENCIL_CLEAR_VALUE, Always),
];

pub fn sections(state: &State) -> Vec<Section> {
    let stages = [("Rasteriser", RASTERISER), ("Depth and stencil", DEPTH_AND_STENCIL), ("Blend", BLENDING)];
    let mut sections: Vec<_> = stages.map(|(title, rows)| Section::new(title, entries(state, rows, 0))).into();
    let own_blending = state.settings.indexed_names().map(|(_, index)| index).filter(|&index| index > 0);
    for index in own_blending.collect::<std::collections::BTreeSet<_>>() {
        let entries = entries(state, BLENDING, index).map(|entry| Entry { editable: None, ..entry });
        sections.push(Section::new(format!("Blend, draw buffer {index}"), entries));
    }
    sections
}

pub fn clear_values(state: &State) -> Section {
    Section::new("Clear values", entries(state, CLEAR_VALUES, 0))
}

fn entries(state: &State, rows: &[Row], draw_buffer: u32) -> impl Iterator<Item = Entry> {
    let setting = move |pname| state.settings.for_draw_buffer(pname, draw_buffer);
    let first = move |pname| setting(pname).and_then(|set| set.value.first().copied()).unwrap_or(0.0);
    let is_constant = move |factor| (CONSTANT_COLOR..=ONE_MINUS_CONSTANT_ALPHA).contains(&(first(factor) as u32));
    rows.iter().filter_map(move |&(name, pname, shown)| {
        let is_shown = match shown {
            Always => true,
            With(capability) => first(capability) != 0.0,
            Unless(usual) => first(pname) != f64::from(usual),
            BackOf(front) => first(STENCIL_TEST) != 0.0 && first(front) != first(pname),
            ConstantBlend => {
                [BLEND_SRC_RGB, BLEND_DST_RGB, BLEND_SRC_ALPHA, BLEND_DST_ALPHA].into_iter().any(is_constant)
            }
        };
        setting(pname).filter(|_| is_shown).map(|set| entry(name, pname, set))
    })
}

fn entry(name: &str, pname: u32, set: Set<Numbers>) -> Entry {
    let values = set.value.as_setting(pname);
    let value = match (pname, set.value.first()) {
        (STENCIL_VALUE_MASK | STENCIL_WRITEMASK | STENCIL_BACK_VALUE_MASK | STENCIL_BACK_WRITEMASK, Some(&mask)) => {
            Line::new().number(format!("{:#04x}", mask as u32))
        }
        _ => Line(swatch(&values).into_iter().collect()).values(&values),
    };
    Entry::new(name, value).set_by(set.origin).editable(GlEnum(pname).to_string(), &values)
}
