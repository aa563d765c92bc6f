//! Each operation as it is explained to a caller who has never seen it.

use equipoise_operations::Operation;
use equipoise_patterns::data_file;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Default, Deserialize)]
pub struct Guide {
    pub instructions: String,
    operations: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
struct Entry {
    about: String,
    example: Value,
}

pub static GUIDE: LazyLock<Guide> = LazyLock::new(|| data_file(include_str!("guide.toml")));

pub fn about(operation: &Operation) -> String {
    let more = GUIDE.operations.get(operation.name()).map_or("", |own| own.about.trim());
    format!("{}. {more}", operation.summary())
}

pub fn example(operation: &Operation) -> &'static Value {
    GUIDE.operations.get(operation.name()).map_or(&Value::Null, |own| &own.example)
}

#[test]
fn every_operation_is_explained() {
    assert!(crate::service::offered().all(|own| example(own).is_object()));
    assert_eq!(crate::service::offered().count(), GUIDE.operations.len());
}
