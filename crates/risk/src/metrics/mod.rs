//! How good a set of predictions is: whether it ranks trials well, and whether its probabilities
//! are the right size.

mod ranking;
mod reliability;
#[cfg(test)]
mod tests;

pub use ranking::{pr_auc, roc_auc};
pub use reliability::{Bin, Calibration, calibration};

use crate::calibration::{logistic, logit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The normal quantile of a two-sided 95% interval.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// A number between 0 and 1, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Estimate {
    /// The estimate.
    pub estimate: f64,
    /// The lower end of its 95% interval.
    pub lower: f64,
    /// The upper end of its 95% interval.
    pub upper: f64,
}

impl Estimate {
    /// A share of at least one trial, with the interval of Wilson (1927).
    pub(crate) fn share(cases: usize, trials: usize) -> Self {
        Self::wilson(cases as f64 / trials as f64, trials as f64)
    }

    fn wilson(estimate: f64, trials: f64) -> Self {
        let [lower, upper] = equipoise_estimators::proportions::wilson(estimate, trials, Z);
        Self { estimate, lower: lower.clamp(0.0, estimate), upper: upper.clamp(estimate, 1.0) }
    }

    /// An interval that is symmetric in the log odds, which have this standard `error`.
    pub(crate) fn in_log_odds(estimate: f64, error: f64) -> Self {
        let end = |z: f64| logistic(logit(estimate) + z * error);
        Self { estimate, lower: end(-Z).min(estimate), upper: end(Z).max(estimate) }
    }
}
