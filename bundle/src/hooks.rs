//! Generates the page script's trampolines from the API table.
//!
//! Each function gets its own source text, because engines keep type feedback by source: a shared one would slow every idle
//! call. For the same reason, whether an object is yet to be used is a private field, which the page cannot see and which
//! is far quicker to read than a weak map.

use std::collections::BTreeMap;

use afterimage_format::{
    Op,
    api::{Effect, Kind, Owner, Watch},
};

pub fn generate() -> String {
    let mut holders = vec![("WebGLRenderingContext".into(), hooks(|owner| owner == Owner::WebGl1, true))];
    holders
        .push(("WebGL2RenderingContext".into(), hooks(|owner| matches!(owner, Owner::WebGl1 | Owner::WebGl2), false)));
    let mut owners: Vec<_> = Op::ALL.iter().map(|op| op.function().owner).collect();
    owners.dedup();
    for owner in owners {
        if let Owner::Extension(name) = owner {
            holders.push((name.to_lowercase(), hooks(|other| other == owner, false)));
        }
    }
    let table: String = holders.iter().map(|(name, hooks): &(String, _)| format!("{name}:[\n{hooks}],\n")).collect();
    format!(
        "class Hooks extends class {{ constructor(object) {{ return object; }} }} {{
#fresh;
static setFresh(object, fresh) {{ (#fresh in object ? object : new Hooks(object)).#fresh = fresh; }}
static table = {{__proto__:null,\n{table}}};
}}"
    )
}

fn hooks(is_owner: impl Fn(Owner) -> bool, webgl1: bool) -> String {
    let mut functions = BTreeMap::<_, Vec<_>>::new();
    for &op in Op::ALL.iter().filter(|op| is_owner(op.function().owner)) {
        functions.entry(op.name()).or_default().push(op);
    }
    let hook = |(name, overloads): (&str, Vec<Op>)| {
        let watched = match overloads[0].watch() {
            Watch::Always => "true".into(),
            Watch::InWebGl1 if webgl1 => "true".into(),
            Watch::Never | Watch::InWebGl1 => "watching".into(),
            Watch::WithIndexedBlending => "watching||indexedBlending".into(),
            Watch::FirstUse(index) => {
                let object = format!("a{index}");
                format!(r#"watching||typeof {object}=="object"&&{object}&&#fresh in {object}&&{object}.#fresh"#)
            }
        };
        let (named, repeat) = match (&overloads[..], overloads[0].watch()) {
            (&[op], _) if op.is_routine() => (op.stored_params().len(), repeat(op)),
            (_, Watch::FirstUse(index)) => (index + 1, String::new()),
            _ => (0, String::new()),
        };
        let params = (0..named).map(|index| format!("a{index}")).collect::<Vec<_>>().join(",");
        let meter = match overloads[0] {
            op if op.writes_targets() => format!("metering&&meter(this,{});", u8::from(op.is_draw())),
            _ => String::new(),
        };
        let overloads = overloads.iter().map(|&op| overload(op, webgl1)).collect::<Vec<_>>().join(",");
        format!(
            "[\"{name}\",[{overloads}],(n,w)=>({{{name}({params}){{{meter}{repeat}return {watched}?w.apply(this,arguments):n.apply(this,arguments)}}}})],\n"
        )
    };
    functions.into_iter().map(hook).collect()
}

/// See `capture/js/25-repeats.js`.
fn repeat(op: Op) -> String {
    let params = op.stored_params();
    let arguments = params.iter().enumerate().map(|(index, param)| match param.kind {
        Kind::Object(_) | Kind::Location => format!("&&repeatObject(a{index})"),
        kind if kind.is_list() => format!("&&repeatList({},a{index})", conversion(kind)),
        kind => format!("&&repeatNumber({},a{index})", conversion(kind)),
    });
    let (count, is_draw, arguments) = (params.len(), op.is_draw(), arguments.collect::<String>());
    let begin = format!("watching&&arguments.length=={count}&&beginRepeat(this,{},{is_draw})", op as u16);
    format!("if({begin}{arguments})return n.apply(this,arguments),endRepeat();")
}

/// See `Overload` in `capture/js/globals.d.ts`.
fn overload(op: Op, webgl1: bool) -> String {
    let params = if webgl1 { op.stored_params() } else { op.params() };
    let conversions = params.iter().map(|param| conversion(param.kind).to_string()).collect::<Vec<_>>().join(",");
    let has = |name| params.iter().any(|param| param.name == name);
    let most_elements = match op.effect() {
        _ if has("drawcount") => "-1",
        Effect::Clear | Effect::State if has("values") => "4",
        _ => "1/0",
    };
    format!("[{},[{conversions}],{},{most_elements}]", op as u16, op.stored_params().len())
}

/// The constants of `capture/js/20-arguments.js`.
fn conversion(kind: Kind) -> u8 {
    match kind {
        Kind::Int | Kind::IntSetting => 0,
        Kind::Uint | Kind::Enum(_) => 1,
        Kind::Long => 2,
        Kind::Float | Kind::FloatSetting => 3,
        Kind::Skip | Kind::OptionalSkip => 4,
        Kind::OptionalLength => 5,
        Kind::Bool => 6,
        Kind::Object(_) | Kind::Location => 7,
        Kind::Text => 8,
        Kind::Floats => 9,
        Kind::Ints => 10,
        Kind::Uints | Kind::Enums => 11,
        Kind::Texts => 12,
        Kind::View => 13,
        Kind::ViewOrNull => 14,
        Kind::Bytes => 15,
        Kind::Image => 16,
    }
}
