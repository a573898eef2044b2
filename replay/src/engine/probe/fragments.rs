//! Finds the primitives of a draw that lie on a pixel, and what the tests make of each.

use std::rc::Rc;

use afterimage_analysis::{
    mesh::corners,
    probe::{Area, Fragment, Piece, Primitive, Raster, Test},
};
use afterimage_format::constants::*;
use afterimage_gl::Result;

use super::{
    Bench, glsl,
    programs::{Program, Variant},
    sheet::{Backing, Sheet},
};

/// Each costs some dozens of waits for the GPU.
pub const MOST_FRAGMENTS: usize = 48;

/// Marks add up, so three can share a pixel.
pub const INKS: [[f32; 4]; 3] = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]];

impl Bench<'_> {
    /// Makes current the page's fragment shader, to mark with these tints for its flaws.
    pub fn shaded_marker(&self, tints: [[f32; 4]; 4]) -> Result<Rc<Program>> {
        let program = self.program(Variant::Shaded(None, Vec::new()))?;
        let used = self.targets.channels_in_use(self.state, &self.raster).map(|channels| channels.map(f32::from));
        program.set(&self.gl, glsl::PICK, &[0.0, 0.0, 1.0, 0.0]);
        program.set(&self.gl, glsl::USED, used.as_flattened());
        program.set_tints(&self.gl, tints);
        Ok(program)
    }

    /// Makes current a program whose fragments fare as the page's do. Where it can, it spares the page's fragment shader.
    pub fn faithful_marker(&self) -> Result<Rc<Program>> {
        let shader = self.fragment_shader()?;
        match shader.discards || shader.depth.is_some() || self.raster.alpha_to_coverage {
            true => self.shaded_marker(Default::default()),
            false => self.program(Variant::Solid),
        }
    }

    pub fn mark(&self, program: &Program, ink: [f32; 4], piece: &Piece, raster: Raster) -> Result<()> {
        program.set(&self.gl, glsl::INK, &ink);
        self.draw(program, piece, raster)
    }

    /// The page's state with the tests up to and including one.
    pub fn through(&self, last: Test) -> Raster {
        let all = self.raster.marking().adding();
        Raster {
            alpha_to_coverage: all.alpha_to_coverage && last >= Test::Coverage,
            sample_coverage: all.sample_coverage && last >= Test::Coverage,
            tests_stencil: all.tests_stencil && last >= Test::Stencil,
            tests_depth: all.tests_depth && last >= Test::Depth,
            ..all
        }
    }
}

/// A draw's fragments on one pixel.
pub struct Covering {
    pixel: [u32; 2],
    pub fragments: Vec<Fragment>,
    /// Whether there are more than [`MOST_FRAGMENTS`].
    pub is_cut: bool,
}

fn share(level: u8) -> f32 {
    (f32::from(level) / 255.0 * 16.0).round() / 16.0
}

/// Whether the fragment gets as far as its shader.
fn is_live(fragment: &Fragment) -> bool {
    fragment.failed.is_none_or(|test| test > Test::Scissor)
}

impl Covering {
    /// Only culling and the scissor have had their say yet. The pixel counts from the bottom left.
    pub fn find(bench: &Bench, pixel: [u32; 2]) -> Result<Self> {
        let mut covering = Self { pixel, fragments: Vec::new(), is_cut: false };
        if bench.raster.discards_all || bench.draw.primitives() == 0 {
            return Ok(covering);
        }
        let (sheet, program) = (bench.sheet(Backing::Sampled, Area::pixel(pixel))?, bench.program(Variant::Solid)?);
        covering.search(bench, &sheet, &program, &[Piece::Whole])?;
        Ok(covering)
    }

    fn search(&mut self, bench: &Bench, sheet: &Sheet, program: &Program, pieces: &[Piece]) -> Result<()> {
        let raster = bench.raster.covering().within(sheet.area).adding();
        let marks =
            sheet.marked(|| pieces.iter().zip(INKS).try_for_each(|(it, ink)| bench.mark(program, ink, it, raster)))?;
        for (piece, level) in pieces.iter().zip(marks).filter(|&(_, level)| level > 0) {
            self.is_cut = self.fragments.len() == MOST_FRAGMENTS;
            if self.is_cut {
                break;
            }
            let piece = piece.clone().narrowed(&bench.draw, |part| bench.topology(part).map(|it| it.primitives))?;
            match piece.single() {
                Some(primitive) => self.meet(bench, sheet, program, primitive, share(level))?,
                None => self.search(bench, sheet, program, &piece.split(INKS.len() as u32))?,
            }
        }
        Ok(())
    }

