//! Captures written by hand, one call a line: `name arguments [-> result]`, with arguments and result as JSON.

use std::rc::Rc;

use afterimage_analysis::{protocol::StateValues, state::Tracker};
use afterimage_format::{
    Capture,
    blob::{Blobs, Packer},
    file,
};
use serde_json::{Value, json};

/// Links `program1`, and uses it. It reads `position` at 0 and `instance` at 2 to 3, and has a block, `Lights`.
pub const PROGRAM: &str = r#"
    shaderSource "shader1", "vertex source"
    compileShader "shader1"
    shaderSource "shader2", "fragment source"
    compileShader "shader2"
    linkProgram "program1" -> 0
    useProgram "program1"
"#;

fn link() -> Value {
    let variable = |name, glsl, size| json!({ "name": name, "type": glsl, "size": size });
    let uniform = |name, glsl, size| json!({ "variable": variable(name, glsl, size) });
    let member = |name, glsl, offset, row_major| {
        let layout =
            json!({ "block": 0, "offset": offset, "arrayStride": 0, "matrixStride": 16, "rowMajor": row_major });
        json!({ "variable": variable(name, glsl, 1), "layout": layout })
    };
    let shader = |id, stage| json!({ "shader": id, "stage": stage, "compiled": true, "log": "" });
    json!({
        "program": "program1", "linked": true, "log": "", "varyings": [], "missed": [], "neverSet": [],
        "shaders": [shader("shader1", "VERTEX_SHADER"), shader("shader2", "FRAGMENT_SHADER")],
        "attributes": [
            { "variable": variable("position", "FLOAT_VEC3", 1), "location": 0 },
            { "variable": variable("instance", "FLOAT_MAT2", 1), "location": 2 },
        ],
        "uniforms": [
            uniform("tint", "FLOAT_VEC4", 1), uniform("weights[0]", "FLOAT", 3), uniform("shear", "FLOAT_MAT2x3", 1),
            uniform("lit", "BOOL", 1), uniform("albedo", "SAMPLER_2D", 1),
            member("power", "FLOAT_VEC2", 0, false), member("spin", "FLOAT_MAT2", 16, true),
        ],
        "blocks": [{ "name": "Lights", "bytes": 48 }],
    })
}

/// An argument written `{"floats": [1, 2]}` becomes a view of those floats.
fn calls(text: &str, blobs: &mut Blobs) -> Vec<Value> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let call = |line: &str| {
        let (line, result) = line.split_once(" -> ").map_or((line, None), |(line, result)| (line, Some(result)));
        let (name, args) = line.split_once(' ').unwrap_or((line, ""));
        let mut args: Vec<Value> = serde_json::from_str(&format!("[{args}]")).unwrap();
        for arg in args.iter_mut().filter(|arg| arg.get("floats").is_some()) {
            let floats: Vec<f32> = serde_json::from_value(arg["floats"].take()).unwrap();
            let bytes: Vec<u8> = floats.into_iter().flat_map(f32::to_le_bytes).collect();
            *arg = json!({ "view": "Float32Array", "blob": Packer::default().add(blobs, &bytes).unwrap() });
        }
        let mut call = json!({ "name": name, "args": args });
        if let Some(result) = result {
            call["result"] = serde_json::from_str(result).unwrap();
        }
        call
    };
    lines.map(call).collect()
}

pub fn capture_of_frames(webgl: u8, setup: &str, frames: &[&str]) -> Rc<Capture> {
    let mut blobs = Blobs::new();
    let setup = calls(setup, &mut blobs);
    let frames: Vec<_> =
        frames.iter().map(|frame| json!({ "picture": null, "commands": calls(frame, &mut blobs) })).collect();
    let blobs = blobs.iter().map(|(hash, blob)| {
        let chunks: Vec<Value> = blob.chunks.iter().map(|chunk| serde_json::from_slice(chunk).unwrap()).collect();
        (hash.to_string(), json!({ "size": blob.size, "chunks": chunks }))
    });
    let attributes = json!({
        "alpha": true, "depth": true, "stencil": false, "antialias": false, "premultipliedAlpha": true,
        "preserveDrawingBuffer": false,
    });
    let document = json!({
        "format": "afterimage", "version": 1, "notes": [], "objects": [], "links": [link()], "states": [], "sites": [],
        "stacks": [], "setup": setup, "frames": frames, "blobs": blobs.collect::<serde_json::Map<_, _>>(),
        "context": {
            "webgl": webgl, "width": 64, "height": 32, "attributes": attributes, "colorSpace": "srgb", "extensions": [],
            "limits": {}, "renderer": "", "userAgent": "", "url": "",
        },
    });
    Rc::new(file::read(document.to_string()).unwrap())
}

pub fn capture(setup: &str, frame: &str) -> Rc<Capture> {
    capture_of_frames(2, setup, &[frame])
}

pub fn tracker(capture: &Rc<Capture>) -> Tracker {
    Tracker::new(capture.clone(), Rc::default(), Rc::default())
}

pub fn values_after(tracker: &mut Tracker, command: usize) -> StateValues {
    let capture = tracker.capture().clone();
    tracker.after(command).unwrap().facts(&capture).values()
}

/// Checks the final state. A name that is absent counts as null.
#[track_caller]
pub fn assert_final(capture: &Rc<Capture>, expected: Value) {
    let values = values_after(&mut tracker(capture), capture.command_count() - 1);
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(values.get(name).unwrap_or(&Value::Null), value, "{name}");
    }
}
