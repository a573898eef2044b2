use std::{collections::BTreeSet, fs, net::TcpListener, time::Duration};

use afterimage_browser::Error;
use afterimage_tests::{Family, Image, Page, Renderer, Result, Session, Viewport, launch, pages};
use serde_json::{Value, json};

/// Compiles an empty wasm module at once, as the recorder does.
const PRELOAD: &str = "globalThis.preloaded = !!new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))";

#[test]
fn chromium_is_driven() -> Result<()> {
    drive(Family::Chromium, &["main", "same", "cross", "classic", "module"])
}

#[test]
fn firefox_is_driven() -> Result<()> {
    drive(Family::Firefox, &["main", "same", "cross"])
}

fn drive(family: Family, realms: &[&str]) -> Result<()> {
    let session = Session::with(launch(family, Renderer::SwiftShader)?, pages()?)?;
    preloads_reach(&session, realms)?;
    navigation_failures_have_causes(&session)?;
    let page = session.open("browser/input.html")?;
    values_and_errors_come_back(&page)?;
    input_arrives(&page)?;
    files_go_both_ways(&page)
}

fn preloads_reach(session: &Session, names: &[&str]) -> Result<()> {
    let page = session.open_after(&[PRELOAD], "browser/realms.html")?;
    while page.realms()?.len() < names.len() {
        page.run("await new Promise(requestAnimationFrame)")?;
    }
    let mut seen = BTreeSet::new();
    for realm in page.realms()? {
        let realm = page.in_realm(&realm);
        realm.wait_for("globalThis.seen")?;
        seen.insert(realm.eval::<String>("seen")?);
    }
    assert_eq!(seen, names.iter().map(|name| format!("{name}: true")).collect());
    Ok(())
}

fn navigation_failures_have_causes(session: &Session) -> Result<()> {
    let page = session.browser.new_page()?;
    let error = page.goto(&session.server.url("absent.html")).unwrap_err();
    assert!(error.to_string().contains("HTTP 404"), "{error}");
    let closed = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    let error = page.goto(&format!("http://{closed}/")).unwrap_err();
    assert!(matches!(error, Error::Navigation { .. }), "{error}");
    Ok(())
}

fn values_and_errors_come_back(page: &Page) -> Result<()> {
    let twice = "Promise.resolve([1.5]).then(list => ({ a: list, b: list, c: null }))";
    assert_eq!(page.eval::<Value>(twice)?, json!({ "a": [1.5], "b": [1.5], "c": null }));
    assert!(page.run("throw new Error('planted')").unwrap_err().to_string().contains("planted"));

    let impatient = page.with_timeout(Duration::from_secs(2));
    assert!(matches!(impatient.run("await new Promise(() => {})"), Err(Error::Timeout { .. })));
    assert!(impatient.wait_for("absent.ready").unwrap_err().to_string().contains("absent is not defined"));

    page.run("console.error('logged'); alert('not blocking')")?;
    assert_eq!(page.errors(), ["logged"]);

    let length = 13 << 20;
    let bytes = page.blob_bytes(&format!("new Blob([new Uint8Array({length}).map((_, i) => i % 251)])"))?;
    assert!(bytes.into_iter().eq((0..length).map(|i| (i % 251) as u8)));
    Ok(())
}

fn input_arrives(page: &Page) -> Result<()> {
    page.set_viewport(Viewport { width: 600, height: 300, scale: 2.0 })?;
    let screenshot = Image::from_png(&page.screenshot()?)?;
    assert_eq!((screenshot.width, screenshot.pixel(1100, 500)), (1200, [0, 128, 255, 255]));

    page.click("#text")?;
    page.type_text("a+b c")?;
    page.press("Backspace")?;
    assert_eq!(page.eval::<String>("document.querySelector('#text').value")?, "a+b ");
    page.press("Control+m")?;
    page.drag((10.0, 200.0), (50.0, 250.0))?;
    page.wheel((10.0, 200.0), (0.0, 100.0))?;
    page.wait_for("events.length === 3")?;
    assert_eq!(page.eval::<Vec<String>>("events")?, ["ctrl KeyM", "up 50,250", "wheel 1"]);
    Ok(())
}

fn files_go_both_ways(page: &Page) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("chosen.txt");
    fs::write(&file, "chosen")?;
    page.choose_files("#file", &[&file])?;
    assert_eq!(page.eval::<String>("document.querySelector('#file').files[0].text()")?, "chosen");
    page.click("#save")?;
    assert_eq!(page.take_download()?, ("note.txt".into(), b"saved".to_vec()));
    Ok(())
}

#[test]
fn a_crash_is_an_error() -> Result<()> {
    let session = Session::new()?;
    let page = session.open("browser/input.html")?;
    assert!(matches!(page.devtools("Page.crash", json!({})), Err(Error::Crashed)));
    assert!(matches!(page.run(""), Err(Error::Crashed)));
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn each_renderer_is_the_one_asked_for() -> Result<()> {
    let name = "(gl => gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL))
        (document.createElement('canvas').getContext('webgl2'))";
    for (family, renderer, expected) in [
        (Family::Chromium, Renderer::SwiftShader, "SwiftShader"),
        (Family::Chromium, Renderer::Mesa, "llvmpipe"),
        (Family::Firefox, Renderer::Mesa, "llvmpipe"),
    ] {
        let browser = launch(family, renderer)?;
        let found: String = browser.new_page()?.eval(name)?;
        assert!(found.contains(expected), "{family:?} on {renderer:?} used {found}");
    }
    Ok(())
}
