//! `incomplete-framebuffer` and `feedback-loop`: why WebGL refused a call's framebuffer.

use afterimage_format::{
    ObjectId, ObjectKind, Op,
    api::{
        Effect, GlEnum, Owner,
        constants::*,
        texel::{Format, Numeric},
    },
};

use super::{
    At, Rule, Severity,
    collector::{Collector, Detail},
    textures::unlike_face,
    wording::{name, quoted, since, storage},
};
use crate::{
    state::{Image, Origin, State, Target},
    text::extent,
};

/// For a call that raised `INVALID_FRAMEBUFFER_OPERATION`.
pub fn report_incomplete(at: &At, out: &mut Collector) {
    let (state, op) = (at.state, at.call.op);
    let reads = matches!(op.effect(), Effect::Read | Effect::Copy);
    let used = [reads.then_some(state.read_framebuffer), op.writes_targets().then_some(state.draw_framebuffer)];
    let mut used = used.into_iter().flatten().filter_map(|bound| Some((bound.value?, bound.origin)));
    let explained = used.clone().find_map(|(id, origin)| Some((id, flaw(state, id, origin)?)));
    let (id, detail) = explained.map(|(id, detail)| (Some(id), detail)).unwrap_or_else(|| {
        let id = used.next_back().map(|(id, _)| id);
        let attached = state
            .attachments(id)
            .into_iter()
            .filter_map(|it| Some(format!("{} is {}", attachment(&it), storage(state.image(it.surface)?))));
        let reason = format!(
            "this browser does not support its attachments together: {}",
            attached.collect::<Vec<_>>().join("; ")
        );
        (id, Detail::new(reason, "Use formats that every GPU can draw to, such as RGBA8 with DEPTH24_STENCIL8."))
    });
    let attached = state.attachments(id).into_iter().filter_map(|target| target.surface.object);
    let fault = at.fault(Rule::IncompleteFramebuffer, Severity::Error).about(id.into_iter().chain(attached));
    out.add(fault.grouped_by((id, &detail.fix)), || {
        let id = id.map_or("the framebuffer".into(), |id| id.to_string());
        detail.within(|reason| format!("{} did nothing, because {id} is incomplete: {reason}.", op.name()))
    });
}

fn attachment(target: &Target) -> String {
    let level = if target.surface.level > 0 { format!(", level {}", target.surface.level) } else { String::new() };
    format!("{} ({}{level})", GlEnum(target.point), name(target.surface.object))
}

/// The later of the calls that attached an image and gave it storage.
fn origin_of(state: &State, target: &Target) -> Origin {
    let defined = target.surface.object.and_then(|id| match id.kind {
        ObjectKind::Renderbuffer => *state.renderbuffers.get(id)?,
        _ => state.textures.get(id)?.images.get(&(target.surface.target, target.surface.level)).copied(),
    });
    target.origin.max(defined.map(|image| image.origin).unwrap_or_default())
}

