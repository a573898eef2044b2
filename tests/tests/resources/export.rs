use std::fs;

use afterimage_tests::{Image, Result, afterimage};
use exr::prelude::read_first_flat_layer_from_file;
use serde_json::{Value, json};

use super::{SCENE, Ui};

#[test]
fn the_command_line_exports_each_kind_of_resource() -> Result<()> {
    let ui = Ui::new()?;
    ui.record(SCENE, "frame.json")?;
    let run = |args: &str| {
        afterimage(&ui.folder, &["export", "frame.json"].into_iter().chain(args.split(' ')).collect::<Vec<_>>())
    };
    let export = |args: &str| run(args)?.exited(0).map(|_| ui.folder.path().join(args.rsplit(' ').next().unwrap()));

    assert_eq!(Image::from_file(export("sky --face -Y --level 1 -o sky.png")?)?.pixels, [[30, 20, 30, 40]]);
    let floats = read_first_flat_layer_from_file(export("heights -o heights.exr")?)?;
    let top_left = floats.layer_data.channel_data.list.iter().map(|it| it.sample_data.value_by_flat_index(0).to_f32());
    assert_eq!(top_left.collect::<Vec<_>>(), [1.0, 1000.0, -2.0, 0.25], "A, B, G and R");
    assert_eq!(fs::read(export("camera -o camera.bin")?)?, [2.0_f32, 0.0, 0.5, 0.75].map(f32::to_le_bytes).concat());
    let table = fs::read_to_string(export("mesh --at 7 --outputs -o mesh.csv")?)?;
    assert_eq!(table.lines().nth(3), Some("2,3,1,1,1,0.6,0,1,-1,-0.5,1.5,0,2,1,0.6,0,1,30"));
    let gltf: Value = serde_json::from_slice(&fs::read(export("mesh -o mesh.gltf")?)?)?;
    assert_eq!((&gltf["accessors"][0]["count"], &gltf["accessors"][0]["max"]), (&json!(4), &json!([1.0, 1.0, 0.0])));
    assert!(fs::read_to_string(export("program1 --stage vertex -o it.vert")?)?.contains("id = gl_VertexID * 10"));

    let failures = [
        ("texture99 -o no.png", "no object \"texture99\""),
        ("sky -o no.jpg", ".png or .exr"),
        ("camera --level 1 -o no.bin", "are for images"),
        ("program1 -o no.glsl", "add --stage"),
        ("sky --level 2 -o no.png", "no image at level 2"),
    ];
    for (args, cause) in failures {
        let stderr = run(args)?.exited(2)?.stderr;
        assert!(stderr.contains(cause), "{args}: {stderr}");
    }
    assert!(!ui.folder.path().join("no.png").exists());
    Ok(())
}
