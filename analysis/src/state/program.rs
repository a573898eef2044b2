//! Shaders, programs and uniforms.

use std::{collections::BTreeMap, rc::Rc};

use afterimage_format::{
    Arg, Call, Capture, ObjectId, ObjectKind, Op,
    api::glsl::{GlslType, Scalar},
    call::Outcome,
    model::LinkedShader,
    object::split_element,
};

use super::{Origin, Set, State, settings::single};

/// No GPU has room for a longer uniform array, so a file that claims one cannot make us allocate it.
pub const MOST_ELEMENTS: u32 = 1 << 14;

#[derive(Clone, Debug, Default)]
pub struct Shader {
    pub source: Set<Rc<str>>,
    /// The source at the last `compileShader`.
    pub compiled: Set<Rc<str>>,
}

/// A shader as it was when its program was linked.
#[derive(Clone, Debug)]
pub struct Stage {
    pub shader: LinkedShader,
    pub source: Set<Rc<str>>,
}

/// An active uniform outside any block.
#[derive(Debug)]
pub struct UniformSlot {
    /// Without the `[0]` of an array.
    pub name: String,
    pub is_array: bool,
    pub elements: u32,
    pub glsl: &'static GlslType,
    /// The page had not set it by the capture's end.
    pub never_set: bool,
}

impl UniformSlot {
    /// The name under which `getUniformLocation` finds an element.
    pub fn element_name(&self, element: u32) -> String {
        if self.is_array { format!("{}[{element}]", self.name) } else { self.name.clone() }
    }
}

/// What one `linkProgram` made.
#[derive(Debug)]
pub struct Executable {
    /// An index into the capture's `links`.
    pub link: usize,
    pub origin: Origin,
    pub stages: Vec<Stage>,
    /// Sorted by name.
    pub uniforms: Vec<UniformSlot>,
}

impl Executable {
    /// The slot and element that a location's name picks.
    pub fn find(&self, name: &str) -> Option<(usize, u32)> {
        let (base, element) = split_element(name);
        let slot = self.uniforms.binary_search_by(|slot| slot.name.as_str().cmp(base)).ok()?;
        (element < self.uniforms[slot].elements).then_some((slot, element))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// From the last link, even if that failed: WebGL then draws nothing with the program.
    pub executable: Option<Rc<Executable>>,
    /// By slot and element, column by column. One that is absent is zero.
    values: BTreeMap<(usize, u32), Set<Vec<f64>>>,
    block_bindings: BTreeMap<u32, Set<u32>>,
}

impl Program {
    pub fn uniforms(&self) -> &[UniformSlot] {
        self.executable.as_ref().map_or(&[], |executable| &executable.uniforms)
    }

    /// One element of the uniform at index `slot` of [`Self::uniforms`].
    pub fn uniform(&self, slot: usize, element: u32) -> Set<Vec<f64>> {
        let Some(known) = self.uniforms().get(slot) else { return Set::default() };
        let zeros = || vec![0.0; known.glsl.components()];
        match self.values.get(&(slot, element)) {
            Some(set) if !known.never_set => set.clone(),
            Some(set) => Set::initial(set.value.clone()),
            None => Set::initial(zeros()),
        }
    }

    /// Every element of a uniform, one after another.
    pub fn uniform_elements(&self, slot: usize) -> Vec<f64> {
        let elements = self.uniforms().get(slot).map_or(0, |known| known.elements);
        (0..elements).flat_map(|element| self.uniform(slot, element).value).collect()
    }

    pub fn block_binding(&self, block: u32) -> Set<u32> {
        self.block_bindings.get(&block).copied().unwrap_or_default()
    }
}

/// A number as a value of a GLSL type.
pub fn typed(scalar: Scalar, word: f64) -> Arg<'static> {
    match scalar {
        Scalar::Float => Arg::Float(word as f32),
        Scalar::Bool => Arg::Bool(word != 0.0),
        _ => Arg::Int(word as i64),
    }
}

impl State {
    pub(super) fn build_shader(&mut self, call: Call, origin: Origin) -> Option<()> {
        let shader = self.shaders.edit(call.object(ObjectKind::Shader)?);
        match call.op {
            Op::shaderSource => shader.source = Set { value: call.text("source")?.into(), origin },
            _ => shader.compiled = shader.source.clone(),
        }
        Some(())
    }

    pub(super) fn link(&mut self, capture: &Capture, id: ObjectId, result: Option<&Outcome>, origin: Origin) {
        let executable =
            if let Some(&Outcome::Link(index)) = result { self.executable(capture, index, origin) } else { None };
        *self.programs.edit(id) = Program { executable: executable.map(Rc::new), ..Program::default() };
    }

    fn executable(&self, capture: &Capture, index: usize, origin: Origin) -> Option<Executable> {
        let link = capture.links.get(index)?;
        let stages = link.shaders.iter().map(|shader| Stage {
            shader: shader.clone(),
            source: self.shaders.get(shader.shader).map(|known| known.compiled.clone()).unwrap_or_default(),
        });
        let slots = link.uniforms.iter().filter(|uniform| uniform.layout.is_none()).filter_map(|uniform| {
            let (full_name, (name, _)) = (&uniform.variable.name, split_element(&uniform.variable.name));
            Some(UniformSlot {
                name: name.into(),
                is_array: name != full_name,
                elements: uniform.variable.size.min(MOST_ELEMENTS),
                glsl: GlslType::of(uniform.variable.glsl_type.0)?,
                never_set: link.never_set.iter().any(|unset| unset == name || unset == full_name),
            })
        });
        let mut uniforms: Vec<_> = slots.collect();
        uniforms.sort_by(|a, b| a.name.cmp(&b.name));
        Some(Executable { link: index, origin, stages: stages.collect(), uniforms })
    }

    pub(super) fn bind_block(&mut self, call: Call, origin: Origin) -> Option<bool> {
        let bindings = &mut self.programs.edit(call.object(ObjectKind::Program)?).block_bindings;
        Some(bindings.entry(call.uint("block")?).or_default().assign(call.uint("binding")?, origin))
    }

    pub(super) fn set_uniform(&mut self, call: Call, origin: Origin) -> Option<bool> {
        let Some(location) = call.location() else { return Some(false) };
        let program = self.programs.edit(self.current_program.value.filter(|&id| id == location.program)?);
        let executable = program.executable.as_ref()?;
        let (slot, first) = executable.find(&location.name)?;
        let UniformSlot { glsl, elements, .. } = executable.uniforms[slot];
        let given = call.list("values").or(call.words.get(1..))?;
        let transposed = call.uint("transpose").is_some_and(|flag| flag != 0);
        let (columns, rows) = (usize::from(glsl.columns), usize::from(glsl.rows));

        let mut changed = false;
        for (element, words) in (first..elements).zip(given.chunks_exact(glsl.components())) {
            let stored = program.values.entry((slot, element)).or_default();
            stored.value.resize(words.len(), 0.0);
            stored.origin = origin;
            for (index, value) in stored.value.iter_mut().enumerate() {
                let word = words[if transposed { index % rows * columns + index / rows } else { index }];
                let word = match glsl.scalar {
                    Scalar::Float => single(word),
                    Scalar::Bool => f64::from(word != 0.0),
                    _ => word,
                };
                changed |= std::mem::replace(value, word).to_bits() != word.to_bits();
            }
        }
        Some(changed)
    }
}
