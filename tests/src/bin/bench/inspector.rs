//! How quickly the inspector opens, selects, scrolls and seeks.

use afterimage_tests::{Result, Session, Viewport, inspector, path};
use serde::Deserialize;

use crate::{Args, median, row, table, time};

const SCENES: [&str; 3] = ["engines/three-pbr.html", "load/draws.html?n=5000", "load/draws.html?n=50000"];

#[derive(Deserialize)]
struct Times {
    usable: f64,
    verified: f64,
    select: Vec<f64>,
    scroll: Vec<f64>,
    forward: Vec<f64>,
    back: Vec<f64>,
}

pub fn responses(args: &Args) -> Result<()> {
    let columns =
        ["Scene", "Usable", "Replay checked", "Select", "Scroll", "Picture, next draw", "Picture, previous draw"];
    table("The inspector", &columns);
    for scene in args.scenes(&SCENES)? {
        let folder = tempfile::tempdir()?;
        let site = inspector()?.folder("", path("tests/pages")).folder("node_modules/", path("node_modules"));
        let session = Session::serving(site.folder("files/", folder.path()))?;
        std::fs::write(folder.path().join("frame.json"), session.record_frame(scene)?)?;

        let page = session.browser.new_page()?;
        page.set_viewport(Viewport::new(1366, 768))?;
        page.preload(&format!("if (globalThis.document) {{ {} }}", include_str!("inspector.js")))?;
        page.goto(&session.server.url("index.html?file=files/frame.json"))?;
        let Times { usable, verified, select, scroll, forward, back } = page.eval("bench()")?;
        let times = [usable, verified, median(select), median(scroll), median(forward), median(back)];
        row(&[scene.to_owned()].into_iter().chain(times.map(time)).collect::<Vec<_>>());
    }
    Ok(())
}
