use std::collections::BTreeMap;

use afterimage_analysis::{
    buffers::{BufferInfo, Field},
    mesh::{self, Draw, Look, Mesh, Scene, Space, shader},
    sheet::{Cell, Heading, Sheet},
    state::Pointer,
};
use afterimage_format::constants::*;

use crate::support::{PROGRAM, capture, tracker};

fn csv(sheet: &Sheet) -> String {
    String::from_utf8(sheet.csv().unwrap()).unwrap()
}

/// The mesh of a draw on four corners of a square, with these indices.
fn square(draw: &str, indices: &[u8]) -> (Mesh, Vec<u8>) {
    let setup = format!(
        r#"{PROGRAM}
        bindBuffer "ARRAY_BUFFER", "buffer1"
        bindBuffer "ELEMENT_ARRAY_BUFFER", "buffer2"
        vertexAttribPointer 0, 2, "BYTE", false, 0, 0
        enableVertexAttribArray 0"#
    );
    let capture = capture(&setup, draw);
    let corners = [-1_i8, -1, 1, -1, -1, 1, 1, 1].map(i8::cast_unsigned).into();
    let contents =
        BTreeMap::from([("buffer1".parse().unwrap(), corners), ("buffer2".parse().unwrap(), indices.into())]);
    let draw = Draw::of(capture.command(0).unwrap()).unwrap();
    mesh::assemble(&capture, tracker(&capture).after(0).unwrap(), &draw, None, &contents)
}

#[test]
fn strips_restart_and_faults_are_told() {
    let (mesh, _) = square(r#"drawElements "TRIANGLE_STRIP", 9, "UNSIGNED_BYTE", 0"#, &[0, 1, 2, 3, 255, 1, 9, 2]);
    assert_eq!(mesh.primitives().collect::<Vec<_>>(), [[0, 1, 2], [2, 1, 3], [4, 5, 6]]);
    let notes = [
        "The index buffer ends after 8 of the draw's 9 indices.",
        "position lies outside its buffer in 1 row, shown as 0.",
    ];
    assert_eq!(mesh.notes, notes);
}

#[test]
fn each_part_of_a_multi_draw_has_its_rows() {
    let (mesh, bytes) = square(r#"multiDrawArraysInstancedWEBGL "POINTS", [3, 1], 0, [1, 1], 0, [1, 2], 0, 2"#, &[]);
    let table = csv(&mesh.sheet(mesh.inputs[..1].into(), bytes));
    assert_eq!(table, "draw,instance,row,vertex,position.x,position.y\n0,0,0,3,1,1\n1,0,0,1,1,-1\n1,1,0,1,1,-1\n");
}

#[test]
fn a_scene_is_drawn_and_picked_where_it_lies() {
    let (mesh, bytes) = square(r#"drawArrays "TRIANGLES", 0, 3"#, &[]);
    let scene = Scene::new(&mesh, &bytes, Space::Model, None).unwrap();
    let (camera, look) = (scene.first_camera(), Look { solid: true, wireframe: false, selected: None });
    let rgba = scene.paint(&camera, &look, [100, 100]);
    assert_eq!([(40, 60), (60, 40), (1, 50)].map(|(x, y)| rgba[(y * 100 + x) * 4 + 3]), [255, 0, 0]);
    assert_eq!([[10.0, 20.0], [80.0, 90.0]].map(|pixel| scene.pick(&camera, [100, 100], pixel)), [Some(2), Some(1)]);
}

#[test]
fn packed_attributes_are_sign_extended() {
    let pointer = Pointer { data_type: INT_2_10_10_10_REV, normalized: true, ..Pointer::default() };
    let word: u32 = 0b01 << 30 | 0x200 << 10 | 511;
    assert_eq!(Field::of_pointer("normal", &pointer).unwrap().vector(&word.to_le_bytes(), 0), [1.0, -1.0, 0.0, 1.0]);
}

#[test]
fn custom_layouts_decode_or_say_what_is_wrong() {
    let info = BufferInfo { buffer: "buffer1".parse().unwrap(), usage: 0, draw: None, layouts: vec![], notes: vec![] };
    let sheet = info.layout("offset 1; ubyte2n uv, pad 1, byte k").unwrap().sheet(vec![9, 255, 51, 9, 254, 0, 255]);
    assert_eq!(csv(&sheet), "row,byte,uv.x,uv.y,k\n0,1,1,0.2,-2\n1,5,0,1,\n");
    for (layout, cause) in
        [("pad 4", "no fields"), ("pad x", "no number"), ("vec2 a vec2 b", "commas"), ("f32", "no type")]
    {
        assert!(info.layout(layout).unwrap_err().contains(cause), "{layout}");
    }
}

#[test]
fn a_name_is_never_a_formula() {
    let sheet =
        Sheet::of(vec![Heading::text("=SUM(A1)", 1)], vec!["-1.5", "@a,b", "-Infinity"], |it| vec![Cell::plain(it)]);
    assert_eq!(csv(&sheet), "'=SUM(A1)\n-1.5\n\"'@a,b\"\n-Infinity\n");
}

#[test]
fn a_probe_finds_the_outputs_that_are_compiled() {
    let source = "#version 300 es\n#define N 1\n#define VARYING out\nvoid f(out float x) { x = 1.0; }\nflat VARYING int a, b;\n\
        #ifdef FOG\nout float fog;\n#endif\nlayout(std140) uniform U { vec4 u; };\nout vec2[2] c; out vec4 d[N];\n\
        void main() { a = gl_VertexID; }";
    let probe = shader::probe(source, &[], false).unwrap();
    let names: Vec<_> = probe.outputs.iter().map(|output| output.name.as_str()).collect();
    assert_eq!(names, ["gl_Position", "a", "b", "c[0]", "c[1]", "d[0]"]);
    for part in ["out\nin highp ivec4 afterimage_ids; void f", "a = int(afterimage_ids.x);", "afterimage_4 = c[1];"] {
        assert!(probe.vertex.contains(part), "{part}");
    }
}
