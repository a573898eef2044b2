//! Pixel history and overlays on the command line and in the inspector.

use afterimage_tests::{Image, Result, afterimage};
use serde_json::json;

use crate::inspector::{accessibility::violations, ui::Ui};

#[test]
fn the_command_line_prints_a_history_and_saves_an_overlay() -> Result<()> {
    let ui = Ui::new()?;
    ui.record("probes/cases.html?case=stages", "stages.json")?;
    ui.record("probes/cases.html?case=post", "post.json")?;
    let run = |args: &str| afterimage(&ui.folder, &args.split(' ').collect::<Vec<_>>());

    let events = &run("pixel stages.json 8 7 --json")?.exited(0)?.json()?["events"];
    assert_eq!(
        (&events[0]["name"], &events[0]["passed"], &events[0]["reason"]),
        (&json!("clear"), &json!(true), &json!(null))
    );
    assert_eq!((&events[6]["passed"], &events[6]["reason"]), (&json!(false), &json!("depth test")));
    assert_eq!(
        (&events[9]["before"], &events[9]["after"]),
        (&json!([0.0, 0.4, 0.0, 1.0]), &json!([0.2, 0.6, 0.6, 1.0]))
    );
    assert!(run("pixel stages.json 16 0")?.exited(2)?.stderr.contains("outside the target, which is 16×16"));

    let text = run("pixel post.json 14 3 --follow")?.exited(0)?.stdout;
    let titles: Vec<_> =
        text.lines().filter_map(|line| line.strip_prefix("Pixel ")?.split_once(" of ")).map(|it| it.0).collect();
    assert_eq!(titles, ["14, 3", "1, 3", "1, 3"], "{text}");

    let summary = run("replay stages.json --overlay overdraw -o heat.png --json")?.exited(0)?.json()?;
    let key = &summary["overlay"]["legend"][4];
    assert_eq!((&key["meaning"], &key["pixels"]), (&json!("6 to 9"), &json!(256)));
    assert_eq!(json!(Image::from_file(ui.folder.path().join("heat.png"))?.pixel(3, 3)[..3]), key["color"]);
    Ok(())
}

#[test]
fn a_click_on_the_picture_picks_the_draw_and_leads_back_to_the_scene() -> Result<()> {
    let ui = Ui::inspecting("probes/cases.html?case=overlays")?;
    let before = ui.picture()?;
    let click = |ui: &Ui, [x, y]: [u32; 2]| -> Result<()> {
        let place = format!(
            "(box => [box.x + box.width * {x}.5 / 16, box.y + box.height * {y}.5 / 16])(document.querySelector('#picture canvas').getBoundingClientRect())"
        );
        ui.click_at(ui.eval(&place)?)?;
        ui.expect_text("#view .headline", &format!("Pixel {x}, {y} of canvas"))
    };
    click(&ui, [3, 12])?;
    ui.expect_text("#history .failed", "failed the depth test: 0.5 LESS 0.25 is false")?;
    ui.expect_text("#history [aria-current=true]", "visible")?;
    ui.expect_selected(ui.text("#history [aria-current=true] .command")?[1..].parse()?)?;
    assert_eq!(ui.picture()?.differing(&before), 0, "the picture that was clicked on stays");

    ui.run("const list = document.querySelector('select[aria-label=Overlay]'); list.value = 'highlight'; list.dispatchEvent(new Event('change', { bubbles: true }))")?;
    ui.expect_text("#legend", "covered 64 px")?;
    ui.activate("Pass")?;
    ui.expect_text("#legend", "covered 160 px")?;
    assert_eq!(ui.picture()?.pixel(12, 0), [255, 60, 220, 255]);
    assert_eq!(violations(&ui)?, [""; 0]);

    ui.record("probes/cases.html?case=post", "post.json")?;
    ui.visit("?file=files/post.json")?;
    ui.settle()?;
    ui.expect_verdict("exact")?;
    click(&ui, [14, 3])?;
    for image in ["Pixel 1, 3 of texture", "Pixel 1, 3 of renderbuffer"] {
        ui.activate("Follow")?;
        ui.expect_text("#view .headline", image)?;
    }
    ui.expect_text("#history [aria-current=true] [data-name=output]", "0.4, 0, 0, 1")?;

    ui.activate("Textures")?;
    ui.click(".image-strip button[title^=depth]")?;
    ui.settle()?;
    ui.click("#view .stage")?;
    ui.activate("History")?;
    ui.expect_text("#view .headline", "DEPTH_COMPONENT16")?;
    ui.finish()
}
