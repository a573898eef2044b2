//! Turns places in bundled code into places in its sources.

use std::collections::BTreeMap;

use afterimage_format::stack::Site;
use sourcemap::DecodedMap;

/// By the file name of the script that each map describes.
#[derive(Default)]
pub struct SourceMaps(BTreeMap<String, DecodedMap>);

fn file_name(url: &str) -> &str {
    url.rsplit('/').next().unwrap_or(url)
}

impl SourceMaps {
    /// `name` is the map's own, such as `main.js.map`. Returns the name of the script that it will serve.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<String, String> {
        let map = sourcemap::decode_slice(bytes).map_err(|error| format!("{name} is not a source map: {error}"))?;
        let script = file_name(name).trim_end_matches(".map");
        self.0.insert(script.into(), map);
        Ok(script.into())
    }

    pub fn serves(&self, site: &Site) -> bool {
        self.0.contains_key(file_name(&site.url))
    }

    pub fn resolve(&self, site: &Site) -> Option<Site> {
        let line = site.line.checked_sub(1)?;
        let token = self.0.get(file_name(&site.url))?.lookup_token(line, site.column.saturating_sub(1))?;
        let url = token.get_source().filter(|_| token.get_dst_line() == line)?.into();
        let (line, column) = (token.get_src_line().saturating_add(1), token.get_src_col().saturating_add(1));
        Some(Site { function: site.function.clone(), url, line, column })
    }
}
