//! What each call takes from earlier ones, and gives to later ones.

use std::collections::{BTreeMap, BTreeSet};

use afterimage_format::{Capture, ObjectId};

use super::{Role, access::accesses};
use crate::state::Step;

/// A buffer, a texture or a renderbuffer, or `None` for the canvas.
pub type Resource = Option<ObjectId>;

/// A call that reads or writes contents.
#[derive(Clone, Debug)]
pub struct Touch {
    pub position: usize,
    pub reads: Vec<Resource>,
    pub writes: Vec<(Resource, Role)>,
}

/// In the order of the calls.
#[derive(Debug, Default)]
pub struct Flows(pub Vec<Touch>);

impl Flows {
    /// Takes each step of a walk.
    pub fn see(&mut self, capture: &Capture, step: &Step) -> Option<&Touch> {
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for (resource, role) in accesses(capture, step) {
            // A draw tests against what it writes, and blends with it.
            reads.extend((role.reads() || role == Role::DrawnTo).then_some(resource));
            writes.extend(role.writes().then_some((resource, role)));
        }
        if reads.is_empty() && writes.is_empty() {
            return None;
        }
        self.0.push(Touch { position: step.position, reads, writes });
        self.0.last()
    }

    pub fn before(&self, position: usize) -> &[Touch] {
        &self.0[..self.0.partition_point(|touch| touch.position < position)]
    }

    /// The last call before `position` that gives a resource new contents. Making mipmaps does not count.
    pub fn last_write(&self, resource: Resource, position: usize) -> Option<(usize, Role)> {
        self.before(position).iter().rev().find_map(|touch| {
            let &(_, role) = touch.writes.iter().find(|(written, _)| *written == resource)?;
            (role != Role::CopiedTo || !touch.reads.contains(&resource)).then_some((touch.position, role))
        })
    }

    /// How the contents that `sources` have at `position` first get to the canvas: each resource on the way, with the
    /// position of the call that reads it. `None` if they never do.
    pub fn route_to_canvas(&self, sources: &BTreeSet<Resource>, position: usize) -> Option<Vec<(ObjectId, usize)>> {
        let mut routes: BTreeMap<_, _> = sources.iter().map(|&source| (source, Vec::new())).collect();
        for touch in &self.0[self.before(position).len()..] {
            if routes.contains_key(&None) {
                break;
            }
            if let Some((read, route)) = touch.reads.iter().find_map(|read| Some(((*read)?, routes.get(read)?))) {
                let route = [&route[..], &[(read, touch.position)]].concat();
                for &(written, _) in &touch.writes {
                    routes.entry(written).or_insert_with(|| route.clone());
                }
            }
        }
        routes.remove(&None)
    }
}
