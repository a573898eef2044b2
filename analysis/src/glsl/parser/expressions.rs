//! Expressions.

use super::{Meaning, Parser, Result};
use crate::glsl::{
    builtins, constants,
    tree::{Expr, ExprKind},
    types::Type,
};

/// A chain of operators nests too, though the parser does not recurse for it.
const MOST_HEIGHT: usize = 400;

const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|="];

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 11] = [
    &["||"],
    &["^^"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

impl Parser<'_> {
    /// An expression from token `start` to the last one read.
    fn node(&self, start: usize, kind: ExprKind, ty: Type, operands: Vec<Expr>) -> Result<Expr> {
        let height = 1 + operands.iter().map(|operand| operand.height).max().unwrap_or(0);
        if height > MOST_HEIGHT {
            return Err(self.fault("the expression is too long"));
        }
        let constant = constants::fold(&kind, &operands, &ty).unwrap_or_default();
        Ok(Expr { kind, operands, ty, tokens: start..self.at, constant, height })
    }

    pub(super) fn expression(&mut self) -> Result<Expr> {
        let (start, mut left) = (self.at, self.assignment()?);
        while self.eat(",") {
            let right = self.assignment()?;
            left = self.node(start, ExprKind::Operator(",".into()), right.ty.clone(), vec![left, right])?;
        }
        Ok(left)
    }

    /// An expression with no comma outside its parentheses.
    pub(super) fn assignment(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            let (start, first) = (parser.at, parser.binary(0)?);
            parser.after_operand(start, first)
        })
    }

    fn after_operand(&mut self, start: usize, first: Expr) -> Result<Expr> {
        if self.eat("?") {
            let yes = self.expression()?;
            self.expect(":")?;
            let no = self.assignment()?;
            return self.node(start, ExprKind::Conditional, yes.ty.clone(), vec![first, yes, no]);
        }
        if ASSIGNMENTS.iter().any(|operator| self.eat(operator)) {
            let value = self.assignment()?;
            return self.node(start, ExprKind::Assign, first.ty.clone(), vec![first, value]);
        }
        Ok(first)
    }

    fn binary(&mut self, least: usize) -> Result<Expr> {
        let (start, mut left) = (self.at, self.unary()?);
        while let Some(level) = (least..OPERATORS.len()).find(|&level| OPERATORS[level].contains(&self.peek())) {
            let operator = self.peek();
            self.at += 1;
            let right = self.nested(|parser| parser.binary(level + 1))?;
            let ty = builtins::operated(operator, &left.ty, &right.ty);
            left = self.node(start, ExprKind::Operator(operator.into()), ty, vec![left, right])?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expr> {
        let start = self.at;
        let kind = match self.peek() {
            "++" | "--" => ExprKind::Assign,
            operator @ ("+" | "-" | "!" | "~") => ExprKind::Operator(operator.into()),
            _ => return self.primary().and_then(|primary| self.postfix(primary)),
        };
        self.at += 1;
        let operand = self.nested(Self::unary)?;
        self.node(start, kind, operand.ty.clone(), vec![operand])
    }

    fn postfix(&mut self, mut value: Expr) -> Result<Expr> {
        let start = value.tokens.start;
        loop {
            let (kind, ty, index) = if self.eat("[") {
                let index = self.expression()?;
                self.expect("]")?;
                let ty = value.ty.element().ok_or_else(|| self.fault(format!("{} cannot be indexed", value.ty)))?;
                (ExprKind::Index, ty, Some(index))
            } else if self.eat(".") {
                let name = self.identifier()?;
                if name == "length" && self.eat("(") {
                    self.expect(")")?;
                    (ExprKind::Length, Type::INT, None)
                } else {
                    let missing = || self.fault(format!("{} has no field `{name}`", value.ty));
                    (ExprKind::Field(name.into()), value.ty.field(name).ok_or_else(missing)?, None)
                }
            } else if self.eat("++") || self.eat("--") {
                (ExprKind::Assign, value.ty.clone(), None)
            } else {
                return Ok(value);
            };
            value = self.node(start, kind, ty, [value].into_iter().chain(index).collect())?;
        }
    }

    fn primary(&mut self) -> Result<Expr> {
        let (start, text) = (self.at, self.peek());
        if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            return Ok(Expr { tokens: start..self.at, ..inner });
        }
        if self.type_named(text).is_some() {
            self.construct()
        } else if self.is_at_identifier() && self.ahead(1) == "(" {
            self.call()
        } else {
            self.atom()
        }
    }

    fn atom(&mut self) -> Result<Expr> {
        let (start, text) = (self.at, self.peek());
        let (kind, ty, constant) = match (self.meaning(text), constants::literal(text)) {
            (_, Some((ty, value))) => (ExprKind::Atom, ty, vec![value]),
            (Some(&Meaning::Variable(index)), _) => {
                let variable = &self.symbols.variables[index];
                (ExprKind::Variable(index), variable.ty.clone(), variable.constant.clone())
            }
            _ if let Some(ty) = builtins::other_variable(text) => (ExprKind::Atom, ty, Vec::new()),
            _ if self.is_at_identifier() => return Err(self.fault(format!("`{text}` is not in scope"))),
            _ => return Err(self.unexpected("a value")),
        };
        self.at += 1;
        Ok(Expr { constant, ..self.node(start, kind, ty, Vec::new())? })
    }

    fn construct(&mut self) -> Result<Expr> {
        let (start, ty) = (self.at, self.type_specifier()?);
        let arguments = self.arguments()?;
        let ty = if let Type::Array(element, _) = ty { Type::Array(element, Some(arguments.len())) } else { ty };
        self.node(start, ExprKind::Construct, ty, arguments)
    }

    fn call(&mut self) -> Result<Expr> {
        let (start, name) = (self.at, self.identifier()?);
        let arguments = self.arguments()?;
        let types: Vec<_> = arguments.iter().map(|argument| &argument.ty).collect();
        let (kind, ty) = match self.function_taking(name, &types) {
            Some(function) => (ExprKind::Call(function), self.symbols.functions[function].returns.clone()),
            None => (ExprKind::Builtin(name.into()), builtins::returned(name, &types).unwrap_or(Type::Unknown)),
        };
        self.node(start, kind, ty, arguments)
    }

    /// GLSL ES converts no argument, so an overload is picked by its exact types.
    pub(super) fn function_taking(&self, name: &str, types: &[&Type]) -> Option<usize> {
        self.symbols.functions.iter().position(|function| {
            function.name == name
                && function.parameters.len() == types.len()
                && function.parameters.iter().zip(types).all(|((ty, _), given)| ty.matches(given))
        })
    }

    fn arguments(&mut self) -> Result<Vec<Expr>> {
        self.list(Self::assignment)
    }

    /// Items between parentheses. `(void)` holds none.
    pub(super) fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect("(")?;
        self.at += usize::from(self.peek() == "void" && self.ahead(1) == ")");
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.unexpected("`,` or `)`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }
}
