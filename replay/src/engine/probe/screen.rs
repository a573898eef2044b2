//! The quick look that every draw gets.
//!
//! In WebGL 2 a stand-in that can look for NaN draws in the page's place, always under the page's state and inside a
//! query. A software renderer then compiles each fragment shader once.

use afterimage_analysis::probe::{Area, Piece, Raster, Test};
use afterimage_format::constants::*;
use afterimage_gl::{Gl, Result};
use web_sys::WebGlQuery;

use super::{
    Bench, Session,
    examine::NAN_IN_GREEN,
    fragments::INKS,
    glsl::{self, GRID},
    lab,
    programs::Variant,
};

/// Whether any fragment passes, whether one that has a NaN does, and whether a vertex is NaN.
pub enum Signs {
    Known([bool; 3]),
    /// `None` stands for no.
    Counting([Option<WebGlQuery>; 3]),
}

impl Signs {
    /// `None` while they are pending.
    pub fn get(&mut self, gl: &Gl) -> Result<Option<[bool; 3]>> {
        let queries = match self {
            Self::Known(signs) => return Ok(Some(*signs)),
            Self::Counting(queries) => queries,
        };
        for query in queries.iter().flatten() {
            let is_available = gl.get_query_parameter(query, QUERY_RESULT_AVAILABLE).as_bool();
            if !is_available.ok_or("the context was lost while the draws were probed")? {
                return Ok(None);
            }
        }
        let passed = |query: &WebGlQuery| gl.get_query_parameter(query, QUERY_RESULT).is_truthy();
        let signs = queries.each_ref().map(|query| query.as_ref().is_some_and(passed));
        queries.iter().for_each(|query| gl.delete_query(query.as_ref()));
        *self = Self::Known(signs);
        Ok(Some(signs))
    }
}

fn count(gl: &Gl, draw: impl FnOnce() -> Result<()>) -> Result<Option<WebGlQuery>> {
    let query = gl.create_query().ok_or("the context was lost")?;
    gl.begin_query(ANY_SAMPLES_PASSED, &query);
    let drawn = draw();
    gl.end_query(ANY_SAMPLES_PASSED);
    drawn.map(|()| Some(query))
}

/// Has each NaN vertex add blue to one pixel of whatever is bound.
fn mark_nan_vertices(bench: &Bench, [x, y]: [i32; 2], mask: [bool; 4]) -> Result<()> {
    let program = bench.program(Variant::Vertices(None))?;
    bench.apply(bench.raster.plain(Area([x, y, GRID as i32, GRID as i32])).adding().with_mask(mask))?;
    program.set(&bench.gl, glsl::PICK, &[0.0, 0.0, 1.0, 0.0]);
    bench.draw_as_points(&program)
}

/// Runs the draw at `position`. Returns the queries for all its fragments and, if wanted, for those with a NaN.
fn run(session: &mut Session, position: usize, wants_nans: bool) -> Result<[Option<WebGlQuery>; 2]> {
    let bench = Bench::before(session, position)?;
    let used = bench.targets.channels_in_use(bench.state, &bench.raster);
    let (mut passed, mut nans) = (None, None);
    if used.as_flattened().contains(&true) {
        let program = bench.program(Variant::Guarded)?;
        program.set(&bench.gl, glsl::USED, used.map(|channels| channels.map(f32::from)).as_flattened());
        let draw = |needs_nan: bool, raster: Raster| {
            program.set(&bench.gl, glsl::PICK, &[f32::from(needs_nan); 4]);
            count(&bench.gl, || bench.draw(&program, &Piece::Whole, raster))
        };
        // Fragments with a NaN are written twice, which spoils no more than they have.
        nans = if wants_nans { draw(true, bench.raster)? } else { None };
        passed = if bench.state.feedback_ranges().is_empty() { draw(false, bench.raster)? } else { None };
    }
    drop(bench);
    let player = &mut lab::approach(session, position)?.player;
    if passed.is_some() {
        player.pass_over();
        return Ok([passed, nans]);
    }
    let query = player.gl().create_query().ok_or("the context was lost")?;
    player.gl().begin_query(ANY_SAMPLES_PASSED, &query);
    let stepped = player.step();
    player.gl().end_query(ANY_SAMPLES_PASSED);
    stepped.map(|()| [Some(query), nans])
}

pub fn by_queries(session: &mut Session, position: usize) -> Result<Signs> {
    let bench = Bench::before(session, position)?;
    let vertices = count(&bench.gl, || mark_nan_vertices(&bench, [0; 2], [false; 4]))?;
    drop(bench);
    run(session, position, true).map(|[passed, nans]| Signs::Counting([passed, nans, vertices]))
}

/// Runs a draw as it ran when it was screened.
pub fn repeat(session: &mut Session, position: usize) -> Result<()> {
    if session.capture().context.webgl == 2 {
        let [query, _] = run(session, position, false)?;
        session.probes.lab.iter().for_each(|lab| lab.player.gl().delete_query(query.as_ref()));
    }
    Ok(())
}

pub fn by_reading(bench: &Bench) -> Result<Signs> {
    let area = Some(bench.reach()).filter(|area| !area.is_empty()).unwrap_or(Area::pixel([0; 2]));
    let sheet = bench.sheet(bench.backing_for_tests(), area)?;
    bench.gl.take_errors();
    sheet.clear()?;
    bench.mark(&*bench.shaded_marker(NAN_IN_GREEN)?, INKS[0], &Piece::Whole, bench.through(Test::Depth))?;
    mark_nan_vertices(bench, [area.0[0], area.0[1]], [true; 4])?;
    let marks = sheet.read()?.into_iter().fold(0, |all, pixel| all | u32::from_le_bytes(pixel)).to_le_bytes();
    bench.check().map(|()| Signs::Known([0, 1, 2].map(|channel| marks[channel] > 0)))
}
