//! Draws the marks of an overlay, for one draw or for all of a pass.

use afterimage_analysis::{
    mesh::corners,
    outline::Outline,
    picture::Pixels,
    probe::{
        Need, Piece, Raster, Targets, Test, needless,
        overlay::{Marks, Overlaid, Overlay},
    },
};
use afterimage_format::constants::*;
use afterimage_gl::Result;

use super::{
    Bench, Session,
    boards::Role,
    fault,
    fragments::INKS,
    lab, prepare,
    programs::Variant,
    sheet::{Backing, Sheet},
};
use crate::engine::picture;

const NONE: [f32; 4] = [0.0; 4];
const RED: [f32; 4] = INKS[0];
const GREEN: [f32; 4] = INKS[1];

/// The overlay of the draw at `at`. If that is no draw, or with `is_pass`, it is of the pass around it; and without `at`,
/// of the last pass on the canvas.
pub fn overlay(
    session: &mut Session,
    overlay: Overlay,
    at: Option<usize>,
    is_pass: bool,
) -> Result<(Overlaid, Pixels)> {
    prepare(session);
    let outline = Outline::new(&mut session.tracker);
    let chosen = at.or_else(|| outline.last_on_canvas(0..outline.marks.len())).ok_or("the capture has no commands")?;
    let position = session.position_after(chosen)? - 1;
    let (at, positions) = match session.capture().calls.ops()[position].is_draw() && at.is_some() && !is_pass {
        true => (chosen, position..position + 1),
        false => {
            let pass = outline.pass_of(chosen).and_then(|pass| outline.passes.get(pass));
            let pass =
                pass.ok_or_else(|| fault(format!("command {chosen} belongs to no pass: its frame draws nothing")))?;
            (pass.last_write, pass.positions.clone())
        }
    };
    let (mut picture, _) = picture::target(session, Some(at))?;
    let (mut writes, mut refused) = (Vec::new(), 0);
    session.tracker.walk(|step| {
        if positions.contains(&step.position) && step.call.op.writes_targets() {
            refused += usize::from(step.call.op.is_draw() && !step.took_effect);
            let fits = step.took_effect && Targets::of(step.state).size == [picture.width, picture.height];
            writes.extend(fits.then_some((step.position, step.call.op.is_draw())));
        }
    });
    writes.truncate(writes.iter().rposition(|&(_, is_draw)| is_draw).map_or(0, |last| last + 1));

    let is_written = |position| writes.binary_search_by_key(&position, |write| write.0).is_ok();
    let skipped = needless(&mut session.tracker, |position| is_written(position).then_some(Need::Inputs));
    lab::start(session, skipped)?;
    let (marks, mut notes) = (mark(session, overlay, &writes)?, Vec::new());
    notes.extend(overlay.note(&marks));
    notes.extend((refused > 0).then(|| "A draw that is switched off, or that WebGL rejected, leaves no mark.".into()));
    let (legend, draws) = (overlay.paint(&mut picture, &marks), writes.iter().filter(|write| write.1).count());
    Ok((Overlaid { width: picture.width, height: picture.height, at, draws, legend, notes }, picture))
}

/// `writes` are the positions of the clears, blits and draws up to the last draw, each with whether it is a draw.
fn mark(session: &mut Session, overlay: Overlay, writes: &[(usize, bool)]) -> Result<Marks> {
    let (mut marks, mut is_started) = (Marks::default(), false);
    for (nth, &(position, is_draw)) in writes.iter().enumerate() {
        let bench = Bench::before(session, position)?;
        if is_draw {
            let (sheet, beyond) = sheets(&bench, overlay)?;
            if !std::mem::replace(&mut is_started, true) {
                bench.gl.take_errors();
                sheet.wipe((overlay == Overlay::BackFaces).then(|| bench.sorting().1))?;
                beyond.iter().try_for_each(|beyond| beyond.wipe(None))?;
            }
            sheet.bind()?;
            draw_marks(&bench, overlay, &mut marks)?;
            if let Some(beyond) = beyond.as_ref().filter(|_| !bench.raster.clamps_depth) {
                let near = if bench.raster.clip_control[1] == ZERO_TO_ONE_EXT { 0.0 } else { -1.0 };
                beyond.bind()?;
                bench.mark(
                    &*bench.program(Variant::Unclipped)?,
                    [near; 4],
                    &Piece::Whole,
                    bench.through(Test::Discard),
                )?;
            }
            if nth + 1 == writes.len() {
                (marks.fragments, marks.beyond) = (sheet.read()?, beyond.map_or(Ok(Vec::new()), |it| it.read())?);
                return bench.check().map(|()| marks);
            }
        }
        // Only depth and stencil matter to the marks, which may lie where the colours would go.
        let is_blit = bench.call.op == afterimage_format::Op::blitFramebuffer;
        let is_harmful = is_blit && is_started && bench.targets.framebuffer.is_none();
        let raster = if is_harmful { bench.raster.blind() } else { bench.raster.with_mask([false; 4]) };
        drop(bench);
        lab::run_under(session, position, raster)?;
    }
    Ok(marks)
}

