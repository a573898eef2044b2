//! Captures each demo into tests/captures.

use afterimage_tests::{Result, afterimage, demo_ids, demos, path};

fn main() -> Result<()> {
    // A fixed port keeps the addresses in the files, and so their diffs, the same.
    let server = demos()?.serve_on(8417)?;
    for id in demo_ids()? {
        let (url, file) = (server.url(&format!("demos/index.html?demo={id}&still")), format!("{id}.json"));
        let run = afterimage(path("tests/captures"), &["capture", &url, "--viewport", "320x240", "-o", &file])?;
        eprint!("{}", run.exited(0)?.stderr);
    }
    Ok(())
}
