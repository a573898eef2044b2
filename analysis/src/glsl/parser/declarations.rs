//! Declarations of variables, structs, uniform blocks and functions.

use super::{Meaning, Parser, Result};
use crate::glsl::{
    tree::{Definition, Expr, Function, Stage, Storage, Variable},
    types::{Struct, Type},
};

const QUALIFIERS: [&str; 11] =
    ["highp", "mediump", "lowp", "const", "in", "out", "inout", "attribute", "varying", "uniform", "invariant"];
const QUALIFIERS_OF_3: [&str; 4] = ["layout", "flat", "smooth", "centroid"];
/// Qualifiers that extensions add. Elsewhere they are ordinary names.
const QUALIFIERS_OF_EXTENSIONS: [&str; 2] = ["sample", "noperspective"];

/// The variables that a declaration makes, and its initialisers.
#[derive(Default)]
pub(super) struct Declared {
    pub variables: Vec<usize>,
    pub exprs: Vec<Expr>,
}

struct Qualifiers<'a>(Vec<&'a str>);

impl Qualifiers<'_> {
    fn has(&self, word: &str) -> bool {
        self.0.contains(&word)
    }

    fn storage(&self, stage: Stage) -> Storage {
        match stage {
            _ if self.has("uniform") => Storage::Uniform,
            _ if self.has("in") || self.has("attribute") => Storage::Input,
            Stage::Fragment if self.has("varying") => Storage::Input,
            _ if self.has("out") || self.has("varying") => Storage::Output,
            _ => Storage::Global,
        }
    }
}

fn variable(name: &str, ty: Type, storage: Storage, is_initialised: bool) -> Variable {
    Variable { name: name.into(), ty, storage, previous: None, is_initialised, constant: Vec::new() }
}

impl<'a> Parser<'a> {
    fn is_at_qualifier(&self) -> bool {
        let word = self.peek();
        QUALIFIERS.contains(&word)
            || self.is_version_3 && QUALIFIERS_OF_3.contains(&word)
            || QUALIFIERS_OF_EXTENSIONS.contains(&word) && matches!(self.ahead(1), "in" | "out" | "centroid" | "sample")
    }

    pub(super) fn is_at_declaration(&self) -> bool {
        let after_type = || match self.ahead(1) {
            "[" => (2..).find(|&count| matches!(self.ahead(count), "]" | "")).map_or("", |count| self.ahead(count + 1)),
            next => next,
        };
        self.is_at_qualifier()
            || matches!(self.peek(), "struct" | "precision")
            || self.type_named(self.peek()).is_some() && after_type() != "("
    }

