//! The committed schemas of each kind of file, and of every request and result.

use equipoise_operations::{Context, doors, find, operations};
use serde_json::json;
use std::path::PathBuf;

/// Each schema's path and text, as the code now gives it.
fn current() -> anyhow::Result<Vec<(PathBuf, String)>> {
    let mut schemas = Vec::new();
    for file in ["trial", "evidence", "prior", "figure", "programme"] {
        let response = find("schema")?.call(json!({ "file": file }), &Context::default())?;
        schemas.push((file.to_owned(), response.result()["schema"].clone()));
    }
    for operation in operations() {
        schemas.push((format!("{}.request", operation.name()), operation.request_schema()));
        schemas.push((format!("{}.result", operation.name()), operation.result_schema()));
    }
    schemas.push(("rejection.result".to_owned(), doors::rejection_schema()));
    let file = |(name, schema)| {
        (crate::root().join(format!("schemas/{name}.schema.json")), format!("{schema:#}\n"))
    };
    Ok(schemas.into_iter().map(file).collect())
}

pub fn write() -> anyhow::Result<()> {
    std::fs::create_dir_all(crate::root().join("schemas"))?;
    current()?.into_iter().try_for_each(|(path, text)| Ok(std::fs::write(path, text)?))
}

#[test]
fn the_committed_schemas_are_current() {
    for (path, text) in current().unwrap() {
        let committed = std::fs::read_to_string(&path).unwrap_or_default().replace('\r', "");
        assert!(committed == text, "{} is out of date: run `cargo xtask schemas`", path.display());
    }
}
