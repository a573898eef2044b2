//! Reports: titled lists of named values, each of which knows the command that set it.

mod blocks;
mod command;
mod fixed_function;
mod full_state;
mod pipeline;
mod programs;
mod summary;
mod verdict;

use std::{collections::HashMap, fmt};

use afterimage_format::{Arg, api::glsl::GlslType};
use serde::{Deserialize, Serialize};

pub(crate) use blocks::{component_offsets, members as block_members, scalar as member_scalar};
pub use command::{CommandReport, command, stack_entry};
pub use full_state::full_state;
pub use pipeline::pipeline;
pub use programs::{ProgramList, ProgramReport, ProgramSummary, ShaderSource, program, programs};
pub use summary::summary;
pub use verdict::{caveats, differences};

use crate::{
    state::{Origin, State, Surface, Tracker},
    text::{Line, Span},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report(pub Vec<Section>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub subtitle: Line,
    pub entries: Vec<Entry>,
    /// It starts a column of its own, so that it is in sight however long the sections before it are.
    pub starts_column: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    /// Beside the name: a type, a unit or a location.
    pub aside: String,
    pub value: Line,
    /// `None` where the value is no piece of state.
    pub origin: Option<Origin>,
    /// What it was at the previous draw, if that was something else.
    pub was: Option<String>,
    /// It belongs to the entry above.
    pub nested: bool,
    /// It shows only on request, as the tail of a long array does.
    pub extra: bool,
    pub editable: Option<Editable>,
    /// A surface to show in small, and which aspect of it.
    pub thumbnail: Option<(Surface, u32)>,
}

/// What a [`Change::Override`](crate::edit::Change::Override) of an entry starts from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Editable {
    pub name: String,
    pub value: String,
}

/// Elements of an array past this many are extra.
const SHOWN_ELEMENTS: u32 = 4;

impl Entry {
    pub fn new(name: impl ToString, value: Line) -> Self {
        Self { name: name.to_string(), value, ..Self::default() }
    }

    pub fn text(name: impl ToString, value: impl ToString) -> Self {
        Self::new(name, Line::new().plain(value))
    }

    fn set_by(self, origin: Origin) -> Self {
        Self { origin: Some(origin), ..self }
    }

    fn aside(self, aside: impl ToString) -> Self {
        Self { aside: aside.to_string(), ..self }
    }

    fn nested(self) -> Self {
        Self { nested: true, ..self }
    }

    fn editable(self, name: String, values: &[Arg]) -> Self {
        Self { editable: Some(Editable { name, value: Line::new().values(values).to_string() }), ..self }
    }
}

impl Section {
    pub fn new(title: impl ToString, entries: impl IntoIterator<Item = Entry>) -> Self {
        Self { title: title.to_string(), entries: entries.into_iter().collect(), ..Self::default() }
    }

    /// Each entry's name, after that of the entry that it belongs to.
    fn paths(&self) -> Vec<(String, String)> {
        let path = |parent: &mut String, entry: &Entry| {
            if !entry.nested {
                parent.clone_from(&entry.name);
            }
            Some((format!("{}/{parent}", self.title), entry.name.clone()))
        };
        self.entries.iter().scan(String::new(), path).collect()
    }
}

impl Report {
    /// The report that `make` gives after a command, marked where it differs from the one at the previous draw.
    fn with_changes(tracker: &mut Tracker, command: usize, make: impl Fn(&State, usize) -> Self) -> Option<Self> {
        let capture = tracker.capture().clone();
        let previous = capture.calls.ops()[..capture.position(command)?].iter().rposition(|op| op.is_draw());
        let before = previous.map(|position| make(tracker.seek(position + 1), capture.commands_before(position)));
        let mut report = make(tracker.after(command)?, command);
        if let Some(before) = before {
            report.mark_changes(&before);
        }
        Some(report)
    }

    fn mark_changes(&mut self, before: &Self) {
        let old: HashMap<_, _> = before.0.iter().flat_map(|it| it.paths().into_iter().zip(&it.entries)).collect();
        for section in &mut self.0 {
            for (path, entry) in section.paths().iter().zip(&mut section.entries) {
                entry.was = match old.get(path) {
                    Some(old) => (old.value != entry.value).then(|| old.value.to_string()),
                    None => Some("not in use".into()),
                };
            }
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for section in &self.0 {
            writeln!(f, "{}", format!("## {} {}", section.title, section.subtitle).trim_end())?;
            for entry in &section.entries {
                let indent = if entry.nested { "  " } else { "" };
                write!(f, "{indent}{}: {}", format!("{} {}", entry.name, entry.aside).trim_end(), entry.value)?;
                match entry.origin {
                    Some(Origin::Command(command)) => writeln!(f, "  (set by #{command})")?,
                    _ => writeln!(f)?,
                }
            }
        }
        Ok(())
    }
}

/// Puts the members of each struct under its name, which they then leave out.
fn group_members(entries: impl IntoIterator<Item = Entry>) -> Vec<Entry> {
    let (mut grouped, mut open) = (Vec::new(), None);
    for entry in entries {
        let (parent, member) =
            entry.name.rsplit_once('.').map(|(parent, member)| (parent.to_string(), member.into())).unzip();
        if parent != open {
            grouped.extend(parent.iter().map(|parent| Entry::new(parent, Line::new())));
        }
        open = parent;
        grouped.push(match member {
            Some(name) => Entry { name, ..entry.nested() },
            None => entry,
        });
    }
    grouped
}

/// A value of a GLSL type, given column by column.
fn glsl_value(name: &str, glsl: &GlslType, values: &[Arg]) -> Line {
    if glsl.columns > 1 {
        let rows = usize::from(glsl.rows);
        let row = |row| values.iter().skip(row).step_by(rows).map(|it| Line::new().values([it]).to_string()).collect();
        return Line::new().with(Span::Matrix((0..rows).map(row).collect()));
    }
    let name = name.to_lowercase();
    let is_colour = ["color", "colour", "tint", "diffuse", "emissive"].iter().any(|word| name.contains(word));
    Line(swatch(values).filter(|_| is_colour).into_iter().collect()).values(values)
}

fn swatch(values: &[Arg]) -> Option<Span> {
    let &[Arg::Float(red), Arg::Float(green), Arg::Float(blue), ..] = values else { return None };
    Some(Span::Swatch([red, green, blue].map(|channel| (channel * 255.0).round() as u8)))
}
