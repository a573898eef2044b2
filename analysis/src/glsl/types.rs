//! The types of expressions and variables.

use std::{fmt, rc::Rc};

use afterimage_format::api::glsl::{self, GlslType};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Basic {
    pub scalar: Scalar,
    /// 1, except for matrices.
    pub columns: u8,
    pub rows: u8,
}

#[derive(Debug)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<(String, Type)>,
    /// See [`Type::leaf_count`]. It is kept, since structs that share members multiply.
    leaf_count: usize,
    depth: usize,
}

#[derive(Clone, Debug)]
pub enum Type {
    Basic(Basic),
    Sampler(&'static str),
    Struct(Rc<Struct>),
    /// The length is `None` if it is a constant that only the compiler can work out.
    Array(Box<Type>, Option<usize>),
    Void,
    /// Of something that an extension adds.
    Unknown,
}

/// A basic value inside a larger one.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    /// What picks it, such as `[2].color`. Empty for the whole.
    pub path: String,
    pub basic: Basic,
}

/// WebGL allows four levels of structs.
const MOST_DEPTH: usize = 8;

impl Basic {
    pub const fn vector(scalar: Scalar, rows: u8) -> Self {
        Self { scalar, columns: 1, rows }
    }

    pub fn components(self) -> usize {
        usize::from(self.columns) * usize::from(self.rows)
    }

    /// The type as a declaration of ours starts.
    pub fn declared(self) -> String {
        if self.scalar == Scalar::Bool { self.to_string() } else { format!("highp {self}") }
    }

    /// An expression for each component of `value`, column by column.
    pub fn components_of(self, value: &str) -> impl Iterator<Item = String> {
        (0..self.columns).flat_map(move |column| {
            (0..self.rows).map(move |row| match (self.columns, self.rows) {
                (1, 1) => value.into(),
                (1, _) => format!("{value}[{row}]"),
                _ => format!("{value}[{column}][{row}]"),
            })
        })
    }
}

impl Struct {
    /// `None` if it is nested too deeply.
    pub fn new(name: String, fields: Vec<(String, Type)>) -> Option<Rc<Self>> {
        let leaf_count = fields.iter().map(|(_, field)| field.leaf_count()).fold(0, usize::saturating_add);
        let depth = 1 + fields.iter().map(|(_, field)| field.depth()).max().unwrap_or(0);
        (depth <= MOST_DEPTH).then(|| Rc::new(Self { name, fields, leaf_count, depth }))
    }
}

impl Type {
    pub const BOOL: Self = Self::vector(Scalar::Bool, 1);
    pub const INT: Self = Self::vector(Scalar::Int, 1);
    pub const FLOAT: Self = Self::vector(Scalar::Float, 1);

    pub const fn vector(scalar: Scalar, rows: u8) -> Self {
        Self::Basic(Basic::vector(scalar, rows))
    }

    /// A type that is a keyword.
    pub fn named(name: &str) -> Option<Self> {
        let known = match name {
            "void" => return Some(Self::Void),
            "mat2x2" | "mat3x3" | "mat4x4" => GlslType::named(&name[..4])?,
            _ => GlslType::named(name)?,
        };
        let scalar = match known.scalar {
            glsl::Scalar::Sampler(_) => return Some(Self::Sampler(known.name)),
            glsl::Scalar::Float => Scalar::Float,
            glsl::Scalar::Int => Scalar::Int,
            glsl::Scalar::Uint => Scalar::Uint,
            glsl::Scalar::Bool => Scalar::Bool,
        };
        Some(Self::Basic(Basic { scalar, columns: known.columns, rows: known.rows }))
    }

    pub fn basic(&self) -> Option<Basic> {
        if let Self::Basic(basic) = self { Some(*basic) } else { None }
    }

