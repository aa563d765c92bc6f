//! Solves for whatever the file leaves out: patients, events, duration or effect.

use crate::limits;
use crate::model::{Curves, Enrolment, Futility, Measure, Model, Outcome};
use crate::plan::{Plan, Unknown};
use crate::power::Precision;
use crate::read::{Brief, Pace, Spacing};
use crate::rules::Rules;
use crate::schedule::{Cut, Schedule, Timeline, Trigger};
use crate::wording::percent;
use equipoise_numerics::{normal, solve};
use equipoise_trial::{Months, Problem, Test};

/// A schedule before rounding, and what was solved for to get it.
struct Layout {
    schedule: Schedule,
    solved: Vec<Unknown>,
}

/// What the file's accrual leaves open.
enum Opening {
    None(Enrolment),
    Patients,
    /// The patients are given, but neither their pace nor the time that they take.
    Duration(f64),
}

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
        let benefit = |e: usize| model.endpoints[e].is_null() && !self.open_effects.contains(&e);
        if let Some(e) = (0..model.endpoints.len())
            .find(|&e| benefit(e) && model.endpoints[e].wanted_power.is_some())
        {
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
            enrolment = sizer.enrolling(exact.arm_sizes().iter().sum::<u64>() as f64);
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
            "Assume a benefit, add a `noninferiority_margin`, or write better = \"{other}\" if that way is good."
        ),
    )
}

/// An endpoint's power at the alpha for which it is sized.
fn sized_powers(timeline: &Timeline<'_>, endpoints: &[usize]) -> Vec<f64> {
    let model = timeline.model;
    let alphas =
        |e: usize| endpoints.contains(&e).then(|| model.sizing_alpha(e)).into_iter().collect();
    let rules = Rules::at(timeline, alphas);
    let power = |&e: &usize| {
        timeline.power(e, &timeline.law(e), &rules.levels[e][0], &rules.futility, Precision::Power)
    };
    endpoints.iter().map(power).map(|power| power.total()).collect()
}

/// How far a power is above that wanted, on the normal scale, where it is nearly linear in size.
fn surplus(power: f64, wanted: f64) -> f64 {
    normal::quantile(power.clamp(1e-12, 1.0 - 1e-12)) - normal::quantile(wanted)
}

/// MaxCombo's power is known to three digits, so there is no use in solving for ten.
fn tolerance(model: &Model) -> f64 {
    let combined = |s: &crate::model::Survival| matches!(s.test, Test::MaxCombo(_));
    if model.endpoints.iter().filter_map(|e| e.survival()).any(combined) { 1e-3 } else { 1e-10 }
}

/// The model in which endpoint `e` has the smallest effect that gives its wanted power.
fn solve_effect(
    model: &Model,
    e: usize,
    schedule: impl Fn(&Model) -> Option<Schedule>,
) -> Result<Model, Problem> {
    let endpoint = &model.endpoints[e];
    let wanted = endpoint.wanted_power.unwrap_or(0.9);
    let with = |benefit: f64| {
        let mut model = model.clone();
        model.endpoints[e].set_effect(endpoint.effect_with(benefit));
        model
    };
    let gap = |benefit: f64| {
        let model = with(benefit);
        let power = |schedule: Schedule| {
            sized_powers(&Timeline::new(&model, &Curves::of(&model), &schedule), &[e])[0]
        };
        surplus(schedule(&model).map_or(0.0, power), wanted)
    };
    let range = match endpoint.outcome {
        Outcome::Measured { measure: Measure::Continuous { sd, .. }, .. } => {
            [1e-4 * sd, 0.3 * sd, 100.0 * sd]
        }
        Outcome::Measured { measure: Measure::Binary { .. }, .. } => [1e-5, 0.05, 1.0],
        _ => [1e-4, 0.2, 5.0],
    };
    solve::first_reaching(gap, range, tolerance(model)).map(with).ok_or_else(|| {
        let cause = format!(
            "no effect gives `{}` {} power in a trial of this size",
            endpoint.name,
            percent(wanted, 0)
        );
        Problem::new(
            format!("endpoint[{e}].power"),
            cause,
            "Add patients or events, or ask for less power.",
        )
    })
}

impl<'a> Sizer<'a> {
    fn new(brief: &'a Brief, model: &'a Model) -> Self {
        Self { brief, model, curves: Curves::of(model) }
    }

    fn by_events(&self) -> bool {
        self.model.endpoints[self.model.driver].survival().is_some()
            && self.brief.timing.spacing != Spacing::Months
    }

