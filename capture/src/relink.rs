//! Puts an edited shader into one of the running page's programs.

use afterimage_format::{
    ObjectId, ObjectKind, Op,
    api::glsl::GlslType,
    constants::*,
    model::{Link, Variable},
};
use afterimage_gl::{Borrow, Fault, Gl, Result, Step, js, step};
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};

use crate::{context::Context, live::Key, track::LinkedSource};

impl Context {
    /// With no source, goes back to the page's own. A failure leaves the program as it was.
    /// Linking outdates the page's uniform locations, so this returns each one's key with its successor.
    pub fn replace_shader(&mut self, program: u32, stage: u32, source: Option<JsValue>) -> Result<Array> {
        const GONE: &str = "the page no longer has that program. Capture it again";
        let Self { gl, tracker, .. } = self;
        let id = ObjectId::new(ObjectKind::Program, program);
        let (&key, object) = tracker.objects.iter().find(|(_, object)| object.id == id).ok_or(GONE)?;
        let program = Some(object.get()).filter(|_| tracker.exists(gl, key, Op::isProgram)).ok_or(GONE)?;
        let link = tracker.programs.get_mut(&key).and_then(|program| program.link.as_mut()).ok_or(GONE)?;

        let mut shaders = link.shaders.clone();
        let shader = shaders.iter_mut().find(|shader| shader.stage == stage).ok_or("the program has no such stage")?;
        let original = shader.original.take().or(shader.source.take());
        (shader.source, shader.original) = if source.is_some() { (source, original) } else { (original, None) };
        relink(&gl.borrow(), id, &program, &shaders)?;
        link.shaders = shaders;

        let successor = |(name, &key): (&String, &Key)| {
            Array::of2(&(key as f64).into(), &gl.ask(&step!(getUniformLocation(&program, name))))
        };
        Ok(link.locations.iter().map(successor).collect())
    }
}

fn relink(gl: &Borrow, id: ObjectId, program: &JsValue, sources: &[LinkedSource]) -> Result<()> {
    gl.shield_errors();
    let before = gl.reflect(id, program.unchecked_ref());
    let shaders = sources.iter().map(|source| compile(gl, source)).collect::<Result<Vec<_>>>()?;
    let trial = gl.run(&step!(createProgram()))?;
    gl.later(&step!(deleteProgram(&trial)))?;
    if !before.varyings.is_empty() {
        let names: Array = before.varyings.iter().map(|varying| JsValue::from(&varying.name)).collect();
        let mode = gl.ask(&step!(getProgramParameter(program, TRANSFORM_FEEDBACK_BUFFER_MODE)));
        gl.run(&step!(transformFeedbackVaryings(&trial, names, mode)))?;
    }
    link(gl, &trial, &shaders, &before)?;

    let plain = before.uniforms.iter().filter(|uniform| uniform.layout.is_none()).map(|uniform| &uniform.variable);
    let values: Vec<_> = plain.map(|it| (it, gl.uniform_values(program.unchecked_ref(), it))).collect();
    let binding = |block| gl.ask(&step!(getActiveUniformBlockParameter(program, block, UNIFORM_BLOCK_BINDING)));
    let bindings: Vec<_> = (0..before.blocks.len() as u32).map(binding).collect();
    for attached in js::spread(gl.ask(&step!(getAttachedShaders(program)))) {
        gl.run(&step!(detachShader(program, &attached)))?;
        gl.later(&step!(attachShader(program, attached)))?;
    }
    link(gl, program, &shaders, &before)?;

    for (block, binding) in before.blocks.iter().zip(bindings) {
        gl.run(&step!(uniformBlockBinding(
            program,
            gl.ask(&step!(getUniformBlockIndex(program, &block.name))),
            binding
        )))?;
    }
    gl.set(step!(useProgram(program)))?;
    values.into_iter().try_for_each(|(variable, values)| set_uniform(gl, program, variable, values))
}

fn compile(gl: &Borrow, source: &LinkedSource) -> Result<JsValue> {
    let shader = gl.run(&step!(createShader(source.stage)))?;
    gl.later(&step!(deleteShader(&shader)))?;
    gl.run(&step!(shaderSource(&shader, source.source.clone())))?;
    gl.run(&step!(compileShader(&shader)))?;
    if gl.ask(&step!(getShaderParameter(&shader, COMPILE_STATUS))).is_truthy() {
        return Ok(shader);
    }
    Err(gl.ask(&step!(getShaderInfoLog(shader))).into())
}

/// Keeps each attribute where it was, since the page's vertex arrays count on that.
fn link(gl: &Borrow, program: &JsValue, shaders: &[JsValue], before: &Link) -> Result<()> {
    for shader in shaders {
        gl.run(&step!(attachShader(program, shader)))?;
        gl.later(&step!(detachShader(program, shader)))?;
    }
    for attribute in before.attributes.iter().filter(|attribute| attribute.location >= 0) {
        gl.run(&step!(bindAttribLocation(program, attribute.location, &attribute.variable.name)))?;
    }
    gl.run(&step!(linkProgram(program)))?;
    if gl.ask(&step!(getProgramParameter(program, LINK_STATUS))).is_truthy() {
        return Ok(());
    }
    Err(Fault::from(gl.ask(&step!(getProgramInfoLog(program)))))
}

fn set_uniform(gl: &Gl, program: &JsValue, variable: &Variable, values: Array) -> Result<()> {
    let Some(GlslType { setter, columns, .. }) = GlslType::of(variable.glsl_type.0) else { return Ok(()) };
    let mut args = vec![gl.ask(&step!(getUniformLocation(program, &variable.name)))];
    args.extend((*columns > 1).then_some(JsValue::FALSE));
    args.push(values.into());
    gl.run(&Step::new(*setter, &args)).map(drop)
}
