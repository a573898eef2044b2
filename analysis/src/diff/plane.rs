//! The contents of an image or a buffer range, and how far two lie apart.

use afterimage_format::{api::texel::Format, constants::*};

use crate::{
    state::{BufferRange, Surface},
    texels::Texels,
    usage::Resource,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// With its aspect.
    Image(Surface, u32),
    Bytes(BufferRange),
}

impl Place {
    pub const CANVAS: Self = Self::Image(Surface { object: None, target: 0, level: 0, layer: 0 }, COLOR);

    pub fn resource(&self) -> Resource {
        match self {
            Self::Image(surface, _) => surface.object,
            Self::Bytes(range) => range.buffer,
        }
    }

    pub fn aspect(&self) -> u32 {
        if let Self::Image(_, aspect) = self { *aspect } else { COLOR }
    }
}

/// Texels in the transfer layout of `format`, bottom row first. A buffer is one row of bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Plane {
    pub size: [u32; 2],
    pub format: Format,
    pub bytes: Vec<u8>,
}

/// How far two results lie apart.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gap {
    /// In the plane that has the most.
    pub texels: u64,
    pub error: f64,
}

impl Gap {
    /// Of [`Plane::errors`]. A mask of the same length picks the texels that count.
    pub fn add(&mut self, errors: &[f32], mask: &[bool]) {
        let counts = |&(index, &error): &(usize, &f32)| error > 0.0 && (mask.len() != errors.len() || mask[index]);
        let counted = || errors.iter().enumerate().filter(counts);
        self.texels = self.texels.max(counted().count() as u64);
        self.error += counted().map(|(_, &error)| f64::from(error)).sum::<f64>();
    }
}

impl Plane {
    fn texels(&self) -> Option<Texels<'_>> {
        Texels::new(&self.bytes, self.size, self.format, COLOR)
    }

    pub fn area(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// How much each texel differs, top row first; empty if the bytes are the same. If the sizes differ, all do.
    pub fn errors(&self, other: &Self) -> Vec<f32> {
        let is_alike = (self.format.format, self.format.data_type) == (other.format.format, other.format.data_type);
        if is_alike && self.size == other.size && self.bytes == other.bytes {
            return Vec::new();
        }
        let Some((ours, theirs)) = self.texels().zip(other.texels()).filter(|_| self.size == other.size) else {
            return vec![1.0; self.area().max(other.area())];
        };
        // Two formats round one colour differently.
        let rounding = if is_alike { 0.0 } else { 0.51 / 255.0 };
        let mut errors = vec![0.0; self.area()];
        for (index, channel) in ours.channels.iter().enumerate() {
            let Some(their_index) = theirs.channels.iter().position(|it| it == channel) else { continue };
            for (error, (a, b)) in errors.iter_mut().zip(ours.plane(index).zip(theirs.plane(their_index))) {
                if a != b && !(a.is_nan() && b.is_nan()) && (a - b).abs().min(1.0) > rounding {
                    *error += ((a - b).abs().min(1.0) as f32).max(f32::MIN_POSITIVE);
                }
            }
        }
        errors
    }

    /// The values of the `index`th texel, counted from the top left.
    pub fn texel(&self, index: usize) -> Vec<f64> {
        let Some(texels) = self.texels() else { return Vec::new() };
        (0..texels.channels.len()).filter_map(|channel| texels.plane(channel).nth(index)).collect()
    }
}
