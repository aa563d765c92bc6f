//! Cases of phase I dose finding. Each is put to the command that a user would run.

pub mod conduct;
pub mod simulation;
pub mod tables;

use super::Input;
use anyhow::Context;
use serde_json::{Map, Value, json};

/// Each key of a case that is just another name for a key of a request.
const SAME: [(&str, &str); 21] = [
    ("target", "target"),
    ("p_saf", "low_rate"),
    ("p_tox", "high_rate"),
    ("cutoff_eli", "elimination"),
    ("n_cohorts", "cohorts"),
    ("cohort_size", "cohort_size"),
    ("start", "start"),
    ("n_earlystop", "stop_at"),
    ("bound_mtd", "bound_mtd"),
    ("deescalate", "deescalate"),
    ("n_doses", "doses"),
    ("doses", "doses"),
    ("skeleton", "skeleton"),
    ("model", "crm_model"),
    ("intercept", "crm_intercept"),
    ("halfwidth", "halfwidth"),
    ("prior_mtd", "prior_mtd"),
    ("outcomes", "outcomes"),
    ("n_star", "settle_at"),
    ("ref_dose", "reference_dose"),
    ("max_overdose_prob", "overdose_limit"),
];

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// One key of each object of a list.
fn each(list: &Value, key: &str) -> Value {
    items(list).iter().map(|item| item[key].clone()).collect()
}

/// Runs `dose COMMAND` with the case's shared keys, and then its `own`.
fn call(command: &str, design: &str, input: Input<'_>, own: Value) -> anyhow::Result<Value> {
    let stated = |(theirs, ours): (&str, &str)| Some((ours.to_owned(), input.get(theirs)?.clone()));
    let mut request: Map<String, Value> = SAME.into_iter().filter_map(stated).collect();
    request.insert("design".into(), design.into());
    let or = |key: &str, usual: f64| input[key].as_f64().unwrap_or(usual);
    if input["extrasafe"] == true || input.get("offset").is_some() {
        request.insert("extra_safe".into(), json!(or("cutoff_eli", 0.95) - or("offset", 0.05)));
    }
    if let Some((below, above)) =
        input.get("margin_l").or(input.get("eps1")).zip(input.get("margin_r").or(input.get("eps2")))
    {
        let target = number(&input["target"]);
        request.insert(
            "target_interval".into(),
            json!([target - number(below), target + number(above)]),
        );
    }
    request.extend(own.as_object().context("no object")?.clone());
    request.retain(|_, value| !value.is_null());
    input.product.call(&format!("dose_{command}"), request.into())
}
