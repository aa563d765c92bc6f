//! Probabilities of correlated standard normal variables, by the method of Genz (1992).
//!
//! The correlation may be singular, as MaxCombo's is. The points are a fixed lattice, so a result
//! is a smooth, repeatable function of its inputs, which a root finder needs.

use crate::normal;

/// One variable, by its index in the correlation, held between two limits.
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    pub variable: usize,
    pub lower: f64,
    pub upper: f64,
}

impl Interval {
    /// The variable stays below `upper`.
    pub fn below(variable: usize, upper: f64) -> Self {
        Self { variable, lower: f64::NEG_INFINITY, upper }
    }

    /// The variable stays above `lower`.
    pub fn above(variable: usize, lower: f64) -> Self {
        Self { variable, lower, upper: f64::INFINITY }
    }
}

/// The probability that every interval holds, from `points` lattice points.
///
/// The first interval is integrated exactly, so put the rarest first: the error is then relative.
pub fn probability(correlation: &[Vec<f64>], intervals: &[Interval], points: usize) -> f64 {
    let steps = separate(correlation, intervals);
    let primes = (2u32..).filter(|n| (2..=n.isqrt()).all(|d| n % d != 0));
    let lattice: Vec<f64> = primes.take(steps.len()).map(|p| f64::from(p).sqrt()).collect();
    let mut drawn = vec![0.0; steps.len()];
    let mut total = 0.0;
    for point in 0..points {
        let mut mass = 1.0;
        for (j, limits) in steps.iter().enumerate() {
            let (mut lower, mut upper) = (f64::NEG_INFINITY, f64::INFINITY);
            for limit in limits {
                let known: f64 = limit.loadings.iter().zip(&drawn).map(|(l, y)| l * y).sum();
                lower = lower.max(limit.lower - known);
                upper = upper.min(limit.upper - known);
            }
            // Mirror an interval in the upper tail, where the CDF has no digits left.
            let sign = if lower > 0.0 { -1.0 } else { 1.0 };
            let (a, b) = (normal::cdf(sign * lower), normal::cdf(sign * upper));
            mass *= (sign * (b - a)).max(0.0);
            if mass == 0.0 || j + 1 == steps.len() {
                break;
            }
            let place = point as f64 + 0.5;
            let u = match j {
                0 => place / points as f64,
                _ => (2.0 * (place * lattice[j - 1]).fract() - 1.0).abs(),
            };
            drawn[j] = sign * normal::quantile(a + u * (b - a)).clamp(-38.0, 38.0);
        }
        total += mass;
    }
    total / points as f64
}

/// The probability that `given` holds and at least one of `bounds` (variable, bound) is exceeded.
pub fn any_exceeds(
    correlation: &[Vec<f64>],
    bounds: &[(usize, f64)],
    given: &[Interval],
    points: usize,
) -> f64 {
    let first_to_exceed = |i: usize| {
        let mut intervals = vec![Interval::above(bounds[i].0, bounds[i].1)];
        intervals.extend(bounds[..i].iter().map(|&(v, bound)| Interval::below(v, bound)));
        intervals.extend(given);
        probability(correlation, &intervals, points)
    };
    (0..bounds.len()).map(first_to_exceed).sum()
}

/// Limits on one independent normal, less a combination of the earlier ones.
struct Limit {
    loadings: Vec<f64>,
    lower: f64,
    upper: f64,
}

/// Cholesky's factor, with each row filed under the last independent normal that it involves.
fn separate(correlation: &[Vec<f64>], intervals: &[Interval]) -> Vec<Vec<Limit>> {
    let mut pivots: Vec<(usize, Vec<f64>)> = Vec::new();
    let mut steps: Vec<Vec<Limit>> = Vec::new();
    for interval in intervals.iter().filter(|i| i.lower > f64::MIN || i.upper < f64::MAX) {
        let mut row: Vec<f64> = Vec::new();
        for (j, (variable, pivot)) in pivots.iter().enumerate() {
            let explained: f64 = row.iter().zip(pivot).map(|(a, b)| a * b).sum();
            row.push((correlation[interval.variable][*variable] - explained) / pivot[j]);
        }
        let residual = 1.0 - row.iter().map(|l| l * l).sum::<f64>();
        if residual > 1e-7 {
            row.push(residual.sqrt());
            pivots.push((interval.variable, row.clone()));
            steps.push(Vec::new());
        }
        let Some(last) = row.iter().rposition(|l| l.abs() > 1e-5) else { continue };
        let (a, b) = (interval.lower / row[last], interval.upper / row[last]);
        let loadings = row[..last].iter().map(|l| l / row[last]).collect();
        steps[last].push(Limit { loadings, lower: a.min(b), upper: a.max(b) });
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::{assert_abs_diff_eq, assert_relative_eq};

    /// With all correlations one half, the orthant probability is `1 / (n + 1)`.
    #[test]
    fn the_equicorrelated_orthant_has_its_closed_form() {
        let correlation: Vec<Vec<f64>> =
            (0..5).map(|i| (0..5).map(|j| if i == j { 1.0 } else { 0.5 }).collect()).collect();
        let orthant: Vec<_> = (0..5).map(|v| Interval::below(v, 0.0)).collect();
        assert_abs_diff_eq!(probability(&correlation, &orthant, 4096), 1.0 / 6.0, epsilon = 2e-4);
    }

    /// The third variable is the scaled sum of two independent ones, so it cannot pass
    /// `5 * sqrt(2)` unless one of them passes 5.
    #[test]
    fn a_singular_correlation_keeps_relative_accuracy_in_the_tail() {
        let r = 0.5f64.sqrt();
        let correlation = [vec![1.0, 0.0, r], vec![0.0, 1.0, r], vec![r, r, 1.0]];
        let p = any_exceeds(&correlation, &[(2, 5.0 / r), (0, 5.0), (1, 5.0)], &[], 4096);
        assert_relative_eq!(p, 1.0 - normal::cdf(5.0).powi(2), max_relative = 1e-3);
    }
}
