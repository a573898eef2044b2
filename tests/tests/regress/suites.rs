//! `afterimage test` with suites and baselines.

use std::fs;

use afterimage_tests::{Result, Run, Session, Site, afterimage, path};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cli::assert_says;

/// A project with the test application in `pages`.
pub struct Project(pub TempDir);

impl Project {
    pub fn new() -> Result<Self> {
        let project = Self(tempfile::tempdir()?);
        fs::create_dir(project.0.path().join("pages"))?;
        for file in ["gl.js", "scene.js", "regress/app.html", "regress/changes.html", "bugs/scissor-from-top.html"] {
            let source = path("tests/pages").join(file);
            fs::copy(&source, project.0.path().join("pages").join(source.file_name().unwrap()))?;
        }
        Ok(project)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.0.path().join(name), contents)?)
    }

    fn read(&self, name: &str) -> Result<String> {
        Ok(fs::read_to_string(self.0.path().join(name))?)
    }

    pub fn run(&self, words: &str) -> Result<Run> {
        afterimage(&self.0, &words.split_whitespace().collect::<Vec<_>>())
    }

    /// The cases are inline tables, with a fixed clock and a seed.
    pub fn test(&self, cases: &str, options: &str) -> Result<Run> {
        self.write("suite.toml", format!("defaults = {{ fixed_clock = true, seed = 3 }}\ncase = [{cases}]"))?;
        self.run(&format!("test suite.toml {options}"))
    }
}

fn statuses(run: &Run) -> Result<Value> {
    Ok(run.json()?["results"].as_array().unwrap().iter().map(|result| result["status"].clone()).collect())
}

#[test]
fn the_projects_own_suite_passes() -> Result<()> {
    let run = afterimage(path(""), &["test", "tests/regression/suite.toml", "--jobs", "2"])?.exited(0)?;
    assert_says(&run.stdout, &["5 passed, 0 failed"]);
    Ok(())
}

