//! The API table: every function and overload of WebGL 1, WebGL 2 and the Khronos extension registry.
//!
//! A row reads `Effect name(parameter: Kind, …) -> Returns = family;`. Parameters that mean the same have the same name
//! in every row, so code can ask any upload for its `width`. Of overloads that take as many arguments, the one that takes
//! a number comes last, because WebIDL turns anything else into a number.

#![allow(non_camel_case_types, non_upper_case_globals)]

use super::{Effect, Function, Group, Kind, Owner, Param, Returns};
use crate::ObjectKind;

mod kinds {
    pub use super::Kind::{
        Bool, Bytes, Enums, Float, FloatSetting, Floats, Image, Int, IntSetting, Ints, Location, Long, OptionalLength,
        OptionalSkip, Skip, Text, Texts, Uint, Uints, View, ViewOrNull,
    };
    use super::{Group, Kind, ObjectKind};

    pub const Enum: Kind = Kind::Enum(Group::Any);
    pub const Primitive: Kind = Kind::Enum(Group::Primitive);
    pub const Factor: Kind = Kind::Enum(Group::Factor);
    pub const Aspects: Kind = Kind::Enum(Group::Aspects);
    pub const Buffer: Kind = Kind::Object(ObjectKind::Buffer);
    pub const Texture: Kind = Kind::Object(ObjectKind::Texture);
    pub const Renderbuffer: Kind = Kind::Object(ObjectKind::Renderbuffer);
    pub const Framebuffer: Kind = Kind::Object(ObjectKind::Framebuffer);
    pub const Shader: Kind = Kind::Object(ObjectKind::Shader);
    pub const Program: Kind = Kind::Object(ObjectKind::Program);
    pub const VertexArray: Kind = Kind::Object(ObjectKind::VertexArray);
    pub const Sampler: Kind = Kind::Object(ObjectKind::Sampler);
    pub const Query: Kind = Kind::Object(ObjectKind::Query);
    pub const Sync: Kind = Kind::Object(ObjectKind::Sync);
    pub const TransformFeedback: Kind = Kind::Object(ObjectKind::TransformFeedback);
}

macro_rules! first {
    ($first:expr $(, $other:expr)?) => {
        $first
    };
}

macro_rules! functions {
    ($([$owner:expr, $prefix:literal] {
        $($effect:ident $op:ident($($param:ident: $kind:ident),*) $(-> $returns:ident $(($of:expr))?)? $(= $family:ident)?;)*
    })*) => {
        /// A row of the API table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        pub enum Op { $($($op,)*)* }

        impl Op {
            pub const ALL: &'static [Op] = &[$($(Op::$op,)*)*];
        }

        pub static TABLE: &[Function] = &[$($(Function {
            row: concat!($prefix, stringify!($op)),
            family: first!($(Op::$family,)? Op::$op),
            owner: $owner,
            effect: Effect::$effect,
            params: &[$(Param { name: stringify!($param), kind: kinds::$kind }),*],
            returns: first!($(Returns::$returns $(($of))?,)? Returns::Void),
        },)*)*];
    };
}

