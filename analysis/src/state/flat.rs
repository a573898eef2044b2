//! The state as one list of names and values, in WebGL's own words.
//!
//! Names are those of the queries, such as `DEPTH_FUNC`, with a prefix where the query takes more:
//!
//! | Prefix | For |
//! |---|---|
//! | `TEXTURE3.` | Each texture and sampler that is bound to a unit |
//! | `texture5.`, `sampler1.` | Parameters and size of each that the program samples |
//! | `attribute[0].` | Each location that is enabled or that the program reads |
//! | `uniform.` | Each element of each active uniform outside a block |
//! | `block.Lights.` | Each uniform block's binding |
//! | `UNIFORM_BUFFER[2].`, `TRANSFORM_FEEDBACK_BUFFER[0].` | Each indexed binding that holds a buffer |
//! | `COLOR_ATTACHMENT0.` | Each attachment of the draw framebuffer |
//! | `drawBuffer[1].` | Blend state that one draw buffer has for itself |

use std::collections::BTreeMap;

use afterimage_format::{
    Arg, Capture, ObjectId, ObjectKind,
    api::{GlEnum, Group, Owner, constants::*, state::*},
};

use super::{Binding, BufferRange, Origin, Parameters, Set, State, program::typed};
use crate::protocol::StateValues;

/// One value, or the elements of a list.
pub type Fact = Set<Vec<Arg<'static>>>;

/// In the order of the pipeline.
#[derive(Default)]
pub struct Facts(pub Vec<(String, Fact)>);

impl Facts {
    pub fn get(&self, name: &str) -> Option<&Fact> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, fact)| fact)
    }

    pub fn values(self) -> StateValues {
        self.0.into_iter().map(|(name, fact)| (name, to_json(&fact.value))).collect()
    }

    fn list(&mut self, prefix: &str, pname: u32, value: Vec<Arg<'static>>, origin: Origin) {
        let name = match pname {
            COPY_READ_BUFFER_BINDING | COPY_WRITE_BUFFER_BINDING => format!("{}_BINDING", GlEnum(pname)),
            _ => format!("{prefix}{}", GlEnum(pname)),
        };
        self.0.push((name, Set { value, origin }));
    }

    fn add(&mut self, prefix: &str, pname: u32, value: Arg<'static>, origin: Origin) {
        self.list(prefix, pname, vec![value], origin);
    }

    fn binding(&mut self, prefix: &str, pname: u32, binding: Binding) {
        self.add(prefix, pname, object(binding.value), binding.origin);
    }

    fn ranges(&mut self, target: u32, pnames: [u32; 3], ranges: &BTreeMap<u32, Set<BufferRange>>) {
        for (index, Set { value, origin }) in ranges.iter().filter(|(_, range)| range.value.buffer.is_some()) {
            let values = [object(value.buffer), Arg::Int(value.offset as i64), Arg::Int(value.size as i64)];
            let prefix = format!("{}[{index}].", GlEnum(target));
            pnames.into_iter().zip(values).for_each(|(pname, value)| self.add(&prefix, pname, value, *origin));
        }
    }
}

/// Floats go through their shortest text, so that 0.1 reads as it does in the capture's commands.
fn to_json(values: &[Arg]) -> serde_json::Value {
    let one = |value: &Arg| match value {
        Arg::Float(number) if number.is_finite() && number.to_bits() != (-0f32).to_bits() => {
            number.to_string().parse::<f64>().map(Into::into).unwrap_or_default()
        }
        _ => serde_json::to_value(value).unwrap_or_default(),
    };
    if let [value] = values { one(value) } else { values.iter().map(one).collect() }
}

fn object(id: Option<ObjectId>) -> Arg<'static> {
    id.map_or(Arg::Null, Arg::Object)
}

fn named(value: u32) -> Arg<'static> {
    Arg::Enum(value, Group::Any)
}

fn count(value: u32) -> Arg<'static> {
    Arg::Int(value.into())
}

impl State {
    pub fn facts(&self, capture: &Capture) -> Facts {
        let mut facts = Facts::default();
        self.list_bindings(&mut facts);
        self.list_attributes(capture, &mut facts);
        self.list_uniforms(capture, &mut facts);
        self.list_textures(&mut facts);
        self.list_settings(&mut facts);
        self.list_framebuffer(&mut facts);
        facts
    }

