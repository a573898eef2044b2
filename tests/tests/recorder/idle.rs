//! What the recorder costs a page that is not being captured.

use std::io::Write;

use afterimage_tests::{Page, Result, Session, page_script};
use flate2::{Compression, write::GzEncoder};
use serde_json::json;

/// Lets the test see the size of the recorder's memory.
const SPY: &str = "{ const { Instance } = WebAssembly;
    WebAssembly.Instance = function (...args) { return (globalThis.recorder = new Instance(...args)); };
    WebAssembly.Instance.prototype = Instance.prototype; }";

fn collect_garbage(page: &Page) -> Result<()> {
    for _ in 0..3 {
        page.devtools("HeapProfiler.collectGarbage", json!({}))?;
        page.run("await new Promise((resolve) => setTimeout(resolve, 20));")?;
    }
    Ok(())
}

#[test]
fn memory_stays_flat_while_objects_come_and_go() -> Result<()> {
    let session = Session::new()?;
    let page = session.open_after(&[SPY, page_script()?], "recorder/blank.html")?;
    page.run(
        r#"const [lib, kit] = await Promise.all([import("/gl.js"), import("./kit.js")]);
        const gl = kit.context();
        const pass = lib.createPass(gl, "uniform float x; out vec4 color; void main() { color = vec4(x); }");
        lib.createMesh(gl);
        window.frames2000 = () => {
            for (let i = 0; i < 2000; i++) {
                gl.uniform1f(gl.getUniformLocation(pass.program, "x"), i);
                gl.getUniformLocation(pass.program, `missing${Math.random()}`.replace(".", ""));
                gl.deleteBuffer(lib.createBuffer(gl, gl.ARRAY_BUFFER, 64));
                gl.deleteSync(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0));
            }
        };"#,
    )?;
    let mut sizes = Vec::new();
    for _ in 0..8 {
        page.run("frames2000();")?;
        collect_garbage(&page)?;
        sizes.push(page.eval::<u64>("recorder.exports.memory.buffer.byteLength")?);
    }
    assert_eq!(sizes[3], sizes[7], "{sizes:?}");
    Ok(())
}

#[test]
fn a_dropped_context_is_collected() -> Result<()> {
    let session = Session::new()?;
    let page = session.open_recorded("recorder/blank.html")?;
    page.run(
        r#"const { createPainter } = await import("/gl.js");
        const gl = document.createElement("canvas").getContext("webgl2");
        gl.getExtension("WEBGL_multi_draw");
        afterimage.start(gl);
        createPainter(gl)(1);
        await afterimage.stop();
        window.dropped = new WeakRef(gl);
        await new Promise(requestAnimationFrame);"#,
    )?;
    collect_garbage(&page)?;
    assert_eq!(page.eval::<(bool, usize)>("[dropped.deref() === undefined, afterimage.canvases().length]")?, (true, 0));
    Ok(())
}

#[test]
fn the_page_script_is_small_and_safe_to_inline() -> Result<()> {
    let script = page_script()?;
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(script.as_bytes())?;
    let bytes = gzip.finish()?.len();
    assert!(bytes < 250_000, "{bytes} bytes gzipped");
    assert!(script.is_ascii() && !script.contains("</script") && !script.contains("<!--"));
    Ok(())
}
