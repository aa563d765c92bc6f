//! The scores of a suite's runs.

use crate::SuiteName;
use equipoise_llm::Usage;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The runs of a suite, scored beside its trivial baselines.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Scored {
    pub suite: SuiteName,
    pub folder: PathBuf,
    /// The tasks that were scored. One with no answer counts as wrong.
    pub tasks: usize,
    /// The run that `scores` is of: the first that was named, or else the latest.
    pub run: String,
    /// As shares; kappa and a share of value can be negative.
    pub scores: BTreeMap<String, f64>,
    /// The names of the scores that matter most.
    pub headline: Vec<String>,
    pub runs: Vec<RunScore>,
    pub baselines: Vec<RunScore>,
    /// Each run less each later run and each baseline, on the same tasks.
    pub comparisons: Vec<Comparison>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// A score or a difference, with a 95% interval from resampling the tasks.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "BenchMeasure")]
pub struct Measure {
    pub name: String,
    pub estimate: f64,
    pub lower: f64,
    pub upper: f64,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct RunScore {
    pub name: String,
    pub agent: String,
    pub repeats: u32,
    /// Tasks times repeats.
    pub attempts: usize,
    /// The attempts that ended with an answer, right or wrong.
    pub answered: usize,
    pub scores: Vec<Measure>,
    /// By tier, condition and repeat.
    pub groups: Vec<Group>,
    /// Paired differences within the run: ablations, and each repeat less the first.
    pub contrasts: Vec<Comparison>,
    /// The share of tasks that were marked alike in every repeat.
    pub consistency: Option<f64>,
    /// A baseline's are left out.
    pub failures: Vec<Failure>,
    pub seconds: f64,
    /// Counted for a language model; as it reports them, for a command.
    pub usage: Option<Usage>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "BenchGroup")]
pub struct Group {
    pub by: String,
    pub name: String,
    pub attempts: usize,
    pub scores: Vec<Measure>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "BenchComparison")]
pub struct Comparison {
    pub name: String,
    pub first: String,
    pub second: String,
    /// The first less the second.
    pub differences: Vec<Measure>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "BenchFailure")]
pub struct Failure {
    pub task: String,
    pub repeat: u32,
    pub reasons: Vec<String>,
}
