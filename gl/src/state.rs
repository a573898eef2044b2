//! Queries state, and describes it as the calls that would set it.

use afterimage_format::{
    Op,
    api::state::{
        BUFFER_BINDINGS, Binding, CAPABILITIES, INDEXED_SETTERS, SETTERS, Setter, TEXTURE_BINDINGS, TEXTURE_PARAMETERS,
        TextureParameter, texture_target,
    },
    constants::*,
};
use js_sys::Array;
use wasm_bindgen::JsValue;

use crate::{Borrow, Gl, Result, Step, js, step};

/// One image attached to a framebuffer.
pub struct Attached {
    pub point: u32,
    pub object: JsValue,
    pub is_texture: bool,
}

/// Which image of a texture is attached.
pub struct AttachedImage {
    /// 0 unless it is a cube map.
    pub face: u32,
    pub level: u32,
    pub layer: u32,
    /// 0 unless it is attached for multiview.
    pub views: u32,
}

pub fn switch(capability: u32, on: bool) -> Step {
    Step::new(if on { Op::enable } else { Op::disable }, &[capability.into()])
}

impl Gl {
    fn held_at(&self, bindings: &[Binding], target: u32) -> JsValue {
        let binding = bindings.iter().find(|binding| binding.target == target && self.has(binding.owner));
        binding.map_or(JsValue::NULL, |binding| self.parameter(binding.pname))
    }

    /// Null for a target that this context does not have, and no error.
    pub fn bound_buffer(&self, target: u32) -> JsValue {
        self.held_at(BUFFER_BINDINGS, target)
    }

    pub fn bound_texture(&self, image_target: u32) -> JsValue {
        self.held_at(TEXTURE_BINDINGS, texture_target(image_target))
    }

    /// The name that `DRAW_FRAMEBUFFER` or `READ_FRAMEBUFFER` goes by here.
    pub fn framebuffer_target(&self, target: u32) -> u32 {
        if self.is_webgl2() { target } else { FRAMEBUFFER }
    }

    pub fn bound_framebuffer(&self, target: u32) -> JsValue {
        let reads = self.framebuffer_target(target) == READ_FRAMEBUFFER;
        self.parameter(if reads { READ_FRAMEBUFFER_BINDING } else { DRAW_FRAMEBUFFER_BINDING })
    }

    pub fn bound_vertex_array(&self) -> JsValue {
        if self.can(Op::bindVertexArray) { self.parameter(VERTEX_ARRAY_BINDING) } else { JsValue::NULL }
    }

    pub fn current_setting(&self, setter: &Setter) -> Step {
        let values = setter.pnames.iter().flat_map(|&pname| js::spread(self.parameter(pname)));
        Step { op: setter.op, args: setter.selector.map(JsValue::from).into_iter().chain(values).collect() }
    }

    pub fn has_setting(&self, setter: &Setter) -> bool {
        setter.owners.iter().any(|&owner| self.has(owner))
    }

    /// Where `OES_draw_buffers_indexed` has made a draw buffer differ from the first. Whether it blends cannot be queried.
    fn indexed_settings(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        for &(indexed, shared) in INDEXED_SETTERS.iter().filter(|(indexed, _)| self.can(*indexed)) {
            let pnames = SETTERS.iter().filter(|setter| setter.op == shared).flat_map(|setter| setter.pnames);
            let values = |index: u32| -> Vec<_> {
                pnames
                    .clone()
                    .flat_map(|&pname| js::spread(self.ask(&step!(getIndexedParameter(pname, index)))))
                    .collect()
            };
            let first = values(0);
            for (index, own) in (1..self.uint(MAX_DRAW_BUFFERS)).map(|index| (index, values(index))) {
                if own != first {
                    steps.push(Step { op: indexed, args: [vec![index.into()], own].concat() });
                }
            }
        }
        steps
    }

