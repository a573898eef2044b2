//! What the other draws of a capture do, since that tells a mistake from a habit.

use std::collections::{HashMap, HashSet};

use afterimage_format::{ObjectId, Op, api::constants::*};

use super::{At, Drawing, collector::hash};
use crate::{
    probe::{Area, Fate},
    state::{Origin, Surface, Tracker, VertexInput},
};

/// A location, and the buffer and offset that feed it.
type Feed = (u32, Option<ObjectId>, u64);

/// A target, and the cull mode and front face if culling is on.
type View = (u64, Option<[u32; 2]>);

#[derive(Default)]
pub struct Census {
    draws: Vec<usize>,
    frames: usize,
    /// Of the draws that show: their programs, their targets, and each mesh's views.
    programs: HashSet<Option<ObjectId>>,
    targets: HashSet<u64>,
    meshes: HashMap<u64, HashSet<View>>,
    /// The last command that can turn a depth or stencil image into colours.
    last_tested: HashMap<(Surface, u32), usize>,
    feeds: HashMap<Feed, HashSet<u64>>,
    /// By target; `None` if its draws have several.
    viewports: HashMap<u64, Option<Area>>,
}

impl Drawing<'_> {
    /// The same for draws of the same vertices.
    pub(super) fn mesh(&self) -> u64 {
        let indices = self.draw.index.and(self.state.bound_buffer(ELEMENT_ARRAY_BUFFER).value);
        let vertices =
            self.arrays().map(|it| (it.attribute.pointer.value.buffer, it.attribute.pointer.value.offset)).min();
        hash((indices, vertices, self.draw.parts.first().map(|part| (part.start, part.count))))
    }

    /// The same for draws into the same images.
    pub(super) fn target(&self) -> u64 {
        hash((&self.targets.colors, self.targets.depth.map(|target| target.surface)))
    }

    pub(super) fn writes_colour(&self) -> bool {
        let is_written = |&(location, _): &(usize, _)| self.raster.outputs[location].mask.contains(&true);
        !self.raster.discards_all && self.targets.colors.iter().any(is_written)
    }

    fn culling(&self) -> Option<[u32; 2]> {
        self.raster.culls.then_some([self.raster.cull_mode, self.raster.front_face])
    }
}

fn feed(input: &VertexInput) -> Feed {
    (input.location, input.attribute.pointer.value.buffer, input.attribute.pointer.value.offset)
}

impl Census {
    pub fn new(tracker: &mut Tracker, fates: &HashMap<usize, &Fate>) -> Self {
        let capture = tracker.capture().clone();
        let mut census = Self { frames: capture.frames.len(), ..Self::default() };
        tracker.walk(|step| {
            if step.call.op == Op::blitFramebuffer {
                let read = step.state.attachments(step.state.read_framebuffer.value).into_iter();
                let images = read.flat_map(|target| [DEPTH, STENCIL].map(|aspect| (target.surface, aspect)));
                census.last_tested.extend(images.map(|image| (image, step.command)));
            }
            if let Some(it) = Drawing::of(At::of(&capture, &step)).filter(|_| step.took_effect) {
                let is_lost = fates.get(&step.command).is_some_and(|fate| fate.lost.is_some());
                census.count(&it, !is_lost && !it.raster.discards_all && it.draw.primitives() > 0);
            }
        });
        census
    }

    fn count(&mut self, it: &Drawing, shows: bool) {
        let (mesh, target, raster) = (it.mesh(), it.target(), &it.raster);
        self.draws.push(it.command);
        if shows {
            self.programs.insert(it.program());
            self.targets.insert(target);
            self.meshes.entry(mesh).or_default().insert((target, it.culling()));
        }
        let tests =
            [(raster.tests_depth, it.targets.depth, DEPTH), (raster.tests_stencil, it.targets.stencil, STENCIL)];
        for (_, image, aspect) in tests.into_iter().filter(|&(is_on, ..)| is_on && it.writes_colour()) {
            self.last_tested.extend(image.map(|image| ((image.surface, aspect), it.command)));
        }
        for input in it.arrays() {
            self.feeds.entry(feed(input)).or_default().insert(mesh);
        }
        self.viewports.entry(target).or_insert(Some(raster.viewport)).take_if(|only| *only != raster.viewport);
    }

    pub fn draws_per_frame(&self) -> usize {
        self.draws.len() / self.frames.max(1)
    }

    pub fn program_shows(&self, it: &Drawing) -> bool {
        self.programs.contains(&it.program())
    }

    pub fn target_shows(&self, it: &Drawing) -> bool {
        self.targets.contains(&it.target())
    }

    pub fn mesh_shows(&self, it: &Drawing) -> bool {
        self.meshes.contains_key(&it.mesh())
    }

    /// Whether this draw is one of several views of a mesh, as for a shadow map or a reflection, and another shows.
    pub fn shows_in_another_view(&self, it: &Drawing) -> bool {
        let (target, views) = (it.target(), self.meshes.get(&it.mesh()));
        it.targets.framebuffer.is_some() && views.into_iter().flatten().any(|view| view.0 != target)
    }

    /// Whether the mesh is drawn once for each side, and the other side shows.
    pub fn shows_its_other_side(&self, it: &Drawing) -> bool {
        let (target, views) = (it.target(), self.meshes.get(&it.mesh()));
        views.into_iter().flatten().any(|view| view.0 == target && view.1.is_some() && view.1 != it.culling())
    }

    pub fn is_tested_after(&self, command: usize, surface: Surface, aspect: u32) -> bool {
        self.last_tested.get(&(surface, aspect)).is_some_and(|&last| last > command)
    }

    /// Whether no draw lies between a call and the draw at `command`.
    pub fn is_since_previous_draw(&self, command: usize, origin: Origin) -> bool {
        let previous = self.draws[..self.draws.partition_point(|&draw| draw < command)].last();
        origin.command().is_some_and(|set| Some(&set) > previous)
    }

    pub fn serves_another_mesh(&self, it: &Drawing, input: &VertexInput) -> bool {
        self.feeds.get(&feed(input)).into_iter().flatten().any(|&mesh| mesh != it.mesh())
    }

    pub fn has_one_viewport(&self, it: &Drawing) -> bool {
        self.viewports.get(&it.target()).is_some_and(Option::is_some)
    }
}
