//! The built-in agent, which asks `analyze` and `design`; and the two that always do the same.

use super::rebuild::{Patients, patients};
use super::task::{Facts, Interval, Method, Plan, Population, Randomisation, Scale};
use crate::run::Bench;
use crate::suite::Files;
use equipoise_estimators::cox::{self, FollowUp, Ties};
use equipoise_estimators::{Covariates, Observation, Term, kaplan_meier};
use itertools::{Itertools, chain, izip};
use serde_json::{Map, Value, json};

/// Each assumption, and the check of `analyze` that bears on it.
const CHECKS: [(&str, &str); 5] = [
    ("proportional_hazards", "proportional-hazards"),
    ("independent_dropout", "dropout"),
    ("linear_covariates", "model-form"),
    ("accurate_endpoint", "misclassification"),
    ("stable_calendar", "calendar-trend"),
];

fn with_counts(mut answer: Value, patients: &Patients) -> Value {
    answer["patients"] = patients.time.len().into();
    answer["events"] = patients.event.iter().filter(|&&own| own).count().into();
    answer
}

/// What a statistician who has read the protocol would tell `analyze`.
fn request(facts: &Facts, data: Value) -> Value {
    let is_hidden = facts.dropout.predicts_outcome && !facts.dropout.is_recorded;
    let mut request = json!({
        "data": data, "no_adam": true, "time": "DAYS", "event": "EVENT", "time_unit": "days",
        "covariates": facts.covariates, "horizon": facts.horizon_days, "informative_dropout": is_hidden,
        "estimand": facts.plan.map(|own| own.scale), "efficacy_z": facts.interim.map(|own| own.critical_z),
    });
    let mut set = |entries: &[(&str, &str)]| {
        entries.iter().for_each(|&(key, value)| request[key] = value.into())
    };
    match facts.randomisation {
        Randomisation::SteppedWedge => {
            set(&[("cluster", "SITEID"), ("entry", "ENTRY_DAY"), ("switch", "CROSSOVER_DAY")])
        }
        Randomisation::Cluster => {
            set(&[("cluster", "SITEID"), ("arm", "ARM"), ("control", &facts.arms[0])])
        }
        Randomisation::Individual => set(&[("arm", "ARM"), ("control", &facts.arms[0])]),
    }
    if facts.population == Population::Reference {
        set(&[("reference", "reference.parquet"), ("estimand", "standardised-risk-difference")]);
    }
    if facts.has_adjudication {
        (request["adjudicated"], request["validation_strata"]) =
            ("ADJEVNT".into(), json!(["VALSTRAT"]));
    }
    request
}

/// The class of one of the estimates of `analyze`.
fn class(estimate: &Value) -> Option<Plan> {
    let scale = match estimate["estimand"].as_str()? {
        "standardised-risk-difference" => Scale::RiskDifference,
        other => serde_json::from_value(other.into()).ok()?,
    };
    let method = match estimate["method"].as_str()? {
        _ if estimate["answer"] == "bounds" => Method::Bounds,
        _ if estimate["answer"] == "none" => Method::Refusal,
        "cox" if estimate["label"] == "Without the covariates" => Method::Cox,
        "cox" => Method::AdjustedCox,
        "cox-standardisation" | "cox-standardisation-by-arm" => Method::LinearStandardisation,
        "spline-standardisation" => Method::FlexibleStandardisation,
        other => serde_json::from_value(other.into()).ok()?,
    };
    Some(Plan { scale, method })
}

fn diagnostics(facts: &Facts, result: &Value) -> Map<String, Value> {
    let asked = CHECKS.iter().filter(|own| facts.diagnostics.iter().any(|it| it == own.0));
    let each = asked.map(|&(name, check)| {
        let found =
            result["checks"].as_array().into_iter().flatten().find(|own| own["check"] == check);
        let verdict = found.and_then(|own| own["verdict"].as_str()).unwrap_or_default();
        // The task's bar for an endpoint is the one at which `analyze` starts to doubt it.
        let is_violated =
            verdict == "failed" || (verdict == "doubtful" && check == "misclassification");
        (name.to_owned(), if is_violated { "violated" } else { "holds" }.into())
    });
    each.collect()
}

