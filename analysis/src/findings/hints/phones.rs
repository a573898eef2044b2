//! `mediump` and `phone-limit`: what a desktop forgives. There, every precision is `highp`.

use std::collections::HashSet;

use afterimage_format::{
    ObjectId,
    api::{constants::*, glsl::Scalar, texel::Numeric},
};

use crate::{
    findings::{
        Drawing, Rule, Severity,
        collector::{Collector, Detail},
        shaders::{Shaders, Source, Sources},
        wording::{name, number, quoted, since, storage},
    },
    state::{Image, Origin, UniformSlot},
};

/// Half floats, which `mediump` may be, step by 1 from here on, and soon by more.
const MEDIUMP_WHOLE: f64 = 1024.0;
/// The range that GLSL ES guarantees `mediump`.
const MEDIUMP_MOST: f64 = 16384.0;
/// WebGL 2 guarantees only 2048, but few phones offer less than this.
const TEXTURE_SIDE: u32 = 4096;

#[derive(Default)]
pub struct Phones {
    programs: HashSet<Option<ObjectId>>,
    /// Images, each with the program that sampled it or `None` as a target.
    images: HashSet<(Option<ObjectId>, Option<ObjectId>)>,
}

impl Phones {
    /// Looks at the first draw of each program, and the first use of each image.
    pub fn check(&mut self, it: &Drawing, shaders: &Shaders, out: &mut Collector) {
        if self.programs.insert(it.program()) {
            let sources = shaders.of(it);
            program_limits(it, &sources, out);
            precision(it, &sources, out);
        }
        for sampled in it.sampled.iter().filter(|sampled| self.images.insert((sampled.texture.value, it.program()))) {
            let Some((id, (_, image))) = sampled.texture.value.and_then(|id| Some((id, it.state.base_surface(id)?)))
            else {
                continue;
            };
            size(it, id, image, out);
            let filters = [TEXTURE_MIN_FILTER, TEXTURE_MAG_FILTER]
                .map(|pname| it.state.parameters_for(sampled, pname).get(pname).value as u32);
            if is_float32(image) && filters.iter().any(|filter| !matches!(*filter, NEAREST | NEAREST_MIPMAP_NEAREST)) {
                let message = format!(
                    "{id} is {} and is filtered, which needs OES_texture_float_linear. Many phones lack that.",
                    storage(image)
                );
                limit(it, Some(id), "filter", message, "Use half floats, or NEAREST.", out);
            }
            let is_coarse = |source: &Source| {
                source.uses(&sampled.name) && source.precision(&sampled.name, sampled.glsl.name) != Some("highp")
            };
            if is_float32(image) && shaders.of(it).stages().any(is_coarse) {
                let message = format!(
                    "{} reads {id}, which is {}, but is not highp. A phone may round what it reads to 10 bits.",
                    quoted(&sampled.name),
                    storage(image)
                );
                mediump(
                    it,
                    "sampler",
                    message,
                    format!("Declare it highp {}.", sampled.glsl.name),
                    Origin::Default,
                    out,
                );
            }
        }
        for &(location, surface) in &it.targets.colors {
            let Some((id, image)) = surface.object.zip(it.state.image(surface)) else { continue };
            if is_float32(image) && it.raster.outputs[location].blends {
                let message = format!(
                    "The draw blends into {id}, which is {}. That needs EXT_float_blend, which many phones lack.",
                    storage(image)
                );
                limit(it, Some(id), "blend", message, "Use RGBA16F.", out);
            }
            if self.images.insert((Some(id), None)) {
                size(it, id, image, out);
                over(it, Some(id), &format!("{id} has"), image.samples.into(), ("samples", 4), out);
                over(
                    it,
                    it.targets.framebuffer,
                    "The draw writes",
                    it.targets.colors.len() as u64,
                    ("draw buffers", 4),
                    out,
                );
            }
        }
    }
}

fn is_float32(image: Image) -> bool {
    image.format().is_some_and(|format| format.numeric == Numeric::Float && format.data_type == FLOAT)
}

fn limit(it: &Drawing, object: Option<ObjectId>, kind: &str, message: String, fix: &str, out: &mut Collector) {
    out.add(it.fault(Rule::PhoneLimit, Severity::Hint).about(object).grouped_by(kind), || Detail::new(message, fix));
}

