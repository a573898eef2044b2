//! Turns a page's shader into a function that a probe's own `main` can call and then look into.

use afterimage_format::{api::glsl::GlslType, constants::*};

use super::DRAW_BUFFERS;
use crate::glsl::preprocessor::preprocess;

/// What the shader's `main` is called.
pub const MAIN: &str = "afterimage_main";
/// With a number after it, a function that the probe must declare. Texture coordinates pass through it.
pub const NOTE: &str = "afterimage_probe_note";
const COLOR: &str = "afterimage_probe_color";
const DATA: &str = "afterimage_probe_data";

/// The functions whose second argument is a plain coordinate.
#[rustfmt::skip]
const LOOKUPS: [&str; 11] = [
    "texture", "textureLod", "textureGrad", "textureOffset", "textureLodOffset", "textureGradOffset", "texelFetch",
    "texelFetchOffset", "texture2D", "texture2DLodEXT", "texture2DGradEXT",
];

/// A shader with its macros expanded.
#[derive(Debug)]
pub struct Embedded {
    pub is_version_3: bool,
    /// The directives, which must come first.
    pub head: String,
    pub body: String,
    pub outputs: Vec<ColorOutput>,
    /// The variable to which it writes its depth.
    pub depth: Option<String>,
    pub discards: bool,
}

#[derive(Debug)]
pub struct ColorOutput {
    pub location: usize,
    pub expression: String,
    pub glsl: &'static GlslType,
}

/// What becomes of a fragment shader's colours.
#[derive(Clone, Copy)]
pub enum Colors<'a> {
    /// They go to the target, as they did.
    Kept,
    /// They go to global variables. Lookups in the `n`th of these samplers go through [`NOTE`]`n`, and those in a sampler
    /// that is a function's parameter through the next.
    Diverted(&'a [String]),
}

pub fn embed(source: &str, extensions: &[String], stage: u32, colors: Colors) -> Result<Embedded, String> {
    let (followed, [color, data]) = match colors {
        Colors::Kept => (None, ["gl_FragColor", "gl_FragData"]),
        Colors::Diverted(followed) => (Some(followed), [COLOR, DATA]),
    };
    let read = preprocess(source, extensions).map_err(|fault| fault.to_string())?;
    let mut words: Vec<_> = read.words.iter().map(|word| word.text.clone()).collect();
    let find = |names: &[&str]| words.iter().find(|word| names.contains(&word.as_str())).cloned();
    let (depth, discards) = (find(&["gl_FragDepth", "gl_FragDepthEXT"]), find(&["discard"]).is_some());
    let (mut body, mut outputs) = (String::new(), Vec::new());
    if stage == FRAGMENT_SHADER && read.is_version_3 {
        outputs = if followed.is_some() { take_outputs(&mut words) } else { take_outputs(&mut words.clone()) };
    } else if let Some(name) = find(&["gl_FragColor", "gl_FragData"]) {
        body = format!("mediump vec4 {COLOR} = vec4(0); mediump vec4 {DATA}[{DRAW_BUFFERS}]; ");
        let has_many = extensions.iter().any(|name| name.eq_ignore_ascii_case("WEBGL_draw_buffers"))
            && read.directives.iter().any(|directive| directive.contains("GL_EXT_draw_buffers"));
        outputs.extend((0..if has_many { DRAW_BUFFERS } else { 1 }).filter_map(|location| {
            let expression = if name == "gl_FragData" { format!("{data}[{location}]") } else { color.into() };
            Some(ColorOutput { location, expression, glsl: GlslType::of(FLOAT_VEC4)? })
        }));
    }
    if let Some(followed @ [_, ..]) = followed {
        note_lookups(&mut words, followed);
    }
    // The compiler's log then counts lines as the source does.
    let mut line = 1;
    for (word, original) in words.iter().zip(&read.words) {
        body.extend((line..original.span.line).map(|_| '\n'));
        line = line.max(original.span.line);
        body += match word.as_str() {
            "main" => MAIN,
            "gl_FragColor" => color,
            "gl_FragData" => data,
            other => other,
        };
        body.push(' ');
    }
    let version = read.is_version_3.then(|| "#version 300 es".to_owned());
    let head = version.into_iter().chain(read.directives).map(|directive| directive + "\n").collect();
    Ok(Embedded { is_version_3: read.is_version_3, head, body, outputs, depth, discards })
}

