//! Efron's (1979) bootstrap, with percentile intervals.

use equipoise_numerics::random::Random;
use equipoise_numerics::sample::quantile;

/// How often each row is in resample number `draw`.
pub fn counts(rows: usize, seed: u64, draw: u64) -> Vec<f64> {
    let (mut random, mut counts) = (Random::new(seed, draw), vec![0.0; rows]);
    (0..rows).for_each(|_| counts[random.below(rows)] += 1.0);
    counts
}

/// The middle 95% of those values that are finite.
pub fn percentiles(values: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    let mut values: Vec<f64> = values.filter(|own| own.is_finite()).collect();
    values.sort_by(f64::total_cmp);
    (!values.is_empty()).then(|| [0.025, 0.975].map(|share| quantile(&values, share)))
}

/// The 95% interval of a mean.
pub fn of_mean(values: &[f64], draws: u64, seed: u64) -> Option<[f64; 2]> {
    let total =
        |draw| values.iter().zip(counts(values.len(), seed, draw)).map(|(a, b)| a * b).sum::<f64>();
    percentiles((0..draws).map(|draw| total(draw) / values.len() as f64))
}

/// The mean of 0 to 399 has a standard error of 115.47 / 20.
#[test]
fn the_interval_of_a_mean_is_the_normal_one() {
    let values: Vec<f64> = (0..400).map(f64::from).collect();
    let [lower, upper] = of_mean(&values, 4000, 1).unwrap();
    assert!((lower - 188.18).abs() < 0.7 && (upper - 210.82).abs() < 0.7, "{lower} {upper}");
}
