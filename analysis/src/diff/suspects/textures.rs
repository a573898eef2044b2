//! Suspects among what the samplers see: their textures' storage, texels and parameters.

use afterimage_format::{
    ObjectKind,
    api::{GlEnum, state::TEXTURE_PARAMETERS, transfer::ViewType},
    constants::*,
};
use serde_json::Value;

use super::{Scene, Suspect, View, numbers_text, settings, targets, value_text};
use crate::{
    diff::{
        Both, Kind, Place, Plane, Side,
        remedy::{Order, Remedy, order, spare},
    },
    edit::{as_json, setting_call},
    state::{Image, Sampled, Surface, Texture},
    text::{counted, extent, grouped},
};

/// Each image of a texture, with those of its layers that can be read.
type Images = Vec<(Surface, Image, Vec<Plane>)>;

pub fn samplers(scene: &mut Scene) -> Vec<Suspect> {
    let all = scene.views.each(|view| view.state.sampled());
    let mut found = Vec::new();
    for b in &all.b {
        let Some(a) = all.a.iter().find(|a| a.name == b.name && a.target == b.target) else { continue };
        let sampled = Both { a, b };
        let images = Both::from_fn(|side| read(scene, side, sampled[side]));
        let views = &scene.views;
        let texture = feedback_loop(views, sampled, &images).or_else(|| {
            let suspect = storage(views, sampled).or_else(|| texels(views, sampled, &images))?;
            Some(suspect.curable(substitute(views, Side::B, sampled, &images.a)))
        });
        let parameters = parameters(views, sampled);
        // Engines deal out units anew, so another unit matters only if the sampler sees something else there.
        let sees_other = texture.is_some() || !parameters.is_empty();
        let unit = settings::uniform(views, sees_other.then(|| b.name.clone()).into_iter());
        let is_broad = unit.is_some();
        found.extend(unit.into_iter().chain(parameters).chain(texture.map(|it| Suspect { is_broad, ..it })));
    }
    found
}

fn texture<'a>(view: &'a View, sampled: &Sampled) -> Option<&'a Texture> {
    view.state.textures.get(sampled.texture.value?)
}

fn read(scene: &mut Scene, side: Side, sampled: &Sampled) -> Images {
    let images = texture(&scene.views[side], sampled).map(|texture| texture.images.clone()).unwrap_or_default();
    let read = images.into_iter().map(|((target, level), image)| {
        let surface = Surface { object: sampled.texture.value, target, level, layer: 0 };
        let aspect = image.value.format().map_or(COLOR, |format| format.aspects()[0]);
        let layers = (0..image.value.size[2])
            .map_while(|layer| scene.read(side, Place::Image(Surface { layer, ..surface }, aspect)));
        (surface, image.value, layers.collect())
    });
    read.collect()
}

fn feedback_loop(views: &Both<View>, sampled: Both<&Sampled>, images: &Both<Images>) -> Option<Suspect> {
    let textures = sampled.each(|sampled| sampled.texture.value);
    let loops = Both::from_fn(|side| {
        textures[side].is_some()
            && views[side].write.targets.iter().any(|(_, place)| place.resource() == textures[side])
    });
    let side = loops.differ().then_some(if loops.b { Side::B } else { Side::A })?;
    let values = Both::from_fn(|side| {
        let verdict =
            if loops[side] { "the draw's own target, which is a feedback loop" } else { "no target of the draw" };
        format!("{} ({verdict})", textures[side].map_or("nothing".into(), |id| views[side].name(Some(id))))
    });
    let suspect =
        Suspect::new(Kind::Framebuffer, &sampled.b.name, &format!("the texture of `{}`", sampled.b.name), values);
    let origins = Both::from_fn(|side| sampled[side].texture.origin.max(views[side].state.draw_framebuffer.origin));
    Some(suspect.traced(views, origins, "bound", textures.b).curable(substitute(
        views,
        side,
        sampled,
        &images[side.other()],
    )))
}

