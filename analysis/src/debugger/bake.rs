//! Writes a user's edits into a capture, so that it can be saved.

use afterimage_format::{
    Call, Capture,
    blob::Packer,
    call::{Calls, Data, Operands},
    file::encode_call,
    model::{Frame, Note, Picture},
};
use serde_json::json;

use super::revision::copy_notes;
use crate::{edit::Patches, picture::Pixels};

/// `capture` with `patches` as calls of its own. `pictures` are those that its frames now draw.
pub fn bake(capture: &Capture, patches: &Patches, pictures: &[Pixels]) -> Result<Capture, String> {
    let (mut calls, mut operands, mut frames) = (Calls::default(), capture.operands.clone(), Vec::new());
    let (mut blobs, mut packer) = (capture.blobs.clone(), Packer::default());
    blobs.retain(|&hash, _| {
        let is_picture = capture.frames.iter().any(|frame| frame.picture.is_some_and(|it| it.blob == hash));
        !is_picture || capture.operands.data().iter().filter_map(Data::blob).any(|used| used == hash)
    });
    for (frame, &Pixels { width, height, ref rgba }) in capture.frames.iter().zip(pictures) {
        let start = calls.len();
        for position in frame.calls.clone() {
            for (call, _) in patches.before(position) {
                push_foreign(capture, call, &mut calls, &mut operands)?;
            }
            let new = match patches.call(capture, position).zip(capture.call(position)) {
                _ if patches.skipped.contains(&position) => continue,
                Some((call, own)) if std::ptr::eq(call.words, own.words) => calls.push(own.op, own.words),
                Some((call, _)) => push_foreign(capture, call, &mut calls, &mut operands)?,
                None => continue,
            };
            copy_notes(&capture.calls, position, &mut calls, new);
        }
        let blob = packer.add(&mut blobs, rgba).map_err(|error| error.to_string())?;
        frames.push(Frame { calls: start..calls.len(), picture: Some(Picture { width, height, blob }) });
    }
    let Capture { context, notes, objects, links, setup, sites, stacks, .. } = capture.clone();
    let mut baked = Capture::new(context, setup, calls, operands, frames);
    (baked.notes, baked.objects, baked.links) = (notes, objects, links);
    (baked.sites, baked.stacks, baked.blobs) = (sites, stacks, blobs);
    let message = "This capture was edited after it was made. Its pictures come from a replay, not from the page.";
    baked.notes.retain(|note| note.message != message);
    baked.notes.push(Note { object: None, message: message.into() });
    Ok(baked)
}

/// Adds a call whose texts and locations lie in another table.
fn push_foreign(capture: &Capture, call: Call, calls: &mut Calls, operands: &mut Operands) -> Result<usize, String> {
    let arguments: Vec<_> = call.args().map(|(_, argument)| json!(argument)).collect();
    let (op, words) = encode_call(capture.context.webgl, call.op.name(), &arguments, operands)?;
    Ok(calls.push(op, &words))
}
