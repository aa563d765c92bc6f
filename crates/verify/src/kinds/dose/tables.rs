//! Cases that `dose table` answers.

use super::{Input, call, each, items, number};
use anyhow::Context;
use equipoise_dose::Contour;
use serde_json::{Value, json};

fn thresholds(design: &str, input: Input<'_>, eliminate_from: u32) -> anyhow::Result<Value> {
    let result = call(
        "table",
        design,
        input,
        json!({ "up_to": input["max_n"], "ahead": 0, "eliminate_from": eliminate_from }),
    )?;
    let rows = &result["tables"][0]["rows"];
    Ok(json!({
        "lambda_e": result["boundaries"]["escalate"],
        "lambda_d": result["boundaries"]["deescalate"],
        "escalate_le": each(rows, "escalate_at_most"),
        "deescalate_ge": each(rows, "deescalate_at_least"),
        "eliminate_ge": each(rows, "eliminate_at_least"),
        "extrasafe_stop_ge": each(rows, "stop_at_least"),
    }))
}

pub fn boin(input: Input<'_>) -> anyhow::Result<Value> {
    thresholds("boin", input, 3)
}

/// The peer's table eliminates from the first patient, though its simulator waits for three.
pub fn keyboard(input: Input<'_>) -> anyhow::Result<Value> {
    thresholds("keyboard", input, 1)
}

fn most_patients(input: Input<'_>) -> Option<u64> {
    items(&input["n"]).iter().filter_map(Value::as_u64).max()
}

pub fn mtpi(design: &str, input: Input<'_>) -> anyhow::Result<Value> {
    let result = call(
        "table",
        design,
        input,
        json!({ "up_to": most_patients(input), "ahead": 0, "eliminate_from": 2 }),
    )?;
    let moves = |patients: u64| {
        let row = &result["tables"][0]["rows"][(patients as usize).saturating_sub(1)];
        let from = |key: &str, dlts: u64| row[key].as_u64().is_some_and(|least| dlts >= least);
        let way = |dlts: u64| match row["escalate_at_most"].as_u64() {
            _ if from("eliminate_at_least", dlts) => -2,
            _ if from("deescalate_at_least", dlts) => -1,
            most => i32::from(Some(dlts) <= most),
        };
        (0..=patients).map(way).collect::<Vec<_>>()
    };
    Ok(
        json!({ "move_by_dlt": items(&input["n"]).iter().filter_map(Value::as_u64).map(moves).collect::<Vec<_>>() }),
    )
}

pub fn tite_boin(input: Input<'_>) -> anyhow::Result<Value> {
    let own = json!({ "pending_rule": "imputed", "cohort_size": 1, "up_to": most_patients(input), "ahead": 0 });
    let result = call("table", "tite-boin", input, own)?;
    let row = |i: usize| {
        let keys = [("n", "patients"), ("dlt", "dlts"), ("pending", "pending")];
        let is_it = |row: &&Value| keys.iter().all(|(theirs, ours)| input[theirs][i] == row[ours]);
        items(&result["pending"]).iter().find(is_it).cloned().context("the table lacks a row")
    };
    let rows: Value = (0..items(&input["n"]).len()).map(row).collect::<anyhow::Result<_>>()?;
    Ok(json!({
        "escalate_if_stft_ge": each(&rows, "escalate_if_stft_at_least"),
        "deescalate_if_stft_le": each(&rows, "deescalate_if_stft_at_most"),
    }))
}

pub fn boin_et(input: Input<'_>) -> anyhow::Result<Value> {
    let own = json!({
        "target": input["phi"],
        "low_rate": input["phi1"],
        "high_rate": input["phi2"],
        "target_response": input["delta"],
        "low_response": input["delta1"],
        "ahead": 0,
    });
    let own = &call("table", "boin-et", input, own)?["boundaries"];
    Ok(json!({ "lambda1": own["escalate"], "lambda2": own["deescalate"], "eta1": own["response"] }))
}

pub fn skeleton(input: Input<'_>) -> anyhow::Result<Value> {
    Ok(json!({ "skeleton": call("table", "crm", input, json!({ "ahead": 0 }))?["skeleton"] }))
}

pub fn contour(input: Input<'_>) -> anyhow::Result<Value> {
    let contour =
        Contour::through(["eff0", "tox1", "eff_star", "tox_star"].map(|key| number(&input[key])))?;
    let pairs = items(&input["p_eff"]).iter().zip(items(&input["p_tox"]));
    let utility: Vec<f64> =
        pairs.map(|(eff, tox)| contour.desirability(number(eff), number(tox))).collect();
    Ok(json!({ "p": contour.power, "utility": utility }))
}
