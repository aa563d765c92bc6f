//! A task's facts in words: the protocol, the guide to its tables, and the question.

use super::make::LOOKS;
use super::task::{Facts, Population, Randomisation};
use crate::Error;
use crate::suite::{Files, filled, word};
use equipoise_patterns::data_file;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::sync::LazyLock;

static TEXTS: LazyLock<BTreeMap<String, String>> =
    LazyLock::new(|| data_file(include_str!("documents.toml")));

pub fn write(facts: &Facts) -> Result<Files, Error> {
    let (next, [control, treated]) = (facts.next_trial, &facts.arms);
    let either = |is: bool, words: [&'static str; 2]| words[usize::from(!is)];
    let checks = facts
        .diagnostics
        .iter()
        .filter_map(|own| Some(format!("  - `{own}`: {}", TEXTS.get(own)?)));
    let values: [(&str, &dyn ToString); _] = [
        ("endpoint", &facts.endpoint),
        ("control", control),
        ("treated", treated),
        ("horizon", &facts.horizon_days),
        ("factor", &facts.dropout.factor),
        ("recorded", &either(facts.dropout.is_recorded, ["is", "is not"])),
        (
            "predicts",
            &either(facts.dropout.predicts_outcome, ["is known to predict", "has no bearing on"]),
        ),
        ("bounds", &LOOKS.iter().map(|own| own.1).join(", ")),
        ("look", &facts.interim.map_or(0, |own| own.look)),
        ("scale", &word(facts.plan.map(|own| own.scale))),
        ("method", &word(facts.plan.map(|own| own.method))),
        ("checks", &checks.collect_vec().join("\n")),
        ("alpha", &next.alpha_two_sided),
        ("power", &next.power),
        ("event_probability", &next.event_probability),
        ("control_risk", &next.control_risk),
        ("sd_days", &next.sd_days),
        ("most_patients", &next.most_patients),
    ];
    let document = |parts: &[(&str, bool)]| {
        let texts = parts.iter().filter(|own| own.1).filter_map(|own| TEXTS.get(own.0));
        filled(&texts.map(|own| own.trim()).join("\n\n"), &values) + "\n"
    };
    let (is_wedge, is_standardised) = (
        facts.randomisation == Randomisation::SteppedWedge,
        facts.population == Population::Reference,
    );
    let mut files = Files::of(facts, document(&[("prompt", true)]))?;
    let protocol = [
        ("protocol", true),
        (&word(facts.randomisation), true),
        ("pragmatic", facts.is_pragmatic),
        ("adjudication", facts.has_adjudication),
        ("interim", facts.interim.is_some()),
        ("follow_up", true),
        (&word(facts.population), true),
        ("plan", facts.plan.is_some()),
        ("plan_adjudication", facts.plan.is_some() && facts.has_adjudication),
        ("no_plan", facts.plan.is_none()),
    ];
    files.add("protocol.md", document(&protocol));
    let data = [
        (either(facts.is_raw, ["raw", "ready"]), true),
        (either(facts.is_raw, ["raw_wedge", "ready_wedge"]), is_wedge),
        ("adherence_column", facts.is_pragmatic),
        ("adjudication_columns", facts.has_adjudication),
        ("reference_table", is_standardised),
        ("covariates", true),
    ];
    files.add("data.md", document(&data));
    Ok(files)
}
