//! Texture and renderbuffer formats.

use super::{constants::*, transfer};

/// How a format's channels turn into numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numeric {
    Unorm,
    Srgb,
    Snorm,
    Float,
    Int,
    Uint,
    DepthStencil,
}

/// An uncompressed format, with the `format` and `type` that carry its texels in and out without loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub internal: u32,
    pub format: u32,
    pub data_type: u32,
    pub numeric: Numeric,
}

impl Format {
    /// `data_type` is that of the upload that defined the image. It matters only where the internal format has no size.
    pub fn of(internal: u32, data_type: u32) -> Option<Self> {
        let numeric = match (internal, data_type) {
            (SRGB | SRGB_ALPHA_EXT, _) => Numeric::Srgb,
            (DEPTH_COMPONENT | DEPTH_STENCIL, _) => Numeric::DepthStencil,
            (RGBA | RGB | LUMINANCE_ALPHA | LUMINANCE | ALPHA, FLOAT | HALF_FLOAT | HALF_FLOAT_OES) => Numeric::Float,
            (RGBA | RGB | LUMINANCE_ALPHA | LUMINANCE | ALPHA, _) => Numeric::Unorm,
            _ => return SIZED.iter().find(|known| known.internal == internal).copied(),
        };
        Some(Self { internal, format: internal, data_type, numeric })
    }

    /// For storage that no upload defines: renderbuffers, copies and `texStorage`.
    pub fn allocated(internal: u32) -> Option<Self> {
        Self::of(internal, if internal == DEPTH_STENCIL { UNSIGNED_INT_24_8 } else { UNSIGNED_BYTE })
    }

    pub fn has_depth(&self) -> bool {
        matches!(self.format, DEPTH_COMPONENT | DEPTH_STENCIL)
    }

    pub fn has_stencil(&self) -> bool {
        matches!(self.format, DEPTH_STENCIL | STENCIL_INDEX_WEBGL)
    }

    /// Which of `COLOR`, `DEPTH` and `STENCIL` it holds.
    pub fn aspects(&self) -> &'static [u32] {
        match (self.has_depth(), self.has_stencil()) {
            (true, true) => &[DEPTH, STENCIL],
            (true, false) => &[DEPTH],
            (false, true) => &[STENCIL],
            (false, false) => &[COLOR],
        }
    }

    /// Bytes of one texel in the transfer layout.
    pub fn texel_bytes(&self) -> u32 {
        transfer::texel_bytes(self.format, self.data_type).unwrap_or(1)
    }

    /// Bytes of one texel in a GPU that adds no padding.
    pub fn stored_bytes(&self) -> u32 {
        match self.internal {
            RGB565 | RGBA4 | RGB5_A1 => 2,
            _ => self.texel_bytes(),
        }
    }
}

const fn sized(internal: u32, format: u32, data_type: u32, numeric: Numeric) -> Format {
    Format { internal, format, data_type, numeric }
}

