//! Decodes compressed images from their uploads, for a browser that cannot sample their format.

use afterimage_format::{
    Call, Capture, Op,
    api::{GlEnum, constants::*, texel::Block},
};
use texture2ddecoder as decoder;

use crate::state::{Image, Origin, State, Surface, Tracker};

/// Whether a compressed format's values are sRGB-encoded.
pub fn is_srgb(internal: u32) -> bool {
    GlEnum(internal).to_string().contains("SRGB")
}

/// RGBA bytes, first row first.
pub fn decode(internal: u32, [width, height]: [u32; 2], blocks: &[u8]) -> Result<Vec<u8>, String> {
    let unknown = || format!("this browser lacks {}: open the capture where it is supported", GlEnum(internal));
    let block = Block::of(internal).ok_or_else(unknown)?;
    let (across, down) = (width as usize, height as usize);
    let mut texels = vec![0; across * down];
    match fixed_block_decoder(internal) {
        _ if (blocks.len() as u64) < block.image_bytes([width, height, 1]) => Err("its data is too short"),
        Some(decode) => decode(blocks, across, down, &mut texels),
        None if (COMPRESSED_RGBA_ASTC_4x4_KHR..=COMPRESSED_SRGB8_ALPHA8_ASTC_12x12_KHR).contains(&internal) => {
            decoder::decode_astc(blocks, across, down, block.width as usize, block.height as usize, &mut texels)
        }
        None => return Err(unknown()),
    }
    .map_err(|cause| format!("it cannot be decoded: {cause}"))?;
    Ok(texels
        .into_iter()
        .map(u32::to_le_bytes)
        .flat_map(|[blue, green, red, alpha]| [red, green, blue, alpha])
        .collect())
}

type Decoder = fn(&[u8], usize, usize, &mut [u32]) -> Result<(), &'static str>;

/// Signed and floating-point formats are left out: bytes would misstate their values.
fn fixed_block_decoder(internal: u32) -> Option<Decoder> {
    Some(match internal {
        COMPRESSED_RGB_S3TC_DXT1_EXT | COMPRESSED_SRGB_S3TC_DXT1_EXT => decoder::decode_bc1,
        COMPRESSED_RGBA_S3TC_DXT1_EXT | COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT => decoder::decode_bc1a,
        COMPRESSED_RGBA_S3TC_DXT3_EXT | COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT => decoder::decode_bc2,
        COMPRESSED_RGBA_S3TC_DXT5_EXT | COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT => decoder::decode_bc3,
        COMPRESSED_RED_RGTC1_EXT => decoder::decode_bc4,
        COMPRESSED_RED_GREEN_RGTC2_EXT => decoder::decode_bc5,
        COMPRESSED_RGBA_BPTC_UNORM_EXT | COMPRESSED_SRGB_ALPHA_BPTC_UNORM_EXT => decoder::decode_bc7,
        COMPRESSED_RGB_ETC1_WEBGL => decoder::decode_etc1,
        COMPRESSED_RGB8_ETC2 | COMPRESSED_SRGB8_ETC2 => decoder::decode_etc2_rgb,
        COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2 | COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2 => {
            decoder::decode_etc2_rgba1
        }
        COMPRESSED_RGBA8_ETC2_EAC | COMPRESSED_SRGB8_ALPHA8_ETC2_EAC => decoder::decode_etc2_rgba8,
        COMPRESSED_R11_EAC => decoder::decode_eacr,
        COMPRESSED_RG11_EAC => decoder::decode_eacrg,
        COMPRESSED_RGB_PVRTC_4BPPV1_IMG | COMPRESSED_RGBA_PVRTC_4BPPV1_IMG => decoder::decode_pvrtc_4bpp,
        COMPRESSED_RGB_PVRTC_2BPPV1_IMG | COMPRESSED_RGBA_PVRTC_2BPPV1_IMG => decoder::decode_pvrtc_2bpp,
        _ => return None,
    })
}

/// No GPU has a larger compressed image, so a file that claims one cannot make us allocate it.
const MOST_BYTES: u64 = 1 << 28;

/// The blocks of one surface after command `at`, put together from the uploads to it.
pub fn uploaded_blocks(tracker: &Tracker, at: usize, surface: Surface, image: Image) -> Result<Vec<u8>, String> {
    let (capture, patches) = (tracker.capture(), tracker.patches());
    let block = Block::of(image.internal).ok_or("it is not compressed")?;
    let bytes = Some(block.image_bytes([image.size[0], image.size[1], 1])).filter(|&bytes| bytes <= MOST_BYTES);
    let mut layer =
        Layer { surface, block, width: image.size[0], bytes: vec![0; bytes.ok_or("it is too large")? as usize] };

    // A tracker has applied the setup before it can be watched.
    let mut state = State::new(&capture.context);
    let setup = (0..capture.setup.len()).filter_map(|position| capture.setup.get(position, &capture.operands));
    let positions = (0..=capture.position(at).unwrap_or(0)).filter(|position| !patches.skipped.contains(position));
    for call in setup.chain(positions.filter_map(|position| patches.call(capture, position))) {
        state.apply(capture, call, None, Origin::Setup);
        layer.see(capture, &state, call)?;
    }
    Ok(layer.bytes)
}

struct Layer {
    surface: Surface,
    block: Block,
    width: u32,
    bytes: Vec<u8>,
}

impl Layer {
    fn see(&mut self, capture: &Capture, state: &State, call: Call) -> Result<(), String> {
        let Surface { object, target, level, layer } = self.surface;
        let uploads = [
            Op::compressedTexImage2D,
            Op::compressedTexImage3D,
            Op::compressedTexSubImage2D,
            Op::compressedTexSubImage3D,
        ];
        let is_ours = uploads.contains(&call.op.family())
            && (call.uint("target"), call.uint("level")) == (Some(target), Some(level))
            && state.bound_texture(target).value == object;
        let ([x, y, z], Some([width, height, depth])) = (call.origin(), call.size().filter(|_| is_ours)) else {
            return Ok(());
        };
        let Some(slice) = layer.checked_sub(z).filter(|&slice| slice < depth && width > 0) else { return Ok(()) };
        let blob = call
            .data()
            .and_then(|data| data.blob())
            .ok_or("this browser lacks its format, and it came from a buffer")?;
        let data = capture.unpack(blob).map_err(|error| error.to_string())?;

        let (block, rows) = (self.block, self.block.rows(height) as usize);
        let left = (x / block.width) as usize * block.bytes as usize;
        let given = data.chunks_exact(block.row_bytes(width).min(MOST_BYTES) as usize);
        let ours = self.bytes.chunks_exact_mut(block.row_bytes(self.width) as usize).skip((y / block.height) as usize);
        for (row, given) in ours.zip(given.skip(rows.saturating_mul(slice as usize)).take(rows)) {
            row.iter_mut().skip(left).zip(given).for_each(|(byte, &given)| *byte = given);
        }
        Ok(())
    }
}
