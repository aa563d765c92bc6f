//! The criteria as the lines that an edit may be to, each with its class.

use super::barrier::{barrier, plain};
use crate::profile::{Profile, name_words};
use crate::tables::{Barrier, TABLES, WORDS, words};
use crate::{Class, Element};
use equipoise_criteria::{Criteria, Criterion, Side, Topic};
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Barrier(&'static Barrier),
    Consent,
    Pregnancy,
    Disease,
    Enrichment,
    /// Whatever is not known to be one of the others.
    Safeguard,
}

/// A criterion, or one of its sub-items if that stands alone.
#[derive(Clone, Debug)]
pub struct Line {
    pub side: Side,
    pub text: String,
    /// Its bytes in the criteria. `None` for an age limit that only the field `max_age` states.
    pub span: Option<Range<usize>>,
    pub kind: Kind,
}

fn kind(side: Side, own: &Criterion, trial: &Profile) -> Kind {
    let text = plain(&own.text);
    let mut diseases = trial.trial.conditions.iter().flat_map(|own| name_words(own));
    let names_disease =
        diseases.any(|name| !WORDS.idle.0.contains(&name) && words(&text).any(|word| word == name));
    let is_guard = TABLES.hazard.iter().any(|hazard| hazard.guard.is_in(&text));
    let is_required = side == Side::Inclusion;
    match barrier(side, &own.text, trial) {
        Some(barrier) => Kind::Barrier(barrier),
        _ if WORDS.consent.is_in(&text) => Kind::Consent,
        _ if WORDS.pregnancy.is_in(&text) => Kind::Pregnancy,
        _ if is_required && (own.is_about(Topic::Diagnosis) || names_disease) => Kind::Disease,
        _ if is_guard || WORDS.vulnerable.is_in(&text) => Kind::Safeguard,
        _ if own.is_about(Topic::Biomarker) || WORDS.enrichment.is_in(&text) => Kind::Enrichment,
        _ if own.is_about(Topic::Diagnosis) || names_disease => Kind::Disease,
        _ => Kind::Safeguard,
    }
}

fn gather(side: Side, own: &Criterion, trial: &Profile, lines: &mut Vec<Line>) {
    let kind = kind(side, own, trial);
    let lead = own.text.lines().next().unwrap_or_default();
    let is_choice = own.items.iter().any(|item| plain(&item.text).trim_end().ends_with(" or"));
    let is_list = lead.ends_with(':') && !WORDS.binds.is_in(&plain(lead)) && !is_choice;
    // Under "No prior:" an item says the opposite of what it seems to.
    let is_denied = WORDS.denial.is_in(&plain(lead));
    if own.items.is_empty() || !is_list || is_denied || matches!(kind, Kind::Barrier(_)) {
        lines.push(Line { side, text: own.text.clone(), span: Some(own.span.clone()), kind });
    } else {
        own.items.iter().for_each(|item| gather(side, item, trial, lines));
    }
}

/// Every line, in the order written.
pub fn lines(criteria: &Criteria, trial: &Profile) -> Vec<Line> {
    let mut lines = Vec::new();
    criteria.iter().for_each(|(side, own)| gather(side, own, trial, &mut lines));
    lines.sort_by_key(|own| own.span.as_ref().map(|span| span.start));
    let ages = &trial.trial.eligibility;
    if let Some((youngest, oldest)) = ages.min_age.zip(ages.max_age) {
        let [youngest, oldest] = [youngest, oldest].map(|age| age.years());
        let is_stated = [-1.0, 0.0, 1.0].iter().any(|off| {
            trial
                .criteria
                .split(|c: char| !c.is_ascii_digit())
                .any(|own| own == (oldest + off).to_string())
        });
        let (side, text) = (Side::Inclusion, format!("Age {youngest} to {oldest} years"));
        let barrier = barrier(side, &text, trial).filter(|_| !is_stated);
        lines.extend(barrier.map(|own| Line { side, text, span: None, kind: Kind::Barrier(own) }));
    }
    lines
}

impl Line {
    pub fn barrier(&self) -> Option<&'static Barrier> {
        match self.kind {
            Kind::Barrier(own) => Some(own),
            _ => None,
        }
    }

    pub fn element(&self) -> Element {
        let (class, why) = match self.kind {
            Kind::Barrier(own) => (Class::Barrier, format!("It is {}.", own.name)),
            Kind::Consent => (Class::Safeguard, "It is about consent.".into()),
            Kind::Pregnancy => (Class::Safeguard, "It protects a pregnancy or a child.".into()),
            Kind::Disease => (Class::Selection, "It defines the disease.".into()),
            Kind::Enrichment => {
                (Class::Enrichment, "It picks patients for their likely response.".into())
            }
            Kind::Safeguard => (Class::Safeguard, "It is not known to be anything else.".into()),
        };
        Element {
            side: self.side,
            text: self.text.clone(),
            class,
            why,
            action: None,
            confidence: None,
        }
    }
}
