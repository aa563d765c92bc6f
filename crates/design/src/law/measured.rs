//! The mean and information of the tests for binary, continuous and count outcomes.

use super::{Fixed, Law};
use crate::model::Measure;
use crate::schedule::Timeline;
use std::f64::consts::PI;

/// The variance of a difference in rates, where each arm has the given size.
pub fn difference_variance(rates: [f64; 2], sizes: [f64; 2]) -> f64 {
    (0..2).map(|arm| rates[arm] * (1.0 - rates[arm]) / sizes[arm]).sum()
}

/// The most likely rates that differ by `null`: Farrington and Manning (1990).
pub fn restricted_rates(rates: [f64; 2], sizes: [f64; 2], null: f64) -> [f64; 2] {
    let ([control, experimental], theta) = (rates, sizes[0] / sizes[1]);
    let a = 1.0 + theta;
    if null == 0.0 {
        return [(experimental + theta * control) / a; 2];
    }
    let b = -(a + experimental + theta * control + null * (theta + 2.0));
    let c = null * null + null * (2.0 * experimental + a) + experimental + theta * control;
    let d = -experimental * null * (1.0 + null);
    let v = (b / (3.0 * a)).powi(3) - b * c / (6.0 * a * a) + d / (2.0 * a);
    let u = ((b / (3.0 * a)).powi(2) - c / (3.0 * a)).max(1e-30).sqrt().copysign(v);
    let angle = (PI + libm::acos((v / u.powi(3)).clamp(-1.0, 1.0))) / 3.0;
    let rate = 2.0 * u * libm::cos(angle) - b / (3.0 * a);
    [rate - null, rate].map(|rate| rate.clamp(0.0, 1.0))
}

impl Timeline<'_> {
    pub(super) fn measured_law(&self, e: usize, measure: Measure) -> Law {
        let (endpoint, shares) = (&self.model.endpoints[e], self.model.allocation());
        let analysed = self.analysed_by_look(e);
        let patients = analysed[(*endpoint.looks.end()).min(analysed.len() - 1)];
        let benefit = endpoint.benefit(endpoint.outcome.effect());
        // The variance of the estimate, times the number of patients.
        let (variance, fixed) = match measure {
            Measure::Binary { control, difference } => {
                let rates = [control, control + difference];
                let null =
                    difference_variance(restricted_rates(rates, shares, endpoint.null), shares);
                let error = |variance: f64| (variance / patients).sqrt();
                let alternative = error(difference_variance(rates, shares).max(1e-12));
                (null, Some(Fixed::TwoErrors { benefit, null: error(null), alternative }))
            }
            Measure::Continuous { sd, .. } => {
                let variance = sd * sd / (shares[0] * shares[1]);
                let shift = benefit * (patients / variance).sqrt();
                (variance, Some(Fixed::Student { shift, patients }))
            }
            // Zhu and Lakkis (2014), with the variance under the alternative.
            Measure::Count { control, ratio, overdispersion } => {
                let arm = |mean: f64, share: f64| (1.0 / mean + overdispersion) / share;
                (arm(control, shares[0]) + arm(control * ratio, shares[1]), None)
            }
        };
        let information: Vec<f64> = analysed.iter().map(|patients| patients / variance).collect();
        let mean = information.iter().map(|information| benefit * information.sqrt()).collect();
        Law {
            early: vec![false; analysed.len()],
            analysed,
            information,
            mean,
            fixed,
            parts: Vec::new(),
        }
    }
}
