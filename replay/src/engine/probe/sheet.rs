//! Where marks are drawn and read: a board, or the canvas, whose depth and samples no board can share.

use std::rc::Rc;

use afterimage_analysis::probe::{Area, Raster};
use afterimage_format::constants::*;
use afterimage_gl::{Result, step};
use js_sys::{Array, Uint8Array};

use super::{
    Bench,
    boards::{Board, Role},
};

/// How many pixels [`Sheet::collect`] gathers on the GPU before it waits for them.
const STRIP_PIXELS: usize = 2048;

pub type Rgba = [u8; 4];

/// What a sheet has in common with the draw's target, beside its size.
#[derive(Clone, Copy, PartialEq)]
pub enum Backing {
    /// Nothing.
    Flat,
    /// Nothing, and it has a depth buffer of its own.
    Sorted,
    /// Its samples.
    Sampled,
    /// Its samples, depth and stencil.
    Tested,
}

pub enum Saved {
    Pixel(Area, Rgba),
    Whole(Uint8Array),
}

/// Only red, green and blue can carry marks, as the canvas may have no alpha.
pub struct Sheet<'a> {
    bench: &'a Bench<'a>,
    /// `None` for the canvas.
    board: Option<Rc<Board>>,
    pub area: Area,
}

impl<'a> Bench<'a> {
    /// How many samples a pixel of the target has, or 0 if it is not multisampled.
    pub fn samples(&self) -> u32 {
        let attached = || self.state.attachments(self.targets.framebuffer).into_iter().next();
        match self.targets.framebuffer {
            _ if !self.targets.is_multisampled => 0,
            None => self.lab.canvas_samples(),
            Some(_) => attached().and_then(|target| self.state.image(target.surface)).map_or(0, |image| image.samples),
        }
    }

    /// The least that the page's tests need.
    pub fn backing_for_tests(&self) -> Backing {
        let (targets, raster) = (&self.targets, &self.raster);
        let tests = raster.tests_depth && targets.depth.is_some() || raster.tests_stencil && targets.stencil.is_some();
        if tests { Backing::Tested } else { Backing::Sampled }
    }

