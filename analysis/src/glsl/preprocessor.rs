//! Follows the directives of a shader: which lines are compiled, what the compiler calls them, and what it reads.

use super::{
    Fault, Span,
    condition::evaluate,
    lexer::{self, Token, TokenKind},
    macros::{Expander, Macro, Macros, Piece},
};

/// How many tokens the macros of one shader may make.
const MOST_EXPANDED: usize = 1_000_000;

/// A token that the compiler reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Preprocessed {
    /// With every macro expanded.
    pub words: Vec<Word>,
    pub is_version_3: bool,
    /// The `#extension` and `#pragma` lines that apply.
    pub directives: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineStatus {
    /// False inside a branch that is not taken. The directives around such a branch count as active.
    pub active: bool,
    /// The number that logs give the line, which `#line` changes.
    pub reported: i64,
}

/// The macros of GLSL ES 1.00 that are defined while a WebGL extension is enabled.
const WEBGL1_MACROS: [(&str, &str); 5] = [
    ("OES_standard_derivatives", "GL_OES_standard_derivatives"),
    ("EXT_frag_depth", "GL_EXT_frag_depth"),
    ("EXT_shader_texture_lod", "GL_EXT_shader_texture_lod"),
    ("WEBGL_draw_buffers", "GL_EXT_draw_buffers"),
    ("WEBGL_blend_func_extended", "GL_EXT_blend_func_extended"),
];

const OTHER_MACROS: [(&str, &str); 7] = [
    ("WEBGL_multi_draw", "GL_ANGLE_multi_draw"),
    ("WEBGL_clip_cull_distance", "GL_ANGLE_clip_cull_distance"),
    ("OVR_multiview2", "GL_OVR_multiview2"),
    ("EXT_conservative_depth", "GL_EXT_conservative_depth"),
    ("OES_sample_variables", "GL_OES_sample_variables"),
    ("OES_shader_multisample_interpolation", "GL_OES_shader_multisample_interpolation"),
    ("NV_shader_noperspective_interpolation", "GL_NV_shader_noperspective_interpolation"),
];

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// None of its `#if`'s branches is taken yet.
    Waiting,
    Passed,
    /// Its condition is not valid, so every branch shows.
    Unknown,
}

struct Preprocessor<'a> {
    macros: Macros<'a>,
    branches: Vec<Branch>,
    next_number: i64,
    /// How many more tokens macros may make in conditions.
    budget: usize,
}

/// One status for each line. `extensions` are the WebGL extensions that are enabled.
pub fn line_statuses(source: &str, extensions: &[String]) -> Vec<LineStatus> {
    let (mut preprocessor, mut statuses) = (Preprocessor::new(extensions), Vec::new());
    let tokens: Vec<_> = lexer::tokens(source).collect();
    for line in tokens.split(|token| token.kind == TokenKind::Newline) {
        let count = line_count(line);
        let (first, was_active) = (preprocessor.next_number, preprocessor.is_active(0));
        let active = preprocessor.follow(line).unwrap_or(was_active);
        statuses.extend((first..first + count).map(|reported| LineStatus { active, reported }));
    }
    statuses
}

/// How many lines a logical line takes, whether or not its line break is among its tokens.
fn line_count(line: &[Token]) -> i64 {
    1 + i64::from(line.iter().filter(|token| token.kind != TokenKind::Newline).map(line_breaks).sum::<u32>())
}

fn line_breaks(token: &Token) -> u32 {
    lexer::lines(token.text).count() as u32 - 1
}

pub fn preprocess(source: &str, extensions: &[String]) -> Result<Preprocessed, Fault> {
    let (mut out, mut pending, mut budget) = (Preprocessed::default(), Vec::new(), MOST_EXPANDED);
    let (mut preprocessor, statuses) = (Preprocessor::new(extensions), line_statuses(source, extensions));
    let (tokens, mut number, mut start) = (lexer::tokens(source).collect::<Vec<_>>(), 1, 0);
    for line in tokens.split_inclusive(|token| token.kind == TokenKind::Newline) {
        let (first, mut pieces) = (number, Vec::new());
        for token in line {
            let span = Span { line: number, last_line: number, start, end: start + token.text.len() };
            pieces.extend((!token.is_blank()).then(|| Piece::new(token.text, span)));
            (number, start) = (number + line_breaks(token), span.end);
        }
        let words: Vec<_> = pieces.iter().map(|piece| piece.text).collect();
        match words[..] {
            _ if !preprocessor.is_active(0) => {}
            // An invocation may span lines, so code waits until the macros are about to change.
            ["#", "define" | "undef", ..] => {
                out.words.extend(preprocessor.expand(std::mem::take(&mut pending), &statuses, &mut budget)?);
            }
            ["#", "version", version, ..] => out.is_version_3 = version != "100",
            ["#", "extension" | "pragma", ..] => out.directives.push(format!("#{}", words[1..].join(" "))),
            ["#", ..] => {}
            _ => pending.extend(pieces),
        }
        preprocessor.follow(line);
        if preprocessor.branches.last() == Some(&Branch::Unknown) && preprocessor.is_active(0) {
            return Err(Fault::new(first, "this condition cannot be evaluated"));
        }
    }
    out.words.extend(preprocessor.expand(pending, &statuses, &mut budget)?);
    Ok(out)
}

