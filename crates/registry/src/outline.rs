//! A record as results give it: whole, or in a line.

use equipoise_criteria::Criteria;
use equipoise_records::Record;
use equipoise_trial::wording::words_for;
use equipoise_trial::{Comparator, Description, Masking, Phase, Status, StudyKind, When};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

/// A registry record, with its criteria as structure.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ShownRecord {
    pub nct_id: Option<String>,
    pub criteria: Criteria,
    #[serde(flatten)]
    pub record: Record,
}

impl From<Record> for ShownRecord {
    fn from(record: Record) -> Self {
        let text = record.description.eligibility.criteria.as_deref().unwrap_or_default();
        let criteria = equipoise_criteria::parse(text);
        Self { nct_id: record.registration.nct_id.clone(), criteria, record }
    }
}

/// A trial in a line.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Outline {
    pub nct_id: String,
    pub title: Option<String>,
    pub status: Option<Status>,
    pub why_stopped: Option<String>,
    pub phase: Option<Phase>,
    /// Such as "randomised, blinded, placebo-controlled".
    pub design: String,
    pub conditions: Vec<String>,
    pub interventions: Vec<String>,
    pub primary_outcomes: Vec<String>,
    pub sponsor: Option<String>,
    pub planned_patients: Option<u32>,
    pub actual_patients: Option<u32>,
    pub start: Option<When>,
    /// The date of the copy that says so.
    pub as_of: Option<When>,
}

impl From<&Record> for Outline {
    fn from(record: &Record) -> Self {
        let (own, entry) = (&record.description, &record.registration);
        Self {
            nct_id: record.id().to_owned(),
            title: own.title.clone(),
            status: entry.status,
            why_stopped: entry.why_stopped.clone(),
            phase: own.phase.clone(),
            design: design_words(own).join(", "),
            conditions: own.conditions.clone(),
            interventions: own.interventions.iter().map(|i| i.name.clone()).unique().collect(),
            primary_outcomes: own.primary_outcomes().map(|own| own.measure.clone()).collect(),
            sponsor: own.study.sponsor.clone(),
            planned_patients: own.planned_patients.map(u32::from),
            actual_patients: entry.actual_patients,
            start: entry.start,
            as_of: entry.as_of,
        }
    }
}

/// The features of a design that are stated, a word or two for each.
pub fn design_words(trial: &Description) -> Vec<String> {
    use equipoise_trial::Assignment::{Parallel, SingleGroup};
    let study = &trial.study;
    let is_dummy = |name: &str| name.to_lowercase().contains("placebo");
    let has_placebo = trial.arms.iter().any(|arm| arm.comparator == Some(Comparator::Placebo))
        || trial.interventions.iter().any(|own| is_dummy(&own.name));
    let allocation = study.allocation.filter(|_| study.assignment != Some(SingleGroup));
    let words = [
        study.kind.filter(|&kind| kind != StudyKind::Interventional).map(words_for),
        allocation.map(|own| words_for(own).replace(' ', "-")),
        study.assignment.filter(|&own| own != Parallel).map(words_for),
        study.masking.map(|own| if own == Masking::None { "open-label" } else { "blinded" }.into()),
        has_placebo.then(|| "placebo-controlled".to_owned()),
    ];
    words.into_iter().flatten().collect()
}
