//! Two captures lead to what was changed between them.

use std::fs;

use afterimage_analysis::diff::{Diff, Kind};
use afterimage_format::file;
use afterimage_tests::{Result, Session, afterimage};
use anyhow::{Context, ensure};

use super::{compare, record, scenes};
use crate::{cli::assert_says, recorder::check_each};

/// Each page with its first cause's kind, and words of its message.
const FAULTS: [(&str, Kind, &str); 14] = [
    ("behind-the-camera", Kind::Uniform, "`centre`"),
    ("blur-in-place", Kind::Framebuffer, "feedback loop"),
    ("clockwise-fan", Kind::Buffer, "attribute `position`"),
    ("coplanar-decal", Kind::State, "`DEPTH_FUNC`"),
    ("index-type-mismatch", Kind::Argument, "`type`"),
    ("integer-literal", Kind::Shader, "float stripe"),
    ("missing-coordinate", Kind::Buffer, "NaN"),
    ("missing-mipmaps", Kind::Texture, "no mipmaps"),
    ("misspelt-uniform", Kind::Uniform, "`baseColour`"),
    ("scissor-from-top", Kind::State, "`SCISSOR_BOX`"),
    ("short-color-buffer", Kind::Buffer, "attribute `tint`, vertex 4"),
    ("stale-depth-size", Kind::Framebuffer, "`DEPTH_ATTACHMENT`"),
    ("texcoords-not-enabled", Kind::Attribute, "attribute `texcoord`"),
    ("zero-length-light", Kind::Uniform, "`toLight`"),
];

fn expect_only(diff: &Diff, kind: Kind, words: &str) -> Result<()> {
    let causes = &diff.first.as_ref().context("no draw differs")?.causes;
    let is_it = matches!(&causes[..], [it] if it.kind == kind && it.message.contains(words));
    ensure!(is_it && !diff.same && diff.pixels > 0, "expected {words}, in {:#?}", diff.details());
    ensure!(causes[0].remaining == (kind != Kind::Order).then_some(0), "{:#?}", diff.details());
    Ok(())
}

#[test]
fn each_planted_fault_is_the_one_cause_in_both_directions() -> Result<()> {
    let session = Session::new()?;
    let engine = session.engine()?;
    check_each(scenes("bugs")?, |scene| {
        let &(_, kind, words) = FAULTS.iter().find(|(name, ..)| scene.contains(name)).context("it is not listed")?;
        let (fixed, broken) = (record(&session, &format!("{scene}?fixed"))?, record(&session, scene)?);
        expect_only(&compare(&engine, &fixed, &broken)?, kind, words)?;
        expect_only(&compare(&engine, &broken, &fixed)?, kind, words)
    });
    Ok(())
}

#[test]
fn each_kind_of_change_reads_as_such() -> Result<()> {
    let session = Session::new()?;
    let (engine, plain) = (session.engine()?, record(&session, "regress/changes.html")?);
    let against = |query: &str| compare(&engine, &plain, &record(&session, &format!("regress/changes.html?{query}"))?);
    let capture = file::read(plain.clone())?;
    let draws: Vec<_> = (0..capture.command_count()).filter(|&it| capture.command(it).unwrap().op.is_draw()).collect();

    // Each comes with changes that do not matter. The number is that of A's draw that differs first.
    let changes = [
        ("gain", Kind::Uniform, "uniform `gain` was 1 and is now 0.5, set by uniform1f", Some(2)),
        ("block", Kind::Uniform, "uniform `roughness` was 0.3 and is now 0.03 (block `Water`", Some(0)),
        ("shader", Kind::Shader, "+ color = vec4(base - deep.rgb", Some(0)),
        (
            "texel",
            Kind::Texture,
            "texel 2,1 was (0, 0, 0, 1) and is now (1, 0, 0, 1), uploaded by texSubImage2D",
            Some(0),
        ),
        ("filter", Kind::Texture, "`TEXTURE_MAG_FILTER` of `grain`", Some(0)),
        ("clear", Kind::State, "`COLOR_CLEAR_VALUE`", Some(0)),
        ("no-extension", Kind::Extension, "`EXT_color_buffer_float`", Some(0)),
        ("insert", Kind::Inserted, "was inserted", None),
        ("remove", Kind::Removed, "was removed", Some(1)),
        ("move&gain", Kind::Uniform, "`gain`", Some(2)),
    ];
    check_each(changes, |&(query, kind, words, draw)| {
        let diff = against(&format!("{query}&renumber&idle&comment=other"))?;
        expect_only(&diff, kind, words)?;
        let (first, counts) = (diff.first.unwrap(), [diff.draws.inserted.len(), diff.draws.removed.len()]);
        ensure!(first.a == draw.map(|it| draws[it]), "it names {:?}", first.a);
        ensure!(counts == ["insert", "remove"].map(|it| usize::from(it == query)), "{counts:?} came and went");
        ensure!(
            first.label.as_deref() == Some("water") && (first.route.len() == 1 || kind == Kind::Extension),
            "{first:?}"
        );
        Ok(())
    });

    let swapped = against("swap")?;
    expect_only(&swapped, Kind::Order, "the order changed")?;
    assert_eq!(swapped.draws.reordered.len(), 1);
    let both = against("block&texel&idle")?.first.unwrap();
    let mut names: Vec<_> = both.causes.iter().map(|cause| cause.name.as_str()).collect();
    names.sort_unstable();
    assert_eq!(names, ["grain", "roughness"]);

    let harmless = against("move&renumber&idle&leak")?;
    assert!(harmless.same && harmless.first.is_none(), "{:#?}", harmless.details());
    assert_eq!(harmless.draws.reordered.len(), 1);
    let [leak] = &harmless.growth[..] else { panic!("{:?}", harmless.growth) };
    assert_eq!((leak.kind.as_str(), leak.objects, leak.bytes), ("buffer", 4, 4000));
    assert!(leak.stack.iter().any(|site| site.function == "leak"));
    Ok(())
}

#[test]
fn the_command_gives_its_json_and_its_status() -> Result<()> {
    let (session, folder) = (Session::new()?, tempfile::tempdir()?);
    for (name, query) in [("a", ""), ("again", "renumber"), ("b", "gain&label=%1B[2Jlake")] {
        fs::write(folder.path().join(name), record(&session, &format!("regress/changes.html?{query}"))?)?;
    }
    let same = afterimage(&folder, &["diff", "a", "again", "--json"])?.exited(0)?.json()?;
    assert_eq!((&same["same"], &same["pixels"], same["first"].is_null()), (&true.into(), &0.into(), true));
    let differs = afterimage(&folder, &["diff", "a", "b", "--json"])?.exited(1)?.json()?;
    assert_eq!((&differs["same"], &differs["pixels"]), (&false.into(), &(24 * 16).into()));
    assert_eq!((&differs["first"]["causes"][0]["name"], differs["first"]["b"].is_u64()), (&"gain".into(), true));
    let text = afterimage(&folder, &["diff", "a", "b"])?.exited(1)?.stdout;
    assert_says(
        &text,
        &["384 of 9,216 pixels differ", "of `\\u001b[2Jlake`", "at changes.html:", "restores the result"],
    );
    assert_says(&afterimage(&folder, &["diff", "a", "missing"])?.exited(2)?.stderr, &["cannot read missing"]);
    Ok(())
}
