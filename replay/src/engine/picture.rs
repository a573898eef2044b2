//! Pictures: the draw target after a command, the page's own picture, and thumbnails.

use afterimage_analysis::{
    picture::Pixels,
    protocol::{Encoding, PictureInfo, Shot, Thumbnail},
    state::{State, Surface},
};
use afterimage_format::{Capture, constants::*};
use afterimage_gl::Result;

use super::{Answer, Session, fault};
use crate::player::Player;

/// The longer side of a thumbnail.
const THUMBNAIL_PIXELS: u32 = 192;

pub(super) fn replayed(session: &mut Session, at: Option<usize>, encoding: Encoding) -> Result<Answer> {
    let (pixels, premultiplied) = target(session, at)?;
    encode(&pixels, premultiplied, encoding)
}

/// The draw target after a command or the last picture, and whether its alpha is premultiplied.
pub(super) fn target(session: &mut Session, at: Option<usize>) -> Result<(Pixels, bool)> {
    let (player, state) = session.replay(at)?;
    let Some(framebuffer) = state.draw_framebuffer.value.filter(|_| at.is_some()) else {
        return Ok((player.picture()?, state.context.attributes.premultiplied_alpha));
    };
    let target = state.draw_targets().into_iter().chain(state.attachments(Some(framebuffer))).next();
    let target =
        target.ok_or_else(|| fault(format!("{framebuffer} is bound at this command, and has nothing attached")))?;
    let pixels = read(player, state, target.surface, target.aspect());
    Ok((pixels.map_err(|cause| fault(format!("{framebuffer}'s target cannot be shown: {cause}")))?, false))
}

pub(super) fn recorded(capture: &Capture, at: usize) -> Result<Answer> {
    let frame = capture.frames.iter().find(|frame| capture.commands_of(frame).contains(&at)).or(capture.frames.last());
    let pixels = Pixels::recorded(capture, frame).map_err(fault)?;
    encode(&pixels, capture.context.attributes.premultiplied_alpha, Encoding::Rgba)
}

pub(super) fn thumbnails(session: &mut Session, shots: &[Shot]) -> Result<Answer> {
    let (mut sizes, mut bytes) = (Vec::<Thumbnail>::new(), Vec::new());
    for &Shot { at, surface, aspect } in shots {
        let (player, state) = session.replay(at)?;
        sizes.push(read(player, state, surface, aspect).map_err(|fault| fault.0).map(|pixels| {
            let small = pixels.thumbnail(THUMBNAIL_PIXELS, aspect != COLOR);
            bytes.extend(small.to_image(false));
            PictureInfo { width: small.width, height: small.height }
        }));
    }
    Answer::with_bytes(sizes, bytes)
}

/// Depth and stencil come as grey.
fn read(player: &Player, state: &State, surface: Surface, aspect: u32) -> Result<Pixels> {
    if let Some(pixels) = super::inspect::compressed_thumbnail(player, state, surface) {
        return pixels;
    }
    let image = player.image(state, surface, aspect)?;
    if aspect == COLOR {
        return player.pixels(&image);
    }
    let ([width, height], values) = (image.size, player.gl().read(&image, aspect)?.to_vec());
    let levels = match aspect {
        DEPTH => values.as_chunks().0.iter().map(|&depth| (f32::from_le_bytes(depth) * 255.0).round() as u8).collect(),
        _ => values,
    };
    Ok(Pixels { width, height, rgba: levels.into_iter().flat_map(|level| [level, level, level, u8::MAX]).collect() })
}

pub(super) fn encode(pixels: &Pixels, premultiplied: bool, encoding: Encoding) -> Result<Answer> {
    let (info, rgba) = (PictureInfo { width: pixels.width, height: pixels.height }, pixels.to_image(premultiplied));
    Answer::with_bytes(&info, if encoding == Encoding::Png { png(&info, &rgba).map_err(fault)? } else { rgba })
}

pub(super) fn png(info: &PictureInfo, rgba: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, info.width, info.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(rgba)?;
    Ok(file)
}
