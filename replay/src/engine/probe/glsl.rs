//! The GLSL around a page's shaders.
//!
//! Values leave a shader as bytes in a colour, one 32-bit word a draw, which works in both versions with no extension.

use afterimage_analysis::probe::{
    DRAW_BUFFERS,
    shader::{ColorOutput, Embedded, MAIN, NOTE},
};
use afterimage_format::api::glsl::Scalar;
use afterimage_gl::FLOAT_BYTES;

pub const ASK: &str = "afterimage_ask";
/// The word to give out, and the byte of it, or -1 for all four. Then 1 to give a mark instead, and 1 to discard
/// fragments that have no NaN.
pub const PICK: &str = "afterimage_probe_pick";
/// The colour of a mark.
pub const INK: &str = "afterimage_probe_ink";
/// What a mark gains for NaN, for infinity, for a value below 0 and for one above 1.
pub const TINTS: &str = "afterimage_probe_tints";
/// By location, the channels in which to look for those.
pub const USED: &str = "afterimage_probe_used";
/// The first instance to draw. For points on a grid, also the first vertex, the vertices in an instance and the first cell.
pub const RANGE: &str = "afterimage_probe_range";
/// The texture coordinate that is expected at the pixel.
pub const EXPECTED: &str = "afterimage_probe_expected";
/// GLSL ES 1.00 does not number vertices or instances, so these attributes do.
pub const IDS: [&str; 2] = ["afterimage_probe_vertex", "afterimage_probe_instance"];

/// A page's fragment shader is asked for an output by its location, for its depth, or for the nth followed lookup.
pub const ASK_DEPTH: u32 = DRAW_BUFFERS as u32;
pub const ASK_LOOKUP: u32 = ASK_DEPTH + 1;
/// The width and height of the grid.
pub const GRID: u32 = 1024;

const OUT_OF_VIEW: &str = "vec4(9, 9, 9, 1)";

/// Covers the viewport, if that is one pixel.
pub const DOT: &str = "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 3.0; }";

/// Declares the emit functions, `afterimage_probe_word`, which gives the colour to write, and `afterimage_probe_nans`.
fn emitter(is_version_3: bool) -> String {
    let own = if is_version_3 {
        "highp uvec4 afterimage_probe_value = uvec4(0);
        void afterimage_emit_bits(highp uvec4 v) { afterimage_probe_value = v; }
        void afterimage_emit(vec4 v) { afterimage_probe_value = floatBitsToUint(v); }
        vec4 afterimage_probe_bytes(highp uint v) { return vec4(uvec4(v) >> uvec4(0, 8, 16, 24) & 255u); }
        vec4 afterimage_probe_nans(vec4 v) {
            return vec4(greaterThan(floatBitsToUint(v) & 0x7fffffffu, uvec4(0x7f800000u)));
        }"
        .to_owned()
    } else {
        FLOAT_BYTES.replace("bytes(", "afterimage_probe_bytes(")
            + "vec4 afterimage_probe_value = vec4(0);
            void afterimage_emit(vec4 v) { afterimage_probe_value = v; }
            vec4 afterimage_probe_nans(vec4 v) {
                return 1.0 - vec4(lessThanEqual(v, vec4(0))) - vec4(greaterThan(v, vec4(0)));
            }"
    };
    // A byte goes out as two halves beside a full channel, which shows what share of the samples was covered.
    format!(
        "precision highp float; uniform highp ivec4 {ASK}; uniform vec4 {PICK}; {own}
        vec4 afterimage_probe_word() {{
            vec4 four = afterimage_probe_bytes({PICK}.x < 0.5 ? afterimage_probe_value.x
                : {PICK}.x < 1.5 ? afterimage_probe_value.y
                : {PICK}.x < 2.5 ? afterimage_probe_value.z : afterimage_probe_value.w);
            float one = dot(four, vec4(equal(vec4(0, 1, 2, 3), {PICK}.yyyy))), high = floor(one * 0.0625);
            return {PICK}.y < 0.0 ? four / 255.0 : vec4(high, one - 16.0 * high, 15, 15) / 15.0;
        }}"
    )
}

fn assemble(shader: &Embedded, declarations: &str, before: &str, after: &str) -> String {
    let Embedded { head, body, .. } = shader;
    format!("{head}{declarations}\n#line 1\n{body}\nvoid main() {{ {before} {MAIN}(); {after} }}\n")
}

