//! One numbering for the WebGL canvases of all realms.

use std::fmt;

use serde::Serialize;

use super::agent::{Agent, Canvas};

#[derive(Clone, Serialize)]
pub struct Listed {
    /// Numbered across the whole page.
    #[serde(flatten)]
    canvas: Canvas,
    place: String,
    /// Its realm's position in the survey.
    #[serde(skip)]
    pub realm: usize,
    #[serde(skip)]
    pub number_in_realm: usize,
}

pub fn list(agents: &[Agent]) -> Vec<Listed> {
    let realms = agents.iter().enumerate();
    let all = realms.flat_map(|(realm, agent)| agent.report.canvases.iter().map(move |canvas| (realm, agent, canvas)));
    let numbered = all.enumerate().map(|(number, (realm, agent, canvas))| Listed {
        canvas: Canvas { number, ..canvas.clone() },
        place: agent.place(),
        realm,
        number_in_realm: canvas.number,
    });
    numbered.collect()
}

impl Listed {
    /// Whether the two are one canvas, perhaps seen in two loads of the page.
    pub fn is_same(&self, other: &Self) -> bool {
        (&self.place, self.number_in_realm) == (&other.place, other.number_in_realm)
    }
}

impl fmt::Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Canvas { number, api, width, height, description } = &self.canvas;
        write!(f, "{number}: {description}, {api}, {width}×{height}, in {}", self.place)
    }
}
