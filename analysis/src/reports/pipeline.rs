//! A draw, stage by stage.

use afterimage_format::{
    Call, Capture, ObjectId, ObjectKind,
    api::{GlEnum, constants::*, glsl::Scalar},
    object::split_element,
};

use super::{
    Entry, Report, SHOWN_ELEMENTS, Section, blocks, command::rejection, fixed_function, glsl_value, group_members,
};
use crate::{
    state::{Image, Origin, Parameters, Sampled, Set, State, Target, Tracker, VertexInput, typed},
    text::{self, Line},
};

/// `None` if the capture has no such command.
pub fn pipeline(tracker: &mut Tracker, command: usize) -> Option<Report> {
    let (capture, patches) = (tracker.capture().clone(), tracker.patches().clone());
    let mut report = Report::with_changes(tracker, command, |state, command| {
        let call = capture.position(command).and_then(|position| patches.call(&capture, position));
        let mut sections = vec![vertex_input(&capture, state, call), program(&capture, state), uniforms(state)];
        sections.extend(state.bound_blocks(&capture).iter().map(|block| blocks::section(&capture, state, block)));
        sections.push(feedback(state));
        let mut later = [vec![textures(state)], fixed_function::sections(state), vec![targets(state)]].concat();
        for sections in [&mut sections, &mut later] {
            sections.retain(|section| !section.entries.is_empty());
        }
        later[0].starts_column = true;
        Report([sections, later].concat())
    })?;
    if let Some(error) = rejection(tracker, capture.position(command)?) {
        report.0.insert(0, Section::new("Outcome", [error]));
    }
    Some(report)
}

/// A buffer with its size.
pub(super) fn buffer(state: &State, id: Option<ObjectId>) -> Line {
    let Some(id) = id else { return Line::new().warning("no buffer") };
    let size = state.buffers.get(id).map_or(0, |buffer| buffer.size.value);
    Line::new().object(Some(id)).dim(format!(" {}", text::bytes(size)))
}

fn vertex_input(capture: &Capture, state: &State, call: Option<Call>) -> Section {
    let array = state.vertex_array_binding;
    let named = if array.value.is_some() { Line::new().object(array.value) } else { Line::new().dim("default") };
    let mut entries = vec![Entry::new("Vertex array", named).set_by(array.origin)];
    if let Some(index_type) = call.filter(|call| call.op.is_draw()).and_then(|call| call.uint("type")) {
        let elements = state.bound_buffer(ELEMENT_ARRAY_BUFFER);
        let value = buffer(state, elements.value).dim(" · ").constant(index_type);
        entries.push(Entry::new("Indices", value).set_by(elements.origin));
    }
    entries.extend(state.vertex_inputs(capture).iter().map(|input| attribute(state, input)));
    Section::new("Vertex input", entries)
}

fn attribute(state: &State, input: &VertexInput) -> Entry {
    let (attribute, pointer) = (input.attribute, input.attribute.pointer.value);
    let (value, origin) = if attribute.enabled.value {
        let mut line =
            buffer(state, pointer.buffer).dim(" · ").number(pointer.size).dim("×").constant(pointer.data_type);
        if pointer.normalized {
            line = line.plain(" normalised");
        }
        let numbers = [
            ("stride", pointer.stride.into()),
            ("offset", pointer.offset),
            ("divisor", attribute.divisor.value.into()),
        ];
        for (name, number) in numbers.into_iter().filter(|&(_, number)| number != 0) {
            line = line.dim(format!(" {name}\u{a0}")).number(number);
        }
        (line, attribute.pointer.origin)
    } else {
        let Set { value: constant, origin } = input.constant;
        let line = Line::new().dim("constant ").values(&constant.values.map(|word| typed(constant.scalar, word)));
        match pointer.buffer {
            Some(_) => (line.warning(" array disabled: ").object(pointer.buffer), attribute.enabled.origin),
            None => (line, origin),
        }
    };
    Entry::new(&input.name, value).aside(format!("{} @{}", input.glsl.name, input.location)).set_by(origin)
}

