//! A TOML file as the values of a form, and a form's changes written back with its comments kept.
//! This serves the workbench alone, and is no part of the public interface.

use super::api::json;
use crate::fault::{Fault, Kind};
use axum::Json;
use axum::body::Body;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use toml_edit::{DocumentMut, Item};

#[derive(Deserialize)]
pub struct Changes {
    text: String,
    /// By paths such as "endpoint.0.power". `null` removes a key.
    #[serde(default)]
    set: Map<String, Value>,
}

fn set(file: &mut DocumentMut, path: &str, value: &Value) -> Option<()> {
    let (tables, key) = path.rsplit_once('.').unwrap_or(("", path));
    let mut item = file.as_item_mut();
    for step in tables.split('.').filter(|own| !own.is_empty()).take(8) {
        item = match step.parse::<usize>() {
            Ok(index) => item.get_mut(index)?,
            Err(_) => item.as_table_like_mut()?.entry(step).or_insert(toml_edit::table()),
        };
    }
    let table = item.as_table_like_mut()?;
    if value.is_null() {
        table.remove(key);
        return Some(());
    }
    let mut new = value.serialize(toml_edit::ser::ValueSerializer::new()).ok()?;
    if let Some(old) = table.get(key).and_then(Item::as_value) {
        *new.decor_mut() = old.decor().clone();
    }
    *table.entry(key).or_insert(Item::None) = new.into();
    Some(())
}

fn edited(Changes { text, set: changes }: Changes) -> Result<Value, Fault> {
    let unread = |cause: String| Fault::new(Kind::Input, cause, "Mend it in the file's text.");
    let mut file: DocumentMut =
        text.parse().map_err(|own: toml_edit::TomlError| unread(own.message().to_owned()))?;
    for (path, value) in &changes {
        set(&mut file, path, value)
            .ok_or_else(|| unread(format!("the file has no place for `{path}`")))?;
    }
    let text = file.to_string();
    let values: Value =
        toml_edit::de::from_document(file).map_err(|own| unread(own.to_string()))?;
    Ok(json!({ "text": text, "values": values }))
}

pub async fn edit(body: Body) -> Result<Json<Value>, Fault> {
    edited(json(body).await?).map(Json)
}

#[test]
fn a_change_keeps_the_comments() {
    let changes = json!({ "text": "[[a]]\nb = 1 # Kept.\nc = 2\n", "set": { "a.0.b": "x", "a.0.c": null, "d.e": [0.5] } });
    let result = edited(serde_json::from_value(changes).unwrap()).unwrap();
    assert_eq!(result["text"], "[[a]]\nb = \"x\" # Kept.\n\n[d]\ne = [0.5]\n");
    assert_eq!(result["values"], json!({ "a": [{ "b": "x" }], "d": { "e": [0.5] } }));
}
