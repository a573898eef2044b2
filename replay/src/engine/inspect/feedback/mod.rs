//! Runs a draw's vertex shader on its mesh, under transform feedback.
//!
//! This takes a WebGL 2 context of its own, given only what the shader reads. So it serves WebGL 1 captures too, and the
//! exact replay stays as the page had it.

mod inputs;

use afterimage_analysis::{
    buffers::{Element, Field, glsl_fields, interleaved},
    mesh::{
        Mesh,
        shader::{self, IDS_ATTRIBUTE, Output, Probe},
    },
    state::{State, VertexInput},
};
use afterimage_format::{
    api::glsl::GlslType,
    constants::*,
    model::{Context, Link},
};
use afterimage_gl::{Fault, Gl, Result, step};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::WebGlProgram;

use super::Session;
use crate::player::Canvas;

/// Appends the outputs of the draw at `at`, whose state this is, to its mesh.
pub(super) fn add_outputs(
    session: &mut Session,
    at: usize,
    state: &State,
    mesh: &mut Mesh,
    bytes: &mut Vec<u8>,
) -> Result<()> {
    let capture = session.capture().clone();
    let link = state.link_in_use(&capture).filter(|link| link.linked).ok_or("no linked program is in use")?;
    let mut stages =
        state.program().and_then(|program| program.executable.as_ref()).into_iter().flat_map(|it| &it.stages);
    let source =
        &stages.find(|stage| stage.shader.stage.0 == VERTEX_SHADER).ok_or("the program has none")?.source.value;
    let probe = shader::probe(source, &state.context.extensions, mesh.parts > 1).map_err(Fault)?;

    let canvas = Canvas::like(&Context { webgl: 2, width: 1, height: 1, ..Context::clone(&state.context) })?;
    let gl = &canvas.gl;
    let (program, recorded) = build(gl, &probe, link)?;
    let left_out: Vec<_> =
        probe.outputs.iter().filter(|it| !recorded.contains(it)).map(|it| it.name.as_str()).collect();
    if !left_out.is_empty() {
        mesh.notes.push(format!("Transform feedback cannot record {}.", left_out.join(", ")));
    }
    mesh.notes.extend((!probe.writes_position).then(|| "The shader never writes gl_Position.".into()));
    gl.use_program(Some(&program));
    inputs::set_uniforms(gl, &program, state)?;
    inputs::bind_blocks(gl, &program, session, at, state)?;
    inputs::bind_textures(&canvas, &program, session, at, state)?;
    feed(gl, &program, &state.vertex_inputs(&capture), mesh, bytes)?;

    let fields = (0..).zip(&recorded).filter_map(|(index, output)| {
        Some(glsl_fields(&output.name, GlslType::of(gl.get_transform_feedback_varying(&program, index)?.type_())?))
    });
    mesh.outputs = interleaved(fields.flatten().collect(), bytes.len() as u64);
    record(gl, mesh.rows, mesh.outputs.first().map_or(0, |field| field.stride), bytes)
}

/// Links with every output, or failing that, with as many as can be recorded.
fn build(gl: &Gl, probe: &Probe, link: &Link) -> Result<(WebGlProgram, Vec<Output>)> {
    let program = gl.create_program().ok_or("the context was lost")?;
    for (stage, source) in [(VERTEX_SHADER, probe.vertex.as_str()), (FRAGMENT_SHADER, probe.fragment)] {
        let shader = gl.create_shader(stage).ok_or("the context was lost")?;
        gl.shader_source(&shader, source);
        gl.compile_shader(&shader);
        if !gl.get_shader_parameter(&shader, COMPILE_STATUS).is_truthy() {
            return Err(Fault(gl.get_shader_info_log(&shader).unwrap_or_default()));
        }
        gl.attach_shader(&program, &shader);
    }
    for attribute in link.attributes.iter().filter(|attribute| attribute.location >= 0) {
        gl.bind_attrib_location(&program, attribute.location as u32, &attribute.variable.name);
    }
    let links = |outputs: &[Output]| {
        let names: Array = outputs.iter().map(|output| JsValue::from(&output.varying)).collect();
        gl.transform_feedback_varyings(&program, &names, INTERLEAVED_ATTRIBS);
        gl.link_program(&program);
        gl.get_program_parameter(&program, LINK_STATUS).is_truthy()
    };
    if links(&probe.outputs) {
        return Ok((program, probe.outputs.clone()));
    }
    let mut kept = Vec::new();
    for output in &probe.outputs {
        kept.push(output.clone());
        if !links(&kept) {
            kept.pop();
        }
        if kept.is_empty() {
            return Err(Fault(gl.get_program_info_log(&program).unwrap_or_default()));
        }
    }
    links(&kept);
    Ok((program, kept))
}

/// The mesh's own bytes are the vertex buffer.
fn feed(gl: &Gl, program: &WebGlProgram, inputs: &[VertexInput], mesh: &Mesh, bytes: &[u8]) -> Result<()> {
    gl.bind_buffer(ARRAY_BUFFER, gl.create_buffer().as_ref());
    gl.buffer_data_with_u8_array(ARRAY_BUFFER, bytes, STATIC_DRAW);
    let ids = Field { element: Element::I32, ..Mesh::ids() };
    let ids = u32::try_from(gl.get_attrib_location(program, IDS_ATTRIBUTE)).ok().map(|location| (location, &ids));
    // GLSL ES 1.00 has no integer attributes.
    let mut attributes = (0..).map_while(|index| gl.get_active_attrib(program, index));
    let converts = ids.is_some() && attributes.any(|it| it.name() == IDS_ATTRIBUTE && it.type_() == FLOAT_VEC4);
    for (location, field) in inputs.iter().map(|input| input.location).zip(&mesh.inputs).chain(ids) {
        let (size, offset) = (field.components as u32, field.offset as f64);
        gl.enable_vertex_attrib_array(location);
        gl.run(&match field.element {
            Element::I32 if converts => step!(vertexAttribPointer(location, size, INT, false, 0, offset)),
            Element::I32 => step!(vertexAttribIPointer(location, size, INT, 0, offset)),
            Element::U32 => step!(vertexAttribIPointer(location, size, UNSIGNED_INT, 0, offset)),
            _ => step!(vertexAttribPointer(location, size, FLOAT, false, 0, offset)),
        })?;
    }
    Ok(())
}

fn record(gl: &Gl, rows: usize, stride: u64, bytes: &mut Vec<u8>) -> Result<()> {
    let too_large = "its outputs do not fit in memory: pick one instance";
    let (start, size) = (bytes.len(), usize::try_from(rows as u64 * stride).map_err(|_| too_large)?);
    if size == 0 {
        return Ok(());
    }
    bytes.try_reserve_exact(size).map_err(|_| too_large)?;
    let borrow = gl.borrow();
    borrow.shield_errors();
    gl.bind_buffer_base(TRANSFORM_FEEDBACK_BUFFER, 0, gl.create_buffer().as_ref());
    gl.buffer_data_with_f64(TRANSFORM_FEEDBACK_BUFFER, size as f64, STREAM_READ);
    gl.enable(RASTERIZER_DISCARD);
    gl.begin_transform_feedback(POINTS);
    gl.draw_arrays(POINTS, 0, rows as i32);
    gl.end_transform_feedback();
    let outputs: Uint8Array = afterimage_gl::js::allocate(size as u64)?;
    gl.run(&step!(getBufferSubData(TRANSFORM_FEEDBACK_BUFFER, 0, &outputs)))?;
    borrow.check()?;
    bytes.resize(start + size, 0);
    outputs.copy_to(&mut bytes[start..]);
    Ok(())
}
