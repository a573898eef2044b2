//! Comparing and converting RGBA pictures.

use serde::{Deserialize, Serialize};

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

impl Pixels {
    fn rows_from_top(&self) -> impl Iterator<Item = &[u8]> {
        self.rgba.rchunks_exact((self.width as usize * 4).max(1))
    }

    pub fn difference(&self, other: &Self) -> Difference {
        let area = |pixels: &Self| u64::from(pixels.width) * u64::from(pixels.height);
        let mut difference = Difference { total: area(self).max(area(other)), ..Difference::default() };
        if (self.width, self.height) != (other.width, other.height) {
            return Difference { differing: difference.total, largest: u8::MAX, first: Some([0, 0]), ..difference };
        }
        for (y, (ours, theirs)) in
            (0..).zip(self.rows_from_top().zip(other.rows_from_top())).filter(|(_, (a, b))| a != b)
        {
            for (x, (a, b)) in (0..).zip(ours.chunks_exact(4).zip(theirs.chunks_exact(4))).filter(|(_, (a, b))| a != b)
            {
                difference.differing += 1;
                difference.first.get_or_insert([x, y]);
                difference.largest = a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).fold(difference.largest, u8::max);
            }
        }
        difference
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
