//! The robust meta-analytic predictive prior of Schmidli and others (2014), and its effective
//! sample size by the expected local information ratio of Neuenschwander and others (2020).

use equipoise_numerics::piecewise::Piecewise;
use equipoise_numerics::sample::quantile;
use equipoise_numerics::{normal, quadrature};
use equipoise_trial::prior::{Component, RobustPrior};
use itertools::Itertools;

const MOST_COMPONENTS: usize = 3;
/// The log likelihood that a further component must gain.
const PRICE: f64 = 9.0;

fn density(part: &Component, x: f64) -> f64 {
    part.weight * normal::density((x - part.mean) / part.sd) / part.sd
}

/// The normal distribution that fits values with these weights, which sum to its own.
fn fitted(weighted: impl Iterator<Item = (f64, f64)> + Clone, least_sd: f64) -> Component {
    let weight = weighted.clone().map(|(_, w)| w).sum::<f64>().max(1e-12);
    let mean = weighted.clone().map(|(x, w)| w * x).sum::<f64>() / weight;
    let variance = weighted.map(|(x, w)| w * (x - mean).powi(2)).sum::<f64>() / weight;
    Component { weight, mean, sd: variance.sqrt().max(least_sd) }
}

/// A mixture for the draws, by expectation-maximisation.
fn mixture(draws: &[f64]) -> Vec<Component> {
    let (sorted, n) =
        (draws.iter().copied().sorted_by(f64::total_cmp).collect_vec(), draws.len() as f64);
    let spread = ((quantile(&sorted, 0.75) - quantile(&sorted, 0.25)) / 1.349).max(1e-6);
    let fit = |count: usize| {
        let start = |k: usize| Component {
            weight: 1.0 / count as f64,
            mean: quantile(&sorted, 0.5),
            sd: spread * 2f64.powf(k as f64 - (count - 1) as f64 / 2.0),
        };
        let (mut parts, mut score) = ((0..count).map(start).collect_vec(), f64::MIN);
        for _ in 0..200 {
            let each =
                parts.iter().map(|part| sorted.iter().map(|&x| density(part, x)).collect_vec());
            let each = each.collect_vec();
            let total = |i: usize| each.iter().map(|own| own[i]).sum::<f64>().max(1e-300);
            let totals = (0..sorted.len()).map(total).collect_vec();
            let refit = |own: &Vec<f64>| {
                fitted((0..own.len()).map(|i| (sorted[i], own[i] / totals[i] / n)), spread / 10.0)
            };
            parts = each.iter().map(refit).collect();
            let last = std::mem::replace(&mut score, totals.iter().map(|total| total.ln()).sum());
            if score - last < 1e-3 {
                break;
            }
        }
        (score - PRICE * count as f64, parts)
    };
    let best = (1..=MOST_COMPONENTS).map(fit).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|best| best.1).unwrap_or_default()
}

/// The expected curvature of the log density. One event gives a log rate a curvature of 1.
fn effective_events(parts: &[Component]) -> f64 {
    let score = |x: f64| {
        let slope = parts.iter().map(|p| density(p, x) * (p.mean - x) / (p.sd * p.sd)).sum::<f64>();
        slope / parts.iter().map(|part| density(part, x)).sum::<f64>().max(1e-300)
    };
    let under = |part: &Component| {
        let points = quadrature::FINE.over(-8.0, 8.0, 400);
        let terms =
            points.map(|(z, w)| w * normal::density(z) * score(part.mean + z * part.sd).powi(2));
        part.weight * terms.sum::<f64>()
    };
    parts.iter().map(under).sum()
}

/// The prior for a new control arm, from draws of its hazard.
pub(crate) fn robust_prior(hazards: &[Piecewise], horizon: f64, vague_weight: f64) -> RobustPrior {
    let risk = |hazard: &Piecewise| -(-hazard.integral(horizon)).exp_m1();
    let log_rates =
        hazards.iter().map(|h| (risk(h) / h.restricted_mean(horizon)).ln()).collect_vec();
    let informative = mixture(&log_rates);
    let mean = informative.iter().map(|part| part.weight * part.mean).sum();
    let components = (informative.iter())
        .map(|part| Component { weight: part.weight * (1.0 - vague_weight), ..*part })
        .chain([Component { weight: vague_weight, mean, sd: 1.0 }])
        .collect_vec();
    let events = effective_events(&components);
    RobustPrior {
        horizon_months: horizon,
        effective_events: events,
        effective_patients: events * hazards.len() as f64 / hazards.iter().map(risk).sum::<f64>(),
        effective_events_if_not_robust: effective_events(&informative),
        components,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_relative_eq;
    use equipoise_numerics::random::Random;

    #[test]
    fn a_normal_prior_is_worth_the_inverse_of_its_variance() {
        let mut random = Random::new(1, 0);
        let hazard = |_| Piecewise::constant(0.05 * (0.2 * random.normal()).exp());
        let prior = robust_prior(&(0..8000).map(hazard).collect_vec(), 12.0, 0.2);
        assert_eq!(prior.components.len(), 2);
        assert_relative_eq!(prior.components[0].mean, 0.05f64.ln(), epsilon = 0.01);
        assert_relative_eq!(prior.effective_events_if_not_robust, 25.0, max_relative = 0.04);
        assert!(prior.effective_events < 0.8 * 25.0);
    }

    #[test]
    fn a_mixture_is_worth_the_mean_curvature_of_its_log_density() {
        let parts = [-2.0, 2.0].map(|mean| Component { weight: 0.5, mean, sd: 2.0 });
        // The curvature is tanh²(x / 2) / 4, and its mean is by the trapezoid rule.
        assert_relative_eq!(effective_events(&parts), 0.1376001227, epsilon = 1e-8);
    }

    #[test]
    fn a_mixture_is_recovered_from_its_draws() {
        let mut random = Random::new(2, 0);
        let draw = |_| random.normal() * if random.chance(0.7) { 0.1 } else { 0.5 };
        let parts = mixture(&(0..8000).map(draw).collect_vec());
        assert_eq!(parts.len(), 2);
        assert_relative_eq!(parts[0].weight, 0.7, epsilon = 0.03);
        assert_relative_eq!(parts[0].sd, 0.1, max_relative = 0.06);
        assert_relative_eq!(parts[1].sd, 0.5, max_relative = 0.06);
    }
}
