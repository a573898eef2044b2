//! Makes the page script a module of the application's, which the browser runs before the application's wasm.

use std::fs;

use afterimage_bundle::Bundler;
use anyhow::Result;

fn main() -> Result<()> {
    let (bundler, out) = Bundler::in_build_script()?;
    let module = bundler.page_script()? + "export const api = () => globalThis.afterimage;";
    let import = format!(r#"#[wasm_bindgen(inline_js = {module:?})] extern "C" {{ fn api() -> Api; }}"#);
    Ok(fs::write(out.join("page_script.rs"), import)?)
}
