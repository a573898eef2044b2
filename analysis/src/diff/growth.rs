//! The growth in live objects between two captures, by where they were created.

use std::{cmp::Reverse, collections::BTreeMap};

use afterimage_format::{Capture, ObjectKind, stack::Site};
use serde::{Deserialize, Serialize};

use super::{Both, Side, file_name, short_place};
use crate::text;

/// The live objects of one kind that one call stack created.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Growth {
    pub kind: String,
    /// How many more B has.
    pub objects: i64,
    pub bytes: i64,
    pub live: Both<u64>,
    pub stack: Vec<Site>,
}

impl std::fmt::Display for Growth {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { kind, objects, live, .. } = self;
        let bytes = format!(", {}{}", if self.bytes < 0 { '-' } else { '+' }, text::bytes(self.bytes.unsigned_abs()));
        write!(f, "{kind}: {objects:+} ({} → {}){}", live.a, live.b, if self.bytes == 0 { "" } else { &bytes })?;
        short_place(&self.stack).map_or(Ok(()), |place| write!(f, ", created at {place}"))
    }
}

/// The stacks that own more objects or more bytes in B, most bytes first.
pub fn growth(captures: Both<&Capture>) -> Vec<Growth> {
    // By functions and files, then by lines. An edit shifts lines, so growth must show at the first level too.
    type Routine<'a> = (ObjectKind, Vec<(&'a str, &'a str)>);
    let mut groups = BTreeMap::<Routine, BTreeMap<Vec<(u32, u32)>, Growth>>::new();
    for (side, sign) in [(Side::A, -1), (Side::B, 1)] {
        for object in captures[side].objects.iter().filter(|object| !object.deleted) {
            let stack = || object.stack.into_iter().flat_map(|stack| captures[side].stack(stack));
            let routine = (object.id.kind, stack().map(|site| (site.function.as_str(), file_name(site))).collect());
            let lines = stack().map(|site| (site.line, site.column)).collect();
            let group = groups.entry(routine).or_default().entry(lines).or_insert_with(|| Growth {
                kind: object.id.kind.name().into(),
                stack: stack().cloned().collect(),
                ..Growth::default()
            });
            group.live[side] += 1;
            group.objects += sign;
            group.bytes = group.bytes.saturating_add(sign * i64::try_from(object.bytes).unwrap_or(i64::MAX));
        }
    }
    let mut grown: Vec<_> = groups.into_values().flat_map(|lines| net(lines.into_values().collect())).collect();
    grown.sort_by_key(|group| Reverse((group.bytes, group.objects)));
    grown
}

/// Takes the stacks that only A has for those that only B has, in the order of their lines.
fn net(mut groups: Vec<Growth>) -> Vec<Growth> {
    let mut gone: Vec<_> = groups.extract_if(.., |group| group.live.b == 0).collect();
    let mut take = |group: &mut Growth, is_match: fn(&Growth, &Growth) -> bool| {
        if let Some(index) = gone.iter().position(|old| group.live.a == 0 && is_match(old, group)) {
            let old = gone.remove(index);
            group.live.a = old.live.a;
            (group.objects, group.bytes) = (group.objects + old.objects, group.bytes.saturating_add(old.bytes));
        }
    };
    groups.iter_mut().for_each(|it| take(it, |old, new| (old.live.a, old.bytes) == (new.live.b, -new.bytes)));
    groups.iter_mut().for_each(|it| take(it, |_, _| true));
    groups.retain(|group| group.objects > 0 || group.bytes > 0);
    groups
}
