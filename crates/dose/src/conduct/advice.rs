//! The advice for a trial as it stands.

use super::replay::{Standing, replay};
use super::{Arm, Decision, DoseState, Log, Next};
use crate::data::{Count, Data};
use crate::estimate::beta::exact_limits;
use crate::estimate::{Estimate, isotonic};
use crate::ladder::DoseSet;
use crate::protocol::{Comparison, Protocol};
use crate::rule::{Advice, Step};
use equipoise_numerics::monte_carlo::Draws;
use equipoise_trial::wording::counted;

/// The advice to fill the last cohort, unless the DLTs so far already call for a lower dose: by a
/// model as they stand, and by a table even if no one else in the cohort has one.
fn filling(protocol: &Protocol, data: &Data, vacancies: u32) -> Option<Advice> {
    let dose = data.current.filter(|&dose| vacancies > 0 && data.open().contains(dose))?;
    let (plan, seen, mut at_best) = (&protocol.plan, data.toxicity(dose), data.clone());
    if protocol.rule.cohort_limit(plan).is_none() {
        at_best.pending.retain(|patient| patient.dose != dose);
        let added = seen.treated() - data.finished[dose].patients() + vacancies;
        let dlts = seen.events - data.finished[dose].dlts();
        at_best.add_cohort(dose, (0..added).map(|i| plan.scale.ungraded(i < dlts)));
    }
    let falls = match protocol.decide(&at_best, dose).step {
        // These designs also go down for want of responses, which is no reason to cut a cohort short.
        _ if plan.weighs_responses() => {
            Count::new(seen.events, seen.treated() + vacancies).rate() >= protocol.rule.limit(plan)
        }
        Step::Treat(doses) => doses.iter().any(|lower| plan.ladder.rises(lower, dose)),
        step => step == Step::Abandon,
    };
    let has_dlts = data.tried().iter().any(|dose| protocol.rule.toxicity(data, dose).events > 0.0);
    (!falls || !has_dlts).then(|| Advice::treat(dose, "The current cohort is not yet full."))
}

/// "At dose 2, 1 of 6 patients had a DLT."
fn facts(protocol: &Protocol, data: &Data, dose: usize) -> String {
    let (seen, responses) = (data.toxicity(dose), data.efficacy(dose).events);
    let responded = protocol.plan.weighs_responses().then(|| format!(" and {responses} responded"));
    let pending = match data.pending_at(dose).count() {
        0 => None,
        1 => Some("; 1 is still being followed".to_owned()),
        count => Some(format!("; {count} are still being followed")),
    };
    format!(
        "At {}, {} of {} had a DLT{}{}. ",
        protocol.plan.ladder.name(dose),
        seen.events,
        counted(seen.treated() as usize, "patient"),
        responded.unwrap_or_default(),
        pending.unwrap_or_default()
    )
}

fn state(protocol: &Protocol, data: &Data, dose: usize, estimate: Estimate) -> DoseState {
    let (plan, seen) = (&protocol.plan, data.toxicity(dose));
    DoseState {
        dose: dose + 1,
        label: plan.ladder.label(dose),
        amount: plan.ladder.amount(dose),
        patients: seen.treated(),
        dlts: seen.events,
        pending: seen.pending,
        responses: plan.needs_responses().then(|| data.efficacy(dose).events),
        dlt_limits: (seen.known > 0).then(|| exact_limits(seen.observed())),
        eliminated: data.eliminated.contains(dose),
        futile: data.futile.contains(dose),
        estimate,
    }
}

fn arms(comparison: &Comparison, all: &Data, randomised: &Data) -> Vec<Arm> {
    let arm = |dose: usize| {
        let (dlts, responses) = (randomised.toxicity(dose), randomised.efficacy(dose));
        Arm {
            dose: dose + 1,
            patients: dlts.treated(),
            pending: randomised.pending_at(dose).count() as u32,
            dlts: dlts.events,
            responses: responses.events,
            dlt_limits: exact_limits(dlts.observed()),
            response_limits: exact_limits(responses.observed()),
            utility: comparison.utility(randomised, dose),
            open: all.open().contains(dose),
        }
    };
    comparison.arms.iter().map(arm).collect()
}

