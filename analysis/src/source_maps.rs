//! Turns places in bundled code into places in its sources.

use std::collections::BTreeMap;

use afterimage_format::stack::Site;
use sourcemap::DecodedMap;

/// The place that `site` came from, with its URL as the map gives it.
pub fn original_site(map: &DecodedMap, site: &Site) -> Option<Site> {
    // Maps count from 0, and answer with the last token of an earlier line when this one has none.
    let line = site.line.checked_sub(1)?;
    let token = map.lookup_token(line, site.column.saturating_sub(1))?;
    if matches!(map, DecodedMap::Regular(_)) && token.get_dst_line() != line {
        return None;
    }
    let (line, column) = (token.get_src_line().saturating_add(1), token.get_src_col().saturating_add(1));
    Some(Site { function: site.function.clone(), url: token.get_source()?.into(), line, column })
}

/// By the file name of the script that each map describes.
#[derive(Default)]
pub struct SourceMaps(BTreeMap<String, DecodedMap>);

impl SourceMaps {
    /// `name` is the map's file name: the script's, followed by `.map`.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        let map = sourcemap::decode_slice(bytes).map_err(|error| format!("{name} is not a source map: {error}"))?;
        self.0.insert(name.trim_end_matches(".map").into(), map);
        Ok(())
    }

    pub fn resolve(&self, site: &Site) -> Option<Site> {
        original_site(self.0.get(site.url.rsplit('/').next()?)?, site)
    }
}
