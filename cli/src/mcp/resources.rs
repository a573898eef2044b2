//! The tool that shows textures, buffers, meshes and shaders.

use std::path::PathBuf;

use afterimage_analysis::{
    inspection::{Inspection, Saved},
    protocol::Question,
    usage::{Inventory, Order},
};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{desk::Desk, reply::Reply, tool::Tool};
use crate::export::{self, Parts, Subject};

/// Shows a texture or target as an image, a buffer or mesh as CSV, or a shader's source with line numbers. Without `what`,
/// lists the objects. It writes no file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// The capture
    file: PathBuf,
    /// An object, by name (texture3) or label; or `canvas`, `target` (what the command draws to) or `mesh` (what it draws)
    what: Option<String>,
    /// As it is after this command. By default the last; for a mesh, the last draw
    at: Option<usize>,
    #[serde(default)]
    part: Parts,
}

impl Tool for Export {
    fn answer(self, desk: &mut Desk) -> Result<Reply> {
        let Some(what) = &self.what else {
            let inventory: Inventory = desk.engine(&self.file)?.0.ask(&Question::Inspect(Inspection::Inventory))?;
            return Ok(Reply::lines(inventory.matching("", false, Order::Size).into_iter().map(|item| {
                let (label, unused) =
                    (item.label.map(|it| format!(" {it:?}")), if item.is_used { "" } else { " (unused)" });
                format!("{}{} {}{unused}", item.id, label.unwrap_or_default(), item.description)
            })));
        };
        let capture = desk.capture(&self.file)?;
        let (subject, at) = export::locate(&capture, what, self.at, &self.part)?;
        let ending = match subject {
            Subject::Source(id) => {
                let (_, source) = export::source(capture, at, id, &self.part)?;
                return Ok(Reply::lines((1..).zip(source.lines()).map(|(number, line)| format!("{number}\t{line}"))));
            }
            Subject::Image(_) => "png",
            Subject::Buffer(_) | Subject::Mesh => "csv",
        };
        let question = Question::Inspect(Inspection::Save { at, file: export::wanted(ending, &self.part, subject)? });
        let ((engine, caveats), mut bytes) = (desk.engine(&self.file)?, Vec::new());
        let Saved { description, notes } = engine.ask_for_bytes(&question, &mut bytes)?;
        let reply = match subject {
            Subject::Image(_) => Reply::text(description).with_picture(bytes)?,
            _ => Reply::text(format!("{description}\n{}", String::from_utf8_lossy(&bytes))),
        };
        Ok(reply.with_notes(caveats).with_notes(notes))
    }
}
