//! Rules on a trial's size and its error rates.

use super::Verdict::{self, Fine, Found, Silent};
use super::{fine, unknown};
use crate::Evidence;
use crate::dossier::{ALPHA, Dossier, Fact, Measure, WORDS};
use crate::numbers::Numbers;
use equipoise_trial::wording::percent;
use equipoise_trial::{Either, Endpoint, Kind};
use itertools::Itertools;

/// A stated power may be this far above ours, as methods differ.
const POWER_SLACK: f64 = 0.05;
const LEAST_POWER: f64 = 0.78;
/// ICH E1 asks for at least this many patients treated for six months.
const FEWEST_EXPOSED: u32 = 300;

/// The endpoints of a trial file that its user wrote.
fn endpoints<'a>(dossier: &Dossier<'a>) -> &'a [Endpoint] {
    dossier.trial.filter(|_| dossier.protocol.is_none()).map_or(&[], |trial| &trial.endpoints)
}

pub fn multiplicity(dossier: &Dossier) -> Verdict {
    if let Some(total) = dossier.stated_alpha() {
        let names = endpoints(dossier).iter().map(|own| &own.name).join("; ");
        return match total > ALPHA + 1e-9 {
            true => Found(
                format!("Its one-sided type I error is {total:.4} in all, which is over {ALPHA}."),
                vec![Evidence::new("Endpoints", names)],
            ),
            false => Fine(format!("Its one-sided alphas add up to at most {ALPHA}."), None),
        };
    }
    // Each part of a trial may have a primary outcome of its own.
    let part = |own: &&Measure| {
        WORDS.part.all_in(&own.whole).next().map(|span| own.whole[span].to_owned())
    };
    let counted = dossier.efficacy_primaries().filter(|own| !WORDS.breakdown.is_in(&own.name));
    let by_part = counted.into_group_map_by(part).into_iter().sorted_by(|a, b| a.0.cmp(&b.0));
    let most = by_part.map(|own| own.1).max_by_key(Vec::len).unwrap_or_default();
    let order = dossier.text.with(&WORDS.order).find(|found| !found.1);
    match (most.len(), order) {
        (0, _) => unknown("No primary outcome of efficacy is stated."),
        (1, _) => fine("It has one primary outcome of efficacy."),
        // A protocol's prose decides, as it may name an alpha and still not share it.
        _ if dossier.protocol.is_some() => {
            unknown("Check that the primary outcomes share their alpha.")
        }
        (_, Some((sentence, _))) => {
            Fine("It says how they are tested.".into(), Some(sentence.evidence.clone()))
        }
        (count, None) => Silent(
            format!(
                "There are {count} primary outcomes of efficacy, and the {} does not mention an order \
                 of testing or a split of alpha.",
                dossier.noun()
            ),
            most.iter().take(4).map(|own| own.evidence.clone()).collect(),
        ),
    }
}

fn too_many_events(dossier: &Dossier) -> Option<Verdict> {
    let trial = dossier.trial?;
    let events = match trial.looks.events.as_ref()? {
        Either::One(own) => own,
        Either::Many(all) => all.last()?,
    };
    let patients = trial.accrual.patients.filter(|patients| patients < events)?;
    let stated = |key, name, count| dossier.stated(key, Evidence::new(name, count));
    Some(Found(
        format!("Its {patients} patients cannot have the {events} first events that it needs."),
        vec![
            stated("looks.events", "Events", events),
            stated("accrual.patients", "Patients", &patients),
        ],
    ))
}

pub fn power(dossier: &Dossier, numbers: Option<&Numbers>) -> Verdict {
    if let Some(verdict) = too_many_events(dossier) {
        return verdict;
    }
    let Some(numbers) = numbers else {
        return unknown("Its size or its primary outcome of efficacy is not stated.");
    };
    let size = dossier.stated("accrual.patients", Evidence::new("Patients", numbers.patients));
    let Some(power) = numbers.power else {
        return match (&numbers.detectable, &numbers.precedents_saw) {
            (Some(own), Some(seen))
                if numbers.kind == Kind::TimeToEvent
                    && seen.trials >= 5
                    && own.effect < seen.lower_quartile =>
            {
                Found(
                    format!(
                        "It can detect a hazard ratio of about {:.2}, and three quarters of {} similar trials saw less benefit than {:.2}.",
                        own.effect, seen.trials, seen.lower_quartile
                    ),
                    vec![size],
                )
            }
            _ => unknown(
                "No assumed effect is stated. Check the detectable effect against what is plausible.",
            ),
        };
    };
    let claim = dossier.stated("endpoint[0].power", size.clone());
    let evidence = [claim, size].into_iter().dedup().collect();
    let ours = percent(power, 0);
    match numbers.stated_power {
        Some(stated) if power < stated - POWER_SLACK => Found(
            format!(
                "On its own assumptions its power is {ours}, not the {} that it states.",
                percent(stated, 0)
            ),
            evidence,
        ),
        _ if power < LEAST_POWER => {
            Found(format!("On its own assumptions its power is only {ours}."), evidence)
        }
        _ => match numbers
            .other_endpoints
            .iter()
            .find(|own| own.stated_power.is_some_and(|stated| own.power < stated - POWER_SLACK))
        {
            Some(own) => Found(
                format!(
                    "The power for {} is {}, which is short of what it states.",
                    own.name,
                    percent(own.power, 0)
                ),
                evidence,
            ),
            None => Fine(format!("On its own assumptions its power is {ours}."), None),
        },
    }
}

pub fn looks(dossier: &Dossier) -> Option<Verdict> {
    (!endpoints(dossier).is_empty())
        .then(|| fine("The trial file plans every look, and its bounds."))
}

pub fn margin(dossier: &Dossier) -> Option<Verdict> {
    let stated = endpoints(dossier);
    match stated.iter().find_map(|own| own.noninferiority_margin) {
        Some(_) => {
            Some(unknown("It has a margin. Check that past trials of the control justify it."))
        }
        None => (!stated.is_empty()).then(|| super::exempt("It tests superiority.")),
    }
}

pub fn exposure(dossier: &Dossier) -> Option<Verdict> {
    let patients = dossier.about().planned_patients?.get();
    (dossier.is(Fact::Chronic) && patients < 2 * FEWEST_EXPOSED).then(|| {
        Verdict::Unknown(format!(
            "Its {patients} patients may not alone give the exposure that long use needs. Check the \
             programme for 1,500 treated, 300 for six months and 100 for a year."
        ))
    })
}