    pub fn sheet(&'a self, backing: Backing, area: Area) -> Result<Sheet<'a>> {
        let shared = [self.targets.depth, self.targets.stencil].into_iter().flatten();
        let board = match backing {
            Backing::Flat => Some((Role::Plain, 0)),
            Backing::Sorted => Some((Role::Sorted, 0)),
            Backing::Sampled => Some((Role::Plain, self.samples())).filter(|it| it.1 == 0 || self.gl.is_webgl2()),
            Backing::Tested if self.targets.framebuffer.is_none() => None,
            Backing::Tested => Some((Role::Sharing(shared.map(|it| (it.point, it.surface)).collect()), self.samples())),
        };
        let board = board.map(|(role, samples)| self.board(role, self.targets.size, samples)).transpose()?;
        Ok(Sheet { bench: self, board, area })
    }

    pub fn sheet_on(&'a self, board: Rc<Board>, area: Area) -> Sheet<'a> {
        Sheet { bench: self, board: Some(board), area }
    }

    fn bind_canvas(&self) -> Result<()> {
        self.gl.bind_framebuffer(FRAMEBUFFER, None);
        let Some(canvas) = self.state.framebuffers.get(None) else { return Ok(()) };
        // The page may have turned reading or drawing off.
        if self.gl.is_webgl2() && canvas.read_buffer.value == NONE {
            self.gl.read_buffer(BACK);
        }
        if canvas.draw_buffers.value.is_empty() {
            self.gl.later(&step!(drawBuffers(Array::of1(&NONE.into()))))?;
            self.gl.draw_buffers(&Array::of1(&BACK.into()));
        }
        Ok(())
    }

    fn fill(&self, area: Area, color: Rgba, depth: Option<f32>) -> Result<()> {
        let plain = self.raster.plain(self.raster.viewport).within(area);
        let clear_color = color.map(|byte| f32::from(byte) / 255.0);
        self.apply(Raster { clear_color, clear_depth: depth.unwrap_or(1.0), writes_depth: depth.is_some(), ..plain })?;
        self.gl.clear(COLOR_BUFFER_BIT | depth.map_or(0, |_| DEPTH_BUFFER_BIT));
        Ok(())
    }

    /// Puts back the colours under the marks. All samples of a pixel get the same one.
    pub fn mend_canvas(&self) -> Result<()> {
        match self.saved.take() {
            None => Ok(()),
            Some(Saved::Pixel(area, color)) => self.bind_canvas().and_then(|()| self.fill(area, color, None)),
            Some(Saved::Whole(texels)) => {
                self.gl.restore(&self.gl.drawing_buffer(COLOR).ok_or("the context was lost")?, COLOR, &texels)
            }
        }
    }

    fn read_bound(&self, Area([x, y, width, height]): Area) -> Result<Vec<Rgba>> {
        let mut pixels = Vec::new();
        let count = Area([x, y, width, height]).pixels();
        pixels.try_reserve_exact(count).map_err(|_| "the target is too large to probe")?;
        pixels.resize(count, [0; 4]);
        self.gl.plain_transfers()?;
        let bytes = Some(pixels.as_flattened_mut());
        self.gl.read_pixels_with_opt_u8_array(x, y, width, height, RGBA, UNSIGNED_BYTE, bytes)?;
        Ok(pixels)
    }
}

impl Sheet<'_> {
    pub fn is_canvas(&self) -> bool {
        self.board.is_none()
    }

    /// Draws go to the sheet from here on.
    pub fn bind(&self) -> Result<()> {
        match &self.board {
            Some(board) => self.bench.gl.bind_framebuffer(FRAMEBUFFER, Some(&board.framebuffer)),
            None => self.bench.bind_canvas()?,
        }
        Ok(())
    }

    /// Binds the sheet and makes it black. On the canvas, what was there is put back later if anything will read it.
    pub fn clear(&self) -> Result<()> {
        let (bench, area) = (self.bench, self.area);
        let is_saved = match &*bench.saved.borrow() {
            Some(Saved::Pixel(saved, _)) => *saved == area,
            other => other.is_some(),
        };
        if self.is_canvas() && !is_saved {
            bench.mend_canvas()?;
            bench.bind_canvas()?;
            if area.pixels() == 1 {
                bench.saved.replace(Some(Saved::Pixel(area, bench.read_bound(area)?[0])));
            } else if let Some(image) = bench.gl.drawing_buffer(COLOR).filter(|_| bench.lab.canvas_is_copied) {
                bench.saved.replace(Some(Saved::Whole(bench.gl.read(&image, COLOR)?)));
            }
        }
        self.wipe(None)
    }

    /// Makes it black for good. `depth` is for a sheet that has a depth buffer of its own.
    pub fn wipe(&self, depth: Option<f32>) -> Result<()> {
        self.bind()?;
        self.bench.fill(self.area, [0; 4], depth)
    }

    /// Binds the area for reading, with its samples averaged.
    fn resolve(&self) -> Result<()> {
        let (gl, [left, bottom, right, top]) = (&self.bench.gl, self.area.edges());
        self.bind()?;
        if let Some(board) = self.board.as_ref().filter(|board| board.samples > 0) {
            let resolved = self.bench.board(Role::Named("resolved"), board.size, 0)?;
            self.bench.apply(self.bench.raster.plain(self.bench.raster.viewport))?;
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(&resolved.framebuffer));
            gl.blit_framebuffer(left, bottom, right, top, left, bottom, right, top, COLOR_BUFFER_BIT, NEAREST);
            gl.bind_framebuffer(FRAMEBUFFER, Some(&resolved.framebuffer));
        }
        Ok(())
    }

    /// The area's pixels, bottom row first.
    pub fn read(&self) -> Result<Vec<Rgba>> {
        self.resolve()?;
        self.bench.read_bound(self.area)
    }

    /// The first pixel, once `draw` has marked the cleared sheet.
    pub fn marked(&self, draw: impl FnOnce() -> Result<()>) -> Result<Rgba> {
        self.clear()?;
        draw()?;
        Ok(self.read()?.first().copied().unwrap_or_default())
    }

    /// The one pixel of the sheet after each of `count` draws, all of which cover the same samples.
    pub fn collect(&self, count: usize, draw: impl Fn(usize) -> Result<()>) -> Result<Vec<Rgba>> {
        if self.is_canvas() {
            return (0..count).map(|nth| self.marked(|| draw(nth))).collect();
        }
        let (bench, [x, y, ..]) = (self.bench, self.area.0);
        let strip = bench.board(Role::Named("strip"), [STRIP_PIXELS as u32, 1], 0)?;
        let mut pixels = Vec::new();
        while pixels.len() < count {
            let (first, length) = (pixels.len(), STRIP_PIXELS.min(count - pixels.len()));
            for place in 0..length {
                self.clear()?;
                draw(first + place)?;
                self.resolve()?;
                bench.gl.bind_texture(TEXTURE_2D, strip.texture.as_ref());
                bench.gl.copy_tex_sub_image_2d(TEXTURE_2D, 0, place as i32, 0, x, y, 1, 1);
                bench.gl.bind_texture(TEXTURE_2D, bench.object(bench.state.bound_texture(TEXTURE_2D).value));
            }
            pixels.extend(bench.sheet_on(strip.clone(), Area::whole([length as u32, 1])).read()?);
        }
        Ok(pixels)
    }
}
