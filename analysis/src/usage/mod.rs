//! Every read and write of every object, and what follows from them.

mod access;
mod flows;
mod graph;
mod inventory;

use std::collections::BTreeMap;

use afterimage_format::ObjectId;
use serde::{Deserialize, Serialize};

pub(crate) use access::bits;
pub use access::{Role, accesses};
pub use flows::{Flows, Resource, Touch};
pub use graph::{Flow, PassNode, lanes};
pub use inventory::{Inventory, Item, Memory, ObjectReport, Order};

use crate::state::Tracker;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub command: usize,
    pub role: Role,
}

/// By object, with `None` for the canvas, in the order of the commands.
#[derive(Debug, Default)]
pub struct Usage(BTreeMap<Option<ObjectId>, Vec<Use>>);

impl Usage {
    pub fn new(tracker: &mut Tracker) -> Self {
        let (capture, mut usage) = (tracker.capture().clone(), Self::default());
        tracker.walk(|step| {
            for (object, role) in access::accesses(&capture, &step) {
                usage.0.entry(object).or_default().push(Use { command: step.command, role });
            }
        });
        usage
    }

    pub fn of(&self, object: impl Into<Option<ObjectId>>) -> &[Use] {
        self.0.get(&object.into()).map_or(&[], Vec::as_slice)
    }

    /// The objects that a command uses, by role.
    pub fn at(&self, command: usize) -> Vec<(Role, ObjectId)> {
        let mut used: Vec<_> = (self.0.iter())
            .filter_map(|(&object, uses)| {
                Some((uses[uses.binary_search_by_key(&command, |it| it.command).ok()?].role, object?))
            })
            .collect();
        used.sort();
        used
    }

    /// The first draw from `command` on that takes a layout to a buffer, or else the last one before.
    pub fn nearest_draw(&self, buffer: ObjectId, command: usize) -> Option<usize> {
        let lays_out = |it: &&Use| matches!(it.role, Role::Vertices | Role::Indices | Role::Uniforms | Role::Recorded);
        let mut draws = self.of(buffer).iter().filter(lays_out).map(|it| it.command);
        draws.clone().find(|&draw| draw >= command).or(draws.next_back())
    }

    /// A capture holds earlier contents only if its frames need them. This says so where they may be missing.
    pub fn caveat(&self, object: ObjectId, command: usize) -> Option<String> {
        let uses = self.of(object);
        let first = uses.iter().find(|it| it.role.reads() || it.role.writes() || it.role == Role::Created);
        match first {
            None => Some(format!("No command reads or writes {object}, so the capture may not hold its contents.")),
            Some(first) if first.command > command && !first.role.reads() && first.role != Role::DrawnTo => {
                Some(format!(
                    "#{} writes {object} before anything reads it, so the capture may not hold what it had until then.",
                    first.command
                ))
            }
            Some(_) => None,
        }
    }
}
