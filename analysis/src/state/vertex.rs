//! Vertex arrays, and the values of attributes that have no array.

use std::collections::BTreeMap;

use afterimage_format::{
    Call, ObjectId, Op,
    api::{constants::*, glsl::Scalar},
};

use super::{Binding, Origin, Set, State, settings::single};

#[derive(Clone, Debug, Default)]
pub struct VertexArray {
    /// By location. One that is absent has its defaults.
    pub attributes: BTreeMap<u32, Attribute>,
    pub elements: Binding,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Attribute {
    pub enabled: Set<bool>,
    pub pointer: Set<Pointer>,
    pub divisor: Set<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    pub buffer: Option<ObjectId>,
    pub size: u32,
    pub data_type: u32,
    pub normalized: bool,
    /// Set by `vertexAttribIPointer`.
    pub integer: bool,
    /// As the page gave it: 0 means tightly packed.
    pub stride: u32,
    pub offset: u64,
}

impl Default for Pointer {
    fn default() -> Self {
        Self { buffer: None, size: 4, data_type: FLOAT, normalized: false, integer: false, stride: 0, offset: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constant {
    pub scalar: Scalar,
    pub values: [f64; 4],
}

impl Default for Constant {
    fn default() -> Self {
        Self { scalar: Scalar::Float, values: [0.0, 0.0, 0.0, 1.0] }
    }
}

impl VertexArray {
    pub(super) fn release(&mut self, buffer: ObjectId, origin: Origin) {
        self.elements.release(buffer, origin);
        for Attribute { pointer, .. } in self.attributes.values_mut() {
            if pointer.value.buffer == Some(buffer) {
                pointer.assign(Pointer { buffer: None, ..pointer.value }, origin);
            }
        }
    }
}

impl State {
    pub fn attribute(&self, location: u32) -> Attribute {
        self.vertex_array().and_then(|array| array.attributes.get(&location)).copied().unwrap_or_default()
    }

    pub(super) fn edit_vertex_array(&mut self) -> &mut VertexArray {
        self.vertex_arrays.edit(self.vertex_array_binding.value)
    }

    pub(super) fn edit_attribute(&mut self, call: Call) -> Option<&mut Attribute> {
        Some(self.edit_vertex_array().attributes.entry(call.uint("index")?).or_default())
    }

    pub(super) fn set_pointer(&mut self, call: Call, origin: Origin) -> Option<bool> {
        let pointer = Pointer {
            buffer: self.bound_buffer(ARRAY_BUFFER).value,
            size: call.uint("size")?,
            data_type: call.uint("type")?,
            normalized: call.uint("normalized").is_some_and(|flag| flag != 0),
            integer: call.op == Op::vertexAttribIPointer,
            stride: call.uint("stride")?,
            offset: call.number("offset")? as u64,
        };
        Some(self.edit_attribute(call)?.pointer.assign(pointer, origin))
    }

    /// Returns `None` unless the call is one of `vertexAttrib[1234]f[v]` and `vertexAttribI4[u]i[v]`.
    pub(super) fn set_constant(&mut self, call: Call, origin: Origin) -> Option<bool> {
        let (scalar, count) = match call.op.name().strip_prefix("vertexAttrib")?.trim_end_matches('v') {
            "I4i" => (Scalar::Int, 4),
            "I4ui" => (Scalar::Uint, 4),
            floats => (Scalar::Float, floats.strip_suffix('f')?.parse().ok()?),
        };
        let mut constant = Constant { scalar, ..Constant::default() };
        let given = call.list("values").or(call.words.get(1..))?;
        for (value, &word) in constant.values.iter_mut().zip(given).take(count) {
            *value = if scalar == Scalar::Float { single(word) } else { word };
        }
        Some(self.constants.entry(call.uint("index")?).or_default().assign(constant, origin))
    }
}
