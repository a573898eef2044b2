use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use afterimage_tests::{Family, Renderer, Result, launch, path, program};

use super::{Desk, assert_says};

struct Serving(Child);

impl Drop for Serving {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn the_printed_address_opens_the_named_files_and_no_others() -> Result<()> {
    let desk = Desk::new()?;
    for (name, demo) in [("a #1 & 100%.json", "triangle"), ("b.json", "particles"), ("private.json", "points")] {
        fs::copy(path(format!("tests/captures/{demo}.json")), desk.path(name))?;
    }
    let mut command = Command::new(program()?);
    command.current_dir(&desk.folder).args(["open", "a #1 & 100%.json", "b.json", "--no-browser"]);
    let mut serving = Serving(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    let url = BufReader::new(serving.0.stdout.take().unwrap()).lines().next().unwrap()?;
    assert!(url.starts_with("http://127.0.0.1:"), "{url}");

    let browser = launch(Family::Chromium, Renderer::SwiftShader)?;
    let page = browser.new_page()?;
    page.goto(&url)?;
    page.wait_for("['a #1 & 100%', 'b.json', 'drawArrays'].every(text => document.body.innerText.includes(text))")?;
    assert_eq!(page.errors(), [""; 0]);
    assert_eq!(page.eval::<u16>("fetch('private.json').then(answer => answer.status)")?, 404);

    assert_says(&desk.run(&["open", "absent.json", "--no-browser"])?.exited(2)?.stderr, &["cannot read absent.json"]);
    Ok(())
}

#[cfg(target_os = "linux")]
#[test]
fn a_page_is_shown_and_each_enter_saves_a_frame_while_it_runs_on() -> Result<()> {
    use std::io::Write;

    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix"]);
    let mut display = Serving(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    let number = BufReader::new(display.0.stdout.take().unwrap()).lines().next().unwrap()?;

    let desk = Desk::new()?;
    fs::copy(path("tests/projects/page.html"), desk.path("page.html"))?;
    fs::write(desk.path("capture-1.json"), "an earlier file")?;
    let mut command = Command::new(program()?);
    command.current_dir(&desk.folder).env("DISPLAY", format!(":{number}")).env_remove("WAYLAND_DISPLAY");
    command.args(["open", "page.html?red=1", "--renderer", "swiftshader"]);
    let mut shown = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let mut said = BufReader::new(shown.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_says(&said.next().unwrap(), &["press Capture"]);
    for name in ["capture-2.json", "capture-3.json"] {
        writeln!(shown.stdin.as_ref().unwrap())?;
        assert_says(&said.next().unwrap(), &["wrote", name, "1 draw"]);
    }
    // The browser closes with its display.
    drop(display);
    assert_eq!(shown.wait()?.code(), Some(0));

    assert_eq!(fs::read_to_string(desk.path("capture-1.json"))?, "an earlier file");
    fs::rename(desk.path("capture-3.json"), desk.path("out.json"))?;
    assert_eq!(desk.picture(&[])?.pixel(8, 8), [255, 102, 153, 255]);
    Ok(())
}
