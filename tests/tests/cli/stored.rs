//! The captures in tests/captures, which `cargo xtask captures` makes.

use std::fs;

use afterimage_tests::{Image, Result, afterimage, demo_ids, path};
use serde_json::Value;

use super::{Desk, assert_says};

#[test]
fn each_demo_has_a_capture_that_replays_exactly() -> Result<()> {
    let report = afterimage(path("tests/captures"), &["test", ".", "--json"])?.exited(0)?.json()?;
    let results = report["results"].as_array().unwrap();
    for id in demo_ids()? {
        let result = results.iter().find(|result| result["file"].as_str().unwrap().ends_with(&format!("{id}.json")));
        assert_eq!(result.expect(&id)["frames"][0]["total"], 320 * 240, "{id}");
    }
    Ok(())
}

#[test]
fn one_changed_command_fails_each_of_them() -> Result<()> {
    let (desk, ids) = (Desk::new()?, demo_ids()?);
    for id in &ids {
        fs::copy(path(format!("tests/captures/{id}.json")), desk.path("out.json"))?;
        desk.edit(|file| change_one_command(id, file["frames"][0]["commands"].as_array_mut().unwrap()))?;
        fs::rename(desk.path("out.json"), desk.path(&format!("{id}.json")))?;
    }
    let run = desk.run(&["test", "."])?.exited(1)?;
    assert_says(&run.stdout, &["pixels off by up to", &format!("0 passed, {} failed", ids.len())]);

    let run = desk.run(&["replay", "triangle.json", "-o", "out.png"])?.exited(1)?;
    assert_says(&run.stderr, &["differs from the page", "pixels off by up to"]);
    assert_eq!(Image::from_file(desk.path("out.png"))?.width, 320);
    Ok(())
}

fn change_one_command(demo: &str, commands: &mut [Value]) {
    // The points demo redraws a point that its preserved buffer already holds, so spoiling that draw would not show.
    let (names, argument, value): (&[&str], _, Value) = match demo {
        "points" => (&["uniform3f"], 1, 1.into()),
        _ => (&["drawArrays", "drawElements"], 0, "LINE_LOOP".into()),
    };
    let is_wanted = |command: &&mut Value| names.iter().any(|name| command["name"].as_str().unwrap().starts_with(name));
    commands.iter_mut().rfind(is_wanted).unwrap()["args"][argument] = value;
}
