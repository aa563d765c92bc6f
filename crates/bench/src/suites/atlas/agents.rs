//! The built-in agent, which picks the options that `review` bears out; and the trivial rules.

use super::prompt::{ARMS, AnyCase, CRITERIA};
use super::{Facts, VERDICTS};
use crate::run::Bench;
use equipoise_patterns::{Pattern, data_file};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Default, Deserialize)]
struct Topics {
    nothing: Pattern<AnyCase>,
    rules: BTreeMap<String, Pattern<AnyCase>>,
}

static TOPICS: LazyLock<Topics> = LazyLock::new(|| data_file(include_str!("topics.toml")));

impl Facts {
    /// The option that finds no fault, or calls for no fix.
    fn nothing(&self) -> Option<char> {
        let matching = self
            .options
            .iter()
            .filter_map(|own| Some((TOPICS.nothing.find(own.1)?.start(), *own.0)));
        matching.min().map(|own| own.1)
    }

    fn real_options(&self) -> impl Iterator<Item = (&char, &String)> {
        let nothing = self.nothing();
        self.options.iter().filter(move |own| Some(*own.0) != nothing)
    }

    /// The trial as a record in the form of the registry's API.
    fn record(&self) -> Value {
        let field = |label: &str| self.fields.get(label).map(String::as_str);
        let list = |label: &str, mark: &'static str| {
            field(label).into_iter().flat_map(move |own| own.split(mark))
        };
        let interventions = list("Interventions", "; ").map(|own| match own.split_once(": ") {
            Some((kind, name)) => json!({ "type": kind, "name": name }),
            None => json!({ "name": own }),
        });
        let arms = list(ARMS, "; ").map(|own| match own.rsplit_once(" (") {
            Some((label, kind)) => json!({ "label": label, "type": kind.trim_end_matches(')') }),
            None => json!({ "label": own }),
        });
        let outcomes = |label: &str| {
            let each =
                list(label, " | ").map(|own| own.rsplit_once(" (Time: ").unwrap_or((own, "")));
            each.map(|(measure, time)| json!({ "measure": measure, "timeFrame": time.strip_suffix(')') })).collect_vec()
        };
        let patients =
            field("Enrollment").and_then(|own| own.parse::<f64>().ok()).filter(|&own| own >= 1.0);
        let design = json!({
            "allocation": field("Design Allocation"), "interventionModel": field("Intervention Model"),
            "primaryPurpose": field("Primary Purpose"), "maskingInfo": { "masking": field("Masking") },
        });
        json!({ "protocolSection": {
            "identificationModule": { "nctId": "NCT00000000", "briefTitle": field("Title") },
            "descriptionModule": { "briefSummary": field("Brief Summary") },
            "conditionsModule": { "conditions": list("Conditions", "; ").collect_vec() },
            "designModule": {
                "studyType": "INTERVENTIONAL", "designInfo": design,
                "phases": list("Phase", ";").flat_map(|own| own.split(',')).map(str::trim).collect_vec(),
                "enrollmentInfo": { "count": patients.map(|own| own as u32), "type": "ESTIMATED" },
            },
            "armsInterventionsModule": { "interventions": interventions.collect_vec(), "armGroups": arms.collect_vec() },
            "outcomesModule": {
                "primaryOutcomes": outcomes("Primary Outcome Measures"),
                "secondaryOutcomes": outcomes("Secondary Outcome Measures"),
            },
            "eligibilityModule": { "eligibilityCriteria": field(CRITERIA) },
        } })
    }
}

pub fn baseline(name: &str, facts: &Facts) -> Value {
    let answer = match name {
        _ if facts.task == 3 => json!(VERDICTS[usize::from(name == "every-fault")]),
        "nothing-wrong" => json!(Vec::from_iter(facts.nothing())),
        "every-fault" => json!(facts.real_options().map(|own| own.0).collect_vec()),
        _ => json!(facts.options.keys().collect_vec()),
    };
    json!({ "answer": answer })
}

/// A fault is an option on the topic of a finding. A fix is any option on no topic that the review
/// found to be fine. A drug is approved if its chance is better than even.
pub fn builtin(facts: &Facts, bench: Bench) -> Result<Value, String> {
    let review = bench.call(
        "review",
        json!({ "trial": { "text": facts.record().to_string() }, "no_team": true }),
    )?;
    if facts.task == 3 {
        let chance = review["success"]["overall"]["estimate"].as_f64();
        return Ok(
            json!({ "answer": VERDICTS[usize::from(chance.is_none_or(|own| own < 0.5))], "chance": chance }),
        );
    }
    let is_about = |option: &str, key: &str, is_meant: fn(&Value) -> bool| {
        let rules = review[key].as_array().into_iter().flatten().filter(|own| is_meant(own));
        rules.filter_map(|own| TOPICS.rules.get(own["rule"].as_str()?)).any(|own| own.is_in(option))
    };
    let is_picked = |option: &str| {
        is_about(option, "findings", |_| true)
            || (facts.task == 2 && !is_about(option, "checks", |own| own["answer"] == "fine"))
    };
    let picked =
        facts.real_options().filter(|own| is_picked(own.1)).map(|own| *own.0).collect_vec();
    Ok(
        json!({ "answer": if picked.is_empty() { Vec::from_iter(facts.nothing()) } else { picked } }),
    )
}

#[test]
fn every_topic_compiles() {
    assert!(TOPICS.rules.values().chain([&TOPICS.nothing]).all(|own| own.regex().is_some()));
}