fn nesting(word: &str) -> i32 {
    i32::from(matches!(word, "(" | "{" | "[")) - i32::from(matches!(word, ")" | "}" | "]"))
}

/// Blanks the words that make variables outputs.
fn take_outputs(words: &mut [String]) -> Vec<ColorOutput> {
    let (mut outputs, mut start, mut depth, mut is_output) = (Vec::new(), 0, 0, false);
    for index in 0..words.len() {
        depth += nesting(&words[index]);
        is_output |= depth == 0 && words[index] == "out";
        if depth == 0 && matches!(words[index].as_str(), ";" | "}") {
            let statement = &mut words[start..=index];
            if std::mem::take(&mut is_output) {
                outputs.extend(take_declaration(statement).unwrap_or_default());
            } else if statement[0] == "invariant" && statement.len() == 3 {
                statement.fill(String::new());
            }
            start = index + 1;
        }
    }
    outputs
}

fn take_declaration(statement: &mut [String]) -> Option<Vec<ColorOutput>> {
    let (type_at, glsl) = (0..).zip(&*statement).find_map(|(at, word)| Some((at, GlslType::named(word)?)))?;
    let (qualifiers, rest) = statement.split_at_mut(type_at);
    let number = |word: &String| word.trim_end_matches(['u', 'U']).parse::<usize>().ok();
    let layout = |name| qualifiers.windows(3).find(|words| words[0] == name).and_then(|words| number(&words[2]));
    let (first, is_second_source) = (layout("location").unwrap_or(0), layout("index") == Some(1));
    qualifiers.iter_mut().filter(|word| !matches!(word.as_str(), "highp" | "mediump" | "lowp")).for_each(String::clear);

    // Several outputs need a location each, so a declaration has only one name.
    let mut depth = 0;
    let name = rest[1..].iter().find(|word| {
        depth += nesting(word);
        depth == 0 && *word != "]"
    })?;
    let size = rest.windows(2).find(|words| words[0] == "[").map(|words| number(&words[1]).unwrap_or(1));
    let output = |(location, element)| {
        let expression = size.map_or(name.clone(), |_| format!("{name}[{element}]"));
        ColorOutput { location, expression, glsl }
    };
    Some((first..DRAW_BUFFERS).zip(0..size.unwrap_or(1)).filter(|_| !is_second_source).map(output).collect())
}

fn note_lookups(words: &mut [String], followed: &[String]) {
    let mut parentheses = 0;
    let is_parameter = |pair: &&[String]| {
        parentheses += i32::from(pair[0] == "(") - i32::from(pair[0] == ")");
        parentheses > 0 && pair[0].contains("sampler2D")
    };
    let parameters: Vec<_> = words.windows(2).filter(is_parameter).map(|pair| pair[1].clone()).collect();
    for at in 0..words.len() {
        if !LOOKUPS.contains(&words[at].as_str()) || words.get(at + 1).is_none_or(|next| next != "(") {
            continue;
        }
        let mut depth = 0;
        let mut ends = (at + 1..words.len()).filter(|&index| {
            let word = words[index].as_str();
            depth += nesting(word);
            depth == 1 && word == "," || depth == 0
        });
        let Some((comma, end)) = ends.next().zip(ends.next()).filter(|&(comma, _)| words[comma] == ",") else {
            continue;
        };
        let sampler = words[at + 2..comma].concat();
        let named = followed.iter().position(|name| *name == sampler);
        if let Some(nth) = parameters.contains(&sampler).then_some(followed.len()).or(named) {
            words[comma] = format!(", {NOTE}{nth}(");
            words[end].insert(0, ')');
        }
    }
}