/// The next dose, or the selected one. `is_final` ends the trial here, and `seed` breaks ties.
pub fn next(protocol: &Protocol, log: &Log, is_final: bool, seed: u64) -> Next {
    let (plan, Standing { mut data, mut comparison, vacancies, departures }) =
        (&protocol.plan, replay(protocol, log));
    let mut advice = protocol.advise(&mut data);
    let filling = filling(protocol, &data, vacancies).filter(|_| log.is_enrolling);
    let mut leading = protocol.select(&mut data);
    advice = filling.unwrap_or(advice);
    if advice.step == Step::Stop && data.pending.is_empty() && comparison.is_none() && !is_final {
        comparison = protocol.comparison(&data, leading).map(|own| (own, protocol.no_data()));
    }
    if let Some((comparison, randomised)) = &comparison {
        advice = comparison.advise(&mut data, randomised);
        if !(randomised.tried() & comparison.arms).is_empty() {
            leading = comparison.select(&mut data, randomised);
        }
    }
    match advice.step {
        Step::Abandon => leading = DoseSet::EMPTY,
        Step::Treat(_) | Step::Wait if is_final => {
            advice = Advice::new(Step::Stop, "The trial ends here, as asked.")
        }
        _ => {}
    }
    let is_closed = advice.step == Step::Stop || protocol.is_full(&data);
    if advice.step == Step::Stop && !data.pending.is_empty() {
        advice = Advice {
            step: Step::Wait,
            held: Some("The selection waits for the pending outcomes."),
            ..advice
        };
    }
    let choices = match advice.step {
        Step::Treat(doses) => doses,
        Step::Wait if !is_closed => DoseSet::from(data.current) & data.open(),
        _ => DoseSet::EMPTY,
    };
    let dose = choices.drawn(Draws::new(seed, log.entries.len() as u64).uniform());
    let decision = match Decision::of(advice.step, data.current, dose, &plan.ladder) {
        Decision::Wait => Decision::Wait,
        _ if comparison.is_some() && dose.is_some() => Decision::Randomise,
        other => other,
    };
    let next_patients = dose.filter(|_| decision != Decision::Wait).map(|dose| match filling {
        _ if comparison.is_some() => 1,
        Some(_) => vacancies,
        None => protocol.cohort_size(&data, dose),
    });
    let selected = if advice.step == Step::Stop { leading } else { DoseSet::EMPTY };
    let facts =
        data.current.filter(|_| comparison.is_none()).map(|dose| facts(protocol, &data, dose));
    let fit = protocol.rule.fit(plan, &data);
    let mtd = isotonic::nearest(
        &protocol.rule.rates(plan, &data),
        data.tried() - data.eliminated,
        plan.target,
    );
    let backfill = protocol.backfill_doses(&data).highest();
    let is_short =
        vacancies > 0 && !log.is_enrolling && comparison.is_none() && dose > data.current;
    let short = is_short.then(|| {
        format!(
            "The dose rises after a cohort that is {} short.",
            counted(vacancies as usize, "patient")
        )
    });
    let number = |dose: Option<usize>| dose.map(|dose| dose + 1);
    Next {
        design: plan.design,
        target: plan.target,
        decision,
        next_dose: number(dose),
        next_any_of: choices.numbers(),
        next_patients,
        current_dose: number(data.current),
        reason: facts.unwrap_or_default() + &advice.words(),
        backfill_dose: number(
            backfill.filter(|_| decision == Decision::Wait && comparison.is_none() && !is_final),
        ),
        selected_dose: number(selected.lowest().filter(|_| selected.len() == 1)),
        selected_doses: selected.numbers(),
        leading_doses: leading.numbers(),
        mtd: number(mtd.filter(|_| !protocol.ends_at_mtd() && !plan.ladder.is_grid())),
        model_dose: number(fit.model_dose),
        parameter: fit.parameter,
        doses: (0..).zip(fit.doses).map(|(dose, own)| state(protocol, &data, dose, own)).collect(),
        method: fit.method.to_owned(),
        level: fit.level,
        comparison: comparison
            .map(|(own, randomised)| arms(&own, &data, &randomised))
            .unwrap_or_default(),
        as_of: log.as_of.map(|date| date.to_string()),
        warnings: log.warnings.iter().chain(&departures).chain(&short).cloned().collect(),
        departures,
        protocol: protocol.paragraphs(),
        notes: log.notes.clone(),
    }
}
