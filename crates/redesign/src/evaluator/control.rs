//! The control: what picking the best of some random deletions gains.

use super::{Candidate, Evaluator};
use crate::Effect;
use crate::proposal::{Proposal, Target};
use equipoise_numerics::random::Random;
use itertools::Itertools;

/// Deletes up to `edits` criteria, `tries` times, and keeps the best as the search would. Like the
/// search, it may keep the trial as it is.
pub fn random_deletions(search: &Evaluator, edits: usize, tries: usize, seed: u64) -> Effect {
    let lines = search.original.lines.iter().enumerate().filter(|own| own.1.span.is_some());
    let deletions =
        lines.map(|(at, _)| Proposal::new(Target::Line(at), "control", None)).collect_vec();
    let evaluator = Evaluator::new(search.original, &deletions, search.failure, search.model);
    let mut random = Random::new(seed, 1);
    let mut best = (0.0, Candidate::new());
    for _ in 0..tries {
        let candidate =
            random.shuffled(0..deletions.len()).into_iter().take(edits.max(1)).collect();
        if let Some(reward) = evaluator.reward(&candidate).filter(|own| *own > best.0) {
            best = (reward, candidate);
        }
    }
    evaluator.effect(&best.1)
}
