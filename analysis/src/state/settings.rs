//! Context state that is plain numbers: what `enable` and the setters of the API table write.

use std::collections::BTreeMap;

use afterimage_format::{
    Arg, Op,
    api::{
        Group, Kind,
        constants::*,
        state::{INDEXED_SETTERS, SETTERS, Setter},
    },
};

use super::{Origin, Set};

/// Up to four numbers: one setting's value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Numbers {
    words: [f64; 4],
    len: u8,
}

impl FromIterator<f64> for Numbers {
    fn from_iter<I: IntoIterator<Item = f64>>(words: I) -> Self {
        let mut numbers = Self::default();
        for (slot, word) in numbers.words.iter_mut().zip(words) {
            *slot = word;
            numbers.len += 1;
        }
        numbers
    }
}

impl std::ops::Deref for Numbers {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.words[..self.len.into()]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    values: BTreeMap<u32, Set<Numbers>>,
    /// By name and draw buffer: what `OES_draw_buffers_indexed` set since the last call for all draw buffers.
    indexed: BTreeMap<(u32, u32), Set<Numbers>>,
    /// Whether the blend colour keeps values outside 0 to 1.
    pub(super) float_targets: bool,
}

impl Settings {
    /// What `getParameter(pname)` gives, if any call has set it.
    pub fn get(&self, pname: u32) -> Option<Set<Numbers>> {
        self.for_draw_buffer(pname, 0)
    }

    pub fn for_draw_buffer(&self, pname: u32, index: u32) -> Option<Set<Numbers>> {
        self.indexed.get(&(pname, index)).or_else(|| self.values.get(&pname)).copied()
    }

    pub fn number(&self, pname: u32) -> Option<f64> {
        self.get(pname)?.value.first().copied()
    }

    pub fn is_enabled(&self, capability: u32) -> bool {
        self.number(capability).map_or(capability == DITHER, |on| on != 0.0)
    }

    /// Each name that has a value of its own for some draw buffer, with that buffer's index.
    pub fn indexed_names(&self) -> impl Iterator<Item = (u32, u32)> {
        self.indexed.keys().copied()
    }

    /// Returns whether anything changed, or `None` if `op` is no setter.
    pub(super) fn apply(&mut self, op: Op, words: &[f64], origin: Origin) -> Option<bool> {
        let mut set = |op, index, words: &[f64]| self.apply_setter(op, index, words, origin);
        let both = f64::from(FRONT_AND_BACK);
        match (op, words) {
            (Op::stencilFunc, &[func, value, mask]) => set(Op::stencilFuncSeparate, None, &[both, func, value, mask]),
            (Op::stencilMask, &[mask]) => set(Op::stencilMaskSeparate, None, &[both, mask]),
            (Op::stencilOp, &[fail, zfail, zpass]) => set(Op::stencilOpSeparate, None, &[both, fail, zfail, zpass]),
            (Op::blendEquation, &[mode]) => set(Op::blendEquationSeparate, None, &[mode, mode]),
            (Op::blendFunc, &[src, dst]) => set(Op::blendFuncSeparate, None, &[src, dst, src, dst]),
            (Op::polygonOffset, &[factor, units]) => set(Op::polygonOffsetClampEXT, None, &[factor, units, 0.0]),
            (Op::blendEquationiOES, &[at, mode]) => set(Op::blendEquationSeparate, Some(at as u32), &[mode, mode]),
            (Op::blendFunciOES, &[at, src, dst]) => set(Op::blendFuncSeparate, Some(at as u32), &[src, dst, src, dst]),
            (Op::enable | Op::enableiOES | Op::disable | Op::disableiOES, [capability, index @ ..]) => {
                let on = f64::from(matches!(op, Op::enable | Op::enableiOES));
                Some(self.store(*capability as u32, index.first().map(|&index| index as u32), &[on], origin))
            }
            _ => match (INDEXED_SETTERS.iter().find(|(indexed, _)| *indexed == op), words) {
                (Some(&(_, general)), [index, rest @ ..]) => set(general, Some(*index as u32), rest),
                _ => set(op, None, words),
            },
        }
    }

    fn apply_setter(&mut self, op: Op, index: Option<u32>, words: &[f64], origin: Origin) -> Option<bool> {
        let first = *words.first()? as u32;
        let is_picked = |selector| selector == first || first == FRONT_AND_BACK && matches!(selector, FRONT | BACK);
        let mut changed = None;
        for setter in SETTERS.iter().filter(|setter| setter.op == op && setter.selector.is_none_or(is_picked)) {
            let values = &words[usize::from(setter.selector.is_some())..];
            for (&pname, value) in setter.pnames.iter().zip(values.chunks(words_each(setter))) {
                *changed.get_or_insert(false) |= self.store(pname, index, value, origin);
            }
        }
        changed
    }

    fn store(&mut self, pname: u32, index: Option<u32>, words: &[f64], origin: Origin) -> bool {
        let value: Numbers = words.iter().map(|&word| self.as_stored(pname, word)).collect();
        let before = match index {
            Some(index) => {
                let before = self.for_draw_buffer(pname, index);
                self.indexed.insert((pname, index), Set { value, origin });
                before
            }
            None => {
                let own_values = self.indexed.extract_if((pname, 0)..=(pname, u32::MAX), |_, _| true);
                let differed = own_values.filter(|(_, own)| own.value != value).count() > 0;
                self.values.insert(pname, Set { value, origin }).filter(|_| !differed)
            }
        };
        before.is_none_or(|before| before.value != value)
    }

    fn as_stored(&self, pname: u32, word: f64) -> f64 {
        match (pname, value_kind(pname)) {
            (DEPTH_RANGE | DEPTH_CLEAR_VALUE | SAMPLE_COVERAGE_VALUE, _) => single(word).clamp(0.0, 1.0),
            (BLEND_COLOR, _) if !self.float_targets => single(word).clamp(0.0, 1.0),
            (STENCIL_REF | STENCIL_BACK_REF, _) => word.clamp(0.0, 255.0),
            (_, Kind::Bool) => f64::from(word != 0.0),
            (_, Kind::Float) => single(word),
            _ => word,
        }
    }
}

/// Rounds as passing a number to a `GLfloat` does.
pub(super) fn single(word: f64) -> f64 {
    f64::from(word as f32)
}

fn words_each(setter: &Setter) -> usize {
    (setter.op.params().len() - usize::from(setter.selector.is_some())) / setter.pnames.len()
}

/// The type of each number in a setting. A name that no setter has is a capability.
fn value_kind(pname: u32) -> Kind {
    let param = SETTERS.iter().find_map(|setter| {
        let nth = setter.pnames.iter().position(|&known| known == pname)?;
        setter.op.params().get(usize::from(setter.selector.is_some()) + nth)
    });
    match (pname, param.map(|param| param.kind)) {
        (UNPACK_FLIP_Y_WEBGL | UNPACK_PREMULTIPLY_ALPHA_WEBGL, _) | (_, None) => Kind::Bool,
        (_, Some(kind)) => Group::of_setting(pname).map_or(kind, Kind::Enum),
    }
}

impl Numbers {
    /// The numbers as values of the setting `pname`.
    pub fn as_setting(&self, pname: u32) -> Vec<Arg<'static>> {
        let kind = value_kind(pname);
        let typed = |&word: &f64| match kind {
            Kind::Bool => Arg::Bool(word != 0.0),
            Kind::Float => Arg::Float(word as f32),
            Kind::Enum(group) => Arg::Enum(word as u32, group),
            _ => Arg::Int(word as i64),
        };
        self.iter().map(typed).collect()
    }
}
