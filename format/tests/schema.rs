//! The published schema is the generated one. Set `UPDATE_SCHEMA` to write it again.
#![cfg(test)]

use std::{env, fs, path::Path};

#[test]
fn the_published_schema_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/capture.schema.json");
    let generated = afterimage_format::file::schema().to_value();
    if env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(&path, format!("{generated:#}\n")).unwrap();
    }
    let published: serde_json::Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert!(published == generated, "run this test with UPDATE_SCHEMA=1");
}
