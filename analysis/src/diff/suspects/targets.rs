//! Suspects in the framebuffer: what is attached, and what that held before the draw.

use std::collections::BTreeSet;

use afterimage_format::{
    ObjectKind,
    api::{GlEnum, texel::Format, transfer::ViewType},
    constants::*,
};
use serde_json::Value;

use super::{Scene, Suspect, View};
use crate::{
    diff::{
        Both, Kind, Place, Plane, Side,
        plane::Gap,
        remedy::{Order, Remedy, order, spare},
        search::Parting,
    },
    state::{Image, Surface, Target},
    text::{counted, extent},
};

/// Defines one image of the bound texture. `carrier` is the layout of `data`.
pub fn allocate(view: &View, at: Surface, image: Image, carrier: Option<Format>, data: Value) -> Option<Order> {
    let (Format { internal, format, data_type, .. }, [width, height, depth]) =
        (carrier.or(image.format())?, image.size);
    let internal = if view.state.context.webgl == 1 { format } else { internal };
    Some(match at.target {
        TEXTURE_3D | TEXTURE_2D_ARRAY => {
            order!(texImage3D(at.target, at.level, internal, width, height, depth, 0, format, data_type, data))
        }
        _ => order!(texImage2D(at.target, at.level, internal, width, height, 0, format, data_type, data)),
    })
}

pub fn restore(remedy: &mut Remedy, at: Surface, aspect: u32, internal: u32, plane: &Plane) -> Order {
    let ([width, height], data) = (plane.size, remedy.data(ViewType::Uint8Array, plane.bytes.clone()));
    match at.object {
        None => order!(restoreDrawingBuffer(aspect, internal, width, height, data)),
        Some(id) if id.kind == ObjectKind::Renderbuffer => {
            order!(restoreRenderbuffer(id, aspect, internal, width, height, data))
        }
        Some(id) => order!(restoreTexture(id, at.target, at.level, at.layer, aspect, internal, width, height, data)),
    }
}

pub fn attachments(scene: &mut Scene) -> Vec<Suspect> {
    let views = &scene.views;
    let framebuffers = views.each(|view| view.state.draw_framebuffer);
    if framebuffers.each(|it| it.value.is_some()).differ() {
        let values = Both::from_fn(|side| views[side].name(framebuffers[side].value));
        let suspect = Suspect::new(Kind::Framebuffer, "FRAMEBUFFER_BINDING", "bindFramebuffer: the target", values);
        return vec![suspect.set_by(views, framebuffers.each(|it| it.origin))];
    }
    let all = views.each(|view| view.state.attachments(view.state.draw_framebuffer.value));
    let points: BTreeSet<_> = all.a.iter().chain(&all.b).map(|target| target.point).collect();
    let points = points.into_iter().filter(|_| framebuffers.b.value.is_some());
    points
        .filter_map(|point| attachment(scene, point, all.each(|all| all.iter().find(|it| it.point == point))))
        .collect()
}

fn attachment(scene: &mut Scene, point: u32, targets: Both<Option<&Target>>) -> Option<Suspect> {
    let images = Both::from_fn(|side| scene.views[side].state.image(targets[side]?.surface));
    let values = Both::from_fn(|side| match images[side] {
        Some(it) if it.samples > 0 => {
            format!("{} {} with {}", extent(it.size), GlEnum(it.internal), counted(it.samples as usize, "sample"))
        }
        Some(it) => format!("{} {}", extent(it.size), GlEnum(it.internal)),
        None if targets[side].is_some() => "without storage".into(),
        None => "empty".into(),
    });
    let remedy = values.differ().then(|| reattach(scene, point, targets, images.a))?;
    let (views, object) = (&scene.views, targets.b.and_then(|target| target.surface.object));
    let origins = Both::from_fn(|side| {
        let storage = targets[side]
            .and_then(|it| Some(views[side].state.renderbuffers.get(it.surface.object?)?.as_ref()?.origin));
        storage.max(targets[side].map(|target| target.origin)).unwrap_or_default()
    });
    let holder = object.map(|id| format!(" ({})", views.b.name(Some(id)))).unwrap_or_default();
    let subject = format!("`{}` of {}{holder}", GlEnum(point), views.b.name(views.b.state.draw_framebuffer.value));
    Some(
        Suspect::new(Kind::Framebuffer, GlEnum(point), &subject, values)
            .traced(views, origins, "set", object)
            .curable(remedy),
    )
}