pub static SIZED: &[Format] = &[
    sized(R8, RED, UNSIGNED_BYTE, Numeric::Unorm),
    sized(RG8, RG, UNSIGNED_BYTE, Numeric::Unorm),
    sized(RGB8, RGB, UNSIGNED_BYTE, Numeric::Unorm),
    sized(RGBA8, RGBA, UNSIGNED_BYTE, Numeric::Unorm),
    sized(R8_SNORM, RED, BYTE, Numeric::Snorm),
    sized(RG8_SNORM, RG, BYTE, Numeric::Snorm),
    sized(RGB8_SNORM, RGB, BYTE, Numeric::Snorm),
    sized(RGBA8_SNORM, RGBA, BYTE, Numeric::Snorm),
    sized(R16_EXT, RED, UNSIGNED_SHORT, Numeric::Unorm),
    sized(RG16_EXT, RG, UNSIGNED_SHORT, Numeric::Unorm),
    sized(RGB16_EXT, RGB, UNSIGNED_SHORT, Numeric::Unorm),
    sized(RGBA16_EXT, RGBA, UNSIGNED_SHORT, Numeric::Unorm),
    sized(R16_SNORM_EXT, RED, SHORT, Numeric::Snorm),
    sized(RG16_SNORM_EXT, RG, SHORT, Numeric::Snorm),
    sized(RGB16_SNORM_EXT, RGB, SHORT, Numeric::Snorm),
    sized(RGBA16_SNORM_EXT, RGBA, SHORT, Numeric::Snorm),
    sized(R16F, RED, HALF_FLOAT, Numeric::Float),
    sized(RG16F, RG, HALF_FLOAT, Numeric::Float),
    sized(RGB16F, RGB, HALF_FLOAT, Numeric::Float),
    sized(RGBA16F, RGBA, HALF_FLOAT, Numeric::Float),
    sized(R32F, RED, FLOAT, Numeric::Float),
    sized(RG32F, RG, FLOAT, Numeric::Float),
    sized(RGB32F, RGB, FLOAT, Numeric::Float),
    sized(RGBA32F, RGBA, FLOAT, Numeric::Float),
    sized(R8UI, RED_INTEGER, UNSIGNED_BYTE, Numeric::Uint),
    sized(RG8UI, RG_INTEGER, UNSIGNED_BYTE, Numeric::Uint),
    sized(RGB8UI, RGB_INTEGER, UNSIGNED_BYTE, Numeric::Uint),
    sized(RGBA8UI, RGBA_INTEGER, UNSIGNED_BYTE, Numeric::Uint),
    sized(R8I, RED_INTEGER, BYTE, Numeric::Int),
    sized(RG8I, RG_INTEGER, BYTE, Numeric::Int),
    sized(RGB8I, RGB_INTEGER, BYTE, Numeric::Int),
    sized(RGBA8I, RGBA_INTEGER, BYTE, Numeric::Int),
    sized(R16UI, RED_INTEGER, UNSIGNED_SHORT, Numeric::Uint),
    sized(RG16UI, RG_INTEGER, UNSIGNED_SHORT, Numeric::Uint),
    sized(RGB16UI, RGB_INTEGER, UNSIGNED_SHORT, Numeric::Uint),
    sized(RGBA16UI, RGBA_INTEGER, UNSIGNED_SHORT, Numeric::Uint),
    sized(R16I, RED_INTEGER, SHORT, Numeric::Int),
    sized(RG16I, RG_INTEGER, SHORT, Numeric::Int),
    sized(RGB16I, RGB_INTEGER, SHORT, Numeric::Int),
    sized(RGBA16I, RGBA_INTEGER, SHORT, Numeric::Int),
    sized(R32UI, RED_INTEGER, UNSIGNED_INT, Numeric::Uint),
    sized(RG32UI, RG_INTEGER, UNSIGNED_INT, Numeric::Uint),
    sized(RGB32UI, RGB_INTEGER, UNSIGNED_INT, Numeric::Uint),
    sized(RGBA32UI, RGBA_INTEGER, UNSIGNED_INT, Numeric::Uint),
    sized(R32I, RED_INTEGER, INT, Numeric::Int),
    sized(RG32I, RG_INTEGER, INT, Numeric::Int),
    sized(RGB32I, RGB_INTEGER, INT, Numeric::Int),
    sized(RGBA32I, RGBA_INTEGER, INT, Numeric::Int),
    sized(SRGB8, RGB, UNSIGNED_BYTE, Numeric::Srgb),
    sized(SRGB8_ALPHA8, RGBA, UNSIGNED_BYTE, Numeric::Srgb),
    // GPUs may keep these at eight bits a channel, so bytes carry them.
    sized(RGB565, RGB, UNSIGNED_BYTE, Numeric::Unorm),
    sized(RGBA4, RGBA, UNSIGNED_BYTE, Numeric::Unorm),
    sized(RGB5_A1, RGBA, UNSIGNED_BYTE, Numeric::Unorm),
    sized(RGB10_A2, RGBA, UNSIGNED_INT_2_10_10_10_REV, Numeric::Unorm),
    sized(RGB10_A2UI, RGBA_INTEGER, UNSIGNED_INT_2_10_10_10_REV, Numeric::Uint),
    sized(R11F_G11F_B10F, RGB, UNSIGNED_INT_10F_11F_11F_REV, Numeric::Float),
    sized(RGB9_E5, RGB, UNSIGNED_INT_5_9_9_9_REV, Numeric::Float),
    sized(DEPTH_COMPONENT16, DEPTH_COMPONENT, UNSIGNED_SHORT, Numeric::DepthStencil),
    sized(DEPTH_COMPONENT24, DEPTH_COMPONENT, UNSIGNED_INT, Numeric::DepthStencil),
    sized(DEPTH_COMPONENT32F, DEPTH_COMPONENT, FLOAT, Numeric::DepthStencil),
    sized(DEPTH24_STENCIL8, DEPTH_STENCIL, UNSIGNED_INT_24_8, Numeric::DepthStencil),
    sized(DEPTH32F_STENCIL8, DEPTH_STENCIL, FLOAT_32_UNSIGNED_INT_24_8_REV, Numeric::DepthStencil),
    sized(STENCIL_INDEX8, STENCIL_INDEX_WEBGL, UNSIGNED_BYTE, Numeric::DepthStencil),
];

