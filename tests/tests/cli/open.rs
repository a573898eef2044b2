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
