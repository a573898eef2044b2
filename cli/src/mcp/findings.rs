//! The tool that names what is wrong.

use std::path::PathBuf;

use anyhow::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{desk::Desk, reply::Reply, tool::Tool};
use crate::check::check;

/// Names the causes of black, missing or wrong objects, each with the command that suffers, the one that caused it, and a fix.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// The capture
    file: PathBuf,
    /// Rules to silence or re-grade, as RULE=LEVEL or RULE@LABEL=LEVEL. A LEVEL is off, hint, warning or error
    #[serde(default)]
    rules: Vec<String>,
}

impl Tool for Check {
    fn answer(self, desk: &mut Desk) -> Result<Reply> {
        let grades: Vec<_> = self.rules.iter().map(|grade| grade.parse().map_err(Error::msg)).collect::<Result<_>>()?;
        let (engine, caveats) = desk.engine(&self.file)?;
        let findings = check(engine, &grades)?;
        Ok(Reply::lines(findings.lines()).with_notes(caveats).with_notes(findings.notes))
    }
}
