//! Numbers that lie at regular steps in some bytes.

use afterimage_format::{Arg, api::constants::*};
use serde::{Deserialize, Serialize};

use crate::{
    sheet::{Cell, Heading},
    state::Pointer,
    text::Line,
};

/// How one number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Element {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F16,
    F32,
}

impl Element {
    pub fn of(data_type: u32) -> Option<Self> {
        Some(match data_type {
            BYTE => Self::I8,
            UNSIGNED_BYTE => Self::U8,
            SHORT => Self::I16,
            UNSIGNED_SHORT => Self::U16,
            INT => Self::I32,
            UNSIGNED_INT => Self::U32,
            HALF_FLOAT | HALF_FLOAT_OES => Self::F16,
            FLOAT => Self::F32,
            _ => return None,
        })
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32)
    }

    fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32)
    }

    /// The integer that normalises to 1.
    pub fn greatest(self) -> f64 {
        f64::from(u32::MAX >> (32 - 8 * self.bytes() + usize::from(self.is_signed())))
    }

    /// The number that `bytes` starts with.
    pub fn read(self, bytes: &[u8]) -> Option<f64> {
        Some(match self {
            Self::I8 => bytes.first()?.cast_signed().into(),
            Self::U8 => (*bytes.first()?).into(),
            Self::I16 => i16::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::U16 => u16::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::I32 => i32::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::U32 => u32::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::F16 => half(u16::from_le_bytes(*bytes.first_chunk()?)).into(),
            Self::F32 => f32::from_le_bytes(*bytes.first_chunk()?).into(),
        })
    }

    /// The bytes of a value as a 32-bit element.
    pub fn word(self, value: f64) -> [u8; 4] {
        if self.is_float() { (value as f32).to_le_bytes() } else { (value as i64 as u32).to_le_bytes() }
    }
}

/// Moved into a float's place, a half's bits are 2^112 too small, whether normal or not.
fn half(bits: u16) -> f32 {
    let (sign, rest) = (u32::from(bits >> 15) << 31, u32::from(bits & 0x7fff) << 13);
    let is_finite = bits & 0x7c00 != 0x7c00;
    f32::from_bits(sign | rest | if is_finite { 0 } else { 0x7f80_0000 }) * f32::from_bits((127 + 112) << 23)
}

/// One vector in each row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub element: Element,
    pub components: usize,
    pub normalized: bool,
    /// The components share one element, in 10, 10, 10 and 2 bits.
    pub packed: bool,
    pub offset: u64,
    pub stride: u64,
}

impl Field {
    /// Tightly packed from the first byte.
    pub fn new(name: impl ToString, element: Element, components: usize) -> Self {
        let stride = (element.bytes() * components) as u64;
        Self { name: name.to_string(), element, components, normalized: false, packed: false, offset: 0, stride }
    }

    pub fn of_pointer(name: &str, pointer: &Pointer) -> Option<Self> {
        let (element, packed) = match pointer.data_type {
            INT_2_10_10_10_REV => (Element::I32, true),
            UNSIGNED_INT_2_10_10_10_REV => (Element::U32, true),
            plain => (Element::of(plain)?, false),
        };
        let normalized = pointer.normalized && !element.is_float();
        let tight = Self::new(name, element, pointer.size.clamp(1, 4) as usize);
        let field = Self { normalized, packed, offset: pointer.offset, ..tight };
        Some(Self { stride: if pointer.stride == 0 { field.bytes() } else { pointer.stride.into() }, ..field })
    }

    /// Of one row's vector.
    pub fn bytes(&self) -> u64 {
        (self.element.bytes() * if self.packed { 1 } else { self.components }) as u64
    }

    /// How many whole rows `length` bytes hold.
    pub fn rows_in(&self, length: usize) -> usize {
        let spare = (length as u64).checked_sub(self.offset.saturating_add(self.bytes()));
        spare.map_or(0, |spare| (spare / self.stride.max(1)) as usize + 1)
    }

    /// `None` past the end of the bytes.
    pub fn value(&self, bytes: &[u8], row: usize, component: usize) -> Option<f64> {
        let start = (row as u64).checked_mul(self.stride)?.checked_add(self.offset)?;
        let vector = bytes.get(usize::try_from(start).ok()?..)?.get(..self.bytes() as usize)?;
        let (stored, greatest) = match self.packed {
            true => self.unpacked(self.element.read(vector)? as i64, component),
            false => (self.element.read(vector.get(component * self.element.bytes()..)?)?, self.element.greatest()),
        };
        Some(if self.normalized { (stored / greatest).max(-1.0) } else { stored })
    }

    fn unpacked(&self, word: i64, component: usize) -> (f64, f64) {
        let steps = if component == 3 { 4 } else { 1024 };
        let greatest = if self.element.is_signed() { steps / 2 - 1 } else { steps - 1 };
        let bits = word >> (10 * component) & (steps - 1);
        ((if bits > greatest { bits - steps } else { bits }) as f64, greatest as f64)
    }

    /// With the defaults of a vertex attribute for the components that it lacks.
    pub fn vector(&self, bytes: &[u8], row: usize) -> [f32; 4] {
        let given = |component| self.value(bytes, row, component).filter(|_| component < self.components);
        std::array::from_fn(|component| given(component).unwrap_or(f64::from(component == 3)) as f32)
    }

    fn shows_floats(&self) -> bool {
        self.normalized || self.element.is_float()
    }

    pub fn headings(&self) -> impl Iterator<Item = Heading> {
        let width = if self.shows_floats() { 12 } else { 2 + 2 * self.element.bytes() };
        ["x", "y", "z", "w"].into_iter().take(self.components).map(move |axis| match self.components {
            1 => Heading::numbers(&self.name, width),
            _ => Heading::numbers(format!("{}.{axis}", self.name), width),
        })
    }

    pub fn cells(&self, bytes: &[u8], row: usize) -> impl Iterator<Item = Cell> {
        (0..self.components).map(move |component| match self.value(bytes, row, component) {
            None => Cell::default(),
            Some(value) if !value.is_finite() => Line::new().arg(&Arg::Float(value as f32), true).into(),
            Some(value) if self.shows_floats() => Cell::plain(crate::text::float(value as f32)),
            Some(value) => Cell::plain(value),
        })
    }
}