fn storage(views: &Both<View>, sampled: Both<&Sampled>) -> Option<Suspect> {
    let textures = Both::from_fn(|side| texture(&views[side], sampled[side]));
    let values = Both::from_fn(|side| {
        let Some(texture) = textures[side] else { return "not bound".into() };
        let Some(base) = texture.base_image() else { return "without storage".into() };
        let levels = texture.images.keys().map(|(_, level)| level).collect::<std::collections::BTreeSet<_>>().len();
        let mipmaps = if levels == 1 { "no mipmaps".into() } else { counted(levels, "mipmap level") };
        let faces =
            (texture.target == TEXTURE_CUBE_MAP).then(|| format!(", in {}", counted(texture.images.len(), "image")));
        format!(
            "{} {} with {mipmaps}{}",
            extent(base.value.size),
            GlEnum(base.value.internal),
            faces.unwrap_or_default()
        )
    });
    let (name, id) = (&sampled.b.name, values.differ().then_some(sampled.b.texture.value)?);
    let subject =
        format!("the texture of `{name}`{}", id.map(|id| format!(" ({})", views.b.name(Some(id)))).unwrap_or_default());
    let filter = views.b.state.parameters_for(sampled.b, TEXTURE_MIN_FILTER).get(TEXTURE_MIN_FILTER).value as u32;
    let lacks_mipmaps =
        values.b.contains("no mipmaps") && values.a.contains("level") && !matches!(filter, NEAREST | LINEAR);
    let origins = Both::from_fn(|side| {
        let defined = textures[side].and_then(|texture| texture.images.values().map(|image| image.origin).max());
        defined.unwrap_or(sampled[side].texture.origin)
    });
    let suspect = Suspect::new(Kind::Texture, name, &subject, values).traced(views, origins, "set", id);
    let reason = format!("; its TEXTURE_MIN_FILTER, {}, needs mipmaps", GlEnum(filter));
    Some(suspect.adding(if lacks_mipmaps { &reason } else { "" }))
}

fn texels(views: &Both<View>, sampled: Both<&Sampled>, images: &Both<Images>) -> Option<Suspect> {
    let planes = images.a.iter().zip(&images.b).flat_map(|((.., a), (surface, _, b))| {
        (0..).zip(a.iter().zip(b)).map(|(layer, (a, b))| (Surface { layer, ..*surface }, Both { a, b }))
    });
    let (surface, planes, errors) = planes
        .map(|(surface, planes)| (surface, planes, planes.a.errors(planes.b)))
        .find(|(.., errors)| errors.iter().any(|&error| error > 0.0))?;
    let (first, count) = (errors.iter().position(|&it| it > 0.0)?, errors.iter().filter(|&&it| it > 0.0).count());
    let [width, height] = planes.b.size.map(|extent| extent.max(1) as usize);
    let (x, y) = (first % width, height.saturating_sub(1 + first / width));
    let part = match sampled.b.target {
        TEXTURE_2D => String::new(),
        TEXTURE_CUBE_MAP => format!(", {}", GlEnum(surface.target)),
        _ => format!(", layer {}", surface.layer),
    };
    let (name, textures) = (&sampled.b.name, sampled.each(|sampled| sampled.texture.value));
    let subject = format!(
        "in the texture of `{name}` ({}, level {}{part}), {} of {} differ: texel {x},{y}",
        views.b.name(textures.b),
        surface.level,
        grouped(count as u64),
        counted(errors.len(), "texel"),
    );
    let values = planes.each(|plane| numbers_text(plane.texel(first).into_iter().map(|it| (it * 1e4).round() / 1e4)));
    let suspect = Suspect::new(Kind::Texture, name, &subject, values).written_by(views, textures);
    let binder = super::command_of(sampled.b.texture.origin).filter(|_| textures.differ());
    Some(suspect.adding(
        binder.map(|it| format!("; bound by #{it}, where A has {}", views.a.name(textures.a))).unwrap_or_default(),
    ))
}

fn on_unit(view: &View, unit: u32, orders: impl IntoIterator<Item = Order>) -> Vec<Order> {
    let [there, back] =
        [unit, view.state.active_unit.value].map(|it| order!(activeTexture(TEXTURE0.saturating_add(it))));
    [there].into_iter().chain(orders).chain([back]).collect()
}

