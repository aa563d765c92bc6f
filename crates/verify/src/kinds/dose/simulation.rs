//! Cases that `dose simulate` answers.

use super::{Input, call, items};
use serde_json::{Value, json};

const TRIALS: u64 = 100_000;

fn characteristics(design: &str, input: Input<'_>, mut own: Value) -> anyhow::Result<Value> {
    own["scenario"] = json!([{ "dlt": input["p_true"], "grades": input["grades"] }]);
    let result = &call("simulate", design, input, own)?["designs"][0]["scenarios"][0];
    let shaped = |key: &str| match items(&input["p_true"][0]).len() {
        0 => result[key].clone(),
        columns => items(&result[key]).chunks(columns).collect(),
    };
    Ok(json!({
        "select": shaped("selection"),
        "select_none": result["no_selection"],
        "mean_n": shaped("patients"),
        "mean_dlt": shaped("dlts"),
        "mean_duration": result["expected_months"],
    }))
}

pub fn simulated(design: &str, input: Input<'_>) -> anyhow::Result<Value> {
    characteristics(design, input, json!({ "trials": TRIALS }))
}

pub fn exact(design: &str, input: Input<'_>) -> anyhow::Result<Value> {
    characteristics(design, input, json!({ "exact": true }))
}

pub fn gboin(input: Input<'_>) -> anyhow::Result<Value> {
    let own = json!({ "trials": TRIALS, "doses": items(&input["grades"]).len() });
    characteristics("gboin", input, own)
}

/// The peer has no safety stop, and may select an untried dose.
pub fn crm(input: Input<'_>) -> anyhow::Result<Value> {
    let own = json!({ "trials": TRIALS, "crm_prior_sd": input["prior_sd"], "elimination": 1, "select_untried": true });
    characteristics("crm", input, own)
}

/// The peer's simulator lacks a rule that its next-dose function has.
pub fn combination(input: Input<'_>) -> anyhow::Result<Value> {
    characteristics("boin-comb", input, json!({ "trials": TRIALS, "bar_above_toxic": false }))
}

/// The case's unit of time is taken as a month.
pub fn tite_boin(input: Input<'_>) -> anyhow::Result<Value> {
    let (window, accrual) = (
        format!("{} months", input["window"]),
        format!("{}/month", input["accrual_per_unit_time"]),
    );
    characteristics(
        "tite-boin",
        input,
        json!({ "trials": TRIALS, "window": window, "accrual": accrual }),
    )
}
