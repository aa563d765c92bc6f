//! The `registry` commands, run as users run them, each in a folder and a store of its own.

mod loading;
mod precedents;
mod real;
mod records;
mod risk;
mod search;
mod services;

use crate::home::Home;
use serde_json::{Value, json};

pub fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

pub fn id(number: u32) -> String {
    format!("NCT{number:08}")
}

fn lay(under: &mut Value, over: Value) {
    match over {
        Value::Object(entries) => {
            entries.into_iter().for_each(|(key, own)| lay(&mut under[key], own))
        }
        other => *under = other,
    }
}

/// An invented study as the API gives one, with these modules laid over the usual ones.
pub fn study(number: u32, modules: Value) -> Value {
    let mut protocol = json!({
        "identificationModule": { "nctId": id(number), "briefTitle": "Zorbinib in Asthma" },
        "statusModule": { "overallStatus": "COMPLETED", "startDateStruct": { "date": "2020-03" } },
        "conditionsModule": { "conditions": ["Asthma"] },
        "designModule": { "studyType": "INTERVENTIONAL", "phases": ["PHASE2"] },
        "armsInterventionsModule": { "interventions": [{ "type": "DRUG", "name": "Zorbinib" }] },
        "eligibilityModule": {
            "eligibilityCriteria": "Inclusion Criteria:\n\n* Age \\>= 18 years\n\nExclusion Criteria:\n\n* Smokers",
        },
    });
    lay(&mut protocol, modules);
    json!({ "protocolSection": protocol })
}

/// An invented corpus line, with these keys laid over the usual ones.
pub fn line(number: u32, keys: Value) -> Value {
    let mut line = json!({
        "nct_id": id(number), "snapshot": "2022-02", "title": "A study", "phase": "Phase 2",
        "study_type": "Interventional", "conditions": ["Asthma"], "criteria": "Adults",
        "post_hoc": { "status": "Completed" },
    });
    lay(&mut line, keys);
    line
}

/// The NCT numbers of a list of trials, as numbers.
pub fn numbers(trials: &Value) -> Vec<u32> {
    let number = |trial: &Value| trial["nct_id"].as_str().unwrap()[3..].parse().unwrap();
    trials.as_array().unwrap().iter().map(number).collect()
}

/// An import's counts: read, added, updated, unchanged and rejected.
pub fn counts(result: &Value) -> [u64; 5] {
    ["read", "added", "updated", "unchanged", "rejected"].map(|key| result[key].as_u64().unwrap())
}
