//! `watch`, `trace` and `replay --shader`.

use std::fs;

use afterimage_tests::{Image, Result, Session, afterimage, path};
use serde_json::json;
use tempfile::TempDir;

use super::{drawing, draws, record};

#[test]
fn watch_trace_and_replay_with_another_shader() -> Result<()> {
    let (bytes, capture) = record(&Session::new()?, &drawing(2, &["values.frag", "instanced.vert", "edited.frag"]))?;
    let (folder, draws) = (TempDir::new()?, draws(&capture));
    fs::write(folder.path().join("frame.json"), bytes)?;
    let run = |status, line: String| afterimage(&folder, &line.split(' ').collect::<Vec<_>>())?.exited(status);

    let found =
        run(0, format!("watch frame.json --at {} --pixel 2,1 --line 30 -vec3(gain,third,endless) --json", draws[0]))?;
    assert_eq!(found.json()?["values"], json!([[-2.0, -0.3333333432674408, "Infinity"]]));
    let found = run(0, format!("watch frame.json --at {} --vertex 1 --instance 1 --line 8 sum", draws[1]))?;
    assert_eq!(found.stdout, "1\n11\n");
    let outside = run(2, format!("watch frame.json --at {} --pixel 8,0 --line 30 gain", draws[0]))?;
    assert!(outside.stderr.contains("8×8"), "{}", outside.stderr);
    let nan = run(0, format!("trace frame.json --at {} --pixel 2,1 --nan", draws[0]))?;
    assert_eq!(nan.stdout, "Line 29 gives endless = -Infinity.\n");

    // The block, the uniform and the attribute's location carry over.
    let source = fs::read_to_string(path("tests/pages/shaders/edited.frag"))?;
    let swapped =
        source.replace("tint.rgb", "(tint.bgr + extra)").replace("out vec4", "uniform float extra;\nout vec4");
    fs::write(folder.path().join("new.frag"), swapped)?;
    fs::write(
        folder.path().join("new.vert"),
        "#version 300 es\nin float unfed; in vec3 position; void main() { gl_Position = vec4(position + unfed, 1); }",
    )?;
    let replayed = run(0, "replay frame.json -o out.png --shader shader6=new.frag --shader shader5=new.vert".into())?;
    assert!(replayed.stderr.contains("no value for `extra`"), "{}", replayed.stderr);
    assert_eq!(Image::from_file(folder.path().join("out.png"))?.pixel(2, 1), [153, 102, 51, 255]);

    fs::write(
        folder.path().join("new.frag"),
        source.replace("void main() {", "#line 90\nvoid main() {").replace("0.4", "4"),
    )?;
    let broken = run(2, "replay frame.json -o broken.png --shader shader6=new.frag".into())?;
    assert!(broken.stderr.contains("line 8: ERROR") && !folder.path().join("broken.png").exists(), "{}", broken.stderr);
    let unknown = run(2, "replay frame.json -o out.png --shader program3=new.frag".into())?;
    assert!(unknown.stderr.contains("program3: shader5 (vertex), shader6 (fragment)"), "{}", unknown.stderr);
    Ok(())
}
