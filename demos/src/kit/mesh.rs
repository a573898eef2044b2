//! A [`Geometry`] on the GPU.

use web_sys::WebGlVertexArrayObject;

use super::{Gl, Result, geometry::Geometry, resources};

/// Gives shaders the position at location 0, the normal at 1 and texture coordinates at 2.
pub struct Mesh {
    vertex_array: WebGlVertexArrayObject,
    index_count: i32,
}

impl Mesh {
    pub fn new(gl: &Gl, name: &str, geometry: &Geometry) -> Result<Self> {
        let vertex_array = resources::vertex_array(gl, name)?;
        resources::attribute(gl, &format!("{name} positions"), 0, &geometry.positions)?;
        resources::attribute(gl, &format!("{name} normals"), 1, &geometry.normals)?;
        resources::attribute(gl, &format!("{name} uvs"), 2, &geometry.uvs)?;
        resources::buffer(gl, &format!("{name} indices"), Gl::ELEMENT_ARRAY_BUFFER, &geometry.indices)?;
        Ok(Self { vertex_array, index_count: geometry.indices.len() as i32 })
    }

    pub fn draw(&self, gl: &Gl) {
        gl.bind_vertex_array(Some(&self.vertex_array));
        gl.draw_elements_with_i32(Gl::TRIANGLES, self.index_count, Gl::UNSIGNED_SHORT, 0);
    }
}
