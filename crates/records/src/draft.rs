//! A record in the making. Every form of record words the same values in its own way.

use crate::{Labels, Record, nct_number};
use equipoise_trial::{Age, Arm, Comparator, Masking, Party, Phase, Problem, Role, Status, When};
use itertools::Itertools;
use serde::de::{DeserializeOwned, IntoDeserializer, value::Error};
use std::num::NonZeroU32;

/// Registries' words, and ours for the same thing.
const SYNONYMS: [(&str, &str); 11] = [
    ("both", "all"),
    ("unknown-status", "unknown"),
    ("no-longer-recruiting", "active-not-recruiting"),
    ("observational-patient-registry", "observational"),
    ("ect", "education"),
    ("educational-counseling-training", "education"),
    ("fed", "federal"),
    ("u-s-fed", "federal"),
    ("other-gov", "other-government"),
    ("indiv", "individual"),
    ("procedure-surgery", "procedure"),
];

/// What a registry writes where there is nothing to say.
const BLANKS: [&str; 7] = ["", "na", "n-a", "not-applicable", "unknown", "ambig", "null"];

fn slug(text: &str) -> String {
    equipoise_trial::names::words(text).join("-")
}

/// The text, unless it is blank.
pub(crate) fn text(text: impl AsRef<str>) -> Option<String> {
    Some(text.as_ref().trim()).filter(|text| !text.is_empty()).map(str::to_owned)
}

/// A count, which a spreadsheet may have written as "1,200", "1.200" or "40.0".
pub(crate) fn count(text: &str) -> Option<u32> {
    let text = text.trim();
    let text = text.strip_suffix(".0").or(text.strip_suffix(",0")).unwrap_or(text);
    let groups = text.split([',', '.', ' ', '\u{a0}', '\u{202f}']).collect_vec();
    groups.concat().parse().ok().filter(|_| groups[1..].iter().all(|group| group.len() == 3))
}

/// "Yes", "No" and their kin.
pub(crate) fn yes(text: &str) -> Option<bool> {
    match slug(text).as_str() {
        "yes" | "true" | "accepts-healthy-volunteers" => Some(true),
        "no" | "false" => Some(false),
        _ => None,
    }
}

/// An arm of a kind such as "Placebo Comparator".
pub(crate) fn arm(name: &str, kind: &str, description: Option<String>) -> Arm {
    let (role, comparator) = match slug(kind).as_str() {
        "experimental" => (Role::Experimental, None),
        "active-comparator" => (Role::Control, Some(Comparator::Active)),
        "placebo-comparator" => (Role::Control, Some(Comparator::Placebo)),
        "sham-comparator" => (Role::Control, Some(Comparator::Sham)),
        "no-intervention" => (Role::Control, Some(Comparator::NoIntervention)),
        _ => (Role::Other, None),
    };
    Arm { name: name.trim().to_owned(), role, allocation: None, comparator, description }
}

/// Reads a registry's words into a record, and notes each value that it cannot use.
pub(crate) struct Draft {
    pub record: Record,
}

impl Draft {
    /// `key` is where the form keeps the NCT number.
    pub fn new(key: &str, id: &str, source: &str) -> Result<Self, Problem> {
        let Some(id) = nct_number(id) else {
            let cause = match text(id) {
                Some(id) => format!("`{}` is no NCT number", id.chars().take(40).join("")),
                None => "the record has no NCT number".to_owned(),
            };
            return Err(Problem::new(key, cause, "Give NCT and eight digits, as in NCT01234567."));
        };
        let mut record = Record { source: source.to_owned(), ..Record::default() };
        record.registration.nct_id = Some(id);
        Ok(Self { record })
    }

    /// `value`, with a note if it is `None` though `text` says something.
    fn noted<T>(&mut self, what: &str, text: &str, value: Option<T>) -> Option<T> {
        if value.is_none() && !BLANKS.contains(&slug(text).as_str()) {
            self.record.notes.push(format!("The {what} `{}` is not understood.", text.trim()));
        }
        value
    }

    /// One of an enum's values, in any form's wording.
    pub fn word<T: DeserializeOwned>(&mut self, what: &str, text: &str) -> Option<T> {
        let own = slug(text);
        let own = own.trim_end_matches("-assignment");
        let own = SYNONYMS.iter().find(|pair| pair.0 == own).map_or(own, |pair| pair.1);
        let value: Result<T, Error> = T::deserialize(own.into_deserializer());
        self.noted(what, text, value.ok())
    }

