//! Suspects among a draw's indices and attributes, which are compared by the values that it fetches.

use std::ops::Range;

use afterimage_format::{
    ObjectKind,
    api::{GlEnum, glsl::Scalar, transfer::ViewType},
    constants::*,
};

use super::{Scene, Suspect, View, numbers_text};
use crate::{
    buffers::Field,
    diff::{
        Both, Kind, Side,
        remedy::{Order, Remedy, order, spare},
    },
    mesh::Draw,
    state::{Contents, Pointer, VertexInput},
    text::{self, counted, grouped},
};

pub fn attributes(scene: &mut Scene) -> Vec<Suspect> {
    let Some(draw) = Draw::of(scene.views.b.call) else { return Vec::new() };
    let (mut found, vertices) = indices(scene, &draw);
    let inputs = scene.views.each(|view| view.state.vertex_inputs(view.capture));
    for b in &inputs.b {
        let Some(a) = inputs.a.iter().find(|a| a.name == b.name) else { continue };
        let inputs = Both { a, b };
        if !(a.attribute.enabled.value && b.attribute.enabled.value) {
            found.extend(disabled(scene, inputs));
            continue;
        }
        found.extend(divisor(&scene.views, inputs));
        let base = draw.parts.iter().map(|part| part.base_instance).max().unwrap_or(0) as usize;
        let rows = match b.attribute.divisor.value {
            0 => vertices.clone(),
            divisor => 0..base.saturating_add(draw.instances().div_ceil(divisor) as usize),
        };
        let contents = Both::from_fn(|side| scene.buffer(side, inputs[side].attribute.pointer.value.buffer));
        found.extend(array(&scene.views, inputs, contents.each(Option::as_ref), rows));
    }
    found
}

/// With the range of the vertices that B fetches.
fn indices(scene: &mut Scene, draw: &Draw) -> (Vec<Suspect>, Range<usize>) {
    let hull = |all: &mut dyn Iterator<Item = Range<usize>>| {
        all.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
    };
    let run = |start: u64, count: u32| start as usize..(start as usize).saturating_add(count as usize);
    let Some(element) = draw.index else {
        return (Vec::new(), hull(&mut draw.parts.iter().map(|part| run(part.start, part.count))));
    };
    let buffers = scene.views.each(|view| view.state.bound_buffer(ELEMENT_ARRAY_BUFFER).value);
    let contents = Both::from_fn(|side| scene.buffer(side, buffers[side]));
    let (views, field) = (&scene.views, Field::new("", element, 1));
    let rows = hull(&mut draw.parts.iter().map(|part| run(part.start / field.stride, part.count)));
    let bytes = contents.b.as_ref().map_or(&[][..], |contents| &contents.bytes);
    let base = draw.parts.iter().map(|part| part.base_vertex).max().unwrap_or(0).max(0) as usize;
    let fetched = rows.clone().map_while(|row| field.value(bytes, row, 0)).filter(|&it| it != element.greatest());
    let vertices = hull(&mut fetched.map(|index| index as usize..(index as usize).saturating_add(base + 1)));

    let arrays =
        Both::from_fn(|side| Array { field: field.clone(), buffer: buffers[side], contents: contents[side].as_ref() });
    let suspect =
        views.a.call.number("type").and_then(|_| data(views, "indices", "the indices", "index", &arrays, rows));
    let (mut remedy, buffer) = (views.b.remedy(), spare(ObjectKind::Buffer));
    remedy.before = upload(&mut remedy, ELEMENT_ARRAY_BUFFER, arrays.a.bytes());
    remedy.after.push(order!(bindBuffer(ELEMENT_ARRAY_BUFFER, buffers.b.or(Some(buffer)))));
    (suspect.map(|suspect| suspect.curable(remedy)).into_iter().collect(), vertices)
}

fn upload(remedy: &mut Remedy, target: u32, bytes: &[u8]) -> Vec<Order> {
    let (buffer, data) = (spare(ObjectKind::Buffer), remedy.data(ViewType::Uint8Array, bytes.into()));
    vec![
        order!(createBuffer()).giving(buffer),
        order!(bindBuffer(target, buffer)),
        order!(bufferData(target, data, STATIC_DRAW)),
    ]
}

