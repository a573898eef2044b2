//! Call stacks.

use serde::{Deserialize, Serialize};

/// A place in the page's code. Lines and columns count from 1; both are 0 inside wasm.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Site {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub function: String,
    pub url: String,
    pub line: u32,
    pub column: u32,
}

impl Site {
    /// Reads one line of `Error.stack`, as V8 (`at f (url:1:2)`) or Firefox and Safari (`f@url:1:2`) write it.
    pub fn parse(line: &str) -> Option<Self> {
        let (function, place) = match line.trim().strip_prefix("at ") {
            Some(frame) => frame.strip_suffix(')').and_then(|frame| frame.split_once(" (")).unwrap_or(("", frame)),
            None => line.split_once('@')?,
        };
        // Evaluated code reads "eval at f (url:1:2), <anonymous>:3:4", and the first place is the one to open.
        let evaluated_at =
            place.strip_prefix("eval at ").and_then(|origin| origin.rsplit_once(" (")?.1.split_once(')'));
        let place = evaluated_at.map_or(place, |(place, _)| place);
        let (url, line, column) = split_position(place).unwrap_or((place, 0, 0));
        Some(Self { function: function.into(), url: clean_url(url.trim_start_matches("async ")), line, column })
    }
}

fn split_position(place: &str) -> Option<(&str, u32, u32)> {
    let (rest, column) = place.rsplit_once(':')?;
    let (url, line) = rest.rsplit_once(':')?;
    Some((url, line.parse().ok()?, column.parse().ok()?))
}

/// Removes what may be secret: credentials, the query, the fragment, and the whole body of a `data:` URL.
pub fn clean_url(url: &str) -> String {
    if url.starts_with("data:") {
        return "data:".into();
    }
    let url = url.split(['?', '#']).next().unwrap_or_default();
    let Some((scheme, rest)) = url.split_once("://") else { return url.into() };
    let authority = rest.split('/').next().unwrap_or_default();
    format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}
