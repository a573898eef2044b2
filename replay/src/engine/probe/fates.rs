//! Finds what became of every draw. One replay screens them all, and a second examines those that stand out.

use std::{collections::BTreeMap, rc::Rc};

use afterimage_analysis::{
    mesh::Draw,
    probe::{Area, Fate, Fates, Loss, Piece, Raster, Screened, Targets, Test, Unprobed, most_telling},
};
use afterimage_format::constants::*;
use afterimage_gl::{Fault, Gl, Result, step};
use web_sys::WebGlQuery;

use super::{
    Bench, Session,
    boards::{Board, Role},
    examine::NAN_IN_GREEN,
    fragments::INKS,
    glsl::{self, GRID},
    lab::{self, Lab},
    prepare,
    programs::Variant,
};

/// How many draws of each kind get a closer look.
const MOST_EXAMINED: usize = 150;
const MOST_SCREENED: usize = 20_000;
/// WebGL 1 has no occlusion queries, so each draw's marks are read back. This many pixels take a few seconds.
const MOST_PIXELS_READ: usize = 500_000_000;

#[derive(Default)]
pub enum Progress {
    #[default]
    NotStarted,
    Waiting(Box<Screening>),
    Done(Rc<Fates>),
}

/// Whether any fragment passed.
enum Outcome {
    Known(bool),
    Counting(WebGlQuery),
}

impl Outcome {
    fn count(gl: &Gl) -> Result<Self> {
        let query = gl.create_query().ok_or("the context was lost")?;
        gl.begin_query(ANY_SAMPLES_PASSED, &query);
        Ok(Self::Counting(query))
    }

    /// `None` while it is pending.
    fn get(&self, gl: &Gl) -> Result<Option<bool>> {
        let query = match self {
            Self::Known(any) => return Ok(Some(*any)),
            Self::Counting(query) => query,
        };
        let is_available = gl.get_query_parameter(query, QUERY_RESULT_AVAILABLE).as_bool();
        let is_available = is_available.ok_or("the context was lost while the draws were probed")?;
        Ok(is_available.then(|| gl.get_query_parameter(query, QUERY_RESULT).is_truthy()))
    }
}

struct Entry {
    draw: Screened,
    position: usize,
    passed: Outcome,
    nan_output: Outcome,
    /// What it counts as if fragments pass.
    masked: Option<Loss>,
}

#[derive(Default)]
pub struct Screening {
    entries: Vec<Entry>,
    /// It holds the queries, so other probes may not have it.
    lab: Option<Lab>,
    /// A cell for each entry, which a NaN vertex marks.
    tally: Option<Rc<Board>>,
    pixels_read: usize,
    /// Commands by cause.
    unprobed: BTreeMap<String, Vec<usize>>,
}

/// `None` while occlusion queries are pending. They answer only between questions.
pub fn fates(session: &mut Session) -> Result<Option<Rc<Fates>>> {
    prepare(session.skipping(&[])?);
    let fates = match std::mem::take(&mut session.probes.fates) {
        Progress::Done(fates) => fates,
        Progress::NotStarted => {
            session.probes.fates = Progress::Waiting(Screening::run(session)?.into());
            return Ok(None);
        }
        Progress::Waiting(mut screening) => {
            if !screening.take_outcomes()? {
                session.probes.fates = Progress::Waiting(screening);
                return Ok(None);
            }
            Rc::new(screening.conclude(session))
        }
    };
    session.probes.fates = Progress::Done(fates.clone());
    Ok(Some(fates))
}

impl Screening {
    fn run(session: &mut Session) -> Result<Self> {
        let (mut screening, mut draws) = (Self::default(), Vec::new());
        session.tracker.walk(|step| {
            let sends = |draw: Draw| draw.parts.iter().any(|part| part.count > 0 && part.instances > 0);
            let is_rasterised = || !step.state.settings.is_enabled(RASTERIZER_DISCARD);
            if step.call.op.is_draw() && step.took_effect && is_rasterised() && Draw::of(step.call).is_some_and(sends) {
                draws.push((step.command, step.position));
            }
        });
        session.probes.lab = None;
        for (nth, (command, position)) in draws.into_iter().enumerate() {
            let screened = match nth < MOST_SCREENED {
                true => screening.screen(session, command, position),
                false => Err(Fault(format!("only the first {MOST_SCREENED} draws are probed"))),
            };
            screened.unwrap_or_else(|cause| screening.unprobed.entry(cause.0).or_default().push(command));
        }
        screening.lab = session.probes.lab.take();
        if let Some((tally, lab)) = screening.tally.take().zip(screening.lab.as_ref()) {
            let (gl, mut cells) = (lab.player.gl().borrow(), vec![0; (GRID * GRID * 4) as usize]);
            let rows = (screening.entries.len() as u32).div_ceil(GRID) as i32;
            gl.set(step!(bindFramebuffer(FRAMEBUFFER, &tally.framebuffer)))?;
            gl.plain_transfers()?;
            gl.read_pixels_with_opt_u8_array(0, 0, GRID as i32, rows, RGBA, UNSIGNED_BYTE, Some(&mut cells))?;
            for (entry, cell) in screening.entries.iter_mut().zip(cells.chunks(4)) {
                entry.draw.has_nan_vertex = cell[0] > 0;
            }
        }
        Ok(screening)
    }

