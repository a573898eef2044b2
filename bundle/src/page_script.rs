//! Joins the recorder's parts into one classic script.

use anyhow::{Context, Result};

use crate::Files;

/// `bindings` is wasm-bindgen's output; the scripts in `runtime` share one scope, in name order.
pub fn assemble(bindings: &Files, runtime: &Files) -> Result<String> {
    let part = |name| bindings.get(name).with_context(|| format!("wasm-bindgen did not write {name}"));
    let glue = without_comments(str::from_utf8(part("capture.js")?)?);
    let (glue, wasm) = number_imports(glue, as_text(part("capture_bg.wasm")?));
    let scripts = runtime.iter().filter(|(name, _)| name.ends_with(".js")).map(|(_, bytes)| str::from_utf8(bytes));
    let runtime = without_comments(&scripts.collect::<Result<Vec<_>, _>>()?.join("\n"));
    let hooks = crate::hooks::generate();
    let version = env!("CARGO_PKG_VERSION");

    // The glue resolves its own URL if it sees a document, which throws for an inline script in about:blank.
    Ok(format!(
        r#"// Afterimage {version}, a WebGL frame recorder. MIT OR Apache-2.0.
(() => {{
"use strict";
const wasm_bindgen = ((document) => {{
{glue}
return wasm_bindgen;
}})();
const WASM_TEXT = "{wasm}";
{hooks}
{runtime}
}})();
"#
    ))
}

/// Drops indentation and the lines that hold only a comment, which every captured page would otherwise download.
fn without_comments(script: &str) -> String {
    let is_comment = |line: &str| {
        ["//", "* ", "*/"].iter().any(|start| line.starts_with(start))
            || ["*", "/**"].contains(&line)
            || line.starts_with("/*") && line.find("*/") == Some(line.len() - 2)
    };
    script.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line)).collect::<Vec<_>>().join("\n")
}

/// wasm-bindgen ends each import's name with a hash, which gzip cannot shrink. A number of the same length serves as well.
fn number_imports(mut glue: String, mut wasm: String) -> (String, String) {
    let is_hash = |word: &&str| word.len() == 16 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let names = glue.lines().filter_map(|line| line.strip_prefix("__wbg_")?.split(':').next());
    let hashes: Vec<_> = names.filter_map(|name| name.rsplit('_').next()).filter(is_hash).map(str::to_owned).collect();
    for (index, hash) in hashes.iter().enumerate() {
        let number = format!("{index:016}");
        glue = glue.replace(hash, &number);
        wasm = wasm.replace(&as_text(hash.as_bytes()), &as_text(number.as_bytes()));
    }
    (glue, wasm)
}

/// The inside of an ASCII string literal, which `capture/js/10-recorder.js` decodes. Each byte is a digit of base 88, after
/// a mark if it is larger. Base64 would hide repeats from gzip, and make the download two fifths larger.
fn as_text(wasm: &[u8]) -> String {
    let characters =
        wasm.iter().flat_map(|byte| (*byte >= 88).then(|| b'{' + byte / 88).into_iter().chain([b'#' + byte % 88]));
    characters.map(char::from).collect::<String>().replace('\\', r"\\").replace('<', r"\x3c")
}
