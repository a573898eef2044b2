//! What a comparison found, as data and in sentences.

use afterimage_format::{ObjectId, stack::Site};
use serde::{Deserialize, Serialize};

use super::{Both, Growth, Side, short_place};
use crate::{
    picture::Difference,
    text::{counted, grouped},
};

/// How many entries of a list the sentences name.
const SHOWN: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Diff {
    /// The pictures are equal, and no draw has another result.
    pub same: bool,
    /// How many pixels of the final pictures differ.
    pub pixels: u64,
    pub first: Option<First>,
    pub picture: Difference,
    pub draws: Changes,
    pub growth: Vec<Growth>,
    pub notes: Vec<String>,
}

/// The first draws whose results differ. A capture that lacks the draw has no number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct First {
    pub a: Option<usize>,
    pub b: Option<usize>,
    pub causes: Vec<Cause>,
    /// The call, as text.
    pub call: String,
    /// Its group, or a label of its program or geometry.
    pub label: Option<String>,
    pub stack: Vec<Site>,
    /// How many texels of its result differ.
    pub texels: u64,
    /// The error with which WebGL rejects it.
    pub errors: Both<Option<String>>,
    /// How its result gets to the canvas: each resource on the way, with the command that reads it.
    pub route: Vec<(ObjectId, usize)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    #[default]
    Argument,
    Shader,
    Uniform,
    State,
    Attribute,
    Buffer,
    Texture,
    Framebuffer,
    Target,
    Extension,
    Context,
    Inserted,
    Removed,
    Order,
}

/// An input that differs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    pub kind: Kind,
    /// In WebGL's or the shader's words.
    pub name: String,
    pub a: String,
    pub b: String,
    pub message: String,
    /// The command that gave it its value, unless that was before the capture.
    pub set_by: Both<Option<usize>>,
    /// Of B's command, or of its object's creation.
    pub stack: Vec<Site>,
    /// How many texels still differ with this alone put back. Absent if it was not tried.
    pub remaining: Option<u64>,
}

/// How B's draws relate to A's, by command.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    pub total: Both<usize>,
    pub inserted: Vec<usize>,
    pub removed: Vec<usize>,
    pub reordered: Vec<Both<usize>>,
    /// Pairs with some other input, whether or not that matters.
    pub changed: Vec<Both<usize>>,
}

fn some_of(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = if items.len() > SHOWN { format!(" and {} more", items.len() - SHOWN) } else { String::new() };
    items.take(SHOWN).collect::<Vec<_>>().join(", ") + &more
}

impl Changes {
    pub fn lines(&self) -> Vec<String> {
        let single = |list: &[usize]| some_of(list.iter().map(|command| format!("#{command}")));
        let lists = [
            (self.inserted.len(), "inserted, in B", single(&self.inserted)),
            (self.removed.len(), "removed, in A", single(&self.removed)),
            (
                self.reordered.len(),
                "reordered",
                some_of(self.reordered.iter().map(|it| format!("#{} → #{}", it.a, it.b))),
            ),
        ];
        let lists = lists.into_iter().filter(|&(count, ..)| count > 0);
        lists.map(|(count, what, list)| format!("{} {what}: {list}", counted(count, "draw"))).collect()
    }
}

impl First {
    pub fn headline(&self) -> String {
        let numbers = [self.a.map(|a| format!("#{a} in A")), self.b.map(|b| format!("#{b} in B"))];
        let numbers = numbers.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let label = self.label.as_ref().map(|label| format!(" of `{label}`")).unwrap_or_default();
        let place = short_place(&self.stack).map(|place| format!(", at {place}")).unwrap_or_default();
        let noun = if self.call.to_lowercase().contains("draw") { "draw" } else { "call" };
        format!("The {noun}{label} that differs first is {} ({numbers}){place}.", self.call)
    }

    pub fn remarks(&self) -> Vec<String> {
        let errors = [Side::A, Side::B]
            .into_iter()
            .filter_map(|side| Some(format!("In {side:?}, WebGL rejects it with {}.", self.errors[side].as_ref()?)));
        let route = self.route.iter().map(|(object, command)| format!("{object} (read by #{command})"));
        let route =
            (!self.route.is_empty()).then(|| format!("Its result reaches the canvas through {}.", some_of(route)));
        errors.chain(route).collect()
    }

    /// What putting a cause back does.
    pub fn effect(&self, cause: &Cause) -> String {
        match cause.remaining {
            Some(0) => "Putting it back restores the result.".into(),
            Some(left) => format!(
                "With it alone put back, {} of {} still differ.",
                grouped(left),
                counted(self.texels as usize, "texel")
            ),
            None => "It was not tried.".into(),
        }
    }
}

impl Diff {
    pub fn headline(&self) -> String {
        match (self.same, self.pixels) {
            (true, _) => "The captures draw the same.".into(),
            (false, 0) => "The final pictures are equal, but not all that led to them.".into(),
            (false, _) => format!("{}.", self.picture),
        }
    }

    /// All but the headline. Lines that belong to the one above are indented.
    pub fn details(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(first) = &self.first {
            lines.push(first.headline());
            for (number, cause) in (1..).zip(&first.causes) {
                let mut message = cause.message.lines();
                lines.push(format!("  {number}. {}", message.next().unwrap_or_default()));
                lines.extend(message.chain([&*first.effect(cause)]).map(|line| format!("     {line}")));
            }
            lines.extend(first.remarks().iter().map(|remark| format!("  {remark}")));
        }
        lines.extend(self.draws.lines());
        if !self.growth.is_empty() {
            lines.push("Live objects that grew:".into());
            lines.extend(self.growth.iter().take(SHOWN).map(|growth| format!("  {growth}")));
            lines.extend((self.growth.len() > SHOWN).then(|| format!("  and {} more", self.growth.len() - SHOWN)));
        }
        lines.extend(self.notes.iter().cloned());
        lines
    }
}
