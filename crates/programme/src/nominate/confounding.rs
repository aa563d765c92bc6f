//! Sensitivity to a confounder that was not measured.

use super::result::{Confounding, Missed, Standing};
use crate::Unit;
use crate::outcome::Outcome;
use equipoise_analysis::several::Several;

/// Chinn's (2000) log risk ratio for a difference of one standard deviation, as VanderWeele and Ding
/// use it.
const PER_DEVIATION: f64 = 0.91;

fn e_value(ratio: f64) -> f64 {
    let ratio = ratio.max(ratio.recip());
    ratio + (ratio * (ratio - 1.0)).sqrt()
}

/// `at` is the candidate's place among the treatments, and `lead` the benefit by which it is ahead.
pub fn of(
    own: &Standing,
    at: usize,
    lead: Option<f64>,
    outcome: &Outcome,
    several: &Several,
) -> Confounding {
    let (means, sign) = (&several.outcomes[0], outcome.sign());
    // What it takes to bring a benefit down to a lesser one.
    let between = |from: f64, to: f64| {
        let risk = |benefit: f64| means.adjusted[0] + sign * benefit;
        let ratio = match outcome.unit() {
            Unit::Risk => risk(from) / risk(to),
            Unit::Own => (PER_DEVIATION * (from - to) / means.sd?).exp(),
        };
        Some(if from > to { e_value(ratio) } else { 1.0 })
            .filter(|own| own.is_finite() && ratio > 0.0)
    };
    let benefit = own.benefit.estimate;
    Confounding {
        candidate: own.name.clone(),
        e_value: between(benefit, 0.0),
        e_value_of_limit: between(own.benefit.lower, 0.0),
        e_value_to_worthwhile: between(benefit, outcome.worthwhile()),
        e_value_to_runner_up: lead.and_then(|lead| between(benefit, benefit - lead)),
        without: several
            .without
            .iter()
            .map(|(name, means)| Missed {
                confounder: name.clone(),
                benefit: sign * (means[at] - means[0]),
            })
            .collect(),
    }
}

/// The example of VanderWeele and Ding (2017).
#[test]
fn a_risk_ratio_of_3_9_has_an_e_value_of_7_26() {
    assert!([3.9, 1.0 / 3.9].iter().all(|&own| (e_value(own) - 7.26).abs() < 0.005));
}
