//! Reads exact 32-bit values out of shaders.

use std::{ops::Range, rc::Rc};

use afterimage_analysis::probe::{Area, Piece, Primitive, Raster, ValueImage, Vertex};
use afterimage_format::constants::*;
use afterimage_gl::Result;

use super::{
    Bench,
    boards::Role,
    fault, from_bottom,
    glsl::{self, GRID},
    programs::Program,
    sheet::{Backing, Rgba, Sheet},
};

pub type Words = [u32; 4];

/// How many values the grid holds.
pub const GRID_VALUES: u32 = GRID * GRID / 4;

fn words(pixels: &[Rgba]) -> Vec<Words> {
    pixels.as_chunks().0.iter().map(|value: &[Rgba; 4]| value.map(u32::from_le_bytes)).collect()
}

/// A byte from its two halves, on a pixel of which the blue tells how much was covered.
fn byte([high, low, covered, _]: Rgba) -> u8 {
    let half = |level: u8| (f32::from(level) * 15.0 / f32::from(covered.max(1))).round().min(15.0) as u8;
    half(high) << 4 | half(low)
}

/// The fragments to read from: the last of them counts.
pub struct Source<'a> {
    /// It must be current.
    pub program: &'a Program,
    pub piece: Piece,
    pub raster: Raster,
    /// Only those with a NaN.
    pub needs_nan: bool,
}

impl<'a> Bench<'a> {
    pub fn only<'p>(&self, program: &'p Program, primitive: Primitive) -> Source<'p> {
        Source { program, piece: primitive.into(), raster: self.raster.covering(), needs_nan: false }
    }

    /// What the fragment shader emits at a pixel, for each of `asks`. `None` if there is no fragment.
    pub fn fragment_values(&self, source: &Source, pixel: [u32; 2], asks: &[u32]) -> Result<Option<Vec<Words>>> {
        let (Source { program, piece, .. }, area) = (source, Area::pixel(pixel));
        let draw = |ask: u32, word: usize, byte: f32| {
            program.ask(&self.gl, ask);
            program.set(&self.gl, glsl::PICK, &[word as f32, byte, 0.0, f32::from(source.needs_nan)]);
            self.draw(program, piece, source.raster.within(area))
        };
        let is_covered = |sheet: &Sheet| sheet.marked(|| draw(0, 0, 0.0)).map(|[_, _, covered, _]| covered > 0);
        let flat = self.sheet(Backing::Flat, area)?;
        if is_covered(&flat)? {
            return Ok(Some(words(&flat.collect(asks.len() * 4, |nth| draw(asks[nth / 4], nth % 4, -1.0))?)));
        }
        // The primitive misses the pixel's centre, and may still cover some of its samples.
        let sampled = self.sheet(Backing::Sampled, area)?;
        if self.samples() == 0 || !is_covered(&sampled)? {
            return Ok(None);
        }
        let halves = sampled.collect(asks.len() * 16, |nth| draw(asks[nth / 16], nth / 4 % 4, (nth % 4) as f32))?;
        Ok(Some(words(halves.into_iter().map(byte).collect::<Vec<_>>().as_chunks().0)))
    }

    /// What the vertex shader, which is current, emits for each of `asks`, instance by instance. It must fit the grid.
    pub fn vertex_values(
        &self,
        program: &Program,
        part: u32,
        ranges: [Range<u32>; 2],
        asks: Range<u32>,
    ) -> Result<Vec<Words>> {
        let cells = 4 * (ranges[0].len() * ranges[1].len()) as u32;
        let all = cells * asks.len() as u32;
        let board = self.board(Role::Named("grid"), [GRID; 2], 0)?;
        let sheet = self.sheet_on(board, Area::whole([all.min(GRID), all.div_ceil(GRID)]));
        sheet.clear()?;
        self.apply(self.raster.plain(Area::whole([GRID; 2])))?;
        for (nth, ask) in (0..).zip(asks) {
            program.ask(&self.gl, ask);
            for word in [0.0, 1.0, 2.0, 3.0] {
                program.set(&self.gl, glsl::PICK, &[word, -1.0, 0.0, 0.0]);
                self.draw_to_grid(program, part, ranges.clone(), nth * cells)?;
            }
        }
        Ok(words(&sheet.read()?[..all as usize]))
    }

    /// The page's depth test as it sorts a draw's own fragments, and the depth to start from.
    pub fn sorting(&self) -> (Raster, f32) {
        let is_reversed = matches!(self.raster.depth_function, GREATER | GEQUAL);
        let tests_depth =
            self.raster.tests_depth && self.targets.depth.is_some() && self.raster.depth_function != ALWAYS;
        let depth_function = if is_reversed { GEQUAL } else { LEQUAL };
        let raster =
            Raster { tests_depth, depth_function, writes_depth: self.raster.writes_depth, ..self.raster.untested() };
        (raster, if is_reversed { 0.0 } else { 1.0 })
    }
}

/// A draw with one of its shaders replaced.
pub struct Rerun<'a> {
    pub(super) bench: Bench<'a>,
    pub(super) program: Rc<Program>,
}

impl Rerun<'_> {
    /// The pixel counts from the top left. No test applies, and a `discard` leaves zeros.
    pub fn fragment_values(&self, pixel: [u32; 2], primitive: Primitive, asks: Range<u32>) -> Result<Vec<Words>> {
        let (bench, asks) = (&self.bench, asks.collect::<Vec<_>>());
        let source = bench.only(&self.program, primitive);
        let values = bench.fragment_values(&source, from_bottom(bench.targets.size, pixel)?, &asks)?;
        bench.check()?;
        Ok(values.unwrap_or_else(|| vec![[0; 4]; asks.len()]))
    }

    pub fn vertex_values(&self, Vertex { part, instance, index }: Vertex, asks: Range<u32>) -> Result<Vec<Words>> {
        let (bench, instances) = (&self.bench, self.bench.part(part)?.instances);
        if instance >= instances {
            return Err(fault(format!("the draw has no instance {instance}: it has {instances}, numbered from 0")));
        }
        let (ranges, mut values) = ([index..index.saturating_add(1), instance..instance + 1], Vec::new());
        for first in asks.clone().step_by(GRID_VALUES as usize) {
            let asks = first..asks.end.min(first.saturating_add(GRID_VALUES));
            values.extend(bench.vertex_values(&self.program, part, ranges.clone(), asks)?);
        }
        bench.check().map(|()| values)
    }

    /// The draw's own nearest fragment at each pixel, whatever other draws hide.
    pub fn image(&self, ask: u32) -> Result<ValueImage> {
        let Self { bench, program } = self;
        let (sheet, (raster, far)) = (bench.sheet(Backing::Sorted, bench.targets.whole())?, bench.sorting());
        program.ask(&bench.gl, ask);
        let plane = |word: usize, byte: f32| {
            sheet.wipe(Some(far))?;
            program.set(&bench.gl, glsl::PICK, &[word as f32, byte, 0.0, 0.0]);
            bench.draw(program, &Piece::Whole, raster)?;
            sheet.read()
        };
        let mut values: Vec<_> =
            plane(0, 0.0)?.into_iter().map(|[_, _, covered, _]| (covered > 0).then_some([0; 4])).collect();
        for word in 0..4 {
            for (value, bytes) in values.iter_mut().zip(plane(word, -1.0)?) {
                value.iter_mut().for_each(|value| value[word] = u32::from_le_bytes(bytes));
            }
        }
        bench.check()?;
        let size = bench.targets.size;
        Ok(ValueImage { size, values: values.rchunks(size[0].max(1) as usize).flatten().copied().collect() })
    }
}
