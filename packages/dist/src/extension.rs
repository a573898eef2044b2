//! The browser extension: `extension/web` around the inspector and the page script.

use afterimage_bundle::{Files, PAGE_SCRIPT, web_files};
use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::VERSION;

#[derive(Clone, Copy, Debug)]
pub enum Host {
    Chromium,
    Firefox,
}

impl Host {
    pub fn name(self) -> &'static str {
        match self {
            Self::Chromium => "chromium",
            Self::Firefox => "firefox",
        }
    }

    /// The parts of the manifest that this browser would warn about, by their holder and key.
    fn foreign_keys(self) -> [(&'static str, &'static str); 2] {
        match self {
            Self::Chromium => [("/background", "scripts"), ("", "browser_specific_settings")],
            Self::Firefox => [("/background", "service_worker"), ("", "minimum_chrome_version")],
        }
    }
}

pub fn files(site: &Files, host: Host) -> Result<Files> {
    let mut files = site.clone();
    files.extend(web_files("extension")?);
    let text = |name: &str| -> Result<&str> {
        Ok(str::from_utf8(files.get(name).with_context(|| format!("the extension has no {name}"))?)?)
    };

    let mut manifest: Value = serde_json::from_str(text("manifest.json")?)?;
    manifest["version"] = VERSION.into();
    for (holder, key) in host.foreign_keys() {
        manifest.pointer_mut(holder).and_then(Value::as_object_mut).map(|holder| holder.remove(key));
    }
    let worker_script = json!([text(PAGE_SCRIPT)?, text("page/agent.js")?].join("\n"));
    let generated = [
        ("manifest.json", serde_json::to_string_pretty(&manifest)?),
        ("page/workers.js", format!("{{\nconst WORKER_SCRIPT = {worker_script};\n{}}}\n", text("page/workers.js")?)),
        (
            "captured.html",
            text("index.html")?.replacen(
                "<script",
                "<script type=\"module\" src=\"captured.js\"></script>\n<script",
                1,
            ),
        ),
    ];
    files.extend(generated.map(|(name, text)| (name.into(), text.into_bytes())));
    Ok(files)
}
