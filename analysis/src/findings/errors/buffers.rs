//! Why a call on buffers, attribute pointers, queries or transform feedback was refused.

use afterimage_format::{
    ObjectKind, Op,
    api::{GlEnum, constants::*},
};

use super::{At, Why, because, wrong};
use crate::{buffers::Element, findings::wording::since};

pub fn explain(at: &At) -> Why {
    let (call, state) = (at.call, at.state);
    let feedback = state.feedback().cloned().unwrap_or_default();
    match call.op.family() {
        Op::bufferData | Op::bufferSubData | Op::getBufferSubData => transfer(at, "target", "offset"),
        Op::copyBufferSubData => transfer(at, "readTarget", "readOffset").or_else(|| transfer(at, "target", "offset")),
        Op::bindBuffer | Op::bindBufferBase | Op::bindBufferRange => binding(at),
        Op::vertexAttribPointer | Op::vertexAttribIPointer => pointer(at),
        Op::useProgram | Op::linkProgram | Op::bindTransformFeedback | Op::beginTransformFeedback
            if feedback.active.value =>
        {
            because("transform feedback is active", "Call endTransformFeedback first.", feedback.active.origin)
        }
        Op::endTransformFeedback | Op::pauseTransformFeedback | Op::resumeTransformFeedback
            if !feedback.active.value =>
        {
            because("transform feedback is not active", "Call beginTransformFeedback first.", feedback.active.origin)
        }
        Op::beginTransformFeedback => match state.link_in_use(at.capture).map_or(0, |link| link.varyings.len()) {
            0 => because(
                "no program that records outputs is in use",
                "Call transformFeedbackVaryings before linkProgram, and useProgram before this.",
                state.current_program.origin,
            ),
            _ => wrong(
                "a recorded output has no buffer of its own",
                "Call bindBufferBase(TRANSFORM_FEEDBACK_BUFFER, …) for each.",
            ),
        },
        Op::beginQuery | Op::endQuery => {
            let active = state.query_bindings.get(call.uint("target")?);
            match (active.value, call.op.family()) {
                (Some(query), Op::beginQuery) => {
                    because(format!("{query} is still active"), "Call endQuery first.", active.origin)
                }
                (None, Op::endQuery) => {
                    because("no query is active on that target", "Pair it with a beginQuery.", active.origin)
                }
                _ => None,
            }
        }
        Op::attachShader => {
            wrong("the program already has a shader of that stage", "Attach one of each, or detach the old one.")
        }
        Op::detachShader => wrong("the shader is not attached to the program", "Detach each shader only once."),
        _ => None,
    }
}

fn transfer(At { call, state, capture, .. }: &At, target: &str, offset: &str) -> Why {
    let target = call.uint(target)?;
    let bound = state.bound_buffer(target);
    let Some(id) = bound.value else {
        let clause = format!("no buffer is bound to {} {}", GlEnum(target), since(bound.origin));
        return because(clause, "Call bindBuffer first.", bound.origin);
    };
    let blob = call.data().and_then(|data| capture.blob(data.blob()?).ok());
    let Some(length) = blob.map(|blob| blob.size as f64).or(call.number("size")) else {
        return wrong("its data is null", "Pass a typed array, or a size.");
    };
    let (start, size) = (call.number(offset)?, state.buffers.get(id).map(|buffer| buffer.size).unwrap_or_default());
    if start + length > size.value as f64 {
        let clause = format!("{length} bytes at offset {start} do not fit in {id}, which has {}", size.value);
        return because(
            clause,
            format!("Allocate {id} with bufferData at the full size first. Offsets count bytes."),
            size.origin,
        );
    }
    let is_recorded = state.feedback()?.buffers.values().any(|range| range.value.buffer == Some(id));
    is_recorded.then(|| wrong(format!("{id} is also bound for transform feedback"), "Unbind it there first."))?
}

fn binding(at @ At { call, capture, .. }: &At) -> Why {
    let (target, id) = (call.uint("target")?, call.object(ObjectKind::Buffer)?);
    let first = capture.object(id).and_then(|object| object.target).map(|target| target.0);
    if let Some(first) = first.filter(|&first| (first == ELEMENT_ARRAY_BUFFER) != (target == ELEMENT_ARRAY_BUFFER)) {
        let clause =
            format!("{id} was first bound to {}, so it can never be bound to {}", GlEnum(first), GlEnum(target));
        return wrong(clause, "Keep indices in a buffer of their own.");
    }
    if target == TRANSFORM_FEEDBACK_BUFFER {
        let active = at.state.feedback().map(|feedback| feedback.active).filter(|active| active.value)?;
        return because("transform feedback is active", "Call endTransformFeedback first.", active.origin);
    }
    if let Some(most) = at.limit(MAX_UNIFORM_BUFFER_BINDINGS).filter(|&most| call.number("index") >= Some(most as f64))
    {
        return wrong(
            format!("the index is {}, and there are {most} bindings", call.number("index")?),
            "Use a lower one.",
        );
    }
    let (offset, alignment) = (call.number("offset")?, at.limit(UNIFORM_BUFFER_OFFSET_ALIGNMENT)?);
    let clause = format!("offset {offset} is no multiple of UNIFORM_BUFFER_OFFSET_ALIGNMENT, which is {alignment}");
    (offset % alignment as f64 != 0.0).then(|| wrong(clause, "Round each block's offset up to that alignment."))?
}

fn pointer(At { call, state, .. }: &At) -> Why {
    let (size, stride, offset) = (call.number("size")?, call.number("stride")?, call.number("offset")?);
    let (bound, data_type) = (state.bound_buffer(ARRAY_BUFFER), call.uint("type")?);
    let bytes = Element::of(data_type).map_or(4, Element::bytes) as f64;
    if !(1.0..=4.0).contains(&size) {
        wrong(
            format!("size is {size}"),
            "Pass the number of components, 1 to 4. A matrix takes one location for each column.",
        )
    } else if stride > 255.0 {
        wrong(format!("stride is {stride}, and the most is 255"), "Split the vertex over several buffers.")
    } else if stride % bytes != 0.0 || offset % bytes != 0.0 {
        let clause = format!(
            "stride {stride} and offset {offset} must be multiples of {bytes}, the size of a {}",
            GlEnum(data_type)
        );
        wrong(clause, "Count both in bytes, not in elements.")
    } else if bound.value.is_none() {
        because(
            format!("no buffer is bound to ARRAY_BUFFER {}", since(bound.origin)),
            "Call bindBuffer first.",
            bound.origin,
        )
    } else {
        None
    }
}
