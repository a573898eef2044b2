//! Compiling shaders and setting their uniforms.

use std::collections::BTreeMap;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use web_sys::{WebGlProgram, WebGlUniformLocation};

use super::{Gl, Result, recorder::named};

pub struct Program {
    pub handle: WebGlProgram,
    gl: Gl,
    uniforms: BTreeMap<String, WebGlUniformLocation>,
}

impl Program {
    pub fn new(gl: &Gl, name: &str, vertex_source: &str, fragment_source: &str) -> Result<Self> {
        let handle = named(name, gl.create_program())?;
        let stages = [("vertex", Gl::VERTEX_SHADER, vertex_source), ("fragment", Gl::FRAGMENT_SHADER, fragment_source)];
        for (stage, kind, source) in stages {
            let shader = named(&format!("{name} {stage} shader"), gl.create_shader(kind))?;
            gl.shader_source(&shader, source);
            gl.compile_shader(&shader);
            if gl.get_shader_parameter(&shader, Gl::COMPILE_STATUS).is_falsy() {
                let log = gl.get_shader_info_log(&shader).unwrap_or_default();
                return Err(format!("The {stage} shader of “{name}” did not compile:\n{log}").into());
            }
            gl.attach_shader(&handle, &shader);
        }
        gl.link_program(&handle);
        if gl.get_program_parameter(&handle, Gl::LINK_STATUS).is_falsy() {
            let log = gl.get_program_info_log(&handle).unwrap_or_default();
            return Err(format!("The program “{name}” did not link:\n{log}").into());
        }
        Ok(Self { uniforms: uniform_locations(gl, &handle), handle, gl: gl.clone() })
    }

    /// Calls `useProgram`.
    pub fn bind(&self) {
        self.gl.use_program(Some(&self.handle));
    }

    /// Sets a uniform. As in WebGL itself, the program must be in use.
    pub fn set(&self, name: &str, value: impl Uniform) {
        value.upload(&self.gl, self.uniforms.get(name));
    }
}

/// Looks locations up once, instead of in every frame.
fn uniform_locations(gl: &Gl, program: &WebGlProgram) -> BTreeMap<String, WebGlUniformLocation> {
    let count = gl.get_program_parameter(program, Gl::ACTIVE_UNIFORMS).as_f64().unwrap_or_default() as u32;
    (0..count)
        .filter_map(|index| {
            let name = gl.get_active_uniform(program, index)?.name();
            gl.get_uniform_location(program, &name).map(|location| (name, location))
        })
        .collect()
}

/// A value that knows its `uniform…` function.
pub trait Uniform {
    fn upload(self, gl: &Gl, location: Option<&WebGlUniformLocation>);
}

macro_rules! uniforms {
    ($($type:ty: |$value:ident| $function:ident($($argument:expr),+);)+) => {$(
        impl Uniform for $type {
            fn upload(self, gl: &Gl, location: Option<&WebGlUniformLocation>) {
                let $value = self;
                gl.$function(location, $($argument),+);
            }
        }
    )+};
}

uniforms! {
    bool: |flag| uniform1i(flag.into());
    i32: |number| uniform1i(number);
    f32: |number| uniform1f(number);
    Vec2: |v| uniform2f(v.x, v.y);
    Vec3: |v| uniform3f(v.x, v.y, v.z);
    Vec4: |v| uniform4f(v.x, v.y, v.z, v.w);
    Mat3: |matrix| uniform_matrix3fv_with_f32_array(false, &matrix.to_cols_array());
    Mat4: |matrix| uniform_matrix4fv_with_f32_array(false, &matrix.to_cols_array());
}
