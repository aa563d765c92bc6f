//! The log-rank test: stratified, weighted, against a non-inferiority margin, and as MaxCombo.

use crate::risk_set::{Observation, risk_sets};
use equipoise_numerics::multinormal::{self, Interval};
use std::iter::once;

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

/// The usual exponents are 0 and 1, which need no call to `powf`.
fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        0.0 => 1.0,
        1.0 => base,
        _ => base.powf(exponent),
    }
}

impl Weight {
    /// The weight of an event, given pooled survival just before it, and the same curve held level
    /// from [`Weight::level_from`] on.
    pub fn at(self, survival: f64, levelled: f64) -> f64 {
        match self {
            Self::Equal => 1.0,
            Self::FlemingHarrington { rho, gamma } => {
                power(survival, rho) * power((1.0 - survival).max(0.0), gamma)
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
    Scores::of(strata, &[weight], null_ratio).each().next().unwrap_or_default()
}

/// The scores of several weights on the same data, with their joint null distribution.
#[derive(Clone, Debug)]
pub struct Scores {
    values: Vec<f64>,
    covariance: Vec<Vec<f64>>,
}

/// The test that takes the largest z of several weights (Lin and others, 2020).
#[derive(Clone, Copy, Debug)]
pub struct MaxCombo {
    /// The largest z towards benefit.
    pub z: f64,
    pub p_one_sided: f64,
    /// From the largest z in either direction.
    pub p_value: f64,
}

/// Lattice points for MaxCombo's p-values, which give about three digits in any tail.
const POINTS: usize = 8192;

impl Scores {
    /// Like [`score`], for each of `weights`.
    pub fn of(strata: &[&[Observation]], weights: &[Weight], null_ratio: f64) -> Self {
        let k = weights.len();
        let (mut values, mut covariance) = (vec![0.0; k], vec![vec![0.0; k]; k]);
        let mut now = vec![0.0; k];
        for stratum in strata {
            let (mut survival, mut levelled) = (1.0, vec![1.0; k]);
            for set in risk_sets(stratum) {
                let (n, d) = (set.at_risk[0] + set.at_risk[1], set.events[0] + set.events[1]);
                let share =
                    null_ratio * set.at_risk[1] / (set.at_risk[0] + null_ratio * set.at_risk[1]);
                let ties = if n > 1.0 { (n - d) / (n - 1.0) } else { 1.0 };
                let after = survival * (1.0 - d / n);
                for (i, weight) in weights.iter().enumerate() {
                    now[i] = weight.at(survival, levelled[i]);
                    if set.time <= weight.level_from() {
                        levelled[i] = after;
                    }
                }
                let variance = d * share * (1.0 - share) * ties;
                for ((value, row), w) in values.iter_mut().zip(&mut covariance).zip(&now) {
                    *value += w * (d * share - set.events[1]);
                    row.iter_mut().zip(&now).for_each(|(sum, other)| *sum += w * other * variance);
                }
                survival = after;
            }
        }
        Self { values, covariance }
    }

    /// Each weight's own score.
    pub fn each(&self) -> impl Iterator<Item = Score> {
        let score = |(i, &value): (usize, &f64)| Score { value, variance: self.covariance[i][i] };
        self.values.iter().enumerate().map(score)
    }

    /// The correlation of the z statistics.
    pub fn correlation(&self) -> Vec<Vec<f64>> {
        let (c, all) = (&self.covariance, 0..self.values.len());
        let row = |i: usize| all.clone().map(|j| c[i][j] / (c[i][i] * c[j][j]).sqrt()).collect();
        all.clone().map(row).collect()
    }

    /// MaxCombo over these weights; `None` if one of them has no variance.
    pub fn max_combo(&self) -> Option<MaxCombo> {
        let each: Vec<f64> = self.each().map(Score::z).collect::<Option<_>>()?;
        let correlation = self.correlation();
        let z = each.iter().copied().reduce(f64::max)?;
        let size = each.iter().map(|z| z.abs()).fold(0.0, f64::max);
        let bounds: Vec<_> = (0..each.len()).map(|variable| (variable, z)).collect();
        // The first statistic to leave the band is as likely to leave by either side.
        let first_above = |first: usize| {
            let inside =
                (0..first).map(|variable| Interval { variable, lower: -size, upper: size });
            let intervals: Vec<_> = once(Interval::above(first, size)).chain(inside).collect();
            multinormal::probability(&correlation, &intervals, POINTS)
        };
        Some(MaxCombo {
            z,
            p_one_sided: multinormal::any_exceeds(&correlation, &bounds, &[], POINTS).min(1.0),
            p_value: (2.0 * (0..each.len()).map(first_above).sum::<f64>()).min(1.0),
        })
    }
}
