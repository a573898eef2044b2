//! Comparing and converting RGBA pictures.

use afterimage_format::{Capture, model::Frame};
use serde::{Deserialize, Serialize};

use crate::text::grouped;

/// RGBA bytes as `readPixels` gives them: bottom row first, alpha as the page left it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pixels {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Difference {
    /// Pixels that differ in any channel. If the sizes differ, all do.
    pub differing: u64,
    pub total: u64,
    /// The largest difference in one channel, out of 255.
    pub largest: u8,
    /// The first differing pixel, counted from the top left.
    pub first: Option<[u32; 2]>,
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (differing, total, [x, y]) = (grouped(self.differing), grouped(self.total), self.first.unwrap_or_default());
        write!(f, "{differing} of {total} pixels differ, by up to {} of 255; the first is at {x},{y}", self.largest)
    }
}

/// The differences that do not count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Leeway {
    /// How far each channel may be off, out of 255.
    pub tolerance: u8,
    /// Rectangles to leave out: left, top, width and height.
    pub masks: Vec<[u32; 4]>,
}

impl Leeway {
    pub fn hides(&self, [x, y]: [u32; 2]) -> bool {
        let spans = |start: u32, length: u32, at: u32| at.checked_sub(start).is_some_and(|inside| inside < length);
        self.masks.iter().any(|&[left, top, width, height]| spans(left, width, x) && spans(top, height, y))
    }

    /// The largest difference in one channel, if it counts.
    fn distance(&self, at: [u32; 2], a: &[u8], b: &[u8]) -> Option<u8> {
        a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().filter(|&most| most > self.tolerance && !self.hides(at))
    }

    pub fn difference(&self, ours: &Pixels, theirs: &Pixels) -> Difference {
        let area = |pixels: &Pixels| u64::from(pixels.width) * u64::from(pixels.height);
        let mut difference = Difference { total: area(ours).max(area(theirs)), ..Difference::default() };
        if (ours.width, ours.height) != (theirs.width, theirs.height) {
            return Difference { differing: difference.total, largest: u8::MAX, first: Some([0, 0]), ..difference };
        }
        for (y, (a, b)) in (0..).zip(ours.rows_from_top().zip(theirs.rows_from_top())).filter(|(_, (a, b))| a != b) {
            for (x, (a, b)) in (0..).zip(a.chunks_exact(4).zip(b.chunks_exact(4))).filter(|(_, (a, b))| a != b) {
                if let Some(distance) = self.distance([x, y], a, b) {
                    difference.differing += 1;
                    difference.first.get_or_insert([x, y]);
                    difference.largest = difference.largest.max(distance);
                }
            }
        }
        difference
    }

    /// Shows where two images differ: those pixels in red, over a pale copy, with masks in blue. All three have their
    /// top row first, and the result is as large as both.
    pub fn highlight(&self, images: [(&[u8], [u32; 2]); 2]) -> (Vec<u8>, [u32; 2]) {
        let [width, height] = [0, 1].map(|axis| images[0].1[axis].max(images[1].1[axis]));
        let paint = |[x, y]: [u32; 2]| {
            let [a, b] = images.map(|(rgba, [width, _])| {
                rgba.as_chunks::<4>().0.get(y as usize * width as usize + x as usize).filter(|_| x < width)
            });
            let pale = b.map_or(0, |pixel| 190 + pixel[..3].iter().map(|&channel| channel / 12).sum::<u8>());
            match a.zip(b).map_or(Some(u8::MAX), |(a, b)| self.distance([x, y], a, b)) {
                _ if self.hides([x, y]) => [pale / 2, pale / 3 * 2, u8::MAX, u8::MAX],
                Some(distance) => [u8::MAX - distance / 3, 96 - distance.min(96), 32, u8::MAX],
                None => [pale, pale, pale, u8::MAX],
            }
        };
        ((0..height).flat_map(|y| (0..width).map(move |x| [x, y])).flat_map(paint).collect(), [width, height])
    }
}