/// Sets the pointer for the buffer that is bound, and binds the view's own again.
fn point(view: &View, location: u32, it: Pointer) -> [Order; 2] {
    let set = match it.integer {
        true => order!(vertexAttribIPointer(location, it.size, it.data_type, it.stride, it.offset)),
        false => order!(vertexAttribPointer(location, it.size, it.data_type, it.normalized, it.stride, it.offset)),
    };
    [set, order!(bindBuffer(ARRAY_BUFFER, view.state.bound_buffer(ARRAY_BUFFER).value))]
}

/// Gives B's attribute a pointer, into B's own buffer or into a copy of A's.
fn repoint(view: &View, input: &VertexInput, pointer: Pointer, copy: Option<&[u8]>) -> Remedy {
    let (mut remedy, own) = (view.remedy(), input.attribute.pointer.value);
    let bind_own = order!(bindBuffer(ARRAY_BUFFER, own.buffer));
    remedy.before = copy.map_or_else(|| vec![bind_own.clone()], |bytes| upload(&mut remedy, ARRAY_BUFFER, bytes));
    remedy.before.extend(point(view, input.location, pointer));
    remedy.after = [bind_own].into_iter().chain(point(view, input.location, own)).collect();
    remedy
}

fn disabled(scene: &mut Scene, inputs: Both<&VertexInput>) -> Option<Suspect> {
    let values = inputs.each(|input| match input.attribute.enabled.value {
        true => "an enabled array".into(),
        false => format!("disabled, with the constant {}", numbers_text(input.constant.value.values)),
    });
    let (old, location) = (inputs.a.attribute, inputs.b.location);
    let copy = values.differ().then(|| scene.buffer(Side::A, old.pointer.value.buffer))?;
    let view = &scene.views.b;
    let mut remedy = view.remedy();
    if old.enabled.value {
        remedy = repoint(view, inputs.b, old.pointer.value, copy.as_ref().map(|copy| &copy.bytes[..]));
        remedy.before.push(order!(enableVertexAttribArray(location)));
        remedy.before.extend((old.divisor.value > 0).then(|| order!(vertexAttribDivisor(location, old.divisor.value))));
    } else {
        let values = inputs.a.constant.value.values;
        remedy.before.push(order!(disableVertexAttribArray(location)));
        remedy.before.push(match inputs.a.constant.value.scalar {
            Scalar::Int => order!(vertexAttribI4iv(location, values)),
            Scalar::Uint => order!(vertexAttribI4uiv(location, values)),
            _ => order!(vertexAttrib4fv(location, values.map(|it| afterimage_format::Arg::Float(it as f32)))),
        });
    }
    let is_switched = inputs.each(|input| input.attribute.enabled.value).differ();
    let origins = inputs.each(|it| if is_switched { it.attribute.enabled.origin } else { it.constant.origin });
    let function = if is_switched { "enableVertexAttribArray" } else { "vertexAttrib" };
    let suspect =
        Suspect::new(Kind::Attribute, &inputs.b.name, &format!("{function}: attribute `{}`", inputs.b.name), values);
    Some(suspect.set_by(&scene.views, origins).curable(remedy))
}

fn divisor(views: &Both<View>, inputs: Both<&VertexInput>) -> Option<Suspect> {
    let divisors = Some(inputs.each(|input| input.attribute.divisor.value)).filter(Both::differ)?;
    let [before, after] = [divisors.a, divisors.b].map(|it| vec![order!(vertexAttribDivisor(inputs.b.location, it))]);
    let subject = format!("the divisor of attribute `{}`", inputs.b.name);
    let suspect = Suspect::new(Kind::Attribute, &inputs.b.name, &subject, divisors.each(u32::to_string));
    let origins = inputs.each(|input| input.attribute.divisor.origin);
    Some(suspect.set_by(views, origins).curable(Remedy { before, after, ..views.b.remedy() }))
}

struct Array<'a> {
    field: Field,
    buffer: Option<afterimage_format::ObjectId>,
    contents: Option<&'a Contents>,
}

