//! Reads the depth and the stencil of one pixel through their tests, which works on any target.
//!
//! Where the samples of a pixel differ, the least value counts.

use afterimage_analysis::probe::{Area, Raster, Stencil};
use afterimage_format::constants::*;
use afterimage_gl::{Result, step};

use super::{Bench, fragments::INKS, glsl, programs::Variant, sheet::Backing};

impl Bench<'_> {
    /// `None` if the target has no depth. A right guess saves a dozen waits for the GPU.
    pub fn depth_at(&self, pixel: [u32; 2], guesses: &[f32]) -> Result<Option<f32>> {
        if self.targets.depth.is_none() {
            return Ok(None);
        }
        // Floats from 0 to 1 are in the same order as their bits.
        let guesses: Vec<_> =
            guesses.iter().filter(|guess| (0.0..=1.0).contains(*guess)).map(|it| it.abs().to_bits()).collect();
        let bits = self.least_passing(pixel, 1_f32.to_bits(), &guesses, |plain, depth_function, bits| Raster {
            tests_depth: true,
            depth_function,
            depth_range: [f32::from_bits(bits); 2],
            ..plain
        })?;
        // The search ends on the edge of a step, where rounding could go either way.
        Ok(Some(self.on_step(f32::from_bits(bits), if guesses.contains(&bits) { 0.0 } else { 0.25 })))
    }

    /// A depth as the target would hold it.
    pub fn as_stored(&self, depth: f32) -> f32 {
        self.on_step(depth, 0.0)
    }

    /// Steps of 24 bits are as fine as a float's, and are left alone.
    fn on_step(&self, depth: f32, nudge: f32) -> f32 {
        let image = self.targets.depth.and_then(|target| self.state.image(target.surface));
        let format = image.map(|image| (image.internal, image.data_type));
        let is_short = matches!(format, Some((DEPTH_COMPONENT16, _) | (DEPTH_COMPONENT, UNSIGNED_SHORT)));
        let steps = f32::from(u16::MAX);
        if is_short { (depth * steps + nudge).round() / steps } else { depth }
    }

    pub fn stencil_at(&self, pixel: [u32; 2], guess: u8) -> Result<Option<u8>> {
        let read = || {
            self.least_passing(pixel, 0xff, &[guess.into()], |plain, function, reference| {
                let face = |old| Stencil { function, reference: reference as u8, mask: 0xff, ..old };
                Raster { tests_stencil: true, stencil: plain.stencil.map(face), ..plain }
            })
        };
        Ok(self.targets.stencil.map(|_| read()).transpose()?.map(|value| value as u8))
    }

    /// The least value up to `most` that is no less than what is stored. `comparing` sets up a test against a value.
    fn least_passing(
        &self,
        pixel: [u32; 2],
        most: u32,
        guesses: &[u32],
        comparing: impl Fn(Raster, u32, u32) -> Raster,
    ) -> Result<u32> {
        let area = Area::pixel(pixel);
        let (sheet, gl) = (self.sheet(Backing::Tested, area)?, self.gl.borrow());
        // An array with no buffer would have WebGL refuse any draw.
        for (&location, attribute) in self.state.vertex_array().into_iter().flat_map(|array| &array.attributes) {
            if attribute.enabled.value && attribute.pointer.value.buffer.is_none() {
                gl.later(&step!(enableVertexAttribArray(location)))?;
                gl.disable_vertex_attrib_array(location);
            }
        }
        let (program, plain) = (self.program(Variant::Dot)?, self.raster.plain(area).within(area).adding());
        let passes = |tests: &[(u32, u32)]| {
            let marks = sheet.marked(|| {
                for (&(function, value), ink) in tests.iter().zip(INKS) {
                    self.apply(comparing(plain, function, value))?;
                    program.set(&gl, glsl::INK, &ink);
                    gl.draw_arrays(POINTS, 0, 1);
                }
                Ok(())
            });
            marks.map(|marks| marks.map(|level| level > 0))
        };
        for &guess in guesses {
            if let [true, false, ..] = passes(&[(GEQUAL, guess), (GREATER, guess)])? {
                return Ok(guess);
            }
        }
        let (mut low, mut high) = (0, most);
        while low < high {
            let cuts = [1, 2, 3].map(|quarters| low + (u64::from(high - low) * quarters / 4) as u32);
            for (cut, passed) in cuts.into_iter().zip(passes(&cuts.map(|cut| (GEQUAL, cut)))?) {
                (low, high) = if passed { (low, high.min(cut)) } else { (low.max(cut + 1), high) };
            }
        }
        Ok(high)
    }
}
