//! What the user can do to the running page.

use afterimage_tests::{Page, Result, Session, inspector, opened_page, path};
use serde_json::{Value, json};

use super::assert_exact;

fn running(session: &Session) -> Result<Page> {
    let page = session.open_recorded("recorder/live.html")?;
    page.wait_for("page.frames")?;
    Ok(page)
}

#[test]
fn a_paused_page_steps_one_frame_at_a_time_and_is_left_as_it_was() -> Result<()> {
    let session = Session::new()?;
    let page = running(&session)?;
    let globals = "[requestAnimationFrame, cancelAnimationFrame, performance.now, Date.now]";
    page.run(&format!("window.before = {globals}; afterimage.live.pause(); await page.after(3)"))?;
    let progress = |action: &str| -> Result<(u32, f64)> {
        Ok(page.eval(&format!(
            "(async () => {{
                const [frames, now] = [page.frames, performance.now()];
                await {action};
                await page.after(5);
                return [page.frames - frames, Math.round(performance.now() - now)];
            }})()"
        ))?)
    };
    assert_eq!(progress("null")?, (0, 0.0));
    assert_eq!(progress("afterimage.live.step()")?, (1, 17.0));
    assert_eq!(progress("afterimage.capture({ frames: 3 })")?, (3, 50.0));
    assert!(progress("afterimage.live.resume()")?.0 >= 4);
    assert!(page.eval::<bool>(&format!("{globals}.every((it, index) => it === before[index])"))?);
    Ok(())
}

#[test]
fn frames_are_measured_only_on_request() -> Result<()> {
    let session = Session::new()?;
    let page = running(&session)?;
    assert_eq!(page.eval::<Value>("afterimage.live.measure()")?, json!([]));
    let latest = "afterimage.live.measure().at(-1)";
    page.wait_for(latest)?;
    let [draws, objects]: [u32; 2] = page.eval(&format!("[{latest}.draws, {latest}.objects]"))?;
    // A program, two buffers and a vertex array.
    assert_eq!([draws, objects], [2, 4]);
    page.run("window.leak = page.gl.createTexture()")?;
    Ok(page.wait_for(&format!("{latest}.objects === 5"))?)
}

#[test]
fn the_marked_frame_is_kept_with_those_before_it() -> Result<()> {
    let session = Session::new()?;
    let page = running(&session)?;
    page.run("page.glitchAt = page.frames + 9; window.kept = await afterimage.capture({ untilMarked: true })")?;
    assert_eq!(page.eval::<Vec<u32>>("[...kept.earlier, kept].map((it) => it.draws)")?, [2, 2, 2, 2, 7]);
    assert_exact(&session.engine()?, page.blob_bytes("kept.blob()")?).map(drop)
}

#[test]
fn an_edited_shader_runs_in_the_page_until_it_is_reverted() -> Result<()> {
    let session = Session::new()?;
    let page = running(&session)?;
    let replace =
        |source: &str| page.run(&format!("afterimage.live.replaceShader(0, 'program1', 'fragment', {source})"));
    let pixel = || page.eval::<[u8; 4]>("page.pixel()");
    assert_eq!(pixel()?, [153, 0, 255, 255]);

    replace("page.source.replace('1); }', '1).bgra; }')")?;
    assert_eq!(pixel()?, [255, 0, 153, 255]);
    page.run("page.green = 0.2")?;
    assert_eq!(pixel()?, [255, 51, 153, 255]);
    assert_exact(&session.engine()?, page.blob_bytes("afterimage.capture().then((it) => it.blob())")?)?;

    let refusal = replace("page.source.replace('green,', 'grene,')").unwrap_err().to_string();
    assert!(refusal.contains("grene"), "{refusal}");
    assert_eq!(pixel()?, [255, 51, 153, 255]);
    replace("page.source.replace('green,', '0.8,')")?;
    assert_eq!(pixel()?, [153, 204, 255, 255]);
    replace("null")?;
    assert_eq!(pixel()?, [153, 51, 255, 255]);
    assert_eq!(page.eval::<u32>("page.gl.getError()")?, 0);
    Ok(())
}

#[test]
fn the_button_captures_saves_and_opens_the_inspector_under_a_strict_policy() -> Result<()> {
    let policy =
        "default-src 'self'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'; require-trusted-types-for 'script'";
    let pages = afterimage_tests::Site::default().folder("", path("tests/pages"));
    let session = Session::serving(pages.header("content-security-policy", policy))?;
    let (page, elsewhere) = (running(&session)?, inspector()?.serve()?);
    page.run(&format!("afterimage.showButton({{ inspector: {} }})", json!(elsewhere.url(""))))?;
    let press = |name: &str| {
        let buttons = "[...document.querySelector('afterimage-button').shadowRoot.querySelectorAll('button')]";
        page.click_at(page.locate(&format!("{buttons}.find((it) => it.textContent === '{name}')"))?)
    };
    press("Capture")?;
    press("Save")?;
    assert_exact(&session.engine()?, page.take_download()?.1)?;
    press("Inspect")?;
    opened_page(&session.browser, "from=opener")?.wait_for("document.querySelector('#verdict[data-verdict=exact]')")?;
    assert_eq!(page.errors(), [""; 0]);
    Ok(())
}
