//! All that is known of the trial under review, in the form that the rules ask of it.

mod outcomes;
mod pattern;
mod text;
mod words;

pub(crate) use outcomes::Measure;
pub use pattern::{Pattern, is_denied, normal};
pub(crate) use text::{Cue, Text};
pub(crate) use words::WORDS;

use crate::{Evidence, Scope};
use equipoise_protocols::{Protocol, Quoted, Section};
use equipoise_records::Record;
use equipoise_trial::{
    Allocation, Assignment, Description, InterventionKind, Masking, Outcome, Purpose, Role,
    StudyKind, Trial,
};
use itertools::{Itertools, chain};
use serde::Deserialize;

/// With this many words, and a section on statistics, a document is a whole protocol and its
/// silence means something.
const WHOLE_PROTOCOL: usize = 2500;

/// The one-sided type I error of a confirmatory trial.
pub(crate) const ALPHA: f64 = 0.025;

/// The trial under review.
pub struct Dossier<'a> {
    pub record: &'a Record,
    /// Its trial file, if it has one that it was not merely converted into.
    pub trial: Option<&'a Trial>,
    pub protocol: Option<&'a Protocol>,
    /// Where in the protocol each value of the trial file was read.
    pub(crate) values: &'a [Quoted],
    pub(crate) text: Text,
    pub(crate) outcomes: Vec<Measure>,
    /// Its titles and conditions, normalised.
    pub(crate) heading: String,
}

/// Something that is or is not so of a trial, on which a rule may depend.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Fact {
    Cancer,
    NotCancer,
    Uncontrolled,
    /// Its title names a biomarker by which patients are selected.
    Selected,
    Chronic,
    Controlled,
    Masked,
    Open,
    Progression,
    Protein,
    Crossover,
    Parallel,
    /// A primary outcome is a scale or a patient's own report.
    Rated,
}

impl<'a> Dossier<'a> {
    pub fn new(record: &'a Record, trial: Option<&'a Trial>) -> Self {
        Self::with(record, trial, Text::of_description(&record.description))
    }

    /// `record` and `trial` are the protocol's draft, which was read from `values`.
    pub fn of_protocol(
        record: &'a Record,
        trial: &'a Trial,
        protocol: &'a Protocol,
        values: &'a [Quoted],
    ) -> Self {
        let mut own = Self::with(record, Some(trial), Text::of_protocol(protocol));
        (own.protocol, own.values) = (Some(protocol), values);
        for index in 0..own.outcomes.len() {
            let read =
                own.stated(&format!("outcome[{index}]"), own.outcomes[index].evidence.clone());
            own.outcomes[index].evidence = read;
        }
        let named = own.text.with(&WORDS.primary).next().filter(|_| own.primaries().count() == 0);
        if let Some(evidence) = named.map(|found| found.0.evidence.clone()) {
            let outcome = Outcome { measure: evidence.quote.clone(), ..Outcome::default() };
            own.outcomes.push(Measure { evidence, ..Measure::of(&outcome) });
        }
        own
    }

    fn with(record: &'a Record, trial: Option<&'a Trial>, text: Text) -> Self {
        let own = &record.description;
        let heading = chain!(&own.title, &own.study.official_title, &own.conditions).join(" . ");
        let outcomes = own.outcomes.iter().map(Measure::of).collect();
        Self {
            record,
            trial,
            protocol: None,
            values: &[],
            text,
            outcomes,
            heading: normal(&heading),
        }
    }