    fn list_bindings(&self, facts: &mut Facts) {
        facts.binding("", CURRENT_PROGRAM, self.current_program);
        if self.has_any_extension(&["OES_vertex_array_object"]) {
            facts.binding("", VERTEX_ARRAY_BINDING, self.vertex_array_binding);
        }
        for binding in BUFFER_BINDINGS.iter().filter(|binding| self.has(binding.owner)) {
            facts.binding("", binding.pname, self.bound_buffer(binding.target));
        }
        facts.binding("", RENDERBUFFER_BINDING, self.renderbuffer_binding);
        facts.add("", ACTIVE_TEXTURE, named(TEXTURE0 + self.active_unit.value), self.active_unit.origin);
        if self.has(Owner::WebGl2) {
            let feedback = self.feedback().cloned().unwrap_or_default();
            facts.binding("", TRANSFORM_FEEDBACK_BINDING, self.feedback_binding);
            facts.add("", TRANSFORM_FEEDBACK_ACTIVE, Arg::Bool(feedback.active.value), feedback.active.origin);
            facts.add("", TRANSFORM_FEEDBACK_PAUSED, Arg::Bool(feedback.paused.value), feedback.paused.origin);
            let pnames =
                [TRANSFORM_FEEDBACK_BUFFER_BINDING, TRANSFORM_FEEDBACK_BUFFER_START, TRANSFORM_FEEDBACK_BUFFER_SIZE];
            facts.ranges(TRANSFORM_FEEDBACK_BUFFER, pnames, &feedback.buffers);
        }
        for (target, query) in self.query_bindings.iter().filter(|(_, query)| query.value.is_some()) {
            facts.binding(&format!("{}.", GlEnum(target)), CURRENT_QUERY, query);
        }
    }

    fn list_attributes(&self, capture: &Capture, facts: &mut Facts) {
        let known = self.vertex_array().into_iter().flat_map(|array| &array.attributes);
        let enabled = known.filter(|(_, attribute)| attribute.enabled.value).map(|(&location, _)| location);
        let read = self.vertex_inputs(capture).into_iter().map(|input| input.location);
        for location in enabled.chain(read).collect::<std::collections::BTreeSet<_>>() {
            let (prefix, attribute) = (format!("attribute[{location}]."), self.attribute(location));
            let mut add = |pname, value, origin| facts.add(&prefix, pname, value, origin);
            let Set { value: pointer, origin } = attribute.pointer;
            add(VERTEX_ATTRIB_ARRAY_ENABLED, Arg::Bool(attribute.enabled.value), attribute.enabled.origin);
            add(VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, object(pointer.buffer), origin);
            add(VERTEX_ATTRIB_ARRAY_SIZE, count(pointer.size), origin);
            add(VERTEX_ATTRIB_ARRAY_TYPE, named(pointer.data_type), origin);
            add(VERTEX_ATTRIB_ARRAY_NORMALIZED, Arg::Bool(pointer.normalized), origin);
            add(VERTEX_ATTRIB_ARRAY_STRIDE, count(pointer.stride), origin);
            add(VERTEX_ATTRIB_ARRAY_POINTER, Arg::Int(pointer.offset as i64), origin);
            if self.has(Owner::WebGl2) {
                add(VERTEX_ATTRIB_ARRAY_INTEGER, Arg::Bool(pointer.integer), origin);
            }
            if self.has_any_extension(&["ANGLE_instanced_arrays"]) {
                add(VERTEX_ATTRIB_ARRAY_DIVISOR, count(attribute.divisor.value), attribute.divisor.origin);
            }
            let Set { value: constant, origin } = self.constant(location);
            let values = constant.values.map(|word| typed(constant.scalar, word));
            facts.list(&prefix, CURRENT_VERTEX_ATTRIB, values.into(), origin);
        }
    }

    fn list_uniforms(&self, capture: &Capture, facts: &mut Facts) {
        if let Some(program) = self.program() {
            for (index, slot) in program.uniforms().iter().enumerate() {
                for element in 0..slot.elements {
                    let Set { value, origin } = program.uniform(index, element);
                    let value = value.iter().map(|&word| typed(slot.glsl.scalar, word)).collect();
                    facts.0.push((format!("uniform.{}", slot.element_name(element)), Set { value, origin }));
                }
            }
        }
        let mut blocks = self.bound_blocks(capture);
        blocks.sort_by_key(|bound| &bound.block.name);
        for bound in blocks {
            let prefix = format!("block.{}.", bound.block.name);
            facts.add(&prefix, UNIFORM_BLOCK_BINDING, count(bound.binding.value), bound.binding.origin);
        }
        let pnames = [UNIFORM_BUFFER_BINDING, UNIFORM_BUFFER_START, UNIFORM_BUFFER_SIZE];
        facts.ranges(UNIFORM_BUFFER, pnames, &self.uniform_buffers);
    }

