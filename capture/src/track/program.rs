//! What went into each link, and what the page did with the uniforms since.

use std::collections::{BTreeMap, BTreeSet};

use afterimage_format::{ObjectId, Op, api::glsl::GlslType, constants::*, object::split_element};
use afterimage_gl::{Gl, Step, js, step};
use rustc_hash::FxHashMap;
use wasm_bindgen::{JsCast, JsValue};

use super::Tracker;
use crate::{
    host,
    live::{Key, Live},
};

/// A page that makes up new names for ever must not make us grow for ever.
const MOST_MISSED: usize = 256;

#[derive(Default)]
pub struct Program {
    /// From `bindAttribLocation`. They take effect at the next link, like `varyings`.
    pub attribute_bindings: BTreeMap<String, u32>,
    pub varyings: Option<Varyings>,
    pub link: Option<Link>,
}

#[derive(Clone, PartialEq)]
pub struct Varyings {
    pub names: Vec<String>,
    pub mode: u32,
}

#[derive(Default)]
pub struct Link {
    pub shaders: Vec<LinkedSource>,
    pub attribute_bindings: BTreeMap<String, u32>,
    pub varyings: Option<Varyings>,
    pub missed: BTreeSet<String>,
    pub locations: FxHashMap<String, Key>,
    /// Each active uniform's type and whether it was set, by its name without a final index. Filled at the first write.
    uniforms: FxHashMap<String, (u32, bool)>,
}

impl Link {
    pub fn was_set(&self, uniform: &str) -> bool {
        self.uniforms.get(split_element(uniform).0).is_some_and(|&(_, set)| set)
    }
}

#[derive(Clone)]
pub struct LinkedSource {
    pub shader: ObjectId,
    pub stage: u32,
    /// `None` if it was never compiled.
    pub source: Option<JsValue>,
    /// The page's own source, while an edit stands in for it.
    pub original: Option<JsValue>,
}

pub struct Location {
    pub program: Key,
    pub name: String,
    pub written: bool,
}

impl Tracker {
    pub(super) fn build(&mut self, gl: &Gl, call: &Live) {
        if call.op == Op::compileShader {
            return self.compile(gl, call);
        }
        let key = call.key("program");
        if !self.exists(gl, key, Op::isProgram) {
            return;
        }
        match call.op {
            Op::linkProgram if !self.feedback.values().any(|feedback| feedback.program == key) => self.link(gl, call),
            Op::bindAttribLocation => {
                let (name, index) = (call.string("name"), call.constant("index"));
                if index < gl.uint(MAX_VERTEX_ATTRIBS) && is_attribute_name(&name) {
                    self.programs.entry(key).or_default().attribute_bindings.insert(name, index);
                }
            }
            Op::transformFeedbackVaryings => {
                let names: Vec<_> = js::spread(call.value("varyings")).iter().filter_map(JsValue::as_string).collect();
                let mode = call.constant("bufferMode");
                if mode == INTERLEAVED_ATTRIBS
                    || mode == SEPARATE_ATTRIBS
                        && names.len() as u32 <= gl.uint(MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS)
                {
                    self.programs.entry(key).or_default().varyings = Some(Varyings { names, mode });
                }
            }
            _ => {}
        }
    }

    /// A deleted shader can be compiled while it is attached, and a deleted program linked while it is current.
    pub fn exists(&self, gl: &Gl, key: Key, is: Op) -> bool {
        self.objects
            .get(&key)
            .is_some_and(|object| !object.deleted || gl.ask(&Step::new(is, &[object.get()])).is_truthy())
    }

    fn compile(&mut self, gl: &Gl, call: &Live) {
        let key = call.key("shader");
        if self.exists(gl, key, Op::isShader) {
            self.compiled.insert(key, gl.ask(&step!(getShaderSource(call.value("shader")))));
        }
    }

    /// The status is not asked for: that would wait for a compile that the page may have left running.
    fn link(&mut self, gl: &Gl, call: &Live) {
        let source = |shader: JsValue| {
            let key = host::key_of(&shader);
            let object = self.objects.get(&key)?;
            let source = self.compiled.get(&key).cloned();
            Some(LinkedSource { shader: object.id, stage: object.target?, source, original: None })
        };
        let shaders = js::spread(gl.ask(&step!(getAttachedShaders(call.value("program")))))
            .into_iter()
            .filter_map(source)
            .collect();
        self.forget_locations(call.key("program"));
        let program = self.programs.entry(call.key("program")).or_default();
        let (attribute_bindings, varyings) = (program.attribute_bindings.clone(), program.varyings.clone());
        program.link = Some(Link { shaders, attribute_bindings, varyings, ..Link::default() });
    }

    pub(super) fn forget_locations(&mut self, program: Key) {
        for key in self
            .programs
            .get(&program)
            .and_then(|program| program.link.as_ref())
            .into_iter()
            .flat_map(|link| link.locations.values())
        {
            self.locations.remove(key);
        }
    }

    pub(super) fn look_up(&mut self, call: &Live, found: &JsValue) {
        let program = call.key("program");
        let Some(link) = self.programs.get_mut(&program).and_then(|program| program.link.as_mut()) else { return };
        if found.is_object() {
            let name = call.string("name");
            let key = *link.locations.entry(name.clone()).or_insert_with(host::new_key);
            let location = self.locations.entry(key).or_insert(Location { program, name, written: false });
            host::stamp(found, key, !location.written);
        } else if (found.is_null() || *found == -1 || *found == INVALID_INDEX) && link.missed.len() < MOST_MISSED {
            link.missed.insert(call.string("name"));
        }
    }

    pub(super) fn set_uniform(&mut self, gl: &Gl, call: &Live) {
        let Some(location) = self.locations.get_mut(&(call.words[0] as Key)).filter(|location| !location.written)
        else {
            return;
        };
        let current = gl.parameter(CURRENT_PROGRAM);
        let link = self.programs.get_mut(&location.program).and_then(|program| program.link.as_mut());
        let Some(link) = link.filter(|_| host::key_of(&current) == location.program) else { return };
        if link.uniforms.is_empty() {
            let active = gl.active_uniforms(current.unchecked_ref()).into_iter();
            link.uniforms =
                active.map(|uniform| (split_element(&uniform.name).0.into(), (uniform.glsl_type.0, false))).collect();
        }
        if let Some((glsl_type, set)) = link.uniforms.get_mut(split_element(&location.name).0)
            && GlslType::of(*glsl_type).is_none_or(|known| fits(known, call))
        {
            (location.written, *set) = (true, true);
        }
    }

    /// Lets further writes through this location object go unwatched, if they have nothing more to tell.
    pub fn settle_location(&self, call: &Live) {
        if self.locations.get(&(call.words[0] as Key)).is_none_or(|location| location.written) {
            host::settle(&host::argument(0));
        }
    }
}

fn fits(glsl_type: &GlslType, call: &Live) -> bool {
    glsl_type.accepts(call.op)
        && call.list("values").is_none_or(|values| !values.is_empty() && values.len() % glsl_type.components() == 0)
}

fn is_attribute_name(name: &str) -> bool {
    !["gl_", "webgl_", "_webgl_"].iter().any(|reserved| name.starts_with(reserved))
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
