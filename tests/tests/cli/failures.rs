use std::{fs, net::TcpListener};

use afterimage_tests::{Result, path};

use super::{Desk, assert_says};

#[test]
fn a_page_that_gives_no_frame_is_explained_and_leaves_the_old_file() -> Result<()> {
    let desk = Desk::new()?;
    fs::write(desk.path("out.json"), "earlier")?;
    for (page, options, phrases) in [
        ("cli/timing.html?broken", &[][..], &["no WebGL context", "missingLibrary is not defined"][..]),
        ("cli/timing.html?webgpu", &[], &["WebGPU"]),
        ("cli/timing.html?never", &[], &["never drew", "16×8"]),
        ("cli/timing.html?still", &["--wait", "app.ready"], &["app is not defined"]),
        ("cli/timing.html?still", &["--canvas", "#absent"], &["#absent", "0: canvas"]),
        ("cli/timing.html?still", &["--canvas", "1"], &["--canvas 1", "0: canvas"]),
        ("cli/absent.html", &[], &["HTTP 404"]),
    ] {
        let run = desk.capture(page, &[options, &["--timeout", "3"]].concat())?.exited(2)?;
        assert_says(&run.stderr, phrases);
    }
    assert_eq!(desk.names()?, ["out.json"]);
    assert_eq!(fs::read_to_string(desk.path("out.json"))?, "earlier");
    Ok(())
}

#[test]
fn bad_arguments_are_named() -> Result<()> {
    let desk = Desk::new()?;
    let page = &desk.server.url("cli/timing.html?still");
    let closed = &format!("http://{}/?token=secret", TcpListener::bind("127.0.0.1:0")?.local_addr()?);
    let stored = path("tests/captures/triangle.json");
    let stored = stored.to_str().unwrap();
    for (args, phrase) in [
        (&["capture", "absent.html", "-o", "out.json"][..], "no such file: absent.html"),
        (&["capture", closed, "-o", "out.json"], "ERR_CONNECTION_REFUSED"),
        (&["capture", page, "-o", "absent/out.json"], "cannot write absent"),
        (&["capture", page, "-o", "out.json", "--browser", "./absent"], "no browser at `./absent`"),
        (&["capture", page, "-o", "out.json", "--frames", "0"], "--frames"),
        (&["replay", "absent.json", "-o", "out.png"], "cannot read absent.json"),
        (&["replay", stored, "-o", "out.png", "--at", "9999"], "no command 9999"),
        (&["replay", stored, "-o", "out.png", "--skip", "0,9999"], "no command 9999"),
        (&["replay", stored, "-o", "."], "is a folder"),
        (&["state", stored, "--at", "9999"], "no command 9999"),
        (&["test", "."], "no captures"),
        (&["test", stored, "absent.json"], "cannot read absent.json"),
    ] {
        let run = desk.run(args)?.exited(2)?;
        assert_says(&run.stderr, &[phrase]);
        assert!(!run.stderr.contains("secret"), "{}", run.stderr);
    }
    assert!(desk.names()?.is_empty());
    Ok(())
}

#[test]
fn a_capture_is_not_overwritten_by_its_own_picture() -> Result<()> {
    let desk = Desk::new()?;
    fs::copy(path("tests/captures/triangle.json"), desk.path("out.json"))?;
    assert_says(&desk.run(&["replay", "out.json", "-o", "./out.json"])?.exited(2)?.stderr, &["is the input"]);
    assert_eq!(desk.read("info")?["frames"], 1);
    Ok(())
}
