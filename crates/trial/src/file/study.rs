//! The tables that describe a trial in words, as a registry does: `[study]`, `[eligibility]`,
//! `[[intervention]]` and `[[outcome]]`.

use crate::{Age, Arm, Phase, When};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;

/// All that a trial's authors can state before it starts. It holds nothing of how the trial went,
/// so whatever takes only this cannot be misled by hindsight.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Description {
    pub title: Option<String>,
    /// "0" (early phase 1), "1", "1/2", "2", "2/3", "3" or "4", where a registry gave it.
    pub phase: Option<Phase>,
    pub conditions: Vec<String>,
    /// The planned enrolment; never the actual one.
    pub planned_patients: Option<NonZeroU32>,
    pub study: Study,
    pub arms: Vec<Arm>,
    pub interventions: Vec<Intervention>,
    pub outcomes: Vec<Outcome>,
    pub eligibility: Eligibility,
}

impl Description {
    /// The outcomes on which the trial is judged.
    pub fn primary_outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().filter(|outcome| outcome.rank == Rank::Primary)
    }

    /// Whether the trial assigns treatments. One that does not say is taken to.
    pub fn is_interventional(&self) -> bool {
        self.study.kind.is_none_or(|kind| kind == StudyKind::Interventional)
    }
}

/// The kind of study, its design and its sponsor.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Study {
    pub official_title: Option<String>,
    pub acronym: Option<String>,
    /// A paragraph on what the trial is for.
    pub summary: Option<String>,
    /// A longer account.
    pub details: Option<String>,
    #[serde(rename = "type", deserialize_with = "crate::some_case")]
    pub kind: Option<StudyKind>,
    #[serde(deserialize_with = "crate::some_case")]
    pub purpose: Option<Purpose>,
    /// Left out where there is nothing to allocate.
    #[serde(deserialize_with = "crate::some_case")]
    pub allocation: Option<Allocation>,
    #[serde(deserialize_with = "crate::some_case")]
    pub assignment: Option<Assignment>,
    #[serde(deserialize_with = "crate::some_case")]
    pub masking: Option<Masking>,
    /// Who does not know the treatment.
    pub masked: Vec<Party>,
    /// More on the assignment and the masking.
    pub design_notes: Option<String>,
    /// Whether there is a data monitoring committee.
    pub monitoring_committee: Option<bool>,
    pub sponsor: Option<String>,
    #[serde(deserialize_with = "crate::some_case")]
    pub sponsor_class: Option<SponsorClass>,
    /// The conditions beside `condition`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_conditions: Vec<String>,
    pub keywords: Vec<String>,
    /// The conditions' Medical Subject Headings.
    pub disease_terms: Vec<String>,
    /// The headings above those.
    pub disease_ancestors: Vec<String>,
    /// The interventions' Medical Subject Headings.
    pub drug_terms: Vec<String>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum StudyKind {
    Interventional,
    Observational,
    ExpandedAccess,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Treatment,
    Prevention,
    Diagnostic,
    SupportiveCare,
    Screening,
    HealthServicesResearch,
    BasicScience,
    DeviceFeasibility,
    Education,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Allocation {
    #[serde(alias = "randomized")]
    Randomised,
    #[serde(alias = "non-randomized")]
    NonRandomised,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Assignment {
    SingleGroup,
    Parallel,
    Crossover,
    Factorial,
    Sequential,
}

/// How many parties do not know the treatment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Masking {
    None,
    Single,
    Double,
    Triple,
    Quadruple,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Party {
    Participant,
    CareProvider,
    Investigator,
    OutcomesAssessor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SponsorClass {
    Industry,
    Nih,
    /// Another agency of the United States.
    Federal,
    OtherGovernment,
    Network,
    Individual,
    /// Universities, hospitals and the rest.
    Other,
}

/// Who may enter.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Eligibility {
    #[serde(deserialize_with = "crate::some_case")]
    pub sex: Option<Sex>,
    pub min_age: Option<Age>,
    pub max_age: Option<Age>,
    /// Whether healthy volunteers are accepted.
    pub healthy_volunteers: Option<bool>,
    /// The inclusion and exclusion criteria, as the protocol words them.
    pub criteria: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Sex {
    All,
    Female,
    Male,
}

/// A drug, device or anything else that an arm is given.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Intervention {
    pub name: String,
    #[serde(default, rename = "type", deserialize_with = "crate::some_case")]
    pub kind: Option<InterventionKind>,
    /// Its dose, route and schedule.
    pub description: Option<String>,
    #[serde(default)]
    pub other_names: Vec<String>,
    /// The names of the arms that get it.
    #[serde(default)]
    pub arms: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum InterventionKind {
    Drug,
    Biological,
    Device,
    Procedure,
    Radiation,
    #[serde(alias = "behavioral")]
    Behavioural,
    Genetic,
    DietarySupplement,
    CombinationProduct,
    DiagnosticTest,
    Other,
}

/// Something that the trial measures. An `[[endpoint]]` states a hypothesis about one.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    pub measure: String,
    /// "primary" by default.
    #[serde(default, deserialize_with = "crate::any_case")]
    pub rank: Rank,
    pub time_frame: Option<String>,
    pub description: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Rank {
    #[default]
    Primary,
    Secondary,
    Other,
}

/// A trial's entry in a registry, and how the trial has gone.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Registration {
    pub nct_id: Option<String>,
    /// The NCT numbers that it has had before.
    pub former_ids: Vec<String>,
    #[serde(deserialize_with = "crate::some_case")]
    pub status: Option<Status>,
    pub why_stopped: Option<String>,
    /// The patients who were enrolled in the end.
    pub actual_patients: Option<u32>,
    /// An enrolment that the record does not show to be either planned or actual.
    pub unqualified_patients: Option<u32>,
    pub first_submitted: Option<When>,
    pub start: Option<When>,
    pub primary_completion: Option<When>,
    pub completion: Option<When>,
    /// The date of this version of the record: its last update, or the day that it was copied.
    pub as_of: Option<When>,
    pub sites: Option<u32>,
    pub countries: Vec<String>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    NotYetRecruiting,
    Recruiting,
    EnrollingByInvitation,
    ActiveNotRecruiting,
    Suspended,
    Completed,
    Terminated,
    Withdrawn,
    Available,
    NoLongerAvailable,
    TemporarilyNotAvailable,
    ApprovedForMarketing,
    Withheld,
    Unknown,
}

impl Status {
    /// Whether patients are still to be enrolled.
    pub fn is_open(self) -> bool {
        matches!(self, Self::NotYetRecruiting | Self::Recruiting | Self::EnrollingByInvitation)
    }

    /// Whether a trial that has ended did so early; `None` if it has not ended.
    pub fn stopped_early(self) -> Option<bool> {
        match self {
            Self::Terminated | Self::Withdrawn => Some(true),
            Self::Completed => Some(false),
            _ => None,
        }
    }
}
