//! Memory: which tactics and wordings have gained, in this trial and in earlier ones.

use crate::Failure;
use crate::evaluator::{Candidate, Evaluator, Scorer};
use crate::proposal::Proposal;
use equipoise_registry::memory::{Attempt, Episode, Experience};
use itertools::Itertools;
use std::collections::BTreeMap;

/// What an edit that has not been tried is hoped to gain, over what is expected of it.
const OPTIMISM: f64 = 0.005;
/// An assumed confidence counts as this many tries.
const ASSUMED_TRIES: f64 = 20.0;

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), own| (sum + own, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// What each edit is expected to add to a candidate.
pub struct Credit<'a> {
    proposals: &'a [Proposal],
    experience: &'a [Experience],
    /// What each edit that was tried has added in this trial.
    added: BTreeMap<usize, Vec<f64>>,
    is_on: bool,
}

impl<'a> Credit<'a> {
    /// `experience` is of this kind of failure. Unless `is_on`, nothing is ever expected.
    pub fn new(proposals: &'a [Proposal], experience: &'a [Experience], is_on: bool) -> Self {
        Self { proposals, experience, added: BTreeMap::new(), is_on }
    }

    /// From the edit's own record; else from its wording's or its tactic's on other lines of this
    /// trial; else from earlier trials.
    pub fn expected(&self, at: usize) -> f64 {
        let own = &self.proposals[at];
        let here = |is_like: &dyn Fn(&Proposal) -> bool| {
            let like = self.added.iter().filter(|other| is_like(&self.proposals[*other.0]));
            mean(like.flat_map(|other| other.1).copied())
        };
        let earlier = || {
            let mut all = self.experience.iter();
            all.find(|it| it.tactic == own.tactic && it.wording == own.wording)?.mean_gain
        };
        let expected = mean(self.added.get(&at).into_iter().flatten().copied())
            .or_else(|| here(&|other| other.tactic == own.tactic && other.wording == own.wording))
            .or_else(earlier)
            .or_else(|| here(&|other| other.tactic == own.tactic));
        expected.filter(|_| self.is_on).unwrap_or_default()
    }

    /// What a change of candidate is hoped to gain.
    pub fn hoped(&self, from: &Candidate, to: &Candidate) -> f64 {
        let bonus =
            |at: usize| if self.is_on && !self.added.contains_key(&at) { OPTIMISM } else { 0.0 };
        let gained: f64 = to.difference(from).map(|&at| self.expected(at) + bonus(at)).sum();
        gained - from.difference(to).map(|&at| self.expected(at)).sum::<f64>()
    }

    /// Credits the one edit that was added, swapped in or taken out with the `change` that it made.
    pub fn learn(&mut self, from: &Candidate, to: &Candidate, change: f64) {
        match (to.difference(from).next(), from.difference(to).next()) {
            (Some(&new), old) => {
                let displaced = old.map_or(0.0, |&old| self.expected(old));
                self.added.entry(new).or_default().push(change + displaced);
            }
            (None, Some(&old)) => self.added.entry(old).or_default().push(-change),
            (None, None) => {}
        }
    }
}

/// An edit's assumed confidence, moved towards the share of earlier tries in which its tactic gained.
pub fn confidence(own: &Proposal, experience: &[Experience]) -> f64 {
    let like = experience.iter().filter(|it| it.tactic == own.tactic);
    let (helped, tried) =
        like.fold((0, 0), |(helped, tried), it| (helped + it.helped, tried + it.tried));
    // However long the record, it is only of predictions, and so counts for half at most.
    let weight = 0.5 * f64::from(tried) / (f64::from(tried) + ASSUMED_TRIES);
    (1.0 - weight) * own.confidence + weight * f64::from(helped) / f64::from(tried.max(1))
}

/// What this trial has to teach: each edit's gain alone, or its veto.
pub fn episode(trial: &str, failure: Failure, evaluator: &Evaluator) -> Episode {
    let attempts = evaluator.proposals.iter().enumerate().map(|(at, own)| Attempt {
        tactic: own.tactic.clone(),
        wording: own.wording.clone(),
        gain: own.verdict.allowed.then(|| evaluator.gain(Scorer::Searched, &Candidate::from([at]))),
    });
    Episode {
        trial: trial.to_owned(),
        failure: failure.name().to_owned(),
        attempts: attempts.collect(),
    }
}

/// The experience of each tactic, in a sentence.
pub fn lessons(experience: &[Experience]) -> Vec<String> {
    let tactics = experience.chunk_by(|a, b| (&a.failure, &a.tactic) == (&b.failure, &b.tactic));
    let each = tactics.map(|all| {
        let sum = |count: fn(&Experience) -> u32| all.iter().map(count).sum::<u32>();
        let (tried, helped, vetoed) = (sum(|it| it.tried), sum(|it| it.helped), sum(|it| it.vetoed));
        let scored = all.iter().filter_map(|it| Some((it.mean_gain?, &it.wording)));
        let best = scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| all.len() > 1).map(|own| {
            format!(" Its best wording is \"{}\", at {:+.2} points.", own.1, 100.0 * own.0)
        });
        let lesson = format!(
            "Against a failure of {}, \"{}\" raised the prediction in {helped} of {tried} tries, and was \
             vetoed in {vetoed} more.{}",
            all[0].failure,
            all[0].tactic,
            best.unwrap_or_default()
        );
        (tried + vetoed, lesson)
    });
    each.sorted_by_key(|own| std::cmp::Reverse(own.0)).map(|own| own.1).collect()
}
