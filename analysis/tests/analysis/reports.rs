use afterimage_analysis::{
    reports::pipeline,
    text::{bytes, counted, float, rounded},
};

use crate::support::*;

fn report(frame: &str) -> String {
    let capture = capture(PROGRAM, &format!("{frame}\ndrawArrays \"POINTS\", 0, 1"));
    pipeline(&mut tracker(&capture), capture.command_count() - 1).unwrap().to_string()
}

#[track_caller]
fn assert_holds(report: &str, lines: &[&str]) {
    for line in lines {
        assert!(report.lines().any(|found| found.trim() == *line), "no {line:?} in\n{report}");
    }
}

#[test]
fn blocks_are_decoded_from_their_range_by_their_layout() {
    let filled = r#"
        uniformBlockBinding "program1", 0, 3
        bindBufferRange "UNIFORM_BUFFER", 3, "buffer1", 4, 48
        bufferData "UNIFORM_BUFFER", {"floats": [9, 0.5, 7, 9, 9, 1, 2, 9, 9, 3, 4]}, "STATIC_DRAW"
        bufferSubData "UNIFORM_BUFFER", 8, {"floats": [8]}
    "#;
    assert_holds(&report(filled), &["power vec2 +0: 0.5, 8  (set by #3)", "spin mat2 +16: [1, 2][3, 4]  (set by #2)"]);

    let short = format!("{filled}\nbufferData \"UNIFORM_BUFFER\", 16, \"STATIC_DRAW\"");
    assert_holds(&report(&short), &["power vec2 +0: 0, 0  (set by #4)", "spin mat2 +16: past the end of the buffer"]);

    let read_into = r#"
        bindBuffer "PIXEL_PACK_BUFFER", "buffer1"
        readPixels 0, 0, 1, 1, "RGBA", "UNSIGNED_BYTE", 20
    "#;
    let expected =
        ["spin mat2 +16: written by the GPU: see the buffer  (set by #5)", "power vec2 +0: 0.5, 8  (set by #3)"];
    assert_holds(&report(&[filled, read_into].concat()), &expected);
}

#[test]
fn a_sampler_object_overrides_its_texture_and_faults_are_named() {
    let frame = r#"
        uniform1i "program1:albedo", 2
        activeTexture "TEXTURE2"
        bindTexture "TEXTURE_2D", "texture1"
        texParameteri "TEXTURE_2D", "TEXTURE_WRAP_S", "CLAMP_TO_EDGE"
        texParameteri "TEXTURE_2D", "TEXTURE_BASE_LEVEL", 1
        bindSampler 2, "sampler1"
        samplerParameteri "sampler1", "TEXTURE_MIN_FILTER", "NEAREST"
        bindBuffer "ARRAY_BUFFER", "buffer1"
        vertexAttribPointer 3, 2, "FLOAT", false, 0, 0
    "#;
    let expected = [
        "albedo sampler2D: texture1 no storage  (set by #2)",
        "filter: NEAREST, LINEAR  (set by #6)",
        "wrap: REPEAT",
        "levels: 1, 1000  (set by #4)",
        "instance[1] mat2 @3: constant 0, 0, 0, 1 array disabled: buffer1",
        "Buffer: no buffer",
    ];
    assert_holds(&report(frame), &expected);
}

#[test]
fn numbers_read_well() {
    assert_eq!([0.1, -0.0, 1e-20, f32::NAN].map(float), ["0.1", "-0", "1e-20", "NaN"]);
    assert_eq!(["-6.938894e-18", "0.058925565", "1234.5"].map(rounded), ["-6.9389e-18", "0.058926", "1234.5"]);
    assert_eq!([0, 1023, 1536, 5 << 40].map(bytes), ["0 B", "1023 B", "1.5 KiB", "5120.0 GiB"]);
    assert_eq!([counted(1, "pass"), counted(1_234_567, "pass")], ["1 pass", "1,234,567 passes"]);
}
