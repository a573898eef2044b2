use std::rc::Rc;

use afterimage_analysis::state::{Origin, Rejections, Tracker, snapshots};
use afterimage_format::{Capture, ObjectId, constants::*};
use serde_json::json;

use crate::support::*;

fn id(name: &str) -> ObjectId {
    name.parse().unwrap()
}

#[test]
fn short_setters_set_both_faces_and_channels() {
    let frame = r#"
        stencilFunc "EQUAL", 300, 15
        stencilOpSeparate "BACK", "ZERO", "INCR", "KEEP"
        blendFunc "ONE", "ZERO"
        depthRange -1, 0.1
        pixelStorei "UNPACK_FLIP_Y_WEBGL", 7
        viewport 1, 2, 3, 4
        enable "BLEND"
    "#;
    let expected = json!({
        "STENCIL_FUNC": "EQUAL", "STENCIL_BACK_FUNC": "EQUAL", "STENCIL_BACK_REF": 255, "STENCIL_VALUE_MASK": 15,
        "STENCIL_BACK_FAIL": "ZERO", "STENCIL_FAIL": null, "BLEND_SRC_ALPHA": "ONE", "BLEND_DST_RGB": "ZERO",
        "DEPTH_RANGE": [0.0, 0.1], "UNPACK_FLIP_Y_WEBGL": true, "VIEWPORT": [1, 2, 3, 4], "BLEND": true,
    });
    assert_final(&capture("", frame), expected);
}

#[test]
fn the_blend_colour_is_clamped_only_without_float_targets() {
    let set = "blendColor 2, -1, 0.5, 1";
    assert_final(&capture_of_frames(1, "", &[set]), json!({ "BLEND_COLOR": [1.0, 0.0, 0.5, 1.0] }));
    assert_final(&capture("", set), json!({ "BLEND_COLOR": [2.0, -1.0, 0.5, 1.0] }));
}

