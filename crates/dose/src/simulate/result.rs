//! What `dose simulate` answers. Shares run from 0 to 1, and doses count from 1.

use super::Run;
use super::tally::{MINUTES_A_DAY, Tally, Total};
use crate::ladder::DoseSet;
use equipoise_numerics::monte_carlo::standard_error;
use equipoise_trial::Months;
use equipoise_trial::dose::Design;
use schemars::JsonSchema;
use serde::Serialize;

/// The operating characteristics of some designs in some scenarios.
#[derive(Debug, Serialize, JsonSchema)]
pub struct DoseSimulation {
    /// The share of trials that select each dose, for the first design in the first scenario.
    pub selection: Vec<f64>,
    /// Each dose's level, such as "2", or "1.2" for a pair.
    pub labels: Vec<String>,
    pub scenarios: Vec<TrueRates>,
    pub designs: Vec<DesignCharacteristics>,
    /// How the patients and the scenarios were made.
    pub assumptions: Vec<String>,
    pub warnings: Vec<String>,
}

/// A scenario.
#[derive(Debug, Serialize, JsonSchema)]
pub struct TrueRates {
    pub name: String,
    pub dlt: Vec<f64>,
    pub response: Option<Vec<f64>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct DesignCharacteristics {
    pub design: Design,
    pub target: f64,
    /// The most patients of the escalation cohorts.
    pub most_patients: Option<u32>,
    /// The simulated trials in each scenario; `null` if every path was enumerated.
    pub trials: Option<u64>,
    /// The mean over the scenarios.
    pub mean: Headline,
    /// In each scenario.
    pub scenarios: Vec<Characteristics>,
}

/// The figures by which designs are compared.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Headline {
    /// The share of trials that select a right dose, or none where no dose is right.
    pub correct_selection: f64,
    /// The share that select an overdose.
    pub overdose_selection: f64,
    /// The share that select no dose.
    pub no_selection: f64,
    /// The share that stop before their largest size, for any reason; for 3+3, with no dose.
    pub stopped_early: f64,
    /// The share that stop before it with no dose, for toxicity or futility.
    pub stopped_without_dose: f64,
    /// The mean number of patients.
    pub expected_patients: f64,
    /// The mean number treated at a right dose.
    pub patients_at_correct_dose: f64,
    /// The mean number treated at an overdose.
    pub patients_overdosed: f64,
    /// The share of trials that overdose more than 60% of their patients.
    pub mostly_overdosed: f64,
    /// The mean number of backfilled patients.
    pub patients_backfilled: f64,
    /// The mean time from the opening of the trial to its last outcome.
    pub expected_months: f64,
}

/// One design in one scenario.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Characteristics {
    /// The share of trials that select each dose. A contour has several.
    pub selection: Vec<f64>,
    /// The mean number of patients at each dose.
    pub patients: Vec<f64>,
    /// The mean number of DLTs at each dose.
    pub dlts: Vec<f64>,
    /// What the target is held against at each dose: the DLT rate, or gBOIN's mean score.
    pub true_toxicity: Vec<f64>,
    pub correct_doses: Vec<usize>,
    /// The doses that are over the target, and are no MTD.
    pub overdoses: Vec<usize>,
    #[serde(flatten)]
    pub headline: Headline,
    /// The Monte Carlo standard error of `correct_selection`; 0 if it is exact.
    pub correct_selection_se: f64,
    /// The most patients of any trial.
    pub largest_trial_patients: u32,
}

impl Characteristics {
    pub(super) fn new(run: &Run, tally: &Tally, trials: Option<u64>) -> Self {
        let (plan, truth, whole) = (&run.protocol.plan, &run.truth, tally.total(Total::Trials));
        let mean = |total: Total| tally.total(total) / whole;
        let [selection, patients, dlts] =
            [0, 1, 2].map(|k| tally.doses.iter().map(|own| own[k] / whole).collect::<Vec<_>>());
        let treated = |doses: DoseSet| doses.iter().fold(0.0, |sum, dose| sum + patients[dose]);
        let headline = Headline {
            correct_selection: mean(Total::Right),
            overdose_selection: mean(Total::OverdoseSelected),
            no_selection: mean(Total::NoDose),
            stopped_early: mean(Total::Early),
            stopped_without_dose: mean(Total::Abandoned),
            expected_patients: treated(plan.ladder.all()),
            patients_at_correct_dose: treated(truth.right()),
            patients_overdosed: treated(truth.overdoses),
            mostly_overdosed: mean(Total::MostlyOverdosed),
            patients_backfilled: mean(Total::Backfilled),
            expected_months: Months::of_days(mean(Total::Minutes) / MINUTES_A_DAY).0,
        };
        Self {
            true_toxicity: plan
                .ladder
                .all()
                .iter()
                .map(|dose| run.scenario.toxicity(dose, plan.scale))
                .collect(),
            correct_doses: truth.right().numbers(),
            overdoses: truth.overdoses.numbers(),
            correct_selection_se: trials
                .map_or(0.0, |trials| standard_error(headline.correct_selection, trials)),
            largest_trial_patients: tally.largest,
            selection,
            patients,
            dlts,
            headline,
        }
    }
}

impl Headline {
    pub(super) fn mean(scenarios: &[Characteristics]) -> Self {
        let mean = |of: fn(&Self) -> f64| {
            scenarios.iter().map(|own| of(&own.headline)).sum::<f64>() / scenarios.len() as f64
        };
        Self {
            correct_selection: mean(|own| own.correct_selection),
            overdose_selection: mean(|own| own.overdose_selection),
            no_selection: mean(|own| own.no_selection),
            stopped_early: mean(|own| own.stopped_early),
            stopped_without_dose: mean(|own| own.stopped_without_dose),
            expected_patients: mean(|own| own.expected_patients),
            patients_at_correct_dose: mean(|own| own.patients_at_correct_dose),
            patients_overdosed: mean(|own| own.patients_overdosed),
            mostly_overdosed: mean(|own| own.mostly_overdosed),
            patients_backfilled: mean(|own| own.patients_backfilled),
            expected_months: mean(|own| own.expected_months),
        }
    }
}
