//! The texels of any image, as numbers and as a picture.

pub mod compressed;
mod display;
mod pick;

use afterimage_format::api::{
    constants::*,
    texel::{Format, Numeric},
    transfer,
};
use serde::{Deserialize, Serialize};

pub use display::{Display, HISTOGRAM_BINS, Painting};
pub use pick::{Chosen, FACES, ImageList, ImagePick, ImageSource, Slot, aspect_name};

use crate::{buffers::Element, text};

pub const CHANNEL_NAMES: [&str; 4] = ["R", "G", "B", "A"];

/// What comes with an image's bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TexelInfo {
    pub chosen: Chosen,
    /// The internal format and type whose transfer layout the bytes have.
    pub carrier: (u32, u32),
    pub survey: Survey,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    /// The least and greatest finite value of each channel. Depth leaves out the far plane, unless that is all there is.
    pub extremes: [Option<[f64; 2]>; 4],
    pub nans: usize,
    pub infinities: usize,
}

/// An image's bytes, bottom row first.
#[derive(Clone, Copy)]
pub struct Texels<'a> {
    bytes: &'a [u8],
    pub size: [u32; 2],
    pub format: Format,
    pub aspect: u32,
    /// Which of red, green, blue and alpha it has.
    pub channels: &'static [usize],
    /// The shift and width of each channel, if they share one number.
    packing: Option<[(u32, u32); 4]>,
    element: Element,
}

impl TexelInfo {
    /// `None` if the bytes do not fit.
    pub fn texels<'a>(&self, bytes: &'a [u8]) -> Option<Texels<'a>> {
        let [width, height, _] = self.chosen.image.size;
        Texels::new(bytes, [width, height], Format::of(self.carrier.0, self.carrier.1)?, self.chosen.aspect)
    }
}

