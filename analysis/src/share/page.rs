//! One HTML page that redraws a capture with plain WebGL calls.

use afterimage_format::{Capture, ObjectId, Op, blob::BlobError, model::Attributes};
use base64::{Engine, prelude::BASE64_STANDARD};
use html_escape::encode_safe;

use super::script::{Script, quoted};

/// Each function goes into the page only if that calls it.
const HELPERS: &str = include_str!("helpers.js");

/// `expected` is a PNG of the last frame's picture.
pub fn page(capture: &Capture, expected: Option<&[u8]>) -> Result<String, BlobError> {
    let mut script = Script::new(capture);
    script.line("\n// The objects, their contents and the state, as they were when the frame began.");
    for position in 0..capture.setup.len() {
        let call = capture.setup.get(position, &capture.operands);
        call.map_or(Ok(()), |call| script.call(call, capture.setup.result(position)))?;
    }
    for (number, frame) in (1..).zip(&capture.frames) {
        script.line(format!("\n// Frame {number}."));
        for (position, call) in frame.calls.clone().filter_map(|position| Some((position, capture.call(position)?))) {
            script.call(call, capture.calls.result(position))?;
            if call.op.is_draw() {
                script.body.pop();
                script.line(format!(" // #{}", capture.commands_before(position)));
            }
        }
    }
    let (context, code) = (&capture.context, preamble(capture, &script) + &script.body + "\ncanvas.ariaBusy = null;\n");
    let picture = expected.map(|png| {
        let source = BASE64_STANDARD.encode(png);
        format!("<figure><img alt=\"\" src=\"data:image/png;base64,{source}\"><figcaption>As captured</figcaption></figure>\n")
    });
    Ok(format!(
        "<!doctype html>\n<meta charset=\"utf-8\">\n<title>WebGL frame</title>\n<link rel=\"icon\" href=\"data:,\">\n\
         <style>body {{ font-family: sans-serif }} figure {{ display: inline-block; margin: 0 1em 1em 0 }}</style>\n\
         <figure><canvas aria-busy=\"true\" width=\"{}\" height=\"{}\"></canvas><figcaption>Drawn here</figcaption></figure>\n{}\
         <p>Captured on {}, in {}.</p>\n<script type=\"module\">\n{code}{}</script>\n",
        context.width,
        context.height,
        picture.unwrap_or_default(),
        encode_safe(&context.renderer),
        encode_safe(&context.user_agent),
        helpers(&code) + &packed(capture, &script)?,
    ))
}

fn preamble(capture: &Capture, script: &Script) -> String {
    let context = &capture.context;
    // The calls clear the canvas themselves wherever the browser did, and a kept picture can be read at any time.
    let attributes = serde_json::json!(Attributes { preserve_drawing_buffer: true, ..context.attributes });
    let api = quoted(if context.webgl == 2 { "webgl2" } else { "webgl" });
    let mut lines = vec![
        "const canvas = document.querySelector(\"canvas\");".into(),
        format!("const gl = canvas.getContext({api}, {attributes});"),
    ];
    if context.color_space != "srgb" {
        lines.push(format!("gl.drawingBufferColorSpace = {};", quoted(&context.color_space)));
    }
    lines.extend(context.extensions.iter().map(|name| format!("gl.getExtension({});", quoted(name))));
    let constants: Vec<_> = script.constants.iter().map(|(name, value)| format!("{name}: {value:#x}")).collect();
    lines.push("// The constants of extensions are not on the context by themselves.".into());
    lines.push(format!(
        "for (const [name, value] of Object.entries({{ {} }})) gl[name] ??= value;",
        constants.join(", ")
    ));
    let (foreign, own): (Vec<ObjectId>, Vec<_>) = script.objects.iter().partition(|id| id.is_foreign());
    lines.extend(
        (!own.is_empty())
            .then(|| format!("let {};", own.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))),
    );
    for (id, create) in foreign.into_iter().filter_map(|id| Some((id, Op::creating(id.kind)?.name()))) {
        lines.push(format!("const {id} = foreign(gl, {});", quoted(create)));
    }
    lines.extend(
        (!script.packed.is_empty()).then(|| "const data = await Promise.all(packedData().map(inflate));".into()),
    );
    lines.join("\n") + "\n"
}

fn helpers(code: &str) -> String {
    let is_called = |helper: &&str| {
        let name = helper.split_once("function ").and_then(|(_, rest)| rest.split_once('('));
        name.is_some_and(|(name, _)| [format!("{name}(gl"), format!("({name})")].iter().any(|it| code.contains(it)))
    };
    let helpers = HELPERS.replace("\r\n", "\n").replace("export ", "");
    helpers.split("\n\n").filter(is_called).map(|helper| format!("\n{}\n", helper.trim_end())).collect()
}

fn packed(capture: &Capture, script: &Script) -> Result<String, BlobError> {
    let mut entries = String::new();
    for &hash in &script.packed {
        // This shows that each chunk is a string of base64 and nothing else.
        capture.unpack_chunks(hash, |_, _| ())?;
        let chunks: Vec<_> = capture.blob(hash)?.chunks.iter().map(|chunk| String::from_utf8_lossy(chunk)).collect();
        entries += &format!("    [{}],\n", chunks.join(", "));
    }
    Ok(if entries.is_empty() {
        entries
    } else {
        format!("\nfunction packedData() {{\n  return [\n{entries}  ];\n}}\n")
    })
}
