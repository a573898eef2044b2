//! Suspects among the lines of the shaders.

use std::ops::Range;

use afterimage_format::{ObjectKind, constants::*};
use serde_json::json;

use super::{Suspect, View};
use crate::{
    diff::{
        Both, Kind,
        remedy::{Remedy, order, spare},
    },
    state::Stage,
    text::counted,
};

/// Up to this many changes are also tried one by one.
const MOST_HUNKS: usize = 6;
const SHOWN_LINES: usize = 4;
const SHOWN_CHARACTERS: usize = 200;
const STAGES: [u32; 2] = [VERTEX_SHADER, FRAGMENT_SHADER];

/// Lines that take the place of others.
struct Hunk {
    stage: usize,
    lines: Both<Range<usize>>,
}

fn stage<'a>(view: &'a View, stage: u32) -> Option<&'a Stage> {
    view.state.program()?.executable.as_ref()?.stages.iter().find(|it| it.shader.stage.0 == stage)
}

pub fn lines(views: &Both<View>) -> Vec<Suspect> {
    let sources =
        views.each(|view| STAGES.map(|it| stage(view, it).map_or(Vec::new(), |it| it.source.value.lines().collect())));
    let programs = views.each(|view| view.write.program.filter(|_| stage(view, VERTEX_SHADER).is_some()));
    if programs.transpose().is_none() {
        let values = programs.each(|program| program.map_or("no linked program".into(), |id| id.to_string()));
        let suspect = Suspect::new(Kind::Shader, "CURRENT_PROGRAM", "useProgram: `CURRENT_PROGRAM`", values);
        let suspect = suspect.set_by(views, views.each(|view| view.state.current_program.origin));
        return programs.differ().then(|| suspect.curable(relink(views, &sources.a))).into_iter().collect();
    }
    let mut hunks = Vec::new();
    for stage in 0..STAGES.len() {
        let texts = sources.each(|it| it[stage].iter().flat_map(|line: &&str| [line.trim(), "\n"]).collect::<String>());
        let patch = diffy::DiffOptions::new().set_context_len(0).create_patch(&texts.a, &texts.b);
        let ranges = patch.hunks().iter().map(|hunk| Both { a: hunk.old_range(), b: hunk.new_range() });
        // A patch counts lines from 1, but places an empty range after the line that it names.
        let from_zero = |it: &diffy::HunkRange| if it.is_empty() { it.range() } else { it.start() - 1..it.end() - 1 };
        hunks.extend(ranges.map(|ranges| Hunk { stage, lines: ranges.each(from_zero) }));
    }
    let alone = hunks.iter().filter(|_| hunks.len() <= MOST_HUNKS).map(|hunk| {
        let mut restored = sources.b.clone();
        restored[hunk.stage].splice(hunk.lines.b.clone(), sources.a[hunk.stage][hunk.lines.a.clone()].iter().copied());
        describe(views, &sources, std::slice::from_ref(hunk)).curable(relink(views, &restored))
    });
    let all = (hunks.len() > 1).then(|| describe(views, &sources, &hunks).curable(relink(views, &sources.a)));
    alone.chain(all.map(|all| Suspect { is_broad: true, ..all })).collect()
}

/// `hunks` is not empty.
fn describe(views: &Both<View>, sources: &Both<[Vec<&str>; 2]>, hunks: &[Hunk]) -> Suspect {
    let texts = Both::from_fn(|side| {
        let lines = hunks.iter().flat_map(|hunk| &sources[side][hunk.stage][hunk.lines[side].clone()]);
        lines.map(|line| line.trim().chars().take(SHOWN_CHARACTERS).collect::<String>()).collect::<Vec<_>>()
    });
    let first = &hunks[0];
    let more =
        if hunks.len() > 1 { format!(" and {}", counted(hunks.len() - 1, "other place")) } else { String::new() };
    let name = format!("{} shader, line {}{more}", ["vertex", "fragment"][first.stage], first.lines.b.start + 1);
    let stages = views.each(|view| stage(view, STAGES[first.stage]));
    let suspect = Suspect::new(
        Kind::Shader,
        &name,
        "",
        texts.each(|lines| lines.iter().take(40).cloned().collect::<Vec<_>>().join("\n")),
    );
    let origins = stages.each(|stage| stage.map(|stage| stage.source.origin).unwrap_or_default());
    let mut suspect =
        suspect.saying(format!("the {name} changed")).traced(views, origins, "set", views.b.write.program);
    for (sign, lines) in [('-', &texts.a), ('+', &texts.b)] {
        suspect =
            lines.iter().take(SHOWN_LINES).fold(suspect, |suspect, line| suspect.adding(format!("\n{sign} {line}")));
        if lines.len() > SHOWN_LINES {
            suspect = suspect.adding(format!("\n{sign} … {} in all", counted(lines.len(), "line")));
        }
    }
    for view in [&views.a, &views.b] {
        if let Some(link) = view.state.link_in_use(view.capture).filter(|link| !link.linked) {
            let failed = link.shaders.iter().find(|shader| !shader.compiled);
            let (verb, log) = failed.map_or(("link", &link.log), |shader| ("compile", &shader.log));
            let log = log.lines().next().unwrap_or_default();
            suspect = suspect.adding(format!("\nIn {:?} it does not {verb}: {log}", view.side));
        }
    }
    suspect
}

/// Makes B's program anew from these sources. What B's own does not have is as in A's.
fn relink(views: &Both<View>, sources: &[Vec<&str>; 2]) -> Option<Remedy> {
    // The program cannot change while transform feedback runs.
    views.b.state.feedback().is_none_or(|feedback| !feedback.active.value).then_some(())?;
    let (program, shader) = (views.b.write.program.unwrap_or(spare(ObjectKind::Program)), spare(ObjectKind::Shader));
    let mut remedy = views.b.remedy();
    // If the new program does not link, the old one must not draw in its place.
    remedy.before.extend([order!(useProgram(None::<u32>)), order!(createProgram()).giving(program)]);
    for (stage, lines) in STAGES.into_iter().zip(sources) {
        remedy.before.extend([
            order!(createShader(stage)).giving(shader),
            order!(shaderSource(shader, lines.join("\n"))),
            order!(compileShader(shader)),
            order!(attachShader(program, shader)),
        ]);
    }
    remedy.before.extend([order!(linkProgram(program)), order!(useProgram(program))]);

    let links = views.each(|view| view.state.link_in_use(view.capture));
    let mut link = links.b.or(links.a)?.clone();
    link.blocks.clear();
    for (view, own) in [(&views.a, links.a), (&views.b, links.b)] {
        let known = own.into_iter().flat_map(|own| &own.attributes);
        let missing: Vec<_> =
            known.filter(|it| link.attributes.iter().all(|known| known.variable.name != it.variable.name)).collect();
        let free = missing.into_iter().filter(|it| link.attributes.iter().all(|known| known.location != it.location));
        link.attributes.extend(free.cloned().collect::<Vec<_>>());
        for bound in view.state.bound_blocks(view.capture) {
            remedy.before.push(order!(uniformBlockBinding(program, link.blocks.len(), bound.binding.value)));
            link.blocks.push(bound.block.clone());
        }
        let slots = view.state.program().map_or(&[][..], |program| program.uniforms());
        for name in slots.iter().flat_map(|slot| (0..slot.elements).map(|element| slot.element_name(element))) {
            let mut order = view.uniform_order(&name, &view.uniform(&name)?.value)?;
            order.args[0] = json!(format!("{program}:{name}"));
            remedy.before.push(order);
        }
    }
    Some(Remedy { link: Some(link), ..remedy })
}
