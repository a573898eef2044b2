//! The image, zoomed and panned, and the texel under the pointer.

use afterimage_analysis::{protocol::PictureInfo, texels::TexelInfo, text::Line};
use leptos::prelude::*;

use super::Levels;
use crate::{
    engine::Answer,
    model::Bench,
    views::pixel,
    widgets::{Bitmap, Gesture, bitmap, link, stage, toggle},
};

const MOST_ZOOM: f64 = 512.0;
/// The share of the stage that a fitted image takes.
const FITTED: f64 = 0.96;

/// Where the image's top left lies on the stage, and how large a texel is, in CSS pixels.
#[derive(Clone, Copy, PartialEq)]
struct Placement {
    corner: [f64; 2],
    zoom: f64,
}

#[derive(Clone, Copy)]
pub struct Viewer {
    bench: Bench,
    image: Answer<TexelInfo>,
    levels: Levels,
    size: Memo<[f64; 2]>,
    room: RwSignal<[f64; 2]>,
    /// `None` fits the image to the stage.
    moved: RwSignal<Option<Placement>>,
    hovered: RwSignal<Option<[u32; 2]>>,
}

impl Viewer {
    pub fn new(bench: Bench, image: Answer<TexelInfo>, levels: Levels) -> Self {
        let size =
            Memo::new(move |_| image.get().map_or([1.0; 2], |it| [0, 1].map(|axis| it.chosen.image.size[axis].into())));
        let moved = RwSignal::new(None);
        Effect::watch(move || size.get(), move |_, _, _| moved.set(None), false);
        Self { bench, image, levels, size, room: RwSignal::new([0.0; 2]), moved, hovered: RwSignal::new(None) }
    }

    fn centred(self, zoom: f64) -> Placement {
        let (size, room) = (self.size.get(), self.room.get());
        Placement { corner: [0, 1].map(|axis| ((room[axis] - size[axis] * zoom) / 2.0).round()), zoom }
    }

    fn placement(self) -> Placement {
        let (size, room) = (self.size.get(), self.room.get());
        self.moved.get().unwrap_or_else(|| self.centred(FITTED * (room[0] / size[0]).min(room[1] / size[1])))
    }

    /// Texels count from the top left of the image as it shows.
    fn texel(self, place: [f64; 2]) -> Option<[u32; 2]> {
        let size = self.size.get();
        (0..2).all(|axis| (0.0..size[axis]).contains(&place[axis])).then(|| place.map(|it| it as u32))
    }

    fn texel_under(self, at: [f64; 2]) -> Option<[u32; 2]> {
        let Placement { corner, zoom } = self.placement();
        self.texel([0, 1].map(|axis| (at[axis] - corner[axis]) / zoom))
    }

    fn pinned(self) -> Option<[u32; 2]> {
        let route = self.bench.app.router.route.read();
        self.texel([route.get("x")?, route.get("y")?])
    }

    fn pin(self, texel: Option<[u32; 2]>) {
        self.bench.app.router.adjust(|route| match texel {
            Some([x, y]) => route.with("x", x).with("y", y),
            None => route.without("x").without("y"),
        });
    }

    fn handle(self, gesture: Gesture) {
        let Placement { corner, zoom } = self.placement();
        match gesture {
            Gesture::Drag { by, .. } => {
                self.moved.set(Some(Placement { corner: [0, 1].map(|it| corner[it] + by[it]), zoom }))
            }
            Gesture::Zoom { factor, at } => {
                let factor = (zoom * factor).clamp(MOST_ZOOM.recip(), MOST_ZOOM.max(zoom)) / zoom;
                let corner = [0, 1].map(|axis| at[axis] + (corner[axis] - at[axis]) * factor);
                self.moved.set(Some(Placement { corner, zoom: zoom * factor }));
            }
            Gesture::Hover(at) => self.hovered.set(at.and_then(|at| self.texel_under(at))),
            Gesture::Click(at) => self.pin(self.texel_under(at)),
            Gesture::Arrow(by) => {
                let from = self.pinned().map_or(self.size.get().map(|extent| extent / 2.0), |it| it.map(f64::from));
                self.hovered.set(None);
                self.pin(self.texel([0, 1].map(|axis| from[axis] + by[axis])).or(self.texel(from)));
            }
            Gesture::Reset => self.moved.set(None),
        }
    }

    /// The texel under the pointer, or else the pinned one.
    pub fn readout(self) -> Line {
        let describe = || {
            let ([x, y], image, display) =
                (self.hovered.get().or_else(|| self.pinned())?, self.image.get()?, self.levels.display.get());
            let texels = image.texels(&image.bytes)?;
            let row = if display.flipped { y } else { texels.size[1].checked_sub(y + 1)? };
            let place = Line::new().plain(format!("{x}, {y}")).dim("  GL ").plain(format!("{x}, {row}   "));
            Some(place.then(texels.describe([x, row], &display)?))
        };
        describe().unwrap_or_else(|| {
            Line::new().dim("Point at a texel to read it, or click to pin it. Drag and scroll to move.")
        })
    }

    /// Leads from the pinned texel to its history.
    pub fn history_link(self) -> Option<AnyView> {
        let ([x, y], at, height) = (self.pinned()?, self.bench.at()?, self.size.get()[1] as u32);
        let pixel = [x, if self.levels.display.get().flipped { height - 1 - y } else { y }];
        let title = "Every clear, blit and draw that touched the pinned texel".into();
        Some(link("history-link", title, "History".into_any(), move |route| pixel::opening(route, at, pixel)))
    }

    pub fn zoom_controls(self) -> AnyView {
        let exact = move || window().device_pixel_ratio().recip();
        let is_exact = move || self.moved.get().is_some_and(|it| it.zoom == exact());
        view! {
            {toggle("Fit", "Fit the image to the view", move || self.moved.get().is_none(), move || self.moved.set(None))}
            {toggle("1:1", "One texel to a pixel", is_exact, move || self.moved.set(Some(self.centred(exact()))))}
            <span class="zoom dim tally">{move || format!("{:.0}%", self.placement().zoom / exact() * 100.0)}</span>
        }
        .into_any()
    }

    pub fn view(self) -> AnyView {
        let canvas = bitmap("The image", move |canvas| {
            let (painting, [width, height]) = (self.levels.painting.get()?, self.size.get().map(|it| it as u32));
            Bitmap { size: &PictureInfo { width, height }, rgba: &painting.rgba }.draw(canvas)
        });
        let placed = move |first: [f64; 2], extent: [f64; 2]| {
            let Placement { corner, zoom } = self.placement();
            let ([left, top], [width, height]) =
                ([0, 1].map(|it| corner[it] + first[it] * zoom), extent.map(|it| it * zoom));
            format!("left: {left}px; top: {top}px; width: {width}px; height: {height}px")
        };
        let pin =
            move || self.pinned().map(|it| view! { <div class="pin" style=placed(it.map(f64::from), [1.0; 2])></div> });
        let is_magnified = move || self.placement().zoom >= 1.0;
        let content = view! {
            <div class="texels" data-magnified=is_magnified style=move || placed([0.0; 2], self.size.get())>{canvas}</div>
            {pin}
        };
        let label = "The image. Arrow keys move the pinned texel, plus and minus zoom, and Home fits.";
        stage(label, self.room, content.into_any(), move |gesture| self.handle(gesture))
    }
}
