//! Turns positions in bundled scripts into positions in their sources, while the page can still fetch the maps.

use std::collections::BTreeMap;

use afterimage_analysis::source_maps::original_site;
use afterimage_format::stack::{Site, clean_url};
use anyhow::Result;
use sourcemap::{DecodedMap, SourceView};
use url::Url;

use super::agent::{Agent, MappedScript};
use crate::terminal::{progress, report};

/// Longer function names have not been minified, and looking one up is slow.
const LONGEST_MINIFIED_NAME: usize = 3;

/// A map that cannot be read leaves its script's sites as they are.
pub fn resolve(sites: &mut [Site], agent: &Agent) {
    let mut by_script = BTreeMap::<String, Vec<&mut Site>>::new();
    for site in sites.iter_mut().filter(|site| site.line > 0 && site.url.starts_with("http")) {
        by_script.entry(site.url.clone()).or_default().push(site);
    }
    for (url, sites) in by_script {
        let _progress = progress(format_args!("Reading the source map of {url}"));
        match Mapping::fetch(agent, &url) {
            Ok(Some(mapping)) => sites.into_iter().for_each(|site| mapping.apply(site)),
            Ok(None) => {}
            Err(error) => {
                let cause = error.to_string();
                let cause = cause.lines().next().unwrap_or_default();
                report("note", format!("stacks keep their places in {url}, whose source map cannot be read: {cause}"));
            }
        }
    }
}

struct Mapping {
    map: DecodedMap,
    script: SourceView,
    base: Url,
}

impl Mapping {
    fn fetch(agent: &Agent, url: &str) -> Result<Option<Self>> {
        let Some(MappedScript { script, base, map }) = agent.source_map(url)? else { return Ok(None) };
        let map = sourcemap::decode_slice(map.as_bytes())?;
        Ok(Some(Self { map, script: SourceView::from_string(script), base: base.parse()? }))
    }

    fn apply(&self, site: &mut Site) {
        if let Some(original) = self.original(site) {
            *site = original;
        }
    }

    fn original(&self, site: &Site) -> Option<Site> {
        let original = original_site(&self.map, site)?;
        let (line, column) = (site.line - 1, site.column.saturating_sub(1));
        let name = (1..=LONGEST_MINIFIED_NAME)
            .contains(&site.function.len())
            .then(|| self.map.get_original_function_name(line, column, Some(&site.function), Some(&self.script)));
        Some(Site {
            function: name.flatten().unwrap_or(&site.function).into(),
            url: clean_url(self.base.join(&original.url).as_ref().map_or(&original.url, Url::as_str)),
            ..original
        })
    }
}
