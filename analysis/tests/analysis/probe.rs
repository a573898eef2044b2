use afterimage_analysis::{
    mesh::Draw,
    probe::{
        Need, Screened, Topology, most_telling, needless,
        shader::{Colors, embed},
    },
};
use afterimage_format::constants::*;

use crate::support::{PROGRAM, capture, tracker};

#[test]
fn a_restart_index_starts_a_new_strip_only_in_webgl_2() {
    let capture = capture("", r#"drawElements "TRIANGLE_STRIP", 8, "UNSIGNED_BYTE", 1"#);
    let draw = Draw::of(capture.command(0).unwrap()).unwrap();
    let topology = |restarts| Topology::new(&draw, &draw.parts[0], &[99, 1, 2, 3, 4, 255, 5, 6, 7], restarts);
    assert_eq!(topology(true).listed(0..topology(true).primitives), [1, 2, 3, 3, 2, 4, 5, 6, 7]);
    assert_eq!((topology(true).span(), topology(false).primitives), (1..8, 6));
}

#[test]
fn outputs_become_globals_and_lookups_are_noted() {
    let source = "#version 300 es
        #define OUT(n) layout(location = n) out
        OUT(2) highp uvec2 ids[2]; uniform sampler2D a, b;
        void f(out float x, sampler2D s) { x = texture(s, vec2(0, 1), 2.0).x; }
        void main() { ids[0] = uvec2(texture(a, texture(b, vec2(1)).xy)); }";
    let shader = embed(source, &[], FRAGMENT_SHADER, Colors::Diverted(&["b".into(), "a".into()])).unwrap();
    let outputs: Vec<_> = shader.outputs.iter().map(|it| (it.location, &*it.expression, it.glsl.name)).collect();
    assert_eq!(outputs, [(2, "ids[0]", "uvec2"), (3, "ids[1]", "uvec2")]);
    let lines: Vec<_> =
        shader.body.lines().map(|line| line.replace([' '], "").replace("afterimage_probe_", "")).collect();
    let expected = [
        "highpuvec2ids[2];uniformsampler2Da,b;",
        "voidf(outfloatx,sampler2Ds){x=texture(s,note2(vec2(0,1)),2.0).x;}",
        "voidafterimage_main(){ids[0]=uvec2(texture(a,note1(texture(b,note0(vec2(1))).xy)));}",
    ];
    assert_eq!(lines[2..], expected);
}

#[test]
fn a_draw_is_needless_unless_its_result_reaches_the_probe() {
    let target = |nth| {
        format!(
            r#"bindFramebuffer "FRAMEBUFFER", "framebuffer{nth}"
            framebufferTexture2D "FRAMEBUFFER", "COLOR_ATTACHMENT0", "TEXTURE_2D", "texture{nth}", 0
            "#
        )
    };
    let frame = r#"
        bindFramebuffer "FRAMEBUFFER", "framebuffer1"
        drawArrays "TRIANGLES", 0, 3
        bindFramebuffer "FRAMEBUFFER", "framebuffer2"
        drawArrays "TRIANGLES", 0, 3
        bindFramebuffer "FRAMEBUFFER", null
        drawArrays "TRIANGLES", 0, 3
        drawArrays "TRIANGLES", 0, 3
        bindTexture "TEXTURE_2D", "texture1"
        drawArrays "TRIANGLES", 0, 3
        drawArrays "TRIANGLES", 0, 3
    "#;
    let capture = capture(&format!("{PROGRAM}{}{}", target(1), target(2)), frame);
    let without = |needs: &[(usize, Need)]| {
        Vec::from_iter(needless(&mut tracker(&capture), |at| needs.iter().find(|it| it.0 == at).map(|it| it.1)))
    };
    assert_eq!(without(&[(6, Need::Misses), (8, Need::Inputs)]), [3, 6, 9]);
    assert_eq!(without(&[(8, Need::Vertices)]), [1, 3, 5, 6, 8, 9]);
}

#[test]
fn a_lone_lost_draw_is_examined_before_a_crowd_of_hidden_ones() {
    let draw = |command, function, is_lost| Screened {
        command,
        kin: ([None; 2], [function; 3], [false; 4]),
        is_lost,
        ..Screened::default()
    };
    let draws: Vec<_> = (0..50).map(|at| draw(at, LESS, at > 0)).chain([draw(50, NEVER, true)]).collect();
    assert_eq!(Vec::from_iter(most_telling(&draws, 1)), [50]);
    assert_eq!(Vec::from_iter(most_telling(&draws, 3)), [1, 2, 50]);
}
