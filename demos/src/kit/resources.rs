//! Making named buffers, vertex arrays, textures and framebuffers. Each is left bound.

use bytemuck::NoUninit;
use glam::{Vec2, Vec4, vec2};
use web_sys::{WebGlBuffer, WebGlFramebuffer, WebGlTexture, WebGlVertexArrayObject};

use super::{Gl, Result, recorder::named};

pub fn buffer(gl: &Gl, name: &str, target: u32, data: &[impl NoUninit]) -> Result<WebGlBuffer> {
    let buffer = named(name, gl.create_buffer())?;
    gl.bind_buffer(target, Some(&buffer));
    gl.buffer_data_with_u8_array(target, bytemuck::cast_slice(data), Gl::STATIC_DRAW);
    Ok(buffer)
}

pub fn vertex_array(gl: &Gl, name: &str) -> Result<WebGlVertexArrayObject> {
    let vertex_array = named(name, gl.create_vertex_array())?;
    gl.bind_vertex_array(Some(&vertex_array));
    Ok(vertex_array)
}

/// Feeds the attribute at `location` from a new buffer of float vectors.
pub fn attribute<V: NoUninit>(gl: &Gl, name: &str, location: u32, vectors: &[V]) -> Result<()> {
    buffer(gl, name, Gl::ARRAY_BUFFER, vectors)?;
    gl.enable_vertex_attrib_array(location);
    gl.vertex_attrib_pointer_with_i32(location, (size_of::<V>() / size_of::<f32>()) as i32, Gl::FLOAT, false, 0, 0);
    Ok(())
}

/// A texture with no storage yet.
pub fn texture(gl: &Gl, name: &str, min_filter: u32, wrap: u32) -> Result<WebGlTexture> {
    let texture = named(name, gl.create_texture())?;
    gl.bind_texture(Gl::TEXTURE_2D, Some(&texture));
    for (parameter, value) in
        [(Gl::TEXTURE_MIN_FILTER, min_filter), (Gl::TEXTURE_WRAP_S, wrap), (Gl::TEXTURE_WRAP_T, wrap)]
    {
        gl.tex_parameteri(Gl::TEXTURE_2D, parameter, value as i32);
    }
    Ok(texture)
}

/// Fills level 0 of the bound texture with `color(point)`, where points run from -1 to 1.
pub fn paint(gl: &Gl, side: i32, color: impl Fn(Vec2) -> Vec4) -> Result<()> {
    let point = |index| (vec2((index % side) as f32, (index / side) as f32) + 0.5) / side as f32 * 2.0 - 1.0;
    let texels: Vec<u8> =
        (0..side * side).flat_map(|index| color(point(index)).to_array()).map(|c| (c * 255.0).round() as u8).collect();
    gl.tex_image_2d_with_i32_and_i32_and_i32_and_format_and_type_and_opt_u8_array(
        Gl::TEXTURE_2D,
        0,
        Gl::RGBA as i32,
        side,
        side,
        0,
        Gl::RGBA,
        Gl::UNSIGNED_BYTE,
        Some(&texels),
    )
}

/// A repeating texture with mipmaps, filled by [`paint`].
pub fn painted_texture(gl: &Gl, name: &str, side: i32, color: impl Fn(Vec2) -> Vec4) -> Result<WebGlTexture> {
    let texture = texture(gl, name, Gl::LINEAR_MIPMAP_LINEAR, Gl::REPEAT)?;
    paint(gl, side, color)?;
    gl.generate_mipmap(Gl::TEXTURE_2D);
    Ok(texture)
}

pub fn framebuffer(gl: &Gl, name: &str) -> Result<WebGlFramebuffer> {
    let framebuffer = named(name, gl.create_framebuffer())?;
    gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(&framebuffer));
    Ok(framebuffer)
}

/// A new texture, attached to the bound framebuffer.
pub fn attachment(gl: &Gl, name: &str, point: u32, format: u32, size: Vec2) -> Result<WebGlTexture> {
    let texture = texture(gl, name, Gl::LINEAR, Gl::CLAMP_TO_EDGE)?;
    gl.tex_storage_2d(Gl::TEXTURE_2D, 1, format, size.x as i32, size.y as i32);
    gl.framebuffer_texture_2d(Gl::FRAMEBUFFER, point, Gl::TEXTURE_2D, Some(&texture), 0);
    Ok(texture)
}
