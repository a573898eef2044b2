//! The replays behind a comparison of two captures.

use std::rc::Rc;

use afterimage_analysis::{
    diff::{self, Both, Diff, Place, Plane, Replays, Side, Subject},
    picture::Leeway,
    state::Tracker,
};
use afterimage_format::{Capture, api::texel::Format, constants::*};
use afterimage_gl::{Fault, Result};
use wasm_bindgen::JsCast;

use super::inspect::read_replayed;
use crate::player::{self, Player, Source, Survey};

pub(super) struct Replay {
    pub player: Player,
    pub tracker: Tracker,
}

/// A failure to replay, unlike one to read, makes the whole comparison unfit to trust.
struct Stage {
    replays: Both<Replay>,
    failure: Option<Fault>,
}

pub(super) fn compare(a: Capture, b: &Rc<Source>, leeway: &Leeway) -> Result<Diff> {
    let ((subject_a, a), (subject_b, b)) = (survey(&Source::new(Rc::new(a)))?, survey(b)?);
    let mut stage = Stage { replays: Both { a, b }, failure: None };
    let diff = diff::compare(&Both { a: subject_a, b: subject_b }, leeway, &mut stage);
    stage.failure.map_or(Ok(diff), Err)
}

fn survey(source: &Rc<Source>) -> Result<(Subject, Replay)> {
    let Survey { rejections, player, .. } = player::survey(source, &Rc::default())?;
    let (capture, rejections) = (source.capture.clone(), Rc::new(rejections));
    let tracker = Tracker::new(capture.clone(), rejections.clone(), Rc::default());
    Ok((Subject { capture, rejections, picture: player.picture()? }, Replay { player, tracker }))
}

impl Replay {
    pub fn read(&mut self, position: usize, place: Place) -> Result<Option<Plane>> {
        self.player.seek(position)?;
        let plane = self.plane(position, place);
        match self.player.gl().is_context_lost() {
            true => Err("the replay's context was lost: two captures may need more memory than this GPU has".into()),
            false => Ok(plane),
        }
    }

    fn plane(&mut self, position: usize, place: Place) -> Option<Plane> {
        let (player, state) = (&self.player, self.tracker.seek(position));
        match place {
            Place::Image(surface, aspect) => {
                let [width, height, _] = state.image(surface)?.size;
                let size = if surface.object.is_some() { [width, height] } else { player.gl().drawing_buffer_size() };
                let (format, bytes) = read_replayed(player, state, surface, aspect).ok()?;
                Some(Plane { size, format, bytes })
            }
            Place::Bytes(range) => {
                let (id, wanted) = (range.buffer?, range.bytes());
                let length = wanted.end.min(state.buffers.get(id)?.size.value).checked_sub(wanted.start)?;
                let bytes =
                    player.gl().read_buffer_bytes(player.object(id)?.unchecked_ref(), wanted.start, length).ok()?;
                let (words, format) = if length % 4 == 0 { (length / 4, R32F) } else { (length, R8UI) };
                Some(Plane { size: [words as u32, 1], format: Format::allocated(format)?, bytes: bytes.to_vec() })
            }
        }
    }
}

impl Replays for Stage {
    fn read(&mut self, side: Side, position: usize, place: Place) -> Option<Plane> {
        self.failure.is_none().then_some(())?;
        self.replays[side].read(position, place).map_err(|fault| self.failure = Some(fault)).ok()?
    }

    fn read_in(&mut self, capture: Capture, position: usize, places: &[Place]) -> Vec<Option<Plane>> {
        let capture = Rc::new(capture);
        let tracker = Tracker::new(capture.clone(), Rc::default(), Rc::default());
        let mut replay = Player::new(Source::new(capture), Rc::default()).ok().map(|player| Replay { player, tracker });
        places.iter().map(|&place| replay.as_mut()?.read(position, place).ok()?).collect()
    }
}
