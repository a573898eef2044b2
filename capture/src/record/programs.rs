//! Shaders and programs in the setup, and the reflection of every link.

use std::collections::BTreeMap;

use afterimage_format::{
    ObjectId, ObjectKind, Op,
    api::{GlEnum, Kind, glsl::GlslType},
    call::{Outcome, object_word},
    constants::*,
    model::{Link, LinkedShader, Variable},
    object::Location,
};
use afterimage_gl::{Gl, Result, js, step};
use rustc_hash::FxHashMap;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::WebGlProgram;

use super::Recording;
use crate::{
    context::Context,
    host,
    live::Key,
    track::{LinkedSource, Object, Program, Varyings},
};

#[derive(Default)]
pub struct Programs {
    /// The index in `links` of each program's current link.
    open_links: FxHashMap<Key, usize>,
    shaders: BTreeMap<ObjectId, Shader>,
}

/// A program may have been linked from an earlier source, so the setup can compile a shader more than once.
#[derive(Default)]
struct Shader {
    compiled_in_setup: Option<JsValue>,
    /// The last compiled and the current source when the capture began; `None` if the capture needs it only for a link.
    at_start: Option<(Option<JsValue>, JsValue)>,
}

impl Recording {
    pub(super) fn snapshot_shader(&mut self, cx: &Context, key: Key, object: &Object) {
        let compiled = cx.tracker.compiled.get(&key).cloned();
        let source = if cx.tracker.exists(&cx.gl, key, Op::isShader) {
            cx.gl.ask(&step!(getShaderSource(object.get())))
        } else {
            JsValue::NULL
        };
        self.create_shader(object.id, object.target.unwrap_or_default()).at_start = Some((compiled, source));
    }

    fn create_shader(&mut self, id: ObjectId, stage: u32) -> &mut Shader {
        self.programs.shaders.entry(id).or_insert_with(|| {
            self.setup.create(id, &[stage.into()]);
            Shader::default()
        })
    }

    fn set_source(&mut self, id: ObjectId, source: &JsValue) {
        let text = self.text_word(source);
        self.setup.objects.push(Op::shaderSource, &[object_word(Some(id)), text]);
    }

    fn compile_as(&mut self, id: ObjectId, source: Option<&JsValue>) {
        if let Some((shader, source)) = self.programs.shaders.get_mut(&id).zip(source)
            && shader.compiled_in_setup.replace(source.clone()).as_ref() != Some(source)
        {
            self.set_source(id, source);
            self.setup.objects.push(Op::compileShader, &[object_word(Some(id))]);
        }
    }

    /// Puts each shader as it was at the start, now that no more links will be added.
    pub(super) fn finish_shaders(&mut self) {
        let starts: Vec<_> =
            self.programs.shaders.iter_mut().map(|(&id, shader)| (id, shader.at_start.take())).collect();
        for (id, at_start) in starts {
            let Some((compiled, source)) = at_start else {
                self.setup.deleted.push(id);
                continue;
            };
            self.compile_as(id, compiled.as_ref());
            if source.is_truthy() && compiled.as_ref() != Some(&source) {
                self.set_source(id, &source);
            }
        }
    }

    pub(super) fn snapshot_program(&mut self, cx: &Context, key: Key, object: &Object) -> Result<()> {
        let (gl, handle) = (&cx.gl, object.get());
        let in_use = gl.parameter(CURRENT_PROGRAM) == handle;
        if object.deleted && !in_use {
            return Ok(());
        }
        let unused = Program::default();
        let (program, word) = (cx.tracker.programs.get(&key).unwrap_or(&unused), object_word(Some(object.id)));
        let mut attached = Vec::new();
        for shader in js::spread(gl.ask(&step!(getAttachedShaders(&handle)))) {
            attached.extend(self.touch(cx, host::key_of(&shader), ObjectKind::Shader)?);
        }
        let mut linked = Vec::new();
        if let Some(link) = &program.link {
            for LinkedSource { shader, stage, source, .. } in &link.shaders {
                self.create_shader(*shader, *stage);
                self.compile_as(*shader, source.as_ref());
                self.setup.objects.push(Op::attachShader, &[word, object_word(Some(*shader))]);
                linked.push(*shader);
            }
            self.bind_attributes(word, &link.attribute_bindings);
            self.set_varyings(word, link.varyings.as_ref());
            self.link_in_setup(cx, key, object.id, handle.unchecked_ref());
        }
        for (op, from, other) in [(Op::detachShader, &linked, &attached), (Op::attachShader, &attached, &linked)] {
            for &shader in from.iter().filter(|shader| !other.contains(shader)) {
                self.setup.objects.push(op, &[word, object_word(Some(shader))]);
            }
        }
        if program.link.as_ref().is_none_or(|link| link.attribute_bindings != program.attribute_bindings) {
            self.bind_attributes(word, &program.attribute_bindings);
        }
        if program.link.as_ref().is_none_or(|link| link.varyings != program.varyings) {
            self.set_varyings(word, program.varyings.as_ref());
        }
        Ok(())
    }

    fn bind_attributes(&mut self, program: f64, bindings: &BTreeMap<String, u32>) {
        for (name, &index) in bindings {
            let name = self.operands.add_text(name.clone());
            self.setup.objects.push(Op::bindAttribLocation, &[program, index.into(), name]);
        }
    }

