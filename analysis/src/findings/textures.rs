//! `incomplete-texture`

use std::collections::HashSet;

use afterimage_format::{
    ObjectId, Op,
    api::{
        Effect, GlEnum, Owner,
        constants::*,
        state::image_targets,
        texel::{self, Numeric},
    },
};

use super::{
    At, Drawing, Rule, Severity,
    collector::{Collector, Detail},
    shaders::Shaders,
    wording::{name, quoted, since, storage},
};
use crate::{
    state::{Image, Sampled, Set, State, Texture},
    text::extent,
};

#[derive(Default)]
pub struct Completeness {
    /// Textures, each with its sampler, that were complete at an earlier draw.
    complete: HashSet<[Option<ObjectId>; 2]>,
}

impl Completeness {
    pub fn see(&mut self, At { call, .. }: &At) {
        let defines =
            matches!(call.op.effect(), Effect::Upload | Effect::Copy) && call.number("internalformat").is_some();
        let configures =
            matches!(call.op, Op::texParameterf | Op::texParameteri | Op::samplerParameterf | Op::samplerParameteri);
        if defines || configures {
            self.complete.clear();
        }
    }

    pub fn check(&mut self, it: &Drawing, shaders: &Shaders, out: &mut Collector) {
        for sampled in &it.sampled {
            let (id, pair) = (sampled.texture.value, [sampled.texture.value, sampled.sampler.value]);
            if self.complete.contains(&pair) {
                continue;
            }
            let texture = id.and_then(|id| it.state.textures.get(id));
            let is_undescribed = || id.is_some() && it.capture.notes.iter().any(|note| note.object == id);
            let flaw = texture.map_or_else(|| Some(unbound(it, sampled)), |texture| flaw(it.state, sampled, texture));
            let is_placeholder = texture.is_none_or(|texture| texture.images.is_empty());
            let Some(flaw) = flaw.filter(|_| !(is_placeholder && is_undescribed())) else {
                self.complete.insert(pair);
                continue;
            };
            // Engines leave the samplers of unused features empty, and bind textures that are still loading.
            let is_read = shaders.of(it).always_reads(&sampled.name) && it.writes_colour();
            let severity = match (is_placeholder, is_read) {
                (false, true) => Severity::Error,
                (true, false) => Severity::Hint,
                _ => Severity::Warning,
            };
            let sampler = id.is_none().then(|| (it.program(), sampled.name.split('[').next()));
            let fault = it.fault(Rule::IncompleteTexture, severity).about(pair.into_iter().flatten());
            out.add(fault.grouped_by((severity > Severity::Hint).then_some((pair, sampler))), || {
                let (uniform, unit) = (quoted(&sampled.name), sampled.unit.value);
                let effect = if is_read { "samples as opaque black" } else { "gives opaque black if it is sampled" };
                flaw.within(|reason| match id {
                    Some(id) => format!("{uniform} {effect}, because {id} on unit {unit} is incomplete: {reason}."),
                    None => format!("{uniform} {effect}, because {reason}."),
                })
            });
        }
    }
}

fn unbound(it: &Drawing, sampled: &Sampled) -> Detail {
    let (unit, target) = (sampled.unit.value, GlEnum(sampled.target));
    let is_unread = |unit, target| it.sampled.iter().all(|other| (other.unit.value, other.target) != (unit, target));
    let strays = it.state.texture_bindings.iter().filter(|&((at, to), bound)| {
        bound.value.is_some() && is_unread(at, to) && (at == unit || to == sampled.target)
    });
    let bind = format!("Call activeTexture(TEXTURE{unit}) before bindTexture({target}, …)");
    let fix = match strays.max_by_key(|(_, bound)| bound.origin) {
        Some(((at, to), bound)) => format!(
            "{bind}, or point the sampler at the right unit: {} is bound to {} on unit {at} {}, and nothing reads it there.",
            name(bound.value),
            GlEnum(to),
            since(bound.origin)
        ),
        None => format!("{bind}."),
    };
    let reason = format!("it reads unit {unit} {}, where no texture is bound to {target}", since(sampled.unit.origin));
    Detail::new(reason, fix).caused_by(sampled.unit.origin.max(sampled.texture.origin))
}

/// An enum that rules the sampling, and a phrase for it.
struct Setting {
    set: Set<f64>,
    pname: u32,
    sampler: Option<ObjectId>,
}

impl Setting {
    fn is(&self, values: &[u32]) -> bool {
        values.contains(&(self.set.value as u32))
    }
}

impl std::fmt::Display for Setting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let owner = self.sampler.map_or("its".into(), |sampler| format!("{sampler}'s"));
        let is_default = afterimage_format::api::state::TEXTURE_PARAMETERS
            .iter()
            .any(|known| known.pname == self.pname && known.default == self.set.value);
        let origin = if is_default { Default::default() } else { self.set.origin };
        write!(f, "{owner} {} is {} {}", GlEnum(self.pname), GlEnum(self.set.value as u32), since(origin))
    }
}

