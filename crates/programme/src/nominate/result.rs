//! The result of a nomination. It holds no patient's row.

use crate::record::Entry;
use crate::{Effect, NextPhase, Objective, Sides, Unit};
use equipoise_analysis::result::Account;
use equipoise_analysis::several::{Balance, Overlap};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Nomination {
    /// `null` if the nomination is withheld.
    pub nominee: Option<String>,
    pub reason: String,
    pub what_would_change_it: Vec<String>,
    pub objective: Objective,
    /// Of the benefit, and of the excess of harm.
    pub units: Sides<Unit>,
    /// The control's adjusted risk or mean.
    pub control: Sides<f64>,
    /// The best first, by the objective after adjustment.
    pub candidates: Vec<Standing>,
    /// For the nominee or, with none, the first candidate.
    pub confounding: Confounding,
    /// The control first, and then the candidates as the file lists them. `balance` has that order.
    pub overlap: Vec<Overlap>,
    pub balance: Vec<Balance>,
    /// The resamples of the bootstrap.
    pub draws: usize,
    pub next_phase: Option<NextPhase>,
    /// Every decision so far, ending with this one.
    pub record: Vec<Entry>,
    pub data: Account,
    pub warnings: Vec<String>,
}

/// One candidate against the control, had all the patients been given each.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Standing {
    pub name: String,
    pub patients: usize,
    pub rank: usize,
    pub raw_rank: usize,
    pub benefit: Effect,
    pub raw_benefit: f64,
    pub excess_harm: Option<Effect>,
    pub raw_excess_harm: Option<f64>,
    /// By the objective: in units of benefit, or in money.
    pub utility: Effect,
    /// The share of resamples in which it has the most utility of all the candidates.
    pub chance_of_best: f64,
    /// Why it may not be nominated.
    pub ruled_out: Option<String>,
}

/// How strong an unmeasured confounder would have to be. Each E-value is the least risk ratio that
/// it would need with both the treatment and the outcome (VanderWeele and Ding, 2017).
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Confounding {
    pub candidate: String,
    /// To leave no benefit.
    pub e_value: Option<f64>,
    /// To bring the lower limit of the benefit to nothing.
    pub e_value_of_limit: Option<f64>,
    /// To leave a benefit that is only just worthwhile.
    pub e_value_to_worthwhile: Option<f64>,
    /// To tie it with the next candidate that could be nominated.
    pub e_value_to_runner_up: Option<f64>,
    /// For comparison: its benefit if each measured confounder had been missed.
    pub without: Vec<Missed>,
}

/// A candidate's benefit, had one confounder not been adjusted for.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Missed {
    pub confounder: String,
    pub benefit: f64,
}
