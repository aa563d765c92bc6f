//! Monitors a single-arm trial by its count of responses.

use super::{
    ConditionalPower, Decision, Inference, Monitoring, Observation, Observed, PredictivePower,
};
use crate::model::Scale;
use crate::single_arm::{FirstStage, SingleArm, Stages};
use equipoise_numerics::binomial::Binomial;
use equipoise_numerics::{quadrature::FINE, solve};
use equipoise_trial::Problem;

pub(super) fn monitor(design: &SingleArm, observed: &Observed) -> Result<Monitoring, Problem> {
    let endpoint = observed.endpoint.clone().filter(|name| name.eq_ignore_ascii_case(&design.name));
    let (patients, responses, is_final) =
        (observed.patients.clone(), observed.responses, observed.is_final);
    let expected = Observed { endpoint, patients, responses, is_final, ..Observed::default() };
    let (n, x) = match (observed.patients.last(), observed.responses) {
        (Some(&n), Some(x))
            if x <= n
                && (1..=crate::limits::SINGLE_ARM_PATIENTS as u64).contains(&n)
                && *observed == expected =>
        {
            (n as usize, x as usize)
        }
        _ => {
            let mend = "Give the evaluable patients and the responses among them, as in \
                        --patients 13 --responses 4; of the other flags, only --final applies.";
            return Err(Problem::new(
                "--responses",
                "a single-arm trial is monitored by its responses",
                mend,
            ));
        }
    };
    let planned = design.stages;
    let is_final = observed.is_final.unwrap_or(false) || n >= planned.patients;
    let mut warnings = Vec::new();
    // At another size than planned, the final rule is the one that keeps the exact level.
    let mut stages = planned;
    if is_final && n != planned.patients {
        stages = Stages {
            first: planned.first.filter(|stage| stage.patients < n),
            patients: n,
            min_responses: 0,
        };
        let counts: Vec<usize> = (0..=n).collect();
        stages.min_responses =
            counts.partition_point(|&count| stages.reaching(count, design.null) > design.alpha);
        warnings.push(format!(
            "With {n} patients in place of {}, the exact test needs {} responses.",
            planned.patients, stages.min_responses
        ));
    }
    let failed_first =
        stages.first.is_some_and(|stage| n >= stage.patients && x <= stage.stop_at_most);
    let decision = match (is_final, failed_first) {
        (true, _) if x >= stages.min_responses => Decision::Reject,
        (true, _) => Decision::NotRejected,
        (false, _) if failed_first || remaining(stages, n, x, 1.0) == 0.0 => {
            Decision::StopForFutility
        }
        (false, _) => Decision::Continue,
    };
    let going_on = decision == Decision::Continue;
    let later = |rate: f64| remaining(stages, n, x, rate);
    Ok(Monitoring {
        endpoint: design.name.clone(),
        alpha_one_sided: design.alpha,
        look: if is_final { stages.looks().len() } else { 1 },
        is_final,
        patients_analysed: stages.looks().into_iter().map(|patients| patients as u64).collect(),
        estimate_scale: Some(Scale::ResponseRate),
        observed: vec![Observation {
            look: if is_final { stages.looks().len() } else { 1 },
            z: None,
            estimate: Some(x as f64 / n as f64),
            repeated_lower: None,
            repeated_upper: None,
        }],
        decision: Some(decision),
        conditional_power: going_on.then(|| ConditionalPower {
            as_planned: later(design.rate),
            on_trend: later(x as f64 / n as f64),
            under_null: later(design.null),
        }),
        predictive_power: going_on.then(|| {
            let posterior = |(rate, weight): (f64, f64)| {
                weight * (n + 1) as f64 * Binomial::new(n, rate).exactly(x) * later(rate)
            };
            PredictivePower {
                flat_prior: FINE.over(0.0, 1.0, 60).map(posterior).sum::<f64>().min(1.0),
                design_prior: None,
            }
        }),
        inference: (!going_on).then(|| {
            let first = stages.first.filter(|stage| !failed_first && stage.patients < n);
            inference(Stages { first, patients: n, ..stages }, x, design)
        }),
        warnings,
        ..Monitoring::default()
    })
}

/// The chance of declaring activity, with `x` responses in `n` patients so far.
fn remaining(stages: Stages, n: usize, x: usize, rate: f64) -> f64 {
    let ahead = stages.first.filter(|stage| stage.patients > n && x <= stage.stop_at_most);
    let first = ahead.map(|stage| FirstStage {
        patients: stage.patients - n,
        stop_at_most: stage.stop_at_most - x,
    });
    Stages {
        first,
        patients: stages.patients - n,
        min_responses: stages.min_responses.saturating_sub(x),
    }
    .power(rate)
}

/// Exact limits by the stagewise ordering (Jennison and Turnbull, 1983). With one stage they are
/// Clopper and Pearson's.
fn inference(stages: Stages, x: usize, design: &SingleArm) -> Inference {
    let rate_at = |responses: usize, p: f64| {
        solve::root(|rate| stages.reaching(responses, rate) - p, 0.0, 1.0, 1e-12)
    };
    let (lower, upper) =
        (|p: f64| rate_at(x, p).unwrap_or(0.0), |p: f64| rate_at(x + 1, p).unwrap_or(1.0));
    let p = stages.reaching(x, design.null);
    Inference {
        look: stages.looks().len(),
        p_one_sided: p,
        p_value: (2.0 * p.min(1.0 - stages.reaching(x + 1, design.null))).min(1.0),
        estimate: Some((lower(0.5) + upper(0.5)) / 2.0),
        lower: Some(lower(design.alpha)),
        upper: Some(upper(1.0 - design.alpha)),
        level: 1.0 - 2.0 * design.alpha,
    }
}