fn program(capture: &Capture, state: &State) -> Section {
    let mut named = Line::new().object(state.current_program.value);
    if state.current_program.value.is_some() && !state.link_in_use(capture).is_some_and(|link| link.linked) {
        named = named.warning(" not linked");
    }
    let stages = state.program().and_then(|program| program.executable.as_ref()).into_iter().flat_map(|it| &it.stages);
    let shaders = stages.map(|stage| {
        let name = if stage.shader.stage == GlEnum(VERTEX_SHADER) { "Vertex" } else { "Fragment" };
        let line = Line::new().object(Some(stage.shader.shader));
        let size = format!(" {}", text::counted(stage.source.value.lines().count(), "line"));
        let line = if stage.shader.compiled { line.dim(size) } else { line.warning(" did not compile") };
        Entry::new(name, line).set_by(stage.source.origin)
    });
    let entry = Entry::new("Program", named).set_by(state.current_program.origin);
    Section::new("Program", std::iter::once(entry).chain(shaders))
}

fn uniforms(state: &State) -> Section {
    let Some(program) = state.program() else { return Section::default() };
    let mut entries = Vec::new();
    let slots = program.uniforms().iter().enumerate();
    for (index, slot) in slots.filter(|(_, slot)| !matches!(slot.glsl.scalar, Scalar::Sampler(_))) {
        for element in 0..slot.elements {
            let (name, Set { value, origin }) = (slot.element_name(element), program.uniform(index, element));
            let values: Vec<_> = value.iter().map(|&word| typed(slot.glsl.scalar, word)).collect();
            let entry = Entry::new(&name, glsl_value(&name, slot.glsl, &values)).aside(slot.glsl.name).set_by(origin);
            let entry = entry.editable(format!("uniform.{name}"), &values);
            entries.push(Entry { extra: element >= SHOWN_ELEMENTS, ..entry });
        }
    }
    Section::new("Uniforms", group_members(entries))
}

fn feedback(state: &State) -> Section {
    let recording = state.feedback().filter(|feedback| feedback.active.value);
    let entries = recording.into_iter().flat_map(|feedback| {
        let buffers =
            feedback.buffers.iter().filter(|(_, range)| range.value.buffer.is_some()).map(|(index, range)| {
                let value = buffer(state, range.value.buffer).dim(" offset ").number(range.value.offset);
                Entry::new(format!("Buffer {index}"), value).set_by(range.origin)
            });
        let status = Entry::text("Status", if feedback.paused.value { "paused" } else { "recording" });
        std::iter::once(status.set_by(feedback.paused.origin)).chain(buffers)
    });
    Section::new("Transform feedback", entries)
}

fn image(line: Line, image: Option<Image>) -> Line {
    let Some(image) = image else { return line.warning(" no storage") };
    let line = line.dim(format!(" {} ", text::extent(image.size))).constant(image.internal);
    let is_unsized = image.format().is_some_and(|format| format.format == format.internal);
    let line =
        if is_unsized && image.data_type != UNSIGNED_BYTE { line.dim(" ").constant(image.data_type) } else { line };
    if image.samples > 0 { line.dim(format!(" {}", text::counted(image.samples as usize, "sample"))) } else { line }
}

fn textures(state: &State) -> Section {
    let (mut entries, mut previous) = (Vec::new(), None);
    for sampled in state.sampled() {
        // Batch renderers fill the unused elements of a sampler array with one texture.
        let held = Some((split_element(&sampled.name).0.to_string(), sampled.texture.value, sampled.sampler.value));
        let (first, extra) = (entries.len(), std::mem::replace(&mut previous, held) == previous);
        let base = sampled.texture.value.and_then(|texture| state.base_surface(texture));
        let value = match sampled.texture.value {
            Some(texture) => image(Line::new().object(Some(texture)), base.map(|(_, image)| image)),
            None => Line::new().warning("no texture"),
        };
        let aspect = |image: Image| image.format().map_or(COLOR, |format| format.aspects()[0]);
        let thumbnail = base.map(|(surface, image)| (surface, aspect(image)));
        let entry = Entry::new(&sampled.name, value).aside(sampled.glsl.name).set_by(sampled.texture.origin);
        let unit = [typed(Scalar::Int, sampled.unit.value.into())];
        let unit = Entry::new("unit", Line::new().values(&unit)).editable(format!("uniform.{}", sampled.name), &unit);
        entries.extend([Entry { thumbnail, ..entry }, unit.set_by(sampled.unit.origin).nested()]);
        if sampled.texture.value.is_some() {
            entries.extend(sampling(state, &sampled).into_iter().map(Entry::nested));
        }
        entries[first..].iter_mut().for_each(|entry| entry.extra = extra);
    }
    Section::new("Textures", entries)
}

