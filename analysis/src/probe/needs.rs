//! Finds the draws that a probe can do without. On a software renderer, each program that never draws saves much time.

use std::collections::BTreeSet;

use afterimage_format::{ObjectId, constants::VERTEX_SHADER};

use crate::{
    state::{State, Tracker},
    usage::{Role, accesses},
};

/// What a probe needs to be right at a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    /// What its vertex shader reads. The call itself need not run.
    Vertices,
    /// All that it reads, and its targets where the probe looks.
    Inputs,
    /// Nothing: it draws to the same targets, and misses the place where the probe looks.
    Misses,
}

struct Use {
    position: usize,
    is_draw: bool,
    need: Option<Need>,
    /// `None` is the canvas.
    reads: Vec<Option<ObjectId>>,
    vertex_reads: Vec<Option<ObjectId>>,
    targets: Vec<Option<ObjectId>>,
}

/// The textures that the vertex shader may sample.
fn vertex_textures(state: &State) -> Vec<Option<ObjectId>> {
    let mut stages = state.program().and_then(|it| it.executable.as_ref()).into_iter().flat_map(|it| &it.stages);
    let source = stages.find(|stage| stage.shader.stage.0 == VERTEX_SHADER).map_or("", |stage| &stage.source.value);
    let is_named = |name: &str| name.split(['[', '.']).next().is_some_and(|name| source.contains(name));
    state
        .sampled()
        .into_iter()
        .filter(|sampled| is_named(&sampled.name))
        .filter_map(|it| it.texture.value.map(Some))
        .collect()
}

/// The positions of the draws that nothing needs. `need` is asked about each position.
pub fn needless(tracker: &mut Tracker, need: impl Fn(usize) -> Option<Need>) -> BTreeSet<usize> {
    let (capture, mut uses) = (tracker.capture().clone(), Vec::new());
    tracker.walk(|step| {
        let all = accesses(&capture, &step);
        let those =
            |is_meant: fn(Role) -> bool| all.iter().filter(|it| is_meant(it.1)).map(|it| it.0).collect::<Vec<_>>();
        let (need, is_draw) = (need(step.position), step.call.op.is_draw());
        let mut vertex_reads = those(|role| matches!(role, Role::Vertices | Role::Indices | Role::Uniforms));
        vertex_reads.extend(if need == Some(Need::Vertices) { vertex_textures(step.state) } else { Vec::new() });
        let (reads, targets) =
            (those(|it| it.reads() && it != Role::Tested), those(|it| it.writes() || it == Role::Tested));
        uses.extend((!all.is_empty()).then_some(Use {
            position: step.position,
            is_draw,
            need,
            reads,
            vertex_reads,
            targets,
        }));
    });
    // Going back: the objects that must be right everywhere, and those that must be where the probe looks.
    let (mut whole, mut looked_at, mut needless) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for Use { position, is_draw, need, reads, vertex_reads, targets } in uses.into_iter().rev() {
        let reaches = |objects: &BTreeSet<_>| targets.iter().any(|target| objects.contains(target));
        if reaches(&whole) {
            whole.extend(reads.into_iter().chain(targets));
        } else if need == Some(Need::Inputs) || need != Some(Need::Misses) && reaches(&looked_at) {
            whole.extend(reads);
            looked_at.extend(targets);
        } else {
            needless.extend(is_draw.then_some(position));
            whole.extend(vertex_reads.into_iter().filter(|_| need == Some(Need::Vertices)));
        }
    }
    needless
}
