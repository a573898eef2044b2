use std::collections::BTreeSet;

use afterimage_analysis::outline::{Item, Marks, Outline, search};

use afterimage_format::constants::{COLOR, DEPTH};

use crate::support::*;

/// One word a call: `fb1` binds a framebuffer, `fb0` the canvas, `(name` opens a group and `)` closes it.
fn frame(words: &str) -> String {
    let call = |word: &str| match word {
        "draw" => r#"drawArrays "POINTS", 0, 1"#.into(),
        "set" => "lineWidth 1".into(),
        "log" => r#"@log "log""#.into(),
        ")" => "@popGroup".into(),
        "fb0" => r#"bindFramebuffer "FRAMEBUFFER", null"#.into(),
        _ if word.starts_with('(') => format!(r#"@pushGroup "{}""#, &word[1..]),
        _ if word.starts_with("fb") => format!(r#"bindFramebuffer "FRAMEBUFFER", "framebuffer{}""#, &word[2..]),
        _ => format!(r#"framebufferTexture2D "FRAMEBUFFER", "COLOR_ATTACHMENT0", "TEXTURE_2D", "{word}", 0"#),
    };
    words.split(' ').map(call).collect::<Vec<_>>().join("\n")
}

fn outline(frames: &[&str]) -> Outline {
    let frames: Vec<_> = frames.iter().map(|words| frame(words)).collect();
    Outline::new(&mut tracker(&capture_of_frames(2, "", &frames.iter().map(String::as_str).collect::<Vec<_>>())))
}

/// The rows, each after a dot for every level.
fn drawn(outline: &Outline, collapsed: &[usize], filter: Option<&dyn Fn(usize) -> bool>) -> String {
    let rows = outline.rows(&BTreeSet::from_iter(collapsed.iter().copied()), filter).into_iter().map(|row| {
        let name = match row.item {
            Item::Command(command) => command.to_string(),
            Item::Node(node) => {
                outline.title(&outline.nodes[node]).to_string().split(" →").next().unwrap().replace(' ', "")
            }
        };
        ".".repeat(row.depth as usize) + &name
    });
    rows.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_pass_starts_at_the_bind_and_only_when_the_targets_differ() {
    let outline = outline(&["set fb1 texture1 draw set texture2 draw fb0 fb1 draw fb0 draw set", "draw"]);
    let passes: Vec<_> = outline.passes.iter().map(|pass| (pass.commands.clone(), pass.draws)).collect();
    assert_eq!(passes, [(0..5, 1), (5..10, 2), (10..13, 1), (13..14, 1)]);
}

#[test]
fn groups_go_inside_one_pass_and_around_several() {
    let outline = outline(&["(all (a fb1 draw set ) (b set fb2 draw ) ) log fb0 draw"]);
    let expected = "Frame1 .all ..Pass1 ...a ....0 ....1 ....2 ..Pass2 ...b ....3 ....4 ....5 .Pass3 ..log ..6 ..7";
    assert_eq!(drawn(&outline, &[], None), expected);
}

#[test]
fn unbalanced_and_endless_groups_lose_no_command() {
    assert_eq!(drawn(&outline(&[") (a draw", "set )"]), &[], None), "Frame1 .Pass1 ..a ...0 Frame2 .1");
    let deep = outline(&[&format!("{}draw", "(g ".repeat(50_000))]);
    assert!(drawn(&deep, &[], None).ends_with(".0"));
}

#[test]
fn collapsing_and_filtering_hide_rows() {
    let outline = outline(&["(a set ) set fb1 draw fb0 set draw"]);
    assert_eq!(drawn(&outline, &[1], None), "Frame1 .Pass1 .Pass2 ..4 ..5 ..6");
    assert_eq!(drawn(&outline, &[2, 3], None), "Frame1 .Pass1 ..a ..1 ..2 ..3 .Pass2");
    let draws = |command| outline.has(command, Marks::DRAW);
    assert_eq!(drawn(&outline, &[], Some(&draws)), "Frame1 .Pass1 ..3 .Pass2 ..6");
}

#[test]
fn search_needs_every_word_in_any_case() {
    let tracker = tracker(&capture("", &frame("fb1 log draw fb2")));
    assert_eq!(search(&tracker, "BIND framebuffer2"), [2]);
    assert_eq!(search(&tracker, "points"), [1]);
    assert_eq!([search(&tracker, "#2"), search(&tracker, "#3")], [vec![2], vec![]]);
}

#[test]
fn a_frame_ends_on_its_last_write_to_the_canvas_if_it_has_one() {
    let outline = outline(&["draw set fb1 draw", "draw set"]);
    assert_eq!([0..4, 4..6].map(|commands| outline.last_on_canvas(commands)), [Some(0), Some(4)]);
}

#[test]
fn a_pass_with_its_colours_masked_shows_its_depth() {
    for (mask, aspect) in [("false", DEPTH), ("true", COLOR)] {
        let capture = capture(&format!("colorMask false, false, false, {mask}"), &frame("draw"));
        assert_eq!(Outline::new(&mut tracker(&capture)).passes[0].result().unwrap().1, aspect);
    }
}
