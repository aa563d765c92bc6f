//! Which edits to recommend: the search's best if it beats the control, and those that have other
//! support.

use super::search::LEAST_GAIN;
use super::{Candidate, Evaluator, MOST_LOST, Scorer};
use crate::Support;
use equipoise_trial::Problem;
use equipoise_trial::wording::counted;
use itertools::Itertools;

/// An edit with no other support must add this much.
const WORTH_AN_EDIT: f64 = 5.0 * LEAST_GAIN;

pub fn recommended(evaluator: &Evaluator, best: &Candidate, beats_control: bool) -> Candidate {
    let support = |at: usize| evaluator.proposals[at].support;
    let is_earned = |at: usize| {
        let without = best - &Candidate::from([at]);
        let [with, without] = [best, &without].map(|own| evaluator.gain(Scorer::Searched, own));
        beats_control && with - without >= WORTH_AN_EDIT
    };
    let kept =
        best.iter().copied().filter(|&at| support(at) > Support::Prediction || is_earned(at));
    let mut chosen: Candidate = kept.collect();
    if evaluator.reward(&chosen).is_none() {
        chosen.clear();
    }
    let alone = |at: &usize| evaluator.gain(Scorer::Searched, &Candidate::from([*at]));
    let supported = evaluator.allowed().filter(|&at| support(at) > Support::Prediction);
    let by_gain = supported.sorted_by(|a, b| alone(b).total_cmp(&alone(a)));
    // What a label, the review or a calculation calls for is made whatever is predicted, so it
    // comes last and does not count against the rest.
    for at in by_gain.sorted_by_key(|&at| support(at) > Support::Guidance) {
        let wider = evaluator.with(&chosen, at);
        let is_harmless = || evaluator.reward(&wider).is_some_and(|own| own >= -MOST_LOST);
        if wider.len() > chosen.len() && (support(at) > Support::Guidance || is_harmless()) {
            chosen = wider;
        }
    }
    chosen
}

/// The edits as they are numbered for the user: the best supported first.
pub fn in_order(evaluator: &Evaluator, chosen: &Candidate) -> Vec<usize> {
    let support = |at: &usize| std::cmp::Reverse(evaluator.proposals[*at].support);
    chosen.iter().copied().sorted_by_key(support).collect()
}

/// Those whose numbers, from 1, are not `rejected`.
pub fn accepted(
    evaluator: &Evaluator,
    chosen: &Candidate,
    rejected: &[usize],
) -> Result<Candidate, Problem> {
    if let Some(stray) = rejected.iter().find(|own| !(1..=chosen.len()).contains(own)) {
        let mend =
            format!("This run recommends {}, numbered from 1.", counted(chosen.len(), "edit"));
        return Err(Problem::new("--reject", format!("there is no edit {stray}"), mend));
    }
    let numbered = in_order(evaluator, chosen).into_iter().zip(1..);
    Ok(numbered.filter(|own| !rejected.contains(&own.1)).map(|own| own.0).collect())
}