    /// The values that disabled attributes have, where they are not the default.
    pub fn constant_attributes(&self) -> Vec<Step> {
        let setting = |index: u32| {
            let values = self.ask(&step!(getVertexAttrib(index, CURRENT_VERTEX_ATTRIB)));
            let numbers = js::spread(values.clone());
            let op = match js::get(&js::get(&values, "constructor"), "name").as_string().as_deref() {
                Some("Int32Array") => Op::vertexAttribI4i,
                Some("Uint32Array") => Op::vertexAttribI4ui,
                _ if numbers
                    .iter()
                    .map(|value| js::number(value).to_bits())
                    .eq([0.0, 0.0, 0.0, 1.0].map(f64::to_bits)) =>
                {
                    return None;
                }
                _ => Op::vertexAttrib4f,
            };
            Some(Step { op, args: [vec![index.into()], numbers].concat() })
        };
        (0..self.uint(MAX_VERTEX_ATTRIBS)).filter_map(setting).collect()
    }

    pub fn attribute(&self, index: u32, pname: u32) -> JsValue {
        self.get_vertex_attrib(index, pname).unwrap_or(JsValue::NULL)
    }

    pub(crate) fn attribute_pointer(&self, index: u32) -> Step {
        let [size, data_type, stride] =
            [VERTEX_ATTRIB_ARRAY_SIZE, VERTEX_ATTRIB_ARRAY_TYPE, VERTEX_ATTRIB_ARRAY_STRIDE]
                .map(|pname| self.attribute(index, pname));
        let offset = self.get_vertex_attrib_offset(index, VERTEX_ATTRIB_ARRAY_POINTER);
        if self.is_webgl2() && self.attribute(index, VERTEX_ATTRIB_ARRAY_INTEGER).is_truthy() {
            return step!(vertexAttribIPointer(index, size, data_type, stride, offset));
        }
        step!(vertexAttribPointer(
            index,
            size,
            data_type,
            self.attribute(index, VERTEX_ATTRIB_ARRAY_NORMALIZED),
            stride,
            offset
        ))
    }

