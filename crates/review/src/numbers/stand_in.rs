//! Two parallel arms that stand for a trial which states no effect, or has no such arms.

use super::working::{TWO_ARMS, USUAL_ENROLMENT};
use crate::dossier::{Dossier, Fact, WORDS};
use equipoise_design::single_arm::SingleArm;
use equipoise_design::{Plan, plan};
use equipoise_trial::wording::{percent, quoted};
use equipoise_trial::{Assignment, Source, Trial};

/// The patients in two parallel arms that are as precise as one patient who is compared with a
/// known benchmark, or with themself at a correlation of a half.
const PARALLEL_WORTH: u32 = 4;

/// A trial of two equal arms, with these keys.
pub fn parallel(keys: &str) -> Option<Trial> {
    Trial::read(&Source::new("assumed", format!("{TWO_ARMS}\n{keys}"))).ok()
}

/// The randomised trial with the same rates, alpha and power.
pub fn randomised(own: &SingleArm) -> Option<(Trial, Plan)> {
    let SingleArm { alpha, null, rate, stages, .. } = *own;
    let core = parallel(&format!(
        "[[endpoint]]\nname = 'Response'\ntype = 'binary'\nalpha_one_sided = {alpha}\n\
         control_rate = {null}\nexperimental_rate = {rate}\npower = {}",
        stages.power(rate).min(0.99)
    ))?;
    let plan = plan(&core).ok()?;
    Some((core, plan))
}

/// The usual test of a trial's first primary outcome, at its size. With it comes how many of
/// its patients one of the trial's own is worth.
pub fn usual(dossier: &Dossier, assumptions: &mut Vec<String>) -> Option<(Trial, u32)> {
    let (about, entry) = (dossier.about(), &dossier.record.registration);
    let outcome = dossier.efficacy_primaries().next()?;
    let planned = about.planned_patients.map(u32::from);
    let all = planned.or(entry.actual_patients)?;
    assumptions.extend(
        planned
            .is_none()
            .then(|| "The size is the number enrolled: the plan is not stated.".into()),
    );
    let arms = about.arms.len() as u32;
    let unequal = dossier.trial.map(|own| &own.arms).filter(
        |arms| matches!(&arms[..], [a, b] if a.role != b.role && a.allocation != b.allocation),
    );
    let (patients, worth, compared) = if about.study.assignment == Some(Assignment::Crossover) {
        let compared = "Each patient has both treatments, with a correlation of 0.5, and they are";
        (all, PARALLEL_WORTH, compared.to_owned())
    } else if unequal.is_some() {
        (all, 1, "The two arms are".to_owned())
    } else if dossier.is(Fact::Controlled) {
        (all / arms.max(2) * 2, 1, format!("Two of {} equal arms are", arms.max(2)))
    } else {
        let compared = "One arm and a benchmark, which is taken as known, are";
        (all / arms.max(1), PARALLEL_WORTH, compared.to_owned())
    };
    assumptions.push(format!("{compared} compared once, at one-sided 0.025."));
    let patients = patients.checked_mul(worth).filter(|_| patients >= 8)?;
    let span =
        entry.start.zip(entry.primary_completion).map(|(start, end)| start.months_until(end));
    let months =
        span.filter(|&span| span >= 3.0).map_or(USUAL_ENROLMENT, |span| (0.6 * span).round());
    assumptions.push(format!("Enrolment takes {months} months. This does not affect the power."));
    let months = months * f64::from(worth);

    let is_event = WORDS.morbidity.is_in(&outcome.name) && !WORDS.proportion.is_in(&outcome.name);
    let keys = if is_event || WORDS.timed.is_in(&outcome.name) {
        let is_early =
            ["adjuvant", "early", "resect"].iter().any(|word| dossier.heading.contains(word));
        let is_common =
            (dossier.is(Fact::Cancer) && !is_early) || !WORDS.morbidity.is_in(&outcome.name);
        let (share, median) = if is_common { (0.7, months / 2.0) } else { (0.25, 3.0 * months) };
        assumptions.push(format!("{} of the patients have an event.", percent(share, 0)));
        let events = (share * f64::from(patients)).round();
        format!(
            "type = 'time-to-event'\ncontrol_median = '{median} months'\n[looks]\nevents = {events}"
        )
    } else if WORDS.proportion.is_in(&outcome.name) && !outcome.name.contains("change") {
        assumptions
            .push("The outcome is a rate of 50% in controls, which is the hardest to move.".into());
        "type = 'binary'\ncontrol_rate = 0.5".to_owned()
    } else {
        assumptions
            .push("The outcome is continuous, and the effect is in standard deviations.".into());
        "type = 'continuous'\nsd = 1".to_owned()
    };
    let mut trial = parallel(&format!(
        "[accrual]\npatients = {patients}\nduration = '{months} months'\n\
         [[endpoint]]\nname = {}\nalpha_one_sided = 0.025\n{keys}",
        quoted(&outcome.evidence.quote.chars().take(120).collect::<String>())
    ))?;
    unequal.filter(|_| worth == 1).into_iter().for_each(|arms| trial.arms.clone_from(arms));
    Some((trial, worth))
}
