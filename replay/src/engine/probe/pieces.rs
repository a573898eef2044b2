//! Draws a piece of the page's draw, so that each vertex keeps its number, its instance and its place in a multi-draw.

use std::{cell::RefCell, ops::Range};

use afterimage_analysis::{
    buffers::Field,
    mesh::{Part, corners},
    probe::{Piece, Raster},
    state::Pointer,
};
use afterimage_format::{Op, constants::*};
use afterimage_gl::{Borrow, Result, Step, step};
use js_sys::{Float32Array, Float64Array, Uint32Array};
use wasm_bindgen::JsValue;
use web_sys::WebGlBuffer;

use super::{
    Bench, fault, glsl,
    programs::{Program, Variant},
};

/// Floats count no further.
const MOST_IDS: u32 = 1 << 24;

#[derive(Default)]
pub struct Buffers {
    indices: RefCell<Option<WebGlBuffer>>,
    /// The numbers from 0, and how many it holds.
    ids: RefCell<(Option<WebGlBuffer>, u32)>,
}

/// What one call sends: the parts of a multi-draw keep their places, so the others are empty.
struct Batch {
    mode: u32,
    index_type: Option<u32>,
    first_part: u32,
    parts: Vec<Part>,
}

fn pointing(location: u32, Pointer { size, data_type, normalized, integer, stride, offset, .. }: Pointer) -> Step {
    match integer {
        true => step!(vertexAttribIPointer(location, size, data_type, stride, offset as f64)),
        false => step!(vertexAttribPointer(location, size, data_type, normalized, stride, offset as f64)),
    }
}

