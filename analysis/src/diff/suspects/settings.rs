//! Suspects among the uniforms and the fixed-function state.

use std::collections::{BTreeMap, BTreeSet};

use afterimage_format::{
    Arg, Op,
    api::{
        Effect, GlEnum,
        glsl::Scalar,
        state::{CAPABILITIES, INDEXED_SETTERS, SETTERS},
    },
    constants::*,
};
use serde_json::json;

use super::{Suspect, View, value_text};
use crate::{
    diff::{Both, Kind, remedy::Order},
    edit::{as_json, setting_call},
    state::{Fact, Origin, typed},
    text::counted,
};

/// Whether a setting can bear on a write's result.
pub fn setting_applies(op: Op, pname: u32, is_enabled: impl Fn(u32) -> bool) -> bool {
    let setter = SETTERS.iter().find(|setter| setter.pnames.contains(&pname)).map(|setter| setter.op);
    match (setter, op.effect()) {
        (Some(Op::scissor), _) => is_enabled(SCISSOR_TEST),
        (None, _) if pname == SCISSOR_TEST => true,
        (Some(Op::pixelStorei), _) | (_, Effect::Copy) => false,
        (Some(Op::clearColor | Op::clearDepth | Op::clearStencil), _) => op == Op::clear,
        (Some(Op::colorMask | Op::depthMask | Op::stencilMaskSeparate), Effect::Clear) => true,
        (_, Effect::Clear) => pname == RASTERIZER_DISCARD,
        (Some(Op::blendColor | Op::blendEquationSeparate | Op::blendFuncSeparate), _) => is_enabled(BLEND),
        (Some(Op::stencilFuncSeparate | Op::stencilMaskSeparate | Op::stencilOpSeparate), _) => {
            is_enabled(STENCIL_TEST)
        }
        (Some(Op::depthFunc | Op::depthMask), _) => is_enabled(DEPTH_TEST),
        (Some(Op::cullFace), _) => is_enabled(CULL_FACE),
        (Some(Op::polygonOffset), _) => is_enabled(POLYGON_OFFSET_FILL),
        (Some(Op::sampleCoverage), _) => is_enabled(SAMPLE_COVERAGE),
        _ => true,
    }
}

/// Unlike `==`, it takes NaN for itself and tells -0 from 0.
fn differ(values: Both<&[Arg]>) -> bool {
    values.each(|values| value_text(values)).differ()
}

/// One for each function that would put some settings back.
pub fn settings(views: &Both<View>) -> Vec<Suspect> {
    let states = views.each(|view| &view.state);
    let is_enabled = |capability| states.a.settings.is_enabled(capability) || states.b.settings.is_enabled(capability);
    let all = CAPABILITIES.iter().map(|&(pname, _)| pname).chain(SETTERS.iter().flat_map(|it| it.pnames).copied());
    let own = states.a.settings.indexed_names().chain(states.b.settings.indexed_names());
    let own = own.filter(|&(_, index)| index > 0).map(|(pname, index)| (pname, Some(index)));
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (pname, index) in all.map(|pname| (pname, None)).chain(own).collect::<BTreeSet<_>>() {
        let facts = states.each(|state| {
            let set = state.settings.for_draw_buffer(pname, index.unwrap_or(0))?;
            Some(Fact { value: set.value.as_setting(pname), origin: set.origin })
        });
        let Some(facts) = facts.transpose().filter(|facts| differ(facts.each(|fact| &fact.value[..]))) else {
            continue;
        };
        if setting_applies(views.b.call.op, pname, |it| index.is_some() || is_enabled(it)) {
            // Both faces of a stencil setting go together, since WebGL refuses most draws where they differ.
            let setter = SETTERS.iter().find(|setter| setter.pnames.contains(&pname)).map(|setter| setter.op);
            groups.entry((setter.ok_or(pname), index)).or_default().push((pname, facts));
        }
    }
    groups.into_iter().map(|((setter, index), group)| setting(views, setter.ok(), index, &group)).collect()
}