/// Why a texture is incomplete under the sampling state in force, if it is.
pub fn flaw(state: &State, sampled: &Sampled, texture: &Texture) -> Option<Detail> {
    let parameters = state.parameters_for(sampled, TEXTURE_MIN_FILTER);
    let setting = |pname| Setting { set: parameters.get(pname), pname, sampler: sampled.sampler.value };
    let flaw =
        |reason: String, fix: &str, cause| Some(Detail::new(reason, fix).caused_by(sampled.texture.origin.max(cause)));
    let Some(Set { value: base, origin }) = texture.base_image().filter(|base| !base.value.size.contains(&0)) else {
        let level = texture.base_level();
        let face = if texture.target == TEXTURE_CUBE_MAP { " of TEXTURE_CUBE_MAP_POSITIVE_X" } else { "" };
        let fix = "Upload an image before drawing with it. While one loads, upload a 1×1 placeholder.";
        return flaw(format!("it has no image at its base level {level}{face}"), fix, Default::default());
    };
    if let Some(reason) = unlike_face(texture, base) {
        return flaw(reason, "Upload all six faces, square and with one size and format.", origin);
    }
    let (min, mag) = (setting(TEXTURE_MIN_FILTER), setting(TEXTURE_MAG_FILTER));
    let uses_mipmaps = !min.is(&[NEAREST, LINEAR]);
    if state.context.webgl == 1 && !(base.size[0].is_power_of_two() && base.size[1].is_power_of_two()) {
        let wraps = [TEXTURE_WRAP_S, TEXTURE_WRAP_T].map(setting);
        let wrong = wraps.iter().find(|wrap| !wrap.is(&[CLAMP_TO_EDGE])).or(uses_mipmaps.then_some(&min));
        if let Some(wrong) = wrong {
            let reason = format!("{} is no power of two, and {wrong}", extent(base.size));
            let fix =
                "WebGL 1 needs CLAMP_TO_EDGE on both axes and a LINEAR or NEAREST minification filter for such a size.";
            return flaw(reason, fix, wrong.set.origin);
        }
    }
    if let Some(reason) = missing_level(texture, base).filter(|_| uses_mipmaps) {
        let fix = "Call generateMipmap after uploading the base level, or set TEXTURE_MIN_FILTER to LINEAR.";
        return flaw(format!("{min}, which needs mipmaps, but {reason}"), fix, min.set.origin.max(origin));
    }
    let blending = [&mag, &min].into_iter().find(|filter| !filter.is(&[NEAREST, NEAREST_MIPMAP_NEAREST]))?;
    let remedy = filtering_needs(state, base, setting(TEXTURE_COMPARE_MODE).is(&[NONE]))?;
    let reason = format!("{blending}, but {} cannot be filtered", storage(base));
    flaw(reason, &format!("Set both filters to NEAREST{remedy}."), blending.set.origin)
}

fn is_alike(a: Image, b: Image) -> bool {
    let kind = |image: Image| image.format().map(|it| (it.format, it.data_type, it.numeric)).ok_or(image.internal);
    a.size == b.size && kind(a) == kind(b)
}

/// A face of a cube map that is missing, or is not like the first.
pub fn unlike_face(texture: &Texture, base: Image) -> Option<String> {
    image_targets(texture.target).find_map(|face| match texture.images.get(&(face, texture.base_level())) {
        None => Some(format!("its face {} has no image", GlEnum(face))),
        Some(image) if is_alike(image.value, base) => None,
        Some(image) => {
            Some(format!("its face {} is {} and the first is {}", GlEnum(face), storage(image.value), storage(base)))
        }
    })
}

fn missing_level(texture: &Texture, base: Image) -> Option<String> {
    let (first, last) = (texture.base_level(), texture.parameters.get(TEXTURE_MAX_LEVEL).value as u32);
    if texture.immutable_levels.is_some() {
        return None;
    }
    if first > last {
        return Some(format!("its TEXTURE_BASE_LEVEL {first} is above its TEXTURE_MAX_LEVEL {last}"));
    }
    (1..texel::mip_count(texture.target, base.size).min((last - first).saturating_add(1))).find_map(|below| {
        let (level, wanted) =
            (first + below, Image { size: texel::mip_size(texture.target, base.size, below), ..base });
        image_targets(texture.target).find_map(|face| match texture.images.get(&(face, level)) {
            None => Some(format!("level {level} ({}) has no image", extent(wanted.size))),
            Some(image) if is_alike(image.value, wanted) => None,
            Some(image) => Some(format!("level {level} is {} and not {}", storage(image.value), storage(wanted))),
        })
    })
}

/// If the image cannot be filtered, the end of a sentence on what would let it.
pub fn filtering_needs(state: &State, image: Image, without_comparison: bool) -> Option<String> {
    let format = image.format()?;
    let lacking = |name| (!state.has(Owner::Extension(name))).then(|| format!(", or enable {name}"));
    match (format.numeric, format.data_type) {
        (Numeric::Int | Numeric::Uint, _) => Some(String::new()),
        (Numeric::Float, FLOAT) => lacking("OES_texture_float_linear"),
        (Numeric::Float, _) if state.context.webgl == 1 => lacking("OES_texture_half_float_linear"),
        (Numeric::DepthStencil, _) if without_comparison && format.internal != format.format => {
            Some(", or set TEXTURE_COMPARE_MODE and use a shadow sampler".into())
        }
        _ => None,
    }
}
