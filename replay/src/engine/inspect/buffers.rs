//! Buffers and meshes at a command.

use std::collections::BTreeMap;

use afterimage_analysis::{
    buffers::{self, BufferInfo},
    mesh::{self, Draw, Mesh, MeshPick},
};
use afterimage_format::{ObjectId, ObjectKind};
use afterimage_gl::Result;
use wasm_bindgen::JsCast;

use super::{Session, fault, feedback, overview};

/// A worker's memory must hold a buffer twice, beside the capture.
const MOST_BYTES: u64 = 1 << 30;

/// A buffer's bytes after a command. Only what the GPU wrote needs a replay.
pub(super) fn contents(session: &mut Session, at: usize, id: ObjectId) -> Result<Vec<u8>> {
    let capture = session.capture().clone();
    let absent =
        || fault(format!("{id} has no data at this command: it gets some later, or the capture does not use it"));
    let buffer = session.state(at)?.buffers.get(id).ok_or_else(absent)?;
    let size = Some(buffer.size.value).filter(|&size| size <= MOST_BYTES).ok_or("the buffer is larger than 1 GiB")?;
    let uploaded = buffer.contents(&capture, 0..size).map_err(fault)?;
    if !uploaded.writes.iter().any(|&(.., by_gpu)| by_gpu) {
        return Ok(uploaded.bytes);
    }
    let (player, _) = session.replay(at)?;
    let read = player.gl().read_buffer_bytes(player.object(id).ok_or_else(absent)?.unchecked_ref(), 0, size);
    let unreadable = |cause| {
        fault(format!(
            "{id} cannot be read here ({cause}). If transform feedback is recording into it, pick a command after that ends"
        ))
    };
    Ok(read.map_err(unreadable)?.to_vec())
}

pub(super) fn buffer(session: &mut Session, at: usize, chosen: Option<ObjectId>) -> Result<(BufferInfo, Vec<u8>)> {
    let (capture, overview, patches) =
        (session.capture().clone(), overview(session), session.tracker.patches().clone());
    let used = overview.usage.at(at).into_iter().map(|(_, id)| id).filter(|id| id.kind == ObjectKind::Buffer);
    let existing = session.state(at)?.buffers.iter().map(|(id, _)| id);
    let buffer = chosen.into_iter().chain(used).chain(existing).next().ok_or("there is no buffer at this command")?;
    let bytes = contents(session, at, buffer)?;
    let usage = session.state(at)?.buffers.get(buffer).map_or(0, |known| known.usage);

    let draw = overview.usage.nearest_draw(buffer, at);
    let layouts = match draw.and_then(|draw| Some((draw, patches.call(&capture, capture.position(draw)?)?))) {
        Some((draw, call)) => buffers::layouts(&capture, session.state(draw)?, call, buffer, &bytes),
        None => Vec::new(),
    };
    Ok((
        BufferInfo { buffer, usage, draw, layouts, notes: overview.usage.caveat(buffer, at).into_iter().collect() },
        bytes,
    ))
}

pub(in crate::engine) fn mesh(session: &mut Session, at: usize, pick: MeshPick) -> Result<(Mesh, Vec<u8>)> {
    let (capture, patches, state) =
        (session.capture().clone(), session.tracker.patches().clone(), session.state(at)?.clone());
    let position = capture.position(at).unwrap_or_default();
    let draw =
        patches.call(&capture, position).and_then(Draw::of).ok_or_else(|| fault(format!("command {at} is no draw")))?;
    if let Some(instance) = pick.instance.filter(|&instance| instance >= draw.instances().max(1)) {
        return Err(fault(format!(
            "the draw has no instance {instance}: it has {}, numbered from 0",
            draw.instances()
        )));
    }
    let mut read = BTreeMap::new();
    for id in mesh::buffers_read(&capture, &state, &draw).into_iter().filter(|&id| state.buffers.get(id).is_some()) {
        read.insert(id, contents(session, at, id)?);
    }
    let (mut mesh, mut bytes) = mesh::assemble(&capture, &state, &draw, pick.instance, &read);
    if session.tracker.rejections().contains_key(&position) {
        mesh.notes.push("WebGL rejected this draw, so it drew none of this.".into());
    }
    if pick.with_outputs {
        let added = feedback::add_outputs(session, at, &state, &mut mesh, &mut bytes);
        added.map_err(|cause| fault(format!("the vertex shader cannot be run: {cause}")))?;
    }
    Ok((mesh, bytes))
}
