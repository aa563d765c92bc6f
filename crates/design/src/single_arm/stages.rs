//! The stopping rule of a single-arm trial, and its exact probabilities.

use equipoise_numerics::binomial::Binomial;
use schemars::JsonSchema;
use serde::Serialize;

/// A one- or two-stage rule on the number of responses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Stages {
    /// The first stage of a two-stage design.
    pub first: Option<FirstStage>,
    /// Patients in all.
    pub patients: usize,
    /// The treatment is declared active with at least this many responses in all.
    pub min_responses: usize,
}

/// The first stage of Simon's design.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct FirstStage {
    pub patients: usize,
    /// The trial stops with this many responses or fewer.
    pub stop_at_most: usize,
}

/// The chance of passing a first stage, and then having `total` responses or more in all.
pub(super) fn passing(first: &Binomial, stage: FirstStage, second: &Binomial, total: usize) -> f64 {
    (stage.stop_at_most + 1..=stage.patients)
        .map(|x| first.exactly(x) * second.at_least(total.saturating_sub(x)))
        .sum()
}

impl Stages {
    /// The chance of completing the trial with at least `responses`, at a true `rate`.
    pub fn reaching(&self, responses: usize, rate: f64) -> f64 {
        match self.first {
            None => Binomial::new(self.patients, rate).at_least(responses),
            Some(stage) => {
                let [first, second] = [stage.patients, self.patients - stage.patients]
                    .map(|n| Binomial::new(n, rate));
                passing(&first, stage, &second, responses).min(1.0).abs()
            }
        }
    }

    /// The chance of declaring the treatment active.
    pub fn power(&self, rate: f64) -> f64 {
        self.reaching(self.min_responses, rate)
    }

    /// The chance of stopping after the first stage.
    pub fn early_stop(&self, rate: f64) -> f64 {
        self.first.map_or(0.0, |stage| {
            1.0 - Binomial::new(stage.patients, rate).at_least(stage.stop_at_most + 1)
        })
    }

    /// The mean number of patients.
    pub fn expected_patients(&self, rate: f64) -> f64 {
        let saved = self.first.map_or(0, |stage| self.patients - stage.patients);
        self.patients as f64 - self.early_stop(rate) * saved as f64
    }

    /// The patients at each look.
    pub fn looks(&self) -> Vec<usize> {
        self.first.map(|stage| stage.patients).into_iter().chain([self.patients]).collect()
    }
}
