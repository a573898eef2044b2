use std::fs;

use afterimage_tests::{Image, Result, Session, pages, path};
use serde_json::{Value, json};

use super::{Desk, GREEN, assert_says};

#[test]
fn an_engine_scene_replays_to_what_the_page_drew() -> Result<()> {
    let desk = Desk::new()?;
    desk.capture("engines/three-pbr.html?still", &["--wait", "window.scene"])?.exited(0)?;
    let session = Session::new()?;
    let plain = session.open("engines/three-pbr.html?still&manual")?;
    plain.wait_for("window.scene")?;
    let expected = Image::from_data_url(&plain.eval::<String>("scene.frame(); scene.canvas.toDataURL()")?)?;
    assert!(!expected.is_one_color());
    assert_eq!(desk.picture(&[])?.differing(&expected), 0);
    Ok(())
}

#[test]
fn the_options_choose_the_frames() -> Result<()> {
    let desk = Desk::new()?;
    desk.capture("cli/timing.html?animated", &["--first-frame", "--frames", "3"])?.exited(0)?;
    assert_eq!(desk.read("info")?["frames"], 3);
    assert_eq!(desk.picture(&["--at", "1"])?.pixel(0, 0)[0], 0);
    assert_eq!(desk.picture(&[])?.pixel(0, 0)[0], 2);

    desk.capture("cli/timing.html?animated", &["--wait", "app.ready"])?.exited(0)?;
    assert_eq!(desk.picture(&[])?.pixel(0, 0)[1], 255);
    Ok(())
}

#[test]
fn a_page_that_draws_once_is_reloaded_for_its_last_frame() -> Result<()> {
    let desk = Desk::new()?;
    assert_says(&desk.capture("cli/timing.html?once", &[])?.exited(0)?.stderr, &["reloaded"]);
    assert_eq!(desk.picture(&[])?.pixel(0, 0), GREEN);
    Ok(())
}

#[test]
fn late_and_slow_pages_are_waited_for() -> Result<()> {
    let desk = Desk::new()?;
    for page in ["cli/timing.html?late", "cli/timing.html?slow"] {
        desk.capture(page, &[])?.exited(0)?;
        assert_eq!(desk.picture(&[])?.pixel(0, 0), GREEN, "{page}");
    }
    Ok(())
}

#[test]
fn the_busiest_canvas_of_any_realm_is_the_default() -> Result<()> {
    let desk = Desk::new()?;
    for (query, draws) in [("", 2), ("?frame", 3), ("?frame&worker", 4)] {
        desk.capture(&format!("cli/canvases.html{query}"), &[])?.exited(0)?;
        assert_eq!(desk.read("info")?["draws"], draws, "{query}");
        let picture = desk.picture(&[])?;
        assert_eq!((picture.width, picture.pixel(0, 0)), (draws * 10, GREEN), "{query}");
    }
    Ok(())
}

#[test]
fn a_canvas_is_chosen_by_selector_or_listed_number() -> Result<()> {
    const PAGE: &str = "cli/canvases.html?frame&worker";
    let desk = Desk::new()?;
    let listed = desk.run(&["capture", &desk.server.url(PAGE), "--list-canvases", "--json"])?.exited(0)?.json()?;
    let widths: Vec<_> = listed.as_array().unwrap().iter().map(|canvas| &canvas["width"]).collect();
    assert_eq!(widths, [10, 20, 30, 40]);

    for (page, options, width) in [
        ("cli/canvases.html", &["--canvas", "#quiet"][..], 10),
        (PAGE, &["--canvas", "2"], 30),
        (PAGE, &["--canvas", "0", "--first-frame"], 10),
    ] {
        desk.capture(page, options)?.exited(0)?;
        assert_eq!(desk.read("info")?["width"], width, "{options:?}");
    }
    Ok(())
}

#[test]
fn a_file_is_served_and_captures_the_same_every_time() -> Result<()> {
    let desk = Desk::new()?;
    let page = format!("{}?viewport", path("tests/pages/cli/timing.html").display());
    for out in ["out.json", "again.json"] {
        desk.run(&["capture", &page, "--viewport", "64x48", "-o", out])?.exited(0)?;
    }
    let info = desk.read("info")?;
    assert_eq!([&info["width"], &info["height"], &info["url"]], [&json!(64), &json!(48), &json!("/timing.html")]);
    assert!(fs::read(desk.path("out.json"))? == fs::read(desk.path("again.json"))?);
    Ok(())
}

#[test]
fn a_policy_that_blocks_wasm_is_bypassed_with_a_note() -> Result<()> {
    let desk = Desk::serving(pages()?.header("content-security-policy", "script-src 'self' 'unsafe-inline'"))?;
    let run = desk.capture("cli/canvases.html?frame&worker", &[])?.exited(0)?;
    assert_says(&run.stderr, &["Content-Security-Policy"]);
    assert_eq!(desk.read("info")?["draws"], 4);
    Ok(())
}

#[test]
fn spector_markers_are_opt_in() -> Result<()> {
    let desk = Desk::new()?;
    for (options, expected) in [(&[][..], false), (&["--spector-markers"], true)] {
        desk.capture("cli/timing.html?markers", options)?.exited(0)?;
        assert_eq!(fs::read_to_string(desk.path("out.json"))?.contains("\"background\""), expected);
    }
    Ok(())
}

#[test]
fn stacks_name_original_sources_and_keep_no_secrets() -> Result<()> {
    let script = "const p = painter(document.querySelector('canvas'));\n\
        function t(){p(0,255,0)}\n\
        everyFrame(t);\n\
        //# sourceMappingURL=maps/app.js.map";
    // On the second line, `function` and `t` come from line 10, and the call from line 11, column 3.
    let map = json!({
        "version": 3,
        "sources": ["../src/water.ts?token=secret"],
        "names": ["drawWater"],
        "mappings": ";AASA,SAASA,IACP",
    });
    let page = "<canvas></canvas><script src='cli/paint.js'></script><script src='app.js?token=secret'></script>";
    let site = pages()?.bytes("app.html", page).bytes("app.js", script).bytes("maps/app.js.map", map.to_string());
    let desk = Desk::serving(site)?;
    desk.capture("app.html?token=secret#secret", &[])?.exited(0)?;

    let commands = desk.read("commands")?;
    let stack: &Value = &commands[1]["stack"];
    assert_eq!(stack[0]["url"], desk.server.url("cli/paint.js"));
    let original = json!({ "function": "drawWater", "url": desk.server.url("src/water.ts"), "line": 11, "column": 3 });
    assert_eq!(stack[1], original);
    assert!(!fs::read_to_string(desk.path("out.json"))?.contains("secret"));
    Ok(())
}
