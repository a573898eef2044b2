//! What a linked program looks like from outside.

use afterimage_format::{
    ObjectId,
    api::GlEnum,
    constants::*,
    model::{Attribute, BlockLayout, Link, Uniform, UniformBlock, Variable},
    object::split_element,
};
use js_sys::Array;
use wasm_bindgen::JsValue;
use web_sys::{WebGlActiveInfo, WebGlProgram};

use crate::{Gl, js};

impl Gl {
    /// Everything that the context can tell about a program's last link. What only its history tells is left empty.
    pub fn reflect(&self, id: ObjectId, program: &WebGlProgram) -> Link {
        let linked = self.get_program_parameter(program, LINK_STATUS).is_truthy();
        let count = |pname, exists: bool| {
            0..if linked && exists { js::uint(&self.get_program_parameter(program, pname)) } else { 0 }
        };
        let attribute =
            |variable: Variable| Attribute { location: self.get_attrib_location(program, &variable.name), variable };
        let block = |index| UniformBlock {
            name: self.get_active_uniform_block_name(program, index).unwrap_or_default(),
            bytes: js::uint(
                &self.get_active_uniform_block_parameter(program, index, UNIFORM_BLOCK_DATA_SIZE).unwrap_or_default(),
            ),
        };
        let blocks: Vec<_> = count(ACTIVE_UNIFORM_BLOCKS, self.is_webgl2()).map(block).collect();
        let uniforms = if linked { self.active_uniforms(program) } else { Vec::new() };
        let mut layouts =
            if blocks.is_empty() { Vec::new() } else { self.block_layouts(program, uniforms.len() as u32) }.into_iter();
        let varyings = count(TRANSFORM_FEEDBACK_VARYINGS, self.is_webgl2());
        Link {
            program: id,
            linked,
            log: self.get_program_info_log(program).unwrap_or_default(),
            shaders: Vec::new(),
            attributes: count(ACTIVE_ATTRIBUTES, true)
                .filter_map(|index| variable(self.get_active_attrib(program, index)))
                .map(attribute)
                .collect(),
            uniforms: uniforms
                .into_iter()
                .map(|variable| Uniform { variable, layout: layouts.next().flatten() })
                .collect(),
            blocks,
            varyings: varyings
                .filter_map(|index| variable(self.get_transform_feedback_varying(program, index)))
                .collect(),
            missed: Vec::new(),
            never_set: Vec::new(),
        }
    }

    /// Cheaper than [`Self::reflect`]: browsers answer this without asking the GPU process.
    pub fn active_uniforms(&self, program: &WebGlProgram) -> Vec<Variable> {
        let count = js::uint(&self.get_program_parameter(program, ACTIVE_UNIFORMS));
        (0..count).filter_map(|index| variable(self.get_active_uniform(program, index))).collect()
    }

    /// The components of every element of a uniform outside any block, in one list.
    pub fn uniform_values(&self, program: &WebGlProgram, Variable { name, size, .. }: &Variable) -> Array {
        let element = |index| {
            let name = if *size > 1 { format!("{}[{index}]", split_element(name).0) } else { name.clone() };
            self.get_uniform_location(program, &name).map(|location| js::spread(self.get_uniform(program, &location)))
        };
        (0..*size).map_while(element).flatten().collect()
    }

    fn block_layouts(&self, program: &WebGlProgram, uniforms: u32) -> Vec<Option<BlockLayout>> {
        let indices: Array = (0..uniforms).map(JsValue::from).collect();
        let columns =
            [UNIFORM_BLOCK_INDEX, UNIFORM_OFFSET, UNIFORM_ARRAY_STRIDE, UNIFORM_MATRIX_STRIDE, UNIFORM_IS_ROW_MAJOR]
                .map(|pname| js::spread(self.get_active_uniforms(program, &indices, pname)));
        let layout = |index: usize| {
            let [block, offset, array_stride, matrix_stride, row_major] =
                columns.each_ref().map(|column| column.get(index).map_or(-1.0, js::number));
            (block >= 0.0).then_some(BlockLayout {
                block: block as u32,
                offset: offset as u32,
                array_stride: array_stride as u32,
                matrix_stride: matrix_stride as u32,
                row_major: row_major > 0.0,
            })
        };
        (0..uniforms as usize).map(layout).collect()
    }
}

fn variable(info: Option<WebGlActiveInfo>) -> Option<Variable> {
    info.map(|info| Variable { name: info.name(), glsl_type: GlEnum(info.type_()), size: info.size() as u32 })
}
