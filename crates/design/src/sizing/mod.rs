//! Solves for whatever the file leaves out: patients, events, duration or effect.

mod layout;
mod target;

use crate::model::{Curves, Enrolment, Model};
use crate::plan::{Plan, Unknown};
use crate::read::{Brief, Pace, Spacing};
use crate::schedule::{Cut, Schedule, Timeline, Trigger};
use equipoise_trial::Problem;
use layout::Layout;
use target::solve_effect;

/// One model, to be sized as a brief asks.
struct Sizer<'a> {
    brief: &'a Brief,
    model: &'a Model,
    curves: Curves,
}

impl Brief {
    /// The design with nothing rounded, as rpact and gsDesign give it.
    pub fn solve_exactly(&self) -> Result<Plan, Problem> {
        let mut model = self.model.clone();
        let driver = model.driver;
        let hopeless = |&e: &usize| {
            let endpoint = &model.endpoints[e];
            endpoint.is_null() && endpoint.wanted_power.is_some() && !self.open_effects.contains(&e)
        };
        if let Some(e) = (0..model.endpoints.len()).find(hopeless) {
            return Err(no_benefit(&model, e));
        }
        if self.open_effects.contains(&driver) {
            // The size may depend on the effect, as when patients are found from events.
            Sizer::new(self, &model).layout()?;
            let schedule = |model: &Model| Some(Sizer::new(self, model).layout().ok()?.schedule);
            model = solve_effect(&model, driver, schedule)?;
        }
        let Layout { schedule, mut solved } = Sizer::new(self, &model).layout()?;
        for &e in self.open_effects.iter().filter(|&&e| e != driver) {
            model = solve_effect(&model, e, |_| Some(schedule.clone()))?;
        }
        solved.extend(self.open_effects.first().map(|_| Unknown::Effect));
        if solved.is_empty() {
            solved.push(Unknown::Power);
        }
        Plan::new(model, schedule, solved).checked(&self.timing.key)
    }

    /// The same design in whole patients and events. Each arm is rounded up.
    pub fn round(&self, exact: &Plan) -> Result<Plan, Problem> {
        let sizer = Sizer::new(self, &exact.model);
        let mut enrolment = exact.schedule.enrolment.clone();
        if exact.solved.contains(&Unknown::Patients) {
            enrolment = sizer.enrolling(exact.patients() as f64);
        }
        let mut plan = exact.clone();
        let Some(Trigger::Events(events)) = exact.schedule.cuts.last().map(|cut| cut.trigger)
        else {
            plan.reschedule(sizer.schedule(enrolment, 0.0, f64::round));
            return plan.checked(&self.timing.key);
        };
        let by_power = exact.solved.contains(&Unknown::Events);
        let least = if by_power { (events - 1e-6).ceil() } else { events.round().max(1.0) };
        // Rounding the interim looks can cost a trace of power, which one more event restores.
        for extra in 0..3 {
            plan.reschedule(sizer.schedule(
                enrolment.clone(),
                least + f64::from(extra),
                f64::round,
            ));
            if !by_power || sizer.margin(&plan.schedule).0 > -1e-7 {
                break;
            }
        }
        plan.checked(&self.timing.key)
    }
}

fn no_benefit(model: &Model, e: usize) -> Problem {
    let endpoint = &model.endpoints[e];
    let key = endpoint.outcome.effect_key();
    let other = if endpoint.sign > 0.0 { "lower" } else { "higher" };
    Problem::new(
        format!("endpoint[{e}].{key}"),
        "the assumed effect is no better than the null hypothesis, so no trial has this power",
        format!(
            "Assume a benefit, add a `noninferiority_margin`, or write better = \"{other}\" if \
             that way is good."
        ),
    )
}

impl<'a> Sizer<'a> {
    fn new(brief: &'a Brief, model: &'a Model) -> Self {
        Self { brief, model, curves: Curves::of(model) }
    }

    fn by_events(&self) -> bool {
        self.model.endpoints[self.model.driver].survival().is_some()
            && self.brief.timing.spacing != Spacing::Months
    }

    /// The enrolment of so many patients, at the pace that the file gives.
    fn enrolling(&self, patients: f64) -> Enrolment {
        match (&self.brief.intake.pace, self.brief.intake.duration) {
            (Pace::Absolute(rate), _) => Enrolment::at_rate(rate.clone(), patients),
            (Pace::Relative(shape), Some(duration)) => Enrolment::within(shape, patients, duration),
            (Pace::Relative(_), None) => Enrolment::untimed(patients),
        }
    }

    /// The month of the final look, where the file fixes it.
    fn end(&self, enrolment: &Enrolment) -> Option<f64> {
        self.brief.intake.trial_duration.or(self
            .brief
            .intake
            .follow_up
            .map(|months| enrolment.end + months))
    }

    /// The expected events that count towards a look, by some month.
    fn events_by(&self, enrolment: &Enrolment, time: f64) -> f64 {
        let schedule = Schedule { enrolment: enrolment.clone(), cuts: Vec::new() };
        Timeline::new(self.model, &self.curves, &schedule).counted_events(time)
    }

    /// The schedule with `events` at the final look, if its looks are shares of that number.
    fn schedule(&self, enrolment: Enrolment, events: f64, round: fn(f64) -> f64) -> Schedule {
        let timing = &self.brief.timing;
        let trigger = |value: f64| match timing.spacing {
            Spacing::Months => Trigger::Time(value),
            Spacing::Events => Trigger::Events(value),
            Spacing::Patients => Trigger::Patients(value),
            Spacing::Fractions if self.by_events() => Trigger::Events(round(value * events)),
            Spacing::Fractions => Trigger::Patients(round(value * enrolment.patients)),
        };
        let cut = |(&value, &(not_before, not_after)): (&f64, &(f64, f64))| Cut {
            trigger: trigger(value),
            not_before,
            not_after,
        };
        let mut cuts: Vec<Cut> = timing.values.iter().zip(&timing.calendar).map(cut).collect();
        if let Some((last, end)) = cuts
            .last_mut()
            .zip(self.end(&enrolment))
            .filter(|(last, _)| matches!(last.trigger, Trigger::Patients(_)))
        {
            last.not_before = last.not_before.max(end);
        }
        Schedule { enrolment, cuts }
    }

    /// The schedule whose final look falls when the file says, with the events expected by then.
    fn ending_on_time(&self, enrolment: Enrolment) -> Schedule {
        let end = self.end(&enrolment).filter(|_| self.by_events());
        let events = end.map_or(0.0, |end| self.events_by(&enrolment, end));
        self.schedule(enrolment, events, |x| x)
    }
}
