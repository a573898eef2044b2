//! Pairing the draws of two captures, and comparing their objects and pictures.

use afterimage_analysis::{
    diff::{Both, Changes, align::Alignment, growth, writes::Writes},
    picture::{Leeway, Pixels},
};
use afterimage_format::Capture;
use serde_json::json;

use crate::support::{PROGRAM, capture, tracker};

/// Draws of one mesh, each with its own tint, and all with one `time`.
fn frame(tints: &[u32], time: u32) -> Writes {
    let draw = |tint| format!("uniform4f \"program1:tint\", {tint}, 0, 0, 1\ndrawArrays \"TRIANGLES\", 0, 3\n");
    let calls = format!("uniform1f \"program1:weights[0]\", {time}\n") + &tints.iter().map(draw).collect::<String>();
    Writes::new(&mut tracker(&capture(PROGRAM, &calls)))
}

fn partners_of_b(a: &Writes, b: &Writes) -> Vec<Option<usize>> {
    Alignment::new(Both { a: &a.list, b: &b.list }).partners.b
}

#[test]
fn draws_keep_their_partners_through_any_insertions_and_removals() {
    let mut state = 11_u64;
    let mut random = |below: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    for round in 0..40 {
        let old: Vec<_> = (0..12).collect();
        let mut new = old.clone();
        for fresh in 0..random(4) {
            // One that takes another's place is a changed draw, so a round does one or the other.
            let place = random(new.len());
            if round % 4 < 2 {
                new.remove(place);
            } else {
                new.insert(place, 100 + fresh as u32);
            }
        }
        let expected: Vec<_> = new.iter().map(|tint| old.iter().position(|it| it == tint)).collect();
        assert_eq!(partners_of_b(&frame(&old, 0), &frame(&new, round % 2)), expected, "{new:?}");
    }
}

#[test]
fn a_moved_draw_is_the_only_one_out_of_order_and_a_changed_one_keeps_its_place() {
    let (a, b) = (frame(&[0, 1, 2, 3, 4], 0), frame(&[4, 0, 1, 9, 3], 1));
    let alignment = Alignment::new(Both { a: &a.list, b: &b.list });
    assert_eq!(alignment.partners.b, [4, 0, 1, 2, 3].map(Some));
    assert_eq!(alignment.in_order(), [(0, 1), (1, 2), (2, 3), (3, 4)]);
}

#[test]
fn a_stretch_too_long_for_one_table_is_paired_all_the_same() {
    let old: Vec<_> = (0..2100).map(|index| index % 700).collect();
    let new = [&old[..1000], &old[1001..]].concat();
    let expected: Vec<_> = (0..1000).chain(1001..2100).map(Some).collect();
    assert!(partners_of_b(&frame(&old, 0), &frame(&new, 1)) == expected);
}

#[test]
fn the_list_of_pairs_follows_from_the_changes() {
    let pair = |a, b| Both { a, b };
    let (reordered, changed) = (vec![pair(13, 20)], vec![pair(12, 23)]);
    let changes = Changes { inserted: vec![22], removed: vec![11], reordered, changed, ..Changes::default() };
    let list = changes.pairings(Both { a: &[10, 11, 12, 13], b: &[20, 21, 22, 23] });
    let rows: Vec<_> = list.iter().map(|it| json!([it.commands.a, it.commands.b, it.change])).collect();
    let expected = json!([
        [13, 20, "reordered"],
        [10, 21, ""],
        [11, null, "removed"],
        [null, 22, "inserted"],
        [12, 23, "changed"]
    ]);
    assert_eq!(json!(rows), expected);
}

#[test]
fn shifted_lines_are_no_growth() {
    let with_buffers = |lines: &[u32]| {
        let mut capture = Capture::clone(&capture("", ""));
        for (index, line) in lines.iter().enumerate() {
            let site = json!({ "function": "load", "url": "http://a/app.js", "line": line, "column": 1 });
            let object = json!({ "id": format!("buffer{}", index + 1), "stack": index, "bytes": 100 });
            capture.sites.push(serde_json::from_value(site).unwrap());
            capture.stacks.push(vec![index]);
            capture.objects.push(serde_json::from_value(object).unwrap());
        }
        capture
    };
    let grown = growth(Both { a: &with_buffers(&[10, 20]), b: &with_buffers(&[11, 21, 21, 21]) });
    let lines: Vec<_> = grown.iter().map(ToString::to_string).collect();
    assert_eq!(lines, ["buffer: +2 (1 → 3), +200 B, created at app.js:21"]);
}

#[test]
fn leeway_passes_over_small_and_masked_differences() {
    let picture =
        |reds: [u8; 4]| Pixels { width: 2, height: 2, rgba: reds.iter().flat_map(|&it| [it, 0, 0, 255]).collect() };
    let (a, b) = (picture([0; 4]), picture([0, 3, 9, 200]));
    let differing = |tolerance, masks: &[_]| Leeway { tolerance, masks: masks.into() }.difference(&a, &b).differing;
    assert_eq!([differing(0, &[]), differing(3, &[]), differing(3, &[[1, 0, u32::MAX, 1]])], [3, 2, 1]);
}
