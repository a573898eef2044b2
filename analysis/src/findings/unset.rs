//! `unset-uniform`

use std::collections::{HashMap, HashSet};

use afterimage_format::{
    ObjectId,
    api::{Effect, glsl::Scalar},
    object::split_element,
};

use super::{
    At, Drawing, Rule, Severity,
    collector::{Collector, Detail},
    shaders::{Harm, Shaders},
    wording::{name, quoted},
};
use crate::{
    glsl::lexer,
    probe::Fate,
    state::{Executable, Origin, UniformSlot},
};

/// What is known of a uniform that is not set, whatever the draw.
struct Verdict {
    harm: Option<Harm>,
    near_miss: Option<String>,
    is_always_read: bool,
}

#[derive(Default)]
pub struct Unset {
    /// By link and slot.
    verdicts: HashMap<(usize, usize), Verdict>,
    /// By program and name, the latest call that WebGL did not let set it.
    refused: HashMap<(ObjectId, String), usize>,
}

impl Unset {
    pub fn see_rejected(&mut self, At { call, command, .. }: &At) {
        if let Some(location) = call.location().filter(|_| call.op.effect() == Effect::Uniform) {
            self.refused.insert((location.program, split_element(&location.name).0.into()), *command);
        }
    }

    pub fn check(&mut self, it: &Drawing, fate: Option<&Fate>, shaders: &Shaders, out: &mut Collector) {
        let (Some(id), Some(program)) = (it.program(), it.state.program()) else { return };
        let Some(executable) = &program.executable else { return };
        let is_fresh = executable.origin.command().is_some();
        for (index, slot) in executable.uniforms.iter().enumerate().filter(|(_, slot)| slot.never_set || is_fresh) {
            let mut elements = (0..slot.elements).map(|element| program.uniform(index, element));
            if slot.name.starts_with("gl_")
                || !elements.all(|set| set.origin == Origin::Default && set.value.iter().all(|&it| it == 0.0))
            {
                continue;
            }
            let verdict = self.verdicts.entry((executable.link, index)).or_insert_with(|| Verdict {
                harm: shaders.of(it).harm_of_zero(&slot.name).filter(|_| !is_sampler(slot)),
                near_miss: near_miss(it, executable, slot),
                is_always_read: shaders.of(it).always_reads(&slot.name),
            });
            let refused = self.refused.get(&(id, slot.name.clone())).copied();
            let effect = effect(it, slot, verdict, fate, shaders);
            let severity = match &effect {
                _ if verdict.near_miss.is_some() || refused.is_some() => Severity::Warning,
                Some((severity, _)) => *severity,
                None => continue,
            };
            let group = (severity > Severity::Hint).then_some((id, &slot.name));
            out.add(it.fault(Rule::UnsetUniform, severity).grouped_by(group), || {
                let (uniform, setter) = (quoted(&slot.name), slot.glsl.setter.name());
                let value = if is_sampler(slot) { "reads unit 0" } else { "is zero" };
                let effect = effect.map(|(_, effect)| effect).unwrap_or_default();
                let message = format!("The {} {uniform} of {id} has never been set, so it {value}{effect}.", slot.glsl.name);
                match (refused, &verdict.near_miss) {
                    (Some(call), _) => Detail::new(format!("{message} WebGL refused #{call}, which tried."), format!("Correct #{call}: see its gl-error."))
                        .caused_by(Origin::Command(call as u32)),
                    (None, Some(missed)) => Detail::new(
                        format!("{message} The page looked up {}, which the program does not have.", quoted(missed)),
                        format!("Spell it {uniform} in getUniformLocation. WebGL ignores what is set through a null location."),
                    )
                    .caused_by(ignored_call(it)),
                    (None, None) => Detail::new(message, format!("If that is not meant, set it with {setter} after useProgram.")),
                }
            });
        }
    }
}

fn is_sampler(slot: &UniformSlot) -> bool {
    matches!(slot.glsl.scalar, Scalar::Sampler(_))
}

