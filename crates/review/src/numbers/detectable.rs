//! The least that a trial can show at its size.

use super::{Detectable, effect_of};
use equipoise_design::single_arm::SingleArm;
use equipoise_design::{Plan, Precision, plan};
use equipoise_numerics::solve;
use equipoise_trial::{Probability, Trial};

/// The design with its effect left to be solved for, as one number for all times and strata.
pub fn solved(core: &Trial, power: f64) -> Option<Plan> {
    let mut trial = core.clone();
    let own = trial.endpoints.first_mut()?;
    (own.hazard_ratio, own.experimental_median, own.experimental_rate) = (None, None, None);
    (own.difference, own.rate_ratio, own.power) = (None, None, Some(Probability(power)));
    own.experimental_cure_fraction = None;
    own.strata.iter_mut().for_each(|stratum| stratum.hazard_ratio = None);
    plan(&trial).ok()
}

pub fn effect(core: &Trial, power: f64) -> Option<Detectable> {
    Some(Detectable { effect: effect_of(&solved(core, power)?), power })
}

pub fn rate(own: &SingleArm, power: f64) -> Option<Detectable> {
    let effect = solve::root(|rate| own.stages.power(rate) - power, own.null, 1.0, 1e-8)?;
    Some(Detectable { effect, power })
}

/// The design with a margin of non-inferiority that is `times` as wide.
pub fn widen(trial: &mut Trial, times: f64, is_ratio: bool) {
    for margin in trial.endpoints.iter_mut().flat_map(|own| &mut own.noninferiority_margin) {
        margin.value = if is_ratio { margin.value.powf(times) } else { margin.value * times };
    }
}

/// The narrowest margin that the trial rules out, at its assumed effect.
pub fn margin(core: &Trial, power: f64, is_ratio: bool) -> Option<Detectable> {
    let widened = |times: f64| {
        let mut trial = core.clone();
        widen(&mut trial, times, is_ratio);
        trial
    };
    // A margin too wide for a rate's range is wider than any that is sought.
    let excess = |times: f64| {
        plan(&widened(times)).map_or(1.0, |own| own.driver_power(Precision::Sketch)) - power
    };
    let times = solve::root(excess, 0.01, 5.0, 1e-5).filter(|&own| excess(own).abs() < 0.005)?;
    Some(Detectable {
        effect: widened(times).endpoints.first()?.noninferiority_margin?.value,
        power,
    })
}
