//! Works out which part of the size the file leaves open, and finds it.

use super::Sizer;
use crate::limits;
use crate::model::Enrolment;
use crate::plan::Unknown;
use crate::read::{Brief, Pace, Spacing};
use crate::schedule::Schedule;
use equipoise_numerics::solve;
use equipoise_trial::{Months, Problem};

/// A schedule before rounding, and what was solved for to get it.
pub(super) struct Layout {
    pub schedule: Schedule,
    pub solved: Vec<Unknown>,
}

/// What the file's accrual leaves open.
enum Opening {
    None(Enrolment),
    Patients,
    /// The patients are given, but neither their pace nor the time that they take.
    Duration(f64),
}

impl Sizer<'_> {
    /// Whether anything in the design depends on the calendar.
    fn needs_clock(&self) -> bool {
        let Brief { intake, timing, .. } = self.brief;
        self.model.endpoints.iter().any(|endpoint| endpoint.survival().is_some())
            || intake.trial_duration.or(intake.follow_up).is_some()
            || timing.calendar.iter().any(|&limits| limits != (0.0, f64::INFINITY))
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
                    let mend = "Give two of `patients`, the rates and the duration, or make the \
                                rates `relative`.";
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

    pub(super) fn layout(&self) -> Result<Layout, Problem> {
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
                let mend = "Leave out `patients` or this, to have it solved for. To make a look \
                            wait, use `calendar` in [looks].";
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
                    self.powered(Unknown::Events, [most.min(1.0), 0.5 * most, most], unwaited)?;
                for (cut, limits) in schedule.cuts.iter_mut().zip(&self.brief.timing.calendar) {
                    cut.not_before = limits.0;
                }
                return Ok(Layout { schedule, solved: vec![Unknown::Events, Unknown::Duration] });
            }
            Opening::Patients if self.by_events() && !ends => {
                return Err(Problem::new(
                    "accrual",
                    "neither the number of patients nor the length of follow-up is given, and \
                     either can make up for the other",
                    "Add `patients`, or add follow_up = \"18 months\" (or `trial_duration`) to \
                     have the patients solved for.",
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
        let what = unknown.name();
        let Some(events) = events else {
            let schedule =
                self.powered(unknown, range, |size| self.ending_on_time(family(size)))?;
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
                    "{events} events can never be reached: whatever the {what}, at most {:.0} are \
                     expected in time",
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