fn over(
    it: &Drawing,
    object: Option<ObjectId>,
    subject: &str,
    count: u64,
    (what, most): (&str, u64),
    out: &mut Collector,
) {
    if count > most {
        let message = format!("{subject} {count} {what}, and WebGL 2 guarantees only {most}.");
        limit(it, object, what, message, "Ask getParameter for the limit, and have a way to stay under it.", out);
    }
}

fn size(it: &Drawing, id: ObjectId, image: Image, out: &mut Collector) {
    if image.size[0].max(image.size[1]) > TEXTURE_SIDE {
        let message = format!("{id} is {}, and some phones allow no more than {TEXTURE_SIDE} a side.", storage(image));
        limit(it, Some(id), "size", message, "Check MAX_TEXTURE_SIZE, and scale it down or split it.", out);
    }
}

fn uniforms<'a>(it: &Drawing<'a>) -> &'a [UniformSlot] {
    it.at.state.program().map_or(&[], |program| program.uniforms())
}

fn program_limits(it: &Drawing, sources: &Sources, out: &mut Collector) {
    let program = name(it.program());
    for (source, stage, most) in [(&sources.vertex, "vertex", 256), (&sources.fragment, "fragment", 224)] {
        let read = || uniforms(it).iter().filter(|slot| source.as_ref().is_some_and(|source| source.uses(&slot.name)));
        let is_sampler = |slot: &&UniformSlot| matches!(slot.glsl.scalar, Scalar::Sampler(_));
        let samplers = read().filter(is_sampler).map(|slot| u64::from(slot.elements)).sum();
        let components: u64 = read()
            .filter(|slot| !is_sampler(slot))
            .map(|slot| u64::from(slot.elements) * slot.glsl.components() as u64)
            .sum();
        let subject = format!("The {stage} shader of {program} takes");
        over(it, None, &subject, samplers, ("textures", 16), out);
        over(it, None, &subject, components.div_ceil(4), ("uniform vectors", most), out);
    }
    for bound in it.state.bound_blocks(it.capture) {
        let subject = format!("The block {} takes", quoted(&bound.block.name));
        over(it, bound.range.value.buffer, &subject, bound.block.bytes.into(), ("bytes", 16384), out);
    }
}

fn mediump(it: &Drawing, kind: &str, message: String, fix: impl Into<String>, cause: Origin, out: &mut Collector) {
    out.add(it.fault(Rule::Mediump, Severity::Hint).grouped_by(kind), || Detail::new(message, fix).caused_by(cause));
}

fn precision(it: &Drawing, sources: &Sources, out: &mut Collector) {
    let (Some(program), id) = (it.state.program(), name(it.program())) else { return };
    let is_low = |precision: Option<&str>| precision.is_some_and(|it| it != "highp");
    for source in sources.stages() {
        let stage = source.shader.stage.name();
        let slots = program
            .uniforms()
            .iter()
            .enumerate()
            .filter(|(_, slot)| slot.glsl.scalar == Scalar::Float && source.uses(&slot.name));
        for (index, slot) in slots {
            let set = program.uniform(index, 0);
            let is_lost = |value: &&f64| {
                value.is_finite()
                    && (value.abs() > 2.0 * MEDIUMP_WHOLE || value.abs() > MEDIUMP_WHOLE && value.fract() != 0.0)
            };
            if let Some(&value) =
                set.value.iter().find(is_lost).filter(|_| is_low(source.precision(&slot.name, "float")))
            {
                let message = format!(
                    "{} holds {} {}, and is not highp in the {stage} shader. A phone keeps about three digits.",
                    quoted(&slot.name),
                    number(value),
                    since(set.origin)
                );
                mediump(
                    it,
                    &id,
                    message,
                    "Declare it highp, or keep it small, as by wrapping a time.",
                    set.origin,
                    out,
                );
            }
        }
        let is_large = |word: &str| word.contains('.') && word.parse().is_ok_and(|value: f64| value > MEDIUMP_MOST);
        let is_all_low =
            is_low(source.default_precision("float")) && source.find_word(|word| word == "highp").is_none();
        if let Some((line, word)) = source.find_word(is_large).filter(|_| is_all_low) {
            let message = format!(
                "Line {line} of the {stage} shader of {id} has {}, but its floats are not highp, and may end at {MEDIUMP_MOST}.",
                quoted(word)
            );
            mediump(
                it,
                "constant",
                message,
                "Use precision highp float. A hash such as fract(sin(x) * 43758.5) gives stripes without it.",
                Origin::Default,
                out,
            );
        }
    }
}