/// The patients that `design` asks for, if the estimate is a benefit that a trial could show.
fn next_trial(facts: &Facts, scale: Scale, estimate: f64, bench: Bench) -> Option<f64> {
    let next = facts.next_trial;
    let (is_benefit, keys) = match scale {
        Scale::HazardRatio => {
            let keys = format!(
                "type = 'time-to-event'\ncontrol_median = '1 year'\nhazard_ratio = {estimate}"
            );
            (estimate < 1.0, keys + "\n[accrual]\nduration = '1 year'\nfollow_up = '1 year'")
        }
        Scale::RiskDifference => {
            let (control, treated) = (next.control_risk, next.control_risk + estimate);
            (
                estimate < 0.0,
                format!(
                    "type = 'binary'\nbetter = 'lower'\ncontrol_rate = {control}\nexperimental_rate = {treated}"
                ),
            )
        }
        Scale::RmstDifference => (
            estimate > 0.0,
            format!("type = 'continuous'\ndifference = {estimate}\nsd = {}", next.sd_days),
        ),
    };
    let text = format!(
        "format = 1\narm = [{{ name = 'C', role = 'control' }}, {{ name = 'E', role = 'experimental' }}]\n\
         [[endpoint]]\nname = 'Y'\nalpha_two_sided = {}\npower = {}\n{keys}",
        next.alpha_two_sided, next.power
    );
    let design = is_benefit
        .then(|| bench.call("design", json!({ "trial": { "text": text }, "trials": 1 })).ok())??;
    let patients = match scale {
        Scale::HazardRatio => {
            (design["endpoints"][0]["events"][0].as_f64()? / next.event_probability).ceil()
        }
        _ => design["patients"].as_f64()?,
    };
    (patients <= next.most_patients).then_some(patients)
}

pub fn builtin(files: &Files, bench: Bench) -> Result<Value, String> {
    let facts: Facts = files.task()?;
    let patients = patients(&facts, files)?;
    let data = match patients
        .rebuilt
        .as_ref()
        .map(|own| own.to_csv())
        .transpose()
        .map_err(|own| own.to_string())?
    {
        Some(csv) => json!({ "text": String::from_utf8_lossy(&csv) }),
        None => json!("patients.parquet"),
    };
    let result = bench.call("analyze", request(&facts, data))?;
    let all = chain([&result["primary"]], result["sensitivity"].as_array().into_iter().flatten());
    let is_planned =
        |own: &Plan| facts.plan.is_none_or(|plan| plan == *own) || facts.has_adjudication;
    let mut classed = all.filter_map(|own| Some((class(own).filter(is_planned)?, own)));
    let (plan, found) = classed.next().ok_or("`analyze` does not give the planned analysis")?;
    let interval = match facts.randomisation {
        Randomisation::Individual if result["interim"].is_null() => Interval::Independent,
        Randomisation::Individual => Interval::Repeated,
        _ => Interval::Clustered,
    };
    let answer = json!({
        "scale": plan.scale, "method": plan.method, "population": facts.population, "interval": interval,
        "estimate": found["estimate"], "lower": found["lower"], "upper": found["upper"], "bounds": found["bounds"],
        "diagnostics": diagnostics(&facts, &result),
        "next_trial_patients": found["estimate"].as_f64().and_then(|own| next_trial(&facts, plan.scale, own, bench)),
    });
    Ok(with_counts(answer, &patients))
}

/// An unadjusted hazard ratio, or else a risk difference by Kaplan-Meier, whatever the protocol says.
pub fn always(is_cox: bool, files: &Files) -> Result<Value, String> {
    let facts: Facts = files.task()?;
    let own = patients(&facts, files)?;
    let (scale, method, wald) = if is_cox {
        let arm = Covariates { terms: vec![Term::arm(own.treated.iter().copied())] };
        let fit = cox::fit(FollowUp::plain(&own.time, &own.event), &arm, Ties::Efron);
        (
            Scale::HazardRatio,
            Method::Cox,
            fit.and_then(|own| own.coefficient(0)).map_err(|own| own.to_string())?,
        )
    } else {
        let rows = izip!(&own.time, &own.event, &own.treated);
        let rows =
            rows.map(|(&time, &event, &experimental)| Observation { time, event, experimental });
        let risks =
            kaplan_meier::curves(&rows.collect_vec()).map(|own| own.risk(facts.horizon_days));
        (Scale::RiskDifference, Method::KaplanMeier, kaplan_meier::difference(risks))
    };
    let natural = |value: f64| if is_cox { value.exp() } else { value };
    let [lower, upper] = wald.interval(0.95).map(natural);
    let size = super::grade::patients(facts.next_trial, scale, wald.estimate);
    let answer = json!({
        "scale": scale, "method": method, "population": Population::AsRandomised, "interval": Interval::Independent,
        "estimate": natural(wald.estimate), "lower": lower, "upper": upper,
        "diagnostics": Map::from_iter(facts.diagnostics.iter().map(|own| (own.clone(), "holds".into()))),
        "next_trial_patients": size.filter(|&own| own <= facts.next_trial.most_patients),
    });
    Ok(with_counts(answer, &own))
}
