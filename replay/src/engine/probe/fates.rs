//! Finds what became of every draw. One replay screens them all, and a second examines those that stand out.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use afterimage_analysis::{
    mesh::Draw,
    probe::{Fate, Fates, Loss, Screened, Unprobed, most_telling},
};
use afterimage_format::constants::*;
use afterimage_gl::{Fault, Result};

use super::{
    Bench, Session,
    lab::{self, Lab},
    prepare,
    screen::{self, Signs},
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

struct Entry {
    draw: Screened,
    position: usize,
    signs: Signs,
    /// What it counts as if fragments pass.
    masked: Option<Loss>,
}

#[derive(Default)]
pub struct Screening {
    entries: Vec<Entry>,
    /// It holds the queries, so other probes may not have it.
    lab: Option<Lab>,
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
            if !screening.take_signs()? {
                session.probes.fates = Progress::Waiting(screening);
                return Ok(None);
            }
            Rc::new(screening.conclude(session)?)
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
        lab::start(session, BTreeSet::new())?;
        for (nth, (command, position)) in draws.into_iter().enumerate() {
            let screened = match () {
                () if nth >= MOST_SCREENED => Err(Fault(format!("only the first {MOST_SCREENED} draws are probed"))),
                () if screening.pixels_read > MOST_PIXELS_READ => {
                    Err("WebGL 1 has no occlusion queries, and reading back every draw would take too long".into())
                }
                () => screening.screen(session, command, position),
            };
            screened.unwrap_or_else(|cause| screening.unprobed.entry(cause.0).or_default().push(command));
        }
        screening.lab = session.probes.lab.take();
        Ok(screening)
    }

    fn screen(&mut self, session: &mut Session, command: usize, position: usize) -> Result<()> {
        let bench = Bench::before(session, position)?;
        let (draw, masked) = (Screened::new(command, bench.state), bench.targets.masked(&bench.raster));
        let signs = if bench.gl.is_webgl2() {
            drop(bench);
            screen::by_queries(session, position)?
        } else {
            self.pixels_read += bench.reach().pixels();
            screen::by_reading(&bench)?
        };
        self.entries.push(Entry { draw, position, signs, masked });
        Ok(())
    }

    /// False if one is still to come.
    fn take_signs(&mut self) -> Result<bool> {
        let Some(gl) = self.lab.as_ref().map(|lab| lab.player.gl()) else { return Ok(true) };
        for Entry { draw, signs, .. } in self.entries.iter_mut().rev() {
            let Some([passed, nan_output, nan_vertex]) = signs.get(gl)? else { return Ok(false) };
            (draw.is_lost, draw.has_nan_output, draw.has_nan_vertex) = (!passed && !nan_output, nan_output, nan_vertex);
        }
        Ok(true)
    }

    fn conclude(mut self, session: &mut Session) -> Result<Fates> {
        let examined = most_telling(&self.entries.iter().map(|entry| entry.draw).collect::<Vec<_>>(), MOST_EXAMINED);
        session.probes.lab = self.lab;
        if !examined.is_empty() {
            lab::start(session, BTreeSet::new())?;
        }
        // An example costs many waits for the GPU, so one hidden draw stands for its kin.
        let (mut draws, mut exemplified) = (Vec::new(), BTreeSet::new());
        for Entry { draw, position, masked, .. } in self.entries {
            let lost = if draw.is_lost { Some(Loss::Unexplained) } else { masked };
            let mut fate = Fate { command: draw.command, lost, ..Fate::default() };
            let is_first = !exemplified.contains(&draw.kin);
            if examined.contains(&draw.command)
                && let Err(cause) =
                    Bench::before(session, position).and_then(|it| it.examine(&draw, is_first, &mut fate))
            {
                self.unprobed.entry(cause.0).or_default().push(draw.command);
            }
            if matches!(fate.lost, Some(Loss::DepthFailed { .. } | Loss::StencilFailed { .. })) {
                exemplified.insert(draw.kin);
            }
            if examined.range(draw.command + 1..).next().is_some() {
                screen::repeat(session, position)?;
            }
            draws.extend((fate != Fate { command: draw.command, ..Fate::default() }).then_some(fate));
        }
        let unprobed = self.unprobed.into_iter().map(|(cause, commands)| Unprobed { commands, cause }).collect();
        Ok(Fates { draws, unprobed })
    }
}
