//! Suspects in the calls themselves, and in the context.

use std::collections::BTreeSet;

use afterimage_format::{file::Args, model::Context};
use serde_json::json;

use super::{Suspect, View};
use crate::{
    diff::{
        Both, Kind, Side,
        plan::{Pair, Plan},
        remedy::Remedy,
        short_place,
    },
    state::{Origin, Tracker},
    text::{Line, counted},
};

/// A write that the other capture lacks.
pub fn lone(view: &View) -> Suspect {
    let (call, stack) = (Line::call(view.call).to_string(), view.stack_of(view.write.command));
    let (kind, verb) = if view.side == Side::B { (Kind::Inserted, "inserted") } else { (Kind::Removed, "removed") };
    let place = short_place(&stack).map(|place| format!(", at {place}")).unwrap_or_default();
    let values = Both::from_fn(|side| if side == view.side { call.clone() } else { "nothing".into() });
    let message = format!("{call} was {verb}: only {:?} has it, as #{}{place}", view.side, view.write.command);
    let mut suspect = Suspect::new(kind, view.call.op.name(), "", values).saying(message);
    (suspect.cause.set_by[view.side], suspect.cause.stack) = (Some(view.write.command), stack);
    suspect.curable(Remedy { instead: Some(Vec::new()), ..view.remedy() })
}

pub fn arguments(views: &Both<View>) -> Vec<Suspect> {
    let calls = views.each(|view| view.call);
    let texts = calls.each(|call| {
        call.args().map(|(it, arg)| (it.name, Line::new().arg(&arg, true).to_string())).collect::<Vec<_>>()
    });
    let suspect = if calls.each(|call| call.op.family()).differ() {
        Suspect::new(Kind::Argument, calls.b.op.name(), "the call", calls.each(|&call| Line::call(call).to_string()))
    } else {
        let differing: Vec<_> = texts.a.iter().zip(&texts.b).filter(|(a, b)| a != b).collect();
        if differing.is_empty() {
            return Vec::new();
        }
        let values = Both::from_fn(|side| {
            differing.iter().map(|&(a, b)| Both { a, b }[side].1.as_str()).collect::<Vec<_>>().join(", ")
        });
        let names: Vec<_> = differing.iter().map(|(a, _)| a.0).collect();
        let parts: Vec<_> =
            differing.iter().map(|(a, b)| format!("`{}` was {} and is now {}", a.0, a.1, b.1)).collect();
        Suspect::new(Kind::Argument, names.join(", "), "", values).saying(format!("argument {}", parts.join(", ")))
    };
    let old = json!(Args(calls.a)).as_array().cloned().unwrap_or_default();
    let remedy = Remedy { instead: Some(vec![(calls.a.op.family(), old).into()]), ..views.b.remedy() };
    let origins = views.each(|view| Origin::Command(view.write.command as u32));
    vec![suspect.traced(views, origins, "passed", None).curable(remedy)]
}

/// What is left if no input explains a run of writes that come in another order.
pub fn reordering(plan: &Plan, pairs: &[Pair]) -> Option<Suspect> {
    let in_order: BTreeSet<_> = plan.alignment.in_order().into_iter().collect();
    let has_moved = |pair: &&Pair| pair.transpose().is_some_and(|it| !in_order.contains(&(it.a, it.b)));
    let moved: Vec<_> = pairs.iter().filter(has_moved).collect();
    let writes = plan.writes_of(**moved.first()?).transpose()?;
    let numbers = writes.each(|write| format!("#{}", write.command));
    let message = format!(
        "the order changed: {} was {} and is now {}{}",
        writes.b.op.name(),
        numbers.a,
        numbers.b,
        if moved.len() > 1 { format!(", and {} moved", counted(moved.len() - 1, "other call")) } else { String::new() }
    );
    let mut suspect = Suspect::new(Kind::Order, "order", "", numbers).saying(message);
    suspect.cause.set_by = writes.each(|write| Some(write.command));
    Some(Suspect { pair: **moved.first()?, ..suspect })
}

pub fn contexts(trackers: &mut Both<Tracker>, ends: Both<usize>) -> Vec<Suspect> {
    let now = Both::from_fn(|side| trackers[side].seek(ends[side]).context.clone());
    let starts = trackers.each(|tracker| tracker.capture().context.clone());
    let with = |side: Side, change: &dyn Fn(&mut Context)| {
        let mut context = starts[side].clone();
        change(&mut context);
        Remedy { context: Some(context), ..Remedy::new(side, 0) }
    };
    let mut found = Vec::new();
    let mut compare = |name: &str, value: fn(&Context) -> String, remedy: Option<Remedy>| {
        let values = now.each(|context| value(context));
        let subject = format!("the context's `{name}`");
        found.extend(values.differ().then(|| Suspect::new(Kind::Context, name, &subject, values).curable(remedy)));
    };
    let (old, b) = (&starts.a, |change: &dyn Fn(&mut Context)| Some(with(Side::B, change)));
    compare(
        "size",
        |it| format!("{}×{}", it.width, it.height),
        b(&|it| (it.width, it.height) = (old.width, old.height)),
    );
    compare(
        "antialias",
        |it| it.attributes.antialias.to_string(),
        b(&|it| it.attributes.antialias = old.attributes.antialias),
    );
    compare("alpha", |it| it.attributes.alpha.to_string(), b(&|it| it.attributes.alpha = old.attributes.alpha));
    compare("depth", |it| it.attributes.depth.to_string(), b(&|it| it.attributes.depth = old.attributes.depth));
    compare("stencil", |it| it.attributes.stencil.to_string(), b(&|it| it.attributes.stencil = old.attributes.stencil));
    compare("version", |it| format!("WebGL {}", it.webgl), None);

    // An extension cannot be switched off, so the capture that lacks it gets it.
    for side in [Side::B, Side::A] {
        for name in now[side.other()].extensions.iter().filter(|name| !now[side].extensions.contains(name)) {
            let values = Both::from_fn(|it| if it == side { "not enabled" } else { "enabled" }.into());
            let suspect = Suspect::new(Kind::Extension, name, &format!("extension `{name}`"), values);
            found.push(suspect.curable(with(side, &|context| context.extensions.push(name.clone()))));
        }
    }
    found
}
