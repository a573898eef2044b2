//! How pixels lie in the page's memory.

use serde::{Deserialize, Serialize};

use super::constants::*;

/// The JavaScript class of a view. WebGL checks it against a call's `type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum ViewType {
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Float16Array,
    Float32Array,
    Float64Array,
    BigInt64Array,
    BigUint64Array,
    DataView,
}

impl ViewType {
    const CLASSES: [(Self, &'static str, u32); 13] = [
        (Self::Int8Array, "Int8Array", 1),
        (Self::Uint8Array, "Uint8Array", 1),
        (Self::Uint8ClampedArray, "Uint8ClampedArray", 1),
        (Self::Int16Array, "Int16Array", 2),
        (Self::Uint16Array, "Uint16Array", 2),
        (Self::Int32Array, "Int32Array", 4),
        (Self::Uint32Array, "Uint32Array", 4),
        (Self::Float16Array, "Float16Array", 2),
        (Self::Float32Array, "Float32Array", 4),
        (Self::Float64Array, "Float64Array", 8),
        (Self::BigInt64Array, "BigInt64Array", 8),
        (Self::BigUint64Array, "BigUint64Array", 8),
        (Self::DataView, "DataView", 1),
    ];

    pub fn named(class: &str) -> Option<Self> {
        Self::CLASSES.iter().find(|(_, name, _)| *name == class).map(|&(view, ..)| view)
    }

    pub fn class(self) -> &'static str {
        Self::CLASSES[self as usize].1
    }

    pub fn element_bytes(self) -> u32 {
        Self::CLASSES[self as usize].2
    }

    /// The class that pixels of `data_type` must have.
    pub fn for_pixels(data_type: u32) -> Option<Self> {
        Some(match data_type {
            BYTE => Self::Int8Array,
            UNSIGNED_BYTE => Self::Uint8Array,
            SHORT => Self::Int16Array,
            UNSIGNED_SHORT | HALF_FLOAT | HALF_FLOAT_OES => Self::Uint16Array,
            UNSIGNED_SHORT_5_6_5 | UNSIGNED_SHORT_4_4_4_4 | UNSIGNED_SHORT_5_5_5_1 => Self::Uint16Array,
            INT => Self::Int32Array,
            UNSIGNED_INT | UNSIGNED_INT_24_8 | UNSIGNED_INT_2_10_10_10_REV => Self::Uint32Array,
            UNSIGNED_INT_10F_11F_11F_REV | UNSIGNED_INT_5_9_9_9_REV => Self::Uint32Array,
            FLOAT => Self::Float32Array,
            _ => return None,
        })
    }
}

/// Which of red, green, blue and alpha each channel of `format` is sampled as.
pub fn channels(format: u32) -> Option<&'static [usize]> {
    Some(match format {
        RED | RED_INTEGER | LUMINANCE | DEPTH_COMPONENT | DEPTH_STENCIL | STENCIL_INDEX_WEBGL => &[0],
        ALPHA => &[3],
        RG | RG_INTEGER => &[0, 1],
        LUMINANCE_ALPHA => &[0, 3],
        RGB | RGB_INTEGER | SRGB => &[0, 1, 2],
        RGBA | RGBA_INTEGER | SRGB_ALPHA_EXT => &[0, 1, 2, 3],
        _ => return None,
    })
}

pub fn texel_bytes(format: u32, data_type: u32) -> Option<u32> {
    match data_type {
        UNSIGNED_SHORT_5_6_5 | UNSIGNED_SHORT_4_4_4_4 | UNSIGNED_SHORT_5_5_5_1 => Some(2),
        UNSIGNED_INT_24_8 | UNSIGNED_INT_2_10_10_10_REV | UNSIGNED_INT_10F_11F_11F_REV | UNSIGNED_INT_5_9_9_9_REV => {
            Some(4)
        }
        FLOAT_32_UNSIGNED_INT_24_8_REV => Some(8),
        _ => Some(channels(format)?.len() as u32 * ViewType::for_pixels(data_type)?.element_bytes()),
    }
}

/// The `PACK_…` or `UNPACK_…` state. A row length or image height of 0 means the image's own.
#[derive(Clone, Copy, Debug, Default)]
pub struct PixelStore {
    pub alignment: u32,
    pub row_length: u32,
    pub image_height: u32,
    /// Pixels, rows and images to pass over.
    pub skip: [u32; 3],
}

impl PixelStore {
    /// Bytes from the start of the data to the end of the last pixel that a transfer touches.
    pub fn span(&self, size: [u32; 3], texel_bytes: u32) -> u64 {
        if size.contains(&0) {
            return 0;
        }
        let or_own = |set: u32, own: u32| u128::from(if set == 0 { own } else { set });
        let texel = u128::from(texel_bytes);
        let row = (or_own(self.row_length, size[0]) * texel).next_multiple_of(self.alignment.max(1).into());
        let strides = [texel, row, row * or_own(self.image_height, size[1])];
        let last = (0..3).map(|axis| (u128::from(self.skip[axis]) + u128::from(size[axis]) - 1) * strides[axis]);
        u64::try_from(last.sum::<u128>() + texel).unwrap_or(u64::MAX)
    }
}
