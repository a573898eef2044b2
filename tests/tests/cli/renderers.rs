//! A capture from one rasteriser or browser replays on the others.

use afterimage_tests::Result;

use super::Desk;

/// Options, and a word in the name of the renderer that they give.
const RENDERERS: &[(&[&str], &str)] = &[
    (&["--renderer", "swiftshader"], "SwiftShader"),
    #[cfg(target_os = "linux")]
    (&["--renderer", "mesa"], "llvmpipe"),
    (&["--browser", "firefox", "--renderer", "mesa"], if cfg!(target_os = "linux") { "llvmpipe" } else { "" }),
];

#[test]
fn captures_travel_and_differences_come_as_figures() -> Result<()> {
    let desk = Desk::new()?;
    for (source, _) in RENDERERS {
        desk.capture("edges/shadow-map.html?still", &[*source, &["--wait", "window.scene"]].concat())?.exited(0)?;
        let mut reference = None;
        // Its own renderer goes first, and must match exactly.
        let own_first = RENDERERS.iter().filter(|(target, _)| target == source);
        for (target, name) in own_first.chain(RENDERERS.iter().filter(|(target, _)| target != source)) {
            let run = desk.run(&[&["replay", "out.json", "-o", "out.png", "--json"], *target].concat())?;
            let report = run.json().map_err(|error| error.context(run.stderr.clone()))?;
            assert!(report["renderer"].as_str().unwrap().contains(name), "{report}");

            let picture = afterimage_tests::Image::from_file(desk.path("out.png"))?;
            let reference = reference.get_or_insert_with(|| picture.clone());
            let differing = picture.differing(reference);
            assert_eq!(report["frames"][0]["differing"], differing, "{source:?} on {target:?}");
            assert_eq!(run.status, Some((differing > 0).into()));

            // Rasterisers round differently everywhere, and disagree outright only along edges.
            let pairs = picture.pixels.iter().zip(&reference.pixels);
            let far = pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 8)).count();
            assert!(far * 50 < picture.pixels.len() && !picture.is_one_color(), "{source:?} on {target:?}: {far}");
        }
    }
    Ok(())
}
