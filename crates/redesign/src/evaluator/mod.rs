//! The evaluator: what a set of edits does to the predicted success.
//!
//! The search sees only the logistic regression. The boosted trees are kept apart, to judge what it
//! finds.

pub mod control;
pub mod recommend;
pub mod search;
pub mod shares;

use crate::apply::Original;
use crate::proposal::Proposal;
use crate::{Effect, Failure};
use equipoise_risk::{Model, Part};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// The most that a candidate may take from another kind of success.
pub const MOST_LOST: f64 = 0.01;

/// The places of some edits among the proposals.
pub type Candidate = BTreeSet<usize>;

/// The probability of success against each failure.
pub type Success = [f64; 3];

/// Which model scores.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scorer {
    Searched,
    Second,
}

pub struct Evaluator<'a> {
    pub original: Original<'a>,
    pub proposals: &'a [Proposal],
    pub failure: Failure,
    model: &'a Model,
    scored: RefCell<BTreeMap<(Scorer, Candidate), Success>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        original: Original<'a>,
        proposals: &'a [Proposal],
        failure: Failure,
        model: &'a Model,
    ) -> Self {
        Self { original, proposals, failure, model, scored: RefCell::default() }
    }

    pub fn edits(&self, candidate: &Candidate) -> Vec<&'a Proposal> {
        candidate.iter().map(|&at| &self.proposals[at]).collect()
    }

    /// The places of the proposals that the validator allows.
    pub fn allowed(&self) -> impl Iterator<Item = usize> + Clone + use<'a> {
        self.proposals.iter().enumerate().filter(|own| own.1.verdict.allowed).map(|own| own.0)
    }

    /// A candidate with one more edit, which displaces any rival.
    pub fn with(&self, candidate: &Candidate, new: usize) -> Candidate {
        let kept = candidate.iter().filter(|&&at| !self.proposals[at].rivals(&self.proposals[new]));
        kept.copied().chain([new]).collect()
    }

    pub fn success(&self, scorer: Scorer, candidate: &Candidate) -> Success {
        *self.scored.borrow_mut().entry((scorer, candidate.clone())).or_insert_with(|| {
            let part = if scorer == Scorer::Searched { Part::Linear } else { Part::Trees };
            let risks = self.model.risks_by(part, &self.original.with(&self.edits(candidate)));
            [
                1.0 - risks.stopped_for_enrolment,
                1.0 - risks.serious_events,
                risks.primary_significant,
            ]
        })
    }

    fn changes(&self, scorer: Scorer, candidate: &Candidate) -> Success {
        let [before, after] = [&Candidate::new(), candidate].map(|own| self.success(scorer, own));
        [0, 1, 2].map(|at| after[at] - before[at])
    }

    pub fn gain(&self, scorer: Scorer, candidate: &Candidate) -> f64 {
        self.changes(scorer, candidate)[self.failure as usize]
    }

    /// The searched model's gain, unless that is bought with another kind of success.
    pub fn reward(&self, candidate: &Candidate) -> Option<f64> {
        let changes = self.changes(Scorer::Searched, candidate);
        let mut others = Failure::ALL.into_iter().filter(|own| *own != self.failure);
        others
            .all(|own| changes[own as usize] >= -MOST_LOST)
            .then_some(changes[self.failure as usize])
    }

    pub fn effect(&self, candidate: &Candidate) -> Effect {
        let [searched, second] =
            [Scorer::Searched, Scorer::Second].map(|own| self.gain(own, candidate));
        Effect { edits: candidate.len(), searched, second }
    }
}