    pub(crate) fn about(&self) -> &'a Description {
        &self.record.description
    }

    /// What to call the source in a sentence.
    pub(crate) fn noun(&self) -> &'static str {
        match (self.protocol, self.trial) {
            (Some(_), _) => "protocol",
            (_, Some(_)) => "trial file",
            _ => "record",
        }
    }

    /// The protocol's words for a key of the trial file, or else `field`.
    pub(crate) fn stated(&self, key: &str, field: Evidence) -> Evidence {
        self.values.iter().find(|own| own.key.starts_with(key)).map_or(field, Evidence::from)
    }

    /// The sum of the one-sided alphas in a trial file that its user wrote.
    pub(crate) fn stated_alpha(&self) -> Option<f64> {
        let endpoints = self.trial.filter(|_| self.protocol.is_none())?.endpoints.iter();
        let alphas = endpoints.filter_map(|own| {
            own.alpha_one_sided.map(|a| a.0).or(own.alpha_two_sided.map(|a| a.0 / 2.0))
        });
        alphas.reduce(|sum, alpha| sum + alpha)
    }

    pub(crate) fn primaries(&self) -> impl Iterator<Item = &Measure> + Clone {
        self.outcomes.iter().filter(|own| own.is_primary)
    }

    pub(crate) fn efficacy_primaries(&self) -> impl Iterator<Item = &Measure> + Clone {
        self.primaries().filter(|own| own.is_efficacy())
    }

    /// Whether it lists every outcome with its description and time frame, and every arm.
    pub(crate) fn is_full_record(&self) -> bool {
        let is_whole = matches!(&*self.record.source, "api" | "xml")
            || (self.protocol.is_none()
                && self.trial.is_some_and(|own| own.registry.nct_id.is_some()));
        // A trimmed reply of the API has neither of these.
        is_whole
            && (self.about().eligibility.criteria.is_some()
                || self.outcomes.iter().any(|own| own.has_time_frame))
    }

    pub(crate) fn is_whole_protocol(&self) -> bool {
        let passages = self.protocol.iter().flat_map(|own| &own.passages);
        passages
            .clone()
            .any(|own| own.section == Section::Statistics || own.text.contains("% power"))
            && passages.map(|own| own.text.split(' ').count()).sum::<usize>() >= WHOLE_PROTOCOL
    }

    /// Whether it tests a treatment of cancer.
    pub fn is_of_cancer(&self) -> bool {
        self.is(Fact::Cancer)
    }

    /// Whether it treats a disease that lasts, other than cancer.
    pub fn is_of_chronic_disease(&self) -> bool {
        self.is(Fact::Chronic)
    }

    pub fn is_randomised(&self) -> bool {
        self.about().study.allocation == Some(Allocation::Randomised)
            && self.about().arms.len() != 1
    }

    pub(crate) fn has_control_arm(&self) -> bool {
        let arms = &self.about().arms;
        arms.len() > 1 && arms.iter().any(|arm| arm.role == Role::Control)
    }

    pub(crate) fn is(&self, fact: Fact) -> bool {
        let (about, masking) = (self.about(), self.about().study.masking);
        match fact {
            Fact::Cancer => {
                WORDS.cancer.is_in(&self.heading)
                    && about.study.purpose != Some(Purpose::SupportiveCare)
                    && !WORDS.supportive_care.is_in(&self.heading)
            }
            Fact::NotCancer => !self.is(Fact::Cancer),
            Fact::Chronic => WORDS.chronic.is_in(&self.heading) && !self.is(Fact::Cancer),
            Fact::Controlled => self.is_randomised() || self.has_control_arm(),
            Fact::Uncontrolled => !self.is(Fact::Controlled),
            Fact::Selected => WORDS.selected.is_in(&self.heading),
            Fact::Masked => masking.is_some_and(|own| own != Masking::None),
            Fact::Open => masking == Some(Masking::None),
            Fact::Progression => {
                self.is(Fact::Cancer) && self.primaries().any(Measure::is_progression)
            }
            Fact::Rated => {
                let is_rated = |own: &Measure| own.is(&WORDS.reported) || own.is(&WORDS.rated);
                let mut graded = self.efficacy_primaries().filter(|own| {
                    !WORDS.proportion.is_in(&own.name) && !own.name.contains("score of")
                });
                !self.is(Fact::Cancer) && graded.any(is_rated)
            }
            Fact::Crossover => about.study.assignment == Some(Assignment::Crossover),
            Fact::Parallel => !self.is(Fact::Crossover),
            Fact::Protein => {
                let is_control = |name: &String| {
                    about.arms.iter().any(|arm| arm.name == *name && arm.role == Role::Control)
                };
                let tested =
                    about.interventions.iter().filter(|own| !own.arms.iter().any(is_control));
                tested.take(1).any(|own| {
                    WORDS.protein.is_in(&normal(&chain([&own.name], &own.description).join(" ")))
                })
            }
        }
    }

    /// Which rules apply.
    pub fn scope(&self) -> Scope {
        let about = self.about();
        let phases = about.phase.as_ref().map(|phase| phase.numbers()).unwrap_or_default();
        let kinds = about.interventions.iter().filter_map(|own| own.kind).collect_vec();
        let is_drug = |kind: &InterventionKind| {
            matches!(kind, InterventionKind::Drug | InterventionKind::Biological)
        };
        let is_own =
            self.trial.is_some_and(|own| own.registry.status.is_none() && own.dose.is_none());
        let is_assumed = phases.is_empty() && is_own;
        let titles = normal(&chain(&about.title, &about.study.official_title).join(" . "));
        let is_supportive = (WORDS.extension.is_in(&titles) && !self.is(Fact::Controlled))
            || (self.primaries().count() > 0 && self.efficacy_primaries().count() == 0);
        let mut scope = Scope {
            reviewed: about.is_interventional(),
            of_a_drug: kinds.is_empty() || kinds.iter().any(is_drug),
            confirmatory: false,
            supportive: is_supportive,
            tests_efficacy: false,
            note: String::new(),
        };
        let is_in_scope = scope.reviewed && scope.of_a_drug;
        scope.confirmatory = is_in_scope && (phases.contains(&3) || is_assumed);
        scope.tests_efficacy =
            !is_supportive && (scope.confirmatory || is_in_scope && phases.contains(&2));
        scope.note = match about.study.kind {
            Some(StudyKind::Observational) => "This is an observational study, which is out of scope: the rules are for trials that assign treatment.",
            Some(StudyKind::ExpandedAccess) => "This is an expanded-access programme, which is out of scope: it tests no hypothesis.",
            _ if !scope.of_a_drug => "This trial tests no drug or biologic, so the rules for a drug's approval are out of scope. Only its primary endpoint and its numbers are checked.",
            _ if scope.confirmatory && is_supportive => "This is a supportive study: an extension, or one of safety, pharmacokinetics or immunogenicity. It makes no claim of efficacy, so few rules apply.",
            _ if is_assumed => "No phase is stated, so the trial is reviewed as a confirmatory one.",
            _ if scope.confirmatory => "This is a confirmatory trial of a drug or biologic, so every rule applies.",
            _ if scope.tests_efficacy => "This is an exploratory trial. The rules for a confirmatory one do not apply, but faults that it states outright are named.",
            _ => "This is no phase II or III trial of efficacy, so few rules apply. `equipoise dose choose` checks a phase I design.",
        }
        .to_owned();
        scope
    }
}