fn flaw(state: &State, id: ObjectId, bound: Origin) -> Option<Detail> {
    let targets = state.attachments(Some(id));
    let Some(first) = targets.first() else {
        let fix = "Attach a texture or a renderbuffer while it is bound, or bind null to draw to the canvas.";
        return Some(Detail::new("nothing is attached to it", fix).caused_by(bound));
    };
    let own_flaw = |target: &Target| {
        let detail = attachment_flaw(state, target)?.caused_by(origin_of(state, target).max(Origin::Setup));
        Some(detail.within(|reason| format!("{} {reason}", attachment(target))))
    };
    let unlike_first = |target: &Target| {
        let (image, model) = (state.image(target.surface)?, state.image(first.surface)?);
        let (this, that, fix) = if image.size[..2] != model.size[..2] {
            let fix = "Give every attachment the same size. When a target is resized, reallocate its depth buffer too.";
            (extent(image.size), extent(model.size), fix)
        } else if image.samples != model.samples {
            let samples = |image: Image| {
                if image.samples == 0 { "not multisampled".into() } else { format!("multisampled ×{}", image.samples) }
            };
            (samples(image), samples(model), "Allocate every attachment with the same number of samples.")
        } else {
            return None;
        };
        let reason = format!("{} is {this}, but {} is {that}", attachment(target), attachment(first));
        Some(Detail::new(reason, fix).caused_by(origin_of(state, target).max(origin_of(state, first))))
    };
    let apart = || {
        let others: Vec<_> = targets.iter().filter(|target| target.aspect() != COLOR).collect();
        let [a, b, ..] = others[..] else { return None };
        let fix =
            "Attach one depth and stencil image to DEPTH_STENCIL_ATTACHMENT, and nothing to the other two points.";
        let reason = format!("{} and {} cannot be attached apart", attachment(a), attachment(b));
        (a.surface != b.surface || state.context.webgl == 1)
            .then(|| Detail::new(reason, fix).caused_by(a.origin.max(b.origin)))
    };
    targets.iter().find_map(own_flaw).or_else(|| targets.iter().find_map(unlike_first)).or_else(apart)
}

fn attachment_flaw(state: &State, target: &Target) -> Option<Detail> {
    let Some(image) = state.image(target.surface).filter(|image| !image.size.contains(&0)) else {
        let reason =
            state.image(target.surface).map_or("has no storage".into(), |it| format!("is {}", extent(it.size)));
        return Some(Detail::new(
            reason,
            "Allocate it, at 1×1 or more, with texImage2D, texStorage2D or renderbufferStorage.",
        ));
    };
    if target.surface.layer >= image.size[2] {
        let reason = format!("is attached at layer {}, but has only {}", target.surface.layer, image.size[2]);
        return Some(Detail::new(reason, "Attach a layer that exists. Layers count from 0."));
    }
    let texture = target.surface.object.and_then(|id| state.textures.get(id));
    if let Some(reason) = texture.filter(|_| target.surface.level == 0).and_then(|texture| unlike_face(texture, image))
    {
        return Some(Detail::new(
            format!("is a cube map, and {reason}"),
            "Allocate all six faces before drawing to one.",
        ));
    }
    let aspects = image.format().map_or(&[COLOR][..], |format| format.aspects());
    let needed: &[u32] = if target.point == DEPTH_STENCIL_ATTACHMENT { &[DEPTH, STENCIL] } else { &[target.aspect()] };
    let fits = if state.context.webgl == 1 { aspects == needed } else { needed.iter().all(|it| aspects.contains(it)) };
    if !fits {
        let point = match aspects {
            [DEPTH, STENCIL] => DEPTH_STENCIL_ATTACHMENT,
            [DEPTH] => DEPTH_ATTACHMENT,
            [STENCIL] => STENCIL_ATTACHMENT,
            _ => COLOR_ATTACHMENT0,
        };
        let fix = format!("Attach it to {}, or give it a format for this point.", GlEnum(point));
        return Some(Detail::new(format!("is {}, which does not suit that point", storage(image)), fix));
    }
    let fix =
        image.format().map_or(Some("Use a format that is not compressed.".into()), |it| rendering_needs(state, it))?;
    Some(Detail::new(format!("is {}, which cannot be drawn to", storage(image)), fix))
}

