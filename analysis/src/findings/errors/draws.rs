//! Why a draw was refused.

use afterimage_format::api::{GlEnum, Owner, constants::*, glsl::Scalar, texel::Numeric};

use super::{Why, because, wrong};
use crate::{
    buffers::Element,
    findings::{
        Drawing,
        shaders::Shaders,
        wording::{name, primitive_name, quoted, setting, since, storage},
    },
    state::Sampled,
};

pub fn explain(it: &Drawing, shaders: &Shaders) -> Why {
    let current = it.state.current_program;
    if current.value.is_none() {
        let fix = "Call useProgram first. If the page did, that program had not linked: check its LINK_STATUS.";
        return because(format!("no program is in use {}", since(current.origin)), fix, current.origin);
    }
    let checks: [fn(&Drawing) -> Why; 6] = [indices, attributes, samplers, blocks, feedback, stencil_faces];
    checks.iter().find_map(|check| check(it)).or_else(|| outputs(it, shaders))
}

fn indices(it: &Drawing) -> Why {
    let (bytes, bound) = (it.draw.index?.bytes() as u64, it.state.bound_buffer(ELEMENT_ARRAY_BUFFER));
    let Some(id) = bound.value else {
        let fix = "Bind the index buffer while this vertex array is bound, since the vertex array keeps that binding.";
        let cause = bound.origin.max(it.state.vertex_array_binding.origin);
        return because("no buffer is bound to ELEMENT_ARRAY_BUFFER", fix, cause);
    };
    let (size, data_type) =
        (it.state.buffers.get(id).map(|it| it.size).unwrap_or_default(), GlEnum(it.call.uint("type")?));
    it.draw.parts.iter().find_map(|part| {
        let (start, count) = (part.start, u64::from(part.count));
        if start % bytes != 0 {
            return wrong(format!("offset {start} is no multiple of {bytes}, the size of an {data_type}"), "Count the offset in bytes.");
        }
        let end = start.saturating_add(count * bytes);
        let fitting = [UNSIGNED_SHORT, UNSIGNED_BYTE]
            .into_iter()
            .find(|&it| Element::of(it).is_some_and(|it| start.saturating_add(count * it.bytes() as u64) == size.value));
        let fix = match fitting {
            Some(fitting) => format!("They would fit exactly as {}: pass the type of the array that was uploaded.", GlEnum(fitting)),
            None => "Pass the number of indices, not of bytes, and check that the right index buffer is bound.".into(),
        };
        let clause = format!(
            "{count} indices of type {data_type} from offset {start} need {end} bytes, but the index buffer, {id}, has {}",
            size.value
        );
        (end > size.value).then(|| because(clause, fix, bound.origin.max(size.origin)))?
    })
}

fn attributes(it: &Drawing) -> Why {
    let mut all = it.state.vertex_array().into_iter().flat_map(|array| &array.attributes);
    if let Some((location, attribute)) = all.find(|(_, it)| it.enabled.value && it.pointer.value.buffer.is_none()) {
        let input = it.inputs.iter().find(|input| input.location == *location);
        let input = input.map_or("which this program does not use".into(), |input| quoted(&input.name));
        let clause =
            format!("attribute {location}, {input}, is enabled {} but has no buffer", since(attribute.enabled.origin));
        let fix = format!("Bind a buffer and call vertexAttribPointer, or call disableVertexAttribArray({location}).");
        return because(clause, fix, attribute.enabled.origin.max(attribute.pointer.origin));
    }
    let mismatched = it.inputs.iter().find_map(|input| {
        let (pointer, enabled) = (input.attribute.pointer, input.attribute.enabled.value);
        let (fed, origin) = match pointer.value.data_type {
            _ if !enabled => (input.constant.value.scalar, input.constant.origin),
            _ if !pointer.value.integer => (Scalar::Float, pointer.origin),
            BYTE | SHORT | INT => (Scalar::Int, pointer.origin),
            _ => (Scalar::Uint, pointer.origin),
        };
        let fix = match input.glsl.scalar {
            Scalar::Float => "Feed it with vertexAttribPointer.",
            Scalar::Int => "Feed it with vertexAttribIPointer and a signed type, or with vertexAttribI4i.",
            _ => "Feed it with vertexAttribIPointer and an unsigned type, or with vertexAttribI4ui.",
        };
        let clause = format!(
            "{} is declared {}, but gets {} {}",
            quoted(&input.name),
            input.glsl.name,
            plural(fed),
            since(origin)
        );
        (fed != input.glsl.scalar).then(|| because(clause, fix, origin))?
    });
    mismatched.or_else(|| {
        let divisor = it.arrays().map(|input| input.attribute.divisor).min_by_key(|divisor| divisor.value)?;
        let fix = "Set the divisor of the positions back to 0.";
        (it.state.context.webgl == 1 && divisor.value > 0)
            .then(|| because("every enabled attribute has a divisor", fix, divisor.origin))?
    })
}

