//! Follows a uniform's zero through `main`, to tell a forgotten factor from an offset that is left at its default.

use std::collections::HashMap;

use afterimage_format::object::split_element;

use crate::glsl::{
    Shader,
    tree::{Block, Expr, ExprKind, Kind, Statement, Storage},
    types::swizzle,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Harm {
    Collapsed,
    Black,
    Transparent,
    /// The shader divides by it, or normalises it.
    NotANumber,
}

/// A bit for each component that is certainly zero. A value that is no vector has all or none.
type Zeros = u8;
const ALL: Zeros = 0b1111;

/// Those that give zero when their first argument is.
const KEEP_ZERO: [&str; 12] =
    ["abs", "asin", "floor", "fract", "inverse", "length", "mod", "pow", "radians", "sin", "sqrt", "transpose"];

pub fn harm(vertex: &Shader, fragment: &Shader, uniform: &str) -> Option<Harm> {
    let anyway = harms(vertex, fragment, "");
    harms(vertex, fragment, uniform).into_iter().find(|harm| !anyway.contains(harm))
}

fn harms(vertex: &Shader, fragment: &Shader, uniform: &str) -> Vec<Harm> {
    let vertex = Run::new(vertex, uniform, &HashMap::new());
    let outputs = vertex.outputs();
    let fragment = Run::new(fragment, uniform, &outputs);
    let colours = fragment.outputs();
    let colour = |bits: Zeros| colours.len() == 1 && colours.values().all(|zeros| zeros & bits == bits);
    let position = outputs.get("gl_Position").copied().unwrap_or(0);
    let harms = [
        (position & 0b1011 != 0, Harm::Collapsed),
        (vertex.divides || fragment.divides, Harm::NotANumber),
        (colour(0b0111), Harm::Black),
        (colour(0b1000), Harm::Transparent),
    ];
    harms.into_iter().filter_map(|(holds, harm)| holds.then_some(harm)).collect()
}

struct Run<'a> {
    shader: &'a Shader,
    uniform: &'a str,
    variables: HashMap<usize, Zeros>,
    divides: bool,
}

impl<'a> Run<'a> {
    fn new(shader: &'a Shader, uniform: &'a str, inputs: &HashMap<&str, Zeros>) -> Self {
        let variables = shader.symbols.variables.iter().enumerate().filter(|(_, it)| it.storage == Storage::Input);
        let variables = variables.filter_map(|(index, it)| Some((index, *inputs.get(it.name.as_str())?))).collect();
        let mut run = Self { shader, uniform, variables, divides: false };
        run.block(&shader.definitions[shader.main].body);
        run
    }