impl Bench<'_> {
    pub fn part(&self, part: u32) -> Result<Part> {
        self.draw.parts.get(part as usize).copied().ok_or_else(|| fault(format!("the call has no draw {part}")))
    }

    /// Draws with a stand-in that is current.
    pub fn draw(&self, program: &Program, piece: &Piece, raster: Raster) -> Result<()> {
        self.apply(raster)?;
        self.draw_piece(Some(program), piece)
    }

    /// Draws to the page's target with its shaders.
    pub fn draw_for_real(&self, piece: &Piece, raster: Raster) -> Result<()> {
        self.return_to_page()?;
        self.apply(raster)?;
        match *piece {
            Piece::Instances { instances: Range { start: 1.., .. }, .. } | Piece::Primitives { instance: 1.., .. } => {
                self.draw_piece(Some(&*self.program(Variant::Page)?), piece)
            }
            _ => {
                self.use_pages_program();
                self.draw_piece(None, piece)
            }
        }
    }

    fn draw_piece(&self, program: Option<&Program>, piece: &Piece) -> Result<()> {
        let (mode, index_type) = (self.draw.mode, self.call.uint("type"));
        let batch = |first_part, parts| Batch { mode, index_type, first_part, parts };
        match *piece {
            Piece::Whole => self.send(program, batch(0, self.draw.parts.clone()), [0.0; 4], None),
            Piece::Parts(ref parts) => {
                let picked = parts.clone().map(|part| self.part(part)).collect::<Result<_>>()?;
                self.send(program, batch(parts.start, picked), [0.0; 4], None)
            }
            Piece::Instances { part, ref instances } => {
                let picked = Part { instances: instances.end, ..self.part(part)? };
                self.send(program, batch(part, vec![picked]), [instances.start as f32, 0.0, 0.0, 0.0], None)
            }
            Piece::Primitives { part, instance, ref primitives } => {
                let (whole, topology, each) = (self.part(part)?, self.topology(part)?, corners(mode) as u32);
                if !matches!(mode, POINTS | LINES | TRIANGLES) || !topology.is_one_run() {
                    let mode = [POINTS, LINES, TRIANGLES][each as usize - 1];
                    let indices = topology.listed(primitives.clone());
                    return self.draw_indices(program, mode, part, instance..instance + 1, &indices);
                }
                let stride = self.draw.index.map_or(1, |index| index.bytes() as u64);
                let start = whole.start + u64::from(primitives.start) * u64::from(each) * stride;
                let picked = Part { start, count: primitives.len() as u32 * each, instances: instance + 1, ..whole };
                self.send(program, batch(part, vec![picked]), [instance as f32, 0.0, 0.0, 0.0], None)
            }
        }
    }

    /// Draws vertices of one part in an order of our own.
    pub fn draw_indices(
        &self,
        program: Option<&Program>,
        mode: u32,
        part: u32,
        instances: Range<u32>,
        indices: &[u32],
    ) -> Result<()> {
        let (gl, mut buffer) = (self.gl.borrow(), self.lab.buffers.indices.borrow_mut());
        *buffer = buffer.take().or_else(|| gl.create_buffer());
        gl.set(step!(bindBuffer(ELEMENT_ARRAY_BUFFER, buffer.clone())))?;
        gl.buffer_data_with_array_buffer_view(ELEMENT_ARRAY_BUFFER, &Uint32Array::from(indices), STREAM_DRAW);
        let count = indices.len() as u32;
        let parts = vec![Part { start: 0, count, instances: instances.end, base_vertex: 0, ..self.part(part)? }];
        let batch = Batch { mode, index_type: Some(UNSIGNED_INT), first_part: part, parts };
        self.send(program, batch, [instances.start as f32, 0.0, 0.0, 0.0], None)
    }

    /// Sends every vertex as a point, in the page's order, for a mark in the first cell of the grid.
    pub fn draw_as_points(&self, program: &Program) -> Result<()> {
        let batch =
            Batch { mode: POINTS, index_type: self.call.uint("type"), first_part: 0, parts: self.draw.parts.clone() };
        self.send(Some(program), batch, [0.0; 4], None)
    }

    /// Sends each of these vertices as a point, for the cells of the grid from `cell` on.
    pub fn draw_to_grid(
        &self,
        program: &Program,
        part: u32,
        [vertices, instances]: [Range<u32>; 2],
        cell: u32,
    ) -> Result<()> {
        let (start, count) = (vertices.start.into(), vertices.len() as u32);
        let parts = vec![Part { start, count, instances: instances.end, base_vertex: 0, ..self.part(part)? }];
        let range = [instances.start, vertices.start, count, cell].map(|number| number as f32);
        self.send(
            Some(program),
            Batch { mode: POINTS, index_type: None, first_part: part, parts },
            range,
            Some(vertices.end),
        )
    }

    /// `vertices` is how many of them need a number.
    fn send(
        &self,
        program: Option<&Program>,
        mut batch: Batch,
        mut range: [f32; 4],
        vertices: Option<u32>,
    ) -> Result<()> {
        let gl = self.gl.borrow();
        if let Some(program) = program {
            let first = range[0] as u32;
            if first > 0 && !program.reads_instance && self.start_at_instance(&gl, first)? {
                batch.parts.iter_mut().for_each(|part| part.instances = part.instances.saturating_sub(first));
                range[0] = 0.0;
            }
            program.set(&gl, glsl::RANGE, &range);
            let instances = batch.parts.iter().map(|part| part.instances.saturating_add(part.base_instance)).max();
            for (divisor, (location, count)) in (0..).zip(program.ids.into_iter().zip([vertices, instances])) {
                location.map_or(Ok(()), |location| self.number(&gl, location, divisor, count))?;
            }
        }
        gl.run(&self.step(&batch)).map(drop)
    }

    /// Moves the instanced arrays on while the borrow lasts, which spares sending the instances before `first`. False if
    /// a divisor does not allow it.
    fn start_at_instance(&self, gl: &Borrow, first: u32) -> Result<bool> {
        let mut inputs = self.state.vertex_inputs(self.capture);
        inputs.retain(|input| input.attribute.enabled.value && input.attribute.divisor.value > 0);
        if inputs.iter().any(|input| input.attribute.divisor.value > 1) {
            return Ok(false);
        }
        for input in inputs {
            let old = input.attribute.pointer.value;
            let stride = Field::of_pointer("", &old).ok_or("an attribute has an unknown type")?.stride;
            let buffer = self.object::<JsValue>(old.buffer).ok_or("an attribute has no buffer")?;
            gl.set(step!(bindBuffer(ARRAY_BUFFER, buffer)))?;
            self.point_back_later(gl, input.location)?;
            gl.run(&pointing(input.location, Pointer { offset: old.offset + u64::from(first) * stride, ..old }))?;
        }
        Ok(true)
    }

    fn point_back_later(&self, gl: &Borrow, location: u32) -> Result<()> {
        let old = self.state.attribute(location).pointer.value;
        if let Some(buffer) = self.object::<JsValue>(old.buffer) {
            gl.later(&pointing(location, old))?;
            gl.later(&step!(bindBuffer(ARRAY_BUFFER, buffer)))?;
        }
        Ok(())
    }

    /// Has an attribute count up from 0 while the borrow lasts, or without a `count`, be constant.
    fn number(&self, gl: &Borrow, location: u32, divisor: u32, count: Option<u32>) -> Result<()> {
        let page = self.state.attribute(location);
        let switch = |on| match on {
            true => step!(enableVertexAttribArray(location)),
            false => step!(disableVertexAttribArray(location)),
        };
        gl.later(&switch(page.enabled.value))?;
        gl.run(&switch(count.is_some()))?;
        let Some(count) = count else { return Ok(()) };
        let (buffer, held) = &mut *self.lab.buffers.ids.borrow_mut();
        *buffer = buffer.take().or_else(|| gl.create_buffer());
        gl.set(step!(bindBuffer(ARRAY_BUFFER, buffer.clone())))?;
        if *held < count {
            *held = count.min(MOST_IDS).next_power_of_two();
            let ids: Vec<_> = (0..*held).map(|id| id as f32).collect();
            gl.buffer_data_with_array_buffer_view(ARRAY_BUFFER, &Float32Array::from(&ids[..]), STATIC_DRAW);
        }
        gl.vertex_attrib_pointer_with_i32(location, 1, FLOAT, false, 0, 0);
        if page.divisor.value != divisor {
            gl.later(&step!(vertexAttribDivisor(location, page.divisor.value)))?;
            gl.vertex_attrib_divisor(location, divisor);
        }
        self.point_back_later(gl, location)
    }

    /// A call that needs no extension but those that the page's call needs.
    fn step(&self, batch: &Batch) -> Step {
        let has = |name: &str| self.call.op.params().iter().any(|param| param.name.starts_with(name));
        let [arrays, elements] = match (has("counts"), has("base"), has("instanceCount")) {
            (false, false, false) => [Op::drawArrays, Op::drawElements],
            (false, false, true) => [Op::drawArraysInstanced, Op::drawElementsInstanced],
            (false, true, _) => {
                [Op::drawArraysInstancedBaseInstanceWEBGL, Op::drawElementsInstancedBaseVertexBaseInstanceWEBGL]
            }
            (true, false, false) => [Op::multiDrawArraysWEBGL, Op::multiDrawElementsWEBGL],
            (true, false, true) => [Op::multiDrawArraysInstancedWEBGL, Op::multiDrawElementsInstancedWEBGL],
            (true, true, _) => [
                Op::multiDrawArraysInstancedBaseInstanceWEBGL,
                Op::multiDrawElementsInstancedBaseVertexBaseInstanceWEBGL,
            ],
        };
        let op = if batch.index_type.is_some() { elements } else { arrays };
        let each = |field: fn(&Part) -> f64| -> JsValue {
            let values = (0..batch.first_part).map(|_| 0.0).chain(batch.parts.iter().map(field)).collect::<Vec<_>>();
            if has("counts") { Float64Array::from(&values[..]).into() } else { values.last().copied().into() }
        };
        let args = op.params().iter().map(|param| match param.name {
            "mode" => batch.mode.into(),
            "type" => batch.index_type.into(),
            "first" | "firsts" | "offset" | "offsets" => each(|part| part.start as f64),
            "count" | "counts" => each(|part| part.count.into()),
            "instanceCount" | "instanceCounts" => each(|part| part.instances.into()),
            "baseVertex" | "baseVertices" => each(|part| part.base_vertex as f64),
            "baseInstance" | "baseInstances" => each(|part| part.base_instance.into()),
            "drawcount" => (batch.first_part + batch.parts.len() as u32).into(),
            _ => 0.into(),
        });
        Step { op, args: args.collect() }
    }
}
