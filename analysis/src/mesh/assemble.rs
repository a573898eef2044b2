//! Fetches a draw's indices and attributes, as the GPU does before the vertex shader.

use std::collections::{BTreeMap, BTreeSet};

use afterimage_format::{Capture, ObjectId, api::constants::*};

use super::{Draw, INSTANCE, Mesh, PART, VERTEX, draw::Part};
use crate::{
    buffers::{Field, glsl_element},
    state::{State, VertexInput},
    text::counted,
};

/// With a dozen attributes and outputs, more would not fit in a worker's memory.
const MOST_ROWS: usize = 3_000_000;

/// The contents of [`buffers_read`].
type Contents = BTreeMap<ObjectId, Vec<u8>>;

pub fn buffers_read(capture: &Capture, state: &State, draw: &Draw) -> BTreeSet<ObjectId> {
    let arrays = state.vertex_inputs(capture).into_iter().filter(|input| input.attribute.enabled.value);
    let indices = draw.index.and(state.bound_buffer(ELEMENT_ARRAY_BUFFER).value);
    arrays.filter_map(|input| input.attribute.pointer.value.buffer).chain(indices).collect()
}

fn bytes_of(contents: &Contents, buffer: Option<ObjectId>) -> &[u8] {
    buffer.and_then(|buffer| contents.get(&buffer)).map_or(&[], Vec::as_slice)
}

/// The mesh of one instance, or of all, with no outputs yet.
pub fn assemble(
    capture: &Capture,
    state: &State,
    draw: &Draw,
    instance: Option<u32>,
    contents: &Contents,
) -> (Mesh, Vec<u8>) {
    let viewport = state.settings.get(VIEWPORT).and_then(|viewport| viewport.value.last_chunk().copied());
    let mut mesh = Mesh {
        mode: draw.mode,
        is_indexed: draw.index.is_some(),
        parts: draw.parts.len(),
        instances: draw.instances(),
        rows: 0,
        runs: Vec::new(),
        inputs: Vec::new(),
        position: None,
        outputs: Vec::new(),
        viewport: viewport.unwrap_or([state.context.width, state.context.height].map(f64::from)),
        notes: Vec::new(),
    };
    let indices = bytes_of(contents, state.bound_buffer(ELEMENT_ARRAY_BUFFER).value);
    let mut rows = Rows { mesh: &mut mesh, draw, indices, restarts: state.context.webgl == 2, ids: Vec::new() };
    let problem = rows.add_all(instance).err();
    let ids = rows.ids;
    mesh.rows = ids.len();
    mesh.notes.extend(problem);

    let mut bytes: Vec<_> = ids.iter().flatten().flat_map(|id| id.to_le_bytes()).collect();
    let inputs = state.vertex_inputs(capture);
    for input in &inputs {
        let (field, problem) = fetch(input, draw, &ids, contents, &mut bytes);
        mesh.inputs.push(field);
        mesh.notes.extend(problem);
    }
    mesh.position = (0..inputs.len()).rev().max_by_key(|&index| likelihood(&inputs[index]));
    (mesh, bytes)
}

/// Orders inputs by how likely each is to be the position.
fn likelihood(input: &VertexInput) -> impl Ord + use<> {
    let (name, attribute) = (input.name.to_lowercase(), input.attribute);
    let varies = attribute.enabled.value && attribute.divisor.value == 0;
    (varies, input.glsl.rows > 1, name.contains("pos"), name.contains("vert"), !name.contains("morph"))
}

struct Rows<'a> {
    mesh: &'a mut Mesh,
    draw: &'a Draw,
    indices: &'a [u8],
    /// Whether the greatest index starts a new strip.
    restarts: bool,
    ids: Vec<[u32; 4]>,
}

impl Rows<'_> {
    /// The error is a sentence that says why the rows end early.
    fn add_all(&mut self, only: Option<u32>) -> Result<(), String> {
        for (number, part) in (0..).zip(&self.draw.parts).filter(|(_, part)| part.count > 0) {
            let picked = only.map_or(0..part.instances, |only| only..only.saturating_add(1).min(part.instances));
            for instance in picked {
                let before = self.ids.len();
                self.add(part, number, instance)?;
                if self.ids.len() == before {
                    break;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, part: &Part, number: u32, instance: u32) -> Result<(), String> {
        let indices = self.draw.index.map(|element| Field { offset: part.start, ..Field::new("", element, 1) });
        let mut starts_run = true;
        for place in 0..part.count {
            let vertex = match &indices {
                None => part.start.wrapping_add(place.into()) as u32,
                Some(indices) => match indices.value(self.indices, place as usize, 0) {
                    None => {
                        return Err(format!(
                            "The index buffer ends after {place} of the draw's {} indices.",
                            part.count
                        ));
                    }
                    Some(index) if self.restarts && index == indices.element.greatest() => {
                        starts_run = true;
                        continue;
                    }
                    Some(index) => (index as i64 + part.base_vertex) as u32,
                },
            };
            let row = self.ids.len() as u32;
            if self.ids.len() == MOST_ROWS {
                return Err(format!("Only the first {} are included.", counted(MOST_ROWS, "row")));
            }
            match self.mesh.runs.last_mut().filter(|_| !starts_run) {
                Some(run) => run.end = row + 1,
                None => self.mesh.runs.push(row..row + 1),
            }
            starts_run = false;
            self.ids.push([vertex, instance, number, place]);
        }
        Ok(())
    }
}

/// Appends one input's values to `out`. A sentence comes back if some lie outside their buffer.
fn fetch(
    input: &VertexInput,
    draw: &Draw,
    ids: &[[u32; 4]],
    contents: &Contents,
    out: &mut Vec<u8>,
) -> (Field, Option<String>) {
    let (attribute, element) = (input.attribute, glsl_element(input.glsl.scalar));
    let source = Field::of_pointer(&input.name, &attribute.pointer.value).filter(|_| attribute.enabled.value);
    let components = source.as_ref().map_or(4, |source| source.components).min(input.glsl.rows.into());
    let field = Field { offset: out.len() as u64, ..Field::new(&input.name, element, components) };
    let (bytes, mut outside) = (bytes_of(contents, attribute.pointer.value.buffer), 0);
    for id in ids {
        let base = draw.parts[id[PART] as usize].base_instance;
        let row = id[INSTANCE].checked_div(attribute.divisor.value).map_or(id[VERTEX], |nth| nth.saturating_add(base));
        for component in 0..components {
            let value = match &source {
                Some(source) => source.value(bytes, row as usize, component),
                None => Some(input.constant.value.values[component]),
            };
            outside += usize::from(value.is_none() && component == 0);
            out.extend(element.word(value.unwrap_or(0.0)));
        }
    }
    let problem = format!("{} lies outside its buffer in {}, shown as 0.", input.name, counted(outside, "row"));
    (field, (outside > 0).then_some(problem))
}
