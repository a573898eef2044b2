//! Suspects among the members of uniform blocks.

use afterimage_format::{
    ObjectKind,
    api::{glsl::GlslType, transfer::ViewType},
    constants::*,
    model::Uniform,
    object::split_element,
};

use super::{Scene, Suspect, View, value_text};
use crate::{
    diff::{
        Both, Kind,
        remedy::{Remedy, order, spare},
    },
    reports::{component_offsets, member_scalar},
    state::{BoundBlock, Contents},
    text,
};

/// More than any GPU allows a block, so that a file cannot make us read without end.
const MOST_ELEMENTS: u32 = 1 << 16;

pub fn members(scene: &mut Scene) -> Vec<Suspect> {
    let blocks = scene.views.each(|view| view.state.bound_blocks(view.capture));
    let mut found = Vec::new();
    for b in &blocks.b {
        let Some(a) = blocks.a.iter().find(|a| a.block.name == b.block.name) else { continue };
        let bound = Both { a, b };
        let contents = Both::from_fn(|side| scene.buffer(side, bound[side].range.value.buffer));
        let held = Both::from_fn(|side| {
            let (bytes, range) = (&contents[side].as_ref()?.bytes, bound[side].range.value.bytes());
            bytes.get(usize::try_from(range.start).ok()?..range.end.min(bytes.len() as u64) as usize)
        });
        let is_whole = Both::from_fn(|side| held[side].is_some_and(|it| it.len() >= bound[side].block.bytes as usize));
        let views = &scene.views;
        if is_whole.differ() {
            found.push(binding(views, bound, held));
        } else if let Some(contents) = contents.each(Option::as_ref).transpose() {
            let members = block_members(&views.a, a).filter_map(|old| {
                let new = block_members(&views.b, b).find(|new| new.variable.name == old.variable.name)?;
                member(views, bound, contents, Both { a: old, b: new })
            });
            found.extend(members);
        }
    }
    found
}

fn block_members<'a>(view: &View<'a>, bound: &BoundBlock) -> impl Iterator<Item = &'a Uniform> + use<'a> {
    let (uniforms, block) = (view.state.link_in_use(view.capture).map_or(&[][..], |link| &link.uniforms), bound.index);
    uniforms.iter().filter(move |uniform| uniform.layout.is_some_and(|layout| layout.block == block))
}

/// A block that has enough bytes behind it in only one capture.
fn binding(views: &Both<View>, bound: Both<&BoundBlock>, held: Both<Option<&[u8]>>) -> Suspect {
    let values = Both::from_fn(|side| {
        let buffer = held[side].map(|it| {
            format!("{} of {}", text::bytes(it.len() as u64), views[side].name(bound[side].range.value.buffer))
        });
        format!("{} at binding {}", buffer.unwrap_or("no buffer".into()), bound[side].binding.value)
    });
    let (mut remedy, buffer, name) = (views.b.remedy(), spare(ObjectKind::Buffer), &bound.b.block.name);
    let data = remedy.data(ViewType::Uint8Array, held.a.unwrap_or_default().into());
    remedy.before = vec![
        order!(createBuffer()).giving(buffer),
        order!(bindBufferBase(UNIFORM_BUFFER, bound.b.binding.value, buffer)),
        order!(bufferData(UNIFORM_BUFFER, data, STATIC_DRAW)),
    ];
    let suspect = Suspect::new(Kind::Buffer, name, &format!("the buffer of uniform block `{name}`"), values);
    suspect.set_by(views, bound.each(|it| it.range.origin.max(it.binding.origin))).curable(remedy)
}

fn member(
    views: &Both<View>,
    bound: Both<&BoundBlock>,
    contents: Both<&Contents>,
    uniforms: Both<&Uniform>,
) -> Option<Suspect> {
    let (variable, layouts) = (&uniforms.b.variable, uniforms.each(|uniform| uniform.layout).transpose()?);
    let glsl = GlslType::of(variable.glsl_type.0).filter(|_| uniforms.a.variable.glsl_type == variable.glsl_type)?;
    let (mut restored, mut first, mut span) = (None, None, None::<std::ops::Range<usize>>);
    for element in 0..variable.size.min(uniforms.a.variable.size).min(MOST_ELEMENTS) {
        let offsets = Both::from_fn(|side| {
            let start = usize::try_from(bound[side].range.value.offset).unwrap_or(usize::MAX);
            component_offsets(glsl, layouts[side], element).map(|it| it.saturating_add(start)).collect::<Vec<_>>()
        });
        let words = Both::from_fn(|side| {
            offsets[side]
                .iter()
                .map(|&at| contents[side].bytes.get(at..)?.first_chunk::<4>())
                .collect::<Option<Vec<_>>>()
        });
        let Some(words) = words.transpose().filter(Both::differ) else { continue };
        let bytes: &mut Vec<u8> = restored.get_or_insert_with(|| contents.b.bytes.clone());
        for (&at, word) in offsets.b.iter().zip(&words.a) {
            bytes[at..at + 4].copy_from_slice(*word);
            span = Some(span.map_or(at..at + 4, |span| span.start.min(at)..span.end.max(at + 4)));
        }
        first.get_or_insert((element, words, offsets));
    }
    let ((element, words, offsets), restored, span) = (first?, restored?, span?);
    let values = words.each(|words| words.iter().filter_map(|it| member_scalar(glsl.scalar, *it)).collect::<Vec<_>>());
    let (base, _) = split_element(&variable.name);
    let name = if base == variable.name { base.into() } else { format!("{base}[{element}]") };
    let origins = Both::from_fn(|side| {
        let writes =
            contents[side].writes.iter().filter(|(place, ..)| offsets[side].iter().any(|at| place.contains(at)));
        writes.map(|&(_, origin, _)| origin).max().unwrap_or_default()
    });
    let buffer = bound.b.range.value.buffer;
    let mut remedy: Remedy = views.b.remedy();
    let [old, new] = [&restored, &contents.b.bytes].map(|bytes| {
        let data = remedy.data(ViewType::Uint8Array, bytes[span.clone()].into());
        vec![
            order!(bindBuffer(UNIFORM_BUFFER, buffer)),
            order!(bufferSubData(UNIFORM_BUFFER, span.start, data)),
            order!(bindBuffer(UNIFORM_BUFFER, views.b.state.bound_buffer(UNIFORM_BUFFER).value)),
        ]
    });
    (remedy.before, remedy.after) = (old, new);
    let place =
        format!(" (block `{}`, bytes {}–{} of {})", bound.b.block.name, span.start, span.end, views.b.name(buffer));
    let suspect = Suspect::of_values(Kind::Uniform, &name, "uniform", values.each(|values| &values[..])).adding(place);
    values
        .each(|values| value_text(values))
        .differ()
        .then(|| suspect.traced(views, origins, "set", buffer).curable(remedy))
}
