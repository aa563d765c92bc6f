//! Summaries of the Kaplan-Meier curve: survival at a milestone, and the restricted mean.
//!
//! A curve that ends before the horizon is carried forward at its last value.

use crate::risk_set::{Observation, risk_sets};

/// An estimate for one arm, with its Greenwood variance.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub variance: f64,
}

/// One drop of the curve.
struct Step {
    time: f64,
    survival: f64,
    greenwood: f64,
}

fn steps(patients: &[Observation], horizon: f64) -> [Vec<Step>; 2] {
    let sets = risk_sets(patients);
    [0, 1].map(|arm| {
        let mut survival = 1.0;
        let drops = sets.iter().filter(|set| set.time <= horizon && set.events[arm] > 0.0);
        drops
            .map(|set| {
                let (n, d) = (set.at_risk[arm], set.events[arm]);
                survival *= 1.0 - d / n;
                let greenwood = if n > d { d / (n * (n - d)) } else { 0.0 };
                Step { time: set.time, survival, greenwood }
            })
            .collect()
    })
}

/// Survival at `time`, control arm first.
pub fn milestone(patients: &[Observation], time: f64) -> [Estimate; 2] {
    steps(patients, time).map(|steps| {
        let value = steps.last().map_or(1.0, |step| step.survival);
        let greenwood: f64 = steps.iter().map(|step| step.greenwood).sum();
        Estimate { value, variance: value * value * greenwood }
    })
}

/// The area under the curve up to `horizon`, control arm first.
pub fn restricted_mean(patients: &[Observation], horizon: f64) -> [Estimate; 2] {
    steps(patients, horizon).map(|steps| {
        let (mut area, mut variance, mut end) = (0.0, 0.0, horizon);
        for step in steps.iter().rev() {
            area += step.survival * (end - step.time);
            variance += area * area * step.greenwood;
            end = step.time;
        }
        Estimate { value: area + end, variance }
    })
}

/// The z of experimental minus control; `None` when neither arm has any variance.
pub fn difference_z([control, experimental]: [Estimate; 2]) -> Option<f64> {
    let variance = control.variance + experimental.variance;
    (variance > 0.0).then(|| (experimental.value - control.value) / variance.sqrt())
}
