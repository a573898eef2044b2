//! What a draw would read and write, given the state.

use afterimage_format::{
    Capture, ObjectId,
    api::{
        constants::*,
        glsl::{GlslType, Scalar},
        state::{TEXTURE_PARAMETERS, image_targets},
    },
    model::{Link, UniformBlock},
};

use super::{Attribute, Binding, BufferRange, Constant, Image, Origin, Parameters, Set, State, Surface};

/// One location that the vertex shader reads. A matrix takes one for each column.
#[derive(Clone, Debug)]
pub struct VertexInput {
    pub name: String,
    pub location: u32,
    pub glsl: &'static GlslType,
    pub attribute: Attribute,
    /// What the shader gets while the array is disabled.
    pub constant: Set<Constant>,
}

/// One sampler uniform, or one element of an array of them.
#[derive(Clone, Debug)]
pub struct Sampled {
    pub name: String,
    pub glsl: &'static GlslType,
    pub unit: Set<u32>,
    pub target: u32,
    pub texture: Binding,
    pub sampler: Binding,
}

#[derive(Clone, Debug)]
pub struct BoundBlock<'a> {
    pub index: u32,
    pub block: &'a UniformBlock,
    pub binding: Set<u32>,
    pub range: Set<BufferRange>,
}

/// An attachment of a framebuffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// `BACK` for the drawing buffer's colour.
    pub point: u32,
    pub surface: Surface,
    pub origin: Origin,
}

impl Target {
    /// `COLOR`, `DEPTH` or `STENCIL`. A combined attachment counts as depth.
    pub fn aspect(&self) -> u32 {
        match self.point {
            DEPTH_ATTACHMENT | DEPTH_STENCIL_ATTACHMENT => DEPTH,
            STENCIL_ATTACHMENT => STENCIL,
            _ => COLOR,
        }
    }
}

impl State {
    /// The reflection of the program in use.
    pub fn link_in_use<'a>(&self, capture: &'a Capture) -> Option<&'a Link> {
        capture.links.get(self.program()?.executable.as_ref()?.link)
    }

    /// In the order of their locations.
    pub fn vertex_inputs(&self, capture: &Capture) -> Vec<VertexInput> {
        let mut inputs = Vec::new();
        for active in self.link_in_use(capture).into_iter().flat_map(|link| &link.attributes) {
            let (name, glsl) = (&active.variable.name, GlslType::of(active.variable.glsl_type.0));
            let (Ok(first), Some(glsl)) = (u32::try_from(active.location), glsl) else { continue };
            inputs.extend((0..glsl.columns.into()).map(|column| VertexInput {
                name: if glsl.columns > 1 { format!("{name}[{column}]") } else { name.clone() },
                location: first + column,
                glsl,
                attribute: self.attribute(first + column),
                constant: self.constant(first + column),
            }));
        }
        inputs.sort_by_key(|input| input.location);
        inputs
    }

    /// In the order of their units.
    pub fn sampled(&self) -> Vec<Sampled> {
        let Some(program) = self.program() else { return Vec::new() };
        let mut sampled = Vec::new();
        for (index, slot) in program.uniforms().iter().enumerate() {
            let Scalar::Sampler(target) = slot.glsl.scalar else { continue };
            sampled.extend((0..slot.elements).map(|element| {
                let Set { value, origin } = program.uniform(index, element);
                let unit = value.first().copied().unwrap_or(0.0) as u32;
                Sampled {
                    name: slot.element_name(element),
                    glsl: slot.glsl,
                    unit: Set { value: unit, origin },
                    target,
                    texture: self.texture_bindings.get((unit, target)),
                    sampler: self.sampler_bindings.get(unit),
                }
            }));
        }
        sampled.sort_by_key(|sampled| sampled.unit.value);
        sampled
    }

    /// Whose value of `pname` is in force: the sampler object's, or else the texture's.
    pub fn parameters_for(&self, sampled: &Sampled, pname: u32) -> Parameters {
        let overridable = TEXTURE_PARAMETERS.iter().any(|known| known.pname == pname && known.in_samplers);
        let parameters = match sampled.sampler.value.filter(|_| overridable) {
            Some(sampler) => self.samplers.get(sampler),
            None => sampled.texture.value.and_then(|id| self.textures.get(id)).map(|texture| &texture.parameters),
        };
        parameters.cloned().unwrap_or_default()
    }

    /// The first layer or face of a texture's base level.
    pub fn base_surface(&self, id: ObjectId) -> Option<(Surface, Image)> {
        let texture = self.textures.get(id)?;
        let target = *image_targets(texture.target).start();
        Some((Surface { object: Some(id), target, level: texture.base_level(), layer: 0 }, texture.base_image()?.value))
    }

    pub fn bound_blocks<'a>(&self, capture: &'a Capture) -> Vec<BoundBlock<'a>> {
        let (Some(program), Some(link)) = (self.program(), self.link_in_use(capture)) else { return Vec::new() };
        let bound = (0..).zip(&link.blocks).map(|(index, block)| {
            let binding = program.block_binding(index);
            let range = self.uniform_buffers.get(&binding.value).copied().unwrap_or_default();
            BoundBlock { index, block, binding, range }
        });
        bound.collect()
    }

    /// Everything attached to a framebuffer: colours in order, then depth and stencil.
    pub fn attachments(&self, framebuffer: Option<ObjectId>) -> Vec<Target> {
        if framebuffer.is_none() {
            let has = self.context.attributes;
            let points = [(BACK, true), (DEPTH_ATTACHMENT, has.depth), (STENCIL_ATTACHMENT, has.stencil)];
            let own = |(point, _)| Target { point, surface: Surface::default(), origin: Origin::Default };
            return points.into_iter().filter(|&(_, exists)| exists).map(own).collect();
        }
        let attached = self.framebuffers.get(framebuffer).into_iter().flat_map(|known| &known.attachments);
        let mut targets: Vec<_> = attached
            .filter_map(|(&point, set)| Some(Target { point, surface: set.value?, origin: set.origin }))
            .collect();
        targets.sort_by_key(Target::aspect);
        targets
    }

    /// The attachments that a draw can write: those of the draw framebuffer, less colours that `drawBuffers` leaves out.
    pub fn draw_targets(&self) -> Vec<Target> {
        let drawn = self.framebuffers.get(self.draw_framebuffer.value).map(|known| &known.draw_buffers.value);
        let mut targets = self.attachments(self.draw_framebuffer.value);
        targets.retain(|target| target.aspect() != COLOR || drawn.is_some_and(|drawn| drawn.contains(&target.point)));
        targets
    }
}
