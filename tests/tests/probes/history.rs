use afterimage_analysis::{
    probe::{
        Test,
        history::{History, Kind},
    },
    texels::{ImagePick, ImageSource},
};
use afterimage_format::constants::*;
use afterimage_tests::Result;

use super::{CONTEXTS, Rig, bytes, numbers};

const MIDDLE: [u32; 2] = [8, 7];

#[test]
fn each_failed_test_is_named_with_the_values_compared() -> Result<()> {
    let rig = Rig::new()?;
    for context in CONTEXTS {
        let draws = rig.case("stages", context)?;
        let History { events, visible, color, .. } = rig.history(MIDDLE)?;
        let seen: Vec<_> = events
            .iter()
            .map(|it| (it.reason, bytes(it.after), it.depth.unwrap().after, it.stencil.unwrap().after))
            .collect();
        let green = [0, 102, 0, 255];
        let expected = [
            (None, [51, 0, 0, 255], 0.75, 5),
            (None, green, 0.5, 5),
            (Some(Test::Cull), green, 0.5, 5),
            (Some(Test::Scissor), green, 0.5, 5),
            (Some(Test::Discard), green, 0.5, 5),
            (Some(Test::Stencil), green, 0.5, 6),
            (Some(Test::Depth), green, 0.5, 6),
            (Some(Test::Depth), green, 0.5, 6),
            (Some(Test::Mask), green, 0.375, 6),
            (None, [51, 153, 153, 255], 0.125, 6),
        ];
        assert_eq!(seen, expected, "{context}");
        assert_eq!(events[1..].iter().map(|it| it.command).collect::<Vec<_>>(), draws);
        assert!(events.windows(2).all(|pair| pair[0].after == pair[1].before));
        assert_eq!((visible, color), (draws.last().copied(), events[9].after));
        assert_eq!(numbers(events[9].output), [0.2_f32, 0.2, 0.6, 0.0].map(f64::from));
        let verdicts = [5, 6, 7].map(|nth| events[nth].verdict().to_string());
        let expected = [
            "failed the stencil test: 7 EQUAL 5 is false under the mask 0x0f",
            "failed the depth test: 0.625 LESS 0.5 is false",
            "failed the depth test: 0.5 LESS 0.5 is false",
        ];
        assert_eq!(verdicts, expected, "{context}");
    }
    Ok(())
}

#[test]
fn a_draw_is_taken_apart_by_primitive_instance_and_part() -> Result<()> {
    let rig = Rig::new()?;
    for context in CONTEXTS {
        rig.case("layers", context)?;
        let events = rig.history(MIDDLE)?.events;
        let seen: Vec<_> = events[1..].iter().map(|it| (it.subject(), it.reason, bytes(it.after))).collect();
        let expected = [
            ("triangle 0", None, [51, 0, 0]),
            ("triangle 2", Some(Test::Depth), [51, 0, 0]),
            ("triangle 3", None, [102, 0, 0]),
            ("triangle 0", None, [102, 51, 0]),
            ("triangle 1, back face", None, [102, 102, 0]),
            ("point 1", None, [153, 102, 0]),
            ("triangle 1", None, [153, 102, 51]),
            ("triangle 1, instance 1", Some(Test::Discard), [153, 102, 51]),
            ("triangle 1, instance 2", None, [153, 102, 153]),
            ("triangle 0", None, [153, 153, 153]),
            ("triangle 0, draw 2", None, [153, 204, 153]),
        ];
        assert_eq!(
            seen,
            expected.map(|(name, reason, [r, g, b])| (name.to_owned(), reason, [r, g, b, 255])),
            "{context}"
        );
        assert_eq!((&events[5].vertices[..], &events[9].vertices[..]), (&[2, 1, 3][..], &[3, 4, 5][..]));
    }

    rig.case("crowd", "")?;
    let History { events, notes, .. } = rig.history(MIDDLE)?;
    assert_eq!(
        events.iter().map(|it| bytes(it.after)[0]).collect::<Vec<_>>(),
        (0..=48).chain([140]).collect::<Vec<_>>()
    );
    assert!(notes[0].contains("first 48"), "{notes:?}");

    rig.case("feedback", "")?;
    let colors: Vec<_> = rig.history(MIDDLE)?.events.iter().map(|it| bytes(it.after)).collect();
    assert_eq!(colors, [[51, 0, 0, 255], [51, 0, 0, 255], [0, 102, 0, 255]]);
    Ok(())
}

