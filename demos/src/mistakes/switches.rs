//! The faults that can be planted, and their checkboxes. `&mistake=ID` ticks one from the start, and may be repeated.

use web_sys::HtmlInputElement;

use crate::kit::{Page, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mistake {
    WrongBuffer,
    AttributeDisabled,
    UniformBeforeProgram,
    MissingMipmaps,
    StaleViewport,
    WrongWinding,
}

/// Each mistake, with its id and its label.
const MISTAKES: [(Mistake, &str, &str); 6] = [
    (Mistake::WrongBuffer, "wrong-buffer", "Wrong bound buffer"),
    (Mistake::AttributeDisabled, "attribute-disabled", "Attribute not enabled"),
    (Mistake::UniformBeforeProgram, "uniform-before-program", "Uniform set before useProgram"),
    (Mistake::MissingMipmaps, "missing-mipmaps", "Missing mipmaps"),
    (Mistake::StaleViewport, "stale-viewport", "Stale viewport"),
    (Mistake::WrongWinding, "wrong-winding", "Wrong winding"),
];

fn parse(id: &str) -> Result<Mistake, String> {
    MISTAKES.iter().find(|(_, known, _)| *known == id).map(|(mistake, ..)| *mistake).ok_or_else(|| {
        format!("There is no mistake “{id}”. After &mistake= put one of: {}.", MISTAKES.map(|(_, id, _)| id).join(", "))
    })
}

pub struct Switches(Vec<(Mistake, HtmlInputElement)>);

impl Switches {
    pub fn new(page: &Page) -> Result<Self> {
        let ids = page.query.get_all("mistake");
        let preset = ids.iter().filter_map(|id| id.as_string()).map(|id| parse(&id)).collect::<Result<Vec<_>, _>>()?;
        let switch = |(mistake, _, label)| Ok((mistake, page.checkbox(label, preset.contains(&mistake))?));
        MISTAKES.into_iter().map(switch).collect::<Result<_>>().map(Self)
    }

    pub fn on(&self, mistake: Mistake) -> bool {
        self.0.iter().any(|(planted, checkbox)| *planted == mistake && checkbox.checked())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_mistake_is_answered_with_the_known_ones() {
        assert_eq!(parse("stale-viewport"), Ok(Mistake::StaleViewport));
        let message = parse("typo").unwrap_err();
        assert!(message.contains("“typo”") && message.contains("wrong-winding"), "{message}");
    }
}