/// The declaration of a vertex's number or its instance's, and the expression for it.
fn id(shader: &Embedded, which: usize) -> (String, String) {
    match shader.is_version_3 {
        true => (String::new(), format!("float({})", ["gl_VertexID", "gl_InstanceID"][which])),
        false => (format!("attribute highp float {};", IDS[which]), IDS[which].into()),
    }
}

fn instance_id(shader: &Embedded, is_instanced: bool) -> (String, String) {
    if is_instanced { id(shader, 1) } else { (String::new(), "0.0".into()) }
}

fn varying(is_version_3: bool, direction: &str) -> String {
    format!("{} highp vec4 afterimage_probe_varying;", if is_version_3 { direction } else { "varying" })
}

/// A vertex shader that leaves out the instances before the first. `unclipped` lifts the near and far planes, and hands
/// on the position.
pub fn isolating(shader: &Embedded, is_instanced: bool, unclipped: bool) -> String {
    let (attribute, instance) = instance_id(shader, is_instanced);
    let (varying, unclip) = match unclipped {
        true => (varying(shader.is_version_3, "out"), "afterimage_probe_varying = gl_Position; gl_Position.z = 0.0;"),
        false => Default::default(),
    };
    let after = format!("{unclip} if ({instance} < {RANGE}.x) gl_Position = {OUT_OF_VIEW};");
    assemble(shader, &format!("uniform highp vec4 {RANGE}; {attribute} {varying}"), "", &after)
}

/// A vertex shader for points, each of which puts a word into its own cell of the grid. For marks, a vertex whose
/// position is NaN goes to the first cell. Unless the shader `emits`, the value is its position.
pub fn gridded(shader: &Embedded, is_instanced: bool, emits: bool) -> String {
    let ((first, vertex), (second, instance)) = (id(shader, 0), instance_id(shader, is_instanced));
    let declarations = format!(
        "{} uniform vec4 {RANGE}; {first} {second} {}
        vec4 afterimage_probe_place(vec4 position) {{
            bool marks = {PICK}.z > 0.0;
            float cell = {RANGE}.w + (marks ? 0.0 : (({instance} - {RANGE}.x) * {RANGE}.z + {vertex} - {RANGE}.y) * 4.0 + {PICK}.x);
            float row = floor(cell * {:?});
            afterimage_probe_varying = marks ? vec4(0, 0, 1, 0) : afterimage_probe_word();
            bool shows = marks ? afterimage_probe_nans(position) != vec4(0) : {instance} >= {RANGE}.x;
            return shows ? vec4((vec2(cell - row * {GRID}.0, row) + 0.5) * {:?} - 1.0, 0, 1) : {OUT_OF_VIEW};
        }}",
        emitter(shader.is_version_3),
        varying(shader.is_version_3, "out"),
        1.0 / f64::from(GRID),
        2.0 / f64::from(GRID),
    );
    let emit = if emits { "" } else { "afterimage_emit(gl_Position);" };
    let after = format!("{emit} gl_Position = afterimage_probe_place(gl_Position); gl_PointSize = 1.0;");
    assemble(shader, &declarations, "gl_Position = vec4(0);", &after).replace("#pragma STDGL", "//")
}

fn output(is_version_3: bool) -> (&'static str, &'static str) {
    match is_version_3 {
        true => ("layout(location = 0) out highp vec4 afterimage_probe_out;", "afterimage_probe_out"),
        false => ("", "gl_FragColor"),
    }
}

/// A fragment shader that is all ours.
pub fn painting(is_version_3: bool, color: &str) -> String {
    let (version, (declaration, out)) = (if is_version_3 { "#version 300 es\n" } else { "" }, output(is_version_3));
    let varying = if color.contains("_varying") { varying(is_version_3, "in") } else { String::new() };
    format!(
        "{version}precision highp float; uniform vec4 {INK}; {varying} {declaration} void main() {{ {out} = {color}; }}"
    )
}

pub const HANDED_ON: &str = "afterimage_probe_varying";

/// Red before the near plane, which the ink's red gives as a multiple of `w`, and green beyond the far one.
pub fn beyond_planes() -> String {
    format!("vec4({HANDED_ON}.z < {INK}.r * {HANDED_ON}.w, {HANDED_ON}.z > {HANDED_ON}.w, 0, 0)")
}