functions! {
    [Owner::WebGl1, ""] {
        Query getContextAttributes() -> Value;
        Query isContextLost() -> Value;
        Query getSupportedExtensions() -> Value;
        State getExtension(name: Text) -> Value;
        Query getError() -> Value;
        Query getParameter(pname: Enum) -> Value;
        Query isEnabled(cap: Enum) -> Value;
        Upload drawingBufferStorage(internalformat: Enum, width: Uint, height: Uint);
        Sync makeXRCompatible();
        Sync finish();
        Sync flush();

        State enable(cap: Enum);
        State disable(cap: Enum);
        State hint(target: Enum, mode: Enum);
        State pixelStorei(pname: Enum, param: IntSetting);
        State viewport(x: Int, y: Int, width: Int, height: Int);
        State scissor(x: Int, y: Int, width: Int, height: Int);
        State cullFace(mode: Enum);
        State frontFace(mode: Enum);
        State lineWidth(width: Float);
        State polygonOffset(factor: Float, units: Float);
        State sampleCoverage(value: Float, invert: Bool);
        State depthFunc(func: Enum);
        State depthMask(flag: Bool);
        State depthRange(zNear: Float, zFar: Float);
        State stencilFunc(func: Enum, ref: Int, mask: Uint);
        State stencilFuncSeparate(face: Enum, func: Enum, ref: Int, mask: Uint);
        State stencilMask(mask: Uint);
        State stencilMaskSeparate(face: Enum, mask: Uint);
        State stencilOp(fail: Factor, zfail: Factor, zpass: Factor);
        State stencilOpSeparate(face: Enum, fail: Factor, zfail: Factor, zpass: Factor);
        State blendColor(red: Float, green: Float, blue: Float, alpha: Float);
        State blendEquation(mode: Enum);
        State blendEquationSeparate(modeRGB: Enum, modeAlpha: Enum);
        State blendFunc(src: Factor, dst: Factor);
        State blendFuncSeparate(srcRGB: Factor, dstRGB: Factor, srcAlpha: Factor, dstAlpha: Factor);
        State colorMask(red: Bool, green: Bool, blue: Bool, alpha: Bool);
        State clearColor(red: Float, green: Float, blue: Float, alpha: Float);
        State clearDepth(depth: Float);
        State clearStencil(stencil: Int);

        Create createBuffer() -> Object(ObjectKind::Buffer);
        Delete deleteBuffer(buffer: Buffer);
        Query isBuffer(buffer: Buffer) -> Value;
        Bind bindBuffer(target: Enum, buffer: Buffer);
        Upload bufferData(target: Enum, data: Bytes, usage: Enum);
        Upload bufferData_size(target: Enum, size: Long, usage: Enum) = bufferData;
        Upload bufferSubData(target: Enum, offset: Long, data: Bytes);
        Query getBufferParameter(target: Enum, pname: Enum) -> Value;

        Create createTexture() -> Object(ObjectKind::Texture);
        Delete deleteTexture(texture: Texture);
        Query isTexture(texture: Texture) -> Value;
        State activeTexture(unit: Enum);
        Bind bindTexture(target: Enum, texture: Texture);
        State texParameterf(target: Enum, pname: Enum, param: FloatSetting);
        State texParameteri(target: Enum, pname: Enum, param: IntSetting);
        Query getTexParameter(target: Enum, pname: Enum) -> Value;
        Upload texImage2D(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int, border: Int,
            format: Enum, type: Enum, data: ViewOrNull);
        Upload texImage2D_image(target: Enum, level: Int, internalformat: Enum, format: Enum, type: Enum, data: Image)
            = texImage2D;
        Upload texSubImage2D(target: Enum, level: Int, xoffset: Int, yoffset: Int, width: Int, height: Int,
            format: Enum, type: Enum, data: ViewOrNull);
        Upload texSubImage2D_image(target: Enum, level: Int, xoffset: Int, yoffset: Int, format: Enum, type: Enum,
            data: Image) = texSubImage2D;
        Upload compressedTexImage2D(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int,
            border: Int, data: View, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Upload compressedTexSubImage2D(target: Enum, level: Int, xoffset: Int, yoffset: Int, width: Int, height: Int,
            format: Enum, data: View, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Copy copyTexImage2D(target: Enum, level: Int, internalformat: Enum, x: Int, y: Int, width: Int, height: Int,
            border: Int);
        Copy copyTexSubImage2D(target: Enum, level: Int, xoffset: Int, yoffset: Int, x: Int, y: Int, width: Int,
            height: Int);
        Copy generateMipmap(target: Enum);

        Create createRenderbuffer() -> Object(ObjectKind::Renderbuffer);
        Delete deleteRenderbuffer(renderbuffer: Renderbuffer);
        Query isRenderbuffer(renderbuffer: Renderbuffer) -> Value;
        Bind bindRenderbuffer(target: Enum, renderbuffer: Renderbuffer);
        Upload renderbufferStorage(target: Enum, internalformat: Enum, width: Int, height: Int);
        Query getRenderbufferParameter(target: Enum, pname: Enum) -> Value;

        Create createFramebuffer() -> Object(ObjectKind::Framebuffer);
        Delete deleteFramebuffer(framebuffer: Framebuffer);
        Query isFramebuffer(framebuffer: Framebuffer) -> Value;
        Bind bindFramebuffer(target: Enum, framebuffer: Framebuffer);
        Bind framebufferRenderbuffer(target: Enum, attachment: Enum, renderbuffertarget: Enum,
            renderbuffer: Renderbuffer);
        Bind framebufferTexture2D(target: Enum, attachment: Enum, textarget: Enum, texture: Texture, level: Int);
        Query checkFramebufferStatus(target: Enum) -> Value;
        Query getFramebufferAttachmentParameter(target: Enum, attachment: Enum, pname: Enum) -> Value;
        Read readPixels(x: Int, y: Int, width: Int, height: Int, format: Enum, type: Enum, data: ViewOrNull)
            -> Readback;

        Create createShader(type: Enum) -> Object(ObjectKind::Shader);
        Delete deleteShader(shader: Shader);
        Query isShader(shader: Shader) -> Value;
        Build shaderSource(shader: Shader, source: Text);
        Build compileShader(shader: Shader);
        Query getShaderParameter(shader: Shader, pname: Enum) -> Value;
        Query getShaderInfoLog(shader: Shader) -> Value;
        Query getShaderSource(shader: Shader) -> Value;
        Query getShaderPrecisionFormat(shadertype: Enum, precisiontype: Enum) -> Value;

        Create createProgram() -> Object(ObjectKind::Program);
        Delete deleteProgram(program: Program);
        Query isProgram(program: Program) -> Value;
        Build attachShader(program: Program, shader: Shader);
        Build detachShader(program: Program, shader: Shader);
        Build bindAttribLocation(program: Program, index: Uint, name: Text);
        Build linkProgram(program: Program) -> Link;
        Build validateProgram(program: Program);
        Bind useProgram(program: Program);
        Query getProgramParameter(program: Program, pname: Enum) -> Value;
        Query getProgramInfoLog(program: Program) -> Value;
        Query getAttachedShaders(program: Program) -> Value;
        Query getActiveAttrib(program: Program, index: Uint) -> Value;
        Query getActiveUniform(program: Program, index: Uint) -> Value;
        Query getAttribLocation(program: Program, name: Text) -> Value;
        Query getUniformLocation(program: Program, name: Text) -> Value;
        Query getUniform(program: Program, location: Location) -> Value;

        Uniform uniform1f(location: Location, x: Float);
        Uniform uniform2f(location: Location, x: Float, y: Float);
        Uniform uniform3f(location: Location, x: Float, y: Float, z: Float);
        Uniform uniform4f(location: Location, x: Float, y: Float, z: Float, w: Float);
        Uniform uniform1i(location: Location, x: Int);
        Uniform uniform2i(location: Location, x: Int, y: Int);
        Uniform uniform3i(location: Location, x: Int, y: Int, z: Int);
        Uniform uniform4i(location: Location, x: Int, y: Int, z: Int, w: Int);
        Uniform uniform1fv(location: Location, values: Floats, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniform2fv(location: Location, values: Floats, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniform3fv(location: Location, values: Floats, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniform4fv(location: Location, values: Floats, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniform1iv(location: Location, values: Ints, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniform2iv(location: Location, values: Ints, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniform3iv(location: Location, values: Ints, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniform4iv(location: Location, values: Ints, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniformMatrix2fv(location: Location, transpose: Bool, values: Floats,
            srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniformMatrix3fv(location: Location, transpose: Bool, values: Floats,
            srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniformMatrix4fv(location: Location, transpose: Bool, values: Floats,
            srcOffset: OptionalSkip, srcLength: OptionalLength);

        State enableVertexAttribArray(index: Uint);
        State disableVertexAttribArray(index: Uint);
        State vertexAttribPointer(index: Uint, size: Int, type: Enum, normalized: Bool, stride: Int, offset: Long);
        State vertexAttrib1f(index: Uint, x: Float);
        State vertexAttrib2f(index: Uint, x: Float, y: Float);
        State vertexAttrib3f(index: Uint, x: Float, y: Float, z: Float);
        State vertexAttrib4f(index: Uint, x: Float, y: Float, z: Float, w: Float);
        State vertexAttrib1fv(index: Uint, values: Floats);
        State vertexAttrib2fv(index: Uint, values: Floats);
        State vertexAttrib3fv(index: Uint, values: Floats);
        State vertexAttrib4fv(index: Uint, values: Floats);
        Query getVertexAttrib(index: Uint, pname: Enum) -> Value;
        Query getVertexAttribOffset(index: Uint, pname: Enum) -> Value;

        Clear clear(mask: Aspects);
        Draw drawArrays(mode: Primitive, first: Int, count: Int);
        Draw drawElements(mode: Primitive, count: Int, type: Enum, offset: Long);
    }

    [Owner::WebGl2, ""] {
        Upload bufferData_range(target: Enum, data: View, usage: Enum, srcOffset: Skip, length: OptionalLength)
            = bufferData;
        Upload bufferSubData_range(target: Enum, offset: Long, data: View, srcOffset: Skip, length: OptionalLength)
            = bufferSubData;
        Copy copyBufferSubData(readTarget: Enum, target: Enum, readOffset: Long, offset: Long, size: Long);
        Read getBufferSubData(target: Enum, offset: Long, data: View, dstOffset: OptionalSkip, length: OptionalLength)
            -> Readback;
        Bind bindBufferBase(target: Enum, index: Uint, buffer: Buffer);
        Bind bindBufferRange(target: Enum, index: Uint, buffer: Buffer, offset: Long, size: Long);
        Query getIndexedParameter(pname: Enum, index: Uint) -> Value;

        Upload texStorage2D(target: Enum, levels: Int, internalformat: Enum, width: Int, height: Int);
        Upload texStorage3D(target: Enum, levels: Int, internalformat: Enum, width: Int, height: Int, depth: Int);
        Upload texImage2D_range(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int, border: Int,
            format: Enum, type: Enum, data: View, srcOffset: Skip) = texImage2D;
        Upload texImage2D_sizedImage(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int,
            border: Int, format: Enum, type: Enum, data: Image) = texImage2D;
        Upload texImage2D_buffer(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int, border: Int,
            format: Enum, type: Enum, offset: Long) = texImage2D;
        Upload texSubImage2D_range(target: Enum, level: Int, xoffset: Int, yoffset: Int, width: Int, height: Int,
            format: Enum, type: Enum, data: View, srcOffset: Skip) = texSubImage2D;
        Upload texSubImage2D_sizedImage(target: Enum, level: Int, xoffset: Int, yoffset: Int, width: Int, height: Int,
            format: Enum, type: Enum, data: Image) = texSubImage2D;
        Upload texSubImage2D_buffer(target: Enum, level: Int, xoffset: Int, yoffset: Int, width: Int, height: Int,
            format: Enum, type: Enum, offset: Long) = texSubImage2D;
        Upload texImage3D(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int, depth: Int,
            border: Int, format: Enum, type: Enum, data: ViewOrNull);
        Upload texImage3D_range(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int, depth: Int,
            border: Int, format: Enum, type: Enum, data: View, srcOffset: Skip) = texImage3D;
        Upload texImage3D_image(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int, depth: Int,
            border: Int, format: Enum, type: Enum, data: Image) = texImage3D;
        Upload texImage3D_buffer(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int, depth: Int,
            border: Int, format: Enum, type: Enum, offset: Long) = texImage3D;
        Upload texSubImage3D(target: Enum, level: Int, xoffset: Int, yoffset: Int, zoffset: Int, width: Int,
            height: Int, depth: Int, format: Enum, type: Enum, data: ViewOrNull, srcOffset: OptionalSkip);
        Upload texSubImage3D_image(target: Enum, level: Int, xoffset: Int, yoffset: Int, zoffset: Int, width: Int,
            height: Int, depth: Int, format: Enum, type: Enum, data: Image) = texSubImage3D;
        Upload texSubImage3D_buffer(target: Enum, level: Int, xoffset: Int, yoffset: Int, zoffset: Int, width: Int,
            height: Int, depth: Int, format: Enum, type: Enum, offset: Long) = texSubImage3D;
        Upload compressedTexImage2D_buffer(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int,
            border: Int, imageSize: Int, offset: Long) = compressedTexImage2D;
        Upload compressedTexSubImage2D_buffer(target: Enum, level: Int, xoffset: Int, yoffset: Int, width: Int,
            height: Int, format: Enum, imageSize: Int, offset: Long) = compressedTexSubImage2D;
        Upload compressedTexImage3D(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int, depth: Int,
            border: Int, data: View, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Upload compressedTexImage3D_buffer(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int,
            depth: Int, border: Int, imageSize: Int, offset: Long) = compressedTexImage3D;
        Upload compressedTexSubImage3D(target: Enum, level: Int, xoffset: Int, yoffset: Int, zoffset: Int, width: Int,
            height: Int, depth: Int, format: Enum, data: View, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Upload compressedTexSubImage3D_buffer(target: Enum, level: Int, xoffset: Int, yoffset: Int, zoffset: Int,
            width: Int, height: Int, depth: Int, format: Enum, imageSize: Int, offset: Long) = compressedTexSubImage3D;
        Copy copyTexSubImage3D(target: Enum, level: Int, xoffset: Int, yoffset: Int, zoffset: Int, x: Int, y: Int,
            width: Int, height: Int);

        Create createSampler() -> Object(ObjectKind::Sampler);
        Delete deleteSampler(sampler: Sampler);
        Query isSampler(sampler: Sampler) -> Value;
        Bind bindSampler(unit: Uint, sampler: Sampler);
        State samplerParameteri(sampler: Sampler, pname: Enum, param: IntSetting);
        State samplerParameterf(sampler: Sampler, pname: Enum, param: FloatSetting);
        Query getSamplerParameter(sampler: Sampler, pname: Enum) -> Value;

        Upload renderbufferStorageMultisample(target: Enum, samples: Int, internalformat: Enum, width: Int, height: Int)
            = renderbufferStorage;
        Query getInternalformatParameter(target: Enum, internalformat: Enum, pname: Enum) -> Value;
        Bind framebufferTextureLayer(target: Enum, attachment: Enum, texture: Texture, level: Int, layer: Int);
        State drawBuffers(buffers: Enums);
        State readBuffer(src: Enum);
        Copy blitFramebuffer(srcX0: Int, srcY0: Int, srcX1: Int, srcY1: Int, dstX0: Int, dstY0: Int, dstX1: Int,
            dstY1: Int, mask: Aspects, filter: Enum);
        Copy invalidateFramebuffer(target: Enum, attachments: Enums);
        Copy invalidateSubFramebuffer(target: Enum, attachments: Enums, x: Int, y: Int, width: Int, height: Int);
        Read readPixels_range(x: Int, y: Int, width: Int, height: Int, format: Enum, type: Enum, data: View,
            dstOffset: Skip) -> Readback = readPixels;
        Read readPixels_buffer(x: Int, y: Int, width: Int, height: Int, format: Enum, type: Enum, offset: Long)
            = readPixels;
        Clear clearBufferfv(buffer: Enum, drawbuffer: Int, values: Floats, srcOffset: OptionalSkip);
        Clear clearBufferiv(buffer: Enum, drawbuffer: Int, values: Ints, srcOffset: OptionalSkip);
        Clear clearBufferuiv(buffer: Enum, drawbuffer: Int, values: Uints, srcOffset: OptionalSkip);
        Clear clearBufferfi(buffer: Enum, drawbuffer: Int, depth: Float, stencil: Int);

        Query getFragDataLocation(program: Program, name: Text) -> Value;
        Query getUniformIndices(program: Program, names: Texts) -> Value;
        Query getActiveUniforms(program: Program, indices: Uints, pname: Enum) -> Value;
        Query getUniformBlockIndex(program: Program, name: Text) -> Value;
        Query getActiveUniformBlockParameter(program: Program, block: Uint, pname: Enum) -> Value;
        Query getActiveUniformBlockName(program: Program, block: Uint) -> Value;
        State uniformBlockBinding(program: Program, block: Uint, binding: Uint);
        Uniform uniform1ui(location: Location, x: Uint);
        Uniform uniform2ui(location: Location, x: Uint, y: Uint);
        Uniform uniform3ui(location: Location, x: Uint, y: Uint, z: Uint);
        Uniform uniform4ui(location: Location, x: Uint, y: Uint, z: Uint, w: Uint);
        Uniform uniform1uiv(location: Location, values: Uints, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniform2uiv(location: Location, values: Uints, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniform3uiv(location: Location, values: Uints, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniform4uiv(location: Location, values: Uints, srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniformMatrix2x3fv(location: Location, transpose: Bool, values: Floats,
            srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniformMatrix2x4fv(location: Location, transpose: Bool, values: Floats,
            srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniformMatrix3x2fv(location: Location, transpose: Bool, values: Floats,
            srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniformMatrix3x4fv(location: Location, transpose: Bool, values: Floats,
            srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniformMatrix4x2fv(location: Location, transpose: Bool, values: Floats,
            srcOffset: OptionalSkip, srcLength: OptionalLength);
        Uniform uniformMatrix4x3fv(location: Location, transpose: Bool, values: Floats,
            srcOffset: OptionalSkip, srcLength: OptionalLength);

        Create createVertexArray() -> Object(ObjectKind::VertexArray);
        Delete deleteVertexArray(vertexArray: VertexArray);
        Query isVertexArray(vertexArray: VertexArray) -> Value;
        Bind bindVertexArray(vertexArray: VertexArray);
        State vertexAttribIPointer(index: Uint, size: Int, type: Enum, stride: Int, offset: Long);
        State vertexAttribDivisor(index: Uint, divisor: Uint);
        State vertexAttribI4i(index: Uint, x: Int, y: Int, z: Int, w: Int);
        State vertexAttribI4ui(index: Uint, x: Uint, y: Uint, z: Uint, w: Uint);
        State vertexAttribI4iv(index: Uint, values: Ints);
        State vertexAttribI4uiv(index: Uint, values: Uints);

        Draw drawArraysInstanced(mode: Primitive, first: Int, count: Int, instanceCount: Int);
        Draw drawElementsInstanced(mode: Primitive, count: Int, type: Enum, offset: Long, instanceCount: Int);
        Draw drawRangeElements(mode: Primitive, start: Uint, end: Uint, count: Int, type: Enum, offset: Long);

        Create createQuery() -> Object(ObjectKind::Query);
        Delete deleteQuery(query: Query);
        Query isQuery(query: Query) -> Value;
        Sync beginQuery(target: Enum, query: Query);
        Sync endQuery(target: Enum);
        Query getQuery(target: Enum, pname: Enum) -> Value;
        Query getQueryParameter(query: Query, pname: Enum) -> Value;

        Create fenceSync(condition: Enum, flags: Uint) -> Object(ObjectKind::Sync);
        Delete deleteSync(sync: Sync);
        Query isSync(sync: Sync) -> Value;
        Query clientWaitSync(sync: Sync, flags: Uint, timeout: Long) -> Value;
        Sync waitSync(sync: Sync, flags: Uint, timeout: Long);
        Query getSyncParameter(sync: Sync, pname: Enum) -> Value;

        Create createTransformFeedback() -> Object(ObjectKind::TransformFeedback);
        Delete deleteTransformFeedback(feedback: TransformFeedback);
        Query isTransformFeedback(feedback: TransformFeedback) -> Value;
        Bind bindTransformFeedback(target: Enum, feedback: TransformFeedback);
        Build transformFeedbackVaryings(program: Program, varyings: Texts, bufferMode: Enum);
        Query getTransformFeedbackVarying(program: Program, index: Uint) -> Value;
        State beginTransformFeedback(mode: Primitive);
        State pauseTransformFeedback();
        State resumeTransformFeedback();
        State endTransformFeedback();
    }

    [Owner::Extension("ANGLE_instanced_arrays"), ""] {
        Draw drawArraysInstancedANGLE(mode: Primitive, first: Int, count: Int, instanceCount: Int)
            = drawArraysInstanced;
        Draw drawElementsInstancedANGLE(mode: Primitive, count: Int, type: Enum, offset: Long, instanceCount: Int)
            = drawElementsInstanced;
        State vertexAttribDivisorANGLE(index: Uint, divisor: Uint) = vertexAttribDivisor;
    }
    [Owner::Extension("EXT_clip_control"), ""] {
        State clipControlEXT(origin: Enum, depth: Enum);
    }
    [Owner::Extension("EXT_disjoint_timer_query"), ""] {
        Create createQueryEXT() -> Object(ObjectKind::Query) = createQuery;
        Delete deleteQueryEXT(query: Query) = deleteQuery;
        Query isQueryEXT(query: Query) -> Value = isQuery;
        Sync beginQueryEXT(target: Enum, query: Query) = beginQuery;
        Sync endQueryEXT(target: Enum) = endQuery;
        Sync queryCounterEXT(query: Query, target: Enum);
        Query getQueryEXT(target: Enum, pname: Enum) -> Value = getQuery;
        Query getQueryObjectEXT(query: Query, pname: Enum) -> Value = getQueryParameter;
    }
    [Owner::Extension("EXT_disjoint_timer_query_webgl2"), ""] {
        Sync queryCounterEXT_webgl2(query: Query, target: Enum) = queryCounterEXT;
    }
    [Owner::Extension("EXT_polygon_offset_clamp"), ""] {
        State polygonOffsetClampEXT(factor: Float, units: Float, clamp: Float);
    }
    [Owner::Extension("OES_draw_buffers_indexed"), ""] {
        State enableiOES(cap: Enum, index: Uint);
        State disableiOES(cap: Enum, index: Uint);
        State blendEquationiOES(index: Uint, mode: Enum);
        State blendEquationSeparateiOES(index: Uint, modeRGB: Enum, modeAlpha: Enum);
        State blendFunciOES(index: Uint, src: Factor, dst: Factor);
        State blendFuncSeparateiOES(index: Uint, srcRGB: Factor, dstRGB: Factor, srcAlpha: Factor, dstAlpha: Factor);
        State colorMaskiOES(index: Uint, red: Bool, green: Bool, blue: Bool, alpha: Bool);
    }
    [Owner::Extension("OES_vertex_array_object"), ""] {
        Create createVertexArrayOES() -> Object(ObjectKind::VertexArray) = createVertexArray;
        Delete deleteVertexArrayOES(vertexArray: VertexArray) = deleteVertexArray;
        Query isVertexArrayOES(vertexArray: VertexArray) -> Value = isVertexArray;
        Bind bindVertexArrayOES(vertexArray: VertexArray) = bindVertexArray;
    }
    [Owner::Extension("OVR_multiview2"), ""] {
        Bind framebufferTextureMultiviewOVR(target: Enum, attachment: Enum, texture: Texture, level: Int, layer: Int,
            views: Int);
    }
    [Owner::Extension("WEBGL_compressed_texture_astc"), ""] {
        Query getSupportedProfiles() -> Value;
    }
    [Owner::Extension("WEBGL_debug_shaders"), ""] {
        Query getTranslatedShaderSource(shader: Shader) -> Value;
    }
    [Owner::Extension("WEBGL_draw_buffers"), ""] {
        State drawBuffersWEBGL(buffers: Enums) = drawBuffers;
    }
    [Owner::Extension("WEBGL_draw_instanced_base_vertex_base_instance"), ""] {
        Draw drawArraysInstancedBaseInstanceWEBGL(mode: Primitive, first: Int, count: Int, instanceCount: Int,
            baseInstance: Uint);
        Draw drawElementsInstancedBaseVertexBaseInstanceWEBGL(mode: Primitive, count: Int, type: Enum, offset: Long,
            instanceCount: Int, baseVertex: Int, baseInstance: Uint);
    }
    [Owner::Extension("WEBGL_lose_context"), ""] {
        Sync loseContext();
        Sync restoreContext();
    }
    [Owner::Extension("WEBGL_multi_draw"), ""] {
        Draw multiDrawArraysWEBGL(mode: Primitive, firsts: Ints, firstsOffset: Skip, counts: Ints, countsOffset: Skip,
            drawcount: Int);
        Draw multiDrawElementsWEBGL(mode: Primitive, counts: Ints, countsOffset: Skip, type: Enum, offsets: Ints,
            offsetsOffset: Skip, drawcount: Int);
        Draw multiDrawArraysInstancedWEBGL(mode: Primitive, firsts: Ints, firstsOffset: Skip, counts: Ints,
            countsOffset: Skip, instanceCounts: Ints, instanceCountsOffset: Skip, drawcount: Int);
        Draw multiDrawElementsInstancedWEBGL(mode: Primitive, counts: Ints, countsOffset: Skip, type: Enum,
            offsets: Ints, offsetsOffset: Skip, instanceCounts: Ints, instanceCountsOffset: Skip, drawcount: Int);
    }
    [Owner::Extension("WEBGL_multi_draw_instanced_base_vertex_base_instance"), ""] {
        Draw multiDrawArraysInstancedBaseInstanceWEBGL(mode: Primitive, firsts: Ints, firstsOffset: Skip, counts: Ints,
            countsOffset: Skip, instanceCounts: Ints, instanceCountsOffset: Skip, baseInstances: Uints,
            baseInstancesOffset: Skip, drawcount: Int);
        Draw multiDrawElementsInstancedBaseVertexBaseInstanceWEBGL(mode: Primitive, counts: Ints, countsOffset: Skip,
            type: Enum, offsets: Ints, offsetsOffset: Skip, instanceCounts: Ints, instanceCountsOffset: Skip,
            baseVertices: Ints, baseVerticesOffset: Skip, baseInstances: Uints, baseInstancesOffset: Skip,
            drawcount: Int);
    }
    [Owner::Extension("WEBGL_polygon_mode"), ""] {
        State polygonModeWEBGL(face: Enum, mode: Enum);
    }
    [Owner::Extension("WEBGL_provoking_vertex"), ""] {
        State provokingVertexWEBGL(mode: Enum);
    }
    [Owner::Extension("WEBGL_shader_pixel_local_storage"), ""] {
        Query isCoherent() -> Value;
        Bind framebufferTexturePixelLocalStorageWEBGL(plane: Int, texture: Texture, level: Int, layer: Int,
            usage: Uint);
        State framebufferPixelLocalClearValuefvWEBGL(plane: Int, values: Floats, srcOffset: OptionalSkip);
        State framebufferPixelLocalClearValueivWEBGL(plane: Int, values: Ints, srcOffset: OptionalSkip);
        State framebufferPixelLocalClearValueuivWEBGL(plane: Int, values: Uints, srcOffset: OptionalSkip);
        State beginPixelLocalStorageWEBGL(loadops: Enums);
        State endPixelLocalStorageWEBGL(storeops: Enums);
        Sync pixelLocalStorageBarrierWEBGL();
        Query getFramebufferPixelLocalStorageParameterWEBGL(plane: Int, pname: Enum) -> Value;
    }

    [Owner::Afterimage, "@"] {
        // The drawing buffer gets a new size, and is cleared.
        Upload resize(width: Int, height: Int);
        // The browser clears the drawing buffer, having presented or transferred it.
        Clear present();
        // Fills one aspect of an image that WebGL cannot upload to. Depth is 32-bit floats, stencil is bytes, and colour
        // has the format's transfer layout.
        Upload restoreTexture(texture: Texture, target: Enum, level: Int, layer: Int, aspect: Enum,
            internalformat: Enum, width: Int, height: Int, data: View);
        Upload restoreRenderbuffer(renderbuffer: Renderbuffer, aspect: Enum, internalformat: Enum, width: Int,
            height: Int, data: View);
        Upload restoreDrawingBuffer(aspect: Enum, internalformat: Enum, width: Int, height: Int, data: View);
        // Follows the end of transform feedback that began before the capture, with what it left in a buffer.
        Upload restoreBuffer(buffer: Buffer, data: View);
        Marker pushGroup(name: Text);
        Marker popGroup();
        Marker log(message: Text);
    }
}
