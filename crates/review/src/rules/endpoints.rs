//! Rules on what a trial measures.

use super::Verdict::{self, Fine, Found, Silent};
use super::{exempt, fine, unknown};
use crate::Evidence;
use crate::dossier::{Dossier, Fact, Measure, WORDS, normal};
use equipoise_protocols::Section;
use equipoise_trial::{Masking, Party, Purpose};
use itertools::Itertools;

/// A chronic disease's primary outcome is too early before this week.
const FEWEST_WEEKS: f64 = 7.0;

fn quotes<'a>(outcomes: impl IntoIterator<Item = &'a Measure>) -> Vec<Evidence> {
    outcomes.into_iter().take(3).map(|own| own.evidence.clone()).collect()
}

/// Where the trial says that outcomes are read by someone masked or independent.
fn central_reading(dossier: &Dossier) -> Option<Evidence> {
    let mut found = dossier.text.with(&WORDS.central).filter(|(sentence, is_denied)| {
        !is_denied
            && sentence.section != Section::Population
            && !WORDS.not_central.is_in(dossier.text.normal(sentence))
            && (!dossier.is(Fact::Cancer) || WORDS.of_tumours.is_in(dossier.text.normal(sentence)))
    });
    found.next().map(|found| found.0.evidence.clone())
}

fn masking(dossier: &Dossier, value: &str) -> Evidence {
    dossier.stated("study.masking", Evidence::new("Masking", value))
}

fn is_of_threshold(dossier: &Dossier, own: &Measure) -> bool {
    let defines = |words: &str| words.contains("success") && words.contains("defined");
    WORDS.threshold.is_in(&own.whole)
        || dossier.text.with(&WORDS.threshold).any(|found| defines(dossier.text.normal(found.0)))
}

pub fn judged(dossier: &Dossier) -> Verdict {
    let study = &dossier.about().study;
    let only_assessor = study.masked == [Party::OutcomesAssessor];
    let subjective = dossier
        .efficacy_primaries()
        .filter(|own| !own.is_instrumental() && (!own.is_death() || own.is_progression()));
    let reported = subjective.clone().filter(|own| own.is(&WORDS.reported)).collect_vec();
    let is_read = |own: &&Measure| match dossier.is(Fact::Cancer) {
        true => own.is(&WORDS.rated) || own.is_progression(),
        // "Success" that is a laboratory value's passing a threshold needs no judgement.
        false => {
            own.is(&WORDS.rated) && !(own.name.contains("success") && is_of_threshold(dossier, own))
        }
    };
    let read = subjective.filter(is_read).collect_vec();
    let found = |who: &str, outcomes: Vec<&Measure>| {
        let message = format!("The primary outcome rests on the judgement of {who} the treatment.");
        let mask = masking(dossier, if only_assessor { "outcomes assessor only" } else { "none" });
        Found(message, [vec![mask], quotes(outcomes)].concat())
    };
    match study.masking {
        _ if !dossier.is(Fact::Controlled) => exempt("It has no comparator."),
        None => unknown("The masking is not stated."),
        Some(own) if own != Masking::None && !only_assessor => fine("It is masked."),
        _ if dossier.primaries().count() == 0 => unknown("No primary outcome is stated."),
        _ if !reported.is_empty() => found("patients who know", reported),
        _ if read.is_empty() => fine("Its primary outcome does not rest on judgement."),
        _ if only_assessor => fine("Its assessors are masked."),
        _ => match central_reading(dossier) {
            None => found("clinicians who know", read),
            reading => Fine("Its outcome is read independently.".to_owned(), reading),
        },
    }
}

/// Whether a protocol names survival or progression as the primary outcome of one of its parts.
fn has_clinical_part(dossier: &Dossier) -> bool {
    let named = dossier.text.with(&WORDS.part).map(|found| dossier.text.normal(found.0));
    let mut named = named.filter(|_| dossier.protocol.is_some());
    named.any(|own| own.contains("primary") && WORDS.morbidity.is_in(own))
}

pub fn surrogate(dossier: &Dossier) -> Verdict {
    let primaries = dossier.efficacy_primaries().collect_vec();
    let is_cancer = dossier.is(Fact::Cancer);
    let is_response = |own: &Measure| {
        is_cancer
            && own.is(&WORDS.response)
            && !WORDS.timed.is_in(&own.name)
            && !own.name.contains("duration")
    };
    let is_unproven = |own: &&Measure| match is_response(own) {
        true => dossier.is_randomised(),
        false => {
            own.is_instrumental() && !own.is(&WORDS.accepted) && !WORDS.morbidity.is_in(&own.name)
        }
    };
    match primaries.as_slice() {
        _ if dossier.about().study.purpose == Some(Purpose::Diagnostic) => exempt("It is of a diagnostic agent."),
        [] => unknown("No primary outcome of efficacy is stated."),
        all if all.iter().all(is_unproven) && has_clinical_part(dossier) => {
            unknown("Its parts have different primary outcomes. Check the one that bears the claim.")
        }
        all if all.iter().all(is_unproven) => Found(
            "The claim rests on a biomarker or a response rate that is not known to be accepted as a \
             basis for approval in this disease."
                .to_owned(),
            quotes(primaries),
        ),
        _ => fine("A primary outcome is clinical, or an accepted surrogate."),
    }
}