    fn list_textures(&self, facts: &mut Facts) {
        for ((unit, target), texture) in self.texture_bindings.iter().filter(|(_, bound)| bound.value.is_some()) {
            if let Some(point) = TEXTURE_BINDINGS.iter().find(|point| point.target == target) {
                facts.binding(&format!("TEXTURE{unit}."), point.pname, texture);
            }
        }
        for (unit, sampler) in self.sampler_bindings.iter().filter(|(_, bound)| bound.value.is_some()) {
            facts.binding(&format!("TEXTURE{unit}."), SAMPLER_BINDING, sampler);
        }
        let used = self.sampled().into_iter().flat_map(|sampled| [sampled.texture.value, sampled.sampler.value]);
        for id in used.flatten().collect::<std::collections::BTreeSet<_>>() {
            let (prefix, texture, default) = (format!("{id}."), self.textures.get(id), Parameters::default());
            let parameters = texture.map(|texture| &texture.parameters).or(self.samplers.get(id)).unwrap_or(&default);
            let has = |known: &&TextureParameter| self.has(known.owner) && (known.in_samplers || texture.is_some());
            for known in TEXTURE_PARAMETERS.iter().filter(has) {
                let Set { value, origin } = parameters.typed(known.pname);
                facts.add(&prefix, known.pname, value, origin);
            }
            if let Some(Set { value: image, origin }) = texture.and_then(|texture| texture.base_image()) {
                facts.0.push((format!("{prefix}format"), Set { value: vec![named(image.internal)], origin }));
                facts.0.push((format!("{prefix}size"), Set { value: image.size.map(count).into(), origin }));
            }
        }
    }

    fn list_settings(&self, facts: &mut Facts) {
        let capabilities = CAPABILITIES.iter().filter(|(_, owner)| self.has(*owner)).map(|&(pname, _)| pname);
        let setters = SETTERS.iter().filter(|setter| setter.owners.iter().any(|&owner| self.has(owner)));
        let mut pnames: Vec<_> = capabilities.collect();
        for &pname in setters.flat_map(|setter| setter.pnames) {
            if !pnames.contains(&pname) {
                pnames.push(pname);
            }
        }
        let own = self.settings.indexed_names().map(|(pname, index)| (pname, index, format!("drawBuffer[{index}].")));
        for (pname, index, prefix) in pnames.into_iter().map(|pname| (pname, 0, String::new())).chain(own) {
            if let Some(Set { value, origin }) = self.settings.for_draw_buffer(pname, index) {
                facts.list(&prefix, pname, value.as_setting(pname), origin);
            }
        }
    }

    fn list_framebuffer(&self, facts: &mut Facts) {
        if self.has(Owner::WebGl2) {
            facts.binding("", DRAW_FRAMEBUFFER_BINDING, self.draw_framebuffer);
            facts.binding("", READ_FRAMEBUFFER_BINDING, self.read_framebuffer);
            if let Some(read) = self.framebuffers.get(self.read_framebuffer.value) {
                facts.add("", READ_BUFFER, named(read.read_buffer.value), read.read_buffer.origin);
            }
        } else {
            let Set { value, origin } = self.draw_framebuffer;
            facts.0.push(("FRAMEBUFFER_BINDING".into(), Set { value: vec![object(value)], origin }));
        }
        let drawn = self.framebuffers.get(self.draw_framebuffer.value);
        if let Some(drawn) = drawn.filter(|_| self.has_any_extension(&["WEBGL_draw_buffers"])) {
            let buffers = if drawn.draw_buffers.value.is_empty() { &[NONE][..] } else { &drawn.draw_buffers.value };
            for (pname, &buffer) in (DRAW_BUFFER0..=DRAW_BUFFER15).zip(buffers) {
                facts.add("", pname, named(buffer), drawn.draw_buffers.origin);
            }
        }
        for target in self.attachments(self.draw_framebuffer.value) {
            let (prefix, surface) = (format!("{}.", GlEnum(target.point)), target.surface);
            let Some(id) = surface.object else { continue };
            let mut add = |pname, value| facts.add(&prefix, pname, value, target.origin);
            add(FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, Arg::Object(id));
            if id.kind == ObjectKind::Texture {
                add(FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL, count(surface.level));
                match texture_target(surface.target) {
                    TEXTURE_CUBE_MAP => add(FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE, named(surface.target)),
                    TEXTURE_2D => {}
                    _ => add(FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER, count(surface.layer)),
                }
            }
        }
    }
}
