//! What the rules ask of a trial as a whole.

use crate::tables::{Fact, TABLES, WORDS, normal, words};
use equipoise_review::Dossier;
use equipoise_trial::{Description, Intervention, InterventionKind, Purpose, Role};
use itertools::{Itertools, chain};

pub struct Profile<'a> {
    pub trial: &'a Description,
    /// Its titles and conditions. This and the rest are normalised.
    pub heading: String,
    /// Its titles, and its treatments with their descriptions.
    pub treatments: String,
    /// Its treatments' names alone, since a title may name an earlier treatment.
    pub given: String,
    pub criteria: String,
    /// All that it says outside its criteria.
    pub prose: String,
    dossier: &'a Dossier<'a>,
}

fn joined<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    normal(&texts.into_iter().join(" . "))
}

/// The words of a drug's name that tell it from another.
pub fn name_words(name: &str) -> Vec<String> {
    let name = normal(name);
    let is_telling = |word: &&str| {
        word.len() > 3 && !WORDS.salts.is_in(word) && !TABLES.common.0.contains(*word)
    };
    words(&name).filter(is_telling).map(str::to_owned).collect()
}

/// Whether a treatment can harm as a drug, radiation or an operation can.
pub fn is_active(own: &Intervention) -> bool {
    use InterventionKind::{Behavioural, DiagnosticTest};
    let name = normal(&own.name);
    let is_joined =
        [" and ", " plus ", "+", " or ", "/", " with "].iter().any(|w| name.contains(w));
    !matches!(own.kind, Some(Behavioural | DiagnosticTest))
        && (is_joined || !WORDS.inert.is_in(&name))
}

impl<'a> Profile<'a> {
    pub fn of(dossier: &'a Dossier<'a>) -> Self {
        let trial = &dossier.record.description;
        let study = &trial.study;
        let titles = || chain(&trial.title, &study.official_title);
        let given = || {
            let each =
                |own: &'a Intervention| chain!([&own.name], &own.other_names, &own.description);
            let arms = trial.arms.iter().flat_map(|arm| chain([&arm.name], &arm.description));
            trial.interventions.iter().flat_map(each).chain(arms).chain(&study.drug_terms)
        };
        let outcomes =
            trial.outcomes.iter().flat_map(|own| chain([&own.measure], &own.description));
        let passages = dossier.protocol.iter().flat_map(|own| &own.passages);
        let passages = passages.filter(|own| own.section.is_current()).map(|own| &own.text);
        let notes = chain!(&study.summary, &study.details, &study.design_notes);
        Self {
            trial,
            heading: joined(titles().chain(&trial.conditions)),
            treatments: joined(titles().chain(given())),
            given: joined(
                trial.interventions.iter().flat_map(|own| chain([&own.name], &own.other_names)),
            ),
            criteria: joined(&trial.eligibility.criteria),
            prose: joined(chain!(titles(), given(), outcomes, notes, passages)),
            dossier,
        }
    }

    /// The drug under test, if the trial describes how it is given.
    pub fn tested(&self) -> Option<(usize, &'a Intervention)> {
        let is_control = |name: &String| {
            self.trial.arms.iter().any(|arm| arm.name == *name && arm.role == Role::Control)
        };
        self.trial.interventions.iter().enumerate().find(|(_, own)| {
            matches!(own.kind, None | Some(InterventionKind::Drug | InterventionKind::Biological))
                && is_active(own)
                && !own.arms.iter().any(is_control)
                && own.description.is_some()
        })
    }

    pub fn is(&self, fact: Fact) -> bool {
        let dosing = || joined(self.tested().iter().flat_map(|own| &own.1.description));
        let primaries = || joined(self.trial.primary_outcomes().map(|own| &own.measure));
        match fact {
            Fact::Adult => {
                let youngest = self.trial.eligibility.min_age;
                youngest.is_some_and(|age| age.years() >= 18.0)
                    && !WORDS.children.is_in(&self.heading)
            }
            Fact::Cancer => self.dossier.is_of_cancer(),
            Fact::Chronic => self.dossier.is_of_chronic_disease(),
            Fact::Controlled => self.dossier.is_randomised(),
            Fact::OfTheWell => {
                let is_of_prevention = self.trial.study.purpose == Some(Purpose::Prevention);
                let is_healthy = self.heading.contains("healthy");
                let takes_them = self.trial.eligibility.healthy_volunteers == Some(true);
                is_healthy || (is_of_prevention && takes_them)
            }
            Fact::Early => self.trial.phase.as_ref().is_some_and(|own| own.numbers().contains(&1)),
            Fact::Daily => WORDS.daily.is_in(&dosing()),
            Fact::Repeated => WORDS.repeated.is_in(&dosing()),
            Fact::OfResponse => WORDS.response.is_in(&primaries()),
            Fact::OfChange => WORDS.change.is_in(&primaries()),
        }
    }
}
