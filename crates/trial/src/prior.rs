//! The prior file: what past trials predict of a new one. `evidence predict` writes it, and an
//! endpoint's `prediction` names it.

use crate::{Months, Problem, stored};
use equipoise_numerics::piecewise::Piecewise;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The newest format of the prior file that this program reads.
pub const PRIOR_FORMAT: u32 = 1;
const MOST_PERIODS: usize = 100;
const MOST_DRAWS: usize = 20_000;

/// What past trials predict of a new trial's two arms.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(title = "Equipoise prior file")]
pub struct Prior {
    /// The version of the file's format: 1.
    pub format: u32,
    pub endpoint: Option<String>,
    pub treatment: String,
    pub control: String,
    /// The trials that it rests on.
    pub trials: Vec<String>,
    /// Whether any of their patients were simulated from summary numbers.
    pub simulated_patients: bool,
    /// The month after which the curves are extrapolated.
    pub followed_months: f64,
    /// The month in which each period starts, from 0. The last has no end.
    pub periods: Vec<f64>,
    /// The course on which a trial is sized: the posterior mean of each logarithm.
    pub central: Course,
    pub robust_control: Option<RobustPrior>,
    /// Equally likely courses of a new trial.
    pub draws: Vec<Course>,
}

/// The hazards of one trial, in each period.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Course {
    /// Events a month for each control patient at risk.
    pub control_hazard: Vec<f64>,
    /// Treatment over control.
    pub hazard_ratio: Vec<f64>,
}

/// A prior for a new control arm that gives way if that arm surprises (Schmidli and others, 2014).
/// It is on the logarithm of the arm's events a month of follow-up, up to the horizon.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct RobustPrior {
    pub horizon_months: f64,
    /// A mixture of normal distributions. The last is the vague one, worth one event.
    pub components: Vec<Component>,
    /// The effective sample size in events, by the expected local information ratio.
    pub effective_events: f64,
    /// The control patients who would have so many events by the horizon.
    pub effective_patients: f64,
    /// The effective events, were there no vague component.
    pub effective_events_if_not_robust: f64,
}

/// One normal distribution of a mixture.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Component {
    pub weight: f64,
    pub mean: f64,
    pub sd: f64,
}

/// The path of a prior file, from the trial file's folder.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Prediction {
    pub path: String,
    /// Its contents, once whoever can read files has done so.
    #[serde(skip)]
    pub prior: Option<Arc<Prior>>,
}

impl Course {
    /// The control hazard and the hazard ratio, over periods that start in these months.
    pub fn steps(&self, periods: &[f64]) -> [Piecewise; 2] {
        [&self.control_hazard, &self.hazard_ratio]
            .map(|values| Piecewise::new(periods.iter().copied().zip(values.iter().copied())))
    }

    /// Each arm's hazard, control first.
    pub fn arms(&self, periods: &[f64]) -> [Piecewise; 2] {
        let [control, ratio] = self.steps(periods);
        let treated = control.combine(&ratio, |hazard, ratio| hazard * ratio);
        [control, treated]
    }

    /// The geometric mean of the hazard ratio over the events of both arms, up to `horizon`.
    pub fn average_ratio(&self, periods: &[f64], horizon: f64) -> f64 {
        let arms = self.arms(periods);
        let free = |time: f64| arms.iter().map(|arm| arm.survival(time.min(horizon))).sum::<f64>();
        let ends = periods.iter().skip(1).chain([&horizon]);
        let weighted = (periods.iter().zip(ends).zip(&self.hazard_ratio))
            .map(|((&start, &end), ratio)| (free(start) - free(end)) * ratio.ln());
        (weighted.sum::<f64>() / (free(0.0) - free(horizon))).exp()
    }
}

impl Prior {
    /// Reads a prior file.
    pub fn read(bytes: &[u8]) -> Result<Self, Problem> {
        let damaged = |cause: String| {
            let mend = "Name the prior.json that `equipoise evidence predict --out` wrote.";
            Problem::value(format!("this is no usable prior file: {cause}"), mend)
        };
        let unread = |error: serde_json::Error| damaged(error.to_string());
        let prior: Self = stored::read_json("the prior file", bytes, PRIOR_FORMAT, unread)?;
        match prior.fault() {
            Some(fault) => Err(damaged(fault.to_owned())),
            None => Ok(prior),
        }
    }

    fn fault(&self) -> Option<&'static str> {
        let is_sound = |values: &Vec<f64>| {
            values.len() == self.periods.len()
                && values.iter().all(|value| (1e-12..=1e9).contains(value))
        };
        let mut courses = self.draws.iter().chain([&self.central]);
        let periods = &self.periods;
        if periods.first() != Some(&0.0)
            || periods.len() > MOST_PERIODS
            || !periods.is_sorted_by(|a, b| a < b)
        {
            Some("its periods must start at 0 and rise, and number at most 100")
        } else if !(1e-3..=Months::LONGEST).contains(&self.followed_months) {
            Some("`followed_months` is out of range")
        } else if !(1..=MOST_DRAWS).contains(&self.draws.len()) {
            Some("it must have from 1 to 20,000 draws")
        } else if !courses
            .all(|course| is_sound(&course.control_hazard) && is_sound(&course.hazard_ratio))
        {
            Some("each course must have a positive hazard and ratio for each period")
        } else {
            None
        }
    }

    /// A course's average hazard ratio, over the time that past trials followed.
    pub fn average_ratio(&self, course: &Course) -> f64 {
        course.average_ratio(&self.periods, self.followed_months)
    }
}
