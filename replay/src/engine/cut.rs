//! Cuts a capture down to one draw, and checks by replay that the draw's result stays the same.

use std::rc::Rc;

use afterimage_analysis::{
    diff::{Place, Plane},
    share::{self, Extent},
    state::Tracker,
};
use afterimage_format::{Capture, blob::Packer, model::Picture};
use afterimage_gl::{Fault, Result};

use super::{Session, diff::Replay, fault};
use crate::player::{Player, Source};

/// With a sentence if it is not as small as was asked for.
pub(super) fn cut(session: &mut Session, draw: usize, alone: bool) -> Result<(Capture, Option<&'static str>)> {
    let made = |session: &Session, extent| share::cut(&session.tracker, draw, extent).map_err(Fault);
    let cut = made(session, if alone { Extent::Alone } else { Extent::Needed })?;
    let targets = session.state(draw)?.draw_targets();
    let places: Vec<_> = targets.iter().map(|target| Place::Image(target.surface, target.aspect())).collect();
    let (cut, result) = with_pictures(cut, &places)?;
    if alone {
        return Ok((cut, None));
    }
    let (everything, expected) = with_pictures(made(session, Extent::Everything)?, &places)?;
    let note = "Without the calls that it seems not to need, the draw has another result, so all before it are kept.";
    Ok(if result == expected { (cut, None) } else { (everything, Some(note)) })
}

/// Gives each frame the picture of its replay, and reads some places at the end.
fn with_pictures(mut capture: Capture, places: &[Place]) -> Result<(Capture, Vec<Option<Plane>>)> {
    let shared = Rc::new(capture.clone());
    let mut player = Player::new(Source::new(shared.clone()), Rc::default())?;
    for frame in &mut capture.frames {
        player.seek(frame.calls.end)?;
        let pixels = player.picture()?;
        let blob = Packer::default().add(&mut capture.blobs, &pixels.rgba).map_err(fault)?;
        frame.picture = Some(Picture { width: pixels.width, height: pixels.height, blob });
    }
    let mut replay = Replay { player, tracker: Tracker::new(shared, Rc::default(), Rc::default()) };
    let planes = places.iter().map(|&place| replay.read(capture.calls.len(), place)).collect::<Result<_>>()?;
    Ok((capture, planes))
}
