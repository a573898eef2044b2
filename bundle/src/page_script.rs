//! Joins the recorder's parts into one classic script.

use anyhow::{Context, Result};

use crate::Files;

/// `bindings` is wasm-bindgen's output; the scripts in `runtime` share one scope, in name order.
pub fn assemble(bindings: &Files, runtime: &Files) -> Result<String> {
    let part = |name| bindings.get(name).with_context(|| format!("wasm-bindgen did not write {name}"));
    let glue = str::from_utf8(part("capture.js")?)?;
    // Gzip finds the repeats in hexadecimal, and misses many in base64.
    let wasm = hex::encode(part("capture_bg.wasm")?);
    let scripts = runtime.iter().filter(|(name, _)| name.ends_with(".js")).map(|(_, bytes)| str::from_utf8(bytes));
    let runtime = scripts.collect::<Result<Vec<_>, _>>()?.join("\n");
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
const WASM_HEX = "{wasm}";
{hooks}
{runtime}
}})();
"#
    ))
}
