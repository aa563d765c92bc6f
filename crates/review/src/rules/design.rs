//! Rules on a trial's arms, sites and oversight.

use super::Verdict::{self, Fine, Found};
use super::{exempt, fine, unknown};
use crate::Evidence;
use crate::dossier::{Dossier, Fact, WORDS, normal};
use equipoise_trial::wording::words_for;
use equipoise_trial::{Allocation, Assignment, Masking, Role};
use itertools::Itertools;

fn arms(dossier: &Dossier) -> Evidence {
    let names = dossier.about().arms.iter().map(|arm| &arm.name).join("; ");
    let field = match names.is_empty() {
        true => Evidence::new("Assignment", words_for(dossier.about().study.assignment)),
        false => Evidence::new("Arms", names),
    };
    dossier.stated("study.assignment", dossier.stated("arm[0]", field))
}

pub fn concurrent_control(dossier: &Dossier) -> Verdict {
    let (about, study) = (dossier.about(), &dossier.about().study);
    let is_single = match about.arms.len() {
        // A protocol's other arms may just not have been read.
        1 if dossier.protocol.is_none() => true,
        0 | 1 => study.assignment == Some(Assignment::SingleGroup),
        _ => {
            about.arms.iter().all(|arm| arm.role == Role::Experimental)
                && study.assignment != Some(Assignment::Crossover)
                && (study.allocation.is_some() || study.assignment == Some(Assignment::SingleGroup))
        }
    };
    let has_placebo = about.interventions.iter().any(|own| normal(&own.name).contains("placebo"));
    if dossier.is(Fact::Controlled)
        || (has_placebo && study.allocation == Some(Allocation::Randomised))
    {
        Fine(
            "It has a concurrent control.".to_owned(),
            Some(arms(dossier)).filter(|_| about.arms.len() > 1),
        )
    } else if !is_single {
        unknown("It does not say whether there is a control arm.")
    } else if WORDS.ultra_rare.is_in(&dossier.heading) {
        fine("It has one arm, in an ultra-rare disease whose course may be predictable.")
    } else {
        let message = "Everyone gets the test treatment, so its effect cannot be told from the \
                       course of the disease or from the choice of patients.";
        Found(message.to_owned(), vec![arms(dossier)])
    }
}

pub fn randomisation(dossier: &Dossier) -> Verdict {
    let study = &dossier.about().study;
    let is_compared = dossier.has_control_arm()
        || (dossier.about().arms.is_empty() && study.assignment == Some(Assignment::Parallel));
    let stated =
        |value: &str| dossier.stated("study.allocation", Evidence::new("Allocation", value));
    match study.allocation {
        Some(Allocation::Randomised) => {
            Fine("It is randomised.".into(), Some(stated("randomised")))
        }
        Some(Allocation::NonRandomised) if is_compared => Found(
            "Arms are compared without randomisation, so they may differ in more than treatment."
                .into(),
            vec![stated("non-randomised"), arms(dossier)],
        ),
        None if is_compared || dossier.protocol.is_some() => {
            unknown("The allocation is not stated.")
        }
        _ => exempt("No arms are compared."),
    }
}

pub fn regions(dossier: &Dossier) -> Verdict {
    let is_us = |name: &str| {
        ["united states", "usa", "us", "puerto rico"].contains(&name.to_lowercase().as_str())
    };
    match dossier.record.registration.countries.as_slice() {
        [] => unknown("No sites are listed."),
        [_] if dossier.protocol.is_some()
            && dossier.text.with(&WORDS.abroad).any(|found| !found.1) =>
        {
            unknown("One country was read, but the protocol speaks of several.")
        }
        [only] if !is_us(only) => Found(
            format!(
                "Every listed site is in {only}, so the trial would not alone support a claim in the United States."
            ),
            vec![dossier.stated("registry.countries", Evidence::new("Countries", only))],
        ),
        _ => fine("It has sites in the United States, or in several countries."),
    }
}

pub fn committee(dossier: &Dossier) -> Verdict {
    let about = dossier.about();
    let grave =
        dossier.primaries().find(|own| own.is_efficacy() && WORDS.morbidity.is_in(&own.name));
    let is_of_children = about.eligibility.max_age.is_some_and(|age| age.years() <= 18.0)
        || about
            .eligibility
            .max_age
            .zip(about.eligibility.min_age)
            .is_some_and(|(most, least)| most.years() <= 21.0 && least.years() < 12.0);
    let is_vulnerable = is_of_children || WORDS.vulnerable.is_in(&dossier.heading);
    let stated = |value: &str| {
        dossier.stated("study.monitoring_committee", Evidence::new("Monitoring committee", value))
    };
    match (about.study.monitoring_committee, grave) {
        (Some(true), _) => Fine("It has a monitoring committee.".into(), Some(stated("yes"))),
        (_, None) if !is_vulnerable => exempt("Its outcome is not grave, and its patients are not vulnerable."),
        (None, _) => unknown("It does not say whether there is a monitoring committee."),
        (Some(false), Some(grave)) => Found(
            "It has no monitoring committee, though its primary outcome is death or major morbidity.".into(),
            vec![stated("no"), grave.evidence.clone()],
        ),
        (Some(false), None) => Found(
            "It has no monitoring committee, though its patients are a vulnerable group.".into(),
            vec![stated("no")],
        ),
    }
}

pub fn carry_over(dossier: &Dossier) -> Verdict {
    match dossier.about().study.assignment {
        Some(Assignment::Crossover)
            if WORDS.progressive.is_in(&dossier.heading) && !dossier.is(Fact::Cancer) =>
        {
            Found(
                "It is a crossover trial in a progressive disease, so the periods are not alike."
                    .into(),
                vec![dossier.stated("study.assignment", Evidence::new("Assignment", "crossover"))],
            )
        }
        Some(Assignment::Crossover) | None => {
            unknown("Not stated. Check the washout between any periods.")
        }
        Some(_) => exempt("It is no crossover trial."),
    }
}

/// Whether a record's titles agree with its fields.
pub fn consistency(dossier: &Dossier) -> Verdict {
    let (about, study) = (dossier.about(), &dossier.about().study);
    let Some(title) = study.official_title.as_ref().or(about.title.as_ref()) else {
        return unknown("There is no text to compare.");
    };
    let words = normal(title);
    let has = |word: &str| words.contains(word);
    let clash = if study.masking == Some(Masking::None) && has("double blind") && !has("open") {
        Some(("Masking", "none", "The title says double-blind, but the masking is given as none."))
    } else if study.allocation == Some(Allocation::NonRandomised)
        && has(" randomised")
        && !has("non randomised")
        && about.arms.len() == 2
    {
        Some((
            "Allocation",
            "non-randomised",
            "The title says randomised, but the allocation is given as non-randomised.",
        ))
    } else {
        None
    };
    clash.map_or(fine("Its title agrees with its design."), |(field, value, message)| {
        Found(message.to_owned(), vec![Evidence::new("Title", title), Evidence::new(field, value)])
    })
}
