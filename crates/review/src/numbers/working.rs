//! Trial files that the engine can solve, from sources that state less than it needs.

use equipoise_design::{Plan, Precision, plan};
use equipoise_trial::{
    Accrual, Allocation, Assignment, Better, Either, Endpoint, Kind, Looks, Months, Number,
    Positive, Probability, Problem, Role, Source, Trial,
};
use std::num::NonZeroU32;

pub const USUAL_ENROLMENT: f64 = 24.0;
const EQUAL_ARMS: &str = "There are two equal arms. The arms were not read, so check this.";
pub const TWO_ARMS: &str =
    "format = 1\narm = [{ name = 'C', role = 'control' }, { name = 'E', role = 'experimental' }]";
const USUAL_MEDIAN: f64 = 12.0;

fn whole(count: f64) -> Option<NonZeroU32> {
    NonZeroU32::new(count.round() as u32)
}

/// Whether one number is all of an endpoint's effect, as it is not where that varies with time or
/// by stratum.
pub fn has_one_effect(own: &Endpoint) -> bool {
    !matches!(own.hazard_ratio, Some(Either::Many(_)))
        && own.strata.is_empty()
        && own.switching.is_none()
        && own.prediction.is_none()
        && own.experimental_cure_fraction.is_none()
}

/// Gives the first endpoint this effect, on the engine's scale.
pub fn set_effect(trial: &mut Trial, effect: f64) {
    let Some(own) = trial.endpoints.first_mut() else { return };
    match own.kind {
        Kind::TimeToEvent => {
            (own.hazard_ratio, own.experimental_median) =
                (Some(Either::One(Positive(effect))), None)
        }
        Kind::Binary => {
            own.experimental_rate = own.control_rate.map(|rate| Probability(rate.0 + effect))
        }
        Kind::Continuous => own.difference = Some(Number(effect)),
        Kind::Count => own.rate_ratio = Some(Positive(effect)),
    }
}

/// A solved design's driving endpoint alone, with its size fixed, if it then keeps its power.
pub fn alone(trial: &Trial, solved: &Plan) -> Option<(Trial, Plan)> {
    let (model, mut core) = (&solved.model, trial.clone());
    let mut own = trial.endpoints.get(model.driver)?.clone();
    (own.passes_alpha_to, own.includes_events_of, own.switching) = (None, None, None);
    (own.first_look, own.last_look, own.alpha_two_sided) = (None, None, None);
    own.alpha_one_sided = Some(Probability(model.sizing_alpha(model.driver)));
    let mut counts = solved.timeline().analysed_by_look(model.driver);
    counts.dedup_by(|later, earlier| *later < *earlier * 1.002);
    let last = *counts.last()?;
    core.looks = Looks {
        information: (counts.len() > 1)
            .then(|| counts.iter().map(|own| Probability(own / last)).collect()),
        events: whole(last).filter(|_| own.kind == Kind::TimeToEvent).map(Either::One),
        spending: trial.looks.spending.filter(|_| counts.len() > 1),
        ..Looks::default()
    };
    if counts.len() == solved.schedule.cuts.len() {
        core.looks.futility.clone_from(&trial.looks.futility);
        (core.looks.futility_spending, core.looks.binding) =
            (trial.looks.futility_spending, trial.looks.binding);
    }
    let enrolment = &solved.schedule.enrolment;
    core.accrual = Accrual {
        patients: whole(solved.patients() as f64),
        duration: enrolment.timed.then_some(Months(enrolment.end)),
        dropout: trial.accrual.dropout,
        ..Accrual::default()
    };
    (core.endpoints, core.assurance, core.scenarios) = (vec![own], None, Vec::new());
    if solved.solved.contains(&equipoise_design::Unknown::Effect) {
        set_effect(&mut core, super::effect_of(solved));
    }
    let plan = plan(&core).ok()?;
    let [whole, alone] = [solved, &plan].map(|own| own.driver_power(Precision::Sketch));
    ((whole - alone).abs() < 0.01).then_some((core, plan))
}

/// Cuts a trial of several arms to its control and its first experimental arm.
pub fn two_arms(trial: &mut Trial, assumptions: &mut Vec<String>) {
    let weight = |arm: &equipoise_trial::Arm| arm.allocation.map_or(1.0, |own| own.0);
    let pick = |role| trial.arms.iter().find(|arm| arm.role == role).cloned();
    let Some((control, tested)) = pick(Role::Control).zip(pick(Role::Experimental)) else { return };
    let share = (weight(&control) + weight(&tested)) / trial.arms.iter().map(weight).sum::<f64>();
    if trial.arms.len() > 2 {
        assumptions.push(format!("Only {} and {} are compared.", tested.name, control.name));
        trial.accrual.patients =
            trial.accrual.patients.and_then(|all| whole(f64::from(all.get()) * share));
    }
    trial.arms = vec![control, tested];
}

/// A protocol's draft, with what the engine needs and the power does not depend on.
pub fn completed(draft: &Trial, assumptions: &mut Vec<String>) -> Result<Option<Trial>, Problem> {
    let mut trial = draft.clone();
    trial.endpoints.truncate(1);
    if trial.study.assignment == Some(Assignment::Crossover) {
        return Ok(None);
    }
    let lacks = |role| trial.arms.iter().all(|arm| arm.role != role);
    if trial.study.allocation == Some(Allocation::Randomised)
        && (lacks(Role::Control) || lacks(Role::Experimental))
    {
        trial.arms =
            Trial::read(&Source::new("assumed", TWO_ARMS)).map_err(|own| own.problem)?.arms;
        assumptions.push(EQUAL_ARMS.to_owned());
    }
    two_arms(&mut trial, assumptions);
    let Some(own) = trial.endpoints.first_mut().filter(|_| trial.accrual.patients.is_some()) else {
        return Ok(None);
    };
    if own.check_direction().is_err() {
        own.better = Some(Better::Higher);
        assumptions.push("A higher value of the outcome is better.".to_owned());
    }
    if own.kind == Kind::TimeToEvent && trial.looks.events.is_some() {
        let remark = match own.delay {
            Some(_) => "As the effect is delayed, the power depends on this.",
            None => "This does not affect the power.",
        };
        if own.control_median.is_none()
            && own.control_survival.is_none()
            && own.control_hazard.is_none()
        {
            own.control_median = Some(Months(USUAL_MEDIAN));
            assumptions.push(format!("The control median is {USUAL_MEDIAN} months. {remark}"));
        }
        let accrual = &mut trial.accrual;
        (accrual.follow_up, accrual.trial_duration) = (None, None);
        if accrual.duration.is_none() && accrual.rate.is_none() {
            accrual.duration = Some(Months(USUAL_ENROLMENT));
            assumptions.push(format!("Enrolment takes {USUAL_ENROLMENT} months. {remark}"));
        }
        // The events decide the power, and dropout only when they come.
        if plan(&trial).is_err() {
            trial.accrual.dropout = None;
        }
    }
    equipoise_design::Basis::of(&trial).map(|_| Some(trial))
}
