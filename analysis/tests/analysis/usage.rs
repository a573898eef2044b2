use afterimage_analysis::{
    outline::Outline,
    statistics::{Statistics, Timing},
    usage::{Role, Usage, lanes},
};

use crate::support::{PROGRAM, capture, tracker};

const TARGET: &str = r#"
    bindFramebuffer "FRAMEBUFFER", "framebuffer1"
    framebufferTexture2D "FRAMEBUFFER", "COLOR_ATTACHMENT0", "TEXTURE_2D", "texture1", 0
    framebufferRenderbuffer "FRAMEBUFFER", "DEPTH_ATTACHMENT", "RENDERBUFFER", "renderbuffer1"
"#;

#[test]
fn reads_and_writes_link_the_passes() {
    let frame = r#"
        clear "COLOR_BUFFER_BIT"
        drawArrays "TRIANGLES", 0, 3
        bindFramebuffer "FRAMEBUFFER", null
        bindTexture "TEXTURE_2D", "texture1"
        drawArrays "TRIANGLES", 0, 3
        bindFramebuffer "FRAMEBUFFER", "framebuffer1"
        bindTexture "TEXTURE_2D", null
        enable "DEPTH_TEST"
        depthMask false
        drawArrays "TRIANGLES", 0, 3
    "#;
    let mut tracker = tracker(&capture(&format!("{PROGRAM}{TARGET}"), frame));
    let usage = Usage::new(&mut tracker);
    let uses =
        |id: &str| usage.of(Some(id.parse().unwrap())).iter().map(|it| (it.command, it.role)).collect::<Vec<_>>();
    assert_eq!(uses("texture1"), [(0, Role::Cleared), (1, Role::DrawnTo), (4, Role::Sampled), (9, Role::DrawnTo)]);
    assert_eq!(uses("renderbuffer1"), [(9, Role::Tested)]);
    assert!(
        usage.caveat("texture2".parse().unwrap(), 0).is_some()
            && usage.caveat("texture1".parse().unwrap(), 0).is_none()
    );

    let graph = usage.graph(&Outline::new(&mut tracker));
    let flows: Vec<Vec<_>> =
        graph.iter().map(|node| node.inputs.iter().map(|it| (it.from, it.is_continued)).collect()).collect();
    assert_eq!(flows, [vec![], vec![(0, false)], vec![(0, true)]]);
    assert_eq!(lanes(&graph), [(0, 0)].into());
}

#[test]
fn only_net_changes_keep_draws_apart() {
    let frame = r#"
        drawArrays "TRIANGLE_FAN", 0, 5
        uniform4f "program1:tint", 1, 0, 0, 0
        uniform4f "program1:tint", 0, 0, 0, 0
        blendFunc "ONE", "ONE"
        drawArraysInstanced "TRIANGLE_FAN", 5, 4, 10
        enable "BLEND"
        enable "BLEND"
        bindBuffer "ARRAY_BUFFER", "buffer1"
        bufferData "ARRAY_BUFFER", {"floats": [1, 2]}, "STATIC_DRAW"
        drawArrays "LINE_LOOP", 0, 3
    "#;
    let mut tracker = tracker(&capture(PROGRAM, frame));
    let outline = Outline::new(&mut tracker);
    let Statistics { total, draws, .. } = Statistics::new(&mut tracker, &outline);
    let draws: Vec<_> = draws.iter().map(|draw| (draw.2, draw.3.names().join(", "))).collect();
    assert_eq!(
        draws,
        [(3, "target".into()), (20, String::new()), (3, "blend, primitive or index type, upload".into())]
    );
    assert_eq!((total.calls, total.uploaded_bytes, total.changes, total.redundant), (10, 8, 5, 1));
}

#[test]
fn a_run_shares_its_median_time() {
    let samples = [vec![9.0, 4.0], vec![1.0, 6.0], vec![2.0, 90.0]];
    assert_eq!(Timing::medians(&[vec![3], vec![5, 8]], &samples), [(3, 2.0), (5, 3.0), (8, 3.0)]);
}
