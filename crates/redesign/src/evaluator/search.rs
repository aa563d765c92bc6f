//! The search: each round changes the pool's candidates by one edit, where memory expects most.

use super::{Candidate, Evaluator, Scorer};
use crate::memory::Credit;
use crate::{Pooled, SearchReport, Settings};
use equipoise_numerics::random::Random;
use itertools::Itertools;
use std::collections::BTreeSet;

/// The candidates that a round scores.
const WIDTH: usize = 8;
/// The rounds with no gain after which the search ends.
const PATIENCE: usize = 3;
/// A smaller gain is taken for none.
pub const LEAST_GAIN: f64 = 1e-4;

pub struct Search<'a> {
    evaluator: &'a Evaluator<'a>,
    settings: &'a Settings,
    pub credit: Credit<'a>,
    /// The best candidates with their rewards, the best first.
    pool: Vec<(f64, Candidate)>,
    seen: BTreeSet<Candidate>,
    random: Random,
    rounds: Vec<f64>,
}

/// A candidate to score, and the one that it differs from by a single edit.
struct Move {
    to: Candidate,
    from: Option<Candidate>,
}

impl<'a> Search<'a> {
    pub fn run(evaluator: &'a Evaluator<'a>, credit: Credit<'a>, settings: &'a Settings) -> Self {
        let mut search = Self {
            evaluator,
            settings,
            credit,
            pool: vec![(0.0, Candidate::new())],
            seen: BTreeSet::from([Candidate::new()]),
            random: Random::new(settings.seed, 0),
            rounds: Vec::new(),
        };
        let mut idle = 0;
        while idle < PATIENCE {
            let before = search.pool[0].0;
            let moves = search.moves();
            if moves.is_empty() {
                break;
            }
            moves.into_iter().for_each(|own| search.score(own));
            search.rounds.push(search.pool[0].0);
            let is_untried = |at| search.seen.iter().all(|own| !own.contains(&at));
            let goes_on =
                search.pool[0].0 > before + LEAST_GAIN || evaluator.allowed().any(is_untried);
            idle = if goes_on { 0 } else { idle + 1 };
        }
        search
    }

    pub fn scored(&self) -> usize {
        self.seen.len() - 1
    }

    /// The best candidate, without any edit that adds nothing to it.
    pub fn best(&self) -> Candidate {
        let near = self.pool.iter().filter(|own| own.0 >= self.pool[0].0 - LEAST_GAIN);
        near.min_by_key(|own| own.1.len()).map(|own| own.1.clone()).unwrap_or_default()
    }

    /// Every edit that memory expects to gain, in the best of its wordings.
    fn promising(&self) -> Candidate {
        let expected = self.evaluator.allowed().map(|at| (self.credit.expected(at), at));
        let gaining =
            expected.filter(|own| own.0 > LEAST_GAIN).sorted_by(|a, b| a.0.total_cmp(&b.0));
        gaining.fold(Candidate::new(), |all, own| self.evaluator.with(&all, own.1))
    }

    fn moves(&mut self) -> Vec<Move> {
        let evaluator = self.evaluator;
        let merged = self.pool.iter().take(3).rev().flat_map(|own| &own.1);
        let merged = merged.fold(Candidate::new(), |all, &at| evaluator.with(&all, at));
        let steps =
            self.pool.iter().cartesian_product(evaluator.allowed()).map(|((reward, from), at)| {
                let to = if from.contains(&at) {
                    from - &Candidate::from([at])
                } else {
                    evaluator.with(from, at)
                };
                (reward + self.credit.hoped(from, &to), Move { to, from: Some(from.clone()) })
            });
        let steps = self.random.shuffled(steps);
        let steps = steps.into_iter().sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|own| own.1);
        let leaps = [self.promising(), merged].map(|to| Move { to, from: None });
        let new = leaps.into_iter().chain(steps).filter(|own| !self.seen.contains(&own.to));
        new.unique_by(|own| own.to.clone())
            .take(WIDTH.min(self.settings.budget - self.scored()))
            .collect()
    }

    fn score(&mut self, Move { to, from }: Move) {
        let gain = |own: &Candidate| self.evaluator.gain(Scorer::Searched, own);
        if let Some(from) = from {
            self.credit.learn(&from, &to, gain(&to) - gain(&from));
        }
        self.pool.extend(self.evaluator.reward(&to).map(|reward| (reward, to.clone())));
        self.pool.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.len().cmp(&b.1.len())));
        self.pool.truncate(self.settings.pool.max(1));
        self.seen.insert(to);
    }

    pub fn report(&self) -> SearchReport {
        let pooled = self.pool.iter().map(|(gain, candidate)| Pooled {
            tactics: self.evaluator.edits(candidate).iter().map(|own| own.tactic.clone()).collect(),
            gain: *gain,
        });
        SearchReport {
            proposed: self.evaluator.proposals.len(),
            budget: self.settings.budget,
            scored: self.scored(),
            rounds: self.rounds.clone(),
            pool: pooled.collect(),
        }
    }
}
