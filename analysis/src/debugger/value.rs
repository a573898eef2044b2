//! A scalar, a vector or a matrix that a shader computed.

use afterimage_format::call::special_float_name;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    glsl::types::{Basic, Scalar},
    text::{self, Line, Span},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Value {
    pub basic: Basic,
    /// The bits of each component, column by column.
    pub words: Vec<u32>,
}

impl Value {
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.words.iter().map(|&word| match self.basic.scalar {
            Scalar::Float => f32::from_bits(word).into(),
            Scalar::Int => word.cast_signed().into(),
            Scalar::Uint | Scalar::Bool => word.into(),
        })
    }

    pub fn is_finite(&self) -> bool {
        self.numbers().all(f64::is_finite)
    }

    /// Truth values are 0 and 1. A float is the double that equals it, or a name where JSON has no such number.
    pub fn json(&self) -> impl Iterator<Item = serde_json::Value> {
        self.numbers().map(|number| match self.basic.scalar {
            Scalar::Float if number.is_nan() => json!("NaN"),
            Scalar::Float if number.is_infinite() => json!(special_float_name(number)),
            Scalar::Float => json!(number),
            _ => json!(number as i64),
        })
    }

    /// Floats have the fewest digits that tell them from their neighbours.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.numbers().map(|number| match self.basic.scalar {
            Scalar::Float if number.is_nan() => "NaN".into(),
            Scalar::Float => text::float(number as f32),
            Scalar::Bool => (number != 0.0).to_string(),
            _ => number.to_string(),
        })
    }

    /// With every digit. A matrix is laid out in rows.
    pub fn line(&self) -> Line {
        if self.basic.columns == 1 {
            return self.coloured(self.to_string());
        }
        let (texts, rows) = (self.texts().collect::<Vec<_>>(), usize::from(self.basic.rows));
        Line::new()
            .with(Span::Matrix((0..rows).map(|row| texts.iter().skip(row).step_by(rows).cloned().collect()).collect()))
    }

    /// On one line, with at most five significant digits.
    pub fn brief(&self) -> Line {
        let is_float = self.basic.scalar == Scalar::Float;
        self.coloured(self.grouped(self.texts().map(|it| if is_float { text::rounded(&it) } else { it }).collect()))
    }

    fn coloured(&self, text: String) -> Line {
        if self.is_finite() { Line::new().number(text) } else { Line::new().warning(text) }
    }

    fn grouped(&self, texts: Vec<String>) -> String {
        let group = |items: &[String]| if let [one] = items { one.clone() } else { format!("({})", items.join(", ")) };
        group(&texts.chunks(self.basic.rows.max(1).into()).map(group).collect::<Vec<_>>())
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.grouped(self.texts().collect()))
    }
}
