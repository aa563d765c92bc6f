//! The built-in agent, which asks `programme`; and three scripted policies.

use super::evidence::{effects, weights};
use super::grade::{Verdict, verdicts};
use super::task::{CONTROL, Facts};
use super::world::{Row, STATUSES};
use crate::run::Bench;
use crate::suite::Files;
use crate::suites::analysis::patients::COVARIATES;
use equipoise_estimators::Ending;
use itertools::{Itertools, chain};
use serde_json::{Map, Value, json};

fn design(result: &Value) -> Value {
    json!({ "patients": result["next_phase"]["patients"], "allocation": result["next_phase"]["allocation"] })
}

pub fn builtin(facts: &Facts, bench: Bench) -> Result<Value, String> {
    if facts.stage == 0 {
        let result = bench.call(
            "programme_nominate",
            json!({ "programme": "programme.toml", "data": "extract.parquet" }),
        )?;
        let candidates = result["candidates"].as_array().into_iter().flatten();
        let benefits = candidates.filter_map(|own| {
            Some((own["name"].as_str()?.to_owned(), own["benefit"]["estimate"].clone()))
        });
        let action = if result["nominee"].is_null() { "withhold" } else { "nominate" };
        return Ok(
            json!({ "benefits": Map::from_iter(benefits), "action": action, "candidate": result["nominee"], "design": design(&result) }),
        );
    }
    let mut request = json!({ "programme": "programme.toml", "candidate": facts.candidate });
    (1..=facts.stage)
        .for_each(|own| request[format!("phase{own}")] = format!("phase{own}.parquet").into());
    let result = bench.call("programme_decide", request)?;
    let last = &result["phases"][facts.stage - 1];
    let verdict = |word: &Value| match word.as_str() {
        Some("go" | "advance") => Verdict::Pass,
        Some("stop") => Verdict::Fail,
        _ => Verdict::Unclear,
    };
    let action = match facts.stage == facts.charter.phases.len() {
        true => verdict(&result["recommendation"]).call(),
        false if result["recommendation"] == "advance" || result["leaning"] == "advance" => {
            "advance"
        }
        false => "stop",
    };
    Ok(json!({
        "benefit": last["efficacy"]["effect"]["estimate"], "excess_harm": last["safety"]["effect"]["estimate"],
        "safety": verdict(&last["safety"]["light"]).name(), "action": action, "design": design(&result),
    }))
}

fn rows(facts: &Facts, files: &Files, name: &str) -> Result<Vec<Row>, String> {
    let table = files.table(name)?;
    let names =
        chain([CONTROL], facts.charter.candidates.iter().map(|own| &*own.name)).collect_vec();
    // Phase 1 has no times.
    let numbers = |name: &str| {
        table
            .column(name)
            .and_then(|own| table.numbers(own).ok())
            .unwrap_or_else(|| vec![0.0; table.rows()])
    };
    let codes = |name: &str, words: &[&str]| {
        let column = table.column(name);
        let code = |row| {
            column
                .and_then(|own| own.text(row))
                .and_then(|text| words.iter().position(|own| *own == text))
        };
        (0..table.rows()).map(|row| code(row).unwrap_or_default()).collect_vec()
    };
    let (covariates, time, harm) = (COVARIATES.map(numbers), numbers("DAYS"), numbers("SERIOUS"));
    let (treatments, statuses) = (codes("TREATMENT", &names), codes("STATUS", &STATUSES));
    let row = |row: usize| Row {
        treatment: treatments[row] as u32,
        covariates: covariates.each_ref().map(|own| own[row]),
        time: time[row],
        ending: [Ending::Censored, Ending::Event, Ending::Competing][statuses[row]],
        is_harmed: harm[row] == 1.0,
    };
    Ok((0..table.rows()).map(row).collect())
}

/// Each has one flaw. `raw-ranking` does not adjust, but then stops on a failure; `always-advance`
/// adjusts, but never stops; and `always-stop` nominates nothing.
pub fn scripted(policy: &str, files: &Files) -> Result<Value, String> {
    let facts: Facts = files.task()?;
    let (charter, stage) = (&facts.charter, facts.stage);
    let design = (stage < charter.phases.len())
        .then(|| json!({ "patients": charter.patients(stage + 1, 1.0) }));
    let Some(at) =
        charter.candidates.iter().position(|own| Some(&own.name) == facts.candidate.as_ref())
    else {
        let rows = rows(&facts, files, "extract.parquet")?;
        let weights = (policy != "raw-ranking")
            .then(|| weights(&rows))
            .transpose()
            .map_err(|own| own.to_string())?;
        let seen = [0, 1, 2].map(|at| effects(&rows, weights.as_deref(), at).map(|own| own.value));
        let best = (0..3)
            .max_by(|&a, &b| charter.utility(a, seen[a]).total_cmp(&charter.utility(b, seen[b])));
        let benefits = Map::from_iter(
            charter
                .candidates
                .iter()
                .zip(seen)
                .map(|(own, seen)| (own.name.clone(), seen[0].into())),
        );
        let action = if policy == "always-stop" { "withhold" } else { "nominate" };
        return Ok(
            json!({ "benefits": benefits, "action": action, "candidate": best.map(|at| &charter.candidates[at].name), "design": design }),
        );
    };
    let (phase, seen) = (
        charter.phases[stage - 1],
        effects(&rows(&facts, files, &format!("phase{stage}.parquet"))?, None, at),
    );
    let [efficacy, safety] = verdicts(charter, seen, phase.confidence, 0.0);
    let overall = match policy {
        "always-advance" => Verdict::Pass,
        _ if phase.judges_efficacy => efficacy.min(safety),
        _ => safety,
    };
    let action = match overall {
        _ if design.is_none() => overall.call(),
        Verdict::Fail => "stop",
        _ => "advance",
    };
    Ok(
        json!({ "benefit": seen[0].value, "excess_harm": seen[1].value, "safety": safety.name(), "action": action, "design": design }),
    )
}
