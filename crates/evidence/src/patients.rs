//! One arm's patients, and what is usually published of them.

use crate::interval::LEVEL;
use equipoise_estimators::cox::{self, FollowUp, Ties};
use equipoise_estimators::kaplan_meier::{self, Curve, Transform};
use equipoise_estimators::{Covariates, Observation, Term, Wald};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

/// One patient's follow-up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patient {
    pub time: f64,
    pub event: bool,
}

/// One arm, in order of time.
#[derive(Clone, Debug, Default)]
pub struct Patients(Vec<Patient>);

/// A Kaplan-Meier median with its 95% log-log limits, each `null` where it is not reached.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Median {
    pub estimate: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
}

impl FromIterator<Patient> for Patients {
    fn from_iter<I: IntoIterator<Item = Patient>>(patients: I) -> Self {
        let order =
            |a: &Patient, b: &Patient| a.time.total_cmp(&b.time).then(b.event.cmp(&a.event));
        Self(patients.into_iter().sorted_by(order).collect())
    }
}

impl std::ops::Deref for Patients {
    type Target = [Patient];

    fn deref(&self) -> &[Patient] {
        &self.0
    }
}

impl Patients {
    pub fn events(&self) -> usize {
        self.event_times().count()
    }

    pub(crate) fn event_times(&self) -> impl Iterator<Item = f64> {
        self.iter().filter(|patient| patient.event).map(|patient| patient.time)
    }

    /// The patients who are followed to `time` or beyond.
    pub fn at_risk(&self, time: f64) -> usize {
        self.len() - self.partition_point(|patient| patient.time < time)
    }

    /// The longest follow-up.
    pub(crate) fn end(&self) -> f64 {
        self.last().map_or(0.0, |patient| patient.time)
    }

    /// The same patients, with every time multiplied.
    pub(crate) fn scaled(&self, factor: f64) -> Self {
        self.iter().map(|patient| Patient { time: patient.time * factor, ..*patient }).collect()
    }

    pub fn curve(&self) -> Curve {
        let observed = |&Patient { time, event }| Observation { time, event, experimental: false };
        let [curve, _] = kaplan_meier::curves(&self.iter().map(observed).collect_vec());
        curve
    }

    /// The corners of the Kaplan-Meier curve.
    pub fn staircase(&self) -> Vec<(f64, f64)> {
        let curve = self.curve();
        let levels = curve.drops().map(|time| (time, curve.at(time).value));
        let levels = [(0.0, 1.0)].into_iter().chain(levels).chain([(curve.end, f64::NAN)]);
        levels.tuple_windows().flat_map(|(from, to)| [from, (to.0, from.1)]).collect()
    }

    pub fn median(&self) -> Median {
        let median = self.curve().quantile(0.5, Transform::LogLog, LEVEL);
        Median { estimate: median.time, lower: median.lower, upper: median.upper }
    }

    /// Cox's log hazard ratio against `control`, with Efron's ties; `None` if it is not finite.
    pub fn log_hazard_ratio(&self, control: &Self) -> Option<Wald> {
        let (time, event): (Vec<f64>, Vec<bool>) =
            self.iter().chain(control.iter()).map(|patient| (patient.time, patient.event)).unzip();
        let arm = Covariates { terms: vec![Term::arm((0..time.len()).map(|i| i < self.len()))] };
        cox::fit(FollowUp::plain(&time, &event), &arm, Ties::Efron).ok()?.coefficient(0).ok()
    }
}
