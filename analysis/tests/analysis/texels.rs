use afterimage_analysis::{
    buffers::Element,
    state::Surface,
    texels::{Display, Texels, compressed},
};
use afterimage_format::{
    api::texel::{Format, SIZED},
    constants::*,
};

use crate::support::{capture, tracker};

fn texels(bytes: &[u8], size: [u32; 2], internal: u32, data_type: u32) -> Texels<'_> {
    Texels::new(bytes, size, Format::of(internal, data_type).unwrap(), COLOR).unwrap()
}

#[test]
fn halves_decode_exactly() {
    let cases =
        [(0x3c00, 1.0), (0xc100, -2.5), (0x7bff, 65504.0), (0x0001, 2f64.powi(-24)), (0xfc00, f64::NEG_INFINITY)];
    for (bits, value) in cases {
        assert_eq!(Element::F16.read(&u16::to_le_bytes(bits)), Some(value));
    }
    assert!(Element::F16.read(&[0, 0x7e]).unwrap().is_nan());
}

#[test]
fn packed_and_signed_formats_give_stored_and_sampled_values() {
    let describe = |bytes: &[u8], internal, data_type| {
        texels(bytes, [1, 1], internal, data_type).describe([0, 0], &Display::default()).unwrap().to_string()
    };
    assert_eq!(describe(&[0x01, 0xf8], RGB, UNSIGNED_SHORT_5_6_5), "R 31 (1.000)  G 0 (0.000)  B 1 (0.032)");
    assert_eq!(describe(&[0xff, 0x03, 0, 0x80], RGB10_A2UI, 0), "R 1023  G 0  B 0  A 2");
    assert_eq!(describe(&[0x80, 0x7f], RG8_SNORM, 0), "R -128 (-1.000)  G 127 (1.000)");
    assert_eq!(describe(&[0xff; 4], R32UI, 0), "R 4294967295");
    assert_eq!(describe(&u32::to_le_bytes(256 | 128 << 9 | 16 << 27), RGB9_E5, 0), "R 1  G 0.5  B 0");
    let small_floats: u32 = 15 << 6 | (16 << 6 | 32) << 11 | 31 << 27;
    assert_eq!(describe(&small_floats.to_le_bytes(), R11F_G11F_B10F, 0), "R 1  G 3  B Infinity");
}

#[test]
fn every_colour_format_decodes() {
    for format in SIZED.iter().filter(|format| format.aspects() == [COLOR]) {
        let zeros = vec![0; format.texel_bytes() as usize];
        let survey = Texels::new(&zeros, [1, 1], *format, COLOR).map(|texels| texels.survey());
        assert_eq!(survey.map(|survey| survey.extremes[0]), Some(Some([0.0; 2])), "{format:?}");
    }
}

#[test]
fn a_painting_follows_its_display() {
    let image = texels(&[10, 200, 30, 100], [1, 2], LUMINANCE_ALPHA, UNSIGNED_BYTE);
    assert_eq!(image.paint(&Display::default()).rgba, [30, 30, 30, 100, 10, 10, 10, 200]);
    let alpha = Display { channels: [false, false, false, true], flipped: true, ..Display::default() };
    let painting = image.paint(&Display { range: alpha.fitted(&image, &image.survey()), ..alpha });
    assert_eq!(painting.rgba, [255, 255, 255, 255, 0, 0, 0, 255]);
    let [(3, counts)] = painting.histogram[..] else { panic!("only alpha is counted") };
    assert_eq!((counts[0], counts[255]), (1, 1));
}

#[test]
fn depth_is_fitted_without_the_far_plane() {
    let bytes = [0.5_f32, 0.75, 1.0].map(f32::to_le_bytes).concat();
    let depth = Texels::new(&bytes, [3, 1], Format::allocated(R32F).unwrap(), DEPTH).unwrap();
    let linear = Display { planes: Some([1.0, 3.0]), ..Display::default() };
    assert_eq!(linear.usual_range(&depth, &depth.survey()), [1.5, 2.0]);
}

#[test]
fn compressed_uploads_are_put_together_and_decoded() {
    // The bits of these floats are DXT1 blocks whose first colour is blue, then green.
    let [blue, green] = [0x1f, 0x7e0].map(|colour: u32| f32::from_bits(0x3f80_0000 | colour));
    let capture = capture(
        &format!(
            r#"bindTexture "TEXTURE_2D", "texture1"
            compressedTexImage2D "TEXTURE_2D", 0, "COMPRESSED_RGB_S3TC_DXT1_EXT", 8, 4, 0, {{"floats": [{blue}, 0, {blue}, 0]}}"#
        ),
        &format!(
            r#"compressedTexSubImage2D "TEXTURE_2D", 0, 4, 0, 4, 4, "COMPRESSED_RGB_S3TC_DXT1_EXT", {{"floats": [{green}, 0]}}"#
        ),
    );
    let mut tracker = tracker(&capture);
    let surface = Surface { object: "texture1".parse().ok(), target: TEXTURE_2D, level: 0, layer: 0 };
    let image = tracker.after(0).unwrap().image(surface).unwrap();
    let blocks = compressed::uploaded_blocks(&tracker, 0, surface, image).unwrap();
    let rgba = compressed::decode(image.internal, [8, 4], &blocks).unwrap();
    assert_eq!(rgba[12..20], [0, 0, 255, 255, 0, 255, 0, 255]);
    assert!(compressed::decode(image.internal, [8, 8], &blocks).unwrap_err().contains("too short"));
}
