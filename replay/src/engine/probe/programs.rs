//! Stand-ins for the page's programs, with the same attributes, uniforms and blocks.

use std::{cell::RefCell, rc::Rc};

use afterimage_analysis::{
    probe::shader::{self, Colors, Embedded},
    state::Executable,
};
use afterimage_format::constants::*;
use afterimage_gl::{Fault, Gl, Result};
use rustc_hash::FxHashMap;

use web_sys::{WebGlProgram, WebGlUniformLocation};

use super::{Bench, glsl};
use crate::player::setting;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Variant {
    /// One point in the ink's colour, with none of the page's code.
    Dot,
    /// The page's primitives in the ink's colour.
    Solid,
    /// The page's shaders, able to leave out instances.
    Page,
    /// The page's fragment shader or this one, whose values can be read. Lookups in these samplers are noted.
    Shaded(Option<Rc<str>>, Vec<String>),
    /// The page's vertex shader or this one, whose values can be read.
    Vertices(Option<Rc<str>>),
    /// The page's shaders, able to draw only the fragments that have a NaN.
    Guarded,
    /// The page's primitives, whose depths can be read.
    Depths,
    /// Marks what the near and far planes cut off.
    Unclipped,
}

pub struct Program {
    object: WebGlProgram,
    /// Where it takes the numbers of the vertex and of the instance.
    pub ids: [Option<u32>; 2],
    /// Whether its vertex shader may read `gl_InstanceID`.
    pub reads_instance: bool,
    /// By the page's slot: the location here, and the value that it has.
    uniforms: RefCell<Vec<(usize, WebGlUniformLocation, Vec<f64>)>>,
    /// The page's index of each block, and ours.
    blocks: Vec<(u32, u32)>,
    own: RefCell<FxHashMap<&'static str, Option<WebGlUniformLocation>>>,
}

/// The page's link, whether the draw is instanced, and the variant.
type Key = (usize, bool, Variant);

#[derive(Default)]
pub struct Programs {
    linked: RefCell<FxHashMap<Key, Result<Rc<Program>>>>,
    /// The page's fragment shaders, by link.
    read: RefCell<FxHashMap<usize, Rc<Embedded>>>,
}

impl Program {
    fn location(&self, gl: &Gl, name: &'static str) -> Option<WebGlUniformLocation> {
        self.own.borrow_mut().entry(name).or_insert_with(|| gl.get_uniform_location(&self.object, name)).clone()
    }

    /// Sets one of our `vec4`s, or an array of them. The program must be current.
    pub fn set(&self, gl: &Gl, name: &'static str, values: &[f32]) {
        gl.uniform4fv_with_f32_array(self.location(gl, name).as_ref(), values);
    }

    pub fn set_tints(&self, gl: &Gl, tints: [[f32; 4]; 4]) {
        gl.uniform_matrix4fv_with_f32_array(self.location(gl, glsl::TINTS).as_ref(), false, tints.as_flattened());
    }

    pub fn ask(&self, gl: &Gl, number: u32) {
        gl.uniform4i(self.location(gl, glsl::ASK).as_ref(), number as i32, 0, 0, 0);
    }
}