    fn screen(&mut self, session: &mut Session, command: usize, position: usize) -> Result<()> {
        let bench = Bench::before(session, position)?;
        let (draw, masked) = (Screened::new(command, bench.state), masked(&bench.targets, &bench.raster));
        let (passed, nan_output) = self.mark_fragments(&bench)?;
        self.mark_nan_vertices(&bench)?;
        drop(bench);
        let player = &mut lab::approach(session, position, position)?.player;
        let passed = passed.map_or_else(|| Outcome::count(player.gl()), Ok)?;
        player.step()?;
        if player.gl().is_webgl2() {
            player.gl().end_query(ANY_SAMPLES_PASSED);
        }
        self.entries.push(Entry { draw, position, passed, nan_output, masked });
        Ok(())
    }

    /// Whether any fragment passes, unless the draw itself can be counted, and whether one that has a NaN does.
    fn mark_fragments(&mut self, bench: &Bench) -> Result<(Option<Outcome>, Outcome)> {
        if bench.gl.is_webgl2() {
            if !bench.targets.channels_in_use(bench.state, &bench.raster).as_flattened().contains(&true) {
                return Ok((None, Outcome::Known(false)));
            }
            let program = bench.shaded_marker(Default::default())?;
            program.set(&bench.gl, glsl::PICK, &[0.0, 0.0, 1.0, 1.0]);
            let nans = Outcome::count(&bench.gl)?;
            let drawn = bench.draw(&program, &Piece::Whole, bench.raster.marking().with_mask([false; 4]));
            bench.gl.end_query(ANY_SAMPLES_PASSED);
            return drawn.map(|()| (None, nans));
        }
        self.pixels_read += bench.reach().pixels();
        if self.pixels_read > MOST_PIXELS_READ {
            return Err("WebGL 1 has no occlusion queries, and reading back every draw would take too long".into());
        }
        let (sheet, program) =
            (bench.sheet(bench.backing_for_tests(), bench.reach())?, bench.shaded_marker(NAN_IN_GREEN)?);
        bench.gl.take_errors();
        sheet.clear()?;
        bench.mark(&program, INKS[0], &Piece::Whole, bench.through(Test::Depth))?;
        let marks = sheet.read()?.into_iter().fold(0, |all, pixel| all | u32::from_le_bytes(pixel)).to_le_bytes();
        bench.check()?;
        Ok((Some(Outcome::Known(marks[0] > 0)), Outcome::Known(marks[1] > 0)))
    }

    fn mark_nan_vertices(&mut self, bench: &Bench) -> Result<()> {
        let (program, grid) = (bench.program(Variant::Vertices(None))?, Area::whole([GRID; 2]));
        let tally = self.tally.insert(bench.board(Role::Named("tally"), [GRID; 2], 0)?);
        bench.sheet_on(tally.clone(), grid).bind()?;
        bench.apply(bench.raster.plain(grid))?;
        program.set(&bench.gl, glsl::PICK, &[0.0, 0.0, 1.0, 0.0]);
        bench.draw_as_points(&program, self.entries.len() as u32)
    }

    /// False if one is still to come.
    fn take_outcomes(&mut self) -> Result<bool> {
        let Some(gl) = self.lab.as_ref().map(|lab| lab.player.gl()) else { return Ok(true) };
        for Entry { draw, passed, nan_output, .. } in self.entries.iter_mut().rev() {
            let Some((passed, has_nan)) = passed.get(gl)?.zip(nan_output.get(gl)?) else { return Ok(false) };
            (draw.is_lost, draw.has_nan_output) = (!passed, has_nan);
        }
        self.lab = None;
        Ok(true)
    }

    fn conclude(mut self, session: &mut Session) -> Fates {
        let examined = most_telling(&self.entries.iter().map(|entry| entry.draw).collect::<Vec<_>>(), MOST_EXAMINED);
        let mut draws = Vec::new();
        for Entry { draw, position, masked, .. } in self.entries {
            let lost = if draw.is_lost { Some(Loss::Unexplained) } else { masked };
            let mut fate = Fate { command: draw.command, lost, ..Fate::default() };
            if let Some(&is_first) = examined.get(&draw.command)
                && let Err(cause) =
                    Bench::before(session, position).and_then(|it| it.examine(&draw, is_first, &mut fate))
            {
                self.unprobed.entry(cause.0).or_default().push(draw.command);
            }
            draws.extend((fate != Fate { command: draw.command, ..Fate::default() }).then_some(fate));
        }
        Fates {
            draws,
            unprobed: self.unprobed.into_iter().map(|(cause, commands)| Unprobed { commands, cause }).collect(),
        }
    }
}

fn masked(targets: &Targets, raster: &Raster) -> Option<Loss> {
    let writes_color = targets.colors.iter().any(|&(location, _)| raster.outputs[location].mask.contains(&true));
    (targets.has_color && !writes_color).then(|| Loss::ColorMasked {
        writes_depth: targets.depth.is_some() && raster.tests_depth && raster.writes_depth,
        writes_stencil: targets.stencil.is_some() && (0..3).any(|operation| raster.changes_stencil(operation)),
    })
}