fn sheets<'a>(bench: &'a Bench, overlay: Overlay) -> Result<(Sheet<'a>, Option<Sheet<'a>>)> {
    let (targets, whole) = (&bench.targets, bench.targets.whole());
    let backing = match overlay {
        Overlay::Highlight | Overlay::Wireframe | Overlay::Viewport | Overlay::Overdraw => Backing::Flat,
        Overlay::BackFaces => Backing::Sorted,
        _ if targets.depth.or(targets.stencil).is_some() => Backing::Tested,
        _ => Backing::Sampled,
    };
    let beyond = (overlay == Overlay::Clipping).then(|| bench.board(Role::Named("beyond"), targets.size, 0));
    Ok((bench.sheet(backing, whole)?, beyond.transpose()?.map(|board| bench.sheet_on(board, whole))))
}

fn draw_marks(bench: &Bench, overlay: Overlay, marks: &mut Marks) -> Result<()> {
    let (page, is_flat) = (bench.raster, corners(bench.draw.mode) < 3);
    let solid = |ink, raster| bench.mark(&*bench.program(Variant::Solid)?, ink, &Piece::Whole, raster);
    let tested = |raster| {
        let program = bench.faithful_marker()?;
        bench.mark(&program, RED, &Piece::Whole, page.untested())?;
        bench.mark(&program, GREEN, &Piece::Whole, raster)
    };
    let flawed = |tints| bench.mark(&*bench.shaded_marker(tints)?, NONE, &Piece::Whole, bench.through(Test::Depth));
    match overlay {
        Overlay::Highlight => solid(RED, page.covering()),
        Overlay::Wireframe if is_flat => solid(RED, page.covering()),
        Overlay::Wireframe => {
            let program = bench.program(Variant::Solid)?;
            program.set(&bench.gl, super::glsl::INK, &RED);
            bench.apply(page.covering())?;
            (0..).zip(&bench.draw.parts).try_for_each(|(nth, part)| {
                bench.draw_indices(Some(&program), LINES, nth, 0..part.instances, &bench.topology(nth)?.edges())
            })
        }
        Overlay::Depth => tested(Raster { tests_depth: page.tests_depth, ..page.untested() }),
        Overlay::Stencil => tested(Raster { tests_stencil: page.tests_stencil, ..page.untested() }),
        Overlay::BackFaces => {
            let without = |cull_mode| Raster {
                culls: true,
                cull_mode,
                tests_depth: true,
                writes_depth: true,
                ..bench.sorting().0
            };
            solid(RED, without(FRONT)).and_then(|()| solid(GREEN, without(BACK)))
        }
        Overlay::Viewport => {
            marks.viewports.extend((!marks.viewports.contains(&page.viewport)).then_some(page.viewport));
            marks.scissors.extend((page.scissors && !marks.scissors.contains(&page.scissor)).then_some(page.scissor));
            solid(RED, Raster { scissors: false, ..page.untested() }).and_then(|()| solid(GREEN, page.untested()))
        }
        Overlay::Overdraw => solid([1.0 / 255.0; 4], page.untested().adding()),
        Overlay::Nan => flawed([RED, GREEN, NONE, NONE]),
        Overlay::Clipping => flawed([NONE, NONE, RED, GREEN]),
    }
}
