//! The file's JSON Schema, generated from the types that read it and from the API table.

use std::{borrow::Cow, collections::BTreeSet};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::read::File;
use crate::{Op, call::Data};

pub fn schema() -> Schema {
    let mut schema = schemars::schema_for!(File);
    schema.insert("title".into(), "Afterimage capture".into());
    schema
}

pub(super) struct Command;

impl JsonSchema for Command {
    fn schema_name() -> Cow<'static, str> {
        "Command".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let names: BTreeSet<_> = Op::ALL.iter().map(|op| op.name()).collect();
        json_schema!({
            "description": "A WebGL call or, if its name starts with @, a pseudo-call, which has no command number.",
            "type": "object",
            "required": ["name", "args"],
            "properties": {
                "name": { "enum": names },
                "args": {
                    "type": "array",
                    "items": {
                        "anyOf": [
                            { "type": ["null", "boolean", "number", "string"] },
                            { "type": "array", "items": { "type": ["number", "string"] } },
                            generator.subschema_for::<Data>(),
                        ],
                    },
                },
                "result": { "description": "The return value, a readback's hash, or for linkProgram an index into links." },
                "stack": { "description": "An index into stacks.", "type": "integer", "minimum": 0 },
            },
        })
    }
}