/// Filters and wraps, and whatever else is not at its default.
fn sampling(state: &State, sampled: &Sampled) -> Vec<Entry> {
    let wraps: &[u32] = match sampled.target {
        TEXTURE_3D => &[TEXTURE_WRAP_S, TEXTURE_WRAP_T, TEXTURE_WRAP_R],
        _ => &[TEXTURE_WRAP_S, TEXTURE_WRAP_T],
    };
    let groups = [
        ("filter", &[TEXTURE_MIN_FILTER, TEXTURE_MAG_FILTER][..], true),
        ("wrap", wraps, true),
        ("compare", &[TEXTURE_COMPARE_MODE, TEXTURE_COMPARE_FUNC], false),
        ("levels", &[TEXTURE_BASE_LEVEL, TEXTURE_MAX_LEVEL], false),
        ("LOD", &[TEXTURE_MIN_LOD, TEXTURE_MAX_LOD], false),
        ("anisotropy", &[TEXTURE_MAX_ANISOTROPY_EXT], false),
    ];
    let parameter = |pname| state.parameters_for(sampled, pname).typed(pname);
    let is_default = |&pname: &u32| parameter(pname).value == Parameters::default().typed(pname).value;
    let shown = groups.into_iter().filter(|(_, pnames, always)| *always || !pnames.iter().all(is_default));
    let parameters = shown.map(|(name, pnames, _)| {
        let mut values: Vec<_> = pnames.iter().map(|&pname| parameter(pname).value).collect();
        if values.iter().all(|value| *value == values[0]) {
            values.truncate(1);
        }
        let origin = pnames.iter().map(|&pname| parameter(pname).origin).max().unwrap_or_default();
        Entry::new(name, Line::new().values(&values)).set_by(origin)
    });
    let sampler = Entry::new("sampler", Line::new().object(sampled.sampler.value)).set_by(sampled.sampler.origin);
    sampled.sampler.value.map(|_| sampler).into_iter().chain(parameters).collect()
}

fn targets(state: &State) -> Section {
    let (framebuffer, drawn) = (state.draw_framebuffer, state.draw_targets());
    let named =
        if framebuffer.value.is_some() { Line::new().object(framebuffer.value) } else { Line::new().plain("canvas") };
    let mut entries = vec![Entry::new("Framebuffer", named).set_by(framebuffer.origin)];
    for target in state.attachments(framebuffer.value) {
        let value = attachment(state, &target);
        let value = if drawn.contains(&target) { value } else { value.warning(" not in drawBuffers") };
        let name = match target.point {
            COLOR_ATTACHMENT0..=COLOR_ATTACHMENT15 => format!("Colour {}", target.point - COLOR_ATTACHMENT0),
            DEPTH_ATTACHMENT => "Depth".into(),
            STENCIL_ATTACHMENT => "Stencil".into(),
            DEPTH_STENCIL_ATTACHMENT => "Depth and stencil".into(),
            _ => "Colour".into(),
        };
        let origin = Some(target.origin).filter(|&origin| origin != Origin::Default);
        let thumbnail = state.image(target.surface).map(|_| (target.surface, target.aspect()));
        entries.push(Entry { thumbnail, origin, ..Entry::new(name, value) });
    }
    Section::new("Targets", entries)
}

fn attachment(state: &State, target: &Target) -> Line {
    let surface = target.surface;
    let Some(object) = surface.object else {
        let size = text::extent([state.context.width, state.context.height, 1]);
        return Line::new().dim(size + if state.context.attributes.antialias { " antialiased" } else { "" });
    };
    let mut line = image(Line::new().object(Some(object)), state.image(surface));
    if surface.level > 0 {
        line = line.dim(" level ").number(surface.level);
    }
    match surface.target {
        _ if object.kind != ObjectKind::Texture => line,
        TEXTURE_2D => line,
        TEXTURE_3D | TEXTURE_2D_ARRAY => line.dim(" layer ").number(surface.layer),
        face => line.dim(" ").constant(face),
    }
}
