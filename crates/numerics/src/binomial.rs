//! The binomial distribution as a table, for exact designs.

use statrs::function::factorial::ln_binomial;

/// The probabilities of 0 to `n` successes.
pub struct Binomial {
    mass: Vec<f64>,
    at_least: Vec<f64>,
}

impl Binomial {
    /// The distribution of successes in `n` tries, each with probability `p`.
    ///
    /// ```
    /// let coins = equipoise_numerics::binomial::Binomial::new(3, 0.5);
    /// assert!((coins.at_least(2) - 0.5).abs() < 1e-15);
    /// ```
    pub fn new(n: usize, p: f64) -> Self {
        let log_power = |base: f64, count: usize| match count {
            0 => 0.0,
            _ => count as f64 * base.ln(),
        };
        let log_mass = |k: usize| {
            ln_binomial(n as u64, k as u64) + log_power(p, k) + log_power(1.0 - p, n - k)
        };
        let mass: Vec<f64> = (0..=n).map(|k| log_mass(k).exp()).collect();
        let mut at_least = mass.clone();
        for k in (0..n).rev() {
            at_least[k] = (at_least[k] + at_least[k + 1]).min(1.0);
        }
        Self { mass, at_least }
    }

    /// `P(X = k)`.
    pub fn exactly(&self, k: usize) -> f64 {
        self.mass.get(k).copied().unwrap_or(0.0)
    }

    /// `P(X >= k)`.
    pub fn at_least(&self, k: usize) -> f64 {
        self.at_least.get(k).copied().unwrap_or(0.0)
    }

    /// The least `k` with `P(X >= k) <= level`; `n + 1` if no count is that rare.
    pub fn critical(&self, level: f64) -> usize {
        self.at_least.partition_point(|&tail| tail > level)
    }
}