impl Pixels {
    fn rows_from_top(&self) -> impl Iterator<Item = &[u8]> {
        self.rgba.rchunks_exact((self.width as usize * 4).max(1))
    }

    /// The page's own picture of a frame.
    pub fn recorded(capture: &Capture, frame: Option<&Frame>) -> Result<Self, String> {
        let picture = frame.and_then(|frame| frame.picture).ok_or("the file holds no picture of this frame")?;
        let rgba = capture.unpack(picture.blob).map_err(|error| error.to_string())?;
        let fits = rgba.len() as u64 == u64::from(picture.width) * u64::from(picture.height) * 4;
        fits.then_some(Self { width: picture.width, height: picture.height, rgba })
            .ok_or_else(|| "the file is corrupt: a picture does not have the size that it states".into())
    }

    pub fn last_of(capture: &Capture) -> Result<Self, String> {
        Self::recorded(capture, capture.frames.last())
    }

    pub fn difference(&self, other: &Self) -> Difference {
        Leeway::default().difference(self, other)
    }

    /// Whether all pixels are alike.
    pub fn is_blank(&self) -> bool {
        self.rgba.as_chunks::<4>().0.windows(2).all(|pair| pair[0] == pair[1])
    }

    /// An opaque copy whose longer side is at most `most`. A picture with nothing but alpha shows that as grey.
    /// `stretch` spreads the levels that occur over the whole range, without which depth looks blank.
    pub fn thumbnail(&self, most: u32, stretch: bool) -> Self {
        let step = self.width.max(self.height).div_ceil(most).max(1);
        let (width, height) = (self.width.div_ceil(step), self.height.div_ceil(step));
        let mut sums = vec![[0_u32; 5]; width as usize * height as usize];
        for (y, row) in (0..).zip(self.rgba.chunks_exact((self.width as usize * 4).max(1))) {
            let small_row = &mut sums[(y / step * width) as usize..];
            for (sum, block) in small_row.iter_mut().zip(row.chunks(step as usize * 4)) {
                for &[red, green, blue, alpha] in block.as_chunks().0 {
                    sum.iter_mut().zip([red, green, blue, alpha, 1]).for_each(|(sum, part)| *sum += u32::from(part));
                }
            }
        }
        let has_colour = sums.iter().any(|sum| sum[..3] != [0; 3]);
        let is_mask = !has_colour && sums.iter().any(|sum| sum[3] != sum[4] * 255);
        let channels = if is_mask { [3; 3] } else { [0, 1, 2] };
        let means: Vec<_> = sums.iter().map(|sum| channels.map(|channel| sum[channel] / sum[4].max(1))).collect();
        let levels = || means.iter().flatten().copied();
        let range = levels().min().zip(levels().max()).filter(|(least, greatest)| stretch && least < greatest);
        let (least, greatest) = range.unwrap_or((0, 255));
        let shown = means.iter().map(|mean| mean.map(|level| ((level - least) * 255 / (greatest - least)) as u8));
        Self { width, height, rgba: shown.flat_map(|[red, green, blue]| [red, green, blue, u8::MAX]).collect() }
    }

    /// The bytes that a PNG or an `ImageData` holds: top row first, with straight alpha.
    pub fn to_image(&self, premultiplied: bool) -> Vec<u8> {
        let mut image = self.rows_from_top().collect::<Vec<_>>().concat();
        if premultiplied {
            image.chunks_exact_mut(4).filter(|pixel| pixel[3] != u8::MAX).for_each(unpremultiply);
        }
        image
    }
}

/// The order of these operations is Chromium's, so that halves round as in `toDataURL()`.
fn unpremultiply(pixel: &mut [u8]) {
    let unit = |byte: u8| f32::from(byte) * (1.0 / 255.0);
    let alpha = unit(pixel[3]);
    for channel in &mut pixel[..3] {
        *channel = if alpha == 0.0 { 0 } else { (unit(*channel) / alpha * 255.0 + 0.5) as u8 };
    }
}
