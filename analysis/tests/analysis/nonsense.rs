//! A file can hold any calls at all, and the reader's worker sees them before any replay has rejected one.

use std::rc::Rc;

use afterimage_analysis::{
    findings,
    mesh::{self, Draw},
    outline::{Item, Outline, search},
    reports,
    state::Tracker,
    statistics::Statistics,
    texels::ImageList,
    usage::Usage,
};
use afterimage_format::{
    Capture, Op,
    api::{Effect, Kind},
    call::Calls,
    constants::*,
    model::Frame,
};

use crate::support::*;

const ENUMS: [u32; 14] = [
    ARRAY_BUFFER,
    UNIFORM_BUFFER,
    TRANSFORM_FEEDBACK_BUFFER,
    PIXEL_PACK_BUFFER,
    TEXTURE_2D,
    TEXTURE_CUBE_MAP,
    TEXTURE_3D,
    TEXTURE_BASE_LEVEL,
    FRAMEBUFFER,
    COLOR_ATTACHMENT0,
    RGBA8,
    TEXTURE0,
    BLEND,
    u32::MAX,
];
const NUMBERS: [f64; 9] = [0.0, 0.0, 1.0, 2.0, 16.0, -1.0, 2_147_483_647.0, 4_294_967_295.0, 9e18];

fn random_capture(mut seed: u64) -> Rc<Capture> {
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % bound
    };
    let ops: Vec<_> = Op::ALL.iter().copied().filter(|op| op.effect() != Effect::Query).collect();
    let mut calls = Calls::default();
    for _ in 0..1500 {
        let (op, mut words) = (ops[below(ops.len())], Vec::new());
        for param in op.stored_params() {
            match param.kind {
                Kind::Enum(_) => words.push(ENUMS[below(ENUMS.len())].into()),
                Kind::Object(_) | Kind::Location => words.push(below(3) as f64),
                kind if kind.is_list() => words.extend([2.0, 1.0, NUMBERS[below(NUMBERS.len())]]),
                _ => words.push(NUMBERS[below(NUMBERS.len())]),
            }
        }
        calls.push(op, &words);
    }
    let Capture { context, setup, operands, links, .. } =
        Capture::clone(&capture(PROGRAM, r#"uniform1f "program1:tint", 1"#));
    let frames = [0..700, 700..700, 700..1500].map(|calls| Frame { calls, picture: None });
    let mut capture = Capture::new(context, setup, calls, operands, frames.into());
    capture.links = links;
    Rc::new(capture)
}

#[test]
fn any_calls_are_each_listed_once_and_reported_on() {
    for seed in 0..20 {
        let capture = random_capture(seed);
        let (mut tracker, commands) = (tracker(&capture), 0..capture.command_count());
        let rows = Outline::new(&mut tracker).rows(&Default::default(), None);
        let listed = rows.iter().map(|row| row.item).filter(|item| matches!(item, Item::Command(_)));
        assert!(listed.eq(commands.clone().map(Item::Command)), "seed {seed}");
        assert_eq!(search(&tracker, "(").len(), commands.len());
        for command in commands.step_by(150) {
            assert!(reports::pipeline(&mut tracker, command).is_some());
            assert!(reports::full_state(&mut tracker, command).is_some());
            assert!(reports::command(&mut tracker, command, |_| None).is_some());
        }
    }
}

#[test]
fn any_calls_are_each_counted_once_and_can_be_inspected() {
    for seed in 0..10 {
        let capture = random_capture(seed);
        let mut tracker = tracker(&capture);
        let outline = Outline::new(&mut tracker);
        let statistics = Statistics::new(&mut tracker, &outline);
        assert_eq!(
            (statistics.total.calls as usize, statistics.draws.len()),
            (capture.command_count(), capture.draw_count())
        );
        assert_eq!(Usage::new(&mut tracker).graph(&outline).len(), outline.passes.len());
        for at in statistics.draws.iter().map(|draw| draw.0) {
            let state = tracker.after(at).unwrap();
            ImageList::new(state);
            let is_small = |draw: &Draw| draw.parts.iter().all(|part| part.count <= 16);
            if let Some(draw) = Draw::of(capture.command(at).unwrap()).filter(is_small) {
                let (mesh, _) = mesh::assemble(&capture, state, &draw, Some(0), &Default::default());
                assert!(mesh.primitives().flatten().all(|row| (row as usize) < mesh.rows));
            }
        }
    }
}

#[test]
fn any_calls_can_be_checked_whichever_were_rejected() {
    for seed in 0..30 {
        let capture = random_capture(seed);
        let errors =
            [INVALID_OPERATION, INVALID_VALUE, INVALID_ENUM, INVALID_FRAMEBUFFER_OPERATION].into_iter().cycle();
        let rejections = (0..capture.calls.len()).step_by(2 + seed as usize % 5).zip(errors).collect();
        let found = findings::check(
            &mut Tracker::new(capture.clone(), Rc::new(rejections), Rc::default()),
            &Default::default(),
        );
        assert!(found.count(findings::Severity::Error) > 0);
        assert!(
            found.findings.iter().all(|it| it.command.is_some_and(|command| command < capture.command_count())),
            "seed {seed}"
        );
    }
}
