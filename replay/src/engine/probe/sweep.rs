//! Finds which of many draws come near a pixel, with one wait for the GPU.
//!
//! Moving the viewport by whole pixels moves a draw's samples with it, so each draw gets a cell of its own on one sheet.

use std::collections::BTreeSet;

use afterimage_analysis::probe::{Area, Need, Piece, Raster, needless};
use afterimage_gl::Result;

use super::{Bench, Session, fragments::INKS, lab, programs::Variant, sheet::Backing};

/// A cell takes in the pixel's neighbours, since a moved vertex may round the other way.
const CELL: u32 = 3;

/// The positions among `draws` that put no primitive near a pixel, which counts from the bottom left.
pub fn misses(session: &mut Session, draws: &[usize], pixel: [u32; 2]) -> Result<BTreeSet<usize>> {
    let skipped =
        needless(&mut session.tracker, |position| draws.binary_search(&position).ok().map(|_| Need::Vertices));
    lab::start(session, skipped)?;
    let (mut missing, mut marked) = (BTreeSet::new(), Vec::new());
    for (nth, &position) in draws.iter().enumerate() {
        let bench = Bench::before(session, position)?;
        let [columns, rows] = bench.targets.size.map(|extent| (extent / CELL) as usize);
        let cell = |nth: usize| [nth % columns, nth / columns].map(|place| place as u32 * CELL);
        if columns * rows == 0 {
            continue;
        }
        let sheet = bench.sheet(Backing::Sampled, bench.targets.whole())?;
        if marked.is_empty() {
            sheet.wipe(None)?
        } else {
            sheet.bind()?
        }

        let (corner, Area([x, y, width, height])) = (cell(marked.len()), bench.raster.viewport);
        let moved =
            |start: i32, axis: usize| start.saturating_add((corner[axis] + CELL / 2) as i32 - pixel[axis] as i32);
        let raster = Raster { viewport: Area([moved(x, 0), moved(y, 1), width, height]), ..bench.raster.covering() };
        let area = Area([corner[0], corner[1], CELL, CELL].map(|number| number as i32));
        bench.mark(&*bench.program(Variant::Solid)?, INKS[0], &Piece::Whole, raster.within(area))?;
        marked.push(position);

        // The page's calls would disturb marks that lie on the canvas.
        let next =
            draws.get(nth + 1).filter(|&&next| !(sheet.is_canvas() && bench.lab.touches_targets(position..next)));
        if next.is_none() || marked.len() == columns * rows {
            let (marks, width) = (sheet.read()?, bench.targets.size[0] as usize);
            let is_marked = |[x, y]: [u32; 2]| {
                (0..CELL * CELL).any(|it| marks[(y + it / CELL) as usize * width + (x + it % CELL) as usize][0] > 0)
            };
            missing.extend(marked.drain(..).enumerate().filter(|&(nth, _)| !is_marked(cell(nth))).map(|it| it.1));
        }
    }
    Ok(missing)
}
