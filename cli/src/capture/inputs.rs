//! What a user does to a page before it is captured.

use afterimage_browser::{Page, Result};
use serde::Deserialize;
use serde_json::json;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Input {
    Click(Spot),
    DoubleClick(Spot),
    Hover(Spot),
    Drag {
        from: Spot,
        to: Spot,
    },
    Wheel {
        at: Spot,
        by: (f64, f64),
    },
    Press(String),
    Type(String),
    /// The body of an async function.
    Run(String),
    /// An expression, until it is truthy.
    Wait(String),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a CSS selector, or a position such as [120, 80]")]
pub enum Spot {
    /// Its centre.
    Element(String),
    /// In CSS pixels from the viewport's top left.
    Position(f64, f64),
}

impl Spot {
    fn locate(&self, page: &Page) -> Result<(f64, f64)> {
        match self {
            Self::Element(selector) => page.locate(&format!("document.querySelector({})", json!(selector))),
            &Self::Position(x, y) => Ok((x, y)),
        }
    }
}

impl Input {
    pub fn perform(&self, page: &Page) -> Result<()> {
        match self {
            Self::Click(spot) => page.click_at(spot.locate(page)?),
            Self::DoubleClick(spot) => page.double_click_at(spot.locate(page)?),
            Self::Hover(spot) => page.hover(spot.locate(page)?),
            Self::Drag { from, to } => page.drag(from.locate(page)?, to.locate(page)?),
            Self::Wheel { at, by } => page.wheel(at.locate(page)?, *by),
            Self::Press(chord) => page.press(chord),
            Self::Type(text) => page.type_text(text),
            Self::Run(code) => page.run(code),
            Self::Wait(expression) => page.wait_for(expression),
        }
    }
}
