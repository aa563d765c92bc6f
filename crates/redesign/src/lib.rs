//! The search for a better protocol.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface.
//!
//! ```text
//! analyzer ─> generator ─> safety ─> evaluator: search, control, shares ─> Redesign
//!               agents ─────┘           memory ─┘
//! ```
//!
//! The roles are those of ClinicalReTrial (arXiv 2601.00290). Each works by rules, and a language
//! model only adds proposals and vetoes.

mod agents;
mod agreement;
mod analyzer;
mod apply;
mod evaluator;
mod file;
mod generator;
mod memory;
mod profile;
mod proposal;
mod result;
mod safety;
mod summary;
mod tables;
#[cfg(test)]
mod tests;

pub use agents::Adviser;
pub use agreement::{Agreement, Match, TeamChange};
pub use memory::lessons;
pub use result::*;
pub use safety::{label_name, label_names};

use analyzer::Line;
use apply::Original;
use equipoise_criteria::Criteria;
use equipoise_records::Record;
use equipoise_records::fda::DrugLabel;
use equipoise_registry::memory::{Episode, Memory};
use equipoise_review::{Dossier, Review};
use equipoise_risk::Model;
use equipoise_services::pubmed::Article;
use equipoise_trial::Problem;
use evaluator::search::{LEAST_GAIN, Search};
use evaluator::{Candidate, Evaluator, Scorer, control, recommend};
use profile::Profile;
use proposal::Proposal;
use safety::{Knowledge, Validator};

/// The most criteria that are redesigned. The longest registry records have about 200.
const MOST_CRITERIA: usize = 2000;

/// The trial to redesign.
pub struct Case<'a> {
    pub dossier: &'a Dossier<'a>,
    pub review: &'a Review,
    /// The text of a trial file that states it, into which the edits are written.
    pub file: &'a str,
    /// Its real amendment or successor.
    pub successor: Option<&'a Record>,
}

/// What a redesign draws on.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub model: &'a Model,
    /// Labels that may be of the trial's drugs.
    pub labels: &'a [DrugLabel],
    pub articles: &'a [Article],
    pub memory: Option<&'a Memory>,
}

#[derive(Clone, Debug)]
pub struct Settings {
    /// In place of the analyzer's diagnosis.
    pub failure: Option<Failure>,
    /// The most candidates that the search scores.
    pub budget: usize,
    /// The candidates that it keeps. With one, it only climbs from the best.
    pub pool: usize,
    /// Whether it learns which edits gain, within the trial and from `Sources::memory`.
    pub learns: bool,
    /// Recommended edits that the user refuses, by their numbers in the list of all of them.
    pub rejected: Vec<usize>,
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { failure: None, budget: 200, pool: 5, learns: true, rejected: Vec::new(), seed: 1 }
    }
}

/// The name under which a trial is remembered.
pub fn remembered_as(record: &Record) -> String {
    let own = &record.description;
    let name = record.registration.nct_id.as_ref().or(own.title.as_ref());
    name.cloned().unwrap_or_else(|| own.conditions.join("; "))
}

fn read(profile: &Profile) -> Result<(Criteria, Vec<Line>), Problem> {
    let criteria = equipoise_criteria::parse(
        profile.trial.eligibility.criteria.as_deref().unwrap_or_default(),
    );
    if criteria.iter().map(|own| 1 + own.1.items.len()).sum::<usize>() > MOST_CRITERIA {
        let cause = format!("there are over {MOST_CRITERIA} criteria");
        return Err(Problem::new("eligibility.criteria", cause, "Give one cohort at a time."));
    }
    let lines = analyzer::lines(&criteria, profile);
    Ok((criteria, lines))
}

fn agreement(original: Original, successor: &Record) -> Result<Agreement, Problem> {
    let (_, lines) = read(&Profile::of(&Dossier::new(successor, None)))?;
    Ok(Agreement::of(original.trial, original.lines, &successor.description, &lines))
}

