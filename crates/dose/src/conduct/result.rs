//! What `dose next` answers. Doses count from 1 here, and pairs are numbered row by row.

use crate::estimate::{Estimate, Parameter};
use crate::ladder::Ladder;
use crate::rule::Step;
use equipoise_trial::dose::Design;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    /// Treat the first cohort.
    Start,
    Escalate,
    Stay,
    DeEscalate,
    /// Move to a pair with more of one drug and less of the other.
    Switch,
    /// Randomise the next patient of the comparison.
    Randomise,
    /// Start no cohort until more outcomes are known.
    Wait,
    Stop,
}

impl Decision {
    /// What a step comes to, once its `next` dose is drawn.
    pub(crate) fn of(
        step: Step,
        current: Option<usize>,
        next: Option<usize>,
        ladder: &Ladder,
    ) -> Self {
        match (step, current, next) {
            (Step::Wait, ..) => Self::Wait,
            (Step::Stop | Step::Abandon, ..) | (.., None) => Self::Stop,
            (_, None, _) => Self::Start,
            (_, Some(from), Some(to)) if from == to => Self::Stay,
            (_, Some(from), Some(to)) if ladder.rises(from, to) => Self::Escalate,
            (_, Some(from), Some(to)) if ladder.rises(to, from) => Self::DeEscalate,
            _ => Self::Switch,
        }
    }
}

/// The advice for a running trial.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Next {
    pub design: Design,
    pub target: f64,
    pub decision: Decision,
    /// The dose to give, from 1; the current one while waiting, and `null` if no one else is to be
    /// treated. Pairs are numbered row by row, with drug A in the rows.
    pub next_dose: Option<usize>,
    /// The doses among which `next_dose` was drawn at random; that dose alone if there was no tie.
    pub next_any_of: Vec<usize>,
    /// The patients to treat before the next decision.
    pub next_patients: Option<u32>,
    /// The dose of the last escalation cohort.
    pub current_dose: Option<usize>,
    pub reason: String,
    /// The dose to which a patient who arrives while waiting may be backfilled.
    pub backfill_dose: Option<usize>,
    /// The dose that a finished trial selects. Waterfall selects several: see `selected_doses`.
    pub selected_dose: Option<usize>,
    /// All the doses that a finished trial selects.
    pub selected_doses: Vec<usize>,
    /// The doses that would be selected on the outcomes known so far.
    pub leading_doses: Vec<usize>,
    /// The MTD, in a design that selects by responses too.
    pub mtd: Option<usize>,
    /// The dose that a model would choose with no safety rule.
    pub model_dose: Option<usize>,
    pub parameter: Option<Parameter>,
    pub doses: Vec<DoseState>,
    /// How the estimates were made.
    pub method: String,
    /// That of `lower` and `upper`.
    pub level: f64,
    /// The arms of the randomised comparison, with its own patients alone.
    pub comparison: Vec<Arm>,
    /// The date on which a dated log stands.
    pub as_of: Option<String>,
    /// Where the trial did not follow the design's advice.
    pub departures: Vec<String>,
    /// The design, in words.
    pub protocol: Vec<String>,
    /// What was skipped or assumed in reading the log.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// One dose's patients and estimates.
#[derive(Debug, Serialize, JsonSchema)]
pub struct DoseState {
    pub dose: usize,
    /// The level, such as "2", or "1.2" for a pair.
    pub label: String,
    /// The amount, such as "20 mg".
    pub amount: Option<String>,
    pub patients: u32,
    pub dlts: u32,
    /// The patients whose DLT window is still open.
    pub pending: u32,
    pub responses: Option<u32>,
    /// The exact 95% limits of the DLT rate, from this dose's assessed patients alone.
    pub dlt_limits: Option<[f64; 2]>,
    /// Whether it is ruled out for toxicity.
    pub eliminated: bool,
    /// Whether it is ruled out for too few responses.
    pub futile: bool,
    #[serde(flatten)]
    pub estimate: Estimate,
}

/// One arm of the randomised comparison.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Arm {
    pub dose: usize,
    pub patients: u32,
    /// Those with an outcome still to come.
    pub pending: u32,
    pub dlts: u32,
    pub responses: u32,
    /// The exact 95% limits of the DLT rate.
    pub dlt_limits: [f64; 2],
    /// The exact 95% limits of the response rate.
    pub response_limits: [f64; 2],
    /// The posterior mean utility, from 0 to 1.
    pub utility: f64,
    pub open: bool,
}
