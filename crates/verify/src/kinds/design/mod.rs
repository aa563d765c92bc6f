//! The kinds of design case. Each becomes a trial file, and goes through the code that users run.

mod trial_file;

use super::Input;
use anyhow::Context;
use equipoise_design::{exact_plan, plan};
use serde_json::{Value, json};
use trial_file::{hypothesis, merged, monthly, months, read, text};

/// The reference tolerances assume at least this many simulated trials.
const TRIALS: f64 = 200_000.0;

/// Runs an operation on a trial file.
fn call(input: Input<'_>, operation: &str, file: &Value, more: Value) -> anyhow::Result<Value> {
    let request = merged(json!({ "trial": { "text": text(file)? } }), more);
    input.product.call(operation, request)
}

/// A survival trial for a case that speaks of events alone. Its accrual and hazard change nothing
/// that such a case asks for.
fn by_events(input: Input<'_>, events: &[u64], ratio: f64, looks: Value) -> Value {
    let patients = events.last().map_or(100_000, |events| {
        events.saturating_mul(10).clamp(100, 100_000).max(events.saturating_mul(2))
    });
    input.file(json!({
        "accrual": { "patients": patients, "duration": months(12.0) },
        "endpoint": {
            "type": "time-to-event",
            "control_median": months(0.1),
            "hazard_ratio": ratio,
        },
        "looks": merged(json!({
            "spending": input.spending("alpha_spending"),
            "events": events.first().map(|_| events),
        }), looks),
    }))
}

pub fn gs_design(input: Input<'_>) -> anyhow::Result<Value> {
    let [design, fixed] = [input.looks(), json!({})]
        .map(|looks| anyhow::Ok(exact_plan(&read(&by_events(input, &[], 0.7, looks))?)?));
    let (design, fixed) = (design?, fixed?);
    let [most, least] =
        [&design, &fixed].map(|plan| plan.unrounded().analysed.last().copied().unwrap_or(f64::NAN));
    let futility = &design.rules.futility;
    Ok(json!({
        "efficacy_z": design.rules.levels[0][0].efficacy,
        "futility_z": futility.iter().any(|z| z.is_finite()).then(|| &futility[..futility.len() - 1]),
        "inflation_factor": most / least,
        "cum_power": design.cumulative_power(0),
    }))
}

pub fn gs_update(input: Input<'_>) -> anyhow::Result<Value> {
    let file = by_events(input, &input.counts("planned_max_events"), 0.7, json!({}));
    let request = json!({ "events": input.counts("observed_events"), "final": true });
    Ok(json!({ "efficacy_z": call(input, "monitor", &file, request)?["efficacy_z"] }))
}

pub fn survival(input: Input<'_>, method: &str) -> anyhow::Result<Value> {
    let null = hypothesis(input.number("hr")?, input.optional("hr0").unwrap_or(1.0), true);
    let endpoint = merged(merged(input.hazards(), null), json!({ "method": method }));
    let file = input
        .file(json!({ "accrual": input.accrual(), "endpoint": endpoint, "looks": input.looks() }));
    let size = exact_plan(&read(&file)?)?.unrounded();
    Ok(json!({
        "events": size.analysed,
        "analysis_time": size.months,
        "n": size.patients,
        "accrual_end": size.accrual_months,
        "efficacy_hr": size.efficacy_effect,
    }))
}

pub fn expected_events(input: Input<'_>) -> anyhow::Result<Value> {
    // One late look by the calendar, since the case names no event target.
    let looks = json!({ "times": [months(1000.0)] });
    let tables = json!({ "accrual": input.accrual(), "endpoint": input.hazards(), "looks": looks });
    let plan = plan(&read(&input.file(tables))?)?;
    let by = |time: f64| plan.timeline().follow_up(time).events(&plan.curves.pooled(0));
    let (control, experimental): (Vec<f64>, Vec<f64>) =
        input.list("time").into_iter().map(|time| <(f64, f64)>::from(by(time))).unzip();
    Ok(json!({ "events_control": control, "events_experimental": experimental }))
}

pub fn binary(input: Input<'_>) -> anyhow::Result<Value> {
    let (control, experimental) = (input.number("p_control")?, input.number("p_experimental")?);
    let outcome =
        json!({ "type": "binary", "control_rate": control, "experimental_rate": experimental });
    two_groups(input, outcome, experimental - control)
}

pub fn continuous(input: Input<'_>) -> anyhow::Result<Value> {
    let (difference, sd) = (input.number("diff")?, input.number("sd")?);
    two_groups(
        input,
        json!({ "type": "continuous", "difference": difference, "sd": sd }),
        difference,
    )
}

fn two_groups(input: Input<'_>, outcome: Value, difference: f64) -> anyhow::Result<Value> {
    let endpoint =
        merged(outcome, hypothesis(difference, input.optional("diff0").unwrap_or(0.0), false));
    let file = input.file(json!({ "endpoint": endpoint, "looks": input.looks() }));
    Ok(json!({ "n": exact_plan(&read(&file)?)?.unrounded().patients }))
}

