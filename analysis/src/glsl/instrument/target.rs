//! What a statement writes, as the smallest part of a variable that can be named again afterwards.

use std::collections::BTreeSet;

use crate::glsl::{
    Shader,
    tree::{Expr, ExprKind, Statement, Storage},
    types::Type,
};

/// An array index that only the run knows.
#[derive(Clone, Debug, PartialEq)]
pub struct Index {
    pub text: String,
    /// The leaves of each element, and the number of elements.
    pub stride: usize,
    pub length: usize,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub variable: usize,
    /// Such as `[{}].color`, with `{}` for each of `indices`.
    pub path: String,
    pub indices: Vec<Index>,
    /// The number of its first leaf in the variable, if every index were 0.
    pub first_leaf: usize,
    pub ty: Type,
}

impl Target {
    pub fn whole(shader: &Shader, variable: usize) -> Self {
        let ty = shader.symbols.variables[variable].ty.clone();
        Self { variable, path: String::new(), indices: Vec::new(), first_leaf: 0, ty }
    }

    /// What these expressions write. `declared` are the variables that their statement declares.
    pub(super) fn all(shader: &Shader, exprs: &[Expr], declared: &[usize]) -> Vec<Self> {
        let all: Vec<_> = exprs.iter().flat_map(Expr::all).collect();
        let places: Vec<_> = all.iter().flat_map(|expr| written(shader, expr)).collect();
        let changed: BTreeSet<_> =
            places.iter().filter_map(|place| root(place)).chain(declared.iter().copied()).collect();
        let calls = all.iter().any(|expr| expr.callee().is_some());
        let is_steady = |index: &Expr| {
            let may_change =
                |it| changed.contains(&it) || calls && shader.symbols.variables[it].storage != Storage::Local;
            index.all().iter().all(|it| it.callee().is_none() && !it.variable().is_some_and(may_change))
        };
        let (targets, mut seen) =
            (places.iter().filter_map(|place| Self::of(shader, place, &is_steady)), BTreeSet::new());
        targets.map(|(target, _)| target).filter(|target| seen.insert(target.text(shader))).collect()
    }

    /// Also says whether the target is the expression itself, and not something larger that holds it.
    fn of(shader: &Shader, place: &Expr, is_steady: &impl Fn(&Expr) -> bool) -> Option<(Self, bool)> {
        if let Some(variable) = place.variable() {
            return Some((Self::whole(shader, variable), true));
        }
        let (mut target, is_exact) = Self::of(shader, place.operands.first()?, is_steady)?;
        match (&place.kind, &target.ty, place.operands.get(1)) {
            (ExprKind::Field(name), Type::Struct(known), _) if is_exact => {
                let before = known.fields.iter().take_while(|(field, _)| field != name);
                target.first_leaf =
                    before.map(|(_, it)| it.leaf_count()).fold(target.first_leaf, usize::saturating_add);
                target.path += &format!(".{name}");
            }
            (ExprKind::Index, Type::Array(element, length), Some(index)) if is_exact && is_steady(index) => {
                let (stride, length) = (element.leaf_count(), length.unwrap_or(usize::MAX));
                if let [constant] = index.constant[..] {
                    target.first_leaf = target.first_leaf.saturating_add(stride.saturating_mul(constant as usize));
                    target.path += &format!("[{constant}]");
                } else {
                    let words: Vec<_> = shader.words[index.tokens.clone()].iter().map(|word| &*word.text).collect();
                    target.indices.push(Index { text: words.join(" "), stride, length });
                    target.path += "[{}]";
                }
            }
            _ => return Some((target, false)),
        }
        Some((Self { ty: place.ty.clone(), ..target }, true))
    }

    /// Whether its variable was declared before `statement`.
    pub(super) fn is_outside(&self, statement: &Statement) -> bool {
        statement.declared.binary_search(&self.variable).is_err()
    }

    pub fn path_with(&self, indices: impl IntoIterator<Item = String>) -> String {
        indices.into_iter().fold(self.path.clone(), |path, index| path.replacen("{}", &index, 1))
    }

    /// The GLSL that reads it.
    pub(super) fn text(&self, shader: &Shader) -> String {
        shader.symbols.variables[self.variable].name.clone()
            + &self.path_with(self.indices.iter().map(|it| it.text.clone()))
    }
}

/// The operands that an expression itself writes.
fn written<'a>(shader: &Shader, expr: &'a Expr) -> Vec<&'a Expr> {
    let is_written = |index: usize| match &expr.kind {
        ExprKind::Assign => index == 0,
        ExprKind::Builtin(name) => name == "modf" && index == 1,
        ExprKind::Call(function) => shader.symbols.functions[*function].parameters[index].1,
        _ => false,
    };
    expr.operands.iter().enumerate().filter(|&(index, _)| is_written(index)).map(|(_, operand)| operand).collect()
}

fn root(place: &Expr) -> Option<usize> {
    std::iter::successors(Some(place), |inner| inner.operands.first()).last()?.variable()
}
