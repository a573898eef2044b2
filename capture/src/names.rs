//! The names that engines give their shaders.

use base64::{Engine, prelude::BASE64_STANDARD};

/// From `#define SHADER_NAME`, `SHADER_NAME_B64` and `SHADER_TYPE`.
pub fn shader_name(source: &str) -> Option<String> {
    let defined = |name: &str| {
        let values = source.match_indices(name).filter_map(|(at, _)| {
            let (before, after) = (&source[..at], &source[at + name.len()..]);
            let directive = before.rsplit('\n').next()?.trim().strip_prefix('#')?;
            (directive.trim_start() == "define" && after.starts_with([' ', '\t'])).then(|| after.lines().next())?
        });
        values.map(str::trim).find(|value| !value.is_empty())
    };
    let decoded = || String::from_utf8(BASE64_STANDARD.decode(defined("SHADER_NAME_B64")?).ok()?).ok();
    match (defined("SHADER_NAME").map(String::from).or_else(decoded), defined("SHADER_TYPE")) {
        (Some(name), Some(kind)) if name != kind => Some(format!("{name} ({kind})")),
        (name, kind) => name.or(kind.map(String::from)),
    }
}

/// A shader's name without the stage that Babylon and Pixi add to it.
pub fn program_name(shader_name: &str) -> &str {
    ["fragment", "vertex"].iter().fold(shader_name, |name, stage| {
        let prefixed = name.strip_prefix(stage).and_then(|rest| rest.strip_prefix(':'));
        prefixed.or_else(|| name.strip_suffix(stage)?.strip_suffix('-')).unwrap_or(name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_from_each_define() {
        let three = |name: &str| {
            format!("#define SHADER_TYPE MeshBasicMaterial\r\n#define SHADER_NAME {name}\r\nvoid main() {{}}")
        };
        assert_eq!(shader_name(&three("")).unwrap(), "MeshBasicMaterial");
        assert_eq!(shader_name(&three("sky")).unwrap(), "sky (MeshBasicMaterial)");
        assert_eq!(shader_name("  # define SHADER_NAME_B64 w6lhdQ==").unwrap(), "éau");
        assert_eq!(shader_name("// #define SHADER_NAME no\nfloat SHADER_NAME = 1.0;"), None);
    }

    #[test]
    fn programs_drop_the_stage() {
        assert_eq!(
            ["fragment:pbr", "batch-vertex", "vertexColors"].map(program_name),
            ["pbr", "batch", "vertexColors"]
        );
    }
}
