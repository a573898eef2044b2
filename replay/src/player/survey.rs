//! Replays a whole capture, to compare it with the page's pictures and to find the calls that WebGL rejects.

use std::{ops::Range, rc::Rc};

use afterimage_analysis::{edit::Patches, picture::Pixels, protocol::Verdict, state::Rejections};
use afterimage_format::{api::GlEnum, model::Picture};
use afterimage_gl::Result;

use super::{Player, Source};

/// `getError` waits for the GPU, so it is asked once for this many calls. Only batches with an error are looked into.
const BATCH_CALLS: usize = 512;

pub struct Survey {
    /// With no states compared yet.
    pub verdict: Verdict,
    pub rejections: Rejections,
    /// At the end of the last frame.
    pub player: Player,
}

pub fn survey(source: &Rc<Source>, patches: &Rc<Patches>) -> Result<Survey> {
    let capture = &source.capture;
    let mut player = Player::new(source.clone(), patches.clone())?;
    let (mut verdict, mut failing) = (Verdict::default(), Vec::new());
    if player.take_error().is_some() {
        player = Player::set_up(
            source.clone(),
            patches.clone(),
            |_| true,
            |player, call| {
                verdict.setup_errors.extend(player.take_error().map(|error| (call.op.name().into(), GlEnum(error))));
            },
        )?;
    }
    for frame in &capture.frames {
        failing.extend(failing_batches(&mut player, frame.calls.clone())?);
        let compare = |picture: Picture| -> Result<_> {
            let page =
                Pixels { width: picture.width, height: picture.height, rgba: source.bytes(picture.blob)?.to_vec() };
            Ok(player.picture()?.difference(&page))
        };
        verdict.frames.push(frame.picture.map(compare).transpose()?);
    }
    verdict.readbacks = player.readbacks.len();
    let differing = player.readbacks.iter().filter(|&&(_, same)| !same);
    verdict.differing_readbacks = differing.map(|&(position, _)| capture.commands_before(position)).collect();
    Ok(Survey { verdict, rejections: rejections_within(&failing, &player)?, player })
}

/// Finds the calls that WebGL rejects, and no pictures. The player that comes back is good only for starting again.
///
/// SwiftShader takes long to compile a program for its first draw, and raises no error that depends on how many vertices
/// come before a draw's last. So there, the draws are cut short.
pub fn rehearse(source: &Rc<Source>, patches: &Rc<Patches>) -> Result<(Rejections, Player)> {
    let mut player = Player::new(source.clone(), patches.clone())?;
    player.is_rehearsing = player.gl().renderer().contains("SwiftShader") && !player.records_feedback();
    player.take_error();
    let failing = failing_batches(&mut player, 0..source.capture.calls.len())?;
    Ok((rejections_within(&failing, &player)?, player))
}

fn failing_batches(player: &mut Player, calls: Range<usize>) -> Result<Vec<Range<usize>>> {
    let mut failing = Vec::new();
    for batch in calls.clone().step_by(BATCH_CALLS).map(|start| start..calls.end.min(start + BATCH_CALLS)) {
        player.advance(batch.end)?;
        failing.extend(player.take_error().map(|_| batch));
    }
    let lost = "the replay's context was lost: the frame may need more memory or time than this GPU allows";
    if player.gl().is_context_lost() { Err(lost.into()) } else { Ok(failing) }
}

/// Replays as `first` did, and looks at each call of these batches.
fn rejections_within(batches: &[Range<usize>], first: &Player) -> Result<Rejections> {
    let mut rejections = Rejections::new();
    if batches.is_empty() {
        return Ok(rejections);
    }
    let mut player = Player::new(first.source.clone(), first.patches.clone())?;
    player.is_rehearsing = first.is_rehearsing;
    player.take_error();
    for position in batches.iter().cloned().flatten() {
        player.advance(position + 1)?;
        rejections.extend(player.take_error().map(|error| (position, error)));
    }
    Ok(rejections)
}
