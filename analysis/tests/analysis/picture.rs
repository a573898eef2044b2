use afterimage_analysis::picture::Pixels;

fn thumbnail(row: &[[u8; 4]], stretch: bool) -> Vec<u8> {
    Pixels { width: row.len() as u32, height: 1, rgba: row.concat() }.thumbnail(2, stretch).rgba
}

#[test]
fn thumbnails_average_and_are_opaque() {
    assert_eq!(thumbnail(&[[10, 0, 0, 0], [30, 0, 0, 0], [7, 8, 9, 0]], false), [20, 0, 0, 255, 7, 8, 9, 255]);
}

#[test]
fn thumbnails_show_masks_and_stretched_depth_as_grey() {
    assert_eq!(thumbnail(&[[0, 0, 0, 9], [0, 0, 0, 255]], false), [9, 9, 9, 255, 255, 255, 255, 255]);
    assert_eq!(thumbnail(&[[250, 250, 250, 255], [255; 4]], true), [0, 0, 0, 255, 255, 255, 255, 255]);
}
