//! Prepares a vertex shader to be run on a mesh's rows, one point each, under transform feedback.

use std::collections::HashMap;

use afterimage_format::api::glsl::GlslType;

use super::CLIP_POSITION;
use crate::glsl::{
    lexer::{self, Token, TokenKind},
    preprocessor::line_statuses,
};

/// The attribute that carries [`Mesh::ids`](super::Mesh::ids), since a row's number is not its vertex's.
pub const IDS_ATTRIBUTE: &str = "afterimage_ids";
const OWN_MAIN: &str = "afterimage_main";
/// No GPU has room for more outputs.
const MOST_ELEMENTS: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// As the page's shader calls it.
    pub name: String,
    /// What to record. Arrays cannot be, so each element is copied to an output of its own.
    pub varying: String,
}

#[derive(Debug, PartialEq)]
pub struct Probe {
    pub vertex: String,
    /// A fragment shader that links with it and reads nothing.
    pub fragment: &'static str,
    /// `gl_Position` comes first.
    pub outputs: Vec<Output>,
    /// A shader that is only for transform feedback need not. It then counts as zero.
    pub writes_position: bool,
}

/// `extensions` are those of the page's context. The error says why the shader cannot be run apart from its draw.
pub fn probe(source: &str, extensions: &[String], is_multi_draw: bool) -> Result<Probe, String> {
    let (statuses, tokens) = (line_statuses(source, extensions), lexer::tokens(source).collect::<Vec<_>>());
    let mut rewriter = Rewriter { is_multi_draw, output_words: vec!["out", "varying"], ..Rewriter::default() };
    let mut number = 0;
    for line in tokens.split(|token| token.kind == TokenKind::Newline) {
        rewriter.add_line(line, statuses.get(number).is_none_or(|status| status.active))?;
        number += 1 + line.iter().map(|token| lexer::lines(token.text).count() - 1).sum::<usize>();
    }
    Ok(rewriter.finish())
}

#[derive(Default)]
struct Rewriter<'a> {
    is_multi_draw: bool,
    text: String,
    /// The tokens that are compiled, outside directives.
    code: Vec<&'a str>,
    /// Where the first of them lies in `text`. A declaration may go there, since no `#extension` follows.
    first_code: Option<usize>,
    needs_ids: bool,
    is_version_3: bool,
    /// Words that declare an output, macros for them included.
    output_words: Vec<&'a str>,
    /// Macros of one token, which may be an array's size.
    constants: HashMap<&'a str, &'a str>,
}