/// The unit of a compressed format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub width: u32,
    pub height: u32,
    pub bytes: u32,
    /// The fewest blocks across and down that an image has.
    least: u32,
}

impl Block {
    pub fn of(internal: u32) -> Option<Self> {
        #[rustfmt::skip]
        const ASTC_SIZES: [(u32, u32); 14] = [
            (4, 4), (5, 4), (5, 5), (6, 5), (6, 6), (8, 5), (8, 6), (8, 8), (10, 5), (10, 6), (10, 8), (10, 10), (12, 10), (12, 12),
        ];
        let ((width, height), bytes, least) = match internal {
            COMPRESSED_RGB_S3TC_DXT1_EXT
            | COMPRESSED_RGBA_S3TC_DXT1_EXT
            | COMPRESSED_SRGB_S3TC_DXT1_EXT
            | COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT
            | COMPRESSED_RED_RGTC1_EXT
            | COMPRESSED_SIGNED_RED_RGTC1_EXT
            | COMPRESSED_RGB_ETC1_WEBGL
            | COMPRESSED_R11_EAC
            | COMPRESSED_SIGNED_R11_EAC
            | COMPRESSED_RGB8_ETC2..=COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2 => ((4, 4), 8, 0),
            COMPRESSED_RGBA_S3TC_DXT3_EXT
            | COMPRESSED_RGBA_S3TC_DXT5_EXT
            | COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT
            | COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT
            | COMPRESSED_RED_GREEN_RGTC2_EXT
            | COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT
            | COMPRESSED_RG11_EAC
            | COMPRESSED_SIGNED_RG11_EAC
            | COMPRESSED_RGBA8_ETC2_EAC
            | COMPRESSED_SRGB8_ALPHA8_ETC2_EAC
            | COMPRESSED_RGBA_BPTC_UNORM_EXT..=COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT => ((4, 4), 16, 0),
            COMPRESSED_RGB_PVRTC_4BPPV1_IMG | COMPRESSED_RGBA_PVRTC_4BPPV1_IMG => ((4, 4), 8, 2),
            COMPRESSED_RGB_PVRTC_2BPPV1_IMG | COMPRESSED_RGBA_PVRTC_2BPPV1_IMG => ((8, 4), 8, 2),
            COMPRESSED_RGBA_ASTC_4x4_KHR..=COMPRESSED_RGBA_ASTC_12x12_KHR
            | COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR..=COMPRESSED_SRGB8_ALPHA8_ASTC_12x12_KHR => {
                (ASTC_SIZES[internal as usize & 15], 16, 0)
            }
            _ => return None,
        };
        Some(Self { width, height, bytes, least })
    }

    pub fn row_bytes(&self, width: u32) -> u64 {
        u64::from(width.div_ceil(self.width).max(self.least)) * u64::from(self.bytes)
    }

    pub fn rows(&self, height: u32) -> u32 {
        height.div_ceil(self.height).max(self.least)
    }

    pub fn image_bytes(&self, [width, height, depth]: [u32; 3]) -> u64 {
        self.row_bytes(width).saturating_mul(u64::from(self.rows(height)) * u64::from(depth))
    }
}

/// The memory that one image takes, if the GPU adds no padding. 0 for a format that WebGL does not have.
pub fn image_bytes(internal: u32, data_type: u32, size: [u32; 3]) -> u64 {
    if let Some(block) = Block::of(internal) {
        return block.image_bytes(size);
    }
    let texel = Format::of(internal, data_type).map_or(0, |format| format.stored_bytes());
    size.into_iter().map(u64::from).fold(texel.into(), u64::saturating_mul)
}

/// The size of the image `levels` below one of `size`. Only 3D textures get shallower.
pub fn mip_size(target: u32, [width, height, depth]: [u32; 3], levels: u32) -> [u32; 3] {
    let halved = |extent: u32| extent.checked_shr(levels).unwrap_or(0).max(1);
    [halved(width), halved(height), if target == TEXTURE_3D { halved(depth) } else { depth }]
}

/// How many levels a full chain from `size` has.
pub fn mip_count(target: u32, [width, height, depth]: [u32; 3]) -> u32 {
    let largest = width.max(height).max(if target == TEXTURE_3D { depth } else { 0 });
    u32::BITS - largest.leading_zeros()
}
