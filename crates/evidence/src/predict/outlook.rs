//! Equally likely courses of a trial, summed up.

use super::result::{CurvePoint, Effect, Outlook, Period};
use crate::interval::Interval;
use equipoise_numerics::piecewise::Piecewise;
use equipoise_trial::prior::Course;
use itertools::Itertools;
use rayon::prelude::*;
use std::f64::consts::LN_2;

const CURVE_STEPS: u32 = 60;

/// The times and the gain by which every set of courses is judged.
#[derive(Clone, Copy)]
pub struct Yardstick {
    pub followed: f64,
    pub horizon: f64,
    pub gain: f64,
    /// A stated median, to which the control arm is scaled.
    pub control_median: Option<f64>,
}

pub struct Courses<'a> {
    pub periods: &'a [f64],
    pub courses: Vec<Course>,
    /// Each course's hazards, control first; none if the control's are unknown.
    pub arms: Vec<[Piecewise; 2]>,
    by: Yardstick,
}

fn share(of: impl ExactSizeIterator<Item = bool>) -> f64 {
    let count = of.len() as f64;
    of.filter(|&holds| holds).count() as f64 / count
}

impl<'a> Courses<'a> {
    pub fn new(
        periods: &'a [f64],
        mut courses: Vec<Course>,
        anchored: bool,
        by: Yardstick,
    ) -> Self {
        for course in &mut courses {
            let Some(median) = by.control_median else { break };
            let factor = LN_2 / course.steps(periods)[0].integral(median);
            course
                .control_hazard
                .iter_mut()
                .for_each(|hazard| *hazard = (*hazard * factor).clamp(1e-12, 1e9));
        }
        let known = courses.iter().filter(|_| anchored || by.control_median.is_some());
        Self { periods, arms: known.map(|course| course.arms(periods)).collect(), courses, by }
    }

    fn interval(&self, value: impl Fn(&[Piecewise; 2]) -> f64) -> Option<Interval> {
        (!self.arms.is_empty()).then(|| Interval::of_draws(self.arms.iter().map(value)))
    }

    fn chance(&self, holds: impl Fn(&[Piecewise; 2]) -> bool) -> Option<f64> {
        (!self.arms.is_empty()).then(|| share(self.arms.iter().map(holds)))
    }

    pub fn effect(&self) -> Effect {
        let ratios =
            self.courses.iter().map(|course| course.average_ratio(self.periods, self.by.followed));
        let ratios = ratios.collect_vec();
        let gain =
            |[control, treated]: &[Piecewise; 2]| treated.reaching(LN_2) - control.reaching(LN_2);
        Effect {
            probability_of_benefit: share(ratios.iter().map(|&ratio| ratio < 1.0)),
            hazard_ratio: Interval::of_draws(ratios),
            median_difference: self.interval(gain),
            probability_of_gain: self.chance(|arms| gain(arms) >= self.by.gain),
        }
    }

    pub fn outlook(&self) -> Outlook {
        let Yardstick { followed, horizon, .. } = self.by;
        let [control_median, treatment_median] =
            [0, 1].map(|arm| self.interval(|arms| arms[arm].reaching(LN_2)));
        let medians =
            [control_median, treatment_median].into_iter().flatten().map(|median| median.estimate);
        let end = 1.2
            * medians
                .fold(followed.max(horizon), |end, median| end.max(median.min(3.0 * followed)));
        let point = |step: u32| {
            let month = end * f64::from(step) / f64::from(CURVE_STEPS);
            let [control, treatment] =
                [0, 1].map(|arm| self.interval(|arms| arms[arm].survival(month)));
            Some(CurvePoint {
                month,
                control: control?,
                treatment: treatment?,
                extrapolated: month > followed,
            })
        };
        let period = |(k, &from_month): (usize, &f64)| Period {
            from_month,
            hazard_ratio: Interval::of_draws(
                self.courses.iter().map(|course| course.hazard_ratio[k]),
            ),
        };
        Outlook {
            effect: self.effect(),
            control_median,
            treatment_median,
            rmst_difference: self.interval(|[control, treated]| {
                treated.restricted_mean(horizon) - control.restricted_mean(horizon)
            }),
            median_extrapolated: self
                .chance(|arms| arms.iter().any(|arm| arm.reaching(LN_2) > followed)),
            periods: self.periods.iter().enumerate().map(period).collect(),
            curves: (0..=CURVE_STEPS).into_par_iter().filter_map(point).collect(),
        }
    }

    /// The course whose logarithms are the means of these.
    pub fn central(&self) -> Course {
        let mean = |values: fn(&Course) -> &[f64]| {
            let total =
                |k: usize| self.courses.iter().map(|course| values(course)[k].ln()).sum::<f64>();
            (0..self.periods.len()).map(|k| (total(k) / self.courses.len() as f64).exp()).collect()
        };
        Course {
            control_hazard: mean(|c| &c.control_hazard),
            hazard_ratio: mean(|c| &c.hazard_ratio),
        }
    }
}
