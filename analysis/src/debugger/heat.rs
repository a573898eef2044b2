//! Values over a whole draw, and their picture.

use serde::{Deserialize, Serialize};

/// The bits of all four components of a pixel that has no value. It is a NaN that arithmetic does not make.
pub const ABSENT: u32 = u32::MAX;

const NAN_COLOR: [u8; 4] = [255, 0, 255, 255];
/// From the least to the greatest; lightness rises steadily.
const RAMP: [[f32; 3]; 5] = [[68., 1., 84.], [59., 82., 139.], [33., 145., 140.], [94., 201., 98.], [253., 231., 37.]];

/// What comes with four floats for each pixel, top row first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heat {
    pub width: u32,
    pub height: u32,
    /// How many of the four mean something.
    pub components: usize,
}

/// Which components a picture shows: one as a heat map, or several as red, green and blue.
pub type Channels = std::ops::Range<usize>;

fn pixels(bytes: &[u8]) -> impl Iterator<Item = Option<[f32; 4]>> {
    bytes.as_chunks::<4>().0.as_chunks::<4>().0.iter().map(|pixel| {
        let words = pixel.map(u32::from_le_bytes);
        (words != [ABSENT; 4]).then(|| words.map(f32::from_bits))
    })
}

impl Heat {
    pub fn value(&self, bytes: &[u8], [x, y]: [u32; 2]) -> Option<Vec<f32>> {
        let start = (x < self.width).then(|| 16 * (y as usize * self.width as usize + x as usize))?;
        Some(pixels(bytes.get(start..)?).next()??.into_iter().take(self.components).collect())
    }
}

/// The least and greatest finite value.
pub fn range(bytes: &[u8], channels: &Channels) -> Option<[f32; 2]> {
    let values = pixels(bytes).flatten().flat_map(|pixel| channels.clone().map(move |channel| pixel[channel]));
    values
        .filter(|value| value.is_finite())
        .map(|it| [it, it])
        .reduce(|[least, most], [it, _]| [least.min(it), most.max(it)])
}

/// RGBA bytes. NaN and infinity are magenta, and pixels with no value are clear.
pub fn paint(bytes: &[u8], channels: &Channels, [least, most]: [f32; 2]) -> Vec<u8> {
    let share = |value: f32| if most > least { ((value - least) / (most - least)).clamp(0.0, 1.0) } else { 0.5 };
    let color = |pixel: [f32; 4]| {
        let [red, green, blue] = match pixel[channels.clone()] {
            ref values if values.iter().any(|value| !value.is_finite()) => return NAN_COLOR,
            [value] => {
                let place = share(value) * (RAMP.len() - 1) as f32;
                let stop = (place as usize).min(RAMP.len() - 2);
                [0, 1, 2].map(|it| RAMP[stop][it] + (RAMP[stop + 1][it] - RAMP[stop][it]) * (place - stop as f32))
            }
            ref values => [0, 1, 2].map(|it| values.get(it).map_or(0.0, |&value| 255.0 * share(value))),
        };
        [red, green, blue, 255.0].map(|level| level.round() as u8)
    };
    pixels(bytes).flat_map(|pixel| pixel.map_or([0; 4], color)).collect()
}