#[test]
fn a_regression_fails_with_its_cause_in_every_report() -> Result<()> {
    let project = Project::new()?;
    let case = |query: &str, rest: &str| {
        format!(r#"{{ name = "a <b> & \u001b", page = "pages/changes.html?{query}"{rest} }}"#)
    };
    assert_says(&project.test(&case("", ""), "")?.exited(1)?.stdout, &["no baseline", "--update"]);
    project.test(&case("", ""), "--update")?.exited(0)?;
    let baseline = project.read("suite.baselines/swiftshader/a-b.json")?;

    let changed = case("gain&label=%3Cimg%20src=x%3E]]%3E%00", "");
    let run = project.test(&changed, "--report out/r.html --junit out/r.xml --keep out")?.exited(1)?;
    let cause = "uniform `gain` was 1 and is now 0.5";
    assert_says(&run.stdout, &["FAIL  a <b> & \\u001b", "384 of 9,216 pixels", cause, "0 passed, 1 failed"]);
    assert_eq!(project.read("suite.baselines/swiftshader/a-b.json")?, baseline);
    project.run("info out/a-b.json")?.exited(0)?;

    let session = Session::serving(Site::default().bytes("r.html", project.read("out/r.html")?))?;
    let page = session.open("r.html")?;
    let images: Value = page.eval("[...document.images].map((it) => [it.alt, it.naturalWidth])")?;
    assert_eq!(images, json!([["Expected", 96], ["Actual", 96], ["Difference", 96]]));
    assert_says(&page.eval::<String>("document.body.innerText")?, &[cause, "<img src=x>]]>"]);
    let xml = format!("new DOMParser().parseFromString({}, 'text/xml')", json!(project.read("out/r.xml")?));
    let failure: String =
        page.eval(&format!("{xml}.querySelector('testsuite[failures=\"1\"] failure').textContent"))?;
    assert_says(&failure, &[cause, "<img src=x>]]>"]);

    for (rest, status) in
        [("masks = [[64, 72, 24, 16]]", 0), ("max_pixels = 384", 0), ("tolerance = 78", 0), ("tolerance = 70", 1)]
    {
        project.test(&case("gain", &format!(", {rest}")), "")?.exited(status)?;
    }
    Ok(())
}

#[test]
fn budgets_and_blank_pictures_fail() -> Result<()> {
    let project = Project::new()?;
    let cases = r#"
        { page = "pages/changes.html", budget = { draws = 3, uploads = 1, upload_bytes = 23, memory = "1 KiB" } },
        { page = "pages/scissor-from-top.html?still", budget = { errors = 0, warnings = 0 } },
        { name = "blank", page = "pages/app.html?size=0" }"#;
    let run = project.test(cases, "--update")?.exited(1)?;
    let budgets =
        ["`draws` is 4, and may be 3", "`uploads` is 2", "`upload_bytes` is 24 B", "`memory` is", "all-scissored"];
    assert_says(&run.stdout, &[&budgets[..], &["The picture is blank", "0 passed, 3 failed"]].concat());
    assert!(project.read("suite.baselines/swiftshader/blank.json").is_err());
    project.test(cases, "--update --allow-blank --filter blank")?.exited(0)?;
    project.read("suite.baselines/swiftshader/blank.json").map(drop)
}

#[test]
fn steps_the_clock_the_seed_and_the_frame_decide_the_picture() -> Result<()> {
    let project = Project::new()?;
    let case = |rest: &str| format!(r#"{{ name = "it", page = "pages/app.html{rest} }}"#);
    project.test(&case(r#"?size=0.3""#), "--update")?.exited(0)?;
    let steps = r#"steps = [{ click = "button" }, { press = "ArrowUp" }]"#;
    for rest in [format!(r#"", {steps}"#), format!(r#"?on-demand", {steps}"#), r#"?size=0.3", frame = 1"#.into()] {
        project.test(&case(&rest), "")?.exited(0)?;
    }
    assert_says(&project.test(&case(r#"?size=0.3", seed = 4"#), "")?.exited(1)?.stdout, &["uniform `tint`"]);
    assert_says(&project.test(&case(r#"?size=0.3", frame = 2"#), "")?.exited(1)?.stdout, &["uniform `angle`"]);
    let moving = case(r#"?size=0.3", fixed_clock = false, timeout = 8"#);
    assert_says(&project.test(&moving, "")?.exited(1)?.stdout, &["keep changing"]);

    // Six frames on, each of the page's three clocks is 100 ms past its start.
    project.run("capture pages/app.html --fixed-clock --seed 3 --frame 7 -o 7.json")?.exited(0)?;
    assert_says(&project.run("commands 7.json")?.stdout, &["uniform1f(angle, 11)"]);
    Ok(())
}

#[test]
fn a_hang_fails_alone_and_a_pass_on_retry_is_flaky() -> Result<()> {
    let project = Project::new()?;
    let cases = r#"
        { page = "pages/app.html?hang", timeout = 5 },
        { page = "pages/missing.html" },
        { name = "fine", page = "pages/app.html" }"#;
    let run = project.test(cases, "--update --json --jobs 2")?.exited(1)?;
    assert_eq!(statuses(&run)?, json!(["failed", "failed", "updated"]));
    assert_eq!(statuses(&project.test(cases, "--json --shard 3/3")?.exited(0)?)?, json!(["passed"]));

    // This server answers with the wrong size the first time that it is asked.
    let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    std::thread::spawn(move || {
        for (mut stream, size) in listener.incoming().flatten().zip(["0.4", "0.1"]) {
            use std::io::{Read, Write};
            let _ = stream.read(&mut [0; 4096]);
            let _ = write!(stream, "HTTP/1.0 200 OK\r\nAccess-Control-Allow-Origin: *\r\n\r\n{size}");
        }
    });
    let fetched = format!("await (await fetch('http://{address}')).text()");
    project.write("pages/app.html", project.read("pages/app.html")?.replace("localStorage.size", &fetched))?;
    let run = project
        .test(r#"{ name = "fine", page = "pages/app.html", retries = 1 }"#, "--json --junit r.xml")?
        .exited(0)?;
    assert_eq!(statuses(&run)?, json!(["flaky"]));
    assert_says(&project.read("r.xml")?, &["<flakyFailure", "pixels differ"]);
    Ok(())
}

#[test]
fn a_suite_from_windows_works_and_a_wrong_one_names_the_cause() -> Result<()> {
    let project = Project::new()?;
    let text = "\u{feff}baselines = 'shots\\gl'\r\n[[case]]\r\nname = \"é\"\r\npage = 'pages\\changes.html'\r\n";
    project.write("suite.toml", text)?;
    project.run("test suite.toml --update")?.exited(0)?;
    project.read("shots/gl/swiftshader/é.json")?;
    project.write("suite.toml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())?;
    project.run("test suite.toml")?.exited(0)?;

    let wrong = [
        (r#"{ page = "pages\app.html" }"#, "", "single quotes"),
        (r#"{ page = "pages\three.html" }"#, "", "single quotes"),
        (r#"{ page = "a.html", tolerence = 1 }"#, "", "unknown field `tolerence`"),
        (r#"{ page = "a.html", steps = [{ tap = "b" }] }"#, "", "unknown variant `tap`"),
        (r#"{ name = "A b", page = "a.html" }, { name = "a-B", page = "b.html" }"#, "", "would share"),
        (r#"{ name = "a" }"#, "", "`page` is missing"),
        ("", "", "no case"),
        (r#"{ page = "a.html" }"#, "--filter b.html", "matches none"),
        (r#"{ page = "a.html" }"#, "--report suite.toml", "is the input"),
    ];
    for (cases, options, cause) in wrong {
        assert_says(&project.test(cases, options)?.exited(2)?.stderr, &[cause]);
    }
    Ok(())
}

#[test]
fn one_capture_is_compared_with_a_named_baseline() -> Result<()> {
    let project = Project::new()?;
    for (name, query) in [("old", ""), ("new", "gain")] {
        project.run(&format!("capture pages/changes.html?{query} -o {name}.json"))?.exited(0)?;
    }
    let test = |words: &str| project.run(&format!("test {words} --json --baseline b/{{renderer}}/it.json"));
    assert_eq!(statuses(&test("old.json --update")?.exited(0)?)?, json!(["updated"]));
    assert_eq!(project.read("b/swiftshader/it.json")?, project.read("old.json")?);
    let result = &test("new.json")?.exited(1)?.json()?["results"][0];
    assert_eq!((&result["status"], &result["diff"]["first"]["causes"][0]["name"]), (&json!("failed"), &json!("gain")));
    test("new.json --mask 64,72,24,16")?.exited(0)?;
    project.write("b/swiftshader/it.json", "notes")?;
    test("old.json --update")?.exited(2)?;
    assert_eq!(project.read("b/swiftshader/it.json")?, "notes");
    Ok(())
}