impl Bench<'_> {
    fn executable(&self) -> Result<&Executable> {
        Ok(self.state.program().and_then(|program| program.executable.as_deref()).ok_or("no program is in use")?)
    }

    fn source(&self, stage: u32) -> Result<&str> {
        let mut stages = self.executable()?.stages.iter();
        Ok(&stages.find(|it| it.shader.stage.0 == stage).ok_or("the program lacks a shader")?.source.value)
    }

    fn embed(&self, stage: u32, source: Option<&str>, colors: Colors) -> Result<Embedded> {
        let source = source.map_or_else(|| self.source(stage), Ok)?;
        shader::embed(source, &self.state.context.extensions, stage, colors).map_err(Fault)
    }

    pub fn fragment_shader(&self) -> Result<Rc<Embedded>> {
        let (link, mut read) = (self.executable()?.link, self.lab.programs.read.borrow_mut());
        if let Some(known) = read.get(&link) {
            return Ok(known.clone());
        }
        Ok(read.entry(link).or_insert(Rc::new(self.embed(FRAGMENT_SHADER, None, Colors::Kept)?)).clone())
    }

    /// Makes a stand-in current, with the page's values.
    pub fn program(&self, variant: Variant) -> Result<Rc<Program>> {
        let key = match variant {
            Variant::Dot => (0, false, variant),
            _ => (self.executable()?.link, self.draw.instances() > 1, variant),
        };
        let mut linked = self.lab.programs.linked.borrow_mut();
        let is_given = |key: &Key| matches!(key.2, Variant::Shaded(Some(_), _) | Variant::Vertices(Some(_)));
        if is_given(&key) {
            // A debugger brings a new source for each expression.
            for old in linked.extract_if(|other, _| is_given(other) && *other != key).filter_map(|(_, old)| old.ok()) {
                self.gl.delete_program(Some(&old.object));
            }
        }
        let program = linked.entry(key).or_insert_with_key(|key| self.build(key).map(Rc::new)).clone()?;
        self.gl.use_program(Some(&program.object));
        let Some(page) = self.state.program() else { return Ok(program) };
        for (slot, location, held) in program.uniforms.borrow_mut().iter_mut() {
            let wanted = page.uniform_elements(*slot);
            if !wanted.iter().map(|word| word.to_bits()).eq(held.iter().map(|word| word.to_bits())) {
                self.gl.run(&setting(page.uniforms()[*slot].glsl, location, &wanted))?;
                *held = wanted;
            }
        }
        for &(theirs, ours) in &program.blocks {
            self.gl.uniform_block_binding(&program.object, ours, page.block_binding(theirs).value);
        }
        Ok(program)
    }

    fn sources(&self, &(_, is_instanced, ref variant): &Key) -> Result<[String; 2]> {
        let given = match variant {
            Variant::Dot => return Ok([glsl::DOT.into(), glsl::painting(false, glsl::INK)]),
            Variant::Vertices(given) => given.as_deref(),
            _ => None,
        };
        let vertex = self.embed(VERTEX_SHADER, given, Colors::Kept)?;
        let painting = |color| glsl::painting(vertex.is_version_3, color);
        let fragment = match variant {
            Variant::Vertices(_) => {
                return Ok([glsl::gridded(&vertex, is_instanced, given.is_some()), painting(glsl::HANDED_ON)]);
            }
            Variant::Dot | Variant::Solid => painting(glsl::INK),
            Variant::Page => self.source(FRAGMENT_SHADER)?.into(),
            Variant::Guarded => glsl::guarding(&*self.fragment_shader()?),
            Variant::Depths => {
                let empty = if vertex.is_version_3 { "#version 300 es\nvoid main() {}" } else { "void main() {}" };
                glsl::shading(&self.embed(FRAGMENT_SHADER, Some(empty), Colors::Kept)?, false, 0)
            }
            Variant::Unclipped => painting(&glsl::beyond_planes()),
            Variant::Shaded(given, followed) => {
                let lookups = if followed.is_empty() { 0 } else { followed.len() + 1 };
                glsl::shading(
                    &self.embed(FRAGMENT_SHADER, given.as_deref(), Colors::Diverted(followed))?,
                    given.is_some(),
                    lookups,
                )
            }
        };
        Ok([glsl::isolating(&vertex, is_instanced, *variant == Variant::Unclipped), fragment])
    }

    fn build(&self, key: &Key) -> Result<Program> {
        let (gl, sources) = (&self.gl, self.sources(key)?);
        let object = gl.create_program().ok_or("the context was lost")?;
        let mut shaders = Vec::new();
        for (stage, source) in [VERTEX_SHADER, FRAGMENT_SHADER].into_iter().zip(&sources) {
            let shader = gl.create_shader(stage).ok_or("the context was lost")?;
            gl.shader_source(&shader, source);
            gl.compile_shader(&shader);
            gl.attach_shader(&object, &shader);
            shaders.push(shader);
        }
        let link = self.state.link_in_use(self.capture).filter(|_| key.2 != Variant::Dot);
        for attribute in link.iter().flat_map(|link| &link.attributes).filter(|attribute| attribute.location >= 0) {
            gl.bind_attrib_location(&object, attribute.location as u32, &attribute.variable.name);
        }
        let inputs = self.state.vertex_inputs(self.capture);
        let is_spare = |location: &u32| inputs.iter().all(|input| input.location != *location);
        let mut spare = (0..gl.uint(MAX_VERTEX_ATTRIBS)).rev().filter(is_spare);
        let ids = glsl::IDS.map(|name| {
            let location = sources[0].contains(name).then(|| spare.next())?;
            location.inspect(|&location| gl.bind_attrib_location(&object, location, name))
        });
        gl.link_program(&object);
        let log = gl.get_program_parameter(&object, LINK_STATUS).is_falsy().then(|| {
            let logs = shaders.iter().filter_map(|shader| gl.get_shader_info_log(shader));
            let mut logs = logs.chain(gl.get_program_info_log(&object));
            logs.find(|log| log.contains("ERROR")).or_else(|| gl.get_program_info_log(&object)).unwrap_or_default()
        });
        shaders.iter().for_each(|shader| gl.delete_shader(Some(shader)));
        if let Some(log) = log {
            gl.delete_program(Some(&object));
            return Err(Fault(format!(
                "the rewritten shader does not compile: {}",
                log.trim_end_matches(['\n', '\0'])
            )));
        }
        let slots =
            self.state.program().filter(|_| link.is_some()).into_iter().flat_map(|it| it.uniforms()).enumerate();
        let uniforms = slots
            .filter_map(|(slot, it)| Some((slot, gl.get_uniform_location(&object, &it.element_name(0))?, Vec::new())));
        let blocks = (0..).zip(link.iter().flat_map(|link| &link.blocks));
        let blocks = blocks.map(|(index, block)| (index, gl.get_uniform_block_index(&object, &block.name)));
        let (uniforms, blocks) = (RefCell::new(uniforms.collect()), blocks.filter(|it| it.1 != u32::MAX).collect());
        let reads_instance = matches!(key.2, Variant::Vertices(Some(_)))
            || self.source(VERTEX_SHADER).is_ok_and(|source| source.contains("gl_InstanceID"));
        Ok(Program { object, ids, reads_instance, uniforms, blocks, own: RefCell::default() })
    }
}
