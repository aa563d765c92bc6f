//! The result of `analyze`. It holds no patient's row. Lists by arm give the control first.

mod description;
mod estimate;

pub use description::*;
pub use estimate::*;

use crate::options::{Direction, TimeUnit};
use equipoise_trial::Kind;
use schemars::JsonSchema;
use serde::Serialize;

/// An analysis of two arms.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Analysis {
    pub primary: Primary,
    /// The question that `primary` answers.
    pub estimand: Attributes,
    /// The kind of outcome.
    pub outcome_type: Kind,
    /// Which way the outcome is good; `null` if nothing says.
    pub better: Option<Direction>,
    /// The unit of the data's times; `null` if nothing says.
    pub time_unit: Option<TimeUnit>,
    pub arms: [Arm; 2],
    /// The plan's test; `null` without a plan.
    pub planned_test: Option<PlannedTest>,
    /// The look that these data are, if the trial has interim looks.
    pub interim: Option<Interim>,
    /// Tests of no difference, which make no allowance for each other or for interim looks.
    pub tests: Vec<TestResult>,
    pub checks: Vec<Check>,
    /// Other analyses, with the same confidence level.
    pub sensitivity: Vec<Sensitivity>,
    pub subgroups: Vec<Subgroups>,
    /// The terms of the primary model, if it is a Cox or a logistic one.
    pub coefficients: Vec<Coefficient>,
    /// Each visit of a repeated measure.
    pub visits: Vec<Visit>,
    pub curves: Option<Curves>,
    pub baseline: Vec<Characteristic>,
    pub adverse_events: Option<AdverseEvents>,
    pub next_trial: Option<NextTrial>,
    /// Why no next trial is sized.
    pub no_next_trial: Option<String>,
    pub data: Account,
    pub warnings: Vec<String>,
}

/// The main answer.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Primary {
    #[serde(flatten)]
    pub estimate: Estimate,
    pub status: Status,
    /// Why this estimand and this method.
    pub reasons: Vec<String>,
}

/// How much was fixed before the data were seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The plan fixed the estimand and the method.
    Planned,
    /// The user fixed the estimand, and the method was chosen for it.
    StatedEstimand,
    /// Both were chosen from the data.
    Exploratory,
}

/// The five attributes of an estimand in ICH E9(R1).
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Attributes {
    pub treatment: String,
    pub population: String,
    pub variable: String,
    pub intercurrent_events: String,
    pub summary: String,
}

/// The test that the plan names.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PlannedTest {
    pub endpoint: String,
    pub test: String,
    /// The effect to be ruled out, if the plan has a non-inferiority or a superiority margin.
    pub margin: Option<f64>,
    /// Positive means benefit; `null` if the data give no statistic.
    pub z: Option<f64>,
    /// With no allowance for interim looks.
    pub p_one_sided: Option<f64>,
    pub alpha_one_sided: f64,
    /// Whether the null hypothesis is rejected in favour of treatment, at this look's bound.
    pub rejected: Option<bool>,
}

/// One look of a group sequential trial.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Interim {
    /// Counted from 1; `null` if only the bound was given.
    pub look: Option<usize>,
    /// The efficacy bound. The repeated interval reaches this many standard errors each way.
    pub efficacy_z: f64,
    /// The plan's futility bound on the same z; `null` if it has none at this look.
    pub futility_z: Option<f64>,
    /// The events, or patients, at the earlier looks.
    pub earlier_looks: Vec<u64>,
}

/// A test of no difference.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TestResult {
    pub test: String,
    /// Positive means benefit; `null` for a test with no direction.
    pub z: Option<f64>,
    /// Two-sided.
    pub p_value: f64,
}

/// One assumption of the usual analysis, held against the data.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Check {
    pub check: Assumption,
    pub verdict: Verdict,
    pub finding: String,
    pub p_value: Option<f64>,
    /// What there is to plot.
    pub traces: Vec<Trace>,
}

/// What is checked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Assumption {
    /// Traces: the log hazard ratio by time.
    ProportionalHazards,
    /// Traces: the share who have dropped out by time, by arm and half of the dropout score.
    Dropout,
    /// Traces: the mean residual by the covariate that bends most.
    ModelForm,
    Clustering,
    /// Traces: the mean residual, or the log rate, by calendar period.
    CalendarTrend,
    Misclassification,
    /// Traces: each arm's share of patients by propensity score.
    Overlap,
}

/// Whether the usual analysis may rely on an assumption.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    NotAssessed,
    /// The data show no departure that matters.
    Passed,
    Doubtful,
    Failed,
}

/// Points to plot, with 95% limits where they have any.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Trace {
    pub name: String,
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
}

/// An analysis beside the primary one.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Sensitivity {
    /// What differs from the primary analysis.
    pub label: String,
    #[serde(flatten)]
    pub estimate: Estimate,
}

/// The effect within the values of one column.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Subgroups {
    pub column: String,
    /// Cochran's Q test that the effect is the same in all.
    pub heterogeneity_p: Option<f64>,
    pub groups: Vec<Sensitivity>,
}

/// The trial that would confirm the primary estimate.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NextTrial {
    /// For a power of `power` if the estimate is the truth; `null` unless the outcome is a time.
    pub events: Option<u64>,
    /// If patients are randomised singly.
    pub patients: u64,
    /// If clusters like this trial's are randomised; `null` if it had none.
    pub patients_in_clusters: Option<u64>,
    pub power: f64,
    pub alpha_one_sided: f64,
    /// The power averaged over the estimate's uncertainty.
    pub assurance: f64,
    /// The share of patients expected to have the event.
    pub event_probability: Option<f64>,
    /// The same trial sized on the estimate, and on two more careful values.
    pub sizes: Vec<Size>,
    pub notes: Vec<String>,
    /// The text of `trial.toml`.
    pub trial_file: String,
}

/// The next trial, sized on one value of the effect.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Size {
    pub basis: Basis,
    /// On the scale of the primary estimate.
    pub effect: f64,
    pub events: Option<u64>,
    pub patients: u64,
    /// The power averaged over the estimate's uncertainty.
    pub assurance: f64,
    /// The same, after the estimate is shrunk for the winner's curse.
    pub shrunken_assurance: f64,
}

/// Where a value of the effect comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    Estimate,
    /// The mean under the prior of van Zwet, Schwab and Senn (2021).
    Shrunken,
    /// The value that the truth exceeds with 80% confidence.
    Safeguard,
}
