use std::{fs, io::Write};

use afterimage_tests::{Result, page_script, path};
use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};

use super::{Desk, assert_says};

const RED: [u8; 4] = [255, 0, 0, 255];

#[test]
fn commands_are_numbered_as_replay_and_state_number_them() -> Result<()> {
    let desk = Desk::new()?;
    desk.capture("cli/timing.html?still", &[])?.exited(0)?;
    let commands = desk.read("commands")?;
    let rows = commands.as_array().unwrap().iter().map(|row| json!([row["index"], row["name"], row["draw"]]));
    let expected =
        json!([[0, "uniform4f", false], [1, "drawArrays", true], [2, "uniform4f", false], [3, "drawArrays", true]]);
    assert_eq!(rows.collect::<Value>(), expected);
    assert_eq!(commands[1]["args"], json!(["TRIANGLES", 0, 3]));
    assert_says(&desk.run(&["commands", "out.json"])?.stdout, &["3  drawArrays(TRIANGLES, 0, 3)"]);

    assert_eq!(desk.picture(&[])?.pixel(0, 0), [0, 0, 255, 255]);
    assert_eq!(desk.picture(&["--at", "1"])?.pixel(0, 0), RED);
    assert_eq!(desk.picture(&["--skip", "2"])?.pixel(0, 0), RED);
    let state = desk.run(&["state", "out.json", "--at", "1", "--json"])?.exited(0)?.json()?;
    assert_eq!(state["VIEWPORT"], json!([0, 0, 16, 8]));
    Ok(())
}

#[test]
fn stored_states_are_compared() -> Result<()> {
    let desk = Desk::new()?;
    desk.capture("cli/timing.html?still", &["--states"])?.exited(0)?;
    assert_eq!(desk.read("test")?["results"][0]["states"], 2);
    desk.edit(|file| file["states"][0]["changes"]["DEPTH_FUNC"] = "NEVER".into())?;
    assert_says(&desk.run(&["test", "out.json"])?.exited(1)?.stdout, &["#1 DEPTH_FUNC", "NEVER", "LESS"]);
    Ok(())
}

#[test]
fn resaved_files_replay_and_damaged_ones_fail_alone() -> Result<()> {
    let desk = Desk::new()?;
    let original = fs::read_to_string(path("tests/captures/triangle.json"))?;
    let sorted: Value = serde_json::from_str(&original)?;
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(original.as_bytes())?;
    fs::write(desk.path("minified.json"), sorted.to_string())?;
    fs::write(desk.path("windows.json"), format!("\u{feff}{sorted:#}").replace('\n', "\r\n"))?;
    fs::write(desk.path("zipped.json.gz"), gzip.finish()?)?;
    assert_says(&desk.run(&["test", "."])?.exited(0)?.stdout, &["3 passed"]);

    fs::write(desk.path("cut.json"), &original[..original.len() / 2])?;
    fs::write(desk.path("newer.json"), original.replacen("\"version\": 1", "\"version\": 2", 1))?;
    fs::write(desk.path("spector.json"), r#"{"commands": [], "initState": {}}"#)?;
    let run = desk.run(&["test", ".", "--json"])?.exited(2)?;
    assert_says(&run.stderr, &["cut off", "version 2", "Spector.js"]);
    assert_eq!([&run.json()?["passed"], &run.json()?["errors"]], [3, 3]);
    Ok(())
}

#[test]
fn text_from_a_capture_cannot_control_the_terminal() -> Result<()> {
    const TEXT: &str = "a\u{1b}[2Jb\u{9b}c\u{202e}";
    let desk = Desk::new()?;
    fs::copy(path("tests/captures/triangle.json"), desk.path("out.json"))?;
    desk.edit(|file| {
        file["context"]["url"] = TEXT.into();
        file["notes"] = json!([{ "message": TEXT }]);
        file["frames"][0]["commands"].as_array_mut().unwrap().push(json!({ "name": "getExtension", "args": [TEXT] }));
    })?;
    for args in
        [&["info"][..], &["info", "--json"], &["commands"], &["commands", "--json"], &["test"], &["replay", "-o", "a"]]
    {
        let run = desk.run(&[args, &["out.json"]].concat())?.exited(0)?;
        let output = run.stdout + &run.stderr;
        assert!(output.contains("[2Jb") && !output.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{output:?}");
    }
    assert_eq!(desk.read("info")?["url"], TEXT);
    Ok(())
}

#[test]
fn script_prints_the_page_script() -> Result<()> {
    assert!(Desk::new()?.run(&["script"])?.exited(0)?.stdout == page_script()?);
    Ok(())
}
