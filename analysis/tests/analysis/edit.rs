use std::rc::Rc;

use afterimage_analysis::{
    edit::{Change, Edit, Patches},
    state::{Origin, Tracker},
};
use serde_json::json;

use crate::support::*;

const FRAME: &str = r#"
    blendFunc "ONE", "ZERO"
    uniform4f "program1:tint", 1, 1, 1, 1
    drawArrays "POINTS", 0, 1
    drawArrays "POINTS", 0, 1
"#;

fn edited(changes: &[(usize, Change)]) -> Result<Tracker, String> {
    let capture = capture(&[PROGRAM, "disable \"BLEND\""].concat(), FRAME);
    let edits: Vec<_> = changes.iter().cloned().map(|(command, change)| Edit { command, change }).collect();
    let patches = Patches::new(&capture, &edits)?;
    Ok(Tracker::new(capture, Rc::default(), Rc::new(patches)))
}

fn set(name: &str, value: &str) -> (usize, Change) {
    (2, Change::Override { name: name.into(), value: value.into() })
}

#[test]
fn overrides_hold_for_one_command() {
    let changes = [
        set("uniform.tint", ".5 0, 0, 1"),
        set("uniform.lit", "true"),
        set("BLEND", "true"),
        set("BLEND_SRC_RGB", "SRC_ALPHA"),
        set("BLEND_DST_RGB", "ONE"),
    ];
    let mut tracker = edited(&changes).unwrap();
    let during = values_after(&mut tracker, 2);
    let shown = ["uniform.tint", "uniform.lit", "BLEND", "BLEND_SRC_RGB", "BLEND_DST_RGB"].map(|name| &during[name]);
    assert_eq!(json!(shown), json!([[0.5, 0.0, 0.0, 1.0], true, true, "SRC_ALPHA", "ONE"]));
    assert_eq!(values_after(&mut tracker, 3), values_after(&mut edited(&[]).unwrap(), 3));
    assert_eq!(tracker.after(3).unwrap().program().unwrap().uniform(3, 0).origin, Origin::Command(1));
}

#[test]
fn skipped_and_replaced_commands_reach_later_state() {
    let mut tracker = edited(&[(0, Change::Arguments(r#"["ZERO", "ONE"]"#.into())), (1, Change::Skip)]).unwrap();
    let values = values_after(&mut tracker, 3);
    assert_eq!(json!([values["BLEND_SRC_RGB"], values["uniform.tint"]]), json!(["ZERO", [0.0, 0.0, 0.0, 0.0]]));
}

#[test]
fn a_bad_edit_says_what_is_wrong() {
    let error = |change| edited(&[change]).err().unwrap();
    assert_eq!(error(set("uniform.tint", "1, 2")), "uniform.tint takes 4 values, not 2");
    assert!(error(set("BLEND_SRC_RGB", "HALF")).contains("`srcRGB` must be"));
    assert!(error(set("CURRENT_PROGRAM", "program2")).contains("cannot be edited"));
    assert_eq!(error((9, Change::Skip)), "the capture has no command 9");
}