fn setting(views: &Both<View>, setter: Option<Op>, index: Option<u32>, group: &[(u32, Both<Fact>)]) -> Suspect {
    let prefix = index.map(|index| format!("drawBuffer[{index}].")).unwrap_or_default();
    let names: Vec<_> = group.iter().map(|&(pname, _)| format!("{prefix}{}", GlEnum(pname))).collect();
    let texts = Both::from_fn(|side| group.iter().map(|(_, it)| value_text(&it[side].value)).collect::<Vec<_>>());
    let parts = (0..group.len()).map(|it| format!("`{}` was {} and is now {}", names[it], texts.a[it], texts.b[it]));
    let function = setter.map_or("enable", |op| op.name().trim_end_matches("Separate"));
    let message = format!("{function}: {}", parts.collect::<Vec<_>>().join(", "));
    let origins = Both::from_fn(|side| group.iter().map(|(_, it)| it[side].origin).max().unwrap_or_default());
    let orders = Both::from_fn(|side| {
        let order = |(pname, facts): &(u32, Both<Fact>)| {
            let call = setting_call(&views[side].state, &GlEnum(*pname).to_string(), as_json(&facts[side].value))?;
            index.map_or(Some(call.clone().into()), |index| for_draw_buffer(call, index))
        };
        group.iter().map(order).collect::<Option<Vec<_>>>()
    });
    let mut remedy = views.b.remedy();
    let remedy = orders.transpose().map(|orders| {
        (remedy.before, remedy.after) = (orders.a, orders.b);
        remedy
    });
    let suspect = Suspect::new(Kind::State, names.join(", "), "", texts.each(|texts| texts.join(", ")));
    suspect.saying(message).set_by(views, origins).curable(remedy)
}

fn for_draw_buffer((op, mut args): (Op, Vec<serde_json::Value>), index: u32) -> Option<Order> {
    let (op, at) = match op {
        Op::enable => (Op::enableiOES, 1),
        Op::disable => (Op::disableiOES, 1),
        _ => (INDEXED_SETTERS.iter().find(|&&(_, shared)| shared == op)?.0, 0),
    };
    args.insert(at, json!(index));
    Some((op, args).into())
}

impl View<'_> {
    /// The value of a uniform, or of one element of an array.
    pub(super) fn uniform(&self, name: &str) -> Option<Fact> {
        let program = self.state.program()?;
        let (slot, element) = program.executable.as_ref()?.find(name)?;
        let (set, scalar) = (program.uniform(slot, element), program.uniforms()[slot].glsl.scalar);
        Some(Fact { value: set.value.iter().map(|&word| typed(scalar, word)).collect(), origin: set.origin })
    }

    pub(super) fn uniform_order(&self, name: &str, value: &[Arg]) -> Option<Order> {
        setting_call(&self.state, &format!("uniform.{name}"), as_json(value)).map(Into::into)
    }
}

/// One for each uniform, with all the elements of an array. Samplers are compared by what they sample.
pub fn uniforms(views: &Both<View>) -> Vec<Suspect> {
    let slots = views.b.state.program().map_or(&[][..], |program| program.uniforms());
    let slots = slots.iter().filter(|slot| !matches!(slot.glsl.scalar, Scalar::Sampler(_)));
    slots.filter_map(|slot| uniform(views, (0..slot.elements).map(|element| slot.element_name(element)))).collect()
}

pub fn uniform(views: &Both<View>, elements: impl Iterator<Item = String>) -> Option<Suspect> {
    let facts = elements.filter_map(|name| Some((views.each(|view| view.uniform(&name)).transpose()?, name)));
    let is_changed = |it: &Both<Fact>| it.a.value.len() == it.b.value.len() && differ(it.each(|it| &it.value[..]));
    let changed: Vec<_> = facts.filter(|(facts, _)| is_changed(facts)).collect();
    let (first, name) = changed.first()?;
    let mut remedy = views.b.remedy();
    for (facts, name) in &changed {
        remedy.before.extend(views.b.uniform_order(name, &facts.a.value));
        remedy.after.extend(views.b.uniform_order(name, &facts.b.value));
    }
    let mut suspect = Suspect::of_values(Kind::Uniform, name, "uniform", first.each(|fact| &fact.value[..]));
    if changed.len() > 1 {
        suspect = suspect.adding(format!(" ({} differ too)", counted(changed.len() - 1, "more element")));
    }
    suspect = suspect.set_by(views, first.each(|fact| fact.origin)).curable(remedy);
    for view in [&views.a, &views.b].into_iter().filter(|view| first[view.side].origin == Origin::Default) {
        let missed = view.state.link_in_use(view.capture).map_or(&[][..], |link| &link.missed);
        if let [name] | [name, _] | [name, _, _] = missed {
            suspect = suspect.adding(format!("; {:?} looked up `{name}`, which the program lacks", view.side));
        }
    }
    Some(suspect)
}
