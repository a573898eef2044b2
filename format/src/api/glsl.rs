//! The types of uniforms and attributes.

use super::{Op, constants::*};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
    /// With the texture target that it reads.
    Sampler(u32),
}

#[derive(Debug)]
pub struct GlslType {
    pub gl_enum: u32,
    pub name: &'static str,
    pub scalar: Scalar,
    /// 1, except for matrices.
    pub columns: u8,
    pub rows: u8,
    /// The function that sets it from a list.
    pub setter: Op,
}

impl GlslType {
    pub fn of(gl_enum: u32) -> Option<&'static Self> {
        TYPES.iter().find(|known| known.gl_enum == gl_enum)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        TYPES.iter().find(|known| known.name == name)
    }

    /// The type that a `uniform…` function writes. Booleans and samplers have no functions of their own.
    pub fn written_by(op: Op) -> Option<&'static Self> {
        TYPES.iter().find(|known| known.setter.name().trim_end_matches('v') == op.name().trim_end_matches('v'))
    }

    pub fn components(&self) -> usize {
        usize::from(self.columns * self.rows)
    }

    /// Whether WebGL lets `op` set a uniform of this type.
    pub fn accepts(&self, op: Op) -> bool {
        Self::written_by(op).is_some_and(|written| match self.scalar {
            Scalar::Bool => written.columns == 1 && written.rows == self.rows,
            _ => written.setter == self.setter,
        })
    }
}

const fn vector(gl_enum: u32, name: &'static str, scalar: Scalar, rows: u8, setter: Op) -> GlslType {
    GlslType { gl_enum, name, scalar, columns: 1, rows, setter }
}

const fn matrix(gl_enum: u32, name: &'static str, columns: u8, rows: u8, setter: Op) -> GlslType {
    GlslType { gl_enum, name, scalar: Scalar::Float, columns, rows, setter }
}

const fn sampler(gl_enum: u32, name: &'static str, target: u32) -> GlslType {
    vector(gl_enum, name, Scalar::Sampler(target), 1, Op::uniform1iv)
}

static TYPES: &[GlslType] = &[
    vector(FLOAT, "float", Scalar::Float, 1, Op::uniform1fv),
    vector(FLOAT_VEC2, "vec2", Scalar::Float, 2, Op::uniform2fv),
    vector(FLOAT_VEC3, "vec3", Scalar::Float, 3, Op::uniform3fv),
    vector(FLOAT_VEC4, "vec4", Scalar::Float, 4, Op::uniform4fv),
    vector(INT, "int", Scalar::Int, 1, Op::uniform1iv),
    vector(INT_VEC2, "ivec2", Scalar::Int, 2, Op::uniform2iv),
    vector(INT_VEC3, "ivec3", Scalar::Int, 3, Op::uniform3iv),
    vector(INT_VEC4, "ivec4", Scalar::Int, 4, Op::uniform4iv),
    vector(UNSIGNED_INT, "uint", Scalar::Uint, 1, Op::uniform1uiv),
    vector(UNSIGNED_INT_VEC2, "uvec2", Scalar::Uint, 2, Op::uniform2uiv),
    vector(UNSIGNED_INT_VEC3, "uvec3", Scalar::Uint, 3, Op::uniform3uiv),
    vector(UNSIGNED_INT_VEC4, "uvec4", Scalar::Uint, 4, Op::uniform4uiv),
    vector(BOOL, "bool", Scalar::Bool, 1, Op::uniform1iv),
    vector(BOOL_VEC2, "bvec2", Scalar::Bool, 2, Op::uniform2iv),
    vector(BOOL_VEC3, "bvec3", Scalar::Bool, 3, Op::uniform3iv),
    vector(BOOL_VEC4, "bvec4", Scalar::Bool, 4, Op::uniform4iv),
    matrix(FLOAT_MAT2, "mat2", 2, 2, Op::uniformMatrix2fv),
    matrix(FLOAT_MAT3, "mat3", 3, 3, Op::uniformMatrix3fv),
    matrix(FLOAT_MAT4, "mat4", 4, 4, Op::uniformMatrix4fv),
    matrix(FLOAT_MAT2x3, "mat2x3", 2, 3, Op::uniformMatrix2x3fv),
    matrix(FLOAT_MAT2x4, "mat2x4", 2, 4, Op::uniformMatrix2x4fv),
    matrix(FLOAT_MAT3x2, "mat3x2", 3, 2, Op::uniformMatrix3x2fv),
    matrix(FLOAT_MAT3x4, "mat3x4", 3, 4, Op::uniformMatrix3x4fv),
    matrix(FLOAT_MAT4x2, "mat4x2", 4, 2, Op::uniformMatrix4x2fv),
    matrix(FLOAT_MAT4x3, "mat4x3", 4, 3, Op::uniformMatrix4x3fv),
    sampler(SAMPLER_2D, "sampler2D", TEXTURE_2D),
    sampler(SAMPLER_3D, "sampler3D", TEXTURE_3D),
    sampler(SAMPLER_CUBE, "samplerCube", TEXTURE_CUBE_MAP),
    sampler(SAMPLER_2D_ARRAY, "sampler2DArray", TEXTURE_2D_ARRAY),
    sampler(INT_SAMPLER_2D, "isampler2D", TEXTURE_2D),
    sampler(INT_SAMPLER_3D, "isampler3D", TEXTURE_3D),
    sampler(INT_SAMPLER_CUBE, "isamplerCube", TEXTURE_CUBE_MAP),
    sampler(INT_SAMPLER_2D_ARRAY, "isampler2DArray", TEXTURE_2D_ARRAY),
    sampler(UNSIGNED_INT_SAMPLER_2D, "usampler2D", TEXTURE_2D),
    sampler(UNSIGNED_INT_SAMPLER_3D, "usampler3D", TEXTURE_3D),
    sampler(UNSIGNED_INT_SAMPLER_CUBE, "usamplerCube", TEXTURE_CUBE_MAP),
    sampler(UNSIGNED_INT_SAMPLER_2D_ARRAY, "usampler2DArray", TEXTURE_2D_ARRAY),
    sampler(SAMPLER_2D_SHADOW, "sampler2DShadow", TEXTURE_2D),
    sampler(SAMPLER_CUBE_SHADOW, "samplerCubeShadow", TEXTURE_CUBE_MAP),
    sampler(SAMPLER_2D_ARRAY_SHADOW, "sampler2DArrayShadow", TEXTURE_2D_ARRAY),
];