impl<'a> Rewriter<'a> {
    fn add_line(&mut self, line: &[Token<'a>], is_active: bool) -> Result<(), String> {
        let words: Vec<_> = line.iter().filter(|token| !token.is_blank()).map(|token| token.text).collect();
        if is_active {
            self.note(&words);
        }
        for token in line {
            let id = match token.text {
                _ if !is_active => None,
                "gl_VertexID" => Some('x'),
                "gl_InstanceID" => Some('y'),
                "gl_DrawID" if self.is_multi_draw => Some('z'),
                name @ ("gl_BaseVertex" | "gl_BaseInstance") => return Err(format!("it reads {name}")),
                _ => None,
            };
            self.needs_ids |= id.is_some();
            match (id, token.text) {
                (Some(component), _) => self.text += &format!("int({IDS_ATTRIBUTE}.{component})"),
                (_, "main") => self.text += OWN_MAIN,
                // WebGL 2 lacks the fragment extensions of WebGL 1, which a shared prelude may require.
                (_, "require") if words.get(1) == Some(&"extension") => self.text += "enable",
                (_, text) => self.text += text,
            }
        }
        self.text.push('\n');
        Ok(())
    }

    fn note(&mut self, words: &[&'a str]) {
        match *words {
            ["#", "version", version, ..] => self.is_version_3 = version != "100",
            ["#", "define", name, ref body @ ..] if body.iter().any(|word| self.output_words.contains(word)) => {
                self.output_words.push(name);
            }
            ["#", "define", name, value] => self.constants.extend([(name, value)]),
            [] | ["#", ..] => {}
            _ => {
                self.first_code.get_or_insert(self.text.len());
                self.code.extend(words);
            }
        }
    }

    fn finish(mut self) -> Probe {
        let (input, output, fragment) = match self.is_version_3 {
            true => ("in highp ivec4", "flat out", "#version 300 es\nvoid main() {}"),
            false => ("attribute highp vec4", "varying", "void main() {}"),
        };
        if self.needs_ids {
            self.text.insert_str(self.first_code.unwrap_or(self.text.len()), &format!("{input} {IDS_ATTRIBUTE}; "));
        }
        let plain = |name: &str| Output { name: name.into(), varying: name.into() };
        let built_in = [Some(CLIP_POSITION), self.code.iter().copied().find(|&word| word == "gl_PointSize")];
        let (mut outputs, mut copies): (Vec<_>, _) =
            (built_in.into_iter().flatten().map(plain).collect(), String::new());
        for Declared { name, glsl, size } in declared(&self.code, &self.output_words) {
            let size = size.and_then(|size| self.constants.get(size).unwrap_or(&size).parse::<usize>().ok());
            let Some((glsl, size)) = glsl.zip(size) else {
                outputs.push(plain(name));
                continue;
            };
            for element in 0..size.min(MOST_ELEMENTS) {
                let (name, varying) = (format!("{name}[{element}]"), format!("afterimage_{}", outputs.len()));
                self.text += &format!("{output} highp {glsl} {varying};\n");
                copies += &format!(" {varying} = {name};");
                outputs.push(Output { name, varying });
            }
        }
        let writes_position = lexer::tokens(&self.text).any(|token| token.text == CLIP_POSITION);
        let start = if writes_position { "" } else { "gl_Position = vec4(0); " };
        let vertex = format!("{}void main() {{ {start}{OWN_MAIN}();{copies} }}\n", self.text);
        Probe { vertex, fragment, outputs, writes_position }
    }
}

struct Declared<'a> {
    name: &'a str,
    glsl: Option<&'a str>,
    /// The token between an array's brackets.
    size: Option<&'a str>,
}

/// What the global statements with one of `keywords` declare.
fn declared<'a>(code: &[&'a str], keywords: &[&str]) -> Vec<Declared<'a>> {
    let mut depth = 0_usize;
    let outermost = code.iter().filter_map(|&word| {
        depth += usize::from(matches!(word, "(" | "{"));
        let is_inside = depth > 0;
        depth = depth.saturating_sub(usize::from(matches!(word, ")" | "}")));
        // A function's body ends a statement too.
        if depth == 0 && word == "}" { Some(";") } else { Some(word).filter(|_| !is_inside) }
    });
    let outermost: Vec<_> = outermost.collect();
    let statements = outermost.split(|&word| word == ";").filter(|it| it.iter().any(|word| keywords.contains(word)));
    statements.flat_map(declarators).collect()
}

fn declarators<'a>(statement: &[&'a str]) -> Vec<Declared<'a>> {
    let type_at = statement.iter().position(|word| GlslType::named(word).is_some());
    let size_in = |words: &[&'a str]| if let ["[", size, "]", ..] = *words { Some(size) } else { None };
    let (glsl, shared_size) = (type_at.map(|at| statement[at]), type_at.and_then(|at| size_in(&statement[at + 1..])));
    let declarator = |words: &[&'a str]| {
        let bracket = words.iter().rposition(|&word| word == "[").filter(|_| words.last() == Some(&"]"));
        let (named, brackets) = words.split_at(bracket.unwrap_or(words.len()));
        Some(Declared { name: named.last()?, glsl, size: size_in(brackets).or(shared_size) })
    };
    statement.split(|&word| word == ",").filter_map(declarator).collect()
}
