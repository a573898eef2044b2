use std::rc::Rc;

use afterimage_analysis::{
    debugger::{
        bake,
        revision::{Revision, ShaderEdit, recipes},
    },
    edit::{Change, Edit, Patches, Preset},
    picture::Pixels,
    reports,
};
use afterimage_format::{Capture, model::UniformBlock};
use serde_json::json;

use crate::support::*;

fn edit(original: &str) -> ShaderEdit {
    ShaderEdit { shader: "shader2".parse().unwrap(), original: Some(original.into()), source: "new source".into() }
}

/// As a browser would build an edit that adds a uniform, `extra`, and a block before the old one.
fn revision(capture: &Capture) -> Revision {
    let edits = vec![edit("fragment source")];
    let [recipe] = &recipes(capture, &edits)[..] else { unreachable!() };
    assert_eq!(recipe.sources, ["vertex source", "new source"]);
    let mut link = recipe.old.clone();
    link.blocks.insert(0, UniformBlock { name: "First".into(), bytes: 16 });
    link.uniforms.push(link.uniforms[0].clone());
    link.uniforms.last_mut().unwrap().variable.name = "extra".into();
    Revision { links: vec![recipe.made(link)], edits, ..Revision::default() }
}

#[test]
fn an_edit_replaces_one_source_and_keeps_the_block_bindings() {
    let capture = capture(PROGRAM, "uniformBlockBinding \"program1\", 0, 5\nshaderSource \"shader2\", \"later\"");
    assert!(recipes(&capture, &[edit("later")]).is_empty());
    let revised = Rc::new(revision(&capture).apply(&capture));
    let mut tracker = tracker(&revised);
    let state = tracker.after(1).unwrap();
    let report = reports::program(&revised, state, "program1".parse().unwrap()).unwrap();
    assert_eq!(report.shaders[1].source, "new source");
    assert_eq!(revised.command(1).unwrap().text("source"), Some("later"));
    assert_eq!([0, 1].map(|block| state.program().unwrap().block_binding(block).value), [0, 5]);
}

#[test]
fn a_saved_capture_holds_new_uniforms_and_other_edits_as_calls() {
    let capture = capture(PROGRAM, "enable \"BLEND\"\ndrawArrays \"POINTS\", 0, 1\ndrawArrays \"POINTS\", 0, 2");
    let preset =
        |value: &[f64]| Preset { program: "program1".parse().unwrap(), name: "extra".into(), value: value.into() };
    assert_eq!(revision(&capture).with_values(&[preset(&[1.0])]).presets, [preset(&[0.0; 4])]);

    let revision = revision(&capture).with_values(&[preset(&[1.0, 2.0, 3.0, 4.0])]);
    let (revised, skip) = (Rc::new(revision.apply(&capture)), Edit { command: 0, change: Change::Skip });
    let patches = Patches::with_presets(&revised, &[skip], &revision.presets).unwrap();
    let baked = Rc::new(bake(&revised, &patches, &[Pixels { width: 1, height: 1, rgba: vec![9; 4] }]).unwrap());
    assert_eq!(
        baked.calls.ops().iter().map(|op| op.name()).collect::<Vec<_>>(),
        ["uniform4fv", "drawArrays", "drawArrays"]
    );
    assert_final(&baked, json!({ "uniform.extra": [1.0, 2.0, 3.0, 4.0], "BLEND": null }));
    assert_eq!(baked.unpack(baked.frames[0].picture.unwrap().blob).unwrap(), [9; 4]);
}
