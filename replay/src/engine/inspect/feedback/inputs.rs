//! Gives the second context the uniforms, blocks and textures that a vertex shader reads.

use afterimage_analysis::{
    state::{Sampled, State, Surface},
    texels::Texels,
};
use afterimage_format::{
    ObjectId,
    api::{
        Owner,
        state::TEXTURE_PARAMETERS,
        texel::{Format, Numeric},
        transfer::ViewType,
    },
    constants::*,
};
use afterimage_gl::{Fault, Gl, Result, js, step};
use js_sys::Uint8Array;
use web_sys::WebGlProgram;

use crate::{
    engine::inspect::{Session, buffers, texels::read_surface},
    player::{Canvas, setting},
};

const FLOAT_FILTERING: &str = "OES_texture_float_linear";

pub fn set_uniforms(gl: &Gl, program: &WebGlProgram, state: &State) -> Result<()> {
    if let Some(&[near, far]) = state.settings.get(DEPTH_RANGE).as_ref().map(|range| &range.value[..]) {
        gl.depth_range(near as f32, far as f32);
    }
    let Some(values) = state.program() else { return Ok(()) };
    for (index, slot) in values.uniforms().iter().enumerate() {
        let Some(location) = gl.get_uniform_location(program, &slot.element_name(0)) else { continue };
        gl.run(&setting(slot.glsl, &location, &values.uniform_elements(index)))?;
    }
    Ok(())
}

pub fn bind_blocks(gl: &Gl, program: &WebGlProgram, session: &mut Session, at: usize, state: &State) -> Result<()> {
    let capture = session.capture().clone();
    for bound in state.bound_blocks(&capture) {
        let (index, range) = (gl.get_uniform_block_index(program, &bound.block.name), bound.range.value);
        if index != u32::MAX {
            let bytes = buffers::contents(session, at, range.buffer.ok_or("a uniform block has no buffer")?)?;
            gl.uniform_block_binding(program, index, index);
            gl.bind_buffer_base(UNIFORM_BUFFER, index, gl.create_buffer().as_ref());
            gl.buffer_data_with_u8_array(
                UNIFORM_BUFFER,
                bytes.get(range.offset as usize..).unwrap_or_default(),
                STATIC_DRAW,
            );
        }
    }
    Ok(())
}

pub fn bind_textures(
    canvas: &Canvas,
    program: &WebGlProgram,
    session: &mut Session,
    at: usize,
    state: &State,
) -> Result<()> {
    let gl = &canvas.gl;
    canvas.enable(FLOAT_FILTERING);
    for sampled in state.sampled().iter().filter(|it| gl.get_uniform_location(program, &it.name).is_some()) {
        let Some(id) = sampled.texture.value else { continue };
        gl.active_texture(TEXTURE0 + sampled.unit.value);
        gl.bind_texture(sampled.target, gl.create_texture().as_ref());
        for known in TEXTURE_PARAMETERS.iter().filter(|known| gl.has(known.owner)) {
            let value = state.parameters_for(sampled, known.pname).get(known.pname).value;
            gl.tex_parameterf(sampled.target, known.pname, value as f32);
        }
        if !is_nearest(state, sampled) && !gl.has_extension(FLOAT_FILTERING) {
            return Err(Fault(format!("it filters {id}, whose copy here needs {FLOAT_FILTERING}")));
        }
        if page_can_sample(state, sampled, id) {
            copy_images(gl, session, at, state, sampled, id)?;
        }
    }
    Ok(())
}

fn parameter(state: &State, sampled: &Sampled, pname: u32) -> u32 {
    state.parameters_for(sampled, pname).get(pname).value as u32
}

fn is_nearest(state: &State, sampled: &Sampled) -> bool {
    let filters = [TEXTURE_MIN_FILTER, TEXTURE_MAG_FILTER].map(|pname| parameter(state, sampled, pname));
    filters.iter().all(|&filter| matches!(filter, NEAREST | NEAREST_MIPMAP_NEAREST))
}

fn uses_mipmaps(state: &State, sampled: &Sampled) -> bool {
    !matches!(parameter(state, sampled, TEXTURE_MIN_FILTER), NEAREST | LINEAR)
}

/// This context can sample more than the page's. What was black there must be black here.
fn page_can_sample(state: &State, sampled: &Sampled, id: ObjectId) -> bool {
    let Some((_, image)) = state.base_surface(id) else { return false };
    let wraps = [TEXTURE_WRAP_S, TEXTURE_WRAP_T].iter().any(|&pname| parameter(state, sampled, pname) != CLAMP_TO_EDGE);
    let needs_power_of_two = state.context.webgl == 1 && (wraps || uses_mipmaps(state, sampled));
    let filtering = match image.format() {
        Some(Format { numeric: Numeric::Float, data_type: FLOAT, .. }) => Owner::Extension(FLOAT_FILTERING),
        Some(Format { data_type: HALF_FLOAT_OES, .. }) => Owner::Extension("OES_texture_half_float_linear"),
        _ => Owner::WebGl1,
    };
    (is_nearest(state, sampled) || state.has(filtering))
        && (!needs_power_of_two || image.size.iter().all(|extent| extent.is_power_of_two()))
}

/// Every format arrives as 32-bit channels that hold what a shader would sample.
fn copy_images(
    gl: &Gl,
    session: &mut Session,
    at: usize,
    state: &State,
    sampled: &Sampled,
    id: ObjectId,
) -> Result<()> {
    let Some(texture) = state.textures.get(id) else { return Ok(()) };
    let is_reached = |level| level == texture.base_level() || uses_mipmaps(state, sampled) || state.context.webgl == 2;
    for (&(target, level), image) in texture.images.iter().filter(|((_, level), _)| is_reached(*level)) {
        let [width, height, depth] = image.value.size;
        let aspect = image.value.format().map_or(COLOR, |format| format.aspects()[0]);
        let (mut words, mut internal) = (Vec::new(), RGBA32F);
        for layer in (0..depth).filter(|_| width > 0 && height > 0) {
            let (format, bytes) =
                read_surface(session, at, Surface { object: Some(id), target, level, layer }, aspect)?;
            internal = Texels::new(&bytes, [width, height], format, aspect)
                .ok_or("a texture cannot be read")?
                .widen(&mut words);
        }
        let wide = Format::allocated(internal).ok_or("unknown format")?;
        let view = js::view_as(
            ViewType::for_pixels(wide.data_type).unwrap_or(ViewType::Float32Array),
            &Uint8Array::from(&words[..]),
        )?;
        gl.run(&match target {
            TEXTURE_3D | TEXTURE_2D_ARRAY => {
                step!(texImage3D(target, level, internal, width, height, depth, 0, wide.format, wide.data_type, view))
            }
            _ => step!(texImage2D(target, level, internal, width, height, 0, wide.format, wide.data_type, view)),
        })?;
    }
    if let Some(levels) = texture.immutable_levels {
        let last = texture.parameters.get(TEXTURE_MAX_LEVEL).value as u32;
        gl.tex_parameteri(sampled.target, TEXTURE_MAX_LEVEL, last.min(levels.saturating_sub(1)) as i32);
    }
    Ok(())
}