fn parameters(views: &Both<View>, sampled: Both<&Sampled>) -> Vec<Suspect> {
    let known = TEXTURE_PARAMETERS.iter().filter(|_| sampled.each(|it| it.texture.value).transpose().is_some());
    let suspects = known.filter_map(|known| {
        let sets =
            Both::from_fn(|side| views[side].state.parameters_for(sampled[side], known.pname).typed(known.pname));
        let values = Some(sets.each(|set| value_text(std::slice::from_ref(&set.value)))).filter(Both::differ)?;
        let [before, after] =
            [&sets.a, &sets.b].map(|set| match sampled.b.sampler.value.filter(|_| known.in_samplers) {
                Some(sampler) => vec![order!(samplerParameterf(sampler, known.pname, set.value))],
                None => on_unit(
                    &views.b,
                    sampled.b.unit.value,
                    [order!(texParameterf(sampled.b.target, known.pname, set.value))],
                ),
            });
        let (name, texture) = (format!("{}.{}", sampled.b.name, GlEnum(known.pname)), sampled.b.texture.value);
        let subject = format!("`{}` of `{}` ({})", GlEnum(known.pname), sampled.b.name, views.b.name(texture));
        let suspect = Suspect::new(Kind::Texture, name, &subject, values);
        Some(suspect.traced(views, sets.each(|set| set.origin), "set", texture).curable(Remedy {
            before,
            after,
            ..views.b.remedy()
        }))
    });
    suspects.collect()
}

/// Binds, in place of one capture's texture, a copy of the other's images.
fn substitute(views: &Both<View>, side: Side, sampled: Both<&Sampled>, images: &Images) -> Option<Remedy> {
    let (view, own, copy) = (&views[side], sampled[side], spare(ObjectKind::Texture));
    let mut remedy = view.remedy();
    let mut orders = vec![order!(createTexture()).giving(copy), order!(bindTexture(own.target, copy))];
    let (plain, usual) = unpacking(view);
    orders.extend(plain);
    for (surface, image, layers) in images {
        let surface = Surface { object: Some(copy), ..*surface };
        let carrier = layers.first().filter(|_| layers.len() == image.size[2] as usize)?.format;
        if image.format().is_some_and(|format| format.has_depth()) {
            orders.push(targets::allocate(view, surface, *image, None, Value::Null)?);
            for (layer, plane) in (0..).zip(layers) {
                orders.push(targets::restore(&mut remedy, Surface { layer, ..surface }, DEPTH, image.internal, plane));
            }
        } else {
            let bytes = layers.iter().flat_map(|plane| &plane.bytes).copied().collect();
            let data = remedy.data(ViewType::for_pixels(carrier.data_type)?, bytes);
            orders.push(targets::allocate(view, surface, *image, Some(carrier), data)?);
        }
    }
    let model = texture(view, own).or(texture(&views[side.other()], sampled[side.other()]));
    for known in TEXTURE_PARAMETERS.iter().filter(|known| view.state.has(known.owner)) {
        orders.extend(
            model.map(|it| order!(texParameterf(own.target, known.pname, it.parameters.typed(known.pname).value))),
        );
    }
    remedy.before = on_unit(view, own.unit.value, orders.into_iter().chain(usual));
    remedy.after = on_unit(view, own.unit.value, [order!(bindTexture(own.target, own.texture.value))]);
    Some(remedy)
}

/// The calls that make uploads plain, and those that make them as they were.
fn unpacking(view: &View) -> (Vec<Order>, Vec<Order>) {
    let (mut plain, mut usual) = (Vec::new(), Vec::new());
    let skips = [UNPACK_ROW_LENGTH, UNPACK_IMAGE_HEIGHT, UNPACK_SKIP_PIXELS, UNPACK_SKIP_ROWS, UNPACK_SKIP_IMAGES];
    for pname in [UNPACK_ALIGNMENT, UNPACK_FLIP_Y_WEBGL, UNPACK_PREMULTIPLY_ALPHA_WEBGL].into_iter().chain(skips) {
        if let Some(set) = view.state.settings.get(pname) {
            let old = setting_call(&view.state, &GlEnum(pname).to_string(), as_json(&set.value.as_setting(pname)));
            plain.push(order!(pixelStorei(pname, u8::from(pname == UNPACK_ALIGNMENT))));
            usual.extend(old.map(Order::from));
        }
    }
    if let Some(buffer) = view.state.bound_buffer(PIXEL_UNPACK_BUFFER).value {
        plain.push(order!(bindBuffer(PIXEL_UNPACK_BUFFER, Value::Null)));
        usual.push(order!(bindBuffer(PIXEL_UNPACK_BUFFER, buffer)));
    }
    (plain, usual)
}