    /// The bound vertex array, where it differs from a new one.
    pub fn vertex_array_steps(&self, attributes: u32) -> Vec<Step> {
        let mut steps = Vec::new();
        for index in 0..attributes {
            let buffer = self.attribute(index, VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
            if buffer.is_object() {
                steps.extend([step!(bindBuffer(ARRAY_BUFFER, buffer)), self.attribute_pointer(index)]);
            }
            if self.attribute(index, VERTEX_ATTRIB_ARRAY_ENABLED).is_truthy() {
                steps.push(step!(enableVertexAttribArray(index)));
            }
            if self.can(Op::vertexAttribDivisor) {
                let divisor = self.attribute(index, VERTEX_ATTRIB_ARRAY_DIVISOR);
                steps.extend(divisor.is_truthy().then(|| step!(vertexAttribDivisor(index, divisor))));
            }
        }
        let indices = self.bound_buffer(ELEMENT_ARRAY_BUFFER);
        steps.extend(indices.is_object().then(|| step!(bindBuffer(ELEMENT_ARRAY_BUFFER, indices))));
        steps
    }

    /// The indexed bindings of `UNIFORM_BUFFER`, or of `TRANSFORM_FEEDBACK_BUFFER` in the bound feedback object.
    pub fn indexed_buffer_steps(&self, target: u32) -> Vec<Step> {
        let [count, pnames @ ..] = match target {
            UNIFORM_BUFFER => {
                [MAX_UNIFORM_BUFFER_BINDINGS, UNIFORM_BUFFER_BINDING, UNIFORM_BUFFER_START, UNIFORM_BUFFER_SIZE]
            }
            _ => [
                MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS,
                TRANSFORM_FEEDBACK_BUFFER_BINDING,
                TRANSFORM_FEEDBACK_BUFFER_START,
                TRANSFORM_FEEDBACK_BUFFER_SIZE,
            ],
        };
        let binding = |index: u32| {
            let value = |which: usize| self.ask(&step!(getIndexedParameter(pnames[which], index)));
            let buffer = js::object::<JsValue>(value(0))?;
            Some(match value(2) {
                size if size.is_truthy() => step!(bindBufferRange(target, index, buffer, value(1), size)),
                _ => step!(bindBufferBase(target, index, buffer)),
            })
        };
        (0..self.uint(count)).filter_map(binding).collect()
    }

    /// The parameters of the texture bound to `target`, where they are not the default.
    pub fn texture_parameter_steps(&self, target: u32) -> Vec<Step> {
        self.parameter_steps(&target.into(), [Op::getTexParameter, Op::texParameteri, Op::texParameterf], |_| true)
    }

    pub fn sampler_parameter_steps(&self, sampler: &JsValue) -> Vec<Step> {
        let ops = [Op::getSamplerParameter, Op::samplerParameteri, Op::samplerParameterf];
        self.parameter_steps(sampler, ops, |parameter| parameter.in_samplers)
    }

    fn parameter_steps(
        &self,
        subject: &JsValue,
        [get, set_int, set_float]: [Op; 3],
        applies: fn(&TextureParameter) -> bool,
    ) -> Vec<Step> {
        let setting = |parameter: &TextureParameter| {
            let value = self.ask(&Step::new(get, &[subject.clone(), parameter.pname.into()]));
            let set = if parameter.is_float { set_float } else { set_int };
            (value.as_f64()? != parameter.default)
                .then(|| Step::new(set, &[subject.clone(), parameter.pname.into(), value]))
        };
        TEXTURE_PARAMETERS
            .iter()
            .filter(|parameter| applies(parameter) && self.has(parameter.owner))
            .filter_map(setting)
            .collect()
    }

    /// What is attached to the framebuffer object bound to `target`.
    pub fn attachments(&self, target: u32) -> Vec<Attached> {
        let colors = if self.can(Op::drawBuffers) { self.uint(MAX_COLOR_ATTACHMENTS) } else { 1 };
        // In WebGL 2 the combined point is only another name for the two.
        let combined = (!self.is_webgl2()).then_some(DEPTH_STENCIL_ATTACHMENT);
        let points = (COLOR_ATTACHMENT0..COLOR_ATTACHMENT0 + colors)
            .chain([DEPTH_ATTACHMENT, STENCIL_ATTACHMENT])
            .chain(combined);
        let attached = |point| {
            let kind = js::uint(&self.attachment_parameter(target, point, FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE));
            let object =
                (kind != NONE).then(|| self.attachment_parameter(target, point, FRAMEBUFFER_ATTACHMENT_OBJECT_NAME))?;
            Some(Attached { point, object, is_texture: kind == TEXTURE })
        };
        points.filter_map(attached).collect()
    }

    /// `None` if WebGL refused to attach the texture, which Chromium lists among the attachments all the same.
    pub fn attached_image(&self, target: u32, point: u32) -> Option<AttachedImage> {
        let borrow = self.borrow();
        borrow.shield_errors();
        let value =
            |exists: bool, pname| if exists { js::uint(&self.attachment_parameter(target, point, pname)) } else { 0 };
        let views = value(self.can(Op::framebufferTextureMultiviewOVR), FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR);
        // Chromium reports one view for ordinary attachments, which behave the same.
        let views = if views > 1 { views } else { 0 };
        let layer = if views > 0 {
            FRAMEBUFFER_ATTACHMENT_TEXTURE_BASE_VIEW_INDEX_OVR
        } else {
            FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER
        };
        let image = AttachedImage {
            face: value(true, FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE),
            level: value(true, FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL),
            layer: value(self.is_webgl2(), layer),
            views,
        };
        borrow.check().is_ok().then_some(image)
    }

    /// The call that attaches the same image to the bound framebuffer again. A texture's `target` cannot be queried.
    pub fn attaching(&self, Attached { point, object, is_texture }: Attached, target: u32) -> Step {
        if !is_texture {
            return step!(framebufferRenderbuffer(FRAMEBUFFER, point, RENDERBUFFER, object));
        }
        let Some(AttachedImage { face, level, layer, views }) = self.attached_image(FRAMEBUFFER, point) else {
            return step!(framebufferRenderbuffer(FRAMEBUFFER, point, RENDERBUFFER, JsValue::NULL));
        };
        match target {
            _ if views > 0 => step!(framebufferTextureMultiviewOVR(FRAMEBUFFER, point, object, level, layer, views)),
            TEXTURE_3D | TEXTURE_2D_ARRAY => step!(framebufferTextureLayer(FRAMEBUFFER, point, object, level, layer)),
            _ => step!(framebufferTexture2D(
                FRAMEBUFFER,
                point,
                if face == 0 { TEXTURE_2D } else { face },
                object,
                level
            )),
        }
    }

    fn attachment_parameter(&self, target: u32, point: u32, pname: u32) -> JsValue {
        self.get_framebuffer_attachment_parameter(self.framebuffer_target(target), point, pname)
            .unwrap_or(JsValue::NULL)
    }

    /// The bound draw framebuffer's draw buffers, less any `NONE` at the end.
    pub fn current_draw_buffers(&self) -> Vec<u32> {
        let is_object = self.bound_framebuffer(DRAW_FRAMEBUFFER).is_object();
        if !self.can(Op::drawBuffers) {
            return vec![if is_object { COLOR_ATTACHMENT0 } else { BACK }];
        }
        let count = if is_object { self.uint(MAX_DRAW_BUFFERS) } else { 1 };
        let mut buffers: Vec<_> = (0..count).map(|index| self.uint(DRAW_BUFFER0 + index)).collect();
        buffers.truncate(buffers.iter().rposition(|&buffer| buffer != NONE).unwrap_or(0) + 1);
        buffers
    }

    /// The draw and read buffers of the framebuffer that is bound to both targets.
    pub fn buffer_choice_steps(&self) -> Vec<Step> {
        let buffers = || self.current_draw_buffers().into_iter().map(JsValue::from).collect::<Array>();
        let draw = self.can(Op::drawBuffers).then(|| step!(drawBuffers(buffers())));
        draw.into_iter().chain(self.is_webgl2().then(|| step!(readBuffer(self.parameter(READ_BUFFER))))).collect()
    }
}

impl Borrow<'_> {
    /// Every capability and every setting that belongs to no object.
    pub fn settings(&self) -> Result<Vec<Step>> {
        self.reveal_stencil_reference()?;
        let capabilities = CAPABILITIES.iter().filter(|&&(_, owner)| self.has(owner));
        let mut steps: Vec<_> =
            capabilities.map(|&(capability, _)| switch(capability, self.is_enabled(capability))).collect();
        steps.extend(
            SETTERS.iter().filter(|setter| self.has_setting(setter)).map(|setter| self.current_setting(setter)),
        );
        steps.extend(self.indexed_settings());
        Ok(steps)
    }

