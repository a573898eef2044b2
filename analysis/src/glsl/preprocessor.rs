//! Follows the directives of a shader, to tell which lines are compiled and what the compiler calls them.

use super::{
    condition::{Macro, Macros, evaluate},
    lexer::{self, Token, TokenKind},
};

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
}

/// One status for each line. `extensions` are the WebGL extensions that are enabled.
pub fn line_statuses(source: &str, extensions: &[String]) -> Vec<LineStatus> {
    let mut preprocessor = Preprocessor { macros: Macros::new(), branches: Vec::new(), next_number: 1 };
    let enabled = WEBGL1_MACROS.iter().chain(&OTHER_MACROS).filter(|(name, _)| extensions.iter().any(|it| it == name));
    for name in enabled.map(|&(_, name)| name).chain(["GL_ES", "GL_FRAGMENT_PRECISION_HIGH"]) {
        preprocessor.define_constant(name, "1");
    }
    preprocessor.define_constant("__VERSION__", "100");

    let tokens: Vec<_> = lexer::tokens(source).collect();
    let mut statuses = Vec::new();
    for line in tokens.split(|token| token.kind == TokenKind::Newline) {
        let count = 1 + line.iter().map(|token| lexer::lines(token.text).count() - 1).sum::<usize>() as i64;
        let (first, was_active) = (preprocessor.next_number, preprocessor.is_active(0));
        preprocessor.next_number += count;
        let active = preprocessor.follow(line).unwrap_or(was_active);
        statuses.extend((first..first + count).map(|reported| LineStatus { active, reported }));
    }
    statuses
}

impl<'a> Preprocessor<'a> {
    fn define_constant(&mut self, name: &'a str, value: &'a str) {
        self.macros.insert(name, Macro { parameters: None, body: vec![value] });
    }

    /// Whether code is compiled here, leaving the innermost `ignored` conditionals aside.
    fn is_active(&self, ignored: usize) -> bool {
        self.branches.iter().rev().skip(ignored).all(|branch| matches!(branch, Branch::Taken | Branch::Unknown))
    }

    fn branch(&self, directive: &str, words: &[&str]) -> Branch {
        let is_defined = words.first().map(|name| self.macros.contains_key(name));
        let holds = match directive {
            "ifdef" => is_defined,
            "ifndef" => is_defined.map(|defined| !defined),
            "else" => Some(true),
            _ => evaluate(words, &self.macros).map(|value| value != 0),
        };
        holds.map_or(Branch::Unknown, |holds| if holds { Branch::Taken } else { Branch::Waiting })
    }

    /// For a line that goes on to another branch or ends one, returns whether its conditional is itself reached.
    fn follow(&mut self, line: &[Token<'a>]) -> Option<bool> {
        let words: Vec<_> = line.iter().filter(|token| !token.is_blank()).map(|token| token.text).collect();
        let ["#", directive, rest @ ..] = &words[..] else { return None };
        match (*directive, rest) {
            ("if" | "ifdef" | "ifndef", _) => self.branches.push(self.branch(directive, rest)),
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
                self.next_number = evaluate(rest, &self.macros).or_else(|| evaluate(&[number], &self.macros))?.into();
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