/// If the format cannot be drawn to, a sentence on what to do about it.
pub fn rendering_needs(state: &State, format: Format) -> Option<String> {
    let lacking = |names: &[&'static str]| {
        let has = names.iter().any(|&name| state.has(Owner::Extension(name)));
        (!has).then(|| format!("Enable {} with getExtension first, or use RGBA8.", names[0]))
    };
    let four_channels = || Some("Use the RGBA form of the format.".into());
    match (format.numeric, format.format) {
        (_, LUMINANCE | LUMINANCE_ALPHA | ALPHA) => Some("Use RGBA, or in WebGL 2 R8 or RG8.".into()),
        _ if format.internal == RGB9_E5 => lacking(&["WEBGL_render_shared_exponent"]),
        (Numeric::Float, RGB) if format.internal != R11F_G11F_B10F => four_channels(),
        (Numeric::Int | Numeric::Uint | Numeric::Srgb | Numeric::Snorm, RGB | RGB_INTEGER | SRGB) => four_channels(),
        (Numeric::Snorm, _) => lacking(&["EXT_render_snorm"]),
        (Numeric::Float, _) if state.context.webgl == 1 => None,
        (Numeric::Float, _) if format.data_type == HALF_FLOAT => {
            lacking(&["EXT_color_buffer_float", "EXT_color_buffer_half_float"])
        }
        (Numeric::Float, _) => lacking(&["EXT_color_buffer_float"]),
        _ => None,
    }
}

/// For a call that raised `INVALID_OPERATION`. Returns whether it reads an image that it writes.
pub fn report_loop(at: &At, out: &mut Collector) -> bool {
    let found = match at.call.op.family() {
        Op::copyTexImage2D | Op::copyTexSubImage2D | Op::copyTexSubImage3D => copy_loop(at),
        op if op.is_draw() => sampling_loop(at.state),
        _ => None,
    };
    let Some((texture, detail)) = found else { return false };
    let fault = at.fault(Rule::FeedbackLoop, Severity::Error).about([texture]);
    out.add(fault.grouped_by((texture, at.call.op.is_draw(), at.state.current_program.value)), || detail);
    true
}

fn sampling_loop(state: &State) -> Option<(ObjectId, Detail)> {
    let (framebuffer, targets) = (state.draw_framebuffer, state.attachments(state.draw_framebuffer.value));
    state.sampled().into_iter().find_map(|sampled| {
        let id = sampled.texture.value?;
        let texture = state.textures.get(id)?;
        let levels = texture.base_level()..=texture.parameters.get(TEXTURE_MAX_LEVEL).value as u32;
        let target = targets.iter().find(|it| it.surface.object == Some(id) && levels.contains(&it.surface.level))?;
        let message = format!(
            "The draw did nothing, because {} samples {id} on unit {} {}, which is also {} of {}, the draw's target {}.",
            quoted(&sampled.name),
            sampled.unit.value,
            since(sampled.texture.origin),
            GlEnum(target.point),
            name(framebuffer.value),
            since(framebuffer.origin),
        );
        let fix = match target.surface.level == texture.base_level() {
            true => "Draw into a second texture and swap the two. If the shader does not need it here, bind another to that unit.",
            false => "Set TEXTURE_BASE_LEVEL and TEXTURE_MAX_LEVEL so that they leave out the attached level.",
        };
        Some((id, Detail::new(message, fix).caused_by(sampled.texture.origin.max(target.origin).max(framebuffer.origin))))
    })
}

fn copy_loop(At { state, call, .. }: &At) -> Option<(ObjectId, Detail)> {
    let (bound, framebuffer) = (state.bound_texture(call.uint("target")?), state.read_framebuffer);
    let (id, point) = (bound.value?, state.framebuffers.get(framebuffer.value)?.read_buffer.value);
    let read = state.attachments(framebuffer.value).into_iter().find(|target| target.point == point)?.surface;
    let written = (Some(id), call.uint("target")?, call.uint("level")?, call.origin()[2]);
    let message = format!(
        "{} did nothing, because it writes {id}, which is also {} of {}, the framebuffer that it reads.",
        call.op.name(),
        GlEnum(point),
        name(framebuffer.value)
    );
    let detail = Detail::new(message, "Bind the texture to copy into, which must be another.");
    ((read.object, read.target, read.level, read.layer) == written)
        .then(|| (id, detail.caused_by(bound.origin.max(framebuffer.origin))))
}
