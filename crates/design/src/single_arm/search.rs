//! Finds the exact one-stage design (A'Hern, 2001) and the two-stage designs of Simon (1989).

use super::stages::{FirstStage, Stages, passing};
use equipoise_numerics::binomial::Binomial;
use std::ops::RangeInclusive;

/// The rates to tell apart, and the errors allowed.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub null: f64,
    pub rate: f64,
    pub alpha: f64,
    pub power: f64,
}

/// The exact binomial test of `patients` patients.
pub fn one_stage(patients: usize, null: f64, alpha: f64) -> Stages {
    Stages { first: None, patients, min_responses: Binomial::new(patients, null).critical(alpha) }
}

impl Goal {
    /// The fewest patients, up to `most`, with which any test could meet the goal. By Neyman and
    /// Pearson the best is the one-stage test randomised at its boundary, whose power only rises.
    fn fewest(&self, most: usize) -> usize {
        let sizes: Vec<usize> = (1..=most).collect();
        1 + sizes.partition_point(|&n| {
            let [null, alternative] = [self.null, self.rate].map(|rate| Binomial::new(n, rate));
            let k = null.critical(self.alpha).max(1);
            let boundary = (self.alpha - null.at_least(k)) / null.exactly(k - 1);
            alternative.at_least(k) + boundary * alternative.exactly(k - 1) < self.power - 1e-9
        })
    }

    /// The smallest one-stage design that meets the goal.
    pub fn smallest_one_stage(&self, most: usize) -> Option<Stages> {
        (self.fewest(most)..=most)
            .map(|n| one_stage(n, self.null, self.alpha))
            .find(|stages| stages.power(self.rate) >= self.power)
    }

    /// Simon's minimax and optimal designs, among those whose total is in `totals`.
    pub fn simon(&self, totals: RangeInclusive<usize>) -> Option<[Stages; 2]> {
        let tables =
            |rate: f64| (0..=*totals.end()).map(|n| Binomial::new(n, rate)).collect::<Vec<_>>();
        let (null, alternative) = (tables(self.null), tables(self.rate));
        // The most responses that can be demanded of `n` patients without losing the power.
        let demand = |n: usize| alternative[n].critical(self.power.next_down()).saturating_sub(1);
        let (mut minimax, mut best): (Option<Stages>, Option<(f64, Stages)>) = (None, None);
        for n in self.fewest(*totals.end()).max(*totals.start())..=*totals.end() {
            for n1 in 1..n {
                // A higher first bound stops more often, so the first that works is the best.
                for stop_at_most in (0..demand(n1)).rev() {
                    let stage = FirstStage { patients: n1, stop_at_most };
                    let expected =
                        n1 as f64 + null[n1].at_least(stop_at_most + 1) * (n - n1) as f64;
                    if best.is_some_and(|best| expected >= best.0) {
                        break;
                    }
                    let chance = |tables: &[Binomial], total: usize| {
                        passing(&tables[n1], stage, &tables[n - n1], total)
                    };
                    let needed = (stop_at_most + 1..=demand(n))
                        .rev()
                        .find(|&total| chance(&alternative, total) >= self.power);
                    if let Some(needed) = needed.filter(|&total| chance(&null, total) <= self.alpha)
                    {
                        best = Some((
                            expected,
                            Stages { first: Some(stage), patients: n, min_responses: needed },
                        ));
                        break;
                    }
                }
            }
            minimax = minimax.or(best.map(|best| best.1));
        }
        Some([minimax?, best?.1])
    }
}
