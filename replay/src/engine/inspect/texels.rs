//! Any image at a command, as its texels and as a file.

use afterimage_analysis::{
    picture::Pixels,
    protocol::PictureInfo,
    state::{Image, State, Surface},
    texels::{Chosen, Display, ImagePick, Survey, TexelInfo, Texels, compressed},
    text,
};
use afterimage_format::{
    api::texel::{Format, Numeric},
    constants::*,
};
use afterimage_gl::{self as gl, Fault, Result, js};
use exr::prelude::{AnyChannel, AnyChannels, Encoding, FlatSamples, WritableImage};
use wasm_bindgen::JsCast;

use super::{Session, fault, overview};
use crate::{engine::picture, player::Player};

pub(super) fn read(session: &mut Session, at: usize, pick: &ImagePick) -> Result<(TexelInfo, Vec<u8>)> {
    let chosen = pick.resolve(session.state(at)?).map_err(Fault)?;
    let (format, bytes) = read_surface(session, at, chosen.surface, chosen.aspect)?;
    let Chosen { surface, image, .. } = chosen;
    let mut notes: Vec<_> = surface.object.and_then(|id| overview(session).usage.caveat(id, at)).into_iter().collect();
    let inexact = session.capture().notes.iter().filter(|note| note.object.is_some() && note.object == surface.object);
    notes.extend(inexact.map(|note| format!("Not captured exactly: {}.", note.message)));
    notes.extend((image.samples > 0).then(|| format!("Its {} samples a texel are resolved to one.", image.samples)));
    let mut info = TexelInfo { chosen, carrier: (format.internal, format.data_type), survey: Survey::default(), notes };
    info.survey = texels(&info, &bytes)?.survey();
    Ok((info, bytes))
}

fn texels<'a>(info: &TexelInfo, bytes: &'a [u8]) -> Result<Texels<'a>> {
    Ok(info.texels(bytes).ok_or("this browser gave the image another size than the page's")?)
}

fn sized(internal: u32) -> Result<Format> {
    Ok(Format::allocated(internal).ok_or("unknown format")?)
}

/// The bytes, and the format whose transfer layout they have.
pub(super) fn read_surface(
    session: &mut Session,
    at: usize,
    surface: Surface,
    aspect: u32,
) -> Result<(Format, Vec<u8>)> {
    let (player, state) = session.replay(at)?;
    if let Some(stored) =
        state.image(surface).filter(|it| it.format().is_none() && sampled_as(player, surface, *it).is_none())
    {
        let blocks = compressed::uploaded_blocks(&session.tracker, at, surface, stored).map_err(Fault)?;
        let rgba = compressed::decode(stored.internal, [stored.size[0], stored.size[1]], &blocks).map_err(Fault)?;
        return Ok((sized(if compressed::is_srgb(stored.internal) { SRGB8_ALPHA8 } else { RGBA8 })?, rgba));
    }
    read_replayed(player, state, surface, aspect)
}

/// [`read_surface`] where the player is, and of compressed images only those that this browser can sample.
pub(in crate::engine) fn read_replayed(
    player: &Player,
    state: &State,
    surface: Surface,
    aspect: u32,
) -> Result<(Format, Vec<u8>)> {
    let compressed = state.image(surface).filter(|image| image.format().is_none());
    let sampled = compressed.and_then(|stored| sampled_as(player, surface, stored));
    let image = sampled.map_or_else(|| player.image(state, surface, aspect), Ok)?;
    let format = match aspect {
        DEPTH => sized(R32F)?,
        STENCIL => sized(R8UI)?,
        _ => image.format,
    };
    Ok((format, player.gl().read(&image, aspect)?.to_vec()))
}

/// A compressed image under a format that holds what the GPU decodes it to. `None` if this browser cannot sample it.
fn sampled_as(player: &Player, surface: Surface, stored: Image) -> Option<gl::Image> {
    let internal = match stored.internal {
        COMPRESSED_R11_EAC | COMPRESSED_SIGNED_R11_EAC | COMPRESSED_RED_RGTC1_EXT | COMPRESSED_SIGNED_RED_RGTC1_EXT => {
            R32F
        }
        COMPRESSED_RG11_EAC | COMPRESSED_SIGNED_RG11_EAC => RG32F,
        COMPRESSED_RED_GREEN_RGTC2_EXT | COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT => RG32F,
        COMPRESSED_RGB_BPTC_SIGNED_FLOAT_EXT | COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT => RGB32F,
        other if compressed::is_srgb(other) => SRGB8_ALPHA8,
        _ => RGBA8,
    };
    let supported = js::spread(player.gl().parameter(COMPRESSED_TEXTURE_FORMATS));
    supported.iter().find(|format| js::uint(format) == stored.internal)?;
    let (Surface { target, level, layer, .. }, texture) =
        (surface, player.object(surface.object?)?.clone().unchecked_into());
    player.gl().is_texture(Some(&texture)).then_some(gl::Image {
        surface: gl::Surface::Texture { texture, target, level, layer },
        format: Format::allocated(internal)?,
        size: [stored.size[0], stored.size[1]],
        multisampled: false,
    })
}

/// `None` unless the surface is compressed in a format that this browser has.
pub(in crate::engine) fn compressed_thumbnail(
    player: &Player,
    state: &State,
    surface: Surface,
) -> Option<Result<Pixels>> {
    let stored = state.image(surface).filter(|image| image.format().is_none())?;
    Some(player.pixels(&sampled_as(player, surface, stored)?))
}

/// With a sentence if the default display does not keep the values.
pub(super) fn png(info: &TexelInfo, bytes: &[u8], asked: Option<Display>) -> Result<(Vec<u8>, Option<String>)> {
    let (texels, plain) = (texels(info, bytes)?, Display::default());
    let display = asked.unwrap_or(Display { range: plain.usual_range(&texels, &info.survey), ..plain });
    let [width, height] = texels.size;
    let file = picture::png(&PictureInfo { width, height }, &texels.paint(&display).rgba).map_err(fault)?;
    let [black, white] = display.range.map(|end| text::float(end as f32));
    let is_exact = texels.format.data_type == UNSIGNED_BYTE && !texels.is_integer();
    let note = format!("The PNG shows {black} as black and {white} as white, in 256 steps. An EXR keeps the values.");
    Ok((file, (asked.is_none() && !is_exact).then_some(note)))
}

pub(super) fn exr(info: &TexelInfo, bytes: &[u8]) -> Result<Vec<u8>> {
    let texels = texels(info, bytes)?;
    let channels = texels.channels.iter().enumerate().map(|(index, &channel)| {
        let samples = match texels.format.numeric {
            Numeric::Uint => FlatSamples::U32(texels.plane(index).map(|value| value as u32).collect()),
            _ => FlatSamples::F32(texels.plane(index).map(|value| texels.linear(channel, value) as f32).collect()),
        };
        let name = match texels.channel_name(channel) {
            colour @ ("R" | "G" | "B" | "A") => colour,
            _ => "Y",
        };
        AnyChannel::new(name, samples)
    });
    let size = (texels.size[0] as usize, texels.size[1] as usize);
    let image =
        exr::image::Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, AnyChannels::sort(channels.collect()));
    let mut file = std::io::Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut file).map_err(fault)?;
    Ok(file.into_inner())
}
