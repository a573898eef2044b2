//! The variables, functions and operators that every shader has.

use super::{
    tree::{Stage, Storage},
    types::{Basic, Scalar, Struct, Type},
};

/// The draw buffers that `gl_FragData` is taken to have.
pub const DRAW_BUFFERS: usize = 8;

const VERTEX: &[(&str, &str, Storage)] = &[
    ("gl_VertexID", "int", Storage::Input),
    ("gl_InstanceID", "int", Storage::Input),
    ("gl_DrawID", "int", Storage::Input),
    ("gl_Position", "vec4", Storage::Output),
    ("gl_PointSize", "float", Storage::Output),
];

const FRAGMENT: &[(&str, &str, Storage)] = &[
    ("gl_FragCoord", "vec4", Storage::Input),
    ("gl_FrontFacing", "bool", Storage::Input),
    ("gl_PointCoord", "vec2", Storage::Input),
    ("gl_FragColor", "vec4", Storage::Output),
    ("gl_SecondaryFragColorEXT", "vec4", Storage::Output),
    ("gl_FragDepth", "float", Storage::Output),
    ("gl_FragDepthEXT", "float", Storage::Output),
];

pub fn variables(stage: Stage) -> Vec<(&'static str, Type, Storage)> {
    let listed = if stage == Stage::Vertex { VERTEX } else { FRAGMENT }.iter();
    let mut all: Vec<_> = listed.filter_map(|&(name, ty, storage)| Some((name, Type::named(ty)?, storage))).collect();
    let range = Struct::new(
        "gl_DepthRangeParameters".into(),
        ["near", "far", "diff"].map(|it| (it.into(), Type::FLOAT)).into(),
    );
    all.extend(range.map(|range| ("gl_DepthRange", Type::Struct(range), Storage::Uniform)));
    let colours = Type::Array(Box::new(Type::vector(Scalar::Float, 4)), Some(DRAW_BUFFERS));
    for name in ["gl_FragData", "gl_SecondaryFragDataEXT"].into_iter().filter(|_| stage == Stage::Fragment) {
        all.push((name, colours.clone(), Storage::Output));
    }
    all
}

/// The type of a built-in name that [`variables`] lacks.
pub fn other_variable(name: &str) -> Option<Type> {
    let is_limit = name.starts_with("gl_Max") || name.starts_with("gl_Min");
    name.starts_with("gl_").then_some(if is_limit { Type::INT } else { Type::Unknown })
}

pub fn reads_texture(function: &str) -> bool {
    function.starts_with("texelFetch") || function.starts_with("texture") && function != "textureSize"
}

#[rustfmt::skip]
const LIKE_FIRST_ARGUMENT: &[&str] = &[
    "abs", "acos", "acosh", "asin", "asinh", "atan", "atanh", "ceil", "clamp", "cos", "cosh", "cross", "dFdx", "dFdy",
    "degrees", "exp", "exp2", "faceforward", "floor", "fract", "fwidth", "interpolateAtCentroid", "interpolateAtOffset",
    "interpolateAtSample", "inverse", "inversesqrt", "log", "log2", "matrixCompMult", "max", "min", "mix", "mod", "modf",
    "normalize", "not", "pow", "radians", "reflect", "refract", "round", "roundEven", "sign", "sin", "sinh", "sqrt",
    "tan", "tanh", "trunc",
];

/// What a built-in function returns.
pub fn returned(function: &str, arguments: &[&Type]) -> Option<Type> {
    let (&first, &last) = arguments.first().zip(arguments.last())?;
    let like_first = |scalar| Some(Type::vector(scalar, first.basic()?.rows));
    let matrix = |columns, rows| Type::Basic(Basic { scalar: Scalar::Float, columns, rows });
    Some(match (function, first) {
        _ if LIKE_FIRST_ARGUMENT.contains(&function) => first.clone(),
        ("step" | "smoothstep", _) => last.clone(),
        ("length" | "distance" | "dot" | "determinant", _) => Type::FLOAT,
        ("any" | "all", _) => Type::BOOL,
        ("lessThan" | "lessThanEqual" | "greaterThan" | "greaterThanEqual", _) => like_first(Scalar::Bool)?,
        ("equal" | "notEqual" | "isnan" | "isinf", _) => like_first(Scalar::Bool)?,
        ("floatBitsToInt", _) => like_first(Scalar::Int)?,
        ("floatBitsToUint", _) => like_first(Scalar::Uint)?,
        ("intBitsToFloat" | "uintBitsToFloat", _) => like_first(Scalar::Float)?,
        ("packSnorm2x16" | "packUnorm2x16" | "packHalf2x16", _) => Type::vector(Scalar::Uint, 1),
        ("unpackSnorm2x16" | "unpackUnorm2x16" | "unpackHalf2x16", _) => Type::vector(Scalar::Float, 2),
        ("outerProduct", _) => matrix(last.basic()?.rows, first.basic()?.rows),
        ("transpose", Type::Basic(basic)) => matrix(basic.rows, basic.columns),
        ("textureSize", Type::Sampler(name)) => {
            Type::vector(Scalar::Int, if name.contains("3D") || name.contains("Array") { 3 } else { 2 })
        }
        (_, Type::Sampler(name)) if reads_texture(function) => match name.as_bytes() {
            _ if name.ends_with("Shadow") => Type::FLOAT,
            [b'i', ..] => Type::vector(Scalar::Int, 4),
            [b'u', ..] => Type::vector(Scalar::Uint, 4),
            _ => Type::vector(Scalar::Float, 4),
        },
        _ => return None,
    })
}

/// What a binary operator gives.
pub fn operated(operator: &str, left: &Type, right: &Type) -> Type {
    if matches!(operator, "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" | "^^") {
        return Type::BOOL;
    }
    let Some((a, b)) = left.basic().zip(right.basic()) else { return Type::Unknown };
    Type::Basic(match operator {
        "<<" | ">>" => a,
        _ if a.components() == 1 => b,
        "*" if b.columns > 1 && a.columns == 1 => Basic::vector(a.scalar, b.columns),
        "*" if a.columns > 1 && b.components() > 1 => Basic { columns: b.columns, ..a },
        _ => a,
    })
}
