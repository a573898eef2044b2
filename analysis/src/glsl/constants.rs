//! Works out the constant expressions that size and index arrays. What is beyond it stays unknown, as an empty list.

use super::{
    condition,
    tree::{Expr, ExprKind},
    types::{Scalar, Type, swizzle},
};

/// The type and value of a number or a truth value.
pub fn literal(text: &str) -> Option<(Type, f64)> {
    let is_unsigned = text.ends_with(['u', 'U']);
    Some(match (text, condition::integer(text)) {
        ("true" | "false", _) => (Type::BOOL, f64::from(text == "true")),
        _ if !text.starts_with(|first: char| first.is_ascii_digit() || first == '.') => return None,
        (_, Some(value)) if is_unsigned => (Type::vector(Scalar::Uint, 1), value.cast_unsigned().into()),
        (_, Some(value)) => (Type::INT, value.into()),
        _ => (Type::FLOAT, text.trim_end_matches(['f', 'F']).parse::<f32>().ok()?.into()),
    })
}

/// The components of an expression whose operands are worked out.
pub fn fold(kind: &ExprKind, operands: &[Expr], ty: &Type) -> Option<Vec<f64>> {
    let basic = ty.basic().filter(|basic| basic.columns == 1)?;
    let all: Vec<_> = operands.iter().map(|operand| &operand.constant[..]).collect();
    let values = match (kind, &all[..]) {
        (ExprKind::Length, _) if let Type::Array(_, length) = operands.first()?.ty => vec![length? as f64],
        _ if all.iter().any(|values| values.is_empty()) => return None,
        (ExprKind::Construct, &[&[value]]) => vec![value; basic.components()],
        (ExprKind::Construct, _) => all.concat().get(..basic.components())?.to_vec(),
        (ExprKind::Field(name), [all]) => {
            swizzle(name)?.iter().map(|&it| all.get(it).copied()).collect::<Option<_>>()?
        }
        (ExprKind::Index, &[all, &[index]]) => vec![*all.get(index as usize)?],
        (ExprKind::Conditional, &[&[condition], yes, no]) => if condition == 0.0 { no } else { yes }.to_vec(),
        (ExprKind::Operator(name) | ExprKind::Builtin(name), _) => {
            let scalars: Vec<_> =
                all.iter().map(|it| if let [one] = **it { Some(one) } else { None }).collect::<Option<_>>()?;
            let is_float = operands.first()?.ty.basic()?.scalar == Scalar::Float;
            vec![apply(name, &scalars, is_float)?]
        }
        _ => return None,
    };
    let convert = |value: f64| match basic.scalar {
        Scalar::Float => f64::from(value as f32),
        Scalar::Bool => f64::from(value != 0.0),
        Scalar::Int | Scalar::Uint => value.trunc(),
    };
    Some(values.into_iter().map(convert).collect())
}

fn apply(name: &str, values: &[f64], is_float: bool) -> Option<f64> {
    Some(match (name, values) {
        ("+", &[a]) => a,
        ("-", &[a]) => -a,
        ("!", &[a]) => f64::from(a == 0.0),
        ("abs", &[a]) => a.abs(),
        ("floor", &[a]) => a.floor(),
        ("ceil", &[a]) => a.ceil(),
        ("sqrt", &[a]) => a.sqrt(),
        ("exp2", &[a]) => a.exp2(),
        ("pow", &[a, b]) => a.powf(b),
        ("min", &[a, b]) => a.min(b),
        ("max", &[a, b]) => a.max(b),
        ("clamp", &[a, least, most]) => a.max(least).min(most),
        ("+", &[a, b]) => a + b,
        ("-", &[a, b]) => a - b,
        ("*", &[a, b]) => a * b,
        ("/", &[a, b]) if b != 0.0 => a / b,
        ("%" | "<<" | ">>" | "&" | "|" | "^" | "==" | "!=" | "<" | ">" | "<=" | ">=", &[a, b]) if !is_float => {
            condition::operate(name, a as i32, b as i32)?.into()
        }
        _ => return None,
    })
}
