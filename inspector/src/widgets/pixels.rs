//! Pictures from the engine, on 2D canvases.

use std::{ops::Range, sync::Arc};

use afterimage_analysis::protocol::{PictureInfo, Thumbnail};
use leptos::{html::Canvas, prelude::*};
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

use crate::engine::Reply;

/// RGBA bytes, top row first.
pub struct Bitmap<'a> {
    pub size: &'a PictureInfo,
    pub rgba: &'a [u8],
}

impl Bitmap<'_> {
    pub fn draw(&self, canvas: &HtmlCanvasElement) -> Option<()> {
        canvas.set_width(self.size.width);
        canvas.set_height(self.size.height);
        let image = ImageData::new_with_u8_clamped_array(Clamped(self.rgba), self.size.width).ok()?;
        let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        context.put_image_data(&image, 0.0, 0.0).ok()
    }
}

/// A canvas that `draw` fills, again whenever a signal that it reads changes.
pub fn bitmap(label: impl Into<String>, draw: impl Fn(&HtmlCanvasElement) -> Option<()> + 'static) -> AnyView {
    let canvas = NodeRef::<Canvas>::new();
    Effect::new(move || {
        if let Some(canvas) = canvas.get() {
            draw(&canvas).unwrap_or_else(|| canvas.set_width(0));
        }
    });
    view! { <canvas class="bitmap" role="img" aria-label=label.into() width="0" height="0" node_ref=canvas></canvas> }
        .into_any()
}

/// The answer to `Thumbnails` or `Filmstrip`.
pub struct Thumbnails(pub Arc<Reply<Vec<Thumbnail>>>);

impl Thumbnails {
    fn place(&self, index: usize) -> Range<usize> {
        let length = |thumbnail: &Thumbnail| thumbnail.as_ref().map_or(0, |it| (it.width * it.height * 4) as usize);
        let start = self.0.iter().take(index).map(length).sum();
        start..start + self.0.get(index).map_or(0, length)
    }

    /// A thumbnail that could not be read says why in its tooltip.
    pub fn draw(&self, index: usize, canvas: &HtmlCanvasElement) -> Option<()> {
        let thumbnail = self.0.get(index)?.as_ref();
        if let Err(cause) = thumbnail {
            canvas.set_title(&format!("No thumbnail: {cause}"));
        }
        Bitmap { size: thumbnail.ok()?, rgba: self.0.bytes.get(self.place(index))? }.draw(canvas)
    }
}
