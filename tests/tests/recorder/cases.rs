//! Runs each export of the modules in `tests/pages/recorder`, on a fresh page.

use afterimage_tests::{Page, Result, Session, page_script};
use anyhow::ensure;

use super::{assert_exact, check_each};

const BLANK: &str = "recorder/blank.html?secret=1#secret=2";

fn each_case(session: &Session, module: &str, check: impl Fn(&Page, &str) -> Result<()>) -> Result<()> {
    let names: Vec<String> = session.open(BLANK)?.eval(&format!("import('./{module}.js').then(Object.keys)"))?;
    check_each(names, |name| {
        let page = session.open_recorded(BLANK)?;
        check(&page, &format!("import('./{module}.js?secret=3').then((cases) => cases.{name}())"))?;
        ensure!(page.errors().is_empty(), "{:?}", page.errors());
        Ok(())
    });
    Ok(())
}

#[test]
fn hard_frames_replay_exactly() -> Result<()> {
    let session = Session::new()?;
    let engine = session.engine()?;
    each_case(&session, "exact", |page, case| {
        assert_exact(&engine, page.blob_bytes(&format!("{case}.then((capture) => capture.blob())"))?).map(drop)
    })
}

#[test]
fn the_page_api_behaves_as_documented() -> Result<()> {
    each_case(&Session::new()?, "api", |page, case| Ok(page.run(&format!("await {case};"))?))
}

#[test]
fn a_script_that_comes_too_late_says_how_to_load_it() -> Result<()> {
    let session = Session::new()?;
    let page = session.open("edges/startup-state.html")?;
    page.wait_for("window.scene")?;
    page.run(page_script()?)?;
    let message: String = page.eval("afterimage.capture().then(() => 'captured', (error) => error.message)")?;
    assert!(message.contains("too late") && message.contains("before the page's own scripts"), "{message}");
    assert!(page.errors().is_empty(), "{:?}", page.errors());
    Ok(())
}