fn plural(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Int => "signed integers",
        Scalar::Uint => "unsigned integers",
        _ => "floats",
    }
}

fn scalar_of(numeric: Numeric) -> Scalar {
    match numeric {
        Numeric::Int => Scalar::Int,
        Numeric::Uint => Scalar::Uint,
        _ => Scalar::Float,
    }
}

fn samplers(it: &Drawing) -> Why {
    let described = |sampled: &Sampled| format!("{} {}", sampled.glsl.name, quoted(&sampled.name));
    let clash = it
        .sampled
        .windows(2)
        .find(|pair| pair[0].unit.value == pair[1].unit.value && pair[0].glsl.name != pair[1].glsl.name);
    if let Some([a, b]) = clash {
        let clause = format!("{} and {} both read unit {}", described(a), described(b), a.unit.value);
        return because(
            clause,
            "Give each a unit of its own with uniform1i. A sampler that is never set reads unit 0.",
            a.unit.origin.max(b.unit.origin),
        );
    }
    it.sampled.iter().find_map(|sampled| {
        let (id, kind) = (sampled.texture.value?, sampled.glsl.name);
        let image = it.state.base_surface(id)?.1;
        let (format, compare) =
            (image.format()?, it.state.parameters_for(sampled, TEXTURE_COMPARE_MODE).get(TEXTURE_COMPARE_MODE));
        let compares = format.has_depth() && compare.value as u32 != NONE;
        let wanted =
            [("isampler", Scalar::Int), ("usampler", Scalar::Uint)].into_iter().find(|(it, _)| kind.starts_with(it));
        let reads = format!("{} reads {id}, which is {}", described(sampled), storage(image));
        if wanted.map_or(Scalar::Float, |(_, scalar)| scalar) != scalar_of(format.numeric) {
            let fix =
                "Use usampler types for unsigned formats, isampler types for signed ones, and plain ones for the rest.";
            return because(reads, fix, sampled.texture.origin);
        }
        let fix =
            "Use a shadow sampler exactly when a depth texture has TEXTURE_COMPARE_MODE set to COMPARE_REF_TO_TEXTURE.";
        let clause = format!("{reads} with TEXTURE_COMPARE_MODE {}", GlEnum(compare.value as u32));
        (kind.ends_with("Shadow") != compares)
            .then(|| because(clause, fix, sampled.texture.origin.max(compare.origin)))?
    })
}

fn blocks(it: &Drawing) -> Why {
    it.state.bound_blocks(it.capture).into_iter().find_map(|bound| {
        let (block, range, binding) = (quoted(&bound.block.name), bound.range.value, bound.binding.value);
        let cause = bound.range.origin.max(bound.binding.origin);
        let Some(id) = range.buffer else {
            let fix = format!(
                "Call bindBufferBase(UNIFORM_BUFFER, {binding}, …), or pick another binding with uniformBlockBinding."
            );
            return because(
                format!("the uniform block {block} reads binding {binding}, which holds no buffer"),
                fix,
                cause,
            );
        };
        let size = it.state.buffers.get(id).map_or(0, |buffer| buffer.size.value);
        let (held, needed) = (range.bytes().end.min(size).saturating_sub(range.offset), u64::from(bound.block.bytes));
        let clause =
            format!("the uniform block {block} takes {needed} bytes, but binding {binding} gives it {held} of {id}");
        (held < needed).then(|| {
            because(
                clause,
                "Allocate UNIFORM_BLOCK_DATA_SIZE bytes. In std140, a vec3 or an array element takes 16.",
                cause,
            )
        })?
    })
}

