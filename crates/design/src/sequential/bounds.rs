//! Bounds that spend a given error at each look (Lan and DeMets, 1983).

use super::recursion::Running;
use super::{Bounds, crossing, no_futility};
use equipoise_numerics::{normal, solve};

/// The z at which `chance` of running trials lie beyond it: `beyond` falls as z rises.
fn spend(chance: f64, beyond: impl Fn(f64) -> f64) -> f64 {
    if chance < 1e-300 {
        return f64::INFINITY;
    }
    // On the normal scale the function is nearly a line, so the root takes a few steps.
    let target = normal::critical(chance);
    let gap = |z: f64| normal::critical(beyond(z).max(1e-305)) - target;
    (solve::root(gap, target - 1.5, target + 1e-3, 1e-10))
        .or_else(|| solve::root(gap, -40.0, 40.0, 1e-10))
        .unwrap_or(f64::NEG_INFINITY)
}

/// Efficacy bounds that spend `alpha` (cumulative, by look), counting on the `binding` futility.
pub fn efficacy_bounds(information: &[f64], alpha: &[f64], binding: &[f64]) -> Vec<f64> {
    let mut bounds = vec![f64::INFINITY; information.len()];
    let (mut null, mut before) = (Running::start(), 0.0);
    for k in (0..information.len()).filter(|&k| information[k] > 0.0) {
        bounds[k] = spend(alpha[k] - before, |z| null.above(information[k], z));
        null.pass(information, k, binding[k], bounds[k]);
        before = alpha[k];
    }
    bounds
}

/// A design that spends beta under the alternative (Pampallona, Tsiatis and Kim, 2001).
pub struct BetaSpending<'a> {
    pub information: &'a [f64],
    /// Cumulative, by look.
    pub alpha: &'a [f64],
    /// Cumulative, by look.
    pub beta: &'a [f64],
    /// The mean of z at each look, up to a factor.
    pub shape: &'a [f64],
    /// The efficacy bounds, unless futility binds and they must be found along the way.
    pub efficacy: Option<&'a [f64]>,
}

impl BetaSpending<'_> {
    fn mean(&self, factor: f64) -> Vec<f64> {
        self.shape.iter().map(|mean| mean * factor).collect()
    }

    fn last(&self) -> usize {
        self.information.iter().rposition(|&information| information > 0.0).unwrap_or(0)
    }

    /// The bounds when the alternative's mean is `shape` times `factor`.
    pub fn bounds(&self, factor: f64) -> Bounds {
        let (information, mean) = (self.information, self.mean(factor));
        let mut efficacy = vec![f64::INFINITY; information.len()];
        let mut futility = no_futility(information.len());
        let (mut null, mut alternative) = (Running::start(), Running::start());
        let mut before = (0.0, 0.0);
        for k in (0..information.len()).filter(|&k| information[k] > 0.0) {
            efficacy[k] = match self.efficacy {
                Some(bounds) => bounds[k],
                None => spend(self.alpha[k] - before.0, |z| null.above(information[k], z)),
            };
            if k < self.last() {
                let short =
                    spend(self.beta[k] - before.1, |z| alternative.below(information[k], -z));
                futility[k] = efficacy[k].min(mean[k] - short);
            }
            if self.efficacy.is_none() {
                null.pass(information, k, futility[k], efficacy[k]);
            }
            alternative.pass(information, k, futility[k] - mean[k], efficacy[k] - mean[k]);
            before = (self.alpha[k], self.beta[k]);
        }
        Bounds { efficacy, futility }
    }

    /// The factor at which the two bounds meet at the last look, having spent all of beta.
    pub fn factor(&self) -> Option<f64> {
        let (last, unit) = (self.last(), self.shape[self.last()]);
        let excess = |drift: f64| {
            let Bounds { efficacy, futility } = self.bounds(drift / unit);
            let power = crossing(self.information, &self.mean(drift / unit), &futility, &efficacy);
            power.power() - (1.0 - self.beta[last])
        };
        let fixed = normal::critical(self.alpha[last]) + normal::critical(self.beta[last]);
        let drift = (unit > 0.0).then(|| solve::first_reaching(excess, [0.01, fixed, 40.0], 1e-10));
        drift.flatten().map(|drift| drift / unit)
    }
}
