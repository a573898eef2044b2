use afterimage_tests::Result;

use super::{SCENE, Ui, assert_accessible, choose, enter, rows};
use crate::inspector::ui::query;

#[test]
fn buffers_and_meshes_show_what_the_page_gave_and_the_shader_made() -> Result<()> {
    let ui = Ui::inspecting(SCENE)?;
    ui.activate("corners")?;
    let table = rows(&ui, "Buffer contents")?;
    assert_eq!(table[0], "row byte position.x position.y colour.x colour.y colour.z colour.w");
    assert_eq!(table[3..], ["2 24 -1 1 1 0.4 0 1", "3 36 1 1 1 0.6 0 1"]);
    choose(&ui, "Layout", "hex")?;
    assert_eq!(rows(&ui, "Buffer contents")?[1], "0x00000000 00 00 80 bf 00 00 80 bf ff 00 00 ff 00 00 80 3f");
    choose(&ui, "Layout", "custom")?;
    enter(&ui, "Custom layout", "pad 8, ubyte2 rg, pad 2")?;
    assert_eq!(rows(&ui, "Buffer contents")?[2], "1 20 255 51");
    enter(&ui, "Custom layout", "vec5 wide")?;
    ui.expect_text("#view .note", "\"vec5\" is no type")?;
    choose(&ui, "Buffer", "camera")?;
    assert_eq!(rows(&ui, "Buffer contents")?[1..], ["distance float +0 2", "scale vec2 +8 0.5, 0.75"]);
    assert_accessible(&ui)?;

    ui.activate("Mesh")?;
    ui.settle()?;
    enter(&ui, "Instance", "1")?;
    assert_eq!(rows(&ui, "Vertices")?[6], "1 5 3 1 1 1 0.6 0 1 1");
    // The square is face on, so a click just inside its top right corner finds vertex 3, in the last row.
    let corner = format!(
        "(it => [it.x + it.width / 2 + it.height * 0.4, it.y + it.height * 0.1])({}.getBoundingClientRect())",
        query(".stage")
    );
    ui.click_at(ui.eval(&corner)?)?;
    ui.expect("[role=row][aria-rowindex='7'][aria-selected=true]")?;
    let picture = ui.canvas(".mesh canvas")?;
    assert_eq!([picture.pixel(picture.width / 2 + 20, picture.height / 2)[3], picture.pixel(60, 2)[3]], [255, 0]);

    ui.activate("Output")?;
    ui.expect_text("[role=grid]", "gl_Position.x")?;
    let table = rows(&ui, "Vertices")?;
    assert_eq!(table[1], "0 0 0 -1.5 -0.375 0 2 1 0 0 1 0");
    assert_eq!(table[12], "1 5 3 1.5 1.125 0 2 1 0.6 0 1 31");
    assert_accessible(&ui)?;
    ui.finish()
}

#[test]
fn a_webgl_1_draw_has_outputs_too() -> Result<()> {
    let ui = Ui::inspecting("inspector/webgl1.html")?;
    ui.activate("Mesh")?;
    ui.activate("Frustum")?;
    ui.expect_text("#view", "gl_Position.x")?;
    assert_eq!(
        rows(&ui, "Vertices")?[1..],
        ["0 0 -0.5 -0.25 -0.75 1 0 0", "1 1 0.5 -0.25 -0.75 1 2 0", "2 2 0 0.5 -0.75 1 1 3"]
    );
    ui.finish()
}