impl<'a> Texels<'a> {
    pub fn new(bytes: &'a [u8], size: [u32; 2], format: Format, aspect: u32) -> Option<Self> {
        let (packing, data_type) = match format.data_type {
            UNSIGNED_SHORT_5_6_5 => (Some([(11, 5), (5, 6), (0, 5), (0, 0)]), UNSIGNED_SHORT),
            UNSIGNED_SHORT_4_4_4_4 => (Some([(12, 4), (8, 4), (4, 4), (0, 4)]), UNSIGNED_SHORT),
            UNSIGNED_SHORT_5_5_5_1 => (Some([(11, 5), (6, 5), (1, 5), (0, 1)]), UNSIGNED_SHORT),
            UNSIGNED_INT_2_10_10_10_REV => (Some([(0, 10), (10, 10), (20, 10), (30, 2)]), UNSIGNED_INT),
            UNSIGNED_INT_10F_11F_11F_REV => (Some([(0, 11), (11, 11), (22, 10), (0, 0)]), UNSIGNED_INT),
            UNSIGNED_INT_5_9_9_9_REV => (Some([(0, 9), (9, 9), (18, 9), (0, 0)]), UNSIGNED_INT),
            plain => (None, plain),
        };
        let (channels, element) = (transfer::channels(format.format)?, Element::of(data_type)?);
        let expected = u64::from(size[0]) * u64::from(size[1]) * u64::from(format.texel_bytes());
        let texels = Self { bytes, size, format, aspect, channels, packing, element };
        (expected > 0 && bytes.len() as u64 == expected).then_some(texels)
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.format.numeric, Numeric::Int | Numeric::Uint)
    }

    /// The number that a channel stores, and the value that this stands for.
    fn channel(&self, texel: &[u8], index: usize) -> (f64, f64) {
        let (stored, greatest) = match self.packing {
            Some(fields) => {
                let ((shift, width), bits) = (fields[index], self.element.read(texel).unwrap_or(0.0) as u32);
                let greatest = (1 << width) - 1;
                (self.unpacked(bits >> shift & greatest, width, bits), greatest.into())
            }
            None => (self.element.read(&texel[index * self.element.bytes()..]).unwrap_or(0.0), self.element.greatest()),
        };
        let is_stored_as_is = self.is_integer() || self.format.numeric == Numeric::Float;
        (stored, if is_stored_as_is { stored } else { (stored / greatest).max(-1.0) })
    }

    /// The number in one field, `width` bits wide, of a packed texel.
    fn unpacked(&self, field: u32, width: u32, texel: u32) -> f64 {
        match self.format.data_type {
            // These are half floats with no sign and a shorter mantissa.
            UNSIGNED_INT_10F_11F_11F_REV => Element::F16.read(&(field << (15 - width)).to_le_bytes()).unwrap_or(0.0),
            UNSIGNED_INT_5_9_9_9_REV => f64::from(field) * 2_f64.powi((texel >> 27) as i32 - 24),
            _ => field.into(),
        }
    }

    /// Each row's texels, from the bottom.
    fn rows(&self) -> impl DoubleEndedIterator<Item = std::slice::ChunksExact<'a, u8>> + use<'a> {
        let texel = self.format.texel_bytes() as usize;
        self.bytes.chunks_exact(texel * self.size[0] as usize).map(move |row| row.chunks_exact(texel))
    }

    /// The values of the `index`th of its channels, top row first. sRGB stays encoded.
    pub fn plane(&self, index: usize) -> impl Iterator<Item = f64> {
        self.rows().rev().flatten().map(move |texel| self.channel(texel, index).1)
    }

    /// A channel's value as a shader samples it, which decodes sRGB.
    pub fn linear(&self, channel: usize, value: f64) -> f64 {
        match self.format.numeric {
            Numeric::Srgb if channel < 3 && value <= 0.04045 => value / 12.92,
            Numeric::Srgb if channel < 3 => ((value + 0.055) / 1.055).powf(2.4),
            _ => value,
        }
    }

    /// Appends the texels as a shader samples them, in 32 bits a channel. Returns the internal format that they then have.
    pub fn widen(&self, out: &mut Vec<u8>) -> u32 {
        let (internal, element, count) = match self.format.numeric {
            _ if self.aspect == DEPTH => (DEPTH_COMPONENT32F, Element::F32, 1),
            Numeric::Int => (RGBA32I, Element::I32, 4),
            Numeric::Uint => (RGBA32UI, Element::U32, 4),
            _ => (RGBA32F, Element::F32, 4),
        };
        for texel in self.rows().flatten() {
            let mut values = [0.0, 0.0, 0.0, 1.0];
            for (index, &channel) in self.channels.iter().enumerate() {
                values[channel] = self.linear(channel, self.channel(texel, index).1);
            }
            if matches!(self.format.format, LUMINANCE | LUMINANCE_ALPHA) {
                values = [values[0], values[0], values[0], values[3]];
            }
            out.extend(values[..count].iter().flat_map(|&value| element.word(value)));
        }
        internal
    }

    pub fn channel_name(&self, channel: usize) -> &'static str {
        match (self.aspect, self.format.format, channel) {
            (DEPTH | STENCIL, ..) => aspect_name(self.aspect),
            (_, LUMINANCE | LUMINANCE_ALPHA, 0) => "L",
            _ => CHANNEL_NAMES[channel],
        }
    }

    /// One texel's exact values, with the stored integers of normalised formats. `y` counts from the bottom.
    pub fn describe(&self, [x, y]: [u32; 2], display: &Display) -> Option<text::Line> {
        let texel = self.rows().nth(y as usize)?.nth(x as usize)?;
        let mut line = text::Line::new();
        for (index, &channel) in self.channels.iter().enumerate() {
            let (stored, value) = self.channel(texel, index);
            line = line.dim(format!("{}{} ", if index == 0 { "" } else { "  " }, self.channel_name(channel)));
            line = match self.format.numeric {
                Numeric::Int | Numeric::Uint => line.number(stored),
                Numeric::Float => line.arg(&afterimage_format::Arg::Float(value as f32), true),
                _ => line.number(stored).dim(format!(" ({value:.3})")),
            };
            if display.planes.is_some() {
                line = line.dim("  linear ").number(text::float(display.linearised(value) as f32));
            }
        }
        Some(line)
    }

    pub fn survey(&self) -> Survey {
        let mut survey = Survey::default();
        for (index, &channel) in self.channels.iter().enumerate() {
            let [mut least, mut greatest] = [f64::INFINITY, f64::NEG_INFINITY];
            for value in self.plane(index).filter(|&value| self.aspect != DEPTH || value != 1.0) {
                survey.nans += usize::from(value.is_nan());
                survey.infinities += usize::from(value.is_infinite());
                if value.is_finite() {
                    [least, greatest] = [least.min(value), greatest.max(value)];
                }
            }
            let all_far = (self.aspect == DEPTH).then_some([1.0; 2]);
            survey.extremes[channel] = (least <= greatest).then_some([least, greatest]).or(all_far);
        }
        survey
    }
}
