//! Converts RGBA as it was read into a format's transfer layout.

use afterimage_format::{
    api::{
        texel::{Format, Numeric},
        transfer::channels,
    },
    constants::*,
};

/// The four channels that `readPixels` or a sampling shader gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raw {
    /// As stored: sRGB stays encoded.
    Bytes,
    /// As sampled: sRGB is decoded.
    Floats,
    Ints,
    Uints,
}

impl Raw {
    /// How `readPixels` gives this format without loss, where every browser must offer that.
    pub fn read_directly(format: &Format) -> Option<Self> {
        match (format.numeric, format.data_type) {
            (Numeric::Unorm, UNSIGNED_SHORT | UNSIGNED_INT_2_10_10_10_REV)
            | (Numeric::Snorm | Numeric::DepthStencil, _) => None,
            (Numeric::Unorm | Numeric::Srgb, _) => Some(Self::Bytes),
            _ => Some(Self::sampled(format)),
        }
    }

    pub fn sampled(format: &Format) -> Self {
        match format.numeric {
            Numeric::Int => Self::Ints,
            Numeric::Uint => Self::Uints,
            _ => Self::Floats,
        }
    }
}

pub fn pack(rgba: &[u8], raw: Raw, wanted: &Format) -> Vec<u8> {
    let channels = channels(wanted.format).unwrap_or_default();
    let texel_bytes = wanted.texel_bytes() as usize;
    let texels = rgba.chunks_exact(if raw == Raw::Bytes { 4 } else { 16 });
    let mut packed = Vec::with_capacity(texels.len() * texel_bytes);
    if raw == Raw::Bytes && wanted.data_type == UNSIGNED_BYTE {
        texels.for_each(|texel| packed.extend(channels.iter().map(|&channel| texel[channel])));
        return packed;
    }
    if wanted.data_type == UNSIGNED_INT_5_9_9_9_REV {
        texels.for_each(|texel| packed.extend(shared_exponent(texel).to_le_bytes()));
        return packed;
    }
    let fields = fields(wanted.data_type, channels.len(), texel_bytes);
    for texel in texels {
        let mut bits = 0;
        for (&channel, &(shift, width)) in channels.iter().zip(&fields) {
            bits |=
                u128::from(encode(texel, channel, raw, wanted.numeric, width) & (u32::MAX >> (32 - width))) << shift;
        }
        packed.extend_from_slice(&bits.to_le_bytes()[..texel_bytes]);
    }
    packed
}

/// Exact for any floats that came from such a texel.
fn shared_exponent(texel: &[u8]) -> u32 {
    let rgb = [0, 1, 2].map(|channel| f32::from_le_bytes(texel.as_chunks().0[channel]));
    let exponent = (rgb.into_iter().fold(0.0, f32::max).to_bits() >> 23).saturating_sub(127 - 16).min(31);
    let [red, green, blue] = rgb.map(|value| (value * f32::from_bits((127 + 24 - exponent) << 23)) as u32);
    red | green << 9 | blue << 18 | exponent << 27
}

/// The lowest bit and the width of each channel in a little-endian texel.
fn fields(data_type: u32, channels: usize, texel_bytes: usize) -> [(u32, u32); 4] {
    match data_type {
        UNSIGNED_SHORT_5_6_5 => [(11, 5), (5, 6), (0, 5), (0, 0)],
        UNSIGNED_SHORT_4_4_4_4 => [(12, 4), (8, 4), (4, 4), (0, 4)],
        UNSIGNED_SHORT_5_5_5_1 => [(11, 5), (6, 5), (1, 5), (0, 1)],
        UNSIGNED_INT_2_10_10_10_REV => [(0, 10), (10, 10), (20, 10), (30, 2)],
        UNSIGNED_INT_10F_11F_11F_REV => [(0, 11), (11, 11), (22, 10), (0, 0)],
        _ => {
            let width = (texel_bytes * 8 / channels.max(1)) as u32;
            [0, 1, 2, 3].map(|index| (index * width, width))
        }
    }
}

fn encode(texel: &[u8], channel: usize, raw: Raw, numeric: Numeric, width: u32) -> u32 {
    let word = match raw {
        Raw::Bytes => (f32::from(texel[channel]) / 255.0).to_bits(),
        _ => u32::from_le_bytes(texel.as_chunks().0[channel]),
    };
    let (value, most) = (f32::from_bits(word), (u32::MAX >> (32 - width)) as f32);
    match (numeric, raw) {
        (Numeric::Int | Numeric::Uint, _) => word,
        (_, Raw::Ints) => word.cast_signed().clamp(0, most as i32).cast_unsigned(),
        (_, Raw::Uints) => word.min(most as u32),
        (Numeric::Float, _) if width == 16 => half::f16::from_f32(value).to_bits().into(),
        // These are half floats with no sign and a shorter mantissa.
        (Numeric::Float, _) if width < 16 => u32::from(half::f16::from_f32(value).to_bits()) >> (15 - width),
        (Numeric::Float | Numeric::DepthStencil, _) => word,
        (Numeric::Snorm, _) => ((value * ((most - 1.0) / 2.0)).round() as i32).cast_unsigned(),
        (Numeric::Srgb, Raw::Floats) if channel < 3 => (encode_srgb(value) * most).round() as u32,
        (Numeric::Unorm | Numeric::Srgb, _) => (value.clamp(0.0, 1.0) * most).round() as u32,
    }
}

fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(internal: u32, data_type: u32, rgba: [f32; 4]) -> Vec<u8> {
        pack(rgba.map(f32::to_le_bytes).as_flattened(), Raw::Floats, &Format::of(internal, data_type).unwrap())
    }

    #[test]
    fn channels_land_where_an_upload_expects_them() {
        assert_eq!(packed(RGB, UNSIGNED_SHORT_5_6_5, [1.0, 0.0, 1.0 / 31.0, 1.0]), 0xf801_u16.to_le_bytes());
        assert_eq!(packed(RGB10_A2, 0, [1.0, 0.0, 2.0 / 1023.0, 1.0 / 3.0]), 0x4020_03ff_u32.to_le_bytes());
        assert_eq!(packed(LUMINANCE_ALPHA, UNSIGNED_BYTE, [0.2, 0.2, 0.2, 1.0]), [51, 255]);
        assert_eq!(packed(RG8_SNORM, 0, [-1.0, 1.0, 0.0, 1.0]), [0x81, 0x7f]);
        assert_eq!(packed(RGB9_E5, 0, [1.0, 0.5, 0.0, 1.0]), (256_u32 | 128 << 9 | 16 << 27).to_le_bytes());
        assert_eq!(packed(R16F, 0, [-2.0, 0.0, 0.0, 1.0]), 0xc000_u16.to_le_bytes());
    }

    #[test]
    fn every_srgb_byte_survives_being_sampled() {
        for byte in 0..=255_u8 {
            let encoded = f32::from(byte) / 255.0;
            let linear = if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) };
            assert_eq!(packed(SRGB8, 0, [linear; 4]), [byte; 3]);
        }
    }
}
