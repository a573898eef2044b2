//! Turning texels into a picture, and counting their levels.

use afterimage_format::api::{constants::*, texel::Numeric};
use serde::{Deserialize, Serialize};

use super::{Survey, Texels};

pub const HISTOGRAM_BINS: usize = 256;

const NAN_COLOUR: [u8; 4] = [255, 0, 255, 255];
const INFINITY_COLOUR: [u8; 4] = [0, 255, 255, 255];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Display {
    /// Red, green, blue and alpha. A colour or alpha on its own shows as grey; beside a colour, alpha is opacity.
    pub channels: [bool; 4],
    /// The values that show as black and as white.
    pub range: [f64; 2],
    /// The near and far plane of a perspective projection, to show depth as distance.
    pub planes: Option<[f64; 2]>,
    /// Encodes linear light for the screen.
    pub gamma: bool,
    /// Shows row 0 at the top, as uploaded images usually lie.
    pub flipped: bool,
    /// Shows NaN as magenta and infinities as cyan.
    pub highlights: bool,
}

impl Default for Display {
    fn default() -> Self {
        Self { channels: [true; 4], range: [0.0, 1.0], planes: None, gamma: false, flipped: false, highlights: false }
    }
}

impl Display {
    pub fn linearised(&self, value: f64) -> f64 {
        self.planes.map_or(value, |[near, far]| near * far / (far - value * (far - near)))
    }

    /// The channels that the range applies to.
    pub fn ranged(&self, texels: &Texels) -> Vec<usize> {
        let shown = texels.channels.iter().copied().filter(|&channel| self.channels[channel]);
        let has_colour = shown.clone().any(|channel| channel != 3);
        shown.filter(|&channel| channel != 3 || !has_colour).collect()
    }

    /// The range that holds every finite value shown. Where all are equal, it reaches to 0 or 1 so that they show.
    pub fn fitted(&self, texels: &Texels, survey: &Survey) -> [f64; 2] {
        let extremes = self.ranged(texels).into_iter().filter_map(|channel| survey.extremes[channel]);
        let widest = extremes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0, 1.0]);
        let [least, greatest] = widest.map(|value| self.linearised(value));
        if least < greatest { [least, greatest] } else { [least.min(0.0), greatest.max(1.0)] }
    }

    /// The range to start from: fitted wherever 0 to 1 would show next to nothing.
    pub fn usual_range(&self, texels: &Texels, survey: &Survey) -> [f64; 2] {
        match texels.format.numeric {
            _ if texels.is_integer() || texels.aspect == DEPTH => self.fitted(texels, survey),
            Numeric::Snorm => [-1.0, 1.0],
            _ => [0.0, 1.0],
        }
    }

    fn level(&self, value: f64) -> u8 {
        let [black, white] = self.range;
        ((self.linearised(value) - black) / (white - black) * 255.0 + 0.5) as u8
    }

    fn shade(&self, level: u8) -> u8 {
        let light = f64::from(level) / 255.0;
        let encoded = if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
        if self.gamma { (encoded * 255.0).round() as u8 } else { level }
    }
}

pub struct Painting {
    /// Top row first.
    pub rgba: Vec<u8>,
    /// For each of red, green, blue and alpha that the range applies to, how many texels lie in each step of the range.
    /// Those outside it count at its ends.
    pub histogram: Vec<(usize, [u32; HISTOGRAM_BINS])>,
}

impl Texels<'_> {
    pub fn paint(&self, display: &Display) -> Painting {
        let ranged = display.ranged(self);
        let mut rgba = [0, 0, 0, u8::MAX].repeat(self.size[0] as usize * self.size[1] as usize);
        let (pixels, mut histogram) = (rgba.as_chunks_mut().0, Vec::new());
        let shades: [u8; 256] = std::array::from_fn(|level| display.shade(level as u8));
        for (index, &channel) in self.channels.iter().enumerate().filter(|&(_, &channel)| display.channels[channel]) {
            if !ranged.contains(&channel) {
                let white = if self.is_integer() { display.range[1] } else { 1.0 };
                let opacity = Display { range: [0.0, white], ..*display };
                self.each_level(index, &opacity, pixels, |pixel, level| pixel[3] = level);
                continue;
            }
            let (mut counts, is_grey) = ([0; HISTOGRAM_BINS], ranged.len() == 1);
            self.each_level(index, display, pixels, |pixel, level| {
                let shade = shades[usize::from(level)];
                counts[usize::from(level)] += 1;
                if is_grey { *pixel = [shade, shade, shade, pixel[3]] } else { pixel[channel] = shade }
            });
            histogram.push((channel, counts));
        }
        if display.highlights && self.format.numeric == Numeric::Float {
            self.highlight(display, pixels);
        }
        if display.flipped {
            rgba = rgba.rchunks_exact(self.size[0] as usize * 4).collect::<Vec<_>>().concat();
        }
        Painting { rgba, histogram }
    }

    fn each_level(
        &self,
        index: usize,
        display: &Display,
        pixels: &mut [[u8; 4]],
        mut take: impl FnMut(&mut [u8; 4], u8),
    ) {
        if self.format.data_type != UNSIGNED_BYTE {
            return pixels
                .iter_mut()
                .zip(self.plane(index))
                .for_each(|(pixel, value)| take(pixel, display.level(value)));
        }
        // Most large images are bytes, for which a table is several times faster.
        let levels: [u8; 256] = std::array::from_fn(|byte| display.level(self.channel(&[byte as u8], 0).1));
        for (line, row) in pixels.chunks_exact_mut(self.size[0] as usize).zip(self.rows().rev()) {
            line.iter_mut().zip(row).for_each(|(pixel, texel)| take(pixel, levels[usize::from(texel[index])]));
        }
    }

    fn highlight(&self, display: &Display, pixels: &mut [[u8; 4]]) {
        for index in (0..self.channels.len()).filter(|&index| display.channels[self.channels[index]]) {
            for (pixel, value) in pixels.iter_mut().zip(self.plane(index)).filter(|(_, value)| !value.is_finite()) {
                *pixel = if value.is_nan() || *pixel == NAN_COLOUR { NAN_COLOUR } else { INFINITY_COLOUR };
            }
        }
    }
}
