//! The picture after a command.

use afterimage_analysis::{
    picture::Pixels,
    protocol::{Encoding, PictureInfo},
};
use afterimage_format::constants::*;
use afterimage_gl::Result;

use super::{Answer, Replay, fault, position_after};

pub(super) fn answer(replay: &mut Replay, at: Option<usize>, encoding: Encoding) -> Result<Answer> {
    let capture = replay.player.capture().clone();
    let position = at.map_or(Ok(capture.calls.len()), |command| position_after(&capture, command))?;
    replay.player.seek(position)?;
    let state = replay.tracker.seek(position);
    let attributes = capture.context.attributes;
    let (pixels, premultiplied) = match state.draw_framebuffer.value.filter(|_| at.is_some()) {
        None => (replay.player.picture()?, attributes.premultiplied_alpha),
        Some(framebuffer) => {
            let target = state.draw_targets().into_iter().chain(state.attachments(Some(framebuffer))).next();
            let target = target
                .ok_or_else(|| fault(format!("{framebuffer} is bound at this command, and has nothing attached")))?;
            let unreadable = |cause| fault(format!("{framebuffer}'s target cannot be shown: {cause}"));
            let image = replay.player.image(state, target.surface, target.aspect()).map_err(unreadable)?;
            let pixels = match target.aspect() {
                COLOR => replay.player.pixels(&image),
                aspect => {
                    replay.player.gl().read(&image, aspect).map(|values| grey(image.size, aspect, &values.to_vec()))
                }
            };
            (pixels.map_err(unreadable)?, false)
        }
    };
    let (info, rgba) = (PictureInfo { width: pixels.width, height: pixels.height }, pixels.to_image(premultiplied));
    Answer::new(&info, Some(if encoding == Encoding::Png { png(&info, &rgba).map_err(fault)? } else { rgba }))
}

fn grey([width, height]: [u32; 2], aspect: u32, values: &[u8]) -> Pixels {
    let levels = match aspect {
        DEPTH => values.as_chunks().0.iter().map(|&depth| (f32::from_le_bytes(depth) * 255.0).round() as u8).collect(),
        _ => values.to_vec(),
    };
    Pixels { width, height, rgba: levels.into_iter().flat_map(|level| [level, level, level, u8::MAX]).collect() }
}

fn png(info: &PictureInfo, rgba: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, info.width, info.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(rgba)?;
    Ok(file)
}