/// Makes B's attachment anew, like A's and with its contents.
fn reattach(scene: &mut Scene, point: u32, targets: Both<Option<&Target>>, image: Option<Image>) -> Option<Remedy> {
    let mut remedy = scene.views.b.remedy();
    let binding = if scene.views.b.state.context.webgl == 2 { DRAW_FRAMEBUFFER } else { FRAMEBUFFER };
    let Some((old, image)) = targets.a.zip(image) else {
        remedy.before.push(order!(framebufferRenderbuffer(binding, point, RENDERBUFFER, Value::Null)));
        return Some(remedy);
    };
    let unattached = Surface { object: Some(spare(ObjectKind::Renderbuffer)), ..Surface::default() };
    let (surface, view) = (targets.b.map_or(unattached, |target| target.surface), &scene.views.b);
    let (id, [width, height, _]) = (surface.object?, image.size);
    remedy.before = match id.kind {
        ObjectKind::Renderbuffer => vec![
            order!(createRenderbuffer()).giving(id),
            order!(bindRenderbuffer(RENDERBUFFER, id)),
            match image.samples {
                0 => order!(renderbufferStorage(RENDERBUFFER, image.internal, width, height)),
                samples => order!(renderbufferStorageMultisample(RENDERBUFFER, samples, image.internal, width, height)),
            },
            order!(framebufferRenderbuffer(binding, point, RENDERBUFFER, id)),
        ],
        _ => vec![
            order!(createTexture()).giving(id),
            order!(bindTexture(TEXTURE_2D, id)),
            allocate(view, surface, image, None, Value::Null)
                .filter(|_| (surface.target, surface.level) == (TEXTURE_2D, 0))?,
            order!(bindTexture(TEXTURE_2D, view.state.bound_texture(TEXTURE_2D).value)),
            order!(framebufferTexture2D(binding, point, TEXTURE_2D, id, 0)),
        ],
    };
    for &aspect in image.format()?.aspects() {
        if let Some(plane) = scene.read(Side::A, Place::Image(old.surface, aspect)) {
            let order = restore(&mut remedy, surface, aspect, image.internal, &plane);
            remedy.before.push(order);
        }
    }
    Some(remedy)
}

pub fn draw_buffers(views: &Both<View>) -> Option<Suspect> {
    let lists =
        views.each(|it| Some(&it.state.framebuffers.get(it.state.draw_framebuffer.value)?.draw_buffers)).transpose()?;
    let is_comparable = !views.each(|view| view.state.draw_framebuffer.value.is_some()).differ();
    let names = lists.each(|list| list.value.iter().map(|&it| GlEnum(it).to_string()).collect::<Vec<_>>().join(", "));
    let values = Some(names.each(|names| format!("[{names}]"))).filter(|values| is_comparable && values.differ())?;
    let [before, after] = [lists.a, lists.b]
        .map(|it| vec![order!(drawBuffers(if it.value.is_empty() { &[NONE][..] } else { &it.value }))]);
    let suspect = Suspect::new(Kind::State, "drawBuffers", "`drawBuffers`", values);
    Some(suspect.set_by(views, lists.each(|list| list.origin)).curable(Remedy { before, after, ..views.b.remedy() }))
}

/// What earlier clears and draws left in the targets.
pub fn contents(scene: &mut Scene, parting: &Parting) -> Option<Suspect> {
    let (mut remedy, mut first) = (scene.views.b.remedy(), None);
    for spot in &parting.spots {
        let Place::Image(surface, aspect) = spot.b else { continue };
        let Some(planes) = Both::from_fn(|side| scene.read(side, spot[side])).transpose() else { continue };
        let (errors, mut gap) = (planes.a.errors(&planes.b), Gap::default());
        gap.add(&errors, &parting.mask);
        if gap.texels > 0 && planes.a.size == planes.b.size {
            let is_own_depth = surface.object.is_none() && aspect != COLOR;
            let internal = if is_own_depth { DEPTH24_STENCIL8 } else { scene.views.b.state.image(surface)?.internal };
            let order = restore(&mut remedy, surface, aspect, internal, &planes.a);
            remedy.before.push(order);
            let texel = errors.iter().position(|&error| error > 0.0)?;
            first.get_or_insert((spot, gap.texels, planes.each(|plane| super::numbers_text(plane.texel(texel)))));
        }
    }
    let (views, (spot, count, values)) = (&scene.views, first?);
    let name = match spot.b.aspect() {
        DEPTH => "depth",
        STENCIL => "stencil",
        _ => "colour",
    };
    let resources = spot.each(Place::resource);
    let subject = format!(
        "before the draw, the {name} of {} already differs in {}: the first",
        views.b.name(resources.b),
        counted(count as usize, "texel")
    );
    let suspect = Suspect::new(Kind::Target, name, &subject, values).written_by(views, resources).curable(remedy);
    Some(Suspect { is_broad: true, ..suspect })
}