    /// Whether the two may be the same. What is not known matches anything.
    pub fn matches(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) | (Self::Void, Self::Void) => true,
            (Self::Basic(a), Self::Basic(b)) => a == b,
            (Self::Sampler(a), Self::Sampler(b)) => a == b,
            (Self::Struct(a), Self::Struct(b)) => Rc::ptr_eq(a, b),
            (Self::Array(a, m), Self::Array(b, n)) => a.matches(b) && m.zip(*n).is_none_or(|(m, n)| m == n),
            _ => false,
        }
    }

    /// The type of `value[i]`.
    pub fn element(&self) -> Option<Self> {
        Some(match self {
            Self::Array(element, _) => (**element).clone(),
            Self::Basic(Basic { scalar, columns: 1, rows: 2.. }) => Self::vector(*scalar, 1),
            Self::Basic(Basic { scalar, columns: 2.., rows }) => Self::vector(*scalar, *rows),
            Self::Unknown => Self::Unknown,
            _ => return None,
        })
    }

    /// The type of `value.name`.
    pub fn field(&self, name: &str) -> Option<Self> {
        match self {
            Self::Struct(known) => known.fields.iter().find(|(field, _)| field == name).map(|(_, it)| it.clone()),
            &Self::Basic(Basic { scalar, columns: 1, rows }) => {
                let is_valid = swizzle(name)?.iter().all(|&component| component < rows.into());
                is_valid.then(|| Self::vector(scalar, name.len() as u8))
            }
            Self::Unknown => Some(Self::Unknown),
            _ => None,
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Struct(known) => known.depth,
            Self::Array(element, _) => element.depth(),
            _ => 0,
        }
    }

    /// How many leaves it has. Samplers, and what is not known, have none.
    pub fn leaf_count(&self) -> usize {
        match self {
            Self::Basic(_) => 1,
            Self::Struct(known) => known.leaf_count,
            Self::Array(element, length) => element.leaf_count().saturating_mul(length.unwrap_or(0)),
            _ => 0,
        }
    }

    /// Its first leaves, until they have `most` components.
    pub fn leaves(&self, mut most: usize) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.add_leaves(String::new(), &mut most, &mut leaves);
        leaves
    }

    fn add_leaves(&self, path: String, room: &mut usize, leaves: &mut Vec<Leaf>) {
        match self {
            _ if *room == 0 || self.leaf_count() == 0 => {}
            &Self::Basic(basic) => {
                *room = room.saturating_sub(basic.components());
                leaves.push(Leaf { path, basic });
            }
            Self::Struct(known) => {
                known.fields.iter().for_each(|(name, field)| field.add_leaves(format!("{path}.{name}"), room, leaves));
            }
            Self::Array(element, length) => {
                for index in 0..length.unwrap_or(0).min(*room) {
                    element.add_leaves(format!("{path}[{index}]"), room, leaves);
                }
            }
            _ => {}
        }
    }
}

/// The components that a name such as `xzy` picks.
pub fn swizzle(name: &str) -> Option<Vec<usize>> {
    let mut sets = ["xyzw", "rgba", "stpq"].into_iter().filter(|_| name.len() <= 4);
    sets.find_map(|set| name.chars().map(|letter| set.find(letter)).collect())
}

impl fmt::Display for Basic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, prefix) = [("float", ""), ("int", "i"), ("uint", "u"), ("bool", "b")][self.scalar as usize];
        match (self.columns, self.rows) {
            (1, 1) => f.write_str(name),
            (1, rows) => write!(f, "{prefix}vec{rows}"),
            (columns, rows) if columns == rows => write!(f, "mat{rows}"),
            (columns, rows) => write!(f, "mat{columns}x{rows}"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Basic(basic) => basic.fmt(f),
            Self::Sampler(name) => f.write_str(name),
            Self::Struct(known) => f.write_str(&known.name),
            Self::Array(element, Some(length)) => write!(f, "{element}[{length}]"),
            Self::Array(element, None) => write!(f, "{element}[]"),
            Self::Void => f.write_str("void"),
            Self::Unknown => f.write_str("an unknown type"),
        }
    }
}
