//! Reads the suite's nested `00_test_list.txt` files.

use std::{fs, path::Path};

use anyhow::{Context, Result};

/// Each page's address, once, for the first WebGL version that it applies to.
pub fn pages(root: &Path) -> Result<Vec<String>> {
    let mut pages = Vec::new();
    collect(root, "00_test_list.txt", 1, &mut pages)?;
    Ok(pages)
}

fn collect(root: &Path, list: &str, inherited_version: u8, pages: &mut Vec<String>) -> Result<()> {
    let text =
        fs::read_to_string(root.join(list)).with_context(|| format!("cannot read {list} in {}", root.display()))?;
    let folder = &list[..list.rfind('/').map_or(0, |slash| slash + 1)];
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with(['#', ';', '/'])) {
        let Some(name) = line.split_whitespace().last() else { continue };
        let version = if line.contains("--min-version 2") { 2 } else { inherited_version };
        if name.ends_with(".txt") {
            collect(root, &format!("{folder}{name}"), version, pages)?;
        } else {
            pages.push(format!("{folder}{name}?webglVersion={version}"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_nest_and_pass_their_version_on() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("two")).unwrap();
        let top = "// comment\n\n--max-version 1.9.9 a.html\n--min-version 2.0.0 two/list.txt\n#off.html";
        fs::write(root.path().join("00_test_list.txt"), top).unwrap();
        fs::write(root.path().join("two/list.txt"), "--slow b.html").unwrap();
        assert_eq!(pages(root.path()).unwrap(), ["a.html?webglVersion=1", "two/b.html?webglVersion=2"]);
    }
}