/// How much it matters, and a clause on why. `None` if there is nothing to tell.
fn effect(
    it: &Drawing,
    slot: &UniformSlot,
    verdict: &Verdict,
    fate: Option<&Fate>,
    shaders: &Shaders,
) -> Option<(Severity, String)> {
    if is_sampler(slot) {
        let own = it.sampled.iter().find(|sampled| sampled.name == slot.element_name(0))?;
        let other = it.sampled.iter().find(|other| other.unit.value == 0 && other.name != own.name)?;
        let is_unread = |unit| it.sampled.iter().all(|sampled| sampled.unit.value != unit);
        let mut bindings = it.state.texture_bindings.iter();
        let stray =
            bindings.find(|&((unit, target), bound)| target == own.target && bound.value.is_some() && is_unread(unit));
        let matters = verdict.is_always_read && shaders.of(it).always_reads(&other.name);
        return Some(match stray.filter(|_| matters) {
            Some(((unit, _), bound)) => {
                let clause = format!(
                    ", as {} does, while nothing reads {} on unit {unit}",
                    quoted(&other.name),
                    name(bound.value)
                );
                (Severity::Warning, clause)
            }
            None => (Severity::Hint, format!(", as {} does", quoted(&other.name))),
        });
    }
    let shows_alpha =
        it.raster.outputs[0].blends || it.targets.framebuffer.is_none() && it.state.context.attributes.alpha;
    let is_nan = fate.is_some_and(|fate| fate.nan_vertex.is_some() || fate.nan_output.is_some());
    let (severity, clause) = match verdict.harm {
        Some(Harm::Collapsed) => (Severity::Warning, ", which collapses every position"),
        Some(Harm::NotANumber) => (Severity::Warning, ", and the shader divides by it"),
        Some(Harm::Black) if it.writes_colour() => (Severity::Warning, ", which makes the colour black"),
        Some(Harm::Transparent) if it.writes_colour() && shows_alpha => {
            (Severity::Warning, ", which makes the alpha 0")
        }
        _ if !verdict.is_always_read => return None,
        _ if slot.glsl.columns > 1 && !slot.is_array => (Severity::Warning, ", and not the identity"),
        _ if is_nan => (Severity::Warning, ", which may be why the draw has NaN"),
        _ => (Severity::Hint, ""),
    };
    Some((severity, clause.into()))
}

/// The latest `uniform…` call for this program that had no location.
fn ignored_call(it: &Drawing) -> Origin {
    let since = it.state.current_program.origin.command().unwrap_or(0);
    let is_ignored = |&command: &usize| {
        it.capture.command(command).is_some_and(|call| call.op.effect() == Effect::Uniform && call.location().is_none())
    };
    (since..it.command).rfind(is_ignored).map_or(Origin::Default, |command| Origin::Command(command as u32))
}

/// Engines look up every name that any variant of a shader has, so only a name that the source lacks is a misspelling.
fn near_miss(it: &Drawing, executable: &Executable, slot: &UniformSlot) -> Option<String> {
    let tokens = executable.stages.iter().flat_map(|stage| lexer::tokens(&stage.source.value));
    let written: HashSet<_> = tokens.map(|token| token.text).collect();
    let missed = it.capture.links.get(executable.link)?.missed.iter();
    let unknown = missed.filter(|name| name.split('.').any(|part| !written.contains(split_element(part).0)));
    let distances = unknown.filter_map(|name| Some((distance(split_element(name).0, &slot.name)?, name)));
    distances.min().map(|(_, name)| name.clone())
}

/// How many slips turn one name into the other, if so few do that one was meant for the other.
fn distance(a: &str, b: &str) -> Option<usize> {
    let plain = |name: &str| {
        let bare = name.strip_prefix('u').filter(|rest| rest.starts_with(|it: char| it == '_' || it.is_uppercase()));
        bare.unwrap_or(name).replace('_', "").to_lowercase()
    };
    let is_attribute = |name: &str| {
        name.strip_prefix('a').is_some_and(|rest| rest.starts_with(|it: char| it == '_' || it.is_uppercase()))
    };
    let unnumbered = |name: &str| name.replace(|it: char| it.is_ascii_digit(), "");
    if is_attribute(a) != is_attribute(b) || unnumbered(a) == unnumbered(b) {
        return None;
    }
    let (a, b) = (plain(a), plain(b));
    Some(strsim::osa_distance(&a, &b)).filter(|&slips| slips <= ((a.len().max(b.len()) + 1) / 5).min(2))
}