#[test]
fn the_samples_of_an_antialiased_edge_keep_their_own_colours() -> Result<()> {
    let rig = Rig::new()?;
    for context in ["&antialias", "&webgl1&antialias"] {
        rig.case("edge", context)?;
        let events = rig.history([8, 2])?.events;
        let samples: Vec<_> = events[1..].iter().map(|it| it.samples.unwrap()).collect();
        assert_eq!(samples, [[0.5, 0.5], [1.0, 0.5], [0.5, 0.5]], "{context}");
        for (event, expected) in events[1..].iter().zip([[128, 0, 0], [128, 128, 0], [0, 128, 102]]) {
            assert!(bytes(event.after).iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{context}: {event:?}");
        }
        assert_eq!(numbers(events[3].output), [0.0, 0.0, 0.8_f32.into(), 1.0]);
        assert_eq!(bytes(events[3].after), rig.picture()?.pixel(8, 2));
    }
    Ok(())
}

#[test]
fn float_and_integer_targets_give_their_exact_values() -> Result<()> {
    let rig = Rig::new()?;
    let draw = rig.case("formats", "")?[0];
    let level = f64::from(0.4_f32);
    let expected = [
        (3, [-3.0, 0.0, 0.0, 8.0], [1000.5, -0.25, 3.5, 14.5]),
        (3, [-1.0, 2.0, 0.0, 1.0], [-7.0, 2147483647.0, 0.0, 1.0]),
        (2, [0.0; 4], [4294967295.0, 16777217.0, 2.0, 3.0]),
        (2, [0.0, 0.0, 0.0, 1.0], [level, 0.0, 0.0, 1.0]),
    ];
    for (point, (count, before, after)) in (COLOR_ATTACHMENT0..).zip(expected) {
        let events = rig.history_of(ImagePick::of(ImageSource::Target(point)), Some(draw), [3, 1])?.events;
        let last = events.last().unwrap();
        assert_eq!(
            (events.len(), numbers(last.before), numbers(last.after), numbers(last.output)),
            (count, before, after, after)
        );
    }
    Ok(())
}

#[test]
fn a_pixel_is_followed_back_through_filters_blits_and_copies() -> Result<()> {
    let rig = Rig::new()?;
    let draws = rig.case("post", "")?;
    let back = |history: &History| {
        let (command, source) = history.origin().expect("a source");
        rig.history_of(source.image.pick(), Some(command), source.pixel)
    };
    let canvas = rig.history([14, 3])?;
    assert_eq!((bytes(canvas.color), canvas.visible), ([204, 0, 0, 255], Some(draws[2])));
    let resolved = back(&canvas)?;
    assert_eq!((resolved.pixel, resolved.events.last().unwrap().kind), ([1, 3], Kind::Blit));
    let scene = back(&resolved)?;
    assert_eq!((scene.visible, bytes(scene.color), scene.origin()), (Some(draws[0]), [102, 0, 0, 255], None));

    let depth = rig.history_of(ImagePick::of(ImageSource::Target(DEPTH_ATTACHMENT)), Some(draws[0]), [1, 3])?;
    let last = depth.events.last().unwrap();
    assert_eq!((depth.color, last.depth.unwrap().after, last.writes), (None, 13107.0 / 65535.0, true));

    let glow = &canvas.events.last().unwrap().sources[0];
    let copy = rig.history_of(glow.image.pick(), None, glow.pixel)?;
    assert_eq!((copy.pixel, copy.events[0].kind, copy.events[0].sources[0].pixel), ([7, 15], Kind::Copy, [15, 15]));
    Ok(())
}

/// The probes draw on a replay of their own, and take draws apart. None of that may show in the last colour.
#[test]
fn the_last_event_leaves_the_pictures_colour_in_every_scene() -> Result<()> {
    let rig = Rig::new()?;
    for folder in ["engines", "edges", "bugs"] {
        for entry in std::fs::read_dir(afterimage_tests::path("tests/pages").join(folder))? {
            let name = format!("{folder}/{}", entry?.file_name().display());
            rig.open(&format!("{name}?"))?;
            let picture = rig.picture()?;
            for [x, y] in [[picture.width / 2, picture.height / 2], [picture.width * 3 / 8, picture.height * 5 / 8]] {
                let history = rig.history([x, y]).map_err(|error| error.context(name.clone()))?;
                let (stored, shown) = (bytes(history.color), picture.pixel(x, y));
                // The picture has straight alpha.
                assert!(
                    stored == shown || stored[3] == shown[3] && shown[3] < 255,
                    "{name} at {x}, {y}: {stored:?} and {shown:?}"
                );
                assert!(
                    history.notes.iter().all(|note| note.starts_with("WebGL rejected")),
                    "{name}: {:?}",
                    history.notes
                );
            }
        }
    }
    Ok(())
}
