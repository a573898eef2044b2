use afterimage_analysis::{
    outline::Outline,
    probe::{Fate, Fates, Loss, Side},
    protocol::Question,
};
use afterimage_tests::Result;

use super::{CONTEXTS, Rig};

/// One for each draw.
fn fates(rig: &Rig, case: &str, context: &str) -> Result<Vec<Fate>> {
    let draws = rig.case(case, context)?;
    let Fates { draws: told, unprobed } = rig.engine.ask(&Question::Fates)?;
    assert_eq!(unprobed, [], "{context}");
    Ok(draws.into_iter().map(|at| told.iter().find(|fate| fate.command == at).cloned().unwrap_or_default()).collect())
}

#[test]
fn a_lost_draw_gets_its_stage_and_a_nan_its_place() -> Result<()> {
    let rig = Rig::new()?;
    for context in CONTEXTS {
        let lost: Vec<_> = fates(&rig, "stages", context)?.into_iter().map(|fate| fate.lost).collect();
        let [
            None,
            Some(Loss::Culled { triangles: 1, is_clockwise: false }),
            Some(Loss::Scissored { scissor: [20, 0, 4, 4], covered: [0, 0, 16, 16] }),
            Some(Loss::Discarded { pixels: 256 }),
            Some(Loss::StencilFailed { pixels: 256, example: Some(stencil), changes_stencil: true }),
            Some(Loss::DepthFailed { pixels: 256, equal_pixels: 0, example: Some(behind), .. }),
            Some(Loss::DepthFailed { pixels: 256, equal_pixels: 256, example: Some(level), .. }),
            Some(Loss::ColorMasked { writes_depth: true, writes_stencil: false }),
            None,
        ] = lost[..]
        else {
            panic!("{context}: {lost:?}");
        };
        assert_eq!((stencil.reference, stencil.mask, stencil.stored), (7, 0x0f, 5));
        assert_eq!([behind.fragment, behind.stored, level.fragment, level.stored], [0.625, 0.5, 0.5, 0.5]);

        let all = fates(&rig, "geometry", context)?;
        let lost: Vec<_> = all.iter().map(|fate| fate.lost.clone()).collect();
        let [
            Some(Loss::Clipped { side: Some(Side::Far), .. }),
            Some(Loss::Degenerate { is_one_point: false, .. }),
            Some(Loss::NoPrimitive),
            Some(Loss::OffTarget { viewport: [40, 0, 16, 16], size: [16, 16] }),
            None,
            Some(Loss::NanVertices),
            None,
            None,
            None,
        ] = lost[..]
        else {
            panic!("{context}: {lost:?}");
        };
        let vertices = all.iter().filter_map(|fate| fate.nan_vertex.clone());
        let vertices: Vec<_> =
            vertices.map(|it| (it.count, it.total, it.first.index, it.attribute.map(|it| it.0))).collect();
        assert_eq!(vertices, [(1, 6, 4, Some("position".into())), (3, 3, 0, None)], "{context}");
        let outputs: Vec<_> = all.iter().filter_map(|fate| fate.nan_output.clone()).collect();
        let seen: Vec<_> =
            outputs.iter().map(|it| (it.pixels, it.value.map(|value| value.map(|it| it.to_string())))).collect();
        assert_eq!(seen, [(64, Some(["1", "NaN", "0", "-1"].map(String::from)))], "{context}");
    }
    for case in ["formats", "post", "feedback"] {
        assert!(fates(&rig, case, "")?.iter().all(|fate| *fate == Fate::default()), "{case}");
    }
    Ok(())
}

/// Probes learn of rejected calls from a replay whose draws are cut short, and the verdict from a full one.
#[test]
fn a_rehearsal_finds_the_same_rejected_calls_as_a_full_replay() -> Result<()> {
    let rig = Rig::new()?;
    let pages = ["index-type-mismatch", "short-color-buffer", "blur-in-place", "stale-depth-size", "integer-literal"];
    let mut total = 0;
    for page in pages.map(|name| format!("bugs/{name}")).into_iter().chain(["edges/errors-and-queries".into()]) {
        rig.open(&format!("{page}.html?"))?;
        rig.picture()?;
        let rehearsed: Outline = rig.engine.ask(&Question::Outline)?;
        total += rig.engine.ask::<Vec<(usize, u32)>>(&Question::Rejections)?.len();
        assert_eq!(rehearsed.marks, rig.engine.ask::<Outline>(&Question::Outline)?.marks, "{page}");
    }
    assert!(total >= 5, "only {total} calls were rejected");
    Ok(())
}
