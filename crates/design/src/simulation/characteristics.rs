//! The operating characteristics of a design under one truth.

use super::tally::{Counts, TICK, TestCounts};
use crate::plan::Plan;
use crate::power::Precision;
use crate::schedule::Trigger;
use equipoise_numerics::monte_carlo::standard_error;
use schemars::JsonSchema;
use serde::Serialize;

/// How a design behaves under one truth. Futility rules are obeyed, except where a key says not.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Characteristics {
    /// What is true in this scenario.
    pub name: String,
    /// The number of simulated trials.
    pub trials: u64,
    pub endpoints: Vec<SimulatedEndpoint>,
    /// The share of trials that reject at least one hypothesis.
    pub any_rejected: Share,
    /// The share of trials that reject every hypothesis.
    pub all_rejected: Share,
    /// The share of trials that reject a true null hypothesis, ignoring non-binding futility.
    /// `null` where every endpoint has an effect.
    pub family_wise_error: Option<Share>,
    /// The share of trials stopped for futility.
    pub stopped_for_futility: Share,
    /// The mean number of patients enrolled when the trial ends.
    pub expected_patients: f64,
    /// The mean month in which the trial ends; `null` where accrual has no pace.
    pub expected_months: Option<f64>,
    pub looks: Vec<SimulatedLook>,
}

/// A share of simulated trials.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Share {
    pub estimate: f64,
    /// The Monte Carlo standard error.
    pub se: f64,
}

/// One endpoint under one truth.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SimulatedEndpoint {
    pub name: String,
    /// The power by formula, at the endpoint's own alpha.
    pub power: f64,
    /// The share of trials that reject the hypothesis at its own alpha.
    pub simulated_power: f64,
    /// The Monte Carlo standard error of `simulated_power`.
    pub simulated_power_se: f64,
    /// `simulated_power` by each look.
    pub simulated_cumulative_power: Vec<f64>,
    /// The share of trials that reject it when alpha is passed between endpoints.
    pub simulated_power_with_recycling: f64,
    /// Its Monte Carlo standard error.
    pub simulated_power_with_recycling_se: f64,
    /// `simulated_power_with_recycling` by each look.
    pub simulated_cumulative_power_with_recycling: Vec<f64>,
    /// The mean events, or patients with an outcome, at each look; `null` where it is not analysed.
    pub mean_analysed: Vec<Option<f64>>,
}

/// One look under one truth.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SimulatedLook {
    /// When the look falls, had no trial stopped; `null` where accrual has no pace.
    pub month: Option<Spread>,
    /// The share of trials that end here, for any reason.
    pub ended: f64,
    /// The share of trials that stop here for futility.
    pub stopped_for_futility: f64,
    /// The share of trials that never have this look's events, and are cut at their last.
    pub events_not_reached: f64,
}

/// A median with its 90% range.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Spread {
    pub median: f64,
    pub lower: f64,
    pub upper: f64,
}

impl SimulatedEndpoint {
    /// The simulated power with recycling, with its error.
    pub fn recycled(&self) -> Share {
        Share {
            estimate: self.simulated_power_with_recycling,
            se: self.simulated_power_with_recycling_se,
        }
    }
}

impl Share {
    pub(crate) fn of(count: u64, trials: u64) -> Self {
        let estimate = count as f64 / trials as f64;
        Self { estimate, se: standard_error(estimate, trials) }
    }
}

impl Characteristics {
    pub(super) fn of(name: String, plan: &Plan, counts: &Counts) -> Self {
        let (share, mean) = (
            |count: u64| Share::of(count, counts.trials),
            |sum: u64| sum as f64 / counts.trials as f64,
        );
        let timed = plan.schedule.enrolment.timed;
        let endpoint = |(e, tests): (usize, &Vec<TestCounts>)| {
            let by = |count: fn(&TestCounts) -> u64, looks: usize| {
                share(tests[..looks].iter().map(count).sum())
            };
            let cumulative =
                |count| (1..=tests.len()).map(|looks| by(count, looks).estimate).collect();
            let own = by(|test| test.at_own_alpha, tests.len());
            let recycled = by(|test| test.with_recycling, tests.len());
            SimulatedEndpoint {
                name: plan.model.endpoints[e].name.clone(),
                power: plan.power(e, plan.model.endpoints[e].alpha, Precision::Power).total(),
                simulated_power: own.estimate,
                simulated_power_se: own.se,
                simulated_cumulative_power: cumulative(|test| test.at_own_alpha),
                simulated_power_with_recycling: recycled.estimate,
                simulated_power_with_recycling_se: recycled.se,
                simulated_cumulative_power_with_recycling: cumulative(|test| test.with_recycling),
                mean_analysed: tests
                    .iter()
                    .map(|test| (test.analysed > 0).then(|| mean(test.analysed)))
                    .collect(),
            }
        };
        let looks = counts.looks.iter().zip(&plan.schedule.cuts).map(|(look, cut)| {
            let quantile = |share: f64| match cut.trigger {
                Trigger::Time(month) => month,
                _ => look.quantile(share).min(cut.not_after).max(cut.not_before),
            };
            SimulatedLook {
                month: timed.then(|| Spread {
                    median: quantile(0.5),
                    lower: quantile(0.05),
                    upper: quantile(0.95),
                }),
                ended: mean(look.ended),
                stopped_for_futility: mean(look.futile),
                events_not_reached: mean(look.short),
            }
        });
        Self {
            name,
            trials: counts.trials,
            endpoints: counts.tests.iter().enumerate().map(endpoint).collect(),
            any_rejected: share(counts.any_rejected),
            all_rejected: share(counts.all_rejected),
            family_wise_error: plan
                .model
                .endpoints
                .iter()
                .any(|e| e.is_null())
                .then(|| share(counts.errors)),
            stopped_for_futility: share(counts.looks.iter().map(|look| look.futile).sum()),
            expected_patients: mean(counts.patients),
            expected_months: timed.then(|| mean(counts.ticks) * TICK),
            looks: looks.collect(),
        }
    }
}
