//! The command that repeats a request, when it is run from the root.

use equipoise_operations::{Operation, doors};
use serde_json::Value;
use std::path::Path;

/// A value's words. A list of numbers is one word. An inline file has none.
fn words(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Null => Some(Vec::new()),
        Value::String(own) => Some(vec![own.clone()]),
        Value::Array(items) => {
            let each = items.iter().map(words).collect::<Option<Vec<_>>>()?.concat();
            Some(if items.first().is_some_and(Value::is_number) {
                vec![each.join(",")]
            } else {
                each
            })
        }
        Value::Object(_) => None,
        other => Some(vec![other.to_string()]),
    }
}

/// `None` if the request holds a file's text.
pub fn of(operation: &Operation, request: &Value, out: &Path) -> Option<String> {
    let command = doors::command(operation);
    let (mut places, mut flags) = (Vec::new(), Vec::new());
    for (key, value) in request.as_object()?.iter().filter(|own| own.0 != "out") {
        let is_it = |own: &&clap::Arg| {
            own.get_id() == key || own.get_long() == Some(&key.replace('_', "-"))
        };
        let (at, argument) = command.get_arguments().enumerate().find(|own| is_it(&own.1))?;
        match (argument.get_long(), words(value)?) {
            (None, words) => places.extend(words.into_iter().map(|own| (at, own))),
            (Some(long), _) if !argument.get_action().takes_values() => {
                flags.extend((*value == true).then(|| format!("--{long}")))
            }
            (Some(long), words) => {
                flags.extend(words.into_iter().flat_map(|own| match own.starts_with('-') {
                    true => vec![format!("--{long}={own}")],
                    false => vec![format!("--{long}"), own],
                }))
            }
        }
    }
    places.sort_by_key(|own| own.0);
    let names = ["equipoise"].into_iter().chain(operation.name().splitn(2, '_')).map(str::to_owned);
    let all: Vec<String> = names
        .chain(places.into_iter().map(|own| own.1))
        .chain(flags)
        .chain(["--out".into(), out.display().to_string()])
        .collect();
    shlex::try_join(all.iter().map(String::as_str)).ok()
}

#[test]
fn a_request_is_written_as_its_flags() {
    let request = serde_json::json!({ "design": "boin", "outcomes": "1NNN 2T", "final": true, "trial": "it's.toml", "log": null });
    let command = of(equipoise_operations::find("dose_next").unwrap(), &request, Path::new("out"));
    assert_eq!(
        command.unwrap(),
        r#"equipoise dose next "it's.toml" --design boin --outcomes '1NNN 2T' --final --out out"#
    );
}
