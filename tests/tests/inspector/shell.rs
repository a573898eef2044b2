use std::fs;

use afterimage_tests::{Family, Result};

use super::ui::*;

#[test]
fn the_url_and_storage_bring_back_the_capture_selection_and_view() -> Result<()> {
    let ui = Ui::known()?;
    ui.visit("#page=support")?;
    ui.expect_text(&entry("Renderer").replace("#view ", ""), "SwiftShader")?;
    ui.run(
        "const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([await (await fetch('files/frame.json')).blob()], 'dropped.json'));
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));",
    )?;
    ui.expect_text(".recent", "dropped.json")?;
    ui.select(5)?;
    ui.select(9)?;
    ui.activate("State")?;
    ui.run("history.go(-2)")?;
    ui.expect_selected(5)?;
    ui.expect("#tab-pipeline[aria-selected=true]")?;
    ui.run("history.go(2)")?;
    ui.expect("#tab-state[aria-selected=true]")?;

    let theme = "document.documentElement.dataset.theme";
    ui.activate("Switch the theme")?;
    let divider = ui.locate(&query("[role=separator]"))?;
    ui.drag(divider, (500.0, divider.1))?;
    let before: String = ui.eval(theme)?;
    ui.run("window.isOld = true; setTimeout(() => location.reload())")?;
    ui.wait_for("!window.isOld && document.querySelector('#tab-state[aria-selected=true]')")?;
    ui.expect_selected(9)?;
    assert_eq!(ui.halves()?, [LEFT, BLACK]);
    assert_eq!(ui.eval::<String>(theme)?, before);
    assert!((ui.locate(&query("[role=separator]"))?.0 - 500.0).abs() < 2.0);
    ui.finish()
}

#[test]
fn each_open_capture_keeps_its_own_place() -> Result<()> {
    let ui = Ui::known()?;
    ui.derive("other.json", |_| ())?;
    ui.visit("?file=files/frame.json&file=files/other.json")?;
    ui.select(9)?;
    ui.activate("other.json")?;
    ui.expect_selected(14)?;
    ui.press("Control+k")?;
    ui.type_text("#5")?;
    ui.press("Enter")?;
    ui.expect_selected(5)?;
    ui.activate("Close other.json")?;
    ui.expect_selected(9)?;
    assert_eq!(ui.halves()?, [LEFT, BLACK]);
    ui.press("?")?;
    ui.expect_text("dialog[open]", "Next draw")?;
    ui.press("Escape")?;
    ui.expect("dialog:not([open])")?;
    ui.finish()
}

#[test]
fn what_cannot_be_opened_says_why() -> Result<()> {
    let ui = Ui::new()?;
    ui.visit("#capture=123")?;
    ui.expect_text("[role=alert]", "does not hold the capture")?;
    fs::write(ui.folder.path().join("cut.json"), r#"{"format": "afterimage", "version": 1, "#)?;
    ui.import("cut.json")?;
    ui.expect_text("[role=alert]", "the file is cut off")?;

    // The test's own server, under a name that makes it another origin.
    ui.visit(&format!("?file=http://localhost:{}/files/cut.json", ui.session.server.port()))?;
    ui.expect_text("[role=alert]", "is on another site")?;
    ui.finish()
}

#[test]
fn a_page_hands_its_capture_to_the_inspector_that_it_opens() -> Result<()> {
    let ui = Ui::known()?;
    ui.visit("#page=support")?;
    ui.run(
        "const file = await (await fetch('files/frame.json')).blob();
        addEventListener('message', ({ data, source }) => {
            if (data.afterimage === 'ready') source.postMessage({ afterimage: 'capture', name: 'handed.json', file });
        });
        addEventListener('click', () => { window.opened = open('index.html?from=opener') }, { once: true });",
    )?;
    ui.click("h1")?;
    ui.wait_for("opened.document.title.startsWith('handed.json') && opened.document.querySelector('#command-14')")?;
    ui.finish()
}

/// Lets the test find the worker that draws the picture, and count and lose its contexts.
const WATCH_CONTEXTS: &str = "globalThis.contexts = [];
    addEventListener('message', ({ data }) => { globalThis.drawsPictures ||= data.question?.includes('picture') });
    const { getContext } = OffscreenCanvas.prototype;
    OffscreenCanvas.prototype.getContext = function (...args) {
        contexts.push(getContext.apply(this, args));
        return contexts.at(-1);
    };";

#[test]
fn stepping_forward_keeps_the_context_and_a_lost_one_is_replaced() -> Result<()> {
    let ui = Ui::new()?;
    ui.record("inspector/known.html", "frame.json")?;
    ui.preload(WATCH_CONTEXTS)?;
    ui.visit("?file=files/frame.json#capture=file:files/frame.json&at=5")?;
    ui.expect("#command-13.rejected")?;
    assert_eq!(ui.halves()?, [BLACK, BLACK]);

    let mut realms = ui.realms()?.into_iter().map(|realm| ui.in_realm(&realm));
    let replay = realms.find(|realm| realm.eval("globalThis.drawsPictures").unwrap_or(false)).unwrap();
    let made: usize = replay.eval("contexts.length")?;
    ui.select(9)?;
    assert_eq!(ui.halves()?, [LEFT, BLACK]);
    assert_eq!(replay.eval::<usize>("contexts.length")?, made);

    replay.run("contexts.forEach(gl => gl.getExtension('WEBGL_lose_context')?.loseContext())")?;
    ui.select(14)?;
    assert_eq!(ui.halves()?, [LEFT, RIGHT]);
    assert_eq!(replay.eval::<usize>("contexts.length")?, made + 1);
    ui.finish()
}

#[test]
fn firefox_opens_a_file_and_follows_the_selection() -> Result<()> {
    let ui = Ui::in_browser(Family::Firefox)?;
    ui.record("inspector/known.html", "frame.json")?;
    ui.visit("#page=support")?;
    ui.import("frame.json")?;
    ui.expect_verdict("exact")?;
    ui.select(9)?;
    assert_eq!(ui.halves()?, [LEFT, BLACK]);
    ui.expect_text(&entry("gain"), "0.6")?;
    ui.expect_text(".recent", "frame.json")?;
    ui.finish()
}

#[test]
fn a_capture_without_commands_has_an_empty_workbench() -> Result<()> {
    let ui = Ui::known()?;
    ui.derive("empty.json", |capture| capture["frames"][0]["commands"] = serde_json::json!([]))?;
    ui.import("empty.json")?;
    ui.expect_verdict("differs")?;
    ui.expect_text(".filmstrip", "Nothing is drawn")?;
    ui.click("[role=treeitem]")?;
    for key in ["End", "]", "x", "1", "2", "3", "4", "5", "6", "7", "8", "9", "0"] {
        ui.press(key)?;
        ui.settle()?;
    }
    ui.finish()
}
