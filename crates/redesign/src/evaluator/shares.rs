//! A candidate's gain, shared among its edits.

use super::{Candidate, Evaluator, Scorer};
use equipoise_numerics::random::Random;
use itertools::Itertools;
use std::collections::BTreeMap;

/// Up to this many edits, every order is tried.
const MOST_EXACT: usize = 6;
/// Beyond that, about this many candidates are scored.
const MOST_SCORED: usize = 120;

/// Shapley's (1953) values: each edit's mean addition to those before it, over the orders in which
/// they could be made. They add up to the candidate's gain.
pub fn shares(
    evaluator: &Evaluator,
    scorer: Scorer,
    candidate: &Candidate,
    seed: u64,
) -> BTreeMap<usize, f64> {
    let (edits, mut random) = (candidate.iter().copied(), Random::new(seed, 2));
    let orders = if edits.len() <= MOST_EXACT {
        edits.permutations(candidate.len()).collect_vec()
    } else {
        let drawn =
            (0..MOST_SCORED.div_ceil(2 * edits.len())).map(|_| random.shuffled(edits.clone()));
        drawn.flat_map(|order| [order.iter().rev().copied().collect(), order]).collect()
    };
    let mut shares = BTreeMap::new();
    for order in &orders {
        let (mut made, mut so_far) = (Candidate::new(), 0.0);
        for &at in order {
            made.insert(at);
            let gain = evaluator.gain(scorer, &made);
            *shares.entry(at).or_default() += (gain - so_far) / orders.len() as f64;
            so_far = gain;
        }
    }
    shares
}