    fn qualifiers(&mut self) -> Result<Qualifiers<'a>> {
        let mut found = Vec::new();
        while self.is_at_qualifier() {
            let word = self.identifier()?;
            if word == "layout" {
                self.skip_past(")")?;
            }
            found.push(word);
        }
        Ok(Qualifiers(found))
    }

    pub(super) fn type_specifier(&mut self) -> Result<Type> {
        let ty = if self.eat("struct") {
            let name = if self.peek() == "{" { "struct" } else { self.identifier()? };
            let ty = self.nested(|parser| parser.fields(name))?;
            if let Type::Struct(known) = &ty {
                self.symbols.structs.push(known.clone());
                self.name(name, Meaning::Struct(known.clone()));
            }
            ty
        } else {
            let ty = self.type_named(self.peek()).ok_or_else(|| self.unexpected("a type"))?;
            self.at += 1;
            ty
        };
        self.brackets(ty)
    }

    fn brackets(&mut self, element: Type) -> Result<Type> {
        if !self.eat("[") {
            return Ok(element);
        }
        let length = if self.peek() == "]" { None } else { self.assignment()?.constant.first().copied() };
        self.expect("]")?;
        Ok(Type::Array(Box::new(element), length.map(|length| length as usize)))
    }

    /// The braces of a struct or a block.
    fn fields(&mut self, name: &str) -> Result<Type> {
        self.expect("{")?;
        let mut fields = Vec::new();
        while !self.eat("}") {
            self.qualifiers()?;
            let ty = self.type_specifier()?;
            loop {
                fields.push((self.identifier()?.into(), self.brackets(ty.clone())?));
                if !self.eat(",") {
                    break self.expect(";")?;
                }
            }
        }
        Struct::new(name.into(), fields).map(Type::Struct).ok_or_else(|| self.fault("structs are nested too deeply"))
    }

    /// A declaration with its semicolon, or a function.
    pub(super) fn declaration(&mut self, is_global: bool) -> Result<Declared> {
        let start = self.at;
        let qualifiers = self.qualifiers()?;
        let storage = if is_global { qualifiers.storage(self.stage) } else { Storage::Local };
        if matches!(self.peek(), ";" | "precision") || qualifiers.0 == ["invariant"] && is_global {
            return self.skip_past(";").map(|()| Declared::default());
        }
        let ty = if storage == Storage::Uniform && self.peek() != "struct" && self.ahead(1) == "{" {
            self.uniform_block()?
        } else {
            self.type_specifier()?
        };
        if is_global && self.is_at_identifier() && self.ahead(1) == "(" {
            return self.function(start, ty).map(|()| Declared::default());
        }
        let mut declared = Declared::default();
        while !self.eat(";") {
            if !declared.variables.is_empty() && !self.eat(",") {
                return Err(self.unexpected("`,` or `;`"));
            }
            self.declarator(&ty, storage, qualifiers.has("const"), &mut declared)?;
        }
        Ok(declared)
    }

    /// The members of a block with no instance name are variables of their own.
    fn uniform_block(&mut self) -> Result<Type> {
        let name = self.identifier()?;
        let ty = self.fields(name)?;
        if let (Type::Struct(block), ";") = (&ty, self.peek()) {
            for (name, ty) in &block.fields {
                self.declare(variable(name, ty.clone(), Storage::Uniform, false));
            }
        }
        Ok(ty)
    }

    fn declarator(&mut self, ty: &Type, storage: Storage, is_const: bool, declared: &mut Declared) -> Result<()> {
        let name = self.identifier()?;
        let mut new = variable(name, self.brackets(ty.clone())?, storage, self.eat("="));
        if new.is_initialised {
            let value = self.assignment()?;
            if let (Type::Array(_, length @ None), Type::Array(_, given)) = (&mut new.ty, &value.ty) {
                *length = *given;
            }
            new.constant = if is_const { value.constant.clone() } else { Vec::new() };
            declared.exprs.push(value);
        }
        declared.variables.push(self.declare(new));
        Ok(())
    }

    /// The condition of a loop, which may declare a variable.
    pub(super) fn condition(&mut self, declared: &mut Declared) -> Result<()> {
        if !self.is_at_declaration() {
            return self.expression().map(|condition| declared.exprs.push(condition));
        }
        self.qualifiers()?;
        let ty = self.type_specifier()?;
        self.declarator(&ty, Storage::Local, false, declared)
    }

    fn function(&mut self, start: usize, returns: Type) -> Result<()> {
        let (written, name) = (start..self.at, self.identifier()?);
        self.scoped(|parser| {
            let (signature, parameters): (Vec<_>, _) = parser.list(Self::parameter)?.into_iter().unzip();
            let known = parser.function_taking(name, &signature.iter().map(|(ty, _)| ty).collect::<Vec<_>>());
            let function = known.unwrap_or(parser.symbols.functions.len());
            let new = Function { name: name.into(), returns, parameters: signature };
            parser.symbols.functions.extend(known.is_none().then_some(new));
            let head = start..parser.at;
            if parser.peek() != "{" {
                return parser.expect(";");
            }
            let body = parser.block(start)?;
            parser.definitions.push(Definition { function, parameters, returns: written, head, end: parser.at, body });
            Ok(())
        })
    }

    fn parameter(&mut self) -> Result<((Type, bool), Option<usize>)> {
        let qualifiers = self.qualifiers()?;
        let ty = self.type_specifier()?;
        let name = self.is_at_identifier().then(|| self.identifier()).transpose()?;
        let ty = self.brackets(ty)?;
        let declared =
            name.map(|name| self.declare(variable(name, ty.clone(), Storage::Local, !qualifiers.has("out"))));
        Ok(((ty, qualifiers.has("out") || qualifiers.has("inout")), declared))
    }
}
