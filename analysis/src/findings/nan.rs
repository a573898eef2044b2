//! `nan-uniform`, `nan-vertex` and `nan-output`

use std::collections::HashSet;

use afterimage_format::{
    ObjectId, ObjectKind, Op,
    api::{
        Effect,
        glsl::{GlslType, Scalar},
    },
    model::{Link, Uniform},
};

use super::{
    At, Drawing, Rule, Severity,
    attributes::nan_origin,
    bytes::Bytes,
    collector::{Collector, Detail},
    shaders::Shaders,
    wording::{name, quoted, reals, since, vector},
};
use crate::{
    probe::{Fate, Loss, NanOutput, NanVertex},
    reports::component_offsets,
    state::{BoundBlock, Origin},
    text::counted,
};

const IN_JAVASCRIPT: &str =
    "In JavaScript, NaN comes from undefined, from 0 / 0, and from normalising a vector of length 0";
const IN_GLSL: &str = "Look for normalize of a zero vector, 0 / 0, and pow, sqrt, log or acos out of their range";

/// So few are a shader's rough edge, and those of all programs are one finding.
const FEW_PIXELS: usize = 16;

struct NanUniform {
    name: String,
    /// What it holds, and since when.
    value: String,
    origin: Origin,
    /// That of its block.
    buffer: Option<ObjectId>,
}

#[derive(Default)]
pub struct Nans {
    /// Programs whose own uniforms are known to hold no NaN.
    clean: HashSet<Option<ObjectId>>,
}

impl Nans {
    /// Takes each call that took effect.
    pub fn see(&mut self, At { call, state, .. }: &At) {
        if call.op.effect() == Effect::Uniform && call.words.iter().any(|word| word.is_nan()) {
            self.clean.remove(&state.current_program.value);
        } else if call.op == Op::linkProgram {
            self.clean.remove(&call.object(ObjectKind::Program));
        }
    }

    pub fn check(
        &mut self,
        it: &Drawing,
        fate: Option<&Fate>,
        bytes: &mut Bytes,
        shaders: &Shaders,
        out: &mut Collector,
    ) {
        let mut uniforms = if self.clean.contains(&it.program()) { Vec::new() } else { in_program(it) };
        self.clean.extend(uniforms.is_empty().then(|| it.program()));
        uniforms
            .extend(it.state.bound_blocks(it.capture).iter().filter_map(|block| in_block(it, block, bytes, shaders)));

        let spreads = fate.is_some_and(|fate| fate.nan_vertex.is_some() || fate.nan_output.is_some());
        for uniform in &uniforms {
            // A block has room for every feature of an engine, and those that are off may hold anything.
            let severity = match uniform.buffer.is_none() || shaders.of(it).always_reads(&uniform.name) {
                _ if spreads => Severity::Error,
                true => Severity::Warning,
                false => Severity::Hint,
            };
            let fault = it.fault(Rule::NanUniform, severity).about(uniform.buffer);
            out.add(fault.grouped_by(uniform.name.split('[').next()), || {
                let message = format!("{} of {} {}.", quoted(&uniform.name), name(it.program()), uniform.value);
                Detail::new(message, format!("Correct the code that works it out. {IN_JAVASCRIPT}."))
                    .caused_by(uniform.origin)
            });
        }

        let Some(fate) = fate else { return };
        if let Some(nan) = &fate.nan_vertex {
            let severity = if fate.lost == Some(Loss::NanVertices) { Severity::Error } else { Severity::Warning };
            let input = nan.attribute.as_ref().and_then(|(name, _)| it.inputs.iter().find(|input| input.name == *name));
            let buffer = input.and_then(|input| input.attribute.pointer.value.buffer);
            out.add(it.fault(Rule::NanVertex, severity).about(buffer).grouped_by(it.program()), || {
                let is_read =
                    |it: &Drawing, name| shaders.of(it).vertex.as_ref().is_none_or(|source| source.uses(name));
                let detail = match (&nan.attribute, uniforms.iter().find(|uniform| is_read(it, &uniform.name))) {
                    (Some((attribute, value)), _) => {
                        let origin = input.map(|input| nan_origin(it, input, nan.first)).unwrap_or_default();
                        let message = format!(
                            "There {} is {}, from {} {}.",
                            quoted(attribute),
                            reals(value),
                            name(buffer),
                            since(origin)
                        );
                        Detail::new(message, format!("Correct the code that fills the buffer. {IN_JAVASCRIPT}."))
                            .caused_by(origin)
                    }
                    (None, Some(uniform)) => from_uniform(uniform),
                    (None, None) => Detail::new(
                        "Its attributes and uniforms hold no NaN, so the vertex shader makes it.",
                        format!("Debug that vertex. {IN_GLSL}."),
                    ),
                };
                detail.within(|cause| format!("{} {cause}", lost_vertices(nan)))
            });
        }
        if let Some(nan) = &fate.nan_output {
            let fault = it.fault(Rule::NanOutput, Severity::Warning);
            out.add(fault.grouped_by((nan.pixels >= FEW_PIXELS).then(|| it.program())), || {
                let own = || {
                    Detail::new(
                        "Its uniforms hold no NaN.",
                        format!("Debug that pixel. {IN_GLSL}. A NaN in a texture or an attribute spreads too."),
                    )
                };
                uniforms.first().map_or_else(own, from_uniform).within(|cause| format!("{} {cause}", written(it, nan)))
            });
        }
    }
}