fn feedback(it: &Drawing) -> Why {
    let feedback = it.state.feedback()?;
    let clash = feedback.buffers.values().find_map(|range| {
        let id = range.value.buffer?;
        let input = it.arrays().find(|input| input.attribute.pointer.value.buffer == Some(id));
        let is_bound = feedback.active.value && it.state.bound_buffer(ARRAY_BUFFER).value == Some(id);
        let other = input
            .map(|input| format!("read by {}", quoted(&input.name)))
            .or(is_bound.then(|| "bound to ARRAY_BUFFER".into()))?;
        let fix = "Record into one buffer while reading another, and unbind each from its other use.";
        because(
            format!("{id} is bound for transform feedback {} and is also {other}", since(range.origin)),
            fix,
            range.origin,
        )
    });
    clash.or_else(|| {
        let begun = Some(feedback.active).filter(|active| active.value && !feedback.paused.value)?.origin;
        let begin = begun.command().and_then(|command| it.capture.command(command));
        match begin.and_then(|begin| begin.uint("mode")).filter(|&mode| mode != it.draw.mode) {
            _ if it.draw.index.is_some() => {
                because("transform feedback cannot record an indexed draw", "Use drawArrays.", begun)
            }
            Some(mode) => {
                let clause = format!(
                    "it draws {}, but transform feedback began with {}",
                    primitive_name(it.draw.mode),
                    primitive_name(mode)
                );
                because(clause, "Use the same mode in both.", begun)
            }
            None => {
                let buffer = name(feedback.buffers.values().find_map(|range| range.value.buffer));
                because(
                    format!("its outputs do not fit in what is left of {buffer}"),
                    "Allocate room for every vertex.",
                    begun,
                )
            }
        }
    })
}

fn stencil_faces(it: &Drawing) -> Why {
    let pairs = [
        (STENCIL_REF, STENCIL_BACK_REF),
        (STENCIL_VALUE_MASK, STENCIL_BACK_VALUE_MASK),
        (STENCIL_WRITEMASK, STENCIL_BACK_WRITEMASK),
    ];
    pairs.into_iter().filter(|_| it.state.settings.is_enabled(STENCIL_TEST)).find_map(|(front, back)| {
        let [(a, first), (b, second)] = [front, back].map(|pname| setting(it.state, pname, 0));
        let clause = format!("{} is {} but {} is {}", GlEnum(front), a & 255, GlEnum(back), b & 255);
        ((a ^ b) & 255 != 0)
            .then(|| because(clause, "WebGL needs the same reference and masks for both faces.", first.max(second)))?
    })
}

fn outputs(it: &Drawing, shaders: &Shaders) -> Why {
    let (shaders, cause) = (shaders.of(it), it.state.draw_framebuffer.origin);
    it.state.draw_targets().into_iter().filter(|target| target.aspect() == COLOR).find_map(|target| {
        let (index, image) = (target.point.saturating_sub(COLOR_ATTACHMENT0), it.state.image(target.surface)?);
        let (format, point) = (image.format()?, GlEnum(target.point));
        let blends_floats =
            it.state.settings.is_enabled(BLEND) && format.numeric == Numeric::Float && format.data_type == FLOAT;
        match shaders.output(index)? {
            None => because(
                format!("{point} is a draw buffer, but the fragment shader has no output {index}"),
                "Write that output, or leave the attachment out with drawBuffers or colorMask.",
                cause,
            ),
            Some(scalar) if scalar != scalar_of(format.numeric) => because(
                format!("the fragment shader writes {} to {point}, which is {}", plural(scalar), storage(image)),
                "Declare the output as uvec4 for unsigned formats, ivec4 for signed ones, and vec4 for the rest.",
                cause,
            ),
            Some(_) if blends_floats && !it.state.has(Owner::Extension("EXT_float_blend")) => {
                wrong(format!("it blends into {}", storage(image)), "Enable EXT_float_blend, or use RGBA16F.")
            }
            Some(_) => None,
        }
    })
}
