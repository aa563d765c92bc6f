//! The keys that every JSON result has: `format`, `warnings` and `provenance`.

use crate::Error;
use equipoise_numerics::monte_carlo::GENERATOR;
use equipoise_trial::Source;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::{Value, json};

/// The format of every result.
const FORMAT: u32 = 1;
const WARNINGS: &str = "warnings";

/// An operation's result.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{R}")]
struct Envelope<R> {
    /// The version of the result's format.
    format: u32,
    #[serde(flatten)]
    result: R,
    provenance: Provenance,
}

/// What it takes to get the same result again.
#[derive(Serialize, JsonSchema)]
pub struct Provenance {
    program: &'static str,
    version: &'static str,
    operation: &'static str,
    /// The seed, if anything was simulated.
    seed: Option<u64>,
    /// The random number generator, if anything was simulated.
    generator: Option<&'static str>,
    /// The text of the trial, evidence or programme file, which holds every assumption.
    input_text: Option<String>,
}

impl Provenance {
    pub fn new(operation: &'static str, seed: Option<u64>, source: Option<Source>) -> Self {
        Self {
            program: "equipoise",
            version: env!("CARGO_PKG_VERSION"),
            operation,
            seed,
            generator: seed.map(|_| GENERATOR),
            input_text: source.map(|source| source.text),
        }
    }
}

/// The key of the first number that is not finite. JSON would turn it into `null`, which has a
/// meaning of its own, so the search runs on a value that can hold one.
fn not_finite(value: &ciborium::Value) -> Option<String> {
    match value {
        ciborium::Value::Float(number) => (!number.is_finite()).then(String::new),
        ciborium::Value::Array(items) => items.iter().find_map(not_finite),
        ciborium::Value::Map(entries) => entries
            .iter()
            .find_map(|(key, value)| Some(format!("/{}{}", key.as_text()?, not_finite(value)?))),
        _ => None,
    }
}

/// A result as JSON. It gets these `warnings` if it has none of its own.
pub fn enveloped(
    result: impl Serialize,
    warnings: &[String],
    provenance: Provenance,
) -> Result<Value, Error> {
    if let Some(key) = not_finite(&ciborium::Value::serialized(&result).map_err(Error::failed)?) {
        return Err(Error::Failed(format!(
            "the calculation gave no finite number for {key}; the inputs may be too extreme"
        )));
    }
    let envelope = Envelope { format: FORMAT, result, provenance };
    let mut value = serde_json::to_value(envelope).map_err(Error::failed)?;
    if let Some(keys) = value.as_object_mut().filter(|keys| !keys.contains_key(WARNINGS)) {
        keys.shift_insert(keys.len() - 1, WARNINGS.to_owned(), warnings.into());
    }
    Ok(value)
}

/// The JSON Schema of what [`enveloped`] makes of an `R`.
pub fn result_schema<R: JsonSchema>() -> Value {
    let generator = SchemaSettings::default().for_serialize().into_generator();
    let mut schema = generator.into_root_schema_for::<Envelope<R>>().to_value();
    let about = "What to know before relying on the result.";
    schema["properties"][WARNINGS] =
        json!({ "description": about, "type": "array", "items": { "type": "string" } });
    let required = schema["required"].as_array_mut();
    if let Some(keys) = required.filter(|keys| !keys.contains(&WARNINGS.into())) {
        keys.push(WARNINGS.into());
    }
    schema
}

#[test]
fn a_number_that_is_not_finite_is_an_error_and_not_a_null() {
    let result = std::collections::BTreeMap::from([("power", vec![None, Some(f64::NAN)])]);
    let error = enveloped(result, &[], Provenance::new("design", None, None));
    assert!(error.unwrap_err().to_string().contains("no finite number for /power"));
}
