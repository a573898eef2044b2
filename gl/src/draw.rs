//! Our own draws in a borrowed context.

use afterimage_format::{ObjectKind, Op, api::state::CAPABILITIES, constants::*};
use js_sys::Float32Array;
use wasm_bindgen::JsValue;
use web_sys::WebGlProgram;

use crate::{Borrow, Fault, Result, js, step};

const VERTEX_100: &str = "attribute vec3 p; void main() { gl_Position = vec4(p, 1); gl_PointSize = 1.0; }";
const VERTEX_300: &str = "#version 300 es\nin vec3 p; void main() { gl_Position = vec4(p, 1); }";
const SOLID: &str = "precision highp float; uniform vec4 color; void main() { gl_FragColor = color; }";

impl Borrow<'_> {
    /// Lets clears, blits and draws reach every pixel of a target, unaltered.
    pub fn plain_raster(&self) -> Result<()> {
        if !self.is_first(Op::clear, 0) {
            return Ok(());
        }
        for &(capability, _) in CAPABILITIES.iter().filter(|&&(_, owner)| self.has(owner)) {
            self.set(step!(disable(capability)))?;
        }
        self.set(step!(colorMask(true, true, true, true)))
    }

    /// Makes current the program with this fragment shader, over a viewport of `size`. Its vertices are in clip space.
    pub fn start_drawing(&self, fragment: &str, [width, height]: [u32; 2]) -> Result<WebGlProgram> {
        if self.is_first(Op::drawArrays, 0) {
            self.take_over_drawing()?;
        }
        let program = self.program(fragment)?;
        self.set(step!(useProgram(&program)))?;
        self.set(step!(viewport(0, 0, width, height)))?;
        Ok(program)
    }

    /// Starts drawing in one colour, and returns the function that sets its red.
    pub(crate) fn start_drawing_red(&self, size: [u32; 2]) -> Result<impl Fn(f32)> {
        let color = self.get_uniform_location(&self.start_drawing(SOLID, size)?, "color");
        Ok(move |red| self.uniform4f(color.as_ref(), red, 0.0, 0.0, 0.0))
    }

    fn take_over_drawing(&self) -> Result<()> {
        if let Some(current) = js::object(self.parameter(CURRENT_PROGRAM)) {
            let status = |pname| self.get_program_parameter(&current, pname).is_truthy();
            if status(DELETE_STATUS) || !status(LINK_STATUS) {
                self.spoil("reading it takes a draw, after which the page's deleted or unlinked program could not be made current")?;
            }
        }
        self.plain_raster()?;
        if self.is_webgl2() {
            self.pause_feedback()?;
            self.suspend_occlusion_queries()?;
        }
        self.set(step!(depthRange(0, 1)))?;
        let extension_defaults = [
            step!(clipControlEXT(LOWER_LEFT_EXT, NEGATIVE_ONE_TO_ONE_EXT)),
            step!(polygonModeWEBGL(FRONT_AND_BACK, FILL_WEBGL)),
        ];
        extension_defaults.into_iter().filter(|step| self.can(step.op)).try_for_each(|step| self.set(step))?;
        self.take_over_attributes()
    }

    fn take_over_attributes(&self) -> Result<()> {
        let vertices = self.scratch_buffer(ARRAY_BUFFER)?;
        if self.can(Op::bindVertexArray) {
            self.set(step!(bindVertexArray(self.scratch::<JsValue>(ObjectKind::VertexArray)?)))?;
        } else {
            self.keep_default_attributes(&vertices)?;
        }
        self.vertex_attrib_pointer_with_i32(0, 3, FLOAT, false, 0, 0);
        self.enable_vertex_attrib_array(0);
        Ok(())
    }

    fn keep_default_attributes(&self, scratch: &JsValue) -> Result<()> {
        for index in (0..self.uint(MAX_VERTEX_ATTRIBS))
            .filter(|&index| self.attribute(index, VERTEX_ATTRIB_ARRAY_ENABLED).is_truthy())
        {
            self.disable_vertex_attrib_array(index);
            self.later(&step!(enableVertexAttribArray(index)))?;
        }
        self.later(&step!(disableVertexAttribArray(0)))?;
        if self.can(Op::vertexAttribDivisor) {
            self.later(&step!(vertexAttribDivisor(0, self.attribute(0, VERTEX_ATTRIB_ARRAY_DIVISOR))))?;
            self.vertex_attrib_divisor(0, 0);
        }
        // An offset cannot be set with no buffer. Pointing at ours, which is deleted next, leaves the same state.
        let buffer =
            js::object(self.attribute(0, VERTEX_ATTRIB_ARRAY_BUFFER_BINDING)).unwrap_or_else(|| scratch.clone());
        self.later(&self.attribute_pointer(0))?;
        self.later(&step!(bindBuffer(ARRAY_BUFFER, buffer)))
    }

    fn program(&self, fragment: &str) -> Result<WebGlProgram> {
        if let Some((_, program)) = self.programs.borrow().iter().find(|(source, _)| source == fragment) {
            return Ok(program.clone());
        }
        let program = self.create_program().ok_or("the context was lost")?;
        let vertex = if fragment.starts_with("#version") { VERTEX_300 } else { VERTEX_100 };
        for (stage, source) in [(VERTEX_SHADER, vertex), (FRAGMENT_SHADER, fragment)] {
            let shader = self.create_shader(stage).ok_or("the context was lost")?;
            self.shader_source(&shader, source);
            self.compile_shader(&shader);
            self.attach_shader(&program, &shader);
            self.delete_shader(Some(&shader));
        }
        self.bind_attrib_location(&program, 0, "p");
        self.link_program(&program);
        if !self.get_program_parameter(&program, LINK_STATUS).is_truthy() {
            return Err(Fault(format!(
                "a helper shader did not link: {}",
                self.get_program_info_log(&program).unwrap_or_default()
            )));
        }
        self.programs.borrow_mut().push((fragment.into(), program.clone()));
        Ok(program)
    }

    /// Covers the viewport at a clip-space depth.
    pub fn draw_cover(&self, z: f32) {
        self.draw_vertices(TRIANGLES, &[[-1.0, -1.0, z], [3.0, -1.0, z], [-1.0, 3.0, z]]);
    }

    /// Draws a point on each of these pixels, which count row by row, at exactly its depth, unless that is 1.
    ///
    /// Clip space is too coarse for small depths, so each power of two is drawn with a depth range of its own.
    pub(crate) fn draw_points(&self, [width, height]: [u32; 2], points: impl Iterator<Item = (u32, f32)>) {
        const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
        let centre = |index: u32, extent: u32| (2 * index + 1) as f32 / extent as f32 - 1.0;
        let mut by_exponent = vec![Vec::new(); (1_f32.to_bits() >> MANTISSA_BITS) as usize];
        for (pixel, depth) in points {
            let fraction = (depth.to_bits() % (1 << MANTISSA_BITS)) as f32 / (1 << MANTISSA_BITS) as f32;
            if let Some(vertices) = by_exponent.get_mut((depth.to_bits() >> MANTISSA_BITS) as usize) {
                vertices.push([centre(pixel % width, width), centre(pixel / width, height), fraction]);
            }
        }
        for (exponent, vertices) in (0..).zip(&by_exponent).filter(|(_, vertices)| !vertices.is_empty()) {
            self.depth_range(0.0, if exponent == 0 { 0.0 } else { f32::from_bits((exponent + 1) << MANTISSA_BITS) });
            self.draw_vertices(POINTS, vertices);
        }
        self.depth_range(0.0, 1.0);
    }

    fn draw_vertices(&self, mode: u32, vertices: &[[f32; 3]]) {
        self.buffer_data_with_array_buffer_view(
            ARRAY_BUFFER,
            &Float32Array::from(vertices.as_flattened()),
            STREAM_DRAW,
        );
        self.draw_arrays(mode, 0, vertices.len() as i32);
    }

    /// Points the program's `image` at the active unit, with no sampler object in the way.
    pub(crate) fn sample_active_unit(&self, program: &WebGlProgram) -> Result<()> {
        let unit = self.uint(ACTIVE_TEXTURE) - TEXTURE0;
        self.uniform1i(self.get_uniform_location(program, "image").as_ref(), unit as i32);
        if self.is_webgl2() { self.set(step!(bindSampler(unit, JsValue::NULL))) } else { Ok(()) }
    }

    /// Turns the stencil test on, with `on_pass` as the only operation that changes anything.
    pub(crate) fn start_stencil_test(&self, on_pass: u32) -> Result<()> {
        let old_functions = {
            let probe = self.borrow();
            probe.reveal_stencil_reference()?;
            probe.old_state(Op::stencilFuncSeparate, 0)
        };
        old_functions.iter().try_for_each(|old| self.later(old))?;
        self.set(step!(enable(STENCIL_TEST)))?;
        self.set(step!(stencilMaskSeparate(FRONT_AND_BACK, 0xff)))?;
        self.set(step!(stencilOpSeparate(FRONT_AND_BACK, KEEP, KEEP, on_pass)))
    }

    /// Clears the aspects in `mask` of the draw framebuffer to what a new one holds.
    pub fn clear_to_new(&self, mask: u32) -> Result<()> {
        self.plain_raster()?;
        let settings = [
            (COLOR_BUFFER_BIT, step!(clearColor(0, 0, 0, 0))),
            (DEPTH_BUFFER_BIT, step!(clearDepth(1))),
            (DEPTH_BUFFER_BIT, step!(depthMask(true))),
            (STENCIL_BUFFER_BIT, step!(clearStencil(0))),
            (STENCIL_BUFFER_BIT, step!(stencilMaskSeparate(FRONT_AND_BACK, 0xff))),
        ];
        settings.into_iter().filter(|(bit, _)| mask & bit != 0).try_for_each(|(_, setting)| self.set(setting))?;
        self.clear(mask);
        Ok(())
    }
}
