//! Follows the drawing buffer, which the browser resizes and clears without any WebGL call.
//!
//! When a canvas is presented depends on the browser and on where the canvas is. So nothing is predicted: the picture is
//! read whenever the page stops calling, and one pixel of it is read again before the next use to see if it is still there.

use afterimage_format::{Op, constants::*, model::Picture};
use afterimage_gl::{Gl, Rect, Result};
use js_sys::Uint8Array;

use super::{Recording, contents::DRAWING_BUFFER, store::first_unlike};
use crate::context::Context;

pub struct Canvas {
    size: [u32; 2],
    /// What a cleared pixel reads as.
    blank: [u8; 4],
    /// The drawing buffer as of the last call that changed it; `None` if that has not been read yet.
    picture: Option<Uint8Array>,
    used_in_frame: bool,
    clearing: Clearing,
}

/// Whether the browser has cleared the drawing buffer since its last use.
#[derive(PartialEq, PartialOrd)]
enum Clearing {
    Impossible,
    Possible,
    /// Decides the matter if the picture was blank anyway, and only depth or stencil could tell.
    Expected,
}

impl Canvas {
    pub fn new(gl: &Gl) -> Self {
        let blank = [0, 0, 0, if gl.attributes().alpha { 0 } else { u8::MAX }];
        Self {
            size: gl.drawing_buffer_size(),
            blank,
            picture: None,
            used_in_frame: false,
            clearing: Clearing::Impossible,
        }
    }

    fn was_cleared(&self, gl: &Gl) -> Result<bool> {
        let Some(picture) = &self.picture else { return Ok(false) };
        let Some(witness) = first_unlike(picture, &self.blank).map(|pixel| pixel as u32) else {
            return Ok(self.clearing == Clearing::Expected);
        };
        Ok(read(gl, Some(Rect { origin: [witness % self.size[0], witness / self.size[0]], size: [1, 1] }))?.to_vec()
            == self.blank)
    }

    fn suspect(&mut self, clearing: Clearing) {
        if clearing > self.clearing {
            self.clearing = clearing;
        }
    }
}

fn read(gl: &Gl, rect: Option<Rect>) -> Result<Uint8Array> {
    let image = gl.drawing_buffer(COLOR).ok_or("the context was lost")?;
    gl.read_picture(&image, rect.unwrap_or(image.whole()))
}

impl Recording {
    pub(super) fn before_drawing_to_canvas(&mut self, cx: &Context) -> Result<()> {
        self.observe_canvas(cx)?;
        (self.canvas.picture, self.canvas.used_in_frame) = (None, true);
        Ok(())
    }

    /// Records what the browser has done to the drawing buffer since its last use.
    pub fn observe_canvas(&mut self, cx: &Context) -> Result<()> {
        if !self.observe_size(cx)
            && self.canvas.clearing != Clearing::Impossible
            && self.canvas.was_cleared(&cx.gl).unwrap_or(false)
        {
            self.calls.push(Op::present, &[]);
            self.start_blank_canvas(cx);
        }
        self.canvas.clearing = Clearing::Impossible;
        Ok(())
    }

    fn observe_size(&mut self, cx: &Context) -> bool {
        let size = cx.gl.drawing_buffer_size();
        let resized = size != self.canvas.size && !cx.gl.is_context_lost();
        if resized {
            self.calls.push(Op::resize, &size.map(f64::from));
            self.start_blank_canvas(cx);
        }
        resized
    }

    pub(super) fn start_blank_canvas(&mut self, cx: &Context) {
        self.canvas = Canvas { used_in_frame: true, ..Canvas::new(&cx.gl) };
        self.unsaved.remove(&DRAWING_BUFFER);
        self.targets = None;
        self.await_quiet();
    }

    /// Reads the picture while it is still there.
    pub fn checkpoint(&mut self, cx: &Context, transfer: bool) -> Result<()> {
        self.awaiting_quiet = false;
        self.observe_size(cx);
        if self.canvas.picture.is_none() && (self.canvas.used_in_frame || transfer) {
            self.read_picture(cx)?;
        }
        self.canvas.suspect(if transfer { Clearing::Expected } else { Clearing::Possible });
        Ok(())
    }

    fn read_picture(&mut self, cx: &Context) -> Result<()> {
        for part in self.unsaved_parts(DRAWING_BUFFER).into_iter().filter(|part| part.aspect == COLOR) {
            self.save_image(cx, DRAWING_BUFFER, part, None)?;
        }
        self.canvas.used_in_frame = true;
        self.canvas.picture = match read(&cx.gl, None) {
            Err(_) if cx.gl.is_context_lost() => None,
            picture => Some(picture?),
        };
        Ok(())
    }

    pub(super) fn frame_picture(&mut self, cx: &Context) -> Result<Option<Picture>> {
        if self.canvas.used_in_frame {
            self.observe_size(cx);
        } else {
            self.observe_canvas(cx)?;
        }
        if self.canvas.picture.is_none() {
            self.read_picture(cx)?;
        }
        self.canvas.used_in_frame = false;
        self.canvas.suspect(if self.context.attributes.preserve_drawing_buffer {
            Clearing::Possible
        } else {
            Clearing::Expected
        });
        let [width, height] = self.canvas.size;
        let blob = self.canvas.picture.as_ref().map(|picture| self.store.add(picture)).transpose()?;
        Ok(blob.map(|blob| Picture { width, height, blob }))
    }
}
