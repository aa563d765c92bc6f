//! When the looks fall, if events come as expected.

use crate::law::FollowUp;
use crate::model::{Curves, Enrolment, Model, Outcome};
use equipoise_numerics::solve;
use equipoise_trial::Months;

/// The size of a trial: its patients, and what triggers each look.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub enrolment: Enrolment,
    pub cuts: Vec<Cut>,
}

/// The rule for one look's data cut.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub trigger: Trigger,
    pub not_before: f64,
    pub not_after: f64,
}

/// What a look waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    /// So many events of the driving endpoint.
    Events(f64),
    /// So many patients reaching the driving endpoint's assessment.
    Patients(f64),
    /// A month since enrolment opened.
    Time(f64),
}

/// A model and a schedule together, with the expected time of each look.
pub struct Timeline<'a> {
    pub model: &'a Model,
    pub curves: &'a Curves,
    pub schedule: &'a Schedule,
    pub times: Vec<f64>,
}

impl<'a> Timeline<'a> {
    /// A look whose events never come falls at [`Months::LONGEST`].
    pub fn new(model: &'a Model, curves: &'a Curves, schedule: &'a Schedule) -> Self {
        let mut timeline = Self { model, curves, schedule, times: Vec::new() };
        let mut earliest = 0.0;
        for cut in &schedule.cuts {
            let due = match (cut.trigger, &model.endpoints[model.driver].outcome) {
                (Trigger::Time(time), _) => time,
                (Trigger::Patients(patients), Outcome::Measured { after, .. }) => {
                    schedule.enrolment.rate.reaching(patients) + after
                }
                (Trigger::Events(events) | Trigger::Patients(events), _) => {
                    timeline.time_of(events, |t| timeline.counted_events(t))
                }
            };
            earliest = due.max(cut.not_before).min(cut.not_after).max(earliest);
            timeline.times.push(earliest);
        }
        timeline
    }

    /// The month in which a rising `count` reaches `target`, or the longest time if it never does.
    pub fn time_of(&self, target: f64, count: impl Fn(f64) -> f64) -> f64 {
        let range = [1e-6, self.schedule.enrolment.end, Months::LONGEST];
        solve::first_reaching(|t| count(t) - target, range, 1e-11).unwrap_or(Months::LONGEST)
    }

    /// The follow-up of all patients, as it stands at month `time`.
    pub fn follow_up(&self, time: f64) -> FollowUp<'a> {
        FollowUp { model: self.model, enrolment: &self.schedule.enrolment, time }
    }

    /// The expected events by month `time` that count towards a look.
    pub fn counted_events(&self, time: f64) -> f64 {
        let driver = self.model.driver;
        let group = match self.model.counted_stratum {
            Some(stratum) => self.curves.by_stratum(driver).swap_remove(stratum),
            None => self.curves.pooled(driver),
        };
        self.follow_up(time).events(&group).iter().sum()
    }

    /// An endpoint's expected events by month `time`, or its patients with a known outcome.
    pub fn analysed(&self, endpoint: usize, time: f64) -> f64 {
        match self.model.endpoints[endpoint].outcome {
            Outcome::TimeToEvent(_) => {
                self.follow_up(time).events(&self.curves.pooled(endpoint)).iter().sum()
            }
            Outcome::Measured { after, .. } => {
                self.schedule.enrolment.by(time - after) * self.model.retained(after)
            }
        }
    }

    /// [`Timeline::analysed`] at each look.
    pub fn analysed_by_look(&self, endpoint: usize) -> Vec<f64> {
        // A solved time gives back its target only to the solver's tolerance.
        let snapped = |count: f64| {
            if (count - count.round()).abs() < 1e-9 * count { count.round() } else { count }
        };
        self.times.iter().map(|&time| snapped(self.analysed(endpoint, time))).collect()
    }
}