    /// Whether anything in the design depends on the calendar.
    fn needs_clock(&self) -> bool {
        let Brief { intake, timing, .. } = self.brief;
        self.model.endpoints.iter().any(|endpoint| endpoint.survival().is_some())
            || intake.trial_duration.or(intake.follow_up).is_some()
            || timing.calendar.iter().any(|&limits| limits != (0.0, f64::INFINITY))
    }

    /// The enrolment of so many patients, at the pace that the file gives.
    fn enrolling(&self, patients: f64) -> Enrolment {
        match (&self.brief.intake.pace, self.brief.intake.duration) {
            (Pace::Absolute(rate), _) => Enrolment::at_rate(rate.clone(), patients),
            (Pace::Relative(shape), Some(duration)) => Enrolment::within(shape, patients, duration),
            (Pace::Relative(_), None) => Enrolment::untimed(patients),
        }
    }

    fn opening(&self) -> Result<Opening, Problem> {
        let intake = &self.brief.intake;
        let patients = match (&intake.pace, intake.patients, intake.duration) {
            (Pace::Absolute(rate), stated, Some(duration)) => {
                let implied = rate.integral(duration);
                if stated.is_some_and(|n| (n - implied).abs() > 1.0)
                    || !(4.0..=limits::PATIENTS).contains(&implied)
                {
                    let cause =
                        format!("these rates enrol {implied:.0} patients in {duration:.1} months");
                    let mend = "Give two of `patients`, the rates and the duration, or make the rates `relative`.";
                    return Err(Problem::new("accrual.patients", cause, mend));
                }
                Some(stated.unwrap_or(implied.round()))
            }
            (Pace::Relative(_), Some(patients), None) if self.needs_clock() => {
                return Ok(Opening::Duration(patients));
            }
            (Pace::Relative(_), None, None) if self.needs_clock() => return Err(no_pace()),
            (_, patients, _) => patients,
        };
        Ok(patients.map_or(Opening::Patients, |patients| Opening::None(self.enrolling(patients))))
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

    /// The endpoints whose wanted power sets the size.
    fn targets(&self) -> Vec<usize> {
        let sets = |&e: &usize| {
            self.model.endpoints[e].wanted_power.is_some() && !self.brief.open_effects.contains(&e)
        };
        (0..self.model.endpoints.len()).filter(sets).collect()
    }

    /// The least surplus of power among the targets, with that endpoint and its power.
    fn margin(&self, schedule: &Schedule) -> (f64, usize, f64) {
        let targets = self.targets();
        let powers = sized_powers(&Timeline::new(self.model, &self.curves, schedule), &targets);
        let wanted = |e: usize| self.model.endpoints[e].wanted_power.unwrap_or(0.0);
        let margins =
            targets.into_iter().zip(powers).map(|(e, power)| (surplus(power, wanted(e)), e, power));
        margins.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, 0, 0.0))
    }

    /// The smallest schedule in a family that gives every wanted power.
    fn powered(
        &self,
        what: &str,
        range: [f64; 3],
        family: impl Fn(f64) -> Schedule,
    ) -> Result<Schedule, Problem> {
        let driver = self.model.driver;
        if self.targets().is_empty() || self.brief.open_effects.contains(&driver) {
            let open =
                if self.brief.open_effects.contains(&driver) { "the effect" } else { "`power`" };
            return Err(Problem::new(
                format!("endpoint[{driver}]"),
                format!("both the {what} and {open} are left out, and only one can be solved for"),
                "State one of them: `power` and the effect in [[endpoint]], `patients` in [accrual], `events` in [looks].",
            ));
        }
        let guarded = matches!(&self.model.futility, Futility::Rules(rules) if !rules.is_empty());
        let mut best = (f64::NEG_INFINITY, driver, 0.0);
        let gap = |size: f64| {
            let margin = self.margin(&family(size));
            best = if margin.0 > best.0 { margin } else { best };
            margin.0
        };
        let size = solve::first_reaching(gap, range, tolerance(self.model));
        size.map(&family).ok_or_else(|| {
            let (endpoint, power) = (&self.model.endpoints[best.1].name, percent(best.2, 1));
            Problem::new(
                format!("endpoint[{}].power", best.1),
                format!("this power can never be reached: whatever the {what}, `{endpoint}` gets to about {power}"),
                format!("{} {}, assume a larger effect, or ask for less power.", if guarded { "Make the futility look later or its rule less strict, or plan" } else { "Plan" }, if what == "number of patients" { "faster enrolment or longer follow-up" } else { "more patients" }),
            )
        })
    }

    fn layout(&self) -> Result<Layout, Problem> {
        let events = self.brief.timing.last_in(Spacing::Events);
        let intake = &self.brief.intake;
        let ends = intake.trial_duration.or(intake.follow_up).is_some();
        let end_key =
            if intake.follow_up.is_some() { "accrual.follow_up" } else { "accrual.trial_duration" };
        let (unknown, range, family): (_, _, Box<dyn Fn(f64) -> Enrolment>) = match self
            .opening()?
        {
            Opening::None(enrolment)
                if self.end(&enrolment).is_some_and(|end| end < enrolment.end * (1.0 - 1e-9)) =>
            {
                let cause =
                    format!("the trial ends before enrolment does, in month {:.1}", enrolment.end);
                return Err(Problem::new(
                    end_key,
                    cause,
                    "Make the trial longer, or enrol faster.",
                ));
            }
            Opening::None(_) if ends && events.is_some() => {
                let mend = "Leave out `patients` or this, to have it solved for. To make a look wait, use `calendar` in [looks].";
                return Err(Problem::new(
                    end_key,
                    "the patients and events already fix when the trial ends",
                    mend,
                ));
            }
            Opening::None(enrolment) if ends || events.is_some() || !self.by_events() => {
                return Ok(Layout { schedule: self.ending_on_time(enrolment), solved: Vec::new() });
            }
            Opening::None(enrolment) => {
                let most = self.events_by(&enrolment, Months::LONGEST) * (1.0 - 1e-4);
                // The events must give the power by themselves: a wait only adds to it.
                let unwaited = |events: f64| {
                    let mut schedule = self.schedule(enrolment.clone(), events, |x| x);
                    schedule.cuts.iter_mut().for_each(|cut| cut.not_before = 0.0);
                    schedule
                };
                let mut schedule =
                    self.powered("number of events", [most.min(1.0), 0.5 * most, most], unwaited)?;
                for (cut, limits) in schedule.cuts.iter_mut().zip(&self.brief.timing.calendar) {
                    cut.not_before = limits.0;
                }
                return Ok(Layout { schedule, solved: vec![Unknown::Events, Unknown::Duration] });
            }
            Opening::Patients if self.by_events() && !ends => {
                return Err(Problem::new(
                    "accrual",
                    "neither the number of patients nor the length of follow-up is given, and either can make up for the other",
                    "Add `patients`, or add follow_up = \"18 months\" (or `trial_duration`) to have the patients solved for.",
                ));
            }
            Opening::Patients => {
                let most = match (&intake.pace, intake.trial_duration) {
                    (Pace::Absolute(rate), end) => {
                        rate.integral(end.unwrap_or(Months::LONGEST)).min(limits::PATIENTS)
                    }
                    _ => limits::PATIENTS,
                };
                (Unknown::Patients, [most.min(4.0), 400.0, most], Box::new(|n| self.enrolling(n)))
            }
            Opening::Duration(patients) => match (&intake.pace, intake.follow_up) {
                (Pace::Relative(shape), Some(_)) if self.by_events() => (
                    Unknown::Duration,
                    [0.1, 12.0, Months::LONGEST / 2.0],
                    Box::new(move |months| Enrolment::within(shape, patients, months)),
                ),
                _ => return Err(no_pace()),
            },
        };
        let what =
            if unknown == Unknown::Patients { "number of patients" } else { "length of enrolment" };
        let Some(events) = events else {
            let schedule = self.powered(what, range, |size| self.ending_on_time(family(size)))?;
            let solved =
                [unknown].into_iter().chain(self.by_events().then_some(Unknown::Events)).collect();
            return Ok(Layout { schedule, solved });
        };
        let reached = |enrolment: &Enrolment| {
            self.end(enrolment).map_or(0.0, |end| self.events_by(enrolment, end))
        };
        match solve::first_reaching(|size| reached(&family(size)) - events, range, 1e-11) {
            Some(size) => Ok(Layout {
                schedule: self.schedule(family(size), events, |x| x),
                solved: vec![unknown],
            }),
            None => Err(Problem::new(
                "looks.events",
                format!(
                    "{events} events can never be reached: whatever the {what}, at most {:.0} are expected in time",
                    reached(&family(range[2]))
                ),
                "Lower the events, enrol more or faster, or follow for longer.",
            )),
        }
    }
}

fn no_pace() -> Problem {
    Problem::new(
        "accrual",
        "nothing says how fast patients enter",
        "Add rate = \"30/month\", a `ramp`, or duration = \"18 months\" to [accrual].",
    )
}
