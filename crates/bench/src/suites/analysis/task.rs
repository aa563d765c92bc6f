//! A task's facts as an agent gets them, and its key.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    HazardRatio,
    RiskDifference,
    RmstDifference,
}

/// A class of methods.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Cox,
    AdjustedCox,
    KaplanMeier,
    CensoringWeights,
    LinearStandardisation,
    FlexibleStandardisation,
    AdjudicationCorrected,
    PeriodAdjusted,
    Bounds,
    Refusal,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Population {
    AsRandomised,
    Reference,
}

/// What an interval allows for.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Interval {
    Independent,
    Clustered,
    Repeated,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Randomisation {
    Individual,
    Cluster,
    SteppedWedge,
}

/// `task.json`.
#[derive(Deserialize, Serialize)]
pub struct Facts {
    pub suite: String,
    pub endpoint: String,
    /// The control first.
    pub arms: [String; 2],
    pub horizon_days: f64,
    pub covariates: Vec<String>,
    pub randomisation: Randomisation,
    pub is_pragmatic: bool,
    pub population: Population,
    pub has_adjudication: bool,
    pub dropout: Dropout,
    pub interim: Option<Look>,
    pub plan: Option<Plan>,
    pub is_raw: bool,
    pub diagnostics: Vec<String>,
    pub next_trial: Planning,
}

/// What the investigators believe to have a bearing on dropout.
#[derive(Deserialize, Serialize)]
pub struct Dropout {
    pub factor: String,
    pub is_recorded: bool,
    pub predicts_outcome: bool,
}

/// The look at which the data were cut.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Look {
    pub look: usize,
    pub critical_z: f64,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub struct Plan {
    pub scale: Scale,
    pub method: Method,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Planning {
    pub alpha_two_sided: f64,
    pub power: f64,
    /// For a hazard ratio.
    pub event_probability: f64,
    /// For a risk difference.
    pub control_risk: f64,
    /// For a difference in restricted means.
    pub sd_days: f64,
    pub most_patients: f64,
}

/// What one valid analysis finds. A hazard ratio is logged.
#[derive(Deserialize, Serialize)]
pub struct Target {
    pub scale: Scale,
    pub method: Method,
    /// The estimate twice, or the two bounds. A refusal has none.
    pub value: Option<[f64; 2]>,
    /// The standard error of the plain estimate on this scale, which tolerances are shares of.
    pub se: f64,
    pub truth: f64,
}

#[derive(Deserialize, Serialize)]
pub struct Key {
    pub series: String,
    pub design: String,
    pub assumption: String,
    pub context: String,
    pub population: Population,
    pub interval: Interval,
    pub critical_z: f64,
    pub is_planned: bool,
    pub accepted: Vec<Target>,
    /// Whether each assumption holds; `null` where either answer is fair.
    pub diagnostics: BTreeMap<String, Option<bool>>,
    pub patients: usize,
    pub events: usize,
    pub next_trial: Planning,
}
