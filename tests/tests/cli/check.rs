use afterimage_tests::Result;
use serde_json::json;

use super::{Desk, assert_says};

#[test]
fn check_fails_on_an_error_until_a_grade_lowers_it() -> Result<()> {
    let desk = Desk::new()?;
    let page = desk.server.url("bugs/blur-in-place.html");
    let report =
        desk.run(&["check", &page, "--wait", "window.scene", "-o", "out.json", "--json"])?.exited(1)?.json()?;
    let first = &report["findings"][0];
    assert_eq!([&first["rule"], &first["severity"]], ["feedback-loop", "error"]);
    assert_eq!(desk.read("commands")?[first["command"].as_u64().unwrap() as usize]["draw"], true);
    assert!(!report.to_string().contains("gl-error"), "the error of the first frame is the capture's too: {report}");

    desk.edit(|file| {
        let objects = file["objects"].as_array_mut().unwrap();
        objects.iter_mut().find(|it| it["id"] == "texture1").unwrap()["label"] = json!("sharp\u{1b}[2J");
    })?;
    let check = |grades: &[&str]| desk.run(&[&["check", "out.json"], grades].concat());
    let stray = check(&["--rule", "feedback-loop@blurred=off"])?.exited(1)?;
    assert_says(&stray.stdout, &["error: feedback-loop at #", "texture1 \"sharp\\u001b[2J\"", "Fix: ", "1 error"]);
    assert_says(&stray.stderr, &["no object has that label"]);
    assert_says(&check(&["--rule", "feedback-loop@sharp\u{1b}[2J=off"])?.exited(0)?.stdout, &["1 silenced"]);
    assert_says(&check(&["--rule", "feedback-loop=hint"])?.exited(0)?.stdout, &["hint: feedback-loop"]);
    assert_says(&check(&["--rule", "loop=off"])?.exited(2)?.stderr, &["no rule `loop`", "feedback-loop"]);
    Ok(())
}

#[test]
fn check_reports_the_first_error_of_a_loading_page_with_its_stack() -> Result<()> {
    let desk = Desk::new()?;
    let page = desk.server.url("findings/loading.html");
    let report = desk.run(&["check", &page, "--wait", "window.scene", "--json"])?.exited(1)?.json()?;
    let [finding, read] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!([&finding["rule"], &finding["command"]], [&json!("gl-error"), &json!(null)]);
    assert_eq!([&read["rule"], &read["stack"][0]["function"]], ["canvas-read", "screenshot"]);
    let call = "texParameteri(TEXTURE_2D, TEXTURE_MAG_FILTER, LINEAR_MIPMAP_LINEAR)";
    assert_says(finding["message"].as_str().unwrap(), &[call, "INVALID_ENUM", "The browser says"]);
    assert_eq!([&finding["stack"][0]["function"], &finding["stack"][0]["line"]], [&json!("loadTexture"), &json!(13)]);
    Ok(())
}