pub fn vague(dossier: &Dossier) -> Verdict {
    let is_full = dossier.is_full_record();
    let is_untimed =
        |own: &&Measure| is_full && !own.has_time_frame && !WORDS.time.is_in(&own.whole);
    if dossier.primaries().count() == 0 {
        let message = format!("The {} does not mention a primary outcome.", dossier.noun());
        let is_listed = is_full || dossier.record.source.starts_with("corpus");
        let evidence = vec![Evidence::new("Primary outcome", "none listed")];
        if is_listed { Silent(message, evidence) } else { unknown("No primary outcome was read.") }
    } else if let Some(own) = dossier.primaries().find(|own| own.is_vague()) {
        match dossier.record.source.starts_with("corpus") {
            true => {
                unknown("A primary outcome names no variable, but this copy lacks its description.")
            }
            false => Found(
                "A primary outcome names no variable that can be measured.".into(),
                quotes([own]),
            ),
        }
    } else if let Some(own) = dossier.primaries().find(is_untimed) {
        Found("A primary outcome has no time at which it is measured.".into(), quotes([own]))
    } else {
        fine("Each primary outcome names a variable.")
    }
}

pub fn independent_review(dossier: &Dossier) -> Verdict {
    let primaries = dossier.primaries().filter(|own| own.is_progression());
    if !(dossier.is(Fact::Progression) && dossier.is(Fact::Controlled)) || dossier.is(Fact::Masked)
    {
        exempt("It is no open, controlled cancer trial of progression or response.")
    } else if !dossier.is(Fact::Open) {
        unknown("The masking is not stated.")
    } else if let Some(reading) = central_reading(dossier) {
        Fine("Its outcome is reviewed independently.".to_owned(), Some(reading))
    } else if dossier.is_full_record() || dossier.protocol.is_some() {
        let noun = dossier.noun();
        let message = format!(
            "The trial is open, and the {noun} does not mention a blinded or independent review of its primary outcome."
        );
        Silent(message, [vec![masking(dossier, "none")], quotes(primaries)].concat())
    } else {
        unknown("Not stated. Check that progression is reviewed centrally.")
    }
}

pub fn survival(dossier: &Dossier) -> Verdict {
    let is_stated =
        dossier.trial.is_some_and(|own| !own.endpoints.is_empty()) && dossier.protocol.is_none();
    let is_survival = |own: &&Measure| {
        (own.is_death() && !WORDS.one_cause.is_in(&own.name))
            || own.whole.contains("overall survival")
    };
    if !(dossier.is(Fact::Progression) && dossier.is(Fact::Controlled))
        || dossier.about().study.allocation == Some(equipoise_trial::Allocation::NonRandomised)
    {
        exempt("It is no randomised cancer trial of progression or response.")
    } else if let Some(own) = dossier.outcomes.iter().find(is_survival) {
        Fine("Overall survival is an outcome.".to_owned(), Some(own.evidence.clone()))
    } else if dossier.is_full_record() || dossier.protocol.is_some() || is_stated {
        let message = format!(
            "The {} does not mention overall survival as an outcome, so harm to it could not be ruled out.",
            dossier.noun()
        );
        Silent(message, quotes(dossier.primaries()))
    } else {
        unknown("This copy lists no secondary outcomes.")
    }
}

/// The latest time that some normalised words name, in weeks.
fn weeks(words: &str) -> Option<f64> {
    let tokens =
        words.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').filter(|w| !w.is_empty());
    let tokens = tokens.map(|word| word.trim_end_matches('.')).collect_vec();
    let unit = |word: &str| {
        let units = [("day", 1.0 / 7.0), ("week", 1.0), ("month", 4.35), ("year", 52.2)];
        units.iter().find(|own| word.trim_end_matches('s') == own.0).map(|own| own.1)
    };
    let spans = tokens.iter().enumerate().filter_map(|(at, word)| {
        // "Weeks 4, 8 and 12" or "12 weeks".
        let listed =
            tokens[at + 1..].iter().filter(|word| !["and", "to", "through"].contains(word));
        let before = at.checked_sub(1).and_then(|at| tokens[at].parse::<f64>().ok());
        let most = listed.map_while(|word| word.parse::<f64>().ok()).chain(before).reduce(f64::max);
        Some(unit(word)? * most?)
    });
    spans.reduce(f64::max)
}

pub fn duration(dossier: &Dossier) -> Verdict {
    let about = dossier.about();
    let weeks_of = |own: &equipoise_trial::Outcome| {
        weeks(&normal(&format!(
            "{} ; {}",
            own.measure,
            own.time_frame.as_deref().unwrap_or_default()
        )))
    };
    let primary = about.primary_outcomes().filter_map(weeks_of).reduce(f64::max);
    let latest = about.outcomes.iter().filter_map(weeks_of).reduce(f64::max);
    let is_brief = ["acute", "exacerbation", "induction", "surgery", "flare", "single dose"];
    match primary.zip(latest) {
        _ if !dossier.is(Fact::Chronic)
            || is_brief.iter().any(|word| dossier.heading.contains(word)) =>
        {
            unknown(
                "Not decided. If the treatment is for long use, check that it is compared for long enough.",
            )
        }
        Some((primary, latest))
            if primary < FEWEST_WEEKS
                && latest < 12.0
                && (dossier.is_full_record() || dossier.protocol.is_some()) =>
        {
            Found(
                format!(
                    "The disease is chronic, but the primary outcome is at {primary:.0} weeks and nothing is compared for much longer."
                ),
                quotes(dossier.primaries()),
            )
        }
        Some((_, latest)) if latest >= 12.0 => fine("An outcome is measured at 12 weeks or later."),
        _ => unknown(
            "Not decided. Check that the comparison lasts long enough for a chronic disease.",
        ),
    }
}
