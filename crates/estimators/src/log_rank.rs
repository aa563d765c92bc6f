//! The log-rank test: stratified, weighted, and against a non-inferiority margin.

use crate::risk_set::{Observation, risk_sets};

/// The weight that each event gets, from the pooled Kaplan-Meier curve of its stratum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weight {
    /// The ordinary log-rank test.
    Equal,
    /// Fleming and Harrington (1991): `S^rho * (1 - S)^gamma`.
    FlemingHarrington { rho: f64, gamma: f64 },
    /// Magirr and Burman (2019): `1 / max(S, S(until))`.
    Modest { until: f64 },
}

impl Weight {
    /// The weight of an event, given pooled survival just before it, and the same curve held level
    /// from [`Weight::level_from`] on.
    pub fn at(self, survival: f64, levelled: f64) -> f64 {
        match self {
            Self::Equal => 1.0,
            Self::FlemingHarrington { rho, gamma } => {
                survival.powf(rho) * (1.0 - survival).max(0.0).powf(gamma)
            }
            Self::Modest { .. } => 1.0 / levelled,
        }
    }

    /// The time after which a modest weight stops growing; infinite for the others.
    pub fn level_from(self) -> f64 {
        match self {
            Self::Modest { until } => until,
            _ => f64::INFINITY,
        }
    }
}

/// Expected minus observed events in the experimental arm, weighted, with its null variance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub value: f64,
    pub variance: f64,
}

impl Score {
    /// The standardised score; `None` when the data hold no comparison.
    pub fn z(self) -> Option<f64> {
        (self.variance > 0.0).then(|| self.value / self.variance.sqrt())
    }
}

/// The score summed over strata, for the null hypothesis that the hazard ratio is `null_ratio`.
pub fn score(strata: &[&[Observation]], weight: Weight, null_ratio: f64) -> Score {
    let mut total = Score::default();
    for stratum in strata {
        let (mut survival, mut levelled) = (1.0, 1.0);
        for set in risk_sets(stratum) {
            let (n, d) = (set.at_risk[0] + set.at_risk[1], set.events[0] + set.events[1]);
            let share =
                null_ratio * set.at_risk[1] / (set.at_risk[0] + null_ratio * set.at_risk[1]);
            let ties = if n > 1.0 { (n - d) / (n - 1.0) } else { 1.0 };
            let w = weight.at(survival, levelled);
            total.value += w * (d * share - set.events[1]);
            total.variance += w * w * d * share * (1.0 - share) * ties;
            survival *= 1.0 - d / n;
            if set.time <= weight.level_from() {
                levelled = survival;
            }
        }
    }
    total
}
