//! Writing and reading the file.
#![cfg(test)]

use afterimage_format::{
    Capture, Op,
    api::{
        Kind, Owner,
        transfer::{PixelStore, ViewType},
    },
    blob::{CHUNK_BYTES, Packer},
    call::{Calls, Data, Image, Operands},
    file,
    model::{Attributes, Context, Frame},
    stack::{Site, clean_url},
};
use proptest::{prelude::*, test_runner::RngSeed};

/// One call of every row in the API table, with `float` for its floats and `bytes` for its data.
fn every_call(float: f32, bytes: &[u8]) -> Capture {
    let (mut calls, mut operands, mut blobs) = (Calls::default(), Operands::default(), Default::default());
    let blob = Packer::default().add(&mut blobs, bytes).unwrap();
    for &op in Op::ALL.iter().filter(|op| op.function().owner != Owner::Extension("EXT_disjoint_timer_query")) {
        let words = op.stored_params().iter().flat_map(|param| match param.kind {
            Kind::Float => vec![float.into()],
            Kind::Floats => vec![2.0, float.into(), 0.5],
            Kind::Ints | Kind::Uints | Kind::Enums => vec![1.0, 7.0],
            Kind::Text => vec![operands.add_text("\"</script>\u{1b}\n".into())],
            Kind::Texts => vec![1.0, operands.add_text("é".into())],
            Kind::Location => vec![operands.add_location("program2:lights[1].a:b".parse().unwrap())],
            Kind::Image => vec![operands.add_data(Data::Image(
                Image { source: "ImageData".into(), size: [1; 3], texels: None, error: None }.into(),
            ))],
            kind if kind.is_data() => vec![operands.add_data(Data::View { view: ViewType::Uint8Array, blob })],
            Kind::Enum(_) => vec![f64::from(0x4100)],
            _ => vec![1.0],
        });
        calls.push(op, &words.collect::<Vec<_>>());
    }
    let context = Context {
        webgl: 2,
        width: 1,
        height: 1,
        attributes: Attributes::default(),
        color_space: "srgb".into(),
        extensions: Vec::new(),
        limits: Default::default(),
        renderer: String::new(),
        user_agent: String::new(),
        url: String::new(),
    };
    let frames = vec![Frame { calls: 0..calls.len(), picture: None }];
    let mut capture = Capture::new(context, Calls::default(), calls, operands, frames);
    capture.blobs = blobs;
    capture
}

fn written(capture: &Capture) -> String {
    let mut bytes = Vec::new();
    file::write(capture, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn refusal(text: String) -> String {
    file::read(text).unwrap_err().to_string()
}

#[test]
fn every_overload_reads_back_as_itself() {
    for float in [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0, 1e-45, 0.1] {
        let capture = every_call(float, b"abc");
        let read = file::read(written(&capture)).unwrap();
        assert_eq!(read.calls.ops(), capture.calls.ops());
        assert_eq!(written(&read), written(&capture));
        let width = read.call(read.calls.ops().iter().position(|&op| op == Op::lineWidth).unwrap()).unwrap();
        assert_eq!((width.words[0] as f32).to_bits(), float.to_bits());
    }
}

#[test]
fn key_order_and_white_space_mean_nothing() {
    let text = written(&every_call(0.1, b"abc"));
    let sorted = format!("\u{feff}{:#}", text.parse::<serde_json::Value>().unwrap()).replace('\n', "\r\n");
    assert_eq!(written(&file::read(sorted).unwrap()), text);
}

#[test]
fn a_blob_of_several_chunks_comes_back_whole() {
    let bytes: Vec<_> =
        (0..CHUNK_BYTES as u32 + 5).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    let capture = file::read(written(&every_call(0.0, &bytes))).unwrap();
    let (&hash, blob) = capture.blobs.first_key_value().unwrap();
    assert!(blob.chunks.len() == 2 && capture.unpack(hash).unwrap() == bytes);
}

#[test]
fn refusals_name_the_cause() {
    let text = written(&every_call(0.0, b"abc"));
    let cases = [
        (text.replace("\"finish\"", "\"constructor\""), "command 9: \"constructor\" is not a WebGL function"),
        (text.replace("\"lineWidth\",\"args\":[0.0]", "\"lineWidth\",\"args\":[\"wide\"]"), "`width` must be a number"),
        (text.replace("\"buffer0\"", "\"texture1\""), "a name such as \"buffer1\""),
        (text.replace("\"webgl\":2", "\"webgl\":1"), "WebGL 1 has no"),
        (
            text.replace("\"version\": 1", "\"version\": 2").replace("\"setup\"", "\"prologue\""),
            "Use a newer Afterimage",
        ),
        (text.replace("\"size\": 3", "\"size\": 99999999999"), "past a limit"),
        (text[..text.len() / 2].into(), "cut off"),
        (r#"{"commands": [], "initState": {}}"#.into(), "Spector.js"),
        ("[1]".into(), "not an Afterimage capture"),
    ];
    for (text, cause) in cases {
        let message = refusal(text);
        assert!(message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_never_panics_or_gives_other_data(at: prop::sample::Index, byte in b' '..=b'~') {
        let mut bytes = written(&every_call(0.5, b"the only data")).into_bytes();
        // Half of the damage goes to the blobs, which come last.
        let tail = if byte % 2 == 0 { 100 } else { bytes.len() };
        let index = bytes.len() - 1 - at.index(tail);
        bytes[index] = byte;
        if let Ok(capture) = file::read(bytes) {
            written(&capture);
            for data in capture.blobs.keys().filter_map(|&hash| capture.unpack(hash).ok()) {
                prop_assert_eq!(data, b"the only data");
            }
        }
    }
}

#[test]
fn a_transfer_ends_at_its_last_pixel() {
    let store = PixelStore { alignment: 8, row_length: 13, image_height: 11, skip: [3, 2, 1] };
    assert_eq!(store.span([5, 6, 2], 3), 2 * 11 * 40 + 7 * 40 + 8 * 3);
    assert_eq!(store.span([5, 0, 2], 3), 0);
}

#[test]
fn stack_lines_of_each_browser_lose_their_secrets() {
    let site = |function: &str| {
        Some(Site { function: function.into(), url: "https://a.test/x.js".into(), line: 3, column: 14 })
    };
    assert_eq!(Site::parse("    at Mesh.draw (https://me:pass@a.test/x.js?token=1#top:3:14)"), site("Mesh.draw"));
    assert_eq!(Site::parse("    at async https://a.test/x.js:3:14"), site(""));
    assert_eq!(Site::parse("    at eval (eval at f (https://a.test/x.js?k=1:3:14), <anonymous>:1:1)"), site("eval"));
    assert_eq!(Site::parse("draw@https://me:pass@a.test/x.js?token=1:3:14"), site("draw"));
    assert_eq!(clean_url("data:text/javascript,secret"), "data:");
    assert_eq!(clean_url("https://a.test/@scope/x.js"), "https://a.test/@scope/x.js");
}