/// An output with four channels, as a target fills in those that it lacks.
fn widened(ColorOutput { expression, glsl, .. }: &ColorOutput) -> String {
    let padding = ["", ", 1", ", 0, 1", ", 0, 0, 1"][4 - usize::from(glsl.rows.clamp(1, 4))];
    format!("{}({expression}{padding})", if glsl.scalar == Scalar::Float { "vec4" } else { "uvec4" })
}

/// Keeps the lookup that is nearest to where the pixel lies in the target. Its last component is 1 for a coordinate from
/// 0 to 1, and 2 for a texel's number.
fn note(nth: usize) -> String {
    let kept = format!("afterimage_probe_lookup{nth}");
    let mut text = format!("vec4 {kept} = vec4(0); float {kept}_distance = 3e38;");
    for (glsl, rest, kind) in
        [("vec2", "0", 1), ("vec3", "at.z", 1), ("vec4", "at.z", 1), ("ivec2", "0", 2), ("ivec3", "at.z", 2)]
    {
        let expected = if kind == 1 { EXPECTED } else { "gl_FragCoord" };
        text += &format!(
            "highp {glsl} {NOTE}{nth}(highp {glsl} at) {{
                float gap = distance(vec2(at), {expected}.xy);
                if (gap < {kept}_distance) {{ {kept} = vec4(at.xy, {rest}, {kind}); {kept}_distance = gap; }}
                return at;
            }}"
        );
    }
    text
}

/// A fragment shader that runs the page's, and gives out a value or a mark. `lookups` are noted.
pub fn shading(shader: &Embedded, emits: bool, lookups: usize) -> String {
    let (declaration, out) = output(shader.is_version_3);
    let declarations = format!(
        "{} {declaration} uniform vec4 {INK}, {EXPECTED}, {USED}[{DRAW_BUFFERS}]; uniform mat4 {TINTS};
        vec4 afterimage_probe_flaws = vec4(0);
        void afterimage_probe_look(vec4 v, vec4 used) {{
            afterimage_probe_flaws += used * mat4(afterimage_probe_nans(v), vec4(greaterThan(abs(v), vec4(3.4e38))),
                vec4(lessThan(v, vec4(0))), vec4(greaterThan(v, vec4(1))));
        }}
        vec4 afterimage_probe_mark(float alpha) {{
            return vec4(({INK} + {TINTS} * min(afterimage_probe_flaws, 1.0)).rgb, alpha);
        }} {}",
        emitter(shader.is_version_3),
        (0..lookups).map(note).collect::<String>(),
    );
    if emits {
        return assemble(shader, &declarations, "", &format!("{out} = afterimage_probe_word();"));
    }
    let (mut after, mut alpha) = (String::new(), "1.0".to_owned());
    for color in &shader.outputs {
        let (value, location, is_float) = (widened(color), color.location, color.glsl.scalar == Scalar::Float);
        after +=
            &format!("if ({ASK}.x == {location}) afterimage_emit{}({value});", if is_float { "" } else { "_bits" });
        if is_float {
            after += &format!("afterimage_probe_look({value}, {USED}[{location}]);");
            alpha = if location == 0 { format!("{value}.a") } else { alpha };
        }
    }
    let depth = shader.depth.as_deref().unwrap_or("gl_FragCoord.z");
    after += &format!("if ({ASK}.x == {ASK_DEPTH}) afterimage_emit(vec4({depth}));");
    for (nth, ask) in (0..lookups).zip(ASK_LOOKUP..) {
        after += &format!("if ({ASK}.x == {ask}) afterimage_emit(afterimage_probe_lookup{nth});");
    }
    after += &format!(
        "if ({PICK}.w > 0.0 && afterimage_probe_flaws.x == 0.0) discard;
        {out} = {PICK}.z > 0.0 ? afterimage_probe_mark({alpha}) : afterimage_probe_word();"
    );
    assemble(shader, &declarations, "", &after)
}

/// The page's fragment shader, which can be told to discard every fragment that has no NaN.
pub fn guarding(shader: &Embedded) -> String {
    let floats = shader.outputs.iter().filter(|color| color.glsl.scalar == Scalar::Float);
    let nans = floats.map(|it| format!(" + dot(afterimage_probe_nans({}), {USED}[{}])", widened(it), it.location));
    let after = format!("if ({PICK}.w > 0.0 && 0.0{} == 0.0) discard;", nans.collect::<String>());
    assemble(shader, &format!("{} uniform vec4 {USED}[{DRAW_BUFFERS}];", emitter(shader.is_version_3)), "", &after)
}
