//! An estimate with its interval.

use equipoise_estimators::Wald;
use equipoise_numerics::sample::quantile;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

/// The level of every interval.
pub const LEVEL: f64 = 0.95;

/// An estimate with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Interval {
    pub estimate: f64,
    pub lower: f64,
    pub upper: f64,
}

impl Interval {
    /// A ratio, from its logarithm.
    pub(crate) fn of_ratio(log: Wald) -> Self {
        let [lower, upper] = log.interval(LEVEL).map(f64::exp);
        Self { estimate: log.estimate.exp(), lower, upper }
    }

    /// The median and central 95% of some draws.
    pub(crate) fn of_draws(draws: impl IntoIterator<Item = f64>) -> Self {
        let sorted = draws.into_iter().sorted_unstable_by(f64::total_cmp).collect_vec();
        Self::of_quantiles(|share| quantile(&sorted, share))
    }

    pub(crate) fn of_quantiles(quantile: impl Fn(f64) -> f64) -> Self {
        let [lower, estimate, upper] = [0.025, 0.5, 0.975].map(quantile);
        Self { estimate, lower, upper }
    }

    /// The same on another scale, which `rising` leads to.
    pub(crate) fn map(self, rising: fn(f64) -> f64) -> Self {
        Self {
            estimate: rising(self.estimate),
            lower: rising(self.lower),
            upper: rising(self.upper),
        }
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.lower..=self.upper).contains(&value)
    }
}
