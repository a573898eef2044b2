//! Captures each demo into tests/captures.

use afterimage_tests::{Result, afterimage, demo_ids, demos, path};

/// A demo sizes its canvas in its first frame, so the capture is of a later one.
const HAS_DRAWN: &str = "document.querySelector('canvas').width === 320";

fn main() -> Result<()> {
    // A fixed port keeps the addresses in the files, and so their diffs, the same.
    let server = demos()?.serve_on(8417)?;
    for id in demo_ids()? {
        let (url, file) = (server.url(&format!("demos/index.html?demo={id}&still")), format!("{id}.json"));
        let run = afterimage(
            path("tests/captures"),
            &["capture", &url, "--viewport", "320x240", "--wait", HAS_DRAWN, "-o", &file],
        )?;
        eprint!("{}", run.exited(0)?.stderr);
    }
    Ok(())
}
