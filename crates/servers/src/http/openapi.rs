//! The OpenAPI document: the fixed routes of `openapi.json`, and two for each operation.

use crate::guide;
use crate::service::offered;
use equipoise_operations::doors;
use serde_json::{Value, json};
use std::sync::LazyLock;

/// Points a schema's references at its own place in the document.
fn rebase(schema: &mut Value, base: &str) {
    match schema {
        Value::Object(entries) => entries.iter_mut().for_each(|(key, own)| match own {
            Value::String(target) if key == "$ref" => *target = target.replacen('#', base, 1),
            _ => rebase(own, base),
        }),
        Value::Array(items) => items.iter_mut().for_each(|own| rebase(own, base)),
        _ => {}
    }
}

fn add_schema(document: &mut Value, name: String, mut schema: Value) -> Value {
    let place = format!("#/components/schemas/{name}");
    schema.as_object_mut().and_then(|own| own.shift_remove("$schema"));
    rebase(&mut schema, &place);
    document["components"]["schemas"][name] = schema;
    json!({ "$ref": place })
}

pub static DOCUMENT: LazyLock<Value> = LazyLock::new(|| {
    let mut document: Value =
        serde_json::from_str(include_str!("openapi.json")).unwrap_or_default();
    document["info"]["version"] = env!("CARGO_PKG_VERSION").into();
    let shared = |kind: &str, name: &str| json!({ "$ref": format!("#/components/{kind}/{name}") });
    for operation in offered() {
        let name = operation.name();
        let request =
            add_schema(&mut document, format!("{name}.request"), doors::served_schema(operation));
        let result = add_schema(&mut document, format!("{name}.result"), operation.result_schema());
        let route = |id: String, summary: String, status: &str, response: Value| {
            json!({ "post": {
                "operationId": id, "summary": summary, "description": guide::about(operation),
                "parameters": [shared("parameters", "out")],
                "requestBody": { "required": true, "content": { "application/json": { "schema": request, "example": guide::example(operation) } } },
                "responses": { status: response, "4XX": shared("responses", "Error") },
            } })
        };
        let done = json!({ "description": "The result.", "content": { "application/json": { "schema": result } } });
        document["paths"][format!("/v1/operations/{name}")] =
            route(name.into(), operation.summary().into(), "200", done);
        document["paths"][format!("/v1/operations/{name}/jobs")] = route(
            format!("start_{name}"),
            format!("Start {name} as a job"),
            "202",
            shared("responses", "Job"),
        );
    }
    document
});