    fn set_varyings(&mut self, program: f64, varyings: Option<&Varyings>) {
        let Some(Varyings { names, mode }) = varyings else { return };
        let mut words = vec![program, names.len() as f64];
        words.extend(names.iter().map(|name| self.operands.add_text(name.clone())));
        words.push((*mode).into());
        self.setup.objects.push(Op::transformFeedbackVaryings, &words);
    }

    fn link_in_setup(&mut self, cx: &Context, key: Key, id: ObjectId, program: &WebGlProgram) {
        let (gl, word) = (&cx.gl, object_word(Some(id)));
        let position = self.setup.objects.push(Op::linkProgram, &[word]);
        let Some(index) = self.open_link(cx, key) else { return };
        self.setup.objects.set_result(position, Outcome::Link(index));
        let Link { blocks, uniforms, .. } = &self.links[index];
        for block in 0..blocks.len() as u32 {
            let binding =
                js::number(&gl.ask(&step!(getActiveUniformBlockParameter(program, block, UNIFORM_BLOCK_BINDING))));
            self.setup.objects.push(Op::uniformBlockBinding, &[word, block.into(), binding]);
        }
        let was_set = |variable: &Variable| tracked_link(cx, key).is_some_and(|link| link.was_set(&variable.name));
        let set: Vec<_> = uniforms.iter().map(|uniform| uniform.variable.clone()).filter(was_set).collect();
        if !set.is_empty() {
            self.setup.objects.push(Op::useProgram, &[word]);
        }
        set.into_iter().for_each(|variable| self.snapshot_uniform(gl, id, program, variable));
    }

    fn snapshot_uniform(&mut self, gl: &Gl, id: ObjectId, program: &WebGlProgram, variable: Variable) {
        let Some(GlslType { setter, columns, .. }) = GlslType::of(variable.glsl_type.0) else { return };
        let values = gl.uniform_values(program, &variable);
        let mut words = vec![self.operands.add_location(Location { program: id, name: variable.name })];
        words.extend((*columns > 1).then_some(0.0));
        words.extend(self.list_words(Kind::Floats, values.into()));
        self.setup.objects.push(*setter, &words);
    }

    /// Reflects the program's last link into `links`.
    pub(super) fn open_link(&mut self, cx: &Context, key: Key) -> Option<usize> {
        let (object, tracked) = (cx.tracker.objects.get(&key)?, tracked_link(cx, key)?);
        let (borrow, program) = (cx.gl.borrow(), object.get());
        borrow.shield_errors();
        let mut link = cx.gl.reflect(object.id, program.unchecked_ref());
        let attached = js::spread(cx.gl.ask(&step!(getAttachedShaders(program))));
        link.shaders =
            tracked.shaders.iter().map(|linked| compile_result(cx, linked, &attached, link.linked)).collect();
        self.programs.open_links.insert(key, self.links.len());
        self.links.push(link);
        Some(self.links.len() - 1)
    }

    /// Completes a link with what the page has done with it. Call this before the program is linked again.
    pub(super) fn close_link(&mut self, cx: &Context, key: Key) {
        let Some((&index, tracked)) = self.programs.open_links.get(&key).zip(tracked_link(cx, key)) else { return };
        let link = &mut self.links[index];
        let plain =
            link.uniforms.iter().filter(|uniform| uniform.layout.is_none()).map(|uniform| &uniform.variable.name);
        link.never_set = plain.filter(|name| !tracked.was_set(name)).cloned().collect();
        link.missed = tracked.missed.iter().cloned().collect();
    }

    pub(super) fn close_links(&mut self, cx: &Context) {
        let keys: Vec<_> = self.programs.open_links.keys().copied().collect();
        keys.into_iter().for_each(|key| self.close_link(cx, key));
    }
}

fn tracked_link(cx: &Context, key: Key) -> Option<&crate::track::Link> {
    cx.tracker.programs.get(&key)?.link.as_ref()
}

/// A shader that is gone or changed is compiled again if its log may explain a failed link.
fn compile_result(cx: &Context, linked: &LinkedSource, attached: &[JsValue], program_linked: bool) -> LinkedShader {
    let gl = &cx.gl;
    let status = |shader: &JsValue| {
        let shader = shader.unchecked_ref();
        (
            gl.get_shader_parameter(shader, COMPILE_STATUS).is_truthy(),
            gl.get_shader_info_log(shader).unwrap_or_default(),
        )
    };
    let is_unchanged = |shader: &&JsValue| {
        let key = host::key_of(shader);
        cx.tracker.objects.get(&key).is_some_and(|object| object.id == linked.shader)
            && cx.tracker.compiled.get(&key) == linked.source.as_ref()
    };
    let compile_again = || {
        let (source, shader) = (linked.source.as_ref()?.as_string()?, gl.create_shader(linked.stage)?);
        gl.shader_source(&shader, &source);
        gl.compile_shader(&shader);
        let result = status(&shader);
        gl.delete_shader(Some(&shader));
        Some(result)
    };
    let (compiled, log) = match attached.iter().find(is_unchanged) {
        Some(shader) => status(shader),
        None if program_linked => (true, String::new()),
        None => compile_again().unwrap_or_default(),
    };
    LinkedShader { shader: linked.shader, stage: GlEnum(linked.stage), compiled, log }
}