    pub fn age(&mut self, what: &str, text: &str) -> Option<Age> {
        self.noted(what, text, text.parse().ok())
    }

    pub fn when(&mut self, what: &str, text: &str) -> Option<When> {
        self.noted(what, text, text.parse().ok())
    }

    /// From "PHASE2|PHASE3", "Phase 2/Phase 3" or "Early Phase 1".
    pub fn phase(&mut self, text: &str) {
        let numbers = text.parse::<Phase>().map(|phase| phase.numbers()).unwrap_or_default();
        let phase = Some(numbers.iter().join("/")).filter(|_| !numbers.is_empty());
        self.record.description.phase =
            self.noted("phase", text, phase.and_then(|p| p.parse().ok()));
    }

    /// From "Double Blind (Subject, Investigator)", "None (Open Label)" or "TRIPLE".
    pub fn masking(&mut self, text: &str) {
        let own = slug(text);
        let masking = match own.split('-').next() {
            Some("none" | "open" | "no") => Some(Masking::None),
            Some("single") => Some(Masking::Single),
            Some("double") => Some(Masking::Double),
            Some("triple") => Some(Masking::Triple),
            Some("quadruple") => Some(Masking::Quadruple),
            _ => None,
        };
        let parties = [
            (Party::Participant, ["participant", "subject"]),
            (Party::CareProvider, ["care-provider", "caregiver"]),
            (Party::Investigator, ["investigator"; 2]),
            (Party::OutcomesAssessor, ["assessor"; 2]),
        ];
        let named = parties.iter().filter(|(_, words)| words.iter().any(|w| own.contains(w)));
        self.record.description.study.masked = named.map(|party| party.0).collect();
        self.record.description.study.masking = self.noted("masking", text, masking);
    }

    /// From "Allocation: Randomized|Masking: Open Label", whose parts may be joined by commas.
    pub fn design(&mut self, text: &str) {
        let keys = ["Allocation:", "Intervention Model:", "Masking:", "Primary Purpose:"];
        let [allocation, assignment, masking, purpose] = keys.map(|key| {
            let rest = text.split_once(key).map_or("", |parts| parts.1);
            let own = rest.split('|').next().unwrap_or_default();
            own.split_once(':').map_or(own, |own| own.0.rsplit_once(',').map_or("", |own| own.0))
        });
        self.kinds(allocation, assignment, purpose);
        self.masking(masking);
    }

    pub fn kinds(&mut self, allocation: &str, assignment: &str, purpose: &str) {
        self.record.description.study.allocation = self.word("allocation", allocation);
        self.record.description.study.assignment = self.word("assignment", assignment);
        self.record.description.study.purpose = self.word("purpose", purpose);
    }

    /// Files an enrolment as planned or actual. Where `kind` does not say, the status must be set
    /// first: a trial that has ended gives its actual enrolment, and one that is open its plan.
    pub fn enrolment(&mut self, number: &str, kind: &str) {
        let Some(patients) = self.noted("enrolment", number, count(number)) else { return };
        let Record { description, registration, notes, .. } = &mut self.record;
        if patients >= 999_999 && patients.to_string().bytes().all(|digit| digit == b'9') {
            return notes.push(format!("The enrolment {patients} is a placeholder, not a count."));
        }
        let is_actual = match (slug(kind).as_str(), registration.status) {
            ("actual", _) => Some(true),
            ("estimated" | "anticipated", _) => Some(false),
            (_, Some(status)) if status.is_open() => Some(false),
            // A withdrawn trial enrolled no one.
            (_, Some(Status::Withdrawn)) if patients > 0 => None,
            (_, status) => status.and_then(|status| status.stopped_early()).map(|_| true),
        };
        match is_actual {
            Some(true) => registration.actual_patients = Some(patients),
            Some(false) => description.planned_patients = NonZeroU32::new(patients),
            None => registration.unqualified_patients = Some(patients),
        }
    }

    /// The record, with the labels that its status and results imply.
    pub fn labelled(self) -> Record {
        let labels = Labels::of(&self.record.registration, self.record.results.as_ref());
        Record { labels, ..self.record }
    }
}
