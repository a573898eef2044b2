//! A tool is a struct of arguments. Its doc comments describe it to the agent.

use anyhow::{Context, Result};
use rmcp::model::{self, CallToolResult, ContentBlock, JsonObject, ToolAnnotations};
use schemars::{JsonSchema, Schema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{desk::Desk, reply::Reply};

/// The argument that every tool takes, to page through its answer.
const OFFSET: &str = "offset";

pub trait Tool: DeserializeOwned + JsonSchema {
    const READS_ONLY: bool = true;

    fn answer(self, desk: &mut Desk) -> Result<Reply>;
}

pub struct Entry {
    pub name: &'static str,
    reads_only: bool,
    schema: fn() -> Schema,
    answer: fn(&mut Desk, JsonObject) -> Result<Reply>,
}

impl Entry {
    pub const fn of<T: Tool>(name: &'static str) -> Self {
        Self {
            name,
            reads_only: T::READS_ONLY,
            schema: || {
                SchemaSettings::draft2020_12()
                    .with(|it| it.inline_subschemas = true)
                    .into_generator()
                    .into_root_schema_for::<T>()
            },
            answer: |desk, arguments| {
                serde_json::from_value::<T>(arguments.into()).context("the arguments are wrong")?.answer(desk)
            },
        }
    }

    pub fn describe(&self) -> model::Tool {
        let mut schema = (self.schema)();
        schema.remove("title");
        let description = schema.remove("description").and_then(|text| Some(text.as_str()?.replace('\n', " ")));
        let mut schema = std::mem::take(schema.ensure_object());
        schema.entry("properties").or_insert(json!({}))[OFFSET] =
            json!({ "type": "integer", "minimum": 0, "description": "The line of a long answer to start from" });
        model::Tool::new(self.name, description.unwrap_or_default(), schema)
            .annotate(ToolAnnotations::new().read_only(self.reads_only))
    }

    pub fn call(&self, desk: &mut Desk, mut arguments: JsonObject) -> CallToolResult {
        let offset = arguments.remove(OFFSET).map_or(Ok(None), serde_json::from_value::<Option<usize>>);
        let offset = offset.context("`offset` is a whole number from 0");
        match offset.and_then(|offset| (self.answer)(desk, arguments)?.page(offset.unwrap_or(0))) {
            Ok(content) => CallToolResult::success(content),
            Err(error) => {
                desk.recover_from(&error);
                CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))])
            }
        }
    }
}