#[test]
fn a_draw_buffer_keeps_its_own_blending_until_all_are_set() {
    let own = "blendFunc \"ONE\", \"ONE\"\nblendFunciOES 1, \"ZERO\", \"SRC_COLOR\"";
    assert_final(&capture("", own), json!({ "BLEND_SRC_RGB": "ONE", "drawBuffer[1].BLEND_SRC_RGB": "ZERO" }));
    assert_final(&capture(own, r#"blendFunc "ONE", "ONE""#), json!({ "drawBuffer[1].BLEND_SRC_RGB": null }));
}

#[test]
fn uniforms_read_as_get_uniform_gives_them() {
    let frame = r#"
        uniform1fv "program1:weights[1]", [5, 6, 7]
        uniformMatrix2x3fv "program1:shear", true, [1, 2, 3, 4, 5, 6]
        uniform1f "program1:lit", 0.5
        uniform4f "program2:tint", 1, 1, 1, 1
    "#;
    let expected = json!({
        "uniform.weights[0]": 0.0, "uniform.weights[1]": 5.0, "uniform.weights[2]": 6.0, "uniform.weights[3]": null,
        "uniform.shear": [1.0, 3.0, 5.0, 2.0, 4.0, 6.0], "uniform.lit": true, "uniform.tint": [0.0, 0.0, 0.0, 0.0],
    });
    assert_final(&capture(PROGRAM, frame), expected);
}

#[test]
fn a_link_keeps_its_compiled_sources_and_clears_uniforms() {
    let frame = r#"
        uniform1f "program1:weights", 5
        shaderSource "shader2", "never compiled"
        linkProgram "program1" -> 0
        shaderSource "shader1", "too late"
        compileShader "shader1"
    "#;
    let capture = capture(PROGRAM, frame);
    assert_final(&capture, json!({ "uniform.weights[0]": 0.0 }));
    let executable = tracker(&capture).after(4).unwrap().program().unwrap().executable.clone().unwrap();
    let sources: Vec<_> = executable.stages.iter().map(|stage| &*stage.source.value).collect();
    assert_eq!(sources, ["vertex source", "fragment source"]);
}

#[test]
fn deletion_unbinds_from_bound_containers_only() {
    let fill = |n| {
        format!(
            r#"
            bindVertexArray "vertexArray{n}"
            bindBuffer "ARRAY_BUFFER", "buffer1"
            vertexAttribPointer 0, 3, "FLOAT", false, 0, 0
            bindFramebuffer "FRAMEBUFFER", "framebuffer{n}"
            bindTexture "TEXTURE_2D", "texture1"
            framebufferTexture2D "FRAMEBUFFER", "DEPTH_STENCIL_ATTACHMENT", "TEXTURE_2D", "texture1", 0
            "#
        )
    };
    let setup = [PROGRAM, &fill(1), &fill(2)].concat();
    let deletions = "deleteBuffer \"buffer1\"\ndeleteTexture \"texture1\"\ndeleteProgram \"program1\"\n";
    let held = |buffer: Option<&str>, texture: Option<&str>| {
        json!({
            "attribute[0].VERTEX_ATTRIB_ARRAY_BUFFER_BINDING": buffer, "ARRAY_BUFFER_BINDING": null,
            "STENCIL_ATTACHMENT.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME": texture, "TEXTURE0.TEXTURE_BINDING_2D": null,
            "CURRENT_PROGRAM": "program1",
        })
    };
    assert_final(&capture(&setup, deletions), held(None, None));
    let others = "bindVertexArray \"vertexArray1\"\nbindFramebuffer \"DRAW_FRAMEBUFFER\", \"framebuffer1\"";
    assert_final(&capture(&setup, &[deletions, others].concat()), held(Some("buffer1"), Some("texture1")));
}

#[test]
fn mipmaps_and_storage_define_every_level() {
    let frame = r#"
        bindTexture "TEXTURE_2D", "texture1"
        texImage2D "TEXTURE_2D", 0, "RGBA", 8, 2, 0, "RGBA", "UNSIGNED_BYTE", null
        generateMipmap "TEXTURE_2D"
        bindTexture "TEXTURE_CUBE_MAP", "texture2"
        texStorage2D "TEXTURE_CUBE_MAP", 2, "RGBA16F", 4, 4
    "#;
    let state = tracker(&capture("", frame)).after(4).unwrap().clone();
    let sizes = |name| state.textures.get(id(name)).unwrap().images.values().map(|image| image.value.size);
    assert_eq!(sizes("texture1").collect::<Vec<_>>(), [[8, 2, 1], [4, 1, 1], [2, 1, 1], [1, 1, 1]]);
    assert_eq!(sizes("texture2").collect::<Vec<_>>(), [[4, 4, 1], [2, 2, 1]].repeat(6));
}

#[test]
fn buffer_contents_follow_overlapping_writes_and_copies() {
    let frame = r#"
        bindBuffer "ARRAY_BUFFER", "buffer1"
        bufferData "ARRAY_BUFFER", {"floats": [1, 2, 3, 4, 5, 6]}, "STATIC_DRAW"
        bufferSubData "ARRAY_BUFFER", 4, {"floats": [20, 30]}
        bufferSubData "ARRAY_BUFFER", 8, {"floats": [300, 400]}
        copyBufferSubData "ARRAY_BUFFER", "ARRAY_BUFFER", 0, 20, 4
    "#;
    let capture = capture("", frame);
    let buffer = tracker(&capture).after(4).unwrap().buffers.get(id("buffer1")).unwrap().clone();
    let contents = buffer.contents(&capture, 4..100).unwrap();
    let floats: Vec<_> = contents.bytes.chunks(4).map(|bytes| f32::from_le_bytes(bytes.try_into().unwrap())).collect();
    assert_eq!(floats, [20.0, 300.0, 400.0, 5.0, 1.0]);
    let writers: Vec<_> = contents.writes.iter().map(|(_, origin, _)| *origin).collect();
    assert_eq!(writers, [2, 3, 1, 4].map(Origin::Command));
}

#[test]
fn rejected_calls_change_nothing_and_values_know_their_setter() {
    let capture =
        capture("cullFace \"BACK\"", "depthFunc \"LESS\"\n@pushGroup \"g\"\ndepthFunc \"BLEND\"\nlineWidth 2");
    let mut tracker = Tracker::new(capture.clone(), Rc::new(Rejections::from([(2, INVALID_ENUM)])), Rc::default());
    let facts = tracker.after(2).unwrap().facts(&capture);
    let origins = ["CULL_FACE_MODE", "DEPTH_FUNC", "LINE_WIDTH"].map(|name| facts.get(name).unwrap().origin);
    assert_eq!(origins, [Origin::Setup, Origin::Command(0), Origin::Command(2)]);
    assert_eq!(facts.values()["DEPTH_FUNC"], "LESS");
}

#[test]
fn only_calls_that_change_nothing_are_redundant() {
    let frame = r#"
        useProgram "program1"
        uniform1f "program1:weights", 1
        uniform1f "program1:weights", 1
        enable "BLEND"
        enable "BLEND"
        vertexAttrib2f 0, 0, 0
        vertexAttrib2f 0, 0, 1
        clear "COLOR_BUFFER_BIT"
    "#;
    let mut redundant = Vec::new();
    tracker(&capture(PROGRAM, frame)).walk(|step| redundant.extend(step.redundant.then_some(step.command)));
    assert_eq!(redundant, [0, 2, 4, 5]);
}

#[test]
fn jumps_land_on_the_same_state_as_steps() {
    let frame: String = (0..7000).map(|n| format!("uniform1f \"program1:weights\", {n}\n@log \"\"\n")).collect();
    let mut tracker = tracker(&capture(PROGRAM, &frame));
    for command in [6999, 0, 1023, 1024, 5000, 1025, 6000, 2047] {
        assert_eq!(values_after(&mut tracker, command)["uniform.weights[0]"], json!(command as f64));
        let set = tracker.after(command).unwrap().program().unwrap().uniform(4, 0);
        assert_eq!(set.origin, Origin::Command(command as u32));
    }
}

#[test]
fn snapshots_hold_changes_and_catch_a_changed_command() {
    let frame = |func| {
        let draw = "drawArrays \"POINTS\", 0, 1\n";
        format!("{draw}depthFunc \"{func}\"\nbindTexture \"TEXTURE_2D\", null\n{draw}{draw}")
    };
    let setup = "depthFunc \"LESS\"\nbindTexture \"TEXTURE_2D\", \"texture1\"";
    let states = snapshots::record(&mut tracker(&capture(setup, &frame("EQUAL"))));
    assert_eq!(json!(states[1].changes), json!({ "DEPTH_FUNC": "EQUAL", "TEXTURE0.TEXTURE_BINDING_2D": null }));
    assert!(states[2].changes.is_empty());

    let compare = |func| {
        let mut capture = Capture::clone(&capture(setup, &frame(func)));
        capture.states = states.clone();
        snapshots::compare(&mut tracker(&Rc::new(capture)))
    };
    assert_eq!(compare("EQUAL"), []);
    let expected = json!([{ "command": 3, "name": "DEPTH_FUNC", "recorded": "EQUAL", "replayed": "NEVER" }]);
    assert_eq!(json!(compare("NEVER")), expected);
}
