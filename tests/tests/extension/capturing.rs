use afterimage_tests::{Family, Page, Result, pages};

use super::rig::Rig;

const HAS_HOOKS: &str = "!String(WebGL2RenderingContext.prototype.drawArrays).includes('[native code]')";

fn draws(inspector: &Page) -> Result<usize> {
    Ok(inspector.eval("[...document.querySelectorAll('[role=treeitem]')].filter((row) => row.textContent.includes('drawArrays')).length")?)
}

fn an_engine_in_a_cross_origin_iframe_reaches_the_inspector(family: Family) -> Result<()> {
    let second = pages()?.header("cross-origin-resource-policy", "cross-origin").serve()?;
    let scene = second.url("engines/regl-webgl1.html").replace("127.0.0.1", "localhost");
    let rig = Rig::new(family, &format!("extension/embeds.html?src={scene}"))?;
    let hooked = || -> Result<Vec<bool>> {
        rig.tab.realms()?.iter().map(|realm| Ok(rig.tab.in_realm(realm).eval(HAS_HOOKS)?)).collect()
    };
    rig.expect_text("#message", "Turn the site on")?;
    assert_eq!(hooked()?, [false, false]);
    rig.record_here()?;
    rig.expect_text("#message", "No WebGL canvas yet")?;
    rig.expect_text("#sites", "localhost")?;
    assert_eq!(hooked()?, [true, false]);

    rig.turn_on(&scene)?;
    rig.reload_by("#reload")?;
    rig.expect_text("#canvases", "in localhost")?;
    rig.expect_text("#canvases", "fps")?;
    // On a software renderer, the running scene would leave the replay no time.
    rig.press("#pause")?;
    rig.expect_text("#pause", "Resume")?;
    rig.press("#next")?;
    let inspector = rig.inspector()?;
    inspector.wait_for("['Host page', 'drawElements'].every((text) => document.body.textContent.includes(text))")?;
    assert_eq!(inspector.errors(), [""; 0]);
    drop(inspector);

    rig.popup.click("#sites input")?;
    rig.popup.wait_for("chrome.scripting.getRegisteredContentScripts().then((scripts) => scripts.length === 2)")?;
    rig.tab.goto(&rig.server.url("recorder/blank.html"))?;
    assert_eq!(hooked()?, [false]);
    Ok(())
}

#[test]
fn in_chromium() -> Result<()> {
    an_engine_in_a_cross_origin_iframe_reaches_the_inspector(Family::Chromium)
}

#[test]
fn in_firefox() -> Result<()> {
    an_engine_in_a_cross_origin_iframe_reaches_the_inspector(Family::Firefox)
}

#[test]
fn each_way_to_capture_keeps_its_frames() -> Result<()> {
    let rig = Rig::new(Family::Chromium, "recorder/live.html")?;
    rig.record_here()?;
    rig.expect_text("#plots", "2 draws")?;
    rig.expect_text("#plots", "4 live objects")?;
    rig.press("#pause")?;
    rig.expect_text("#pause", "Resume")?;

    rig.popup.run("document.querySelector('#frames').value = 3")?;
    rig.press("#next")?;
    assert_eq!(draws(&rig.inspector()?)?, 6);

    rig.press("#span")?;
    rig.expect_text("#end", "Stop")?;
    let frames: u32 = rig.tab.eval("page.frames")?;
    rig.press("#step")?;
    rig.tab.wait_for(&format!("page.frames > {frames}"))?;
    rig.press("#end")?;
    assert_eq!(draws(&rig.inspector()?)?, 2);

    rig.press("#pause")?;
    rig.press("#marked")?;
    rig.expect_text("#end", "Keep")?;
    rig.tab.run("page.glitchAt = page.frames + 6")?;
    let inspector = rig.inspector()?;
    inspector.wait_for("document.querySelectorAll('[role=treeitem]').length > 7")?;
    assert_eq!(draws(&inspector)?, 7);
    drop(inspector);

    rig.reload_by("#first:enabled")?;
    assert_eq!(draws(&rig.inspector()?)?, 3);
    Ok(())
}

#[test]
fn workers_are_recorded_once_that_is_switched_on() -> Result<()> {
    let rig = Rig::new(Family::Chromium, "cli/canvases.html?worker")?;
    rig.turn_on(&rig.server.url(""))?;
    rig.popup.click("[name=workers]")?;
    rig.popup.click("[name=markers]")?;
    rig.popup.wait_for(
        "chrome.scripting.getRegisteredContentScripts().then((all) => all.some(({ js }) => js.length === 4))",
    )?;
    rig.reload_by("#reload")?;
    rig.expect_text("#canvases", "OffscreenCanvas in a worker")?;
    assert!(rig.tab.eval::<bool>("typeof spector.setMarker === 'function'")?);
    rig.press("#next")?;
    assert_eq!(draws(&rig.inspector()?)?, 4);
    Ok(())
}

#[test]
fn a_policy_that_blocks_the_recorder_is_explained_and_left_alone() -> Result<()> {
    let site = pages()?.header("content-security-policy", "script-src 'self' 'unsafe-inline'");
    let rig = Rig::serving(Family::Chromium, site, "recorder/live.html")?;
    rig.record_here()?;
    rig.expect_text("#message", "wasm-unsafe-eval")?;
    assert_eq!(rig.tab.eval::<[u8; 4]>("page.pixel()")?, [153, 0, 255, 255]);
    assert!(rig.tab.eval::<bool>(
        "WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])).then(() => false, () => true)"
    )?);
    Ok(())
}

#[test]
fn a_page_opens_nothing_unasked_and_its_words_stay_text() -> Result<()> {
    let rig = Rig::new(Family::Chromium, "recorder/live.html")?;
    rig.record_here()?;
    rig.tab.run(
        "await globalThis[Symbol.for('afterimage.extension')].run('arm', [{ mode: 'next', frames: 1 }]);
        await page.after(5);
        page.gl.canvas.id = '<img src=x>';",
    )?;
    rig.expect_text("#canvases", "canvas#<img src=x>")?;
    assert!(!rig.browser.addresses()?.iter().any(|address| address.contains("captured.html")));
    Ok(())
}