/// What the compiler would read if `text` stood on a line of `source`.
pub fn expand_at(source: &str, extensions: &[String], line: u32, text: &str) -> Result<Vec<Word>, Fault> {
    let (mut preprocessor, mut number) = (Preprocessor::new(extensions), 1);
    for before in lexer::tokens(source).collect::<Vec<_>>().split_inclusive(|token| token.kind == TokenKind::Newline) {
        if number < line {
            preprocessor.follow(before);
        }
        number += before.iter().map(line_breaks).sum::<u32>();
    }
    let span = Span { line, last_line: line, ..Span::default() };
    let pieces = lexer::tokens(text).filter(|token| !token.is_blank()).map(|token| Piece::new(token.text, span));
    preprocessor.expand(pieces.collect(), &line_statuses(source, extensions), &mut { MOST_EXPANDED })
}

impl<'a> Preprocessor<'a> {
    fn new(extensions: &[String]) -> Self {
        let mut preprocessor =
            Self { macros: Macros::new(), branches: Vec::new(), next_number: 1, budget: MOST_EXPANDED };
        let is_enabled = |name: &str| extensions.iter().any(|it| it.eq_ignore_ascii_case(name));
        let enabled = WEBGL1_MACROS.iter().chain(&OTHER_MACROS).filter(|(name, _)| is_enabled(name));
        for name in enabled.map(|&(_, name)| name).chain(["GL_ES", "GL_FRAGMENT_PRECISION_HIGH"]) {
            preprocessor.define_constant(name, "1");
        }
        preprocessor.define_constant("__VERSION__", "100");
        preprocessor.define_constant("__FILE__", "0");
        // It expands to itself, and gets its number afterwards.
        preprocessor.define_constant("__LINE__", "__LINE__");
        preprocessor
    }

    fn expand(&self, pieces: Vec<Piece<'a>>, statuses: &[LineStatus], budget: &mut usize) -> Result<Vec<Word>, Fault> {
        let word = |Piece { text, span, .. }| match statuses.get((span.line as usize).wrapping_sub(1)) {
            Some(status) if text == "__LINE__" => Word { text: status.reported.to_string(), span },
            _ => Word { text: text.into(), span },
        };
        Ok(Expander::new(&self.macros, false, budget).expand(pieces, 0)?.into_iter().map(word).collect())
    }

    fn define_constant(&mut self, name: &'a str, value: &'a str) {
        self.macros.insert(name, Macro { parameters: None, body: vec![value] });
    }

    /// Whether code is compiled here, leaving the innermost `ignored` conditionals aside.
    fn is_active(&self, ignored: usize) -> bool {
        self.branches.iter().rev().nth(ignored).is_none_or(|branch| matches!(branch, Branch::Taken | Branch::Unknown))
    }

    fn evaluate(&mut self, words: &[&str]) -> Option<i32> {
        evaluate(words, &self.macros, self.next_number - 1, &mut self.budget)
    }

    fn branch(&mut self, directive: &str, words: &[&str]) -> Branch {
        let is_defined = words.first().map(|name| self.macros.contains_key(name));
        let holds = match directive {
            "ifdef" => is_defined,
            "ifndef" => is_defined.map(|defined| !defined),
            "else" => Some(true),
            _ => self.evaluate(words).map(|value| value != 0),
        };
        holds.map_or(Branch::Unknown, |holds| if holds { Branch::Taken } else { Branch::Waiting })
    }

    /// For a line that goes on to another branch or ends one, returns whether its conditional is itself reached.
    fn follow(&mut self, line: &[Token<'a>]) -> Option<bool> {
        self.next_number += line_count(line);
        let words: Vec<_> = line.iter().filter(|token| !token.is_blank()).map(|token| token.text).collect();
        let ["#", directive, rest @ ..] = &words[..] else { return None };
        match (*directive, rest) {
            ("if" | "ifdef" | "ifndef", _) => {
                // Inside a branch that is not taken, no branch is. So only the innermost need be looked at.
                let branch = if self.is_active(0) { self.branch(directive, rest) } else { Branch::Passed };
                self.branches.push(branch);
            }
            ("elif" | "else", _) => {
                let next = match self.branches.pop()? {
                    Branch::Waiting => self.branch(directive, rest),
                    Branch::Unknown => Branch::Unknown,
                    _ => Branch::Passed,
                };
                self.branches.push(next);
                return Some(self.is_active(1));
            }
            ("endif", _) => return self.branches.pop().map(|_| self.is_active(0)),
            _ if !self.is_active(0) => {}
            ("define", [name, body @ ..]) => self.define(line, name, body),
            ("undef", [name, ..]) => drop(self.macros.remove(name)),
            ("version", [number, ..]) => self.define_constant("__VERSION__", number),
            // A second number names the source string.
            ("line", [number, ..]) => {
                self.next_number = self.evaluate(rest).or_else(|| self.evaluate(&[number]))?.into();
            }
            _ => {}
        }
        None
    }

    fn define(&mut self, line: &[Token], name: &'a str, words: &[&'a str]) {
        // Parameters follow the name with no space between.
        let takes_parameters = line.windows(2).any(|pair| std::ptr::eq(pair[0].text, name) && pair[1].text == "(");
        let end = words.iter().position(|&word| word == ")").filter(|_| takes_parameters);
        let parameters = end.map(|end| words[1..end].iter().copied().filter(|&word| word != ",").collect());
        self.macros.insert(name, Macro { parameters, body: words[end.map_or(0, |end| end + 1)..].to_vec() });
    }
}
