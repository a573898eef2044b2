//! The stream of slots: the GLSL that writes a record, and the reader that takes it apart.
//!
//! A record starts a slot with its site's number, and its values follow. In GLSL ES 3.00 a word is a component's bits.
//! GLSL ES 1.00 has only floats to give out, so an integer takes two: its quotient by 65536, and the rest.

use super::{ASK, DISCARDED, Harness};
use crate::{
    debugger::Value,
    glsl::{
        Shader, Stage,
        types::{Basic, Leaf, Scalar},
    },
};

pub type Slot = [u32; 4];

/// How many slots of a stream to read. Each takes a run of the whole shader, so the longer that is, the fewer.
pub fn affordable(count: usize) -> usize {
    const MOST_WORK: usize = 400_000_000;
    count.min((MOST_WORK / count.max(1)).max(1000))
}

/// About how many bytes of code it takes to record these leaves of `whole`.
pub(super) fn record_size(whole: &str, leaves: &[Leaf]) -> usize {
    let size = |leaf: &Leaf| leaf.basic.components().saturating_mul(32 + whole.len() + leaf.path.len());
    leaves.iter().map(size).fold(0, usize::saturating_add)
}

/// What a rewritten shader does with its stream.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    /// It gives out the slot that is asked for.
    Probe,
    /// It keeps it, and draws as the page's shader does.
    Draw,
}

#[derive(Clone, Copy)]
pub(super) struct Writer {
    pub is_version_3: bool,
}

impl Writer {
    fn slot_type(self) -> &'static str {
        if self.is_version_3 { "uvec4" } else { "vec4" }
    }

    /// `start` runs before the page's `main`.
    pub fn harness(self, shader: &Shader, start: String, usage: Use) -> Harness {
        let (slot, ask) = (self.slot_type(), if usage == Use::Probe { ASK } else { "0" });
        let declarations = format!(
            "highp int afterimage_count = 1, afterimage_end = 0; highp {slot} afterimage_kept = {slot}(0);
void afterimage_put(highp {slot} slot) {{ afterimage_kept = afterimage_count == {ask} ? slot : afterimage_kept; afterimage_count++; }}
highp float afterimage_high(highp int whole) {{ return float(whole / 65536); }}
highp float afterimage_low(highp int whole) {{ return float(whole - whole / 65536 * 65536); }}"
        );
        let discard = format!("afterimage_end = {DISCARDED} ? afterimage_end : afterimage_count;");
        let emit = if self.is_version_3 { "afterimage_emit_bits" } else { "afterimage_emit" };
        let end = match usage {
            Use::Probe => format!("{discard} {emit}({ASK} == 0 ? {slot}(afterimage_end, 0, 0, 0) : afterimage_kept);"),
            Use::Draw if shader.stage == Stage::Fragment => format!("if ({DISCARDED}) discard;"),
            Use::Draw => String::new(),
        };
        Harness { declarations, start, discard, end }
    }

    /// The statements that record `values`, each an expression that changes nothing.
    pub fn record(self, site: usize, values: impl IntoIterator<Item = (String, Basic)>) -> String {
        let mut words = vec![site.to_string()];
        for (value, basic) in values {
            for component in basic.components_of(&value) {
                match (basic.scalar, self.is_version_3) {
                    (Scalar::Float, true) => words.push(format!("floatBitsToUint({component})")),
                    (Scalar::Int, false) => {
                        words.extend(["high", "low"].map(|it| format!("afterimage_{it}({component})")))
                    }
                    _ => words.push(component),
                }
            }
        }
        words.resize(words.len().next_multiple_of(4), "0".into());
        words.chunks(4).map(|slot| format!("afterimage_put({}({})); ", self.slot_type(), slot.join(", "))).collect()
    }
}

/// Reads the slots from number 1 on.
pub struct Reader<'a> {
    words: &'a [u32],
    is_version_3: bool,
}

impl<'a> Reader<'a> {
    pub fn new(slots: &'a [Slot], is_version_3: bool) -> Self {
        Self { words: slots.as_flattened(), is_version_3 }
    }

    /// How many slots follow, given slot 0. `None` if the shader never wrote that.
    pub fn count(header: Slot, is_version_3: bool) -> Option<usize> {
        Reader::new(&[header], is_version_3).site()?.checked_sub(1)
    }

    /// Starts on the next record.
    pub fn site(&mut self) -> Option<usize> {
        self.words = &self.words[self.words.len() % 4..];
        self.word(Scalar::Uint).map(|site| site as usize)
    }

    /// `None` if the slots end first.
    pub fn value(&mut self, basic: Basic) -> Option<Value> {
        Some(Value { basic, words: (0..basic.components()).map(|_| self.word(basic.scalar)).collect::<Option<_>>()? })
    }

    fn word(&mut self, scalar: Scalar) -> Option<u32> {
        let word = *self.words.split_off_first()?;
        let whole = |word| f32::from_bits(word) as i32;
        Some(match scalar {
            _ if self.is_version_3 => word,
            Scalar::Float => word,
            Scalar::Int => whole(word).wrapping_mul(65536).wrapping_add(whole(*self.words.split_off_first()?)) as u32,
            Scalar::Uint | Scalar::Bool => whole(word) as u32,
        })
    }
}