/// The redesign, and what it has to teach the next.
pub fn redesign(
    case: &Case,
    sources: Sources,
    adviser: Option<Adviser>,
    settings: &Settings,
) -> Result<(Redesign, Episode), Problem> {
    let (record, seed) = (case.dossier.record, settings.seed);
    let trial = &Profile::of(case.dossier);
    let (criteria, lines) = &read(trial)?;
    let original = Original { trial: trial.trial, criteria, lines };
    let diagnosis = analyzer::diagnose(record, case.review, sources.model, settings.failure);
    let failure = diagnosis.failure;
    let why_stopped = record.registration.why_stopped.as_deref();
    let knowledge = &Knowledge::of(trial, sources.labels, sources.articles, why_stopped);
    let recalled = sources.memory.map(|own| {
        let experience = own.experience.iter().filter(|it| it.failure == failure.name());
        Memory { at: own.at, experience: experience.cloned().collect() }
    });
    let experience = recalled.as_ref().map_or(&[][..], |own| &own.experience);

    let (mut missing, mut warnings) = (summary::missing(case, knowledge, lines), Vec::new());
    let validator = &Validator { trial, lines, knowledge, failure };
    let generator =
        generator::Generator { case, trial, lines, knowledge, diagnosis: &diagnosis, seed };
    let is_in_scope = case.review.scope.reviewed;
    let mut proposals = if is_in_scope { generator.propose(&mut missing) } else { Vec::new() };
    for own in &mut proposals {
        (own.verdict, own.confidence) = (validator.judge(own), memory::confidence(own, experience));
    }
    let client = adviser.as_ref().map(|own| own.client);
    if let Some(adviser) = adviser.filter(|_| is_in_scope) {
        let gain = &|own: &Proposal| {
            Evaluator::new(original, std::slice::from_ref(own), failure, sources.model)
                .gain(Scorer::Searched, &Candidate::from([0]))
        };
        let consultation =
            agents::Consultation { adviser, validator, gain, warnings: &mut warnings };
        consultation.run(&diagnosis, &lessons(experience), &mut proposals);
    }

    let evaluator = &Evaluator::new(original, &proposals, failure, sources.model);
    let search = Search::run(
        evaluator,
        memory::Credit::new(&proposals, experience, settings.learns),
        settings,
    );
    let found = search.best();
    let best = evaluator.effect(&found);
    let control = control::random_deletions(evaluator, found.len(), search.scored(), seed);
    let beats_control = best.second > control.second.max(0.0) + LEAST_GAIN;
    let chosen = recommend::recommended(evaluator, &found, beats_control);
    let chosen = recommend::accepted(evaluator, &chosen, &settings.rejected)?;
    warnings
        .extend(evaluator.reward(&chosen).is_none().then(|| summary::PREDICTED_LOSS.to_owned()));
    let success = summary::prospects(evaluator, &chosen);
    let gain =
        Gain { recommended: evaluator.effect(&chosen), best, control, beats_control, success };

    let made = evaluator.edits(&chosen);
    let description = original.with(&made);
    let mut agreement = case.successor.map(|own| agreement(original, own)).transpose()?;
    let edits = summary::edits(evaluator, &chosen, agreement.as_mut(), seed);
    let result = Redesign {
        nct_id: record.registration.nct_id.clone(),
        title: record.description.title.clone(),
        recommendation: summary::recommendation(&edits, &gain, !settings.rejected.is_empty()),
        diagnosis,
        edits,
        vetoed: summary::vetoed(evaluator),
        set_aside: summary::set_aside(evaluator, &chosen),
        gain,
        search: search.report(),
        elements: summary::elements(lines, &made, validator),
        consulted: summary::consulted(knowledge, sources.articles),
        missing,
        agreement,
        model: client.map(|own| own.usage()),
        warnings,
        trial_file: file::edited(case.file, trial.trial, &description, &made)?,
        description,
        memory: recalled.clone(),
    };
    Ok((result, memory::episode(&remembered_as(record), failure, evaluator)))
}
