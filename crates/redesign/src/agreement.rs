//! Where the recommended edits agree with what a trial's own team did next.

use crate::analyzer::Line;
use crate::analyzer::barrier::{limits, plain, waits};
use crate::proposal::{Proposal, Target};
use crate::tables::{TABLES, WORDS, words};
use crate::{Action, Part};
use equipoise_criteria::{Bound, Side};
use equipoise_trial::Description;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use std::cmp::Ordering;
use std::collections::BTreeSet;

/// The share of their words that two versions of one line have in common.
const LEAST_LIKENESS: f64 = 0.5;

/// What the trial's team did with the thing that an edit is to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Match {
    /// It made a change in the same direction.
    Agrees,
    /// It changed it, in a direction that could not be told.
    AlsoChanged,
    Opposes,
    Untouched,
}

/// A change that the trial's team made.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TeamChange {
    pub action: Action,
    pub part: Part,
    pub before: Option<String>,
    pub after: Option<String>,
    /// Whether one of our edits is to the same thing.
    pub is_ours_too: bool,
    #[serde(skip)]
    target: Option<Target>,
    /// Whether it admits or plans more patients, or fewer.
    #[serde(skip)]
    direction: Option<Ordering>,
}

/// The successor's differences from the trial. Each edit has its own `agreement`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Agreement {
    pub changes: Vec<TeamChange>,
}

fn telling(text: &str) -> BTreeSet<String> {
    let text = plain(text);
    words(&text).filter(|word| !TABLES.common.0.contains(*word)).map(str::to_owned).collect()
}

/// The share of the shorter text's telling words that the other has too.
fn likeness(a: &str, b: &str) -> f64 {
    let (a, b) = (telling(a), telling(b));
    a.intersection(&b).count() as f64 / a.len().min(b.len()).max(1) as f64
}

/// `Greater` if the new wording admits more patients.
fn direction(old: &Line, new: &Line) -> Option<Ordering> {
    let admitted = |own: &Line| {
        let limits = limits(own.side, &own.text);
        limits
            .iter()
            .filter_map(|it| Some((it.subject.clone(), it.standard()?.admitted()?)))
            .collect_vec()
    };
    let end = |bound: Option<Bound>, open: f64| bound.map_or(open, |own| own.value);
    let pairs = admitted(old).into_iter().cartesian_product(admitted(new));
    let moves =
        pairs.filter(|(a, b)| a.0 == b.0 && a.1.unit == b.1.unit).flat_map(|((_, a), (_, b))| {
            let (low, high) = (f64::NEG_INFINITY, f64::INFINITY);
            [
                end(a.lower, low).total_cmp(&end(b.lower, low)),
                end(b.upper, high).total_cmp(&end(a.upper, high)),
            ]
        });
    let first = |own: &Line| waits(&own.text).first().map(|wait| wait.days);
    let excepts = |own: &Line| WORDS.waiver.all_in(&plain(&own.text)).count();
    let by_limits = moves.filter(|own| own.is_ne()).all_equal_value().ok();
    let by_wait = first(old)
        .zip(first(new))
        .filter(|_| old.barrier().is_some())
        .map(|own| own.0.total_cmp(&own.1));
    [by_limits, by_wait, Some(excepts(new).cmp(&excepts(old)))]
        .into_iter()
        .flatten()
        .find(|own| own.is_ne())
}

fn change(part: Part, target: Target, before: Option<String>, after: Option<String>) -> TeamChange {
    let action = match (&before, &after) {
        (_, None) => Action::Delete,
        (Some(_), _) => Action::Modify,
        (None, _) => Action::Add,
    };
    TeamChange {
        action,
        part,
        before,
        after,
        is_ours_too: false,
        target: Some(target),
        direction: None,
    }
}

