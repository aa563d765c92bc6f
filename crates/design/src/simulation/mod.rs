//! Simulates whole trials, patient by patient, in three steps: generate, cut and test.
//!
//! Each SIMD lane is one trial, and the instruction set is chosen at run time. A result is the
//! same for any instruction set and any number of threads.

mod batch;
mod broken_line;
mod characteristics;
mod cut;
mod decide;
mod generate;
mod lanes;
mod measured_tests;
mod recipe;
mod sort;
mod survival_tests;
mod tally;

#[cfg(test)]
mod plain;
#[cfg(test)]
mod tests;

pub use characteristics::{Characteristics, Share, SimulatedEndpoint, SimulatedLook, Spread};

use crate::plan::Plan;
use decide::Judge;
use equipoise_numerics::monte_carlo::{self, Cancelled, Watcher};
use fearless_simd::{Level, dispatch};
use recipe::Recipe;
use std::ops::Range;
pub(crate) use tally::Counts;

/// How many trials to simulate, from which seed, and who is watching.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub trials: u64,
    pub seed: u64,
    pub watcher: &'a dyn Watcher,
}

impl Plan {
    /// Simulates the design under its own model, which `name` describes.
    pub fn simulate(&self, name: String, run: Run<'_>) -> Result<Characteristics, Cancelled> {
        Ok(self.characteristics(name, &self.count(0..run.trials, run)?))
    }

    pub(crate) fn characteristics(&self, name: String, counts: &Counts) -> Characteristics {
        Characteristics::of(name, self, counts)
    }

    pub(crate) fn no_counts(&self) -> Counts {
        Counts::new(self.model.endpoints.len(), self.schedule.cuts.len())
    }

    /// Simulates some of the run's trials.
    pub(crate) fn count(&self, trials: Range<u64>, run: Run<'_>) -> Result<Counts, Cancelled> {
        let (recipe, judge, level) = (Recipe::new(self), Judge::new(self), Level::new());
        let endpoints = &self.model.endpoints;
        let nulls: usize =
            (0..endpoints.len()).filter(|&e| endpoints[e].is_null()).map(|e| 1 << e).sum();
        // Blocks of about a million patients: some milliseconds, and a whole number of batches.
        let block = (1_000_000 / recipe.cells.len() as u64).clamp(1, 512).next_multiple_of(16);
        let simulate = |trials, counts: &mut Counts| {
            let mut see = |trial: &batch::Sighting| {
                let full = judge.judge(trial, true, true);
                let own = if endpoints.len() == 1 { full } else { judge.judge(trial, false, true) };
                let unstopped = if full.futile && nulls != 0 {
                    judge.judge(trial, true, self.model.binding)
                } else {
                    full
                };
                counts.record(trial, &own, &full, unstopped.rejected & nulls != 0);
            };
            dispatch!(level, simd => batch::simulate(simd, &recipe, run.seed, trials, &mut see));
        };
        monte_carlo::run(trials, block, run.watcher, || self.no_counts(), simulate)
    }
}