    /// Firefox masks `STENCIL_REF` with the bound framebuffer's stencil bits, so this binds one that has eight.
    pub(crate) fn reveal_stencil_reference(&self) -> Result<()> {
        self.scratch_framebuffer(FRAMEBUFFER)?;
        for (point, format) in [(COLOR_ATTACHMENT0, RGBA4), (DEPTH_STENCIL_ATTACHMENT, DEPTH_STENCIL)] {
            let renderbuffer = self.scratch_renderbuffer(format, [1, 1])?;
            self.framebuffer_renderbuffer(FRAMEBUFFER, point, RENDERBUFFER, Some(&renderbuffer));
        }
        Ok(())
    }

    /// The textures and samplers on every unit, then the active unit.
    pub fn texture_unit_steps(&self) -> Result<Vec<Step>> {
        let active = step!(activeTexture(self.parameter(ACTIVE_TEXTURE)));
        let borrow = self.borrow();
        borrow.later(&active)?;
        let mut steps = Vec::new();
        for unit in 0..self.uint(MAX_COMBINED_TEXTURE_IMAGE_UNITS) {
            self.active_texture(TEXTURE0 + unit);
            let textures = TEXTURE_BINDINGS.iter().map(|binding| (binding.target, self.bound_texture(binding.target)));
            let binds: Vec<_> = textures
                .filter(|(_, texture)| texture.is_object())
                .map(|(target, texture)| step!(bindTexture(target, texture)))
                .collect();
            steps.extend((!binds.is_empty()).then(|| step!(activeTexture(TEXTURE0 + unit))));
            steps.extend(binds);
            let sampler = if self.is_webgl2() { self.parameter(SAMPLER_BINDING) } else { JsValue::NULL };
            steps.extend(sampler.is_object().then(|| step!(bindSampler(unit, sampler))));
        }
        steps.push(active);
        Ok(steps)
    }
}