fn of_criteria(old: &[Line], new: &[Line]) -> Vec<TeamChange> {
    let part = |side| if side == Side::Inclusion { Part::Inclusion } else { Part::Exclusion };
    let is_same = |a: &Line, b: &Line| {
        let bare = |own: &Line| plain(&own.text).replace(|c: char| !c.is_alphanumeric(), "");
        bare(a) == bare(b)
    };
    let mut unmatched =
        new.iter().filter(|it| !old.iter().any(|own| is_same(own, it))).collect_vec();
    let mut changes = Vec::new();
    for (at, own) in old.iter().enumerate().filter(|own| !new.iter().any(|it| is_same(own.1, it))) {
        let alike = unmatched.iter().map(|it| likeness(&own.text, &it.text)).enumerate();
        let nearest = alike.filter(|it| it.1 >= LEAST_LIKENESS).max_by(|a, b| a.1.total_cmp(&b.1));
        let now = nearest.map(|it| unmatched.remove(it.0));
        changes.push(TeamChange {
            direction: now.map_or(Some(Ordering::Greater), |now| direction(own, now)),
            ..change(
                part(own.side),
                Target::Line(at),
                Some(own.text.clone()),
                now.map(|it| it.text.clone()),
            )
        });
    }
    let added = unmatched.into_iter().filter(|own| own.span.is_some());
    changes.extend(added.map(|own| {
        change(part(own.side), Target::NewLine(own.side), None, Some(own.text.clone()))
    }));
    changes
}

fn of_the_rest(old: &Description, new: &Description) -> Vec<TeamChange> {
    let doses = old.interventions.iter().enumerate().filter_map(|(at, own)| {
        let now = new.interventions.iter().find(|it| it.name.eq_ignore_ascii_case(&own.name))?;
        let differs = now.description.is_some() && now.description != own.description;
        differs.then(|| {
            change(Part::Dose, Target::Dose(at), own.description.clone(), now.description.clone())
        })
    });
    let lacks =
        |trial: &Description, measure: &str| trial.outcomes.iter().all(|it| it.measure != measure);
    let dropped = old.outcomes.iter().enumerate().filter(|own| lacks(new, &own.1.measure));
    let dropped = dropped.map(|(at, own)| {
        change(Part::Endpoint, Target::Outcome(at), Some(own.measure.clone()), None)
    });
    let added = new.outcomes.iter().filter(|own| lacks(old, &own.measure));
    let added = added
        .map(|own| change(Part::Endpoint, Target::NewOutcome, None, Some(own.measure.clone())));
    let sizes = old.planned_patients.zip(new.planned_patients).filter(|own| own.0 != own.1);
    let size = sizes.map(|(was, is)| TeamChange {
        direction: Some(is.cmp(&was)),
        ..change(
            Part::Size,
            Target::Size,
            Some(format!("{was} patients")),
            Some(format!("{is} patients")),
        )
    });
    let has_committee = |own: &Description| own.study.monitoring_committee == Some(true);
    let committee = (has_committee(new) && !has_committee(old)).then(|| {
        change(
            Part::Monitoring,
            Target::Committee,
            None,
            Some("A data monitoring committee".into()),
        )
    });
    doses.chain(dropped).chain(added).chain(size).chain(committee).collect()
}

impl Agreement {
    /// The lines of a successor that has no criteria are not taken for deleted.
    pub(crate) fn of(
        old: &Description,
        old_lines: &[Line],
        new: &Description,
        new_lines: &[Line],
    ) -> Self {
        let criteria = new.eligibility.criteria.as_ref().map(|_| of_criteria(old_lines, new_lines));
        Self { changes: [criteria.unwrap_or_default(), of_the_rest(old, new)].concat() }
    }

    pub(crate) fn weigh(&mut self, edit: &Proposal) -> Match {
        let ours = edit.after.as_deref().unwrap_or_default();
        let is_new = matches!(edit.target, Target::NewLine(_) | Target::NewOutcome);
        let is_about_it = |own: &&mut TeamChange| {
            let theirs = own.after.as_deref().unwrap_or_default();
            let mut guards =
                TABLES.hazard.iter().filter(|it| edit.wording == it.id).map(|it| &it.guard);
            let is_alike = likeness(ours, theirs) >= LEAST_LIKENESS
                || guards.any(|it| it.is_in(&plain(theirs)));
            own.target == Some(edit.target)
                && (!is_new || is_alike)
                && edit.tactic != "futility-look"
        };
        let Some(theirs) = self.changes.iter_mut().find(is_about_it) else {
            return Match::Untouched;
        };
        theirs.is_ours_too = true;
        let wanted =
            if edit.tactic == "fewer-patients" { Ordering::Less } else { Ordering::Greater };
        match theirs.direction {
            _ if is_new || edit.target == Target::Committee => Match::Agrees,
            Some(direction) if direction == wanted => Match::Agrees,
            Some(_) => Match::Opposes,
            None => Match::AlsoChanged,
        }
    }
}
