//! The mesh in 3D. A click selects the nearest vertex.

use std::{f64::consts::FRAC_PI_2, sync::Arc};

use afterimage_analysis::{
    mesh::{Camera, Look, Mesh, Scene, Space},
    protocol::PictureInfo,
};
use leptos::prelude::*;

use super::Options;
use crate::{
    engine::Answer,
    widgets::{Bitmap, Gesture, bitmap, empty, stage},
};

const RADIANS_PER_PIXEL: f64 = 0.01;
const KEY_PIXELS: f64 = 15.0;
/// The CPU draws it, so a large screen gets fewer pixels than it has.
const MOST_PIXELS: f64 = 1_000_000.0;

pub(super) fn view(
    mesh: Answer<Mesh>,
    options: Options,
    look: Memo<Look>,
    selected: RwSignal<Option<usize>>,
) -> AnyView {
    let build = move |_: Option<&_>| {
        let mesh = mesh.get()?;
        Scene::new(&mesh, &mesh.bytes, options.space.get(), options.position.get().as_deref()).map(Arc::new)
    };
    let scene = Memo::new_with_compare(build, |_, _| true);
    let (room, moved) = (RwSignal::new([0.0_f64; 2]), RwSignal::new(None::<Camera>));
    Effect::watch(move || options.space.get(), move |_, _, _| moved.set(None), false);
    let density = move || window().device_pixel_ratio().min((MOST_PIXELS / (room.get()[0] * room.get()[1])).sqrt());
    let size = move || room.get().map(|extent| (extent * density()) as usize);

    let canvas = bitmap("The mesh", move |canvas| {
        let (scene, size) = (scene.get()?, size());
        let rgba = scene.paint(&moved.get().unwrap_or(scene.first_camera()), &look.get(), size);
        Bitmap { size: &PictureInfo { width: size[0] as u32, height: size[1] as u32 }, rgba: &rgba }.draw(canvas)
    });
    let handle = move |gesture| {
        let Some(scene) = scene.get() else { return };
        let (camera, turns) = (moved.get().unwrap_or(scene.first_camera()), scene.space != Space::Screen);
        match gesture {
            Gesture::Drag { by, is_plain } => moved.set(Some(dragged(camera, by, turns && is_plain, room.get()))),
            Gesture::Arrow(by) => moved.set(Some(dragged(camera, by.map(|it| it * KEY_PIXELS), turns, room.get()))),
            Gesture::Zoom { factor, at } => moved.set(Some(zoomed(camera, factor, at, room.get()))),
            Gesture::Click(at) => selected.set(scene.pick(&camera, size(), at.map(|it| it * density()))),
            Gesture::Reset => moved.set(None),
            Gesture::Hover(_) => {}
        }
    };
    let has_nothing = move || scene.read().is_none() && !mesh.is_pending();
    let nothing =
        move || has_nothing().then(|| empty("This draw has no attributes. Output shows what its shader makes."));
    let label = "The mesh. Arrow keys turn it, plus and minus zoom, and Home resets.";
    stage(label, room, view! { <div class="mesh">{nothing} {canvas}</div> }.into_any(), handle)
}

fn dragged(camera: Camera, by: [f64; 2], turns: bool, room: [f64; 2]) -> Camera {
    if !turns {
        return Camera { pan: [0, 1].map(|axis| camera.pan[axis] + by[axis] * 2.0 / room[1]), ..camera };
    }
    let pitch = (camera.pitch + by[1] * RADIANS_PER_PIXEL).clamp(-FRAC_PI_2, FRAC_PI_2);
    Camera { yaw: camera.yaw + by[0] * RADIANS_PER_PIXEL, pitch, ..camera }
}

/// What lies under the pointer stays there.
fn zoomed(camera: Camera, factor: f64, at: [f64; 2], room: [f64; 2]) -> Camera {
    let pointer = [0, 1].map(|axis| (2.0 * at[axis] - room[axis]) / room[1]);
    let pan = [0, 1].map(|axis| pointer[axis] + (camera.pan[axis] - pointer[axis]) * factor);
    Camera { zoom: camera.zoom * factor, pan, ..camera }
}
