//! The interface as a list of lines, each a promise that later versions must keep.

use equipoise_operations::doors;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// What is said of each name: its types and values, and whether it is `required`.
pub type Promises = BTreeMap<String, BTreeSet<String>>;

struct Walk<'a> {
    root: &'a Value,
    within: Vec<&'a str>,
    found: &'a mut Promises,
}

fn each(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

impl<'a> Walk<'a> {
    fn add(&mut self, path: &str, schema: &'a Value, is_sole_form: bool) {
        if let Some(name) = schema["$ref"].as_str().filter(|name| !self.within.contains(name)) {
            self.within.push(name);
            self.add(path, self.root.pointer(&name[1..]).unwrap(), is_sole_form);
            self.within.pop();
        }
        let types = each(&schema["type"]).iter().filter_map(Value::as_str).map(str::to_owned);
        let values = ["enum", "const"].iter().flat_map(|key| each(&schema[key]));
        let values =
            values.filter_map(Value::as_str).map(|own| format!("={}", own.replace(' ', "%20")));
        self.found.entry(path.to_owned()).or_default().extend(types.chain(values));
        for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
            let path = format!("{path}.{key}");
            self.add(&path, inner, true);
            let is_required =
                is_sole_form && each(&schema["required"]).contains(&key.as_str().into());
            self.found.entry(path).or_default().extend(is_required.then(|| "required".to_owned()));
        }
        for (key, step) in [("items", "[]"), ("prefixItems", "[]"), ("additionalProperties", ".*")]
        {
            let inner = each(&schema[key]).iter().filter(|own| own.is_object());
            inner.for_each(|own| self.add(&format!("{path}{step}"), own, true));
        }
        for key in ["anyOf", "oneOf", "allOf"] {
            let forms = schema[key].as_array().map_or(&[][..], Vec::as_slice);
            let is_sole =
                key == "allOf" || forms.iter().filter(|own| own["type"] != "null").count() == 1;
            forms.iter().for_each(|form| self.add(path, form, is_sole && is_sole_form));
        }
    }
}

pub fn of_schema(name: &str, root: &Value, found: &mut Promises) {
    Walk { root, within: Vec::new(), found }.add(name, root, true);
}

fn of_commands(found: &mut Promises) {
    for operation in equipoise::operations() {
        let (name, command) = (operation.name(), doors::command(operation));
        let served = doors::is_served(operation).then(|| "served".to_owned());
        found.insert(format!("command:{name}"), served.into_iter().collect());
        for (own, place) in command.get_positionals().zip(1..) {
            found.insert(format!("command:{name}.{place}"), [format!("={}", own.get_id())].into());
        }
        for flag in command.get_arguments().filter_map(|own| own.get_long()) {
            found.insert(format!("command:{name}.--{flag}"), BTreeSet::new());
        }
    }
}

/// What the committed schemas, the routes and the commands now promise.
pub fn current() -> Promises {
    let (root, mut found) = (super::root(), Promises::new());
    let json = |path| serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap();
    for file in std::fs::read_dir(root.join("schemas")).unwrap().map(Result::unwrap) {
        let name = file.file_name().to_string_lossy().replace(".schema.json", "");
        let name = name
            .split_once('.')
            .map_or(format!("file:{name}"), |own| format!("{}:{}", own.1, own.0));
        of_schema(&name, &json(file.path()), &mut found);
    }
    let routes = json(root.join("crates/servers/src/http/openapi.json"));
    for (route, methods) in routes["paths"].as_object().unwrap() {
        found.insert(
            format!("route:{route}"),
            methods.as_object().unwrap().keys().cloned().collect(),
        );
    }
    of_commands(&mut found);
    found
}

pub fn to_text(promises: &Promises) -> String {
    let line = |(name, words): (&String, &BTreeSet<String>)| {
        words.iter().fold(name.clone(), |line, word| line + " " + word) + "\n"
    };
    promises.iter().map(line).collect()
}

pub fn of_text(text: &str) -> Promises {
    let line = |line: &str| {
        let mut words = line.split(' ').map(str::to_owned);
        (words.next().unwrap(), words.collect())
    };
    text.lines().map(line).collect()
}

/// Each way in which `now` would break a program that was written against `then`.
pub fn breaks(then: &Promises, now: &Promises) -> Vec<String> {
    let mut found = Vec::new();
    for (name, words) in then {
        let Some(current) = now.get(name) else {
            found.push(format!("{name} is gone"));
            continue;
        };
        let is_result = name.starts_with("result:");
        let lost = words.difference(current).filter(|word| is_result || *word != "required");
        found.extend(lost.map(|word| format!("{name} is no longer {word}")));
        let new_types =
            current.difference(words).filter(|word| !word.starts_with('=') && *word != "required");
        found.extend(
            new_types.filter(|_| is_result).map(|word| format!("{name} may now be {word}")),
        );
    }
    for (name, _) in
        now.iter().filter(|own| own.1.contains("required") && !own.0.starts_with("result:"))
    {
        let is_in_old_table = name.rsplit_once('.').is_some_and(|own| then.contains_key(own.0));
        if is_in_old_table && !then.get(name).is_some_and(|own| own.contains("required")) {
            found.push(format!("{name} is now required"));
        }
    }
    found
}

#[test]
fn a_removal_a_changed_type_and_a_new_required_key_are_breaks_and_an_addition_is_not() {
    let of = |name: &str, schema: Value| {
        let mut found = Promises::new();
        of_schema(name, &schema, &mut found);
        of_text(&to_text(&found))
    };
    let schema = |keys: Value, required: &[&str]| serde_json::json!({ "properties": keys, "required": required });
    let [number, text] = ["number", "string"].map(|own| serde_json::json!({ "type": own }));
    let changes = [
        (schema(serde_json::json!({ "a": number, "b": text }), &[]), 0),
        (schema(serde_json::json!({}), &[]), 1),
        (schema(serde_json::json!({ "a": text }), &[]), 1),
        (schema(serde_json::json!({ "a": number }), &["a"]), 1),
        (schema(serde_json::json!({ "a": number, "b": text }), &["b"]), 1),
    ];
    let then = schema(serde_json::json!({ "a": number }), &[]);
    for (now, count) in changes {
        assert_eq!(breaks(&of("request:x", then.clone()), &of("request:x", now)).len(), count);
    }
    let nullable = schema(serde_json::json!({ "a": { "type": ["number", "null"] } }), &[]);
    assert_eq!(
        breaks(&of("result:x", then), &of("result:x", nullable)),
        ["result:x.a may now be null"]
    );
}
