//! The result of `monitor`. Lists by look cover the looks so far, then those still planned.

use crate::model::Scale;
use schemars::JsonSchema;
use serde::Serialize;

/// One endpoint of a running trial.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Monitoring {
    pub endpoint: String,
    pub alpha_one_sided: f64,
    /// The latest look, counted from 1.
    pub look: usize,
    /// Whether it is the final look, which spends all the alpha that is left.
    pub is_final: bool,
    /// Events at each look; empty unless the endpoint is a time to an event.
    pub events: Vec<u64>,
    /// Patients with an outcome at each look; empty for a time to an event.
    pub patients_analysed: Vec<u64>,
    /// The planned look, from 1, that each look stands for; `null` for an unplanned one.
    pub planned_look: Vec<Option<usize>>,
    pub spending_time: Vec<f64>,
    /// The alpha spent by each look.
    pub alpha_spent: Vec<f64>,
    /// The z at or above which the hypothesis is rejected; `null` where there is no test.
    pub efficacy_z: Vec<Option<f64>>,
    /// The one-sided normal tail beyond each bound.
    pub nominal_p_one_sided: Vec<Option<f64>>,
    /// The same bounds as approximate estimates.
    pub efficacy_effect: Vec<Option<f64>>,
    /// The z at or below which the futility rule is met.
    pub futility_z: Vec<Option<f64>>,
    /// The same bounds as approximate estimates; hazard ratios where the rule names one.
    pub futility_effect: Vec<Option<f64>>,
    /// What the estimates are; `null` for a weighted log-rank test or MaxCombo.
    pub estimate_scale: Option<Scale>,
    /// The effect to be ruled out, in a test of non-inferiority. Every z and p is against it.
    pub noninferiority_margin: Option<f64>,
    /// The results that were given.
    pub observed: Vec<Observation>,
    /// What the rules say; `null` if no result was given.
    pub decision: Option<Decision>,
    pub conditional_power: Option<ConditionalPower>,
    pub predictive_power: Option<PredictivePower>,
    pub next_look: Option<NextLook>,
    /// Inference that allows for the earlier looks, once the trial has stopped.
    pub inference: Option<Inference>,
    pub warnings: Vec<String>,
}

/// The result at one look.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Observation {
    /// Counted from 1.
    pub look: usize,
    /// Positive means benefit; `null` in a single-arm trial.
    pub z: Option<f64>,
    /// The unadjusted estimate.
    pub estimate: Option<f64>,
    /// The lower limit of the repeated confidence interval (Jennison and Turnbull, 1989), which is
    /// valid whenever the trial stops.
    pub repeated_lower: Option<f64>,
    /// Its upper limit.
    pub repeated_upper: Option<f64>,
}

/// What the design's rules say.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    /// The efficacy bound is crossed.
    Reject,
    /// The lower bound of a two-sided test is crossed.
    RejectForHarm,
    /// The futility rule is met.
    StopForFutility,
    Continue,
    /// The final look has passed without a rejection.
    NotRejected,
}

/// The chance of a rejection at a later look, given the data so far. Only binding futility is
/// obeyed.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct ConditionalPower {
    /// If the design's assumptions hold from here on.
    pub as_planned: f64,
    /// If the estimate so far is the truth.
    pub on_trend: f64,
    /// If the null hypothesis is true.
    pub under_null: f64,
}

/// Conditional power averaged over what the effect may be, given the data so far.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct PredictivePower {
    /// From a flat prior on a constant effect.
    pub flat_prior: f64,
    /// From the file's `[assurance]` prior or its prediction, if it is on this endpoint.
    pub design_prior: Option<f64>,
}

/// When the next look is expected.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NextLook {
    /// The events, or patients with an outcome, that it is expected to have.
    pub after: u64,
    /// Months since enrolment opened; `null` if the events are not expected ever to come.
    pub month: Option<f64>,
    /// The 90% prediction interval, where the time of the latest cut is known.
    pub earliest_month: Option<f64>,
    pub latest_month: Option<f64>,
    /// The same as dates, where the file gives a start.
    pub date: Option<String>,
    pub earliest_date: Option<String>,
    pub latest_date: Option<String>,
    /// The hazard that fits the events so far, over the planned one.
    pub hazard_factor: Option<f64>,
    /// The pace of enrolment so far over that planned, where it is known to differ.
    pub accrual_factor: Option<f64>,
}

/// Inference by the stagewise ordering, in which an earlier stop is the more extreme.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Inference {
    /// The look at which the trial stopped, counted from 1.
    pub look: usize,
    /// In the direction of benefit or, after a two-sided test leans to harm, of harm.
    pub p_one_sided: f64,
    pub p_value: f64,
    /// The median-unbiased estimate.
    pub estimate: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    /// The confidence level of the interval: one less twice the one-sided alpha.
    pub level: f64,
}