fn from_uniform(uniform: &NanUniform) -> Detail {
    let name = quoted(&uniform.name);
    Detail::new(format!("The uniform {name} {}.", uniform.value), format!("Correct {name} first."))
        .caused_by(uniform.origin)
}

fn lost_vertices(NanVertex { count, total, first, position, .. }: &NanVertex) -> String {
    let instance = if first.instance > 0 { format!(" of instance {}", first.instance) } else { String::new() };
    format!(
        "gl_Position is NaN at {count} of {total} vertices, and no primitive with such a corner is drawn. At vertex {}{instance} it is {}.",
        first.index,
        reals(position)
    )
}

fn written(it: &Drawing, NanOutput { pixels, pixel: [x, y], value, location }: &NanOutput) -> String {
    let value = value.map(|value| format!(", where it gives {}", reals(&value))).unwrap_or_default();
    let image =
        it.targets.colors.iter().find(|(at, _)| *at == *location as usize).and_then(|(_, surface)| surface.object);
    format!(
        "The fragment shader of {} writes NaN to {} of {}, such as ({x}, {y}){value}. GPUs differ in what they show for it.",
        name(it.program()),
        counted(*pixels, "pixel"),
        super::wording::framebuffer_name(image),
    )
}

/// Of an array, the first such element.
fn in_program(it: &Drawing) -> Vec<NanUniform> {
    let Some(program) = it.state.program() else { return Vec::new() };
    let found = program.uniforms().iter().enumerate().filter_map(|(index, slot)| {
        let mut elements = (0..slot.elements).map(|element| (element, program.uniform(index, element)));
        let (element, set) = elements.find(|(_, set)| set.value.iter().any(|value| value.is_nan()))?;
        let value = format!("is {} {}", vector(&set.value), since(set.origin));
        Some(NanUniform { name: slot.element_name(element), value, origin: set.origin, buffer: None })
    });
    found.collect()
}

/// The first member that the shaders use and that holds NaN. Padding may hold anything.
fn in_block(it: &Drawing, block: &BoundBlock, bytes: &mut Bytes, shaders: &Shaders) -> Option<NanUniform> {
    let (link, range): (&Link, _) = (it.state.link_in_use(it.capture)?, block.range.value);
    let (id, end) = (range.buffer?, range.offset.saturating_add(block.block.bytes.into()));
    let [member, offset] =
        bytes.search(it, (id, range.offset..end), ("block", it.program(), block.index), |bytes| {
            let is_nan = |word: &[u8]| word.first_chunk().is_some_and(|&word| f32::from_le_bytes(word).is_nan());
            bytes.chunks_exact(4).any(is_nan).then_some(())?;
            (0..).zip(&link.uniforms).find_map(|(member, Uniform { variable, layout })| {
                let layout =
                    layout.filter(|layout| layout.block == block.index && shaders.of(it).may_read(&variable.name))?;
                let glsl = GlslType::of(variable.glsl_type.0).filter(|glsl| glsl.scalar == Scalar::Float)?;
                let elements = 0..variable.size.min(bytes.len() as u32 / 4);
                let mut offsets = elements.flat_map(|element| component_offsets(glsl, layout, element));
                Some([member, offsets.find(|&offset| bytes.get(offset..).is_some_and(is_nan))? as u64])
            })
        })?;
    let (name, offset) = (link.uniforms.get(member as usize)?.variable.name.clone(), range.offset + offset);
    let origin = it.state.buffers.get(id)?.writer(offset);
    let value = format!(
        "holds NaN: the block {} reads it from byte {offset} of {id} {}",
        quoted(&block.block.name),
        since(origin)
    );
    Some(NanUniform { name, value, origin, buffer: Some(id) })
}
