use afterimage_analysis::{
    probe::overlay::{Overlaid, Overlay},
    protocol::{Encoding, Question},
};
use afterimage_tests::{Image, Result};

use super::{CONTEXTS, Rig};

/// The middle row, with the index in the legend of each pixel's colour, or a dot.
fn row(rig: &Rig, overlay: Overlay, at: usize, is_pass: bool) -> Result<String> {
    let (question, mut png) =
        (Question::Overlay { overlay, at: Some(at), is_pass, skip: vec![], encoding: Encoding::Png }, vec![]);
    let Overlaid { legend, .. } = rig.engine.ask_for_bytes(&question, &mut png)?;
    let picture = Image::from_png(&png)?;
    let key = |x| legend.iter().position(|key| key.color == picture.pixel(x, 8)[..3]);
    Ok((0..16).map(|x| key(x).map_or(".".into(), |key| key.to_string())).collect())
}

#[test]
fn each_overlay_marks_the_columns_that_it_should() -> Result<()> {
    let rig = Rig::new()?;
    for context in CONTEXTS {
        let last = rig.case("overlays", context)?[2];
        for (overlay, of_draw, of_pass) in [
            (Overlay::Highlight, "..000000........", "00000000....00.."),
            (Overlay::Depth, "..00111.........", "1100111.....11.."),
            (Overlay::Stencil, "..11000.........", "1111000.....11.."),
            (Overlay::BackFaces, "..11111.........", "1111111.....00.."),
            (Overlay::Viewport, "3.111130.......2", "31111130....11.2"),
            (Overlay::Overdraw, "..00000.........", "0011000.....00.."),
        ] {
            assert_eq!(
                [row(&rig, overlay, last, false)?, row(&rig, overlay, last, true)?],
                [of_draw, of_pass],
                "{overlay:?}{context}"
            );
        }
        // Two sides and the diagonal. An edge between two columns may go to either.
        let edges = row(&rig, Overlay::Wireframe, last, false)?;
        assert!(edges.matches('0').count() == 3 && edges.ends_with("......."), "{edges}");

        let draws = rig.case("geometry", context)?;
        assert_eq!(row(&rig, Overlay::Nan, draws[0], true)?, "0000............", "{context}");
        assert_eq!(row(&rig, Overlay::Clipping, draws[0], false)?, "3".repeat(16), "{context}");
        assert_eq!(row(&rig, Overlay::Clipping, draws[7], false)?, "....11..........", "{context}");
        assert_eq!(row(&rig, Overlay::Clipping, draws[8], false)?, "......0.........", "{context}");
    }
    Ok(())
}
