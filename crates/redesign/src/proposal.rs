//! An edit that has been written, and not yet weighed.

use crate::analyzer::Line;
use crate::file::Key;
use crate::{Action, Edit, Part, Source, Support, Verdict};
use equipoise_criteria::Side;
use equipoise_trial::Description;

/// What an edit is to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Line(usize),
    NewLine(Side),
    /// An intervention's description.
    Dose(usize),
    Outcome(usize),
    /// A secondary outcome.
    NewOutcome,
    Monitoring,
    Committee,
    Analysis,
    /// The keys that the design engine reads.
    Size,
}

#[derive(Clone, Debug)]
pub struct Proposal {
    pub target: Target,
    /// `None` is a deletion.
    pub after: Option<String>,
    pub tactic: String,
    pub wording: String,
    pub reason: String,
    pub support: Support,
    pub sources: Vec<Source>,
    pub confidence: f64,
    pub by_model: bool,
    /// For the size: how it was, the keys that change, and the power before and after.
    pub was: Option<String>,
    pub keys: Vec<Key>,
    pub power: Option<[f64; 2]>,
    pub verdict: Verdict,
}

/// A text with a sentence after it.
pub fn appended(text: &str, sentence: &str) -> String {
    let text = text.trim_end();
    let stop = if text.is_empty() || text.ends_with(['.', ';', ',']) { "" } else { "." };
    format!("{text}{stop} {sentence}").trim_start().to_owned()
}

impl Proposal {
    pub fn new(target: Target, tactic: &str, after: impl Into<Option<String>>) -> Self {
        Self {
            target,
            after: after.into(),
            tactic: tactic.to_owned(),
            wording: String::new(),
            reason: String::new(),
            support: Support::Prediction,
            sources: Vec::new(),
            confidence: 0.5,
            by_model: false,
            was: None,
            keys: Vec::new(),
            power: None,
            verdict: Verdict::default(),
        }
    }

    /// Whether the two are alternatives, of which a candidate takes one at most.
    pub fn rivals(&self, other: &Self) -> bool {
        let is_place =
            matches!(self.target, Target::Line(_) | Target::Dose(_) | Target::Outcome(_));
        let is_alike =
            if self.by_model { self.after == other.after } else { self.tactic == other.tactic };
        self.target == other.target && (is_place || is_alike)
    }

    pub fn before(&self, trial: &Description, lines: &[Line]) -> Option<String> {
        match self.target {
            Target::Line(at) => Some(lines.get(at)?.text.clone()),
            Target::Dose(at) => trial.interventions.get(at)?.description.clone(),
            Target::Outcome(at) => Some(trial.outcomes.get(at)?.measure.clone()),
            _ => self.was.clone(),
        }
    }

    pub fn edit(&self, trial: &Description, lines: &[Line]) -> Edit {
        let of_side =
            |side| if side == Side::Inclusion { Part::Inclusion } else { Part::Exclusion };
        let before = self.before(trial, lines);
        Edit {
            action: match (&before, &self.after) {
                (_, None) => Action::Delete,
                (Some(_), _) => Action::Modify,
                (None, _) => Action::Add,
            },
            part: match self.target {
                Target::Line(at) => of_side(lines[at].side),
                Target::NewLine(side) => of_side(side),
                Target::Dose(_) => Part::Dose,
                Target::Outcome(_) | Target::NewOutcome => Part::Endpoint,
                Target::Monitoring | Target::Committee => Part::Monitoring,
                Target::Analysis => Part::Analysis,
                Target::Size => Part::Size,
            },
            before,
            after: self.after.clone(),
            tactic: self.tactic.clone(),
            reason: self.reason.clone(),
            support: self.support,
            sources: self.sources.clone(),
            by_model: self.by_model,
            confidence: self.confidence,
            safety: self.verdict.clone(),
            gain: None,
            second_gain: None,
            power: self.power,
            agreement: None,
        }
    }
}
