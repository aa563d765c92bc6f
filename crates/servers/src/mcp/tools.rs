//! The list of tools, with their schemas.

use crate::guide;
use crate::service::offered;
use equipoise_operations::{Operation, doors};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};
use std::sync::{Arc, LazyLock};

pub const READ_RESULT: &str = "read_result";

fn object(schema: Value) -> Arc<JsonObject> {
    Arc::new(if let Value::Object(own) = schema { own } else { JsonObject::new() })
}

fn omitted() -> Value {
    json!({
        "type": "array",
        "description": "The lists and texts that were cut short, each with its `path` and whole `length`. read_result gives the rest.",
    })
}

/// The keys of a result and of each of its alternatives, with their descriptions. Their own shapes
/// would fill a model's context, and are in the project's `schemas` folder.
fn keys(schema: &Value, root: &Value, into: &mut JsonObject) {
    let target = |own: &Value| {
        own["$ref"].as_str().and_then(|it| root.pointer(&it[1..])).cloned().unwrap_or_default()
    };
    for (key, own) in schema["properties"].as_object().into_iter().flatten() {
        let description = [&own["description"], &target(own)["description"]]
            .into_iter()
            .find(|it| it.is_string())
            .cloned();
        let entries = [("type", own.get("type").cloned()), ("description", description)];
        let entries: JsonObject =
            entries.into_iter().filter_map(|it| Some((it.0.to_owned(), it.1?))).collect();
        // Two alternatives may give one key two types.
        into.entry(key)
            .and_modify(|it| drop(it.as_object_mut().map(|it| it.shift_remove("type"))))
            .or_insert(entries.into());
    }
    let parts = ["anyOf", "oneOf", "allOf"]
        .iter()
        .flat_map(|key| schema[key].as_array().cloned().unwrap_or_default());
    parts.chain([target(schema)]).filter(Value::is_object).for_each(|own| keys(&own, root, into));
}

fn of_operation(operation: &Operation) -> Tool {
    let mut input = doors::served_schema(operation);
    input["properties"]["out"] = json!({
        "type": ["string", "null"],
        "description": "The folder for the report and the other files, under the root; by default a new one in equipoise-out.",
    });
    let (result, mut properties) = (operation.result_schema(), JsonObject::new());
    keys(&result, &result, &mut properties);
    properties.extend([
        ("saved".to_owned(), json!({ "type": "object", "description": "The `folder` and the `files` that hold the whole result, with its report." })),
        ("omitted".to_owned(), omitted()),
    ]);
    let description =
        format!("{}\nExample: {}", guide::about(operation), guide::example(operation));
    let is_destructive = operation.name() == "memory_clear";
    Tool::new(operation.name(), description, object(input))
        .with_raw_output_schema(object(json!({ "type": "object", "properties": properties })))
        .with_annotations(ToolAnnotations::new().destructive(is_destructive))
}

fn read_result() -> Tool {
    let input = json!({
        "type": "object",
        "properties": {
            "folder": { "type": "string", "description": "The result's `saved.folder`." },
            "path": { "type": "string", "description": "A JSON Pointer, such as /findings or /checks/0. A batch's results are at /lines." },
            "from": { "type": "integer", "minimum": 0, "description": "The first item of a list, or character of a text; 0 by default." },
        },
        "required": ["folder", "path"],
        "additionalProperties": false,
    });
    let output = json!({
        "type": "object",
        "properties": {
            "value": { "description": "This page." },
            "next": { "type": ["integer", "null"], "description": "The `from` of the next page, if there is one." },
            "omitted": omitted(),
        },
    });
    let description = "Reads a part of an earlier result of this server, a page at a time. Use it for what that result lists as `omitted`.";
    Tool::new(READ_RESULT, description, object(input))
        .with_raw_output_schema(object(output))
        .with_annotations(ToolAnnotations::new().read_only(true))
}

pub static TOOLS: LazyLock<Vec<Tool>> =
    LazyLock::new(|| offered().map(of_operation).chain([read_result()]).collect());
