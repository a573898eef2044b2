//! Nine small WebGL renderers on plain `web-sys`. Each has a folder; what they share is in [`kit`].
//!
//! `web/index.html?demo=ID` runs one. Adding `&still` freezes its clock, so that every frame is the same.

mod glsl;
mod kit;
mod lighting;
mod mistakes;
mod particles;
mod passes;
mod points;
mod primitives;
mod transforms;
mod triangle;

use kit::{Page, Result, start};
use wasm_bindgen::prelude::wasm_bindgen;

type Start = fn(&Page) -> Result<()>;

/// In the order of `web/catalog.json`.
const DEMOS: [(&str, Start); 9] = [
    ("points", start::<points::Points>),
    ("triangle", start::<triangle::Triangle>),
    ("primitives", start::<primitives::Primitives>),
    ("transforms", start::<transforms::Transforms>),
    ("glsl", start::<glsl::Glsl>),
    ("lighting", start::<lighting::Lighting>),
    ("particles", start::<particles::Particles>),
    ("passes", start::<passes::Passes>),
    ("mistakes", start::<mistakes::Mistakes>),
];

/// Runs the demo that the address names, or says on the page why it cannot.
#[wasm_bindgen]
pub fn run() -> Result<()> {
    let page = Page::find()?;
    let id = page.query.get("demo").unwrap_or_default();
    if let Err(error) = find(&id).map_err(Into::into).and_then(|start| start(&page)) {
        page.show_error(&error);
    }
    Ok(())
}

fn find(id: &str) -> Result<Start, String> {
    DEMOS.iter().find(|(known, _)| *known == id).map(|(_, start)| *start).ok_or_else(|| {
        let problem = if id.is_empty() { "No demo is chosen".into() } else { format!("There is no demo “{id}”") };
        format!("{problem}. End the address with ?demo= and one of: {}.", DEMOS.map(|(id, _)| id).join(", "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_catalog_describes_every_demo_in_order() {
        let catalog: Vec<serde_json::Value> = serde_json::from_str(include_str!("../web/catalog.json")).unwrap();
        let ids: Vec<_> = catalog.iter().map(|entry| entry["id"].as_str().unwrap()).collect();
        assert_eq!(ids, DEMOS.map(|(id, _)| id));
        for entry in &catalog {
            assert!(["title", "summary"].iter().all(|key| !entry[key].as_str().unwrap().is_empty()), "{entry}");
        }
    }

    #[test]
    fn an_unknown_demo_is_answered_with_the_known_ones() {
        assert!(find("triangle").is_ok());
        let message = find("teapot").unwrap_err();
        assert!(message.contains("“teapot”") && message.contains("points, triangle"), "{message}");
    }
}
