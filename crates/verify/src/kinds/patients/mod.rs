//! Cases of patient-level analysis.

mod got;
mod prepared;
pub mod regression;
pub mod survival;

use super::Input;
use anyhow::{Context, Result};
use got::{Fill, Got};
use prepared::Prepared;
use serde_json::{Value, json};

/// Reads a case's rows, and gives what one estimator makes of them.
pub fn fitted(input: Input<'_>, fill: Fill) -> Result<Value> {
    let (prepared, mut got) = (Prepared::load(input)?, Got::default());
    fill(&prepared, &input["options"], got.set("rows_used", prepared.treated.len()))?;
    Ok(got.0.into())
}

/// Runs a whole request. The keys of such a case are JSON pointers into the result.
pub fn analyze(input: Input<'_>) -> Result<Value> {
    let mut request = input["request"].as_object().context("the case has no request")?.clone();
    let files =
        [("data", input["data"].as_str()), ("reference", input["request"]["reference"].as_str())];
    for (key, name) in files {
        request.extend(
            name.map(|name| (key.to_owned(), json!(input.product.locate(name).to_string_lossy()))),
        );
    }
    let result = input.product.call("analyze", request.into())?;
    let got = |key: &String| Some((key.clone(), result.pointer(key)?.clone()));
    Ok(Value::Object(input.case.expected.keys().filter_map(got).collect()))
}