    fn outputs(&self) -> HashMap<&'a str, Zeros> {
        let all = self.variables.iter().map(|(&index, &zeros)| (&self.shader.symbols.variables[index], zeros));
        all.filter(|(it, _)| it.storage == Storage::Output).map(|(it, zeros)| (it.name.as_str(), zeros)).collect()
    }

    /// Returns whether its end is always reached.
    fn block(&mut self, block: &Block) -> bool {
        block.statements.iter().all(|statement| match statement.kind {
            Kind::Simple => {
                let values: Vec<_> = statement.exprs.iter().map(|expr| self.value(expr)).collect();
                let declared =
                    statement.declared.iter().filter(|&&it| self.shader.symbols.variables[it].is_initialised);
                self.variables.extend(declared.copied().zip(values));
                true
            }
            Kind::Block => statement.blocks.iter().all(|block| self.block(block)),
            _ => {
                let inner = || statement.blocks.iter().flat_map(Block::all_statements);
                inner().chain([statement]).flat_map(Statement::all_exprs).for_each(|expr| self.forget_written(expr));
                let returns = inner().any(|it| it.kind == Kind::Return);
                self.variables.retain(|_, _| !returns);
                !returns
            }
        })
    }

    fn forget_written(&mut self, expr: &Expr) {
        let symbols = &self.shader.symbols;
        let written = match expr.kind {
            ExprKind::Assign => expr.operands.iter().take(1).collect(),
            ExprKind::Call(function) => {
                let is_safe =
                    |index: usize| matches!(symbols.variables[index].storage, Storage::Local | Storage::Input);
                self.variables.iter_mut().filter(|(index, _)| !is_safe(**index)).for_each(|(_, zeros)| *zeros = 0);
                let arguments = expr.operands.iter().zip(&symbols.functions[function].parameters);
                arguments.filter(|(_, (_, is_out))| *is_out).map(|(argument, _)| argument).collect()
            }
            _ => Vec::new(),
        };
        self.variables.extend(written.into_iter().filter_map(root).map(|variable| (variable, 0)));
    }

    /// The name under which WebGL lists the uniform that an expression picks.
    fn path(&self, expr: &Expr) -> Option<String> {
        match (&expr.kind, &expr.operands[..]) {
            (&ExprKind::Variable(index), _) => Some(&self.shader.symbols.variables[index])
                .filter(|it| it.storage == Storage::Uniform)
                .map(|it| it.name.clone()),
            (ExprKind::Field(name), [whole]) => Some(format!("{}.{name}", self.path(whole)?)),
            (ExprKind::Index, [whole, index]) => Some(format!("{}[{}]", self.path(whole)?, index.constant.first()?)),
            _ => None,
        }
    }

    fn value(&mut self, expr: &Expr) -> Zeros {
        if self.path(expr).is_some_and(|path| split_element(&path).0 == self.uniform) {
            return ALL;
        }
        if !expr.constant.is_empty() && expr.constant.iter().all(|&it| it == 0.0) {
            return ALL;
        }
        let branches = expr.kind == ExprKind::Conditional
            || matches!(&expr.kind, ExprKind::Operator(it) if it == "&&" || it == "||");
        if branches {
            expr.all().into_iter().for_each(|inner| self.forget_written(inner));
            return 0;
        }
        let operands: Vec<_> = expr.operands.iter().map(|operand| self.value(operand)).collect();
        let zeros = match (&expr.kind, &operands[..]) {
            (ExprKind::Variable(index), _) => self.variables.get(index).copied().unwrap_or(0),
            (ExprKind::Field(name), &[whole]) if width(&expr.operands[0]).is_some() => {
                (0..).zip(swizzle(name).unwrap_or_default()).map(|(to, from): (u8, _)| (whole >> from & 1) << to).sum()
            }
            (ExprKind::Field(_) | ExprKind::Index, [ALL, ..]) => ALL,
            (ExprKind::Construct, _) => constructed(expr, &operands),
            (ExprKind::Operator(sign), &[only]) if sign != "!" && sign != "~" => only,
            (ExprKind::Operator(operator), &[a, b]) => self.combine(operator, expr, [a, b]),
            (ExprKind::Builtin(name), _) => self.builtin(name, &operands),
            (ExprKind::Assign, &[before, given]) => self.assign(expr, [before, given]),
            _ => {
                self.forget_written(expr);
                0
            }
        };
        padded(zeros, expr)
    }

    fn combine(&mut self, operator: &str, expr: &Expr, [a, b]: [Zeros; 2]) -> Zeros {
        let has_matrix = expr.operands.iter().any(|operand| width(operand).is_none());
        self.divides |= operator == "/" && b == ALL;
        match operator {
            "*" if a == ALL || b == ALL => ALL,
            // A transform takes all points with one x and y to one line.
            "*" if has_matrix => 0,
            "*" => a | b,
            "/" => a,
            "+" | "-" => a & b,
            _ => 0,
        }
    }

    fn builtin(&mut self, name: &str, arguments: &[Zeros]) -> Zeros {
        self.divides |= matches!(name, "normalize" | "inversesqrt" | "inverse") && arguments == [ALL];
        match (name, arguments) {
            ("dot" | "cross", [ALL, _] | [_, ALL]) => ALL,
            ("max" | "min" | "clamp" | "mix", &[a, b, ..]) => a & b,
            (_, &[first, ..]) if KEEP_ZERO.contains(&name) && (first == ALL || name != "length") => first,
            _ => 0,
        }
    }

    fn assign(&mut self, expr: &Expr, [before, given]: [Zeros; 2]) -> Zeros {
        let place = &expr.operands[0];
        let zeros = match self.shader.words.get(place.tokens.end).map_or("", |word| word.text.as_str()) {
            "=" => given,
            operator => self.combine(operator.trim_end_matches('='), expr, [before, given]),
        };
        let whole = match (&place.kind, &place.operands[..]) {
            (ExprKind::Variable(_), _) => zeros,
            (ExprKind::Field(name), [vector]) if width(vector).is_some() && vector.variable().is_some() => {
                let picked = (0..).zip(swizzle(name).unwrap_or_default());
                let set = |whole: Zeros, (from, to): (u8, usize)| whole & !(1 << to) | (zeros >> from & 1) << to;
                padded(picked.fold(self.value(vector), set), vector)
            }
            _ => 0,
        };
        self.variables.extend(root(place).map(|variable| (variable, whole)));
        zeros
    }
}

fn root(place: &Expr) -> Option<usize> {
    std::iter::successors(Some(place), |part| part.operands.first()).find_map(Expr::variable)
}

/// The components of a scalar or a vector.
fn width(expr: &Expr) -> Option<u8> {
    expr.ty.basic().filter(|basic| basic.columns == 1).map(|basic| basic.rows)
}

/// Makes a value that is wholly zero `ALL`, whatever its width, so that a scalar spreads over a vector.
fn padded(zeros: Zeros, expr: &Expr) -> Zeros {
    let own = ALL >> (4 - width(expr).unwrap_or(4).min(4));
    match zeros & own {
        part if part == own => ALL,
        part if width(expr).is_some() => part,
        _ => 0,
    }
}

fn constructed(expr: &Expr, arguments: &[Zeros]) -> Zeros {
    if arguments.iter().all(|&zeros| zeros == ALL) {
        return ALL;
    }
    let each = expr.operands.iter().zip(arguments);
    let components =
        each.flat_map(|(argument, &zeros)| (0..width(argument).unwrap_or(4)).map(move |nth| zeros >> nth & 1));
    (0..4).zip(components).map(|(to, is_zero): (u8, _)| is_zero << to).sum()
}
