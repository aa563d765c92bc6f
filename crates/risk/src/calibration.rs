//! From a score to a probability, by logistic regression on that one score (Platt, 1999).

use serde::{Deserialize, Serialize};

pub(crate) use equipoise_numerics::odds::expit as logistic;

pub(crate) fn logit(probability: f64) -> f64 {
    equipoise_numerics::odds::logit(probability.clamp(1e-12, 1.0 - 1e-12))
}

/// The negative log-likelihood of a `target` between 0 and 1.
pub(crate) fn log_loss(log_odds: f64, target: f64) -> f64 {
    log_odds.max(0.0) + libm::log1p(libm::exp(-log_odds.abs())) - target * log_odds
}

/// Log odds as a straight line in a score.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Line {
    pub intercept: f64,
    pub slope: f64,
    /// The intercept's variance, the covariance, and the slope's variance.
    covariance: [f64; 3],
}

impl Line {
    /// The maximum-likelihood line, by Newton's method with step halving. `None` if there is none,
    /// as when the scores are all alike or separate the targets.
    pub fn fit(scores: &[f64], targets: &[f64]) -> Option<Self> {
        let pairs = || scores.iter().zip(targets);
        let loss = |a: f64, b: f64| pairs().map(|(x, &y)| log_loss(a + b * x, y)).sum::<f64>();
        let (mut a, mut b) = (logit(targets.iter().sum::<f64>() / targets.len() as f64), 0.0);
        for _ in 0..50 {
            let (mut ga, mut gb, mut aa, mut ab, mut bb) = (0.0, 0.0, 0.0, 0.0, 0.0);
            for (x, y) in pairs() {
                let p = logistic(a + b * x);
                let weight = p * (1.0 - p);
                (ga, gb) = (ga + y - p, gb + (y - p) * x);
                (aa, ab, bb) = (aa + weight, ab + weight * x, bb + weight * x * x);
            }
            let determinant = aa * bb - ab * ab;
            if determinant.is_nan() || determinant <= 1e-10 * aa * bb {
                return None;
            }
            let covariance = [bb, -ab, aa].map(|entry| entry / determinant);
            let da = covariance[0] * ga + covariance[1] * gb;
            let db = covariance[1] * ga + covariance[2] * gb;
            if da.abs().max(db.abs()) < 1e-5 {
                return Some(Self { intercept: a + da, slope: b + db, covariance });
            }
            let before = loss(a, b);
            let step = (0..30)
                .map(|halvings| 1.0 / f64::from(1 << halvings))
                .find(|step| loss(a + step * da, b + step * db) <= before + 1e-9)?;
            (a, b) = (a + step * da, b + step * db);
        }
        None
    }

    /// The line that calibrates `scores`. Platt's targets, just inside 0 and 1, keep it finite.
    /// Scores that point the wrong way give a flat line at the base rate.
    pub fn calibrating(scores: &[f64], outcomes: &[bool]) -> Self {
        let cases = outcomes.iter().filter(|&&case| case).count() as f64;
        let others = outcomes.len() as f64 - cases;
        let (high, low) = ((cases + 1.0) / (cases + 2.0), 1.0 / (others + 2.0));
        let targets: Vec<f64> =
            outcomes.iter().map(|&case| if case { high } else { low }).collect();
        Self::fit(scores, &targets).filter(|line| line.slope > 0.0).unwrap_or(Self {
            intercept: libm::log((cases + 0.5) / (others + 0.5)),
            slope: 0.0,
            covariance: [1.0 / (cases + 0.5) + 1.0 / (others + 0.5), 0.0, 0.0],
        })
    }

    pub fn log_odds(&self, score: f64) -> f64 {
        self.intercept + self.slope * score
    }

    /// The variance of the log odds at `score`, from the line's own uncertainty.
    pub fn variance(&self, score: f64) -> f64 {
        let [intercept, both, slope] = self.covariance;
        (intercept + 2.0 * both * score + slope * score * score).max(0.0)
    }

    pub fn is_sound(&self) -> bool {
        let numbers = [self.intercept, self.slope].into_iter().chain(self.covariance);
        numbers.into_iter().all(|number| number.abs() < 1e30)
    }
}
