//! Why a `uniform…` call was refused.

use afterimage_format::api::{constants::*, glsl::Scalar};

use super::{At, Why, because, wrong};
use crate::{
    findings::wording::{quoted, since},
    text::counted,
};

pub fn explain(at: &At) -> Why {
    let (location, current, call) = (at.call.location()?, at.state.current_program, at.call);
    let (name, owner) = (quoted(&location.name), location.program);
    if owner.is_foreign() {
        let clause =
            format!("the location of {name} dates from before its program was last linked, or from another context");
        return wrong(clause, "Call getUniformLocation again after each linkProgram.");
    }
    if current.value != Some(owner) {
        let in_use = current.value.map_or("no program".into(), |program| program.to_string());
        let clause = format!("{name} belongs to {owner}, but {in_use} is in use {}", since(current.origin));
        return because(clause, format!("Call useProgram with {owner} before setting its uniforms."), current.origin);
    }
    let executable = at.state.program()?.executable.as_ref()?;
    let slot = &executable.uniforms[executable.find(&location.name)?.0];
    let (glsl, values) = (slot.glsl, call.list("values"));
    if !glsl.accepts(call.op) {
        let setter = glsl.setter.name();
        let setter = if values.is_none() && glsl.columns == 1 { setter.trim_end_matches('v') } else { setter };
        return wrong(
            format!("{name} is declared {}, which this function cannot set", glsl.name),
            format!("Use {setter}."),
        );
    }
    if let Some(given) = values.map(<[f64]>::len) {
        let each = glsl.components();
        if given == 0 || given % each != 0 || given > each && !slot.is_array {
            let clause = format!("it got {} for {name}, and a {} takes {each}", counted(given, "number"), glsl.name);
            return wrong(clause, format!("Pass {each} for each element."));
        }
    }
    if call.uint("transpose").is_some_and(|flag| flag != 0) {
        return wrong(
            "transpose is true, which WebGL 1 does not allow",
            "Pass false, and transpose the matrix yourself.",
        );
    }
    let units = at.limit(MAX_COMBINED_TEXTURE_IMAGE_UNITS).filter(|_| matches!(glsl.scalar, Scalar::Sampler(_)))?;
    let unit = values.or(call.list("x"))?.iter().find(|unit| !(0.0..units as f64).contains(unit))?;
    wrong(
        format!("{name} is set to unit {unit}, and there are {units}"),
        "Pass the unit's number, such as 1, and not TEXTURE1.",
    )
}
