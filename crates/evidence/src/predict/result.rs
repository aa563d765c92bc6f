//! What `evidence predict` gives. Times are in months, and intervals hold 95%.

use crate::file::SizedOn;
use crate::interval::Interval;
use crate::populations::Populations;
use crate::sampler::Diagnostics;
use crate::trials::Origin;
use equipoise_trial::prior::{Prior, RobustPrior};
use schemars::JsonSchema;
use serde::Serialize;

/// What past trials predict of a new one. The effects at the top level are a new trial's true
/// ones; those of the average trial are under `average`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Prediction {
    pub title: Option<String>,
    pub endpoint: Option<String>,
    pub treatment: String,
    pub control: String,
    /// The gain in the median that would matter.
    pub gain_months: Option<f64>,
    #[serde(flatten)]
    pub new_trial: Outlook,
    /// The mean over trials in the target population, which no one trial need show.
    pub average: Outlook,
    /// The month after which the curves are extrapolated; `null` if there are no curves.
    pub followed_months: Option<f64>,
    /// The end of the restricted mean.
    pub horizon_months: Option<f64>,
    /// The standard deviation between trials of the log hazard ratio.
    pub heterogeneity: Interval,
    /// The scale of its half-normal prior.
    pub heterogeneity_prior: f64,
    /// The class whose hazard was fitted, and carried to the others by the effects.
    pub anchor: Option<String>,
    /// The characteristics for which the prediction is adjusted.
    pub adjusted_for: Vec<String>,
    /// Whether any fitted trial's patients were simulated from summary numbers.
    pub simulated_patients: bool,
    pub trials: Vec<PastTrial>,
    #[serde(flatten)]
    pub populations: Populations,
    pub robust_control: Option<RobustPrior>,
    /// The normal-normal model of the trials that make the comparison directly, if any do.
    pub normal_normal: Option<Pooled>,
    pub diagnostics: Diagnostics,
    pub sensitivity: Vec<Variant>,
    pub next_trial: Option<NextTrial>,
    /// Why no trial was sized, if none was.
    pub no_next_trial: Option<String>,
    /// How the files were read.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub prior: Option<Prior>,
}

/// The treatment against the control. What needs a curve is `null` if there is none.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Outlook {
    #[serde(flatten)]
    pub effect: Effect,
    pub control_median: Option<Interval>,
    pub treatment_median: Option<Interval>,
    pub rmst_difference: Option<Interval>,
    /// The chance that either median lies after `followed_months`.
    pub median_extrapolated: Option<f64>,
    /// The hazard ratio in each period.
    pub periods: Vec<Period>,
    pub curves: Vec<CurvePoint>,
}

/// The size of an effect. Each estimate is a posterior median.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Effect {
    /// The geometric mean over the events up to `followed_months`.
    pub hazard_ratio: Interval,
    /// The chance that it is below 1.
    pub probability_of_benefit: f64,
    /// The treatment's median less the control's.
    pub median_difference: Option<Interval>,
    /// The chance that it is at least `gain_months` or, if no gain is stated, above 0.
    pub probability_of_gain: Option<f64>,
}

/// The time from one month to the next period's.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Period {
    pub from_month: f64,
    pub hazard_ratio: Interval,
}

/// Each arm's survival at one time.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct CurvePoint {
    pub month: f64,
    pub control: Interval,
    pub treatment: Interval,
    pub extrapolated: bool,
}

/// One trial of the evidence.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PastTrial {
    pub name: String,
    pub origin: Origin,
    pub source: Option<String>,
    /// Whether it is in the main fit.
    pub fitted: bool,
    pub arms: Vec<PastArm>,
    /// Its own estimates: Cox's from its patients, or those that it published.
    pub hazard_ratios: Vec<PastRatio>,
}

/// One trial's patients of one class.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PastArm {
    pub class: String,
    pub labels: Vec<String>,
    pub patients: usize,
    pub events: usize,
    /// `null` if it is not reached.
    pub median: Option<f64>,
    /// The corners of its Kaplan-Meier curve.
    #[serde(skip)]
    pub curve: Vec<(f64, f64)>,
}

/// One class against another, within a trial.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PastRatio {
    pub treatment: String,
    pub control: String,
    #[serde(flatten)]
    pub ratio: Interval,
}

/// The normal-normal model, which takes hazards to be proportional and adjusts for nothing.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Pooled {
    pub trials: Vec<String>,
    pub average_hazard_ratio: Interval,
    pub new_trial_hazard_ratio: Interval,
    pub heterogeneity: Interval,
}

/// What a sensitivity analysis changes.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "change", rename_all = "kebab-case")]
pub enum Change {
    /// Another scale of the prior on the heterogeneity.
    Heterogeneity { scale: f64 },
    /// One trial fewer.
    LeaveOut { trial: String },
    /// The trials of the nearest cluster alone.
    NearestCluster,
    /// Every trial, where the main fit has one cluster.
    AllTrials,
    /// No adjustment for the population.
    Unadjusted,
    /// None of the trials that make the comparison directly.
    Indirect,
}

/// A new trial's effect, under one change.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Variant {
    #[serde(flatten)]
    pub change: Change,
    /// `null` if there is no result, for the `reason` given.
    pub new_trial: Option<Effect>,
    pub reason: Option<String>,
    pub diagnostics: Option<Diagnostics>,
    /// The left-out trial's own hazard ratio, against what the others predict of it.
    pub hazard_ratio_check: Option<Check>,
    /// The same for the median of its control arm.
    pub median_check: Option<Check>,
}

/// What a left-out trial showed, and the prediction of it, with its sampling error included.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Check {
    /// The class, or the two that are compared.
    pub classes: Vec<String>,
    pub observed: f64,
    pub predicted: Interval,
    pub covered: bool,
}

/// The trial that is sized on the prediction.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NextTrial {
    pub sized_on: SizedOn,
    pub patients: u64,
    pub events: Option<u64>,
    /// The month of the final analysis.
    pub months: Option<f64>,
    pub power: f64,
    pub simulated_power: f64,
    /// The chance of success over the draws of the prediction.
    pub assurance: Option<f64>,
    /// The text of its trial file.
    pub trial_file: String,
}