pub fn counts(input: Input<'_>) -> anyhow::Result<Value> {
    let outcome = json!({
        "type": "count",
        "control_event_rate": monthly(input.number("control_rate")?),
        "rate_ratio": input.number("rate_ratio")?,
        "overdispersion": input.number("overdispersion")?,
        "exposure": months(input.number("exposure")?),
    });
    let endpoint = merged(outcome, hypothesis(input.number("rate_ratio")?, 1.0, true));
    let [control, experimental] =
        plan(&read(&input.file(json!({ "endpoint": endpoint })))?)?.arm_sizes();
    Ok(json!({ "n_control": control, "n_experimental": experimental }))
}

pub fn simon(input: Input<'_>) -> anyhow::Result<Value> {
    let mut file = input.file(json!({
        "accrual": { "max_patients": input.counts("n_max").first() },
        "endpoint": {
            "type": "binary",
            "method": "simon-optimal",
            "historical_rate": input.number("p0")?,
            "experimental_rate": input.number("p1")?,
        },
    }));
    file["arm"] = json!([{ "name": "E", "role": "experimental" }]);
    let (result, mut got) = (call(input, "design", &file, json!({ "trials": 1 }))?, json!({}));
    for design in result["single_arm"]["candidates"].as_array().into_iter().flatten() {
        let Some(name) = design["method"].as_str().and_then(|method| method.strip_prefix("simon-"))
        else {
            continue;
        };
        let values = [
            ("r1", design["first"]["stop_at_most"].clone()),
            ("n1", design["first"]["patients"].clone()),
            ("r", json!(design["min_responses"].as_u64().map(|needed| needed - 1))),
            ("n", design["patients"].clone()),
            ("en0", design["expected_patients_under_null"].clone()),
            ("pet0", design["early_stop_under_null"].clone()),
        ];
        values.into_iter().for_each(|(key, value)| got[format!("{name}_{key}")] = value);
    }
    Ok(got)
}

/// What `monitor` says of `z` at a case's `look`.
fn monitored(input: Input<'_>, ratio: f64) -> anyhow::Result<Value> {
    let events = input.counts("events");
    let so_far = events.get(..input.number("look")? as usize).context("there is no such look")?;
    call(
        input,
        "monitor",
        &by_events(input, &events, ratio, json!({})),
        json!({ "events": so_far, "z": [input.number("z")?] }),
    )
}

pub fn conditional_power(input: Input<'_>) -> anyhow::Result<Value> {
    let power = &monitored(input, input.number("hr")?)?["conditional_power"];
    Ok(json!({
        "cp_at_hr": power["as_planned"],
        "cp_at_trend": power["on_trend"],
        "cp_at_null": power["under_null"],
    }))
}

pub fn stagewise_inference(input: Input<'_>) -> anyhow::Result<Value> {
    let result = monitored(input, 0.7)?;
    Ok(merged(
        result["inference"].clone(),
        json!({ "repeated_interval": [result["observed"][0]["repeated_lower"], result["observed"][0]["repeated_upper"]] }),
    ))
}

pub fn assurance(input: Input<'_>) -> anyhow::Result<Value> {
    let median = input.number("prior_log_hr_mean")?.exp();
    let ratio = json!({ "median": median, "log_sd": input.number("prior_log_hr_sd")? });
    let prior = json!({ "assurance": { "hazard_ratio": ratio } });
    let file = merged(by_events(input, &input.counts("events"), median, json!({})), prior);
    Ok(json!({
        "assurance": call(input, "design", &file, json!({ "trials": 1 }))?["assurance"]["probability"],
    }))
}

pub fn survival_simulation(input: Input<'_>) -> anyhow::Result<Value> {
    let rules = input
        .sparse("futility_z")
        .into_iter()
        .zip(1..)
        .filter_map(|(z, look): (_, u32)| Some(json!({ "look": look, "z": z? })));
    // A bound that no z reaches stands for a look with no test.
    let efficacy: Vec<f64> =
        input.sparse("efficacy_z").into_iter().map(|z| z.unwrap_or(1e3)).collect();
    let futility: Vec<Value> = rules.take(efficacy.len().saturating_sub(1)).collect();
    let file = input.file(json!({
        "accrual": merged(input.accrual(), json!({ "arrivals": "even" })),
        "endpoint": input.hazards(),
        "looks": { "events": input.counts("events"), "efficacy_z": efficacy, "futility": futility },
    }));
    let trials = input.optional("trials").unwrap_or(0.0).max(TRIALS) as u64;
    Ok(json!({
        "cum_power": call(input, "simulate", &file, json!({ "trials": trials }))?["endpoints"][0]["simulated_cumulative_power"],
    }))
}