    fn meet(
        &mut self,
        bench: &Bench,
        sheet: &Sheet,
        program: &Program,
        primitive: Primitive,
        covered: f32,
    ) -> Result<()> {
        let (page, corners) = (&bench.raster, corners(bench.draw.mode));
        let fronts = Raster { culls: true, cull_mode: BACK, ..page.covering().within(sheet.area).adding() };
        let is_front = corners < 3 || sheet.marked(|| bench.mark(program, INKS[0], &primitive.into(), fronts))?[0] > 0;
        let is_culled = corners == 3
            && page.culls
            && [FRONT_AND_BACK, if is_front { FRONT } else { BACK }].contains(&page.cull_mode);
        let failed = is_culled.then_some(Test::Cull).or(page.scissored(sheet.area).is_empty().then_some(Test::Scissor));
        let vertices = bench.topology(primitive.part)?.corners(primitive.index)[..corners].to_vec();
        self.fragments.push(Fragment { primitive, vertices, is_front, covered, passed: 0.0, failed });
        Ok(())
    }

    /// Puts the `nth` fragment through the later tests. Those before it must have been committed.
    pub fn test(&mut self, bench: &Bench, nth: usize) -> Result<()> {
        let Some(fragment) = self.fragments.get_mut(nth).filter(|fragment| is_live(fragment)) else { return Ok(()) };
        let (area, piece) = (Area::pixel(self.pixel), Piece::from(fragment.primitive));
        let (sheet, program) = (bench.sheet(bench.backing_for_tests(), area)?, bench.faithful_marker()?);
        let survivors = |tests: &[Test]| {
            let mark = |(&test, ink)| bench.mark(&program, ink, &piece, bench.through(test).within(area));
            sheet.marked(|| tests.iter().zip(INKS).try_for_each(mark))
        };
        fragment.passed = share(survivors(&[Test::Depth])?[0]);
        if fragment.passed == 0.0 {
            let earlier = [Test::Discard, Test::Coverage, Test::Stencil];
            let failed = earlier.into_iter().zip(survivors(&earlier)?).find(|&(_, level)| level == 0);
            fragment.failed = Some(failed.map_or(Test::Depth, |(test, _)| test));
        }
        Ok(())
    }

    /// Whether the draw must be taken apart to see between its fragments.
    pub fn is_split(&self) -> bool {
        self.is_cut || self.fragments.iter().filter(|fragment| is_live(fragment)).count() > 1
    }

    /// Lets the `nth` fragment have its effect. Returns whether it could have any.
    pub fn commit(&self, bench: &Bench, nth: usize) -> Result<bool> {
        match self.fragments.get(nth).filter(|fragment| is_live(fragment)) {
            None => return Ok(false),
            Some(_) if !self.is_split() => bench.draw_for_real(&Piece::Whole, bench.raster)?,
            Some(it) => bench.draw_for_real(&it.primitive.into(), bench.raster.within(Area::pixel(self.pixel)))?,
        }
        Ok(true)
    }

    /// Draws what is left once every fragment is committed.
    pub fn commit_rest(&self, bench: &Bench) -> Result<()> {
        if let Some(&Fragment { primitive, .. }) = self.fragments.last().filter(|_| self.is_cut) {
            let rest = Piece::after(&bench.draw, primitive, bench.topology(primitive.part)?.primitives);
            for piece in rest.iter().filter(|piece| !piece.split(1).is_empty()) {
                bench.draw_for_real(piece, bench.raster.within(Area::pixel(self.pixel)))?;
            }
        }
        let around = bench.targets.whole().around(self.pixel).into_iter().filter(|area| !area.is_empty());
        match () {
            () if self.is_split() => {
                around.into_iter().try_for_each(|area| bench.draw_for_real(&Piece::Whole, bench.raster.within(area)))
            }
            () if self.fragments.iter().any(is_live) => Ok(()),
            () => bench.draw_for_real(&Piece::Whole, bench.raster),
        }
    }
}
