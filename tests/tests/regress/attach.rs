//! Browsers that the user started, and profiles that the user keeps.

use std::fs;

use afterimage_tests::{Browser, Family, Launch, Result, Session, executable, pages};

use super::suites::Project;
use crate::cli::assert_says;

fn host(browser: &Browser) -> String {
    browser.debugging_address().unwrap().split('/').nth(2).unwrap().into()
}

#[test]
fn a_running_browser_lends_its_storage_and_keeps_its_pages() -> Result<()> {
    let (session, project) = (Session::new()?, Project::new()?);
    let (connect, url) = (format!("--connect {}", host(&session.browser)), session.server.url("regress/app.html"));
    let page = session.open("regress/app.html#kept")?;
    page.run("localStorage.size = 0.25")?;
    for page in [url.as_str(), "app.html --open-tab"] {
        project.run(&format!("capture {page} -o out.json {connect}"))?.exited(0)?;
        assert_says(&project.run("commands out.json")?.stdout, &["uniform1f(size, 0.25)"]);
        assert_eq!(session.browser.addresses()?, [format!("{url}#kept")]);
    }
    page.run("await new Promise(requestAnimationFrame)")?;

    let strict = pages()?.header("content-security-policy", "script-src 'self' 'unsafe-inline'").serve()?;
    let refused =
        project.run(&format!("capture {} -o out.json {connect}", strict.url("regress/app.html")))?.exited(2)?;
    assert_says(&refused.stderr, &["Content-Security-Policy", "throwaway profile"]);
    drop((page, session));
    assert_says(
        &project.run(&format!("test out.json {connect}"))?.exited(2)?.stderr,
        &["cannot attach", "--remote-debugging-port"],
    );
    Ok(())
}

/// As on another machine, this browser gets nothing from our loopback server: it cannot resolve the address.
#[cfg(unix)]
#[test]
fn a_browser_that_cannot_reach_us_runs_a_suite() -> Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let (project, mut program) = (Project::new()?, executable(Family::Chromium)?);
    let script =
        format!("#!/bin/sh\nexec '{}' '--host-resolver-rules=MAP * ~NOTFOUND' \"$@\"\n", program.path.display());
    project.write("remote", script)?;
    program.path = project.0.path().join("remote");
    fs::set_permissions(&program.path, fs::Permissions::from_mode(0o755))?;
    let remote = Session::with(Browser::start(&program, &Launch::default())?, pages()?)?;
    assert!(remote.open("regress/app.html").is_err());

    let connect = format!("--connect {}", remote.browser.debugging_address().unwrap());
    project.test(r#"{ name = "it", page = "pages/changes.html" }"#, &format!("--update {connect}"))?.exited(0)?;
    let run = project.test(r#"{ name = "it", page = "pages/changes.html?gain" }"#, &connect)?.exited(1)?;
    assert_says(&run.stdout, &["uniform `gain` was 1"]);
    Ok(())
}

#[test]
fn a_given_profile_is_used_and_left() -> Result<()> {
    let (project, server) = (Project::new()?, pages()?.serve()?);
    let profile = project.0.path().join("profile");
    fs::create_dir(&profile)?;
    let launch = Launch { profile: Some(profile.clone()), ..Launch::default() };
    let browser = Browser::start(&executable(Family::Chromium)?, &launch)?;
    let page = browser.new_page()?;
    page.goto(&server.url("regress/app.html?on-demand"))?;
    page.run("localStorage.size = 0.25")?;
    let capture = || project.run(&format!("capture {} -o out.json --profile profile", server.url("regress/app.html")));
    assert_says(&capture()?.exited(2)?.stderr, &["Close any browser"]);
    drop((page, browser));

    capture()?.exited(0)?;
    assert_says(&project.run("commands out.json")?.stdout, &["uniform1f(size, 0.25)"]);
    assert!(profile.join("Default").is_dir());
    Ok(())
}