impl Array<'_> {
    fn bytes(&self) -> &[u8] {
        self.contents.map_or(&[], |contents| &contents.bytes)
    }

    /// `None` past the end of the buffer.
    fn row(&self, row: usize) -> Option<[u64; 4]> {
        self.field.value(self.bytes(), row, 0)?;
        let component = |it| self.field.value(self.bytes(), row, it).filter(|_| it < self.field.components);
        Some(std::array::from_fn(|it| component(it).unwrap_or(f64::from(it == 3)).to_bits()))
    }
}

fn array(
    views: &Both<View>,
    inputs: Both<&VertexInput>,
    contents: Both<Option<&Contents>>,
    rows: Range<usize>,
) -> Vec<Suspect> {
    let (name, pointers) = (&inputs.b.name, inputs.each(|input| input.attribute.pointer.value));
    let arrays = Both::from_fn(|side| {
        let field = Field::of_pointer(name, &pointers[side])?;
        Some(Array { field, buffer: pointers[side].buffer, contents: contents[side] })
    });
    let subject = format!("attribute `{name}`");
    let Some(arrays) = arrays.transpose() else { return Vec::new() };
    let Some(data) = data(views, name, &subject, "vertex", &arrays, rows) else { return Vec::new() };
    let data = data.curable(repoint(&views.b, inputs.b, pointers.a, Some(arrays.a.bytes())));
    let layouts = pointers.each(|it| {
        let Pointer { size, normalized, stride, offset, .. } = it;
        format!(
            "(size {size}, type {}, normalized {normalized}, stride {stride}, offset {offset})",
            GlEnum(it.data_type)
        )
    });
    if !layouts.differ() {
        return vec![data];
    }
    let layout = Suspect::new(Kind::Attribute, name, &format!("vertexAttribPointer: {subject}"), layouts);
    let origins = inputs.each(|input| input.attribute.pointer.origin);
    let layout = layout.set_by(views, origins).curable(repoint(&views.b, inputs.b, pointers.a, None));
    vec![layout, Suspect { is_broad: true, ..data }]
}

fn data(
    views: &Both<View>,
    name: &str,
    subject: &str,
    noun: &str,
    arrays: &Both<Array>,
    rows: Range<usize>,
) -> Option<Suspect> {
    let held = arrays.each(|array| array.field.rows_in(array.bytes().len()));
    let compared = rows.start..rows.end.min(held.a.max(held.b));
    let mut differing = compared.filter(|&row| arrays.each(|array| array.row(row)).differ());
    let first = differing.next()?;
    let (count, last) = differing.fold((1, first), |(count, _), row| (count + 1, row));
    let values = arrays.each(|array| match array.row(first) {
        Some(row) => numbers_text(row.into_iter().take(array.field.components).map(f64::from_bits)),
        None if array.buffer.is_none() => "in no buffer".into(),
        None => format!("past the end of a buffer of {}", text::bytes(array.bytes().len() as u64)),
    });
    let start =
        |side: Side, row: usize| arrays[side].field.offset.saturating_add(row as u64 * arrays[side].field.stride);
    let origins = Both::from_fn(|side| {
        let mut writes = arrays[side].contents.into_iter().flat_map(|contents| &contents.writes);
        let write = writes.clone().find(|(place, ..)| place.contains(&(start(side, first) as usize)));
        write.or(writes.next_back()).map(|&(_, origin, _)| origin).unwrap_or_default()
    });
    let (from, to) = (start(Side::B, first), start(Side::B, last).saturating_add(arrays.b.field.bytes()));
    let buffer = arrays.b.buffer.map(|id| format!(", in bytes {from}–{to} of {}", views.b.name(Some(id))));
    let extent =
        format!(" ({} of {} differ{})", grouped(count), counted(rows.len(), "row"), buffer.unwrap_or_default());
    let suspect = Suspect::new(Kind::Buffer, name, &format!("in {subject}, {noun} {first}"), values).adding(extent);
    Some(suspect.traced(views, origins, "written", arrays.b.buffer))
}
